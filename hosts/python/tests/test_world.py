import math
import pickle
from array import array
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import tagalong

from tagalong import Limits, Outcome, Pack, TagalongError

CYCLE = []
CYCLE.append(CYCLE)


def test_values_keep_their_python_types(world):
    parcel = {"flag": True, "amount": -5, "weight": 2.0, "label": "🐺", "owner": None, "kind": "healer", "at": None}
    [(name, args)] = world.send("deliver", what={**parcel, "path": ({"x": 1, "y": 2},)})
    assert (name, args) == ("delivered", {"what": {**parcel, "path": [{"x": 1.0, "y": 2.0}]}})
    assert [type(args["what"][field]) for field in ("flag", "amount", "weight")] == [bool, int, float]


def test_arguments_mix_a_mapping_and_keywords(world):
    world.send("heal", {"whom": "bo"}, self="ann")
    assert world.get("hp", actor="bo") == 60


def test_int_keys_spawn_keyed_stats(world):
    world.spawn("cy", stats={"diary": {-3: "rain"}})
    assert world.get("diary", actor="cy", key=[-3]) == "rain"


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("unknown-event", lambda world: world.send("dance")),
        ("unknown-actor", lambda world: world.tag("nobody", "party")),
        ("unknown-language", lambda world: world.set_language("pl")),
        ("bad-argument", lambda world: world.set_language(None)),
        ("bad-argument", lambda world: world.send(3)),
        ("bad-argument", lambda world: world.send("tally", [1])),
        ("bad-argument", lambda world: world.send("tally", {"amount": 1}, amount=2)),
        ("bad-argument", lambda world: world.send("tally", amount=True)),
        ("bad-argument", lambda world: world.send("tally", amount=2**64 + 1)),
        ("bad-argument", lambda world: world.send("tally", amount=10**400)),
        ("bad-argument", lambda world: world.set("ratio", math.nan)),
        ("bad-argument", lambda world: world.set("motto", b"bytes")),
        ("bad-argument", lambda world: world.set("motto", "\ud800")),
        ("bad-argument", lambda world: world.set("route", CYCLE)),
        ("bad-argument", lambda world: world.get("trust", actor="ann", key="bo")),
        ("bad-argument", lambda world: world.spawn("cy", tags="party")),
        ("bad-argument", lambda world: world.advance(-1)),
        ("bad-argument", lambda world: world.restart(2**64)),
        ("bad-argument", lambda world: world.run(["0"])),
        ("bad-argument", lambda world: world.load("00")),
        ("corrupt-save", lambda world: world.load(b"")),
        ("malformed-buffer", lambda world: world.run([-99])),
    ],
)
def test_a_mistake_raises_and_the_world_goes_on(world, code, call):
    before = world.digest()
    with pytest.raises(TagalongError) as caught:
        call(world)
    assert (caught.value.code, caught.value.fatal) == (code, False)
    assert world.digest() == before
    assert world.advance(10) == [Outcome("chimed", {})]


def test_an_error_crosses_processes():
    error = pickle.loads(pickle.dumps(TagalongError("limit", "too much")))
    assert (error.code, str(error)) == ("limit", "too much")


def test_seeds_and_saves_pass_to_and_from_the_command_line(pack, built, tmp_path):
    seed = 2**64 - 1
    script, theirs, ours = tmp_path / "script.jsonl", tmp_path / "theirs", tmp_path / "ours"
    script.write_text('{"send": "roll"}')
    run = ["run", built / "probe.wasm", "--script", script, "--format", "json"]
    world, resumed = pack.world(seed), pack.world()
    assert tagalong(*run, "--seed", str(seed), "--save", theirs).strip() == world.play(script.read_text())
    resumed.load(theirs.read_bytes())
    assert resumed.digest() == world.digest()
    ours.write_bytes(world.save())
    assert tagalong(*run, "--load", ours).strip() == resumed.play(script.read_text())


def test_reload_keeps_the_state_or_the_old_rules(world, pack, built):
    world.set("total", 4)
    with pytest.raises(TagalongError):
        world.reload(Pack.from_file(built / "first.wasm"))
    assert world.pack is pack
    successor = Pack.from_file(built / "core.wasm")
    world.reload(successor)
    assert (world.pack, world.get("total")) == (successor, 4)


def test_the_language_is_no_part_of_the_state_and_outlasts_it(translated: Pack) -> None:
    world = translated.world()
    save, digest = world.save(), world.digest()
    assert world.manifest.get("languages") == ["en", "de", "ja", "pl"]
    world.set_language("pl_PL")
    with pytest.raises(TagalongError) as caught:
        world.set_language("fr")
    assert caught.value.code == "unknown-language"
    assert (world.save(), world.digest()) == (save, digest)
    world.load(save)
    world.restart()
    world.reload(translated)
    assert world.query("purse", coins=5) == "Masz 5 monet."
    world.set_language("")
    world.reload(translated)
    assert world.query("purse", coins=5) == "You have 5 coins."


def test_rules_that_lack_the_language_give_their_source(translated: Pack, built: Path) -> None:
    world = translated.world()
    world.play('{"language": "pl"}')
    world.reload(Pack.from_file(built / "untranslated.wasm"))
    assert world.query("purse", coins=5) == "You have 5 coins."
    world.reload(translated)
    assert world.query("purse", coins=5) == "Masz 5 monet."


def test_packed_calls(world):
    tally = [event["name"] for event in world.manifest["events"]].index("tally")
    total = [state["name"] for state in world.manifest["state"]].index("total")
    assert world.run(array("d", [tally, 5, tally, -7, -4, total])) == array("d", [0, 0, 1, -2])
    assert world.run([]) == array("d")


def test_large_values_survive_the_memory_growing(world):
    route = [{"x": float(x), "y": 0.5} for x in range(20_000)]
    world.set("route", route)
    assert world.get("route") == route


def test_calls_do_not_leak(built):
    world = Pack.from_file(built / "probe.wasm", Limits(memory_bytes=16 << 20)).world()
    name = "n" * 100_000
    for _ in range(400):
        assert world.query("greeting", whom=name) == f"Hello, {name}"
        with pytest.raises(TagalongError, match="there is no event"):
            world.send(name)
        with pytest.raises(TagalongError, match="no type"):
            world.send("tally", {"first": name, "second": object()})


def test_threads_may_share_a_world(world):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: world.send("tally", amount=1), range(2000)))
    assert world.get("total") == 2000
