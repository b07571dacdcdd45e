local tagalong = require("tagalong")

local pack = tagalong.open("first.wasm")
local world = pack:world(7)
world:send("recruit", { who = "mira" })
for _, outcome in ipairs(world:send("combat-won")) do
  print(outcome.name .. " " .. outcome.args.who .. " " .. outcome.args.delta) -- approval mira 3
end
local later = pack:world()
later:load(world:save())
print(later:query("status")) -- Mira (75)
