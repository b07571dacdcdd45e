-- A party on screen. The game sends events and words the outcomes; first.wasm decides everything between.

local tagalong = require("tagalong")

local HELP = "1 2 3: recruit    W: win a fight    B: betray    S: save    L: load"
local LOG_LINES = 8
local world
local log = {}

local function say(line)
  log[#log + 1] = line
  if #log > LOG_LINES then table.remove(log, 1) end
end

local function name_of(actor)
  return world:get("name", { actor = actor })
end

local WORDS = {
  approval = function(args) return ("%s: %+d"):format(name_of(args.who), args.delta) end,
  left = function(args) return args.farewell end,
  refused = function(args) return "No: " .. args.reason end,
  unlocked = function(args) return "Unlocked: " .. args.id end,
}

local function send(event, args)
  for _, outcome in ipairs(world:send(event, args)) do say(WORDS[outcome.name](outcome.args)) end
end

function love.load()
  world = tagalong.compile((assert(love.filesystem.read("first.wasm")))):world(os.time())
end

function love.keypressed(key)
  local who = world:actors()[tonumber(key)]
  if who then
    send("recruit", { who = who })
  elseif key == "w" then
    send("combat-won")
  elseif key == "b" then
    send("betrayal")
  elseif key == "s" then
    local saved, problem = love.filesystem.write("party.save", world:save())
    say(saved and "Saved." or problem)
  elseif key == "l" then
    local save = love.filesystem.read("party.save")
    local loaded, problem = pcall(world.load, world, save)
    say(loaded and "Loaded." or save and problem.message or "There is no save yet.")
  end
end

function love.draw()
  love.graphics.print(HELP, 20, 20)
  for row, actor in ipairs(world:actors("party")) do
    local morale, y = world:get("morale", { actor = actor }), 40 + 30 * row
    love.graphics.print(("%s (%d)"):format(name_of(actor), morale), 20, y)
    love.graphics.rectangle("line", 120, y, 300, 16)
    love.graphics.rectangle("fill", 120, y, 3 * morale, 16)
  end
  love.graphics.print(table.concat(log, "\n"), 20, 160)
end
