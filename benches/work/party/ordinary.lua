-- `reactions[trigger][role]`, `trigger_ids` and `events` come from the harness.
local reactions, trigger_ids, events = reactions, trigger_ids, events
local min, max = math.min, math.max
local roster, party

function reset()
  roster = {
    { id = 0, role = "fighter", morale = 60, in_party = true },
    { id = 1, role = "healer", morale = 60, in_party = true },
    { id = 2, role = "diplomat", morale = 60, in_party = true },
  }
  party = { roster[1], roster[2], roster[3] }
end

local function regroup()
  for index = 1, #roster do
    local companion = roster[index]
    if not companion.in_party then
      companion.morale, companion.in_party = 60, true
      party[#party + 1] = companion
    end
  end
end

local function part_ways(on_left)
  local index = 1
  while party[index] do
    local companion = party[index]
    if companion.morale <= 10 then
      table.remove(party, index)
      companion.in_party = false
      on_left(companion.id)
    else
      index = index + 1
    end
  end
end

local function send(event, on_approval, on_left)
  local row = reactions[event]
  if not row then
    return regroup()
  end
  local lowest = 100
  for index = 1, #party do
    local companion = party[index]
    local delta = row[companion.role]
    if delta ~= 0 then
      local morale = max(0, min(100, companion.morale + delta))
      companion.morale, lowest = morale, min(lowest, morale)
      on_approval(companion.id, event, delta)
    end
  end
  if lowest <= 10 then
    part_ways(on_left)
  end
end

local reply, size = {}, 0

local function reply_approval(who, _, delta)
  reply[size + 1], reply[size + 2], size = who, delta, size + 2
end

local function reply_left(who)
  reply_approval(who, nil, 0)
end

-- For a host that sends one event at a time. Each outcome is two results: who, and the delta or 0 for leaving.
function call(event)
  size = 0
  send(event, reply_approval, reply_left)
  return unpack(reply, 1, size)
end

local sum, seen

local function count_approval(who, trigger, delta)
  sum, seen = sum + (who * 1000 + trigger_ids[trigger] * 30 + delta) * (seen % 16 + 1), seen + 1
end

local function count_left(who)
  sum, seen = sum + (9000 + who) * (seen % 16 + 1), seen + 1
end

function play(count)
  reset()
  sum, seen = 0, 0
  for index = 1, count do
    send(events[index], count_approval, count_left)
  end
  return sum
end
