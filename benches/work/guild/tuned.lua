-- Flat FFI arrays and one reused buffer, so that nothing is allocated.
local ffi = require("ffi")
local max = math.max
local rates, owned = ffi.new("double[3]", 0.5, 4, 30), ffi.new("int[3]", 10, 3, 1)
local hall, adds, percents = ffi.new("int[3]", 1, 0, 2), ffi.new("double[3]", 0, 0, 5), ffi.new("double[3]", 0, 20, 0)
local goals = ffi.new("double[8]", 500, 5000, 40000, 300000, 2000000, 9000000, 1000000000000, 1000000000000000)
local bonuses = ffi.new("double[8]", 10, 25, 15, 40, 20, 50, 100, 200)
local is_earned, out, purse = ffi.new("int[8]"), ffi.new("int[8]"), ffi.new("struct { double gold, earned; }")

local function tick()
  local base, add, percent, count = 0, 0, 0, 0
  for index = 0, 2 do
    base, add, percent = base + owned[index] * rates[index], add + adds[hall[index]], percent + percents[hall[index]]
  end
  for id = 0, 7 do
    percent = percent + is_earned[id] * bonuses[id]
  end
  local amount = (base + add) * (100 + percent) / 100
  purse.gold, purse.earned = max(0, purse.gold + amount), max(0, purse.earned + amount)
  for id = 0, 7 do
    if is_earned[id] == 0 and purse.earned >= goals[id] then
      is_earned[id], out[count], count = 1, id, count + 1
    end
  end
  return count
end

function play(count)
  purse.gold, purse.earned = 0, 0
  ffi.fill(is_earned, ffi.sizeof(is_earned))
  local sum, seen = 0, 0
  for _ = 1, count do
    for position = 0, tick() - 1 do
      sum, seen = sum + (out[position] + 1) * (seen % 16 + 1), seen + 1
    end
  end
  return sum + math.floor(purse.gold + 0.5)
end
