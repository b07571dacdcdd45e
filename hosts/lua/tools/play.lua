-- Plays a script through a world's own methods, and prints what `tagalong run` would.

local ffi = require("ffi")
local tagalong = require("tagalong")
local json = require("tagalong.json")

local function stop(message)
  io.stderr:write("error: ", tostring(message), "\n")
  os.exit(1)
end

if #arg ~= 2 then stop("usage: play PACK.wasm SCRIPT.jsonl") end

-- The conformance suite may ask for a floating-point mode.
ffi.cdef("void enter_float_mode(const char *name); void leave_float_mode(const char *name);")
local mode = os.getenv("FLOAT_MODE")
local modes = mode and ffi.load("modes")

local function enter_mode()
  if mode then modes.enter_float_mode(mode) end
end

local function leave_mode()
  if mode then modes.leave_float_mode(mode) end
end

enter_mode()
local opened, pack = pcall(tagalong.open, arg[1])
if not opened then stop(pack) end
local file, problem = io.open(arg[2], "rb")
local script = (file or stop(problem)):read("*a") or stop("cannot read " .. arg[2])
local world, proofreader = pack:world(), pack:world()

local function declared(list, name)
  for _, item in ipairs(pack.manifest[list]) do
    if item.name == name then return item end
  end
end

local function joined(items, show_item)
  local parts = {}
  for index, item in ipairs(items) do parts[index] = show_item(item) end
  return table.concat(parts, ",")
end

-- C rounds a tie to the even digit, as the command line does, where LuaJIT's `format` rounds it up.
ffi.cdef("int snprintf(char *text, size_t room, const char *format, ...);")
local printed = ffi.new("char[32]")

-- The command line's spelling, so that outputs compare as text.
local function show_number(number)
  if number % 1 == 0 and math.abs(number) < 2 ^ 53 then return ("%.0f"):format(number) end
  if number < 0 then return "-" .. show_number(-number) end
  local shortest
  for places = 0, 16 do
    shortest = ffi.string(printed, ffi.C.snprintf(printed, ffi.sizeof(printed), "%." .. places .. "e", number))
    if tonumber(shortest) == number then break end
  end
  local lead, power = shortest:match("(.*)e(.*)")
  local digits = lead:gsub("%.", "")
  power = tonumber(power)
  if power < -6 or power > 20 then return ("%se%+d"):format(lead, power) end
  if power < 0 then return "0." .. ("0"):rep(-power - 1) .. digits end
  if #digits <= power + 1 then return digits .. ("0"):rep(power + 1 - #digits) end
  return digits:sub(1, power + 1) .. "." .. digits:sub(power + 2)
end

local show

-- A table has neither an order nor its nil fields, so both come from the manifest.
local function show_record(record, signature)
  return "{" .. joined(signature.fields or {}, function(field)
    return json.encode(field.name) .. ":" .. show(record[field.name], field.type)
  end) .. "}"
end

function show(value, type_name)
  if type(value) == "number" then
    leave_mode()
    local text = show_number(value)
    enter_mode()
    return text
  end
  if type(value) ~= "table" or value == tagalong.none then return json.encode(value) end
  type_name = type_name:gsub("%?$", "")
  local item_type = type_name:match("(.*)%.%.%.$")
  if not item_type then return show_record(value, declared("records", type_name)) end
  return "[" .. joined(value, function(item) return show(item, item_type) end) .. "]"
end

local function outcomes(list)
  return '{"outcomes":[' .. joined(list, function(outcome)
    local args = show_record(outcome.args, declared("outcomes", outcome.name))
    return ('{"name":%s,"args":%s}'):format(json.encode(outcome.name), args)
  end) .. "]}"
end

local function gives(value, type_name)
  return '{"value":' .. show(value, type_name) .. "}"
end

-- JSON has no NaN, so a script writes the packed `none` as null.
local function run(calls)
  for index, number in ipairs(calls) do calls[index] = number == tagalong.none and 0 / 0 or number end
  local reply = world:run(calls)
  for index, number in ipairs(reply) do reply[index] = number ~= number and tagalong.none or number end
  return gives(reply, "number?...")
end

local function answer(text)
  local has, line = json.decode(text, true), {}
  for key, value in pairs(has) do
    if value ~= tagalong.none then line[key] = value end
  end
  local place = { actor = line.actor, key = line.key }
  if line.send then return outcomes(world:send(line.send, line.args)) end
  if line.preview then return outcomes(world:preview(line.preview, line.args)) end
  if line.query then return gives(world:query(line.query, line.args), declared("queries", line.query).gives) end
  if line.advance then return outcomes(world:advance(line.advance)) end
  if line.get then return gives(world:get(line.get, place), declared("state", line.get).type) end
  if line.set then return outcomes(world:set(line.set, line.value, place)) end
  if line.spawn then
    return outcomes(world:spawn(line.spawn, { like = line.like, stats = line.stats, tags = line.tags }))
  end
  if line.despawn then return outcomes(world:despawn(line.despawn)) end
  if line.tag then return outcomes(world:tag(line.actor, line.tag)) end
  if line.untag then return outcomes(world:untag(line.actor, line.untag)) end
  if has.actors then return gives(world:actors(line.actors), "actor...") end
  if line.load then
    local save = line.load:gsub("..", function(hex) return string.char(tonumber(hex, 16)) end)
    if line["drop-missing"] then return gives(world:load_dropping_missing(save), "text...") end
    world:load(save)
    return outcomes({})
  end
  if line.language then
    world:set_language(line.language)
    return outcomes({})
  end
  if has.save then return gives((world:save():gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))) end
  if has.digest then return gives(world:digest()) end
  if has.run then return run(line.run or {}) end
  return world:play(text)
end

local function failure(code, message)
  return json.encode({ error = { code = code, message = message } })
end

local function play(line, number)
  -- A line that is no call has no method, so the library words the complaint, in a world of its own.
  local worked, result = pcall(proofreader.play, proofreader, line)
  if not worked and result.code == "bad-script-line" then
    return failure(result.code, ("line %d: %s"):format(number, result.message))
  end
  worked, result = pcall(answer, line)
  if not worked and getmetatable(result) ~= tagalong.Error then error(result, 0) end
  return worked and result or failure(result.code, result.message)
end

local number = 0
for line in (script:gsub("^\239\187\191", "") .. "\n"):gmatch("(.-)\n") do
  number = number + 1
  if line:find("%S") then io.write(play(line, number), "\n") end
end
leave_mode()
