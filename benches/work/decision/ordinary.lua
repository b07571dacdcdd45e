local sites = {
  { x = 2, y = 3, danger = 1, food = 4 },
  { x = 9, y = 1, danger = 2, food = 7 },
  { x = 14, y = 8, danger = 3, food = 6 },
  { x = 5, y = 12, danger = 9, food = 9 },
  { x = 11, y = 14, danger = 6, food = 3 },
  { x = 1, y = 9, danger = 7, food = 8 },
  { x = 7, y = 7, danger = 0, food = 1 },
  { x = 15, y = 15, danger = 8, food = 10 },
}
local reason_ids = { far = 1, unsafe = 2, fed = 3, tired = 4 }

local function strongest(option, sign)
  local reason, size = nil, 0
  for _, consideration in ipairs(option.considerations) do
    if consideration.weight * sign > size then
      reason, size = consideration.reason, consideration.weight * sign
    end
  end
  return reason, size
end

local function decide(actor)
  local best, second
  local function weigh(option)
    option.score = 0
    for _, consideration in ipairs(option.considerations) do
      option.score = option.score + consideration.weight
    end
    if not best or option.score > best.score then
      best, second = option, best
    elseif not second or option.score > second.score then
      second = option
    end
  end
  for to, site in ipairs(sites) do
    weigh({ to = to, considerations = {
      { reason = "far", weight = -(math.abs(site.x - actor.x) + math.abs(site.y - actor.y)) },
      { reason = "unsafe", weight = -site.danger * actor.fear },
      { reason = "fed", weight = site.food * actor.hunger },
    } })
  end
  weigh({ considerations = { { reason = "tired", weight = 4 } } })

  local in_favour, favour = strongest(best, 1)
  local against, objection = strongest(second, -1)
  local site, change = sites[best.to], 1.5
  if site then
    actor.x, actor.y, change = (actor.x + site.x) / 2, (actor.y + site.y) / 2, 2.5 - site.food / 2
  end
  actor.hunger = math.max(0, math.min(10, actor.hunger + change))
  return { who = actor.id, to = best.to, reason = objection > favour and against or in_favour }
end

function play(count)
  local actors, sum, seen = {}, 0, 0
  for id = 0, 999 do
    actors[id + 1] = { id = id, x = id % 16, y = id % 13, fear = id % 7 / 2, hunger = id % 11 }
  end
  for _ = 1, count / 1000 do
    for _, actor in ipairs(actors) do
      local outcome = decide(actor)
      local code = outcome.who + (outcome.to or 0) * 1000 + (reason_ids[outcome.reason] or 0) * 10000
      sum, seen = sum + code * (seen % 16 + 1), seen + 1
    end
  end
  return sum
end
