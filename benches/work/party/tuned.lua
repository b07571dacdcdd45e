-- Flat FFI arrays and one reused buffer, so that nothing is allocated. `cells` and `event_ids` come from the harness.
local ffi, bit = require("ffi"), require("bit")
local min, max, band = math.min, math.max, bit.band
local REGROUP, ROLES = 16, 6
local table_cells, stream = ffi.new("int[?]", #cells, cells), ffi.new("int[?]", #event_ids, event_ids)
local role, morale = ffi.new("int[3]", 0, 2, 3), ffi.new("int[3]")
local in_party, party = ffi.new("bool[3]"), ffi.new("int[3]")
local out = ffi.new("struct { int is_left, who, trigger, delta; }[6]")
local size

local function send(event)
  local count = 0
  if event == REGROUP then
    for who = 0, 2 do
      if not in_party[who] then
        morale[who], in_party[who], party[size], size = 60, true, who, size + 1
      end
    end
    return 0
  end
  local lowest = 100
  for index = 0, size - 1 do
    local who = party[index]
    local delta = table_cells[event * ROLES + role[who]]
    if delta ~= 0 then
      morale[who] = max(0, min(100, morale[who] + delta))
      lowest = min(lowest, morale[who])
      local outcome = out[count]
      outcome.is_left, outcome.who, outcome.trigger, outcome.delta, count = 0, who, event, delta, count + 1
    end
  end
  if lowest <= 10 then
    local kept = 0
    for index = 0, size - 1 do
      local who = party[index]
      if morale[who] <= 10 then
        in_party[who], out[count].is_left, out[count].who, count = false, 1, who, count + 1
      else
        party[kept], kept = who, kept + 1
      end
    end
    size = kept
  end
  return count
end

function play(count)
  size = 3
  for who = 0, 2 do
    morale[who], in_party[who], party[who] = 60, true, who
  end
  local sum, seen = 0, 0
  for index = 0, count - 1 do
    for position = 0, send(stream[index]) - 1 do
      local outcome = out[position]
      local code = outcome.is_left == 1 and 9000 + outcome.who
        or outcome.who * 1000 + outcome.trigger * 30 + outcome.delta
      sum, seen = sum + code * (band(seen, 15) + 1), seen + 1
    end
  end
  return sum
end
