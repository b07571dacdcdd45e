extends SceneTree
## Presses the demo's buttons, and prints what it then shows.


func _process(_delta: float) -> bool:
	var party: Node = load("res://party.tscn").instantiate()
	root.add_child(party)
	for index: int in [0, 1, 2, 3, 4, 4]:
		party.get_node("Buttons").get_child(index).pressed.emit()
	print(party.get_node("Log").get_parsed_text(), party.get_node("Status").text)
	return true
