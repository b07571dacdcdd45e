-- `stream`, `ids` and `lines` come from the harness. A line's criteria are data, with a default that always fits:
-- a function for each `when` would defeat LuaJIT's traces.
local stream, ids, lines = stream, ids, lines
local names = { mira = "Mira", kael = "Kael", osk = "Osk", vesna = "Vesna", wren = "Wren", aldous = "Aldous" }
local SPEAKER_COOLDOWN = 1

table.sort(lines, function(a, b)
  return a.criteria > b.criteria
end)

-- The lines for each speaker, topic and place, with the most criteria first.
local repertoires = {}
for who in pairs(names) do
  repertoires[who] = {}
  for about in pairs(ids.topic) do
    repertoires[who][about] = {}
    for place in pairs(ids.place) do
      local candidates = {}
      for _, line in ipairs(lines) do
        if line.about == about and (line.speaker or who) == who and (line.place or place) == place then
          candidates[#candidates + 1] = line
        end
      end
      repertoires[who][about][place] = candidates
    end
  end
end

local world, actors, now, sum, seen

local function report(outcome, a, b, c)
  sum, seen = sum + (ids.outcome[outcome] + a * 7 + b * 101 + c * 1009) * (seen % 16 + 1), seen + 1
end

local function choose(actor, about)
  local candidates, hp, gold = actor.repertoire[about][world.place], actor.hp, world.gold
  for index = 1, #candidates do
    local line = candidates[index]
    if line.ready <= now and hp < line.hp_below and hp >= line.least_hp and gold >= line.least_gold then
      return line
    end
  end
end

local handlers = {}

function handlers.notice(who, about)
  local actor = actors[who]
  local line = actor.ready <= now and choose(actor, about)
  if line then
    actor.ready, line.ready = now + SPEAKER_COOLDOWN, line.once and math.huge or now + line.cooldown
    local text = line.after_name and line.text .. actor.name .. line.after_name or line.text
    report("remark", actor.id, line.id, #text)
  end
end

function handlers.travel(to)
  world.place = to
end

handlers["count-gold"] = function(amount)
  world.gold = amount
end

handlers["check-health"] = function(who, hp)
  actors[who].hp = hp
end

function handlers.advance()
  now = now + 1
end

function play(count)
  world, actors, now, sum, seen = { place = "road", gold = 0 }, {}, 0, 0, 0
  for who, name in pairs(names) do
    actors[who] = { id = ids.actor[who], name = name, hp = 100, ready = 0, repertoire = repertoires[who] }
  end
  for _, line in ipairs(lines) do
    line.ready = 0
  end
  local events, firsts, seconds = stream.events, stream.firsts, stream.seconds
  for index = 1, count do
    handlers[events[index]](firsts[index], seconds[index])
  end
  return sum
end
