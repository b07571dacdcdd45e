extends SceneTree
## Plays a script through the node's own methods and signals, and prints what `tagalong run` would.

const MOST_TICKS := 1 << 62

var _world := TagalongWorld.new()
var _proofreader := TagalongWorld.new()
var _signalled: Array[Dictionary] = []


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	root.add_child(_world)
	root.add_child(_proofreader)
	var file := FileAccess.open(paths[1], FileAccess.READ)
	if not (file and _world.open(paths[0]) and _proofreader.open(paths[0])):
		printerr("error: cannot play `%s` on `%s`" % [paths[1], paths[0]])
		quit(1)
		return
	_world.outcome.connect(_on_outcome)
	# A failure is a line of the output here.
	Engine.print_error_messages = false
	var lines := file.get_as_text().split("\n")
	for index in lines.size():
		if lines[index].strip_edges():
			print(_answer(lines[index], index + 1))


func _on_outcome(name: String, args: Dictionary) -> void:
	_signalled.append({"name": name, "args": args})


func _answer(line: String, number: int) -> String:
	# A line that is no call has no method, so the library words the complaint, in a world of its own.
	_proofreader.play(line)
	var complaint := _proofreader.get_error()
	if complaint.get("code") == "bad-script-line":
		complaint.message = "line %d: %s" % [number, complaint.message]
		return TagalongWorld.to_json({"error": complaint})
	_signalled = []
	var answer := _make_call(TagalongWorld.from_json(line))
	var json := TagalongWorld.to_json(answer) if answer else _world.play(line)
	return TagalongWorld.to_json({"error": _world.get_error()}) if _world.get_error() else json


## Empty for a line that only recordings have, such as `start`.
func _make_call(line: Dictionary) -> Dictionary:
	var args: Dictionary = _given(line, "args", {})
	var key: Array = _given(line, "key", [])
	var answer := {"outcomes": _signalled}
	if "send" in line:
		_world.send(line.send, args)
	elif "preview" in line:
		answer = {"outcomes": _world.preview(line.preview, args)}
	elif "query" in line:
		answer = {"value": _world.query(line.query, args)}
	elif "advance" in line:
		_world.advance(int(min(line.advance, MOST_TICKS)))
	elif "get" in line:
		answer = {"value": _world.get_state(line["get"], line.get("actor"), key)}
	elif "set" in line:
		_world.set_state(line["set"], line.value, line.get("actor"), key)
	elif "spawn" in line:
		var stats: Dictionary = _given(line, "stats", {})
		_world.spawn(line.spawn, line.get("like"), stats, _given(line, "tags", []))
	elif "despawn" in line:
		_world.despawn(line.despawn)
	elif "tag" in line:
		_world.tag(line.actor, line.tag)
	elif "untag" in line:
		_world.untag(line.actor, line.untag)
	elif "actors" in line:
		answer = {"value": _world.actors(line.actors)}
	elif "digest" in line:
		answer = {"value": _world.digest()}
	elif "save" in line:
		answer = {"value": _world.save().hex_encode()}
	elif "run" in line:
		answer = {"value": _run(_given(line, "run", []))}
	elif _given(line, "drop-missing", false):
		answer = {"value": _world.restore_dropping_missing(str(line["load"]).hex_decode())}
	elif "load" in line:
		_world.restore(str(line["load"]).hex_decode())
	elif "language" in line:
		_world.language = line.language
	else:
		answer = {}
	return answer


## JSON has no NaN, so a script writes the packed `none` as null.
func _run(calls: Array) -> Array:
	var reply := _world.run(calls.map(func(part): return NAN if part == null else part))
	return Array(reply).map(func(part): return null if is_nan(part) else part)


func _given(line: Dictionary, key: String, fallback: Variant) -> Variant:
	return fallback if line.get(key) == null else line[key]
