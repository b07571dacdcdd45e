extends VBoxContainer
## A party on screen. Buttons send events, signals word the outcomes, and the pack decides the rest.

@onready var _world: TagalongWorld = $World
@onready var _status: Label = $Status
@onready var _log: RichTextLabel = $Log


func _ready() -> void:
	if _world.get_error():
		_say(_world.get_error().message)
		return
	_world.connect("approval", _on_approval)
	_world.connect("left", func(_who: String, farewell: String) -> void: _say(farewell))
	_world.connect("unlocked", func(id: String) -> void: _say("Unlocked: " + id))
	_world.outcome.connect(_on_outcome)
	for actor: String in _world.actors():
		_add_button("Recruit " + _world.get_state("name", actor), "recruit", {"who": actor})
	_add_button("Win a fight", "combat-won", {})
	_add_button("Betray", "betrayal", {})


func _add_button(title: String, event: String, args: Dictionary) -> void:
	var button := Button.new()
	button.text = title
	button.pressed.connect(_send.bind(event, args))
	$Buttons.add_child(button)


func _send(event: String, args: Dictionary) -> void:
	_world.send(event, args)
	_status.text = _world.query("status")


func _on_approval(who: String, _trigger: String, delta: int) -> void:
	_say("%s: %+d" % [_world.get_state("name", who), delta])


func _on_outcome(outcome: String, args: Dictionary) -> void:
	if outcome == "refused":
		_say("No: " + args.reason)


func _say(line: String) -> void:
	_log.add_text(line + "\n")
