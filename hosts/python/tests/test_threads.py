"""What a world promises whichever thread calls it: taking turns, a stack of its own, and the default float mode."""

import ctypes
import json
import multiprocessing
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import ROOT, tagalong
from wasmtime import wat2wasm

from tagalong import Pack, TagalongError, World
from tagalong._sandbox import _SIGNATURES

MODES_PACK = ROOT / "hosts/conformance/modes"


def test_a_reload_loses_no_event_of_another_thread(world: World, pack: Pack) -> None:
    is_done = threading.Event()

    def play() -> int:
        sent = 0
        while not is_done.is_set():
            world.send("tally", amount=1)
            sent += 1
        return sent

    with ThreadPoolExecutor(4) as pool:
        players = [pool.submit(play) for _ in range(2)]
        try:
            list(pool.map(world.reload, [pack] * 200))
        finally:
            is_done.set()
    assert world.get("total") == sum(player.result() for player in players)


def test_packed_calls_for_other_rules_are_refused(world: World) -> None:
    tally = [event["name"] for event in world.manifest["events"]].index("tally")
    world.run([tally, 1], pack_hash=world.manifest["hash"])
    with pytest.raises(TagalongError) as caught:
        world.run([tally, 1], pack_hash="0" * 16)
    assert (caught.value.code, world.get("total")) == ("wrong-pack", 1)


def endless_module(start: str) -> bytes:
    """It has a pack's exports, and each calls itself for ever."""
    functions = [
        f'(func (export "{name}") (param {" ".join(parameters)}) (result {" ".join(results)}) call $dive unreachable)'
        for name, (parameters, results) in _SIGNATURES.items()
    ]
    return bytes(
        wat2wasm(f'(module (memory (export "memory") 1) (func $dive call $dive) {start} {"".join(functions)})')
    )


def overflow_the_stack(start: str) -> None:
    with pytest.raises(TagalongError, match="stack") as caught:
        Pack(endless_module(start))
    assert caught.value.fatal


def play_a_pack(path: Path) -> None:
    world = Pack.from_file(path).world()
    assert world.send("roll")[0].name == "rolled"
    assert "bad-script-line" in world.play("[" * 100_000)
    assert "Hello" in world.play(json.dumps({"query": "greeting", "args": {"whom": '"' + "[" * 1000}}))


def on_small_thread(kibibytes: int, test: Callable[[object], None], argument: object) -> None:
    threading.stack_size(kibibytes << 10)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(test, argument).result()


def exit_code(*arguments: object) -> int | None:
    """A failure kills the process, so it gets one of its own."""
    child = multiprocessing.get_context("spawn").Process(target=on_small_thread, args=arguments)
    child.start()
    child.join()
    return child.exitcode


@pytest.mark.parametrize("kibibytes", [512, 128])
@pytest.mark.parametrize("start", ["", "(start $dive)"], ids=["in a call", "at the start"])
def test_endless_recursion_is_an_error_on_a_small_thread(kibibytes: int, start: str) -> None:
    assert exit_code(kibibytes, overflow_the_stack, start) == 0


def test_a_pack_compiles_plays_and_refuses_deep_json_on_a_small_thread(built: Path) -> None:
    assert exit_code(128, play_a_pack, built / "probe.wasm") == 0


@pytest.fixture(scope="module")
def modes(built: Path) -> ctypes.CDLL:
    library = built / "libmodes.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "hosts/c/tools/modes.c", "-lm", "-o", library], check=True)
    return ctypes.CDLL(str(library))


@contextmanager
def float_mode(modes: ctypes.CDLL, name: bytes) -> Iterator[None]:
    """Leaving ends the process unless the thread is still in that mode."""
    modes.enter_float_mode(name)
    try:
        yield
    finally:
        modes.leave_float_mode(name)


@pytest.mark.parametrize("mode", [b"flush", b"upward", b"downward", b"toward-zero-and-flush", b"trapping"])
def test_the_threads_floating_point_mode_changes_nothing(modes: ctypes.CDLL, built: Path, mode: bytes) -> None:
    tagalong("build", MODES_PACK, "-o", built / "modes.wasm")
    script = (MODES_PACK / "script.jsonl").read_text("utf-8")

    def play() -> list[object]:
        pack = Pack.from_file(built / "modes.wasm")
        world = pack.world()
        by_method = [world.advance(1100), world.send("churn", turns=500), world.run([0, 500]), world.digest()]
        with pytest.raises(TagalongError):
            world.query("work", a=1e308, b=10)
        return [pack.manifest, *by_method, *pack.world().play_script(script)]

    with float_mode(modes, mode):
        found = play()
    assert found == play()
