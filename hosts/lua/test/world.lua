-- world.lua PROBE.wasm FIRST.wasm TRANSLATED.wasm BUNDLES LOCALE VERSION
-- BUNDLES is a folder that may be written to, and LOCALE has a comma for its decimal mark.

local ffi = require("ffi")
local tagalong = require("tagalong")

local probe_path, first_path, translated_path, bundle_folder, locale, version = ...
assert(os.setlocale(locale), "there is no such locale")
local probe = tagalong.open(probe_path)
local tests = {}

local function equal(expected, found)
  if expected ~= found then error(("expected %s, found %s"):format(tostring(expected), tostring(found)), 2) end
end

local function fails(code, ...)
  local worked, problem = pcall(...)
  equal(code, worked or getmetatable(problem) ~= tagalong.Error and problem or problem.code)
  return problem
end

function tests.numbers_survive_to_the_bit(world)
  local numbers = { 0.1, -1.5, 5e-324, 1.7976931348623157e308, 1e21, 1e23, 2 ^ 53 + 2, 2 ^ 63, -2 ^ 63, 2 ^ 64 }
  for _ = 1, 2000 do numbers[#numbers + 1] = (math.random() - 0.5) * 2 ^ math.random(-1000, 1000) end
  for _, number in ipairs(numbers) do
    world:set("ratio", number)
    -- The packed interface carries the bits themselves, so faults in writing and reading cannot cancel out.
    equal(number, world:run({ -4, probe:id("state", "ratio") })[2])
    equal(number, world:get("ratio"))
  end
  world:set("total", -9007199254740991LL)
  equal(-9007199254740991, world:get("total"))
end

function tests.numbers_survive_in_every_floating_point_mode(world)
  ffi.cdef("void enter_float_mode(const char *name); void leave_float_mode(const char *name);")
  local modes, get_ratio = ffi.load("modes"), { -4, probe:id("state", "ratio") }
  local numbers = { 0.1, -0.3, 5e-324, -1.5e-310, 1.7976931348623157e308, 1e23, 1234567890123456800 }
  for _ = 1, 500 do numbers[#numbers + 1] = (math.random() - 0.5) * 2 ^ math.random(-1060, 1000) end
  for _, mode in ipairs({ "flush", "upward", "downward", "toward-zero-and-flush" }) do
    for _, number in ipairs(numbers) do
      modes.enter_float_mode(mode)
      world:set("ratio", number)
      local written, read = world:run(get_ratio)[2], world:get("ratio")
      modes.leave_float_mode(mode)
      equal(number, written)
      equal(number, read)
    end
  end
end

function tests.text_survives(world)
  local text = "\239\187\191Zoë’s 🐺 \0\n\1\"\\ %1 \127"
  equal("Hello, " .. text, world:query("greeting", { whom = text }))
  equal("there is no event called `🐺` (unknown-event)", tostring(fails("unknown-event", world.send, world, "🐺")))
end

function tests.none_is_nil_and_answers_can_be_sent_back(world)
  local parcel = { flag = false, amount = 3, weight = 0.5, label = "", owner = tagalong.none, kind = "healer",
    path = {} }
  local what = world:send("deliver", { what = parcel })[1].args.what
  equal(nil, what.owner)
  equal(false, what.flag)
  what.path[1] = { x = 1, y = -2.5 }
  equal(-2.5, world:send("deliver", { what = what })[1].args.what.path[1].y)
end

function tests.a_record_can_look_like_a_list(world)
  fails("bad-argument", world.spawn, world, "cy", { stats = { diary = { "first" } } })
  world:spawn("cy", { stats = { diary = tagalong.record({ "first" }) }, tags = {} })
  world:spawn("di", { stats = { diary = { [-7] = "before" } } })
  equal("first", world:get("diary", { actor = "cy", key = { 1 } }))
  equal("before", world:get("diary", { actor = "di", key = { -7 } }))
end

function tests.keys_go_in_a_fixed_order(world)
  local function first_stray(args) return fails("unknown-argument", world.send, world, "roll", args).message end
  equal("`roll` takes no `a`", first_stray({ e = 1, d = 1, c = 1, b = 1, a = 1 }))
  equal("`roll` takes no `c`", first_stray(tagalong.record({ a = 1, b = 1, c = 1 }, { "c" })))
end

function tests.mistakes_raise_and_change_nothing(world)
  local before, loop = world:digest(), {}
  loop.again = loop
  fails("unknown-actor", world.get, world, "hp", { actor = "nobody" })
  fails("missing-argument", world.send, world, "tally", {})
  for _, amount in ipairs({ "1", 1.5, true, 2 ^ 53, 0 / 0, math.huge, "\255", loop, print, ffi.new("int[1]"),
    { [true] = 1 } }) do
    fails("bad-argument", world.send, world, "tally", { amount = amount })
  end
  fails("bad-argument", world.send, world)
  fails("bad-argument", world.send, "roll")
  fails("bad-argument", world.get, world, "hp", { atcor = "ann" })
  fails("bad-argument", world.get, world, "hp", "ann")
  fails("bad-argument", world.advance, world, -1)
  fails("unknown-language", world.set_language, world, "pl")
  fails("bad-argument", world.set_language, world)
  fails("bad-argument", world.load, world, 5)
  fails("bad-argument", world.run, world, { "1" })
  fails("bad-argument", world.reload, world, world)
  fails("bad-script-line", world.play, world, '{"send": "roll"}\0 and more')
  fails("malformed-buffer", world.run, world, { 999 })
  fails("corrupt-save", world.load, world, "")
  fails("bad-component", tagalong.compile, "not a component")
  fails("unreadable", tagalong.open, probe_path .. ".absent")
  equal(before, world:digest())
  equal("rolled", world:send("roll", {})[1].name)
end

function tests.packed_calls_match_named_ones(world)
  local face = world:preview("roll")[1].args.face
  local reply = world:run({ probe:id("event", "roll") })
  equal(0, #world:run({}))
  equal(table.concat({ 2, probe:id("outcome", "rolled"), face }, " "), table.concat(reply, " "))
  fails("unknown-query", probe.id, probe, "query", "roll")
end

function tests.seeds_use_all_their_bits(world)
  local seen = {}
  for _, seed in ipairs({ 0, 2 ^ 32, 2 ^ 53 - 1, 0xffffffffffffffffULL, 0xfffffffffffffffeULL }) do
    local digest = probe:world(seed):digest()
    equal(nil, seen[digest])
    seen[digest] = seed
  end
  equal(0, seen[world:digest()])
  for _, seed in ipairs({ -1, -1LL, 0.5, 2 ^ 53, "7" }) do fails("bad-argument", probe.world, probe, seed) end
end

function tests.reload_keeps_the_state_or_the_old_rules(world)
  world:set("total", 5)
  local interpreted = tagalong.open(probe_path, { no_jit = true })
  world:reload(interpreted)
  fails("wrong-pack", world.reload, world, tagalong.open(first_path))
  equal(interpreted, world.pack)
  equal(5, world:get("total"))
end

function tests.the_language_is_no_part_of_the_state_and_outlasts_it()
  local pack = tagalong.open(translated_path)
  local world = pack:world()
  local save = world:save()
  equal("en de ja pl", table.concat(pack.manifest.languages, " "))
  world:set_language("pl_PL")
  fails("unknown-language", world.set_language, world, "fr")
  equal(save, world:save())
  world:load(save)
  world:reload(pack)
  equal("Masz 5 monet.", world:query("purse", { coins = 5 }))
  world:set_language("")
  equal("You have 5 coins.", world:query("purse", { coins = 5 }))
end

local function bundle(name)
  local file = assert(io.open(("%s/%s.tagalong"):format(bundle_folder, name), "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

function tests.add_ons_are_linked_and_dropped_only_on_request()
  local game, nyx, zed = bundle("linked"), bundle("nyx"), bundle("zed")
  local both, bare = tagalong.link(game, { zed, nyx }):world(), tagalong.link(game, {}):world()
  equal("mira nyx::nyx zed::zed", table.concat(both:actors(), " "))
  both:send("greet", { who = "mira" })
  fails("missing-add-on", bare.load, bare, both:save())
  equal("stat nyx::corruption", table.concat(bare:load_dropping_missing(both:save()), ","):match("stat [^,]*"))
  equal(1, #bare:get("memories", { actor = "mira" }))
  equal(0, #both:load_dropping_missing(both:save()))
  fails("bad-bundle", tagalong.link, game, { nyx, "" })
  fails("bad-argument", tagalong.link, game, { nyx, 7 })
  fails("bad-argument", tagalong.link, game, nyx)
  fails("bad-component", function() tagalong.link(game, { nyx }, { memory_bytes = 1 }):world() end)
end

function tests.the_memory_limit_reaches_the_sandbox()
  fails("bad-component", function() tagalong.open(probe_path, { memory_bytes = 1 }):world() end)
end

function tests.the_version_is_the_commands()
  equal(version, "tagalong " .. tagalong.version())
end

function tests.compiled_code_is_kept_only_while_there_is_a_cache()
  local cache = bundle_folder .. "/cache"
  local function is_empty()
    local listing = assert(io.popen(("find '%s' -type f"):format(cache)))
    local files = listing:read("*a")
    listing:close()
    return files == ""
  end
  tagalong.set_cache(cache)
  tagalong.set_cache(nil)
  tagalong.open(first_path)
  equal(true, is_empty())
  tagalong.set_cache(cache)
  tagalong.open(first_path)
  tagalong.set_cache(nil)
  equal(false, is_empty())
  fails("bad-argument", tagalong.set_cache, first_path)
  fails("bad-argument", tagalong.set_cache, cache .. "\0")
  fails("bad-argument", tagalong.set_cache, true)
end

function tests.handles_are_freed_in_any_order(world)
  local pack = tagalong.open(probe_path)
  local survivor = pack:world()
  for _ = 1, 20 do pack:world() end
  pack:close()
  pack:close()
  collectgarbage()
  equal(world:digest(), survivor:digest())
  fails("closed", pack.world, pack)
  fails("closed", survivor.reload, survivor, pack)
  survivor:close()
  survivor:close()
  collectgarbage()
  fails("closed", survivor.send, survivor, "roll")
end

local count, failed = 0, 0
for name, test in pairs(tests) do
  local worked, problem = xpcall(test, debug.traceback, probe:world())
  if not worked then io.stderr:write(name, " failed: ", tostring(problem), "\n") end
  count, failed = count + 1, failed + (worked and 0 or 1)
end
print(("%d of %d tests passed on %s."):format(count - failed, count, jit.version))
-- Ends with worlds still open, so that closing the state has to free them.
assert(failed == 0)
