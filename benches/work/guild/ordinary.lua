local max = math.max
local bookkeeping, haggling = { add = 0, percent = 20 }, { add = 5, percent = 0 }

local function new_guild()
  return {
    gold = 0,
    earned = 0,
    -- Kept until something changes it.
    income = false,
    buildings = { { owned = 10, rate = 0.5 }, { owned = 3, rate = 4 }, { owned = 1, rate = 30 } },
    hall = { { ability = bookkeeping }, { ability = false }, { ability = haggling } },
    -- What the earned unlocks add. Each leaves `locked` as it is earned.
    bonus = 0,
    locked = {
      { id = 0, goal = 500, percent = 10 },
      { id = 1, goal = 5000, percent = 25 },
      { id = 2, goal = 40000, percent = 15 },
      { id = 3, goal = 300000, percent = 40 },
      { id = 4, goal = 2000000, percent = 20 },
      { id = 5, goal = 9000000, percent = 50 },
      { id = 6, goal = 1000000000000, percent = 100 },
      { id = 7, goal = 1000000000000000, percent = 200 },
    },
  }
end

local function income(guild)
  local buildings, hall, base, percent = guild.buildings, guild.hall, 0, guild.bonus
  for index = 1, #buildings do
    local building = buildings[index]
    base = base + building.owned * building.rate
  end
  for index = 1, #hall do
    local ability = hall[index].ability
    if ability then
      base, percent = base + ability.add, percent + ability.percent
    end
  end
  return base * (100 + percent) / 100
end

local function tick(guild, on_unlocked)
  local amount, locked = guild.income or income(guild), guild.locked
  local earned = max(0, guild.earned + amount)
  guild.gold, guild.earned, guild.income = max(0, guild.gold + amount), earned, amount
  -- The goals ascend, so only the first can be next.
  while locked[1] and earned >= locked[1].goal do
    local unlock = table.remove(locked, 1)
    guild.bonus, guild.income = guild.bonus + unlock.percent, false
    on_unlocked(unlock.id)
  end
end

local sum, seen

local function count_unlocked(id)
  sum, seen = sum + (id + 1) * (seen % 16 + 1), seen + 1
end

function play(count)
  local guild = new_guild()
  sum, seen = 0, 0
  for _ = 1, count do
    tick(guild, count_unlocked)
  end
  return sum + math.floor(guild.gold + 0.5)
end
