-- `stream` and `ids` come from the harness.
local stream, ids = stream, ids
local floor, remove = math.floor, table.remove

local enraged = { slot = 1, lasts = 20, stacks = 5, falloff = 1, add = 2, percent = 0 }
local blessed = { slot = 2, lasts = 12, stacks = 1, falloff = 1, add = 0, percent = 25 }
local weakened = { slot = 3, lasts = 24, stacks = 3, falloff = 0.5, add = 0, percent = -10 }
local poisoned = { slot = 4, lasts = 15, stacks = 3, falloff = 1, add = -1, percent = 0, every = 5 }
local effects = { enraged, blessed, weakened, poisoned }

function poisoned.pulse(actor)
  actor.wounds = actor.wounds + 2
end

-- Only a stack that pulses has a timer, in a wheel longer than any wait. The rest are passed over once they are old.
local WHEEL = 8
local actors, wheel, now, sum, seen

local function report(outcome, a, b, c)
  sum, seen = sum + (ids.outcome[outcome] + a * 7 + b * 101 + c * 1009) * (seen % 16 + 1), seen + 1
end

local function schedule(stack)
  local due = wheel[(now + stack.effect.every) % WHEEL + 1]
  due[#due + 1] = stack
end

local function apply(actor, effect)
  local stacks = actor.stacks[effect.slot]
  if #stacks == effect.stacks then
    remove(stacks, 1).ends = 0
  end
  local stack = { ends = now + effect.lasts, actor = actor, effect = effect }
  stacks[#stacks + 1] = stack
  if effect.every then
    schedule(stack)
  end
end

local function clear(actor, effect)
  local stacks = actor.stacks[effect.slot]
  for index = #stacks, 1, -1 do
    stacks[index].ends, stacks[index] = 0, nil
  end
end

local function damage(actor)
  local base, percent = 10, 100
  for slot = 1, #effects do
    local effect, stacks, total, weight = effects[slot], actor.stacks[slot], 0, 1
    for index = #stacks, 1, -1 do
      if stacks[index].ends <= now then
        break
      end
      total, weight = total + weight, weight * effect.falloff
    end
    base, percent = base + effect.add * total, percent + effect.percent * total
  end
  return base * percent / 100
end

local handlers = {}

for event, effect in pairs({ enrage = enraged, bless = blessed, weaken = weakened, poison = poisoned }) do
  handlers[event] = function(who)
    apply(actors[who], effect)
  end
end

function handlers.cure(who)
  clear(actors[who], poisoned)
end

function handlers.strike(who)
  local actor = actors[who]
  report("struck", actor.id, floor(damage(actor) * 1000 + 0.5), actor.wounds)
end

function handlers.advance()
  now = now + 1
  local due = wheel[now % WHEEL + 1]
  for index = 1, #due do
    local stack = due[index]
    due[index] = nil
    if stack.ends >= now then
      stack.effect.pulse(stack.actor)
      if stack.ends > now then
        schedule(stack)
      end
    end
  end
end

function play(count)
  actors, wheel, now, sum, seen = {}, {}, 0, 0, 0
  for name, id in pairs(ids.actor) do
    actors[name] = { id = id, wounds = 0, stacks = { {}, {}, {}, {} } }
  end
  for index = 1, WHEEL do
    wheel[index] = {}
  end
  local events, firsts = stream.events, stream.firsts
  for index = 1, count do
    handlers[events[index]](firsts[index])
  end
  return sum
end
