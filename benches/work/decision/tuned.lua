-- FFI structs and plain locals, so that nothing is allocated. Reasons are worked out only for the best two.
local ffi, bit = require("ffi"), require("bit")
local abs, min, max, band = math.abs, math.min, math.max, bit.band
local REST = 8
local sites = ffi.new("struct { double x, y, danger, food; }[8]", {
  { 2, 3, 1, 4 },
  { 9, 1, 2, 7 },
  { 14, 8, 3, 6 },
  { 5, 12, 9, 9 },
  { 11, 14, 6, 3 },
  { 1, 9, 7, 8 },
  { 7, 7, 0, 1 },
  { 15, 15, 8, 10 },
})
local actors = ffi.new("struct { double x, y, home_x, home_y, fear, hunger; }[1000]")

local function decide(actor)
  local x, y, fear, hunger = actor.x, actor.y, actor.fear, actor.hunger
  local best, second, best_score, second_score = 0, 0, -math.huge, -math.huge
  for to = 0, REST do
    local score = 4
    if to < REST then
      local site = sites[to]
      score = -(abs(site.x - x) + abs(site.y - y)) - site.danger * fear + site.food * hunger
    end
    if score > best_score then
      best, second, best_score, second_score = to, best, score, best_score
    elseif score > second_score then
      second, second_score = to, score
    end
  end

  local favour, reason, change = 4, 4, 1.5
  if best < REST then
    local site = sites[best]
    favour, change = site.food * hunger, 2.5 - site.food / 2
    reason, actor.x, actor.y = favour > 0 and 3 or 0, (actor.home_x + site.x) / 2, (actor.home_y + site.y) / 2
  end
  if second < REST then
    local site = sites[second]
    local far, unsafe = abs(site.x - x) + abs(site.y - y), site.danger * fear
    if max(far, unsafe) > favour then
      reason = unsafe > far and 2 or 1
    end
  end
  actor.hunger = max(0, min(10, hunger + change))
  return best < REST and best + 1 or 0, reason
end

function play(count)
  for id = 0, 999 do
    local actor = actors[id]
    actor.x, actor.y, actor.fear, actor.hunger = id % 16, id % 13, id % 7 / 2, id % 11
    actor.home_x, actor.home_y = actor.x, actor.y
  end
  local sum, seen = 0, 0
  for _ = 1, count / 1000 do
    for id = 0, 999 do
      local to, reason = decide(actors[id])
      sum, seen = sum + (id + to * 1000 + reason * 10000) * (band(seen, 15) + 1), seen + 1
    end
  end
  return sum
end
