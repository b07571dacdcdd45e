local rates = { tavern = 0.5, forge = 4, market = 30 }
local buildings = { "tavern", "forge", "market" }
local abilities = { bookkeeping = { add = 0, percent = 20 }, haggling = { add = 5, percent = 0 } }
local guild

local function reset()
  guild = {
    gold = 0,
    earned = 0,
    owned = { tavern = 10, forge = 3, market = 1 },
    hall = { { ability = "bookkeeping" }, {}, { ability = "haggling" } },
    unlocks = {
      { goal = 500, percent = 10 },
      { goal = 5000, percent = 25 },
      { goal = 40000, percent = 15 },
      { goal = 300000, percent = 40 },
      { goal = 2000000, percent = 20 },
      { goal = 9000000, percent = 50 },
      { goal = 1000000000000, percent = 100 },
      { goal = 1000000000000000, percent = 200 },
    },
  }
end

local function income()
  local base, add, percent = 0, 0, 0
  for _, building in ipairs(buildings) do
    base = base + guild.owned[building] * rates[building]
  end
  for _, member in ipairs(guild.hall) do
    local ability = abilities[member.ability]
    if ability then
      add, percent = add + ability.add, percent + ability.percent
    end
  end
  for _, unlock in ipairs(guild.unlocks) do
    if unlock.is_earned then
      percent = percent + unlock.percent
    end
  end
  return (base + add) * (100 + percent) / 100
end

local function tick()
  local outcomes, amount = {}, income()
  guild.gold, guild.earned = math.max(0, guild.gold + amount), math.max(0, guild.earned + amount)
  for id, unlock in ipairs(guild.unlocks) do
    if not unlock.is_earned and guild.earned >= unlock.goal then
      unlock.is_earned = true
      outcomes[#outcomes + 1] = { name = "unlocked", id = id - 1 }
    end
  end
  return outcomes
end

function play(count)
  reset()
  local sum, seen = 0, 0
  for _ = 1, count do
    for _, outcome in ipairs(tick()) do
      sum, seen = sum + (outcome.id + 1) * (seen % 16 + 1), seen + 1
    end
  end
  return sum + math.floor(guild.gold + 0.5)
end
