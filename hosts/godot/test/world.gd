extends SceneTree
## world.gd PROBE.wasm SIGNALS.wasm TRANSLATED.wasm BUNDLES VERSION

const GET := -4

var _probe := OS.get_cmdline_user_args()[0]
var _signals := OS.get_cmdline_user_args()[1]
var _translated := OS.get_cmdline_user_args()[2]
var _bundle := OS.get_cmdline_user_args()[3] + "/%s.tagalong"
var _world: TagalongWorld
var _failures := 0


class Declaring:
	extends TagalongWorld
	signal rang_once(count: int, pitch: float)


func _process(_delta: float) -> bool:
	for method in get_method_list():
		if method.name.begins_with("_test_"):
			_world = TagalongWorld.new()
			_world.pack_path = _signals if method.name.begins_with("_test_signal") else _probe
			root.add_child(_world)
			call(method.name)
	print("%d checks failed." % _failures)
	return true


func _equal(expected: Variant, found: Variant) -> void:
	# Bytes tell 1 from 1.0, however deep.
	if var_to_bytes(expected) != var_to_bytes(found):
		_failures += 1
		printerr("expected %s, found %s at %s" % [expected, found, get_stack()])


func _fails(code: String, method: StringName, args: Array) -> Variant:
	Engine.print_error_messages = false
	var result: Variant = _world.callv(method, args)
	Engine.print_error_messages = true
	_equal(code, _world.get_error().get("code"))
	return result


func _id(list: String, name: String) -> int:
	var items: Array = _world.get_manifest()[list]
	return items.find_custom(func(item: Dictionary) -> bool: return item.name == name)


func _test_add_ons_are_linked_and_dropped_only_on_request() -> void:
	var game := _bundle % "linked"
	var heard := []
	_equal(true, _world.link(game, PackedStringArray([_bundle % "zed", _bundle % "nyx"])))
	_world.connect("nyx::whispered", func(who, _words): heard.append(who))
	_world.send("greet", {"who": "mira"})
	_equal(["mira"], heard)
	_equal(false, _fails("unreadable", "link", [game, [_bundle % "absent"]]))
	_equal(false, _fails("unreadable", "link", [game, [7]]))
	_equal(false, _fails("bad-bundle", "link", [game, [_probe]]))
	_equal(["mira", "nyx::nyx", "zed::zed"], _world.actors())
	var save := _world.save()
	_equal(true, _world.link(game))
	_fails("missing-add-on", "restore", [save])
	_equal(true, "stat nyx::corruption" in _world.restore_dropping_missing(save))
	_equal([{"age": 1}], _world.get_state("memories", "mira"))
	_equal([], _fails("corrupt-save", "restore_dropping_missing", [save.slice(0, 20)]))


func _test_numbers_survive_to_the_bit() -> void:
	var numbers: Array[float] = [0.1, -1.5, 3.0, 1e16, 1e21, pow(2, -1074), pow(2, 63), pow(2, 53)]
	for turn in 2000:
		numbers.append(
			randfn(0, 1) * pow(2, randi_range(-1000, 1000) if turn % 2 else turn % 70 - 20)
		)
	for number in numbers:
		_world.set_state("ratio", number)
		# The packed interface carries the bits themselves, so faults cannot cancel out.
		_equal(number, _world.run([GET, _id("state", "ratio")])[1])
		_equal(number, _world.get_state("ratio"))
	_world.set_state("total", -9007199254740991)
	_equal(-9007199254740991, _world.get_state("total"))


func _test_text_survives() -> void:
	var text := '\ufeffZoë’s 🐺 北\n\u0001"\\/'
	_equal("Hello, " + text, _world.query("greeting", {whom = text}))
	_world.set_state("motto", text)
	_equal(text, _world.get_state("motto"))


func _test_names_keys_and_packed_arrays_are_taken() -> void:
	_world.spawn("cy", &"ann", {"diary": {-7: "before"}}, PackedStringArray(["party"]))
	_equal("before", _world.get_state("diary", "cy", [-7]))
	_equal(["ann", "cy"], _world.actors(&"party"))


func _test_mistakes_are_reported_and_change_nothing() -> void:
	var before := _world.digest()
	var heard := []
	_world.failed.connect(
		func(code: String, message: String): heard.append([code, message, _world.digest()])
	)
	_equal([], _fails("unknown-event", "send", ["🐺"]))
	_equal([["unknown-event", "there is no event called `🐺`", before]], heard)
	var loop := []
	loop.append(loop)
	for amount: Variant in ["1", 1.5, true, 1 << 53, NAN, INF, Vector2.ONE, _world, {1.5: 1}, loop]:
		_fails("bad-argument", "send", ["tally", {"amount": amount}])
	loop.clear()
	_equal(null, _fails("unknown-actor", "get_state", ["hp", "nobody"]))
	_fails("bad-argument", "get_state", ["hp", 5])
	_fails("bad-argument", "advance", [-1])
	_fails("malformed-buffer", "run", [[999]])
	_equal(false, _fails("corrupt-save", "restore", [PackedByteArray()]))
	_fails("unreadable", "open", ["res://absent.wasm"])
	_fails("bad-component", "open", ["res://project.godot"])
	_equal(before, _world.digest())
	_equal({}, _world.get_error())
	_equal("rolled", _world.send("roll")[0].name)


func _test_a_node_without_a_pack_says_so() -> void:
	_world = TagalongWorld.new()
	root.add_child(_world)
	_fails("no-pack", "send", ["roll"])
	_world.memory_bytes = 1
	_fails("bad-component", "open", [_probe])
	_world.memory_bytes = -1
	_fails("bad-argument", "open", [_probe])


func _test_malformed_json_is_refused() -> void:
	Engine.print_error_messages = false
	var texts := ["", "[1,", '{"a" 1}', '"\\u12', '"\\', '"\\ud83d"', "1 2", "1.", "-", "1e999"]
	var read := (texts + ["[".repeat(9999)]).map(
		func(text: String): return TagalongWorld.from_json(text)
	)
	Engine.print_error_messages = true
	_equal(read.size(), read.count(null))
	_equal({"🐺": [1, 1.0, null]}, TagalongWorld.from_json('{ "\\ud83d\\udc3a": [1, 1.0, null] }'))


func _test_saves_seeds_and_reloads() -> void:
	_world.set_state("total", 5)
	var save := _world.save()
	var digest := _world.digest()
	_world.restart()
	var fresh := _world.digest()
	_world.world_seed = 1 << 40
	_world.restart()
	_equal(false, fresh == _world.digest())
	_world.restore(save)
	_world.no_jit = true
	_equal(true, _world.reload(_probe))
	_fails("wrong-pack", "reload", [_signals])
	_equal(_probe, _world.pack_path)
	root.remove_child(_world)
	root.add_child(_world)
	_equal(digest, _world.digest())


func _test_the_version_is_the_commands() -> void:
	_equal(OS.get_cmdline_user_args()[4], "tagalong " + TagalongWorld.version())


func _file_count(folder: String) -> int:
	var count := DirAccess.get_files_at(folder).size()
	for inner in DirAccess.get_directories_at(folder):
		count += _file_count(folder.path_join(inner))
	return count


## Whatever is compiled while a new cache is set leaves files there.
func _compiles(work: Callable) -> bool:
	var cache := "user://cache-%d" % randi()
	_equal(true, TagalongWorld.set_cache(cache))
	_equal(true, work.call())
	_equal(true, TagalongWorld.set_cache(""))
	return _file_count(cache) > 0


func _test_nodes_share_a_pack_until_the_last_lets_it_go() -> void:
	var first := TagalongWorld.new()
	var second := TagalongWorld.new()
	first.time_milliseconds = 4321
	second.time_milliseconds = 4321
	_equal(true, _compiles(first.open.bind(_signals)))
	_equal(false, _compiles(second.open.bind(_signals)))
	first.free()
	_equal(true, second.restart())
	_equal(false, _compiles(second.reload.bind(_signals)))
	second.time_milliseconds = 4322
	_equal(true, _compiles(second.reload.bind(_signals)))
	second.time_milliseconds = 4321
	_equal(true, _compiles(second.reload.bind(_signals)))
	second.free()


func _test_a_reload_sees_a_changed_file_and_other_nodes_keep_theirs() -> void:
	var path := "user://changing.wasm"
	var other := TagalongWorld.new()
	DirAccess.copy_absolute(_signals, path)
	_world.open(path)
	other.open(path)
	DirAccess.copy_absolute(_bundle.get_base_dir().path_join("edited.wasm"), path)
	_equal(true, _world.reload(path))
	_equal([3.0, 2.0], [_world.query("half", {whole = 4}), other.query("half", {whole = 4})])
	other.free()


func _test_a_file_is_no_cache() -> void:
	Engine.print_error_messages = false
	var worked := TagalongWorld.set_cache(_probe)
	Engine.print_error_messages = true
	_equal(false, worked)


func _test_the_language_is_no_part_of_the_state_and_outlasts_it() -> void:
	_world.open(_translated)
	var save := _world.save()
	_equal(["en", "de", "ja", "pl"], _world.get_manifest().languages)
	_equal(true, _world.set_language("pl_PL"))
	_equal(false, _fails("unknown-language", "set_language", ["fr"]))
	_equal("pl_PL", _world.language)
	_equal(save, _world.save())
	_world.restore(save)
	_world.restart()
	_world.reload(_translated)
	_equal("Masz 5 monet.", _world.query("purse", {coins = 5}))
	_world.play('{"language": "de"}')
	_world.restart()
	_equal("Du hast 5 Münzen.", _world.query("purse", {coins = 5}))
	_world.language = ""
	_equal("You have 5 coins.", _world.query("purse", {coins = 5}))


func _test_the_language_waits_for_a_pack_that_has_it() -> void:
	_world = TagalongWorld.new()
	_world.language = "pl"
	_world.pack_path = _probe
	root.add_child(_world)
	_equal({}, _world.get_error())
	_equal("Hello, Ann", _world.query("greeting", {whom = "Ann"}))
	_world.open(_translated)
	_equal("Masz 5 monet.", _world.query("purse", {coins = 5}))


func _test_signals_keep_their_order_when_a_handler_calls() -> void:
	var heard := []
	_world.outcome.connect(func(name: String, _args: Dictionary): heard.append(name))
	_world.connect("rang_once", func(_count, _pitch): _world.send("prepare"))
	_world.ready.connect(func(): heard.append("the node's own signal"))
	_world.preview("ring")
	_world.send("ring")
	_equal(["rang-once", "rang-twice", "ready"], heard)


func _test_signals_that_a_script_declares_are_emitted() -> void:
	var heard := []
	var world := Declaring.new()
	world.open(_signals)
	world.rang_once.connect(func(count, pitch): heard.append([count, pitch]))
	world.send("ring")
	world.free()
	_equal([[1, 2.0]], heard)


func _test_signals_and_answers_give_numbers_as_floats() -> void:
	var plan := {"legs": [{"length": 3}, {}], "stops": 2.0}
	var given: Dictionary = _world.send("plan", {"plan": plan})[0].args.plan
	_equal({"legs": [{"length": 3.0}, {"length": null}], "stops": 2}, given)
	_equal(2.0, _world.query("half", {"whole": 4}))


func _test_signal_calls_leak_nothing() -> void:
	var used: Array[int] = [0, 0]
	for lap in 2:
		for turn in 300:
			_world.send("plan", {"plan": {"legs": [{"length": turn}], "stops": turn}})
			_world.query("half", {"whole": turn})
			_world.restore(_world.save())
			_world.run([0])
			_fails("unknown-event", "send", [str(turn)])
		var other := TagalongWorld.new()
		other.open(_signals)
		other.free()
		used[lap] = OS.get_static_memory_usage()
	_equal(used[0], used[1])
