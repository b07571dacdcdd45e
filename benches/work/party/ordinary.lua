-- `reactions[trigger][role]`, `trigger_ids` and `events` come from the harness.
local roster, party

function reset()
  roster = {
    { id = 0, role = "fighter", morale = 60, in_party = true },
    { id = 1, role = "healer", morale = 60, in_party = true },
    { id = 2, role = "diplomat", morale = 60, in_party = true },
  }
  party = { roster[1], roster[2], roster[3] }
end

function send(event)
  local outcomes = {}
  if event == "regroup" then
    for _, companion in ipairs(roster) do
      if not companion.in_party then
        companion.morale, companion.in_party = 60, true
        party[#party + 1] = companion
      end
    end
    return outcomes
  end
  local row = reactions[event]
  for _, companion in ipairs(party) do
    local delta = row[companion.role]
    if delta ~= 0 then
      companion.morale = math.max(0, math.min(100, companion.morale + delta))
      outcomes[#outcomes + 1] = { name = "approval", who = companion.id, trigger = event, delta = delta }
    end
  end
  local index = 1
  while party[index] do
    if party[index].morale <= 10 then
      local companion = table.remove(party, index)
      companion.in_party = false
      outcomes[#outcomes + 1] = { name = "left", who = companion.id }
    else
      index = index + 1
    end
  end
  return outcomes
end

function play(count)
  reset()
  local sum, seen = 0, 0
  for index = 1, count do
    for _, outcome in ipairs(send(events[index])) do
      local code = 9000 + outcome.who
      if outcome.name == "approval" then
        code = outcome.who * 1000 + trigger_ids[outcome.trigger] * 30 + outcome.delta
      end
      sum, seen = sum + code * (seen % 16 + 1), seen + 1
    end
  end
  return sum
end
