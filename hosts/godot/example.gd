extends SceneTree


func _initialize() -> void:
	var world := TagalongWorld.new()
	root.add_child(world)
	world.open("res://first.wasm")
	world.connect("approval", func(who, _trigger, delta): prints(who, delta))  # mira 3
	world.send("recruit", {"who": "mira"})
	world.send("combat-won")
	print(world.query("status"))  # Mira (75)
	quit()
