import json

from component_api import field, instantiate


def test_plain_wasmtime_loads_and_calls_the_component(built, pack):
    function = instantiate(built / "probe.wasm")
    send, world = function("named", "send"), pack.world(7)
    assert json.loads(function("game", "manifest")()) == pack.manifest
    function("game", "start")(7)

    [rolled] = send("roll", [])
    [face] = rolled.args
    assert [(rolled.name, {face.name: face.value.payload})] == world.send("roll")
    assert send("tally", [field("amount", "integer", -5)]) == world.send("tally", amount=-5)
    assert send("dance", []).code == "unknown-event"
    assert function("packed", "run")([-2.0, 10.0]) == list(world.run([-2, 10]))
    assert function("game", "digest")() == world.digest()
    assert function("game", "save")() == world.save()
