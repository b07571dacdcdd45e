-- Flat FFI arrays and one reused buffer, so that nothing is allocated. The income is kept until it changes.
local ffi = require("ffi")
local max = math.max
local UNLOCKS = 8
local rates, owned = ffi.new("double[3]", 0.5, 4, 30), ffi.new("int[3]", 10, 3, 1)
local hall, adds, percents = ffi.new("int[3]", 1, 0, 2), ffi.new("double[3]", 0, 0, 5), ffi.new("double[3]", 0, 20, 0)
local goals = ffi.new("double[8]", 500, 5000, 40000, 300000, 2000000, 9000000, 1000000000000, 1000000000000000)
local bonuses, out = ffi.new("double[8]", 10, 25, 15, 40, 20, 50, 100, 200), ffi.new("int[8]")
local guild = ffi.new("struct { double gold, earned, bonus, income; int unlocked; }")

local function reckon_income()
  local base, percent = 0, guild.bonus
  for index = 0, 2 do
    base, percent = base + owned[index] * rates[index] + adds[hall[index]], percent + percents[hall[index]]
  end
  guild.income = base * (100 + percent) / 100
end

local function tick()
  local count = 0
  guild.gold, guild.earned = max(0, guild.gold + guild.income), max(0, guild.earned + guild.income)
  -- The goals ascend, so only one can be next.
  while guild.unlocked < UNLOCKS and guild.earned >= goals[guild.unlocked] do
    local id = guild.unlocked
    guild.bonus, guild.unlocked, out[count], count = guild.bonus + bonuses[id], id + 1, id, count + 1
    reckon_income()
  end
  return count
end

function play(count)
  ffi.fill(guild, ffi.sizeof(guild))
  reckon_income()
  local sum, seen = 0, 0
  for _ = 1, count do
    for position = 0, tick() - 1 do
      sum, seen = sum + (out[position] + 1) * (seen % 16 + 1), seen + 1
    end
  end
  return sum + math.floor(guild.gold + 0.5)
end
