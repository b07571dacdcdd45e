-- Loads and plays a Tagalong pack from LuaJIT, through libtagalong.

local ffi = require("ffi")
local json = require(... .. ".json")
local native = require(... .. ".native")

---@class Outcome
---@field name string
---@field args table<string, any>

---@class Place
---@field actor string? a fact has none
---@field key (string|integer)[]?

---@class TagalongError
---@field code string stable and readable, such as "unknown-actor"
---@field message string
local Error = {}

--- Rules made by `tagalong build`, compiled once for all of their worlds.
---@class Pack
---@field manifest table
local Pack = {}
Pack.__index = Pack

--- One running game. A call that fails raises a `TagalongError` and changes nothing.
---@class World
---@field pack Pack
local World = {}
World.__index = World

local tagalong = { none = json.none, record = json.record, Error = Error }

local Options = ffi.typeof("struct { size_t memory_bytes; uint32_t time_milliseconds, no_jit; }")
local Files = ffi.typeof("struct { const char *bytes; size_t length; }[?]")
local Numbers = ffi.typeof("double[?]")
local count_given, digest_given = ffi.new("size_t[1]"), ffi.new("uint64_t[1]")
local NO_FIELDS = json.record({})

function Error:__tostring()
  return ("%s (%s)"):format(self.message, self.code)
end

local function fail(code, message)
  error(setmetatable({ code = code, message = message }, Error))
end

local function last_error()
  return ffi.string(native.tagalong_error_code()), ffi.string(native.tagalong_error_message())
end

-- A NULL pointer equals nil, though it is not false.
local function checked(result)
  if result == nil or result == false then fail(last_error()) end
  return result
end

local function expect(value, kind, what)
  if type(value) == kind then return value end
  fail("bad-argument", ("%s must be a %s, not %s"):format(what, kind, type(value)))
end

local function whole(value, below, what)
  if type(value) == "number" and value >= 0 and value < below and value % 1 == 0 then return value end
  fail("bad-argument", ("%s must be a whole number, 0 or more and below %.0f"):format(what, below))
end

local function options(given, known)
  for name in pairs(expect(given == nil and NO_FIELDS or given, "table", "the options")) do
    if not known[name] then fail("bad-argument", ("there is no option called `%s`"):format(tostring(name))) end
  end
  return given or NO_FIELDS
end

-- An answer lives in its handle, which this keeps from the collector while the answer is copied.
local in_use = {} -- luacheck: ignore 241

local function handle(object, class)
  if getmetatable(object) ~= class then
    fail("bad-argument", class == Pack and "expected a pack" or "expected a world: call its methods with `:`")
  end
  in_use[1] = object._handle or fail("closed", (class == Pack and "the pack" or "the world") .. " is closed")
  return object._handle
end

local function close(object, free)
  local pointer = object._handle
  object._handle = nil
  if pointer then free(ffi.gc(pointer, nil)) end
end

local function sandbox(limits)
  limits = options(limits, { memory_bytes = true, time_milliseconds = true, no_jit = true })
  return Options(
    whole(limits.memory_bytes or 0, 2 ^ (8 * ffi.sizeof("size_t")), "`memory_bytes`"),
    whole(limits.time_milliseconds or 0, 2 ^ 32, "`time_milliseconds`"),
    limits.no_jit and 1 or 0)
end

local function new_pack(result)
  local pointer = ffi.gc(checked(result), native.tagalong_pack_free)
  local manifest = json.decode(ffi.string(checked(native.tagalong_pack_manifest(pointer))))
  return setmetatable({ _handle = pointer, manifest = manifest }, Pack)
end

--- The version of libtagalong, such as "0.1.0".
---@return string
function tagalong.version()
  return ffi.string(native.tagalong_version())
end

--- From now on, this process keeps compiled code in a folder. What lies there is run without checks, so only this user
--- may be able to write to it.
---@param folder string? nil turns the cache off
function tagalong.set_cache(folder)
  if folder ~= nil and expect(folder, "string", "a folder"):find("%z") then
    fail("bad-argument", "the folder's name holds a zero byte")
  end
  checked(native.tagalong_set_cache(folder))
end

--- Compiles a component's bytes.
---@param component string
---@param limits { memory_bytes: integer?, time_milliseconds: integer?, no_jit: boolean? }?
---@return Pack
function tagalong.compile(component, limits)
  return new_pack(native.tagalong_pack_new(expect(component, "string", "a component"), #component, sandbox(limits)))
end

--- Loads a game with its add-ons, in any order. The first line of an error's message is fit to show a player.
---@param game string the bytes of a file made by `tagalong bundle`, as each add-on is
---@param add_ons string[]
---@param limits table? as for `compile`
---@return Pack
function tagalong.link(game, add_ons, limits)
  expect(game, "string", "a game")
  local count = #expect(add_ons, "table", "the add-ons")
  local files = Files(count)
  for index = 1, count do
    files[index - 1].bytes = expect(add_ons[index], "string", "an add-on")
    files[index - 1].length = #add_ons[index]
  end
  -- The collector does not see the pointers in `files`.
  in_use[1] = add_ons
  local result = native.tagalong_link(game, #game, files, count, sandbox(limits))
  in_use[1] = nil
  return new_pack(result)
end

--- Compiles a `.wasm` file. In LÖVE, give `compile` what `love.filesystem.read` finds.
---@param path string
---@param limits table? as for `compile`
---@return Pack
function tagalong.open(path, limits)
  local file, problem = io.open(expect(path, "string", "a path"), "rb")
  if not file then fail("unreadable", problem) end
  local component, reason = file:read("*a")
  file:close()
  return tagalong.compile(component or fail("unreadable", path .. ": " .. reason), limits)
end

--- Begins a new game.
---@param seed integer|ffi.cdata*|nil past 2^53, write it with ULL
---@return World
function Pack:world(seed)
  if not (json.is_int64(seed) and seed >= 0) then seed = whole(seed or 0, 2 ^ 53, "the seed") end
  local pointer = checked(native.tagalong_world_new(handle(self, Pack), seed))
  return setmetatable({ _handle = ffi.gc(pointer, native.tagalong_world_free), pack = self }, World)
end

--- A name's id in the packed interface, which counts from 0.
---@param kind "event"|"outcome"|"query"|"actor"|"tag"|"state"
---@param name string
---@return integer
function Pack:id(kind, name)
  local lists = { event = "events", outcome = "outcomes", query = "queries", actor = "actors", tag = "tags",
    state = "state" }
  local items = self.manifest[lists[kind] or fail("bad-argument", ("a `%s` has no id"):format(tostring(kind)))]
  for index, item in ipairs(items) do
    if item.name == name then return index - 1 end
  end
  fail("unknown-" .. kind, ("there is no %s called `%s`"):format(kind, tostring(name)))
end

--- Frees it now, rather than when it is collected. Its worlds go on working.
function Pack:close()
  close(self, native.tagalong_pack_free)
end

local function encode(value)
  local worked, result = pcall(json.encode, value)
  return worked and result or fail("bad-argument", tostring(result))
end

-- Where only a record can stand, `{}` is one.
local function encode_record(fields)
  return type(fields) == "table" and next(fields) == nil and "{}" or encode(fields)
end

local function call(world, line)
  local answer = native.tagalong_play(handle(world, World), line)
  if answer ~= nil then return json.decode(ffi.string(answer)) end
  local code, message = last_error()
  -- The caller wrote no script: the line was made from its arguments.
  if code == "bad-script-line" then code, message = "bad-argument", message:gsub("^this line", "this call") end
  fail(code, message)
end

local function invoke(world, verb, name, args)
  return call(world, ('{"%s":%s,"args":%s}'):format(verb, encode(name), encode_record(args)))
end

local function at_place(world, verb, name, place, rest)
  place = options(place, { actor = true, key = true })
  local line = '{"%s":%s,"actor":%s,"key":%s%s}'
  return call(world, line:format(verb, encode(name), encode(place.actor), encode(place.key), rest))
end

--- Plays an event or action. A guard's refusal is the outcome `refused`, not an error.
---@param event string
---@param args table<string, any>?
---@return Outcome[]
function World:send(event, args)
  return invoke(self, "send", event, args).outcomes
end

--- What `send` would give, changing nothing.
---@param event string
---@param args table<string, any>?
---@return Outcome[]
function World:preview(event, args)
  return invoke(self, "preview", event, args).outcomes
end

--- Lets time pass, running `every` rules and schedules.
---@param ticks integer
---@return Outcome[]
function World:advance(ticks)
  return call(self, ('{"advance":%s}'):format(encode(ticks))).outcomes
end

--- Evaluates a `def`, a `value` or a built-in query.
---@param name string
---@param args table<string, any>?
---@return any
function World:query(name, args)
  return invoke(self, "query", name, args).value
end

--- Reads an actor's stat, or a fact if there is no actor.
---@param name string
---@param place Place?
---@return any
function World:get(name, place)
  return at_place(self, "get", name, place, "").value
end

--- Writes an actor's stat, or a fact if there is no actor.
---@param name string
---@param value any
---@param place Place?
---@return Outcome[]
function World:set(name, value, place)
  return at_place(self, "set", name, place, ',"value":' .. encode(value)).outcomes
end

--- Adds an actor, which starts with the stats and tags of `like`. A keyed stat is a record of its keys.
---@param name string
---@param actor { like: string?, stats: table<string, any>?, tags: string[]? }?
---@return Outcome[]
function World:spawn(name, actor)
  actor = options(actor, { like = true, stats = true, tags = true })
  local line = ('{"spawn":%s,"like":%s,"stats":%s,"tags":%s}')
    :format(encode(name), encode(actor.like), encode_record(actor.stats), encode(actor.tags))
  return call(self, line).outcomes
end

--- Removes a spawned actor and every reference to it.
---@param actor string
---@return Outcome[]
function World:despawn(actor)
  return call(self, ('{"despawn":%s}'):format(encode(actor))).outcomes
end

---@param actor string
---@param tag string
---@return Outcome[]
function World:tag(actor, tag)
  return call(self, ('{"tag":%s,"actor":%s}'):format(encode(tag), encode(actor))).outcomes
end

---@param actor string
---@param tag string
---@return Outcome[]
function World:untag(actor, tag)
  return call(self, ('{"untag":%s,"actor":%s}'):format(encode(tag), encode(actor))).outcomes
end

--- Those with a tag, in the order they joined; with none, every actor, oldest first.
---@param tag string?
---@return string[]
function World:actors(tag)
  return call(self, ('{"actors":%s}'):format(encode(tag))).value
end

--- Gives text in this language from now on. It is no part of the state, and outlasts `load` and `reload`.
---@param tag string one of the manifest's `languages`, "pseudo", or "" for the source as written
function World:set_language(tag)
  call(self, ('{"language":%s}'):format(encode(expect(tag, "string", "a language"))))
end

--- Makes many calls at once through the packed interface.
---@param calls number[]
---@return number[]
function World:run(calls)
  local count = #expect(calls, "table", "packed calls")
  local request, reply = Numbers(count), {}
  for index = 1, count do request[index - 1] = expect(calls[index], "number", "each part of a packed call") end
  local numbers = checked(native.tagalong_run(handle(self, World), request, count, count_given))
  for index = 1, tonumber(count_given[0]) do reply[index] = numbers[index - 1] end
  return reply
end

--- The whole state, keyed by name so that it outlives edits to the rules.
---@return string
function World:save()
  local bytes = checked(native.tagalong_save(handle(self, World), count_given))
  return ffi.string(bytes, count_given[0])
end

--- A save that is refused leaves the world as it was.
---@param save string
function World:load(save)
  checked(native.tagalong_load(handle(self, World), expect(save, "string", "a save"), #save))
end

--- Loads a save that `load` refuses with `missing-add-on`.
---@param save string
---@return string[] dropped what went, such as "actor nyx::nyx"
function World:load_dropping_missing(save)
  local dropped = native.tagalong_load_dropping_missing(handle(self, World), expect(save, "string", "a save"), #save)
  return json.decode(ffi.string(checked(dropped)))
end

--- A hash of the whole state as 16 hexadecimal digits, equal on every host that made the same calls.
---@return string
function World:digest()
  checked(native.tagalong_digest(handle(self, World), digest_given))
  return ("%08x%08x"):format(tonumber(digest_given[0] / 2 ^ 32), tonumber(digest_given[0] % 2 ^ 32))
end

--- Goes on under other rules, as if saved and loaded. If they cannot take the state, the old rules stay.
---@param pack Pack
function World:reload(pack)
  checked(native.tagalong_reload(handle(self, World), handle(pack, Pack)))
  self.pack = pack
end

--- Plays one line of a script or recording, and gives its answer as JSON.
---@param line string
---@return string
function World:play(line)
  if expect(line, "string", "a line"):find("%z") then
    fail("bad-script-line", "this line is not JSON: it holds a zero byte")
  end
  return ffi.string(checked(native.tagalong_play(handle(self, World), line)))
end

--- Frees it now. The collector cannot see its memory, so close worlds that you make often.
function World:close()
  close(self, native.tagalong_world_free)
end

return tagalong
