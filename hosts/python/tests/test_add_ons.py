import json
from math import nan

import pytest
from conftest import ROOT, tagalong

from tagalong import Pack, PackInterface, TagalongError

LINKED = ROOT / "hosts/conformance/linked"


@pytest.fixture(scope="module")
def core(built):
    tagalong("build", LINKED, "--core", "-o", built / "linked.wasm")
    return (built / "linked.wasm").read_bytes()


@pytest.fixture(scope="module")
def game(core):
    return Pack(core)


@pytest.fixture(scope="module")
def modded(built):
    tagalong("build", LINKED, "--with", ROOT / "hosts/conformance/add-ons/nyx.kdl", "-o", built / "modded.wasm")
    return Pack.from_file(built / "modded.wasm")


def describe(manifest):
    return PackInterface(f"{manifest['hash']} {json.dumps(manifest)}")


def test_a_missing_add_on_is_dropped_only_on_request(game, modded):
    played, world = modded.world(), game.world()
    played.send("greet", who="mira")
    assert modded.manifest["add-ons"] == [{"name": "nyx", "version": "1.0.0"}]
    with pytest.raises(TagalongError) as refusal:
        world.load(played.save())
    assert refusal.value.code == "missing-add-on"
    assert "stat nyx::corruption" in world.load_dropping_missing(played.save())
    assert world.get("memories", actor="mira") == [{"age": 1}]


def test_a_pack_without_the_export_for_dropping_still_loads(core, game):
    played, world = game.world(), Pack(core.replace(b"load-dropping-missing", b"load-dropping-nothing")).world()
    played.send("greet", who="mira")
    assert world.load_dropping_missing(played.save()) == []
    assert world.digest() == played.digest()


def test_a_translated_spawn_keeps_its_stats_and_tags_unless_it_is_cut_short(game, modded):
    spawn, role, healer, party = -8, 0, 1, 0
    bindings, world = describe(game.manifest), modded.world()
    call = [spawn, 1, ord("x"), nan, 1, role, healer, 1, party]
    with pytest.raises(TagalongError) as refusal:
        world.run_as(bindings, call[:-1])
    assert refusal.value.code == "malformed-buffer"
    assert list(world.run_as(bindings, call)) == [0]
    assert world.get("role", actor="x") == "healer"
    assert world.actors("party")[-1] == "x"


def test_a_refusal_names_ten_things_and_counts_the_rest(game, modded):
    bindings = describe(game.manifest | {"actors": [{"name": f"a{index}"} for index in range(12)]})
    with pytest.raises(TagalongError, match="`a9`, and 2 more; run"):
        bindings.check(modded.manifest)
