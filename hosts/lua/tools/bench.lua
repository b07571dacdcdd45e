-- The cost of a call on packs/first.

local BATCH, SAMPLES = 1000, 9

-- Processor time, so that other programs disturb it less.
local function seconds(call, repeats)
  local before = os.clock()
  for _ = 1, repeats do call() end
  return os.clock() - before
end

local function microseconds(call)
  local repeats, samples = 16, {}
  while seconds(call, repeats) < 0.05 do repeats = repeats * 2 end
  for index = 1, SAMPLES do samples[index] = seconds(call, repeats) end
  table.sort(samples)
  return samples[math.ceil(SAMPLES / 2)] / repeats * 1e6
end

local world = require("tagalong").open(arg[1]):world()
world:send("recruit", { who = "mira" })
local one, batch = { world.pack:id("event", "combat-won") }, {}
for index = 1, BATCH do batch[index] = one[1] end

print(("lua %.3g %.3g %.3g"):format(
  microseconds(function() world:send("combat-won") end),
  microseconds(function() world:run(one) end),
  microseconds(function() world:run(batch) end) / BATCH))
