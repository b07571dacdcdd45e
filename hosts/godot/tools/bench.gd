extends SceneTree
## The cost of a call on packs/first.

const BATCH := 1000
const SAMPLES := 31


func _initialize() -> void:
	var world := TagalongWorld.new()
	root.add_child(world)
	if not world.open(OS.get_cmdline_user_args()[0]):
		quit(1)
		return
	world.send("recruit", {"who": "mira"})
	var events: Array = world.get_manifest().events
	var id := events.find_custom(func(event: Dictionary) -> bool: return event.name == "combat-won")
	var one := PackedFloat64Array([id])
	var batch := PackedFloat64Array()
	batch.resize(BATCH)
	batch.fill(id)
	var named := _microseconds(world.send.bind("combat-won"))
	var alone := _microseconds(world.run.bind(one))
	print("godot %.2f %.2f %.3f" % [named, alone, _microseconds(world.run.bind(batch)) / BATCH])


func _elapsed(work: Callable, repeats: int) -> int:
	var before := Time.get_ticks_usec()
	for turn in repeats:
		work.call()
	return Time.get_ticks_usec() - before


## GDScript has no processor clock. Short samples let the median skip those that were interrupted.
func _microseconds(work: Callable) -> float:
	var repeats := 1
	_elapsed(work, 100)
	while _elapsed(work, repeats) < 500:
		repeats *= 2
	var samples: Array[int] = []
	for index in SAMPLES:
		samples.append(_elapsed(work, repeats))
	samples.sort()
	return float(samples[SAMPLES >> 1]) / repeats
