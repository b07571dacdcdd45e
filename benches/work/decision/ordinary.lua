local abs, min, max = math.abs, math.min, math.max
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
local reason_ids = { none = 0, far = 1, unsafe = 2, fed = 3, tired = 4 }
local REST, TIRED = 0, 4

-- Gives the number of a site or `REST`, and the reason, which only the best two can supply.
local function decide(actor)
  local x, y, fear, hunger = actor.x, actor.y, actor.fear, actor.hunger
  local best, second, best_score, second_score = REST, REST, -math.huge, -math.huge
  for to = 1, #sites do
    local site = sites[to]
    local score = site.food * hunger - site.danger * fear - abs(site.x - x) - abs(site.y - y)
    if score > best_score then
      best, second, best_score, second_score = to, best, score, best_score
    elseif score > second_score then
      second, second_score = to, score
    end
  end
  if TIRED > best_score then
    best, second = REST, best
  elseif TIRED > second_score then
    second = REST
  end

  local favour, reason, change = TIRED, "tired", 1.5
  if best ~= REST then
    local site = sites[best]
    favour, change = site.food * hunger, 2.5 - site.food / 2
    reason = favour > 0 and "fed" or "none"
    actor.x, actor.y = (actor.home_x + site.x) / 2, (actor.home_y + site.y) / 2
  end
  if second ~= REST then
    local site = sites[second]
    local far, unsafe = abs(site.x - x) + abs(site.y - y), site.danger * fear
    if max(far, unsafe) > favour then
      reason = unsafe > far and "unsafe" or "far"
    end
  end
  actor.hunger = max(0, min(10, hunger + change))
  return best, reason
end

function play(count)
  local actors, sum, seen = {}, 0, 0
  for id = 0, 999 do
    local x, y = id % 16, id % 13
    actors[id + 1] = { id = id, x = x, y = y, home_x = x, home_y = y, fear = id % 7 / 2, hunger = id % 11 }
  end
  for _ = 1, count / 1000 do
    for index = 1, #actors do
      local actor = actors[index]
      local to, reason = decide(actor)
      sum, seen = sum + (actor.id + to * 1000 + reason_ids[reason] * 10000) * (seen % 16 + 1), seen + 1
    end
  end
  return sum
end
