import multiprocessing
import os
import subprocess
import sys
import tomllib

import pytest
from conftest import ROOT
from wasmtime import wat2wasm

from tagalong import Limits, Pack, TagalongError, __version__, set_cache


@pytest.mark.parametrize(
    ("file", "complaint"),
    [
        (b"pack first", "not WebAssembly"),
        (b"\0asm\1\0\0\0\xff", "not valid WebAssembly"),
        (wat2wasm("(component)"), "no core module"),
        (wat2wasm("(module)"), "does not export"),
        (wat2wasm('(module (import "env" "clock" (func)))'), "import `clock`"),
        (wat2wasm('(module (func (export "cabi_realloc")))'), "wrong type"),
    ],
)
def test_other_files_are_refused(file, complaint):
    with pytest.raises(TagalongError, match=complaint) as caught:
        Pack(file)
    assert caught.value.code == "bad-component"


def test_a_truncated_or_oversized_component_is_refused(built):
    with pytest.raises(TagalongError, match="cut short"):
        Pack((built / "probe.wasm").read_bytes()[:5000])
    with pytest.raises(TagalongError, match="larger than 5000"):
        Pack.from_file(built / "probe.wasm", Limits(component_bytes=5000))


def test_a_limit_cannot_be_switched_off_by_accident():
    with pytest.raises(TagalongError, match="above 0"):
        Limits(memory_bytes=-1)


def run_out_of_time(pack):
    world = pack.world()
    spin = [event["name"] for event in pack.manifest["events"]].index("spin")
    with pytest.raises(TagalongError, match="time limit") as caught:
        world.run([spin, 1_000_000] * 1000)
    assert caught.value.fatal
    with pytest.raises(TagalongError, match="time limit"):
        world.digest()
    assert pack.world().get("total") == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_running_out_of_time_loses_only_that_world_even_after_a_fork(built):
    pack = Pack.from_file(built / "probe.wasm", Limits(seconds=0.3))
    run_out_of_time(pack)
    if sys.platform == "linux":

        def in_the_child():
            run_out_of_time(pack)
            run_out_of_time(Pack.from_file(built / "probe.wasm", Limits(seconds=0.3, memory_bytes=99 << 20)))

        child = multiprocessing.get_context("fork").Process(target=in_the_child)
        child.start()
        child.join()
        assert child.exitcode == 0


def test_running_out_of_memory_loses_only_that_world(built):
    pack = Pack.from_file(built / "probe.wasm", Limits(memory_bytes=16 << 20))
    with pytest.raises(TagalongError) as caught:
        pack.world().load(bytes(32 << 20))
    assert caught.value.fatal
    assert pack.world().get("total") == 0


MANY_WORLDS = """
import sys
from tagalong import Limits, Pack, TagalongError

pack = Pack.from_file(sys.argv[1], Limits(memory_bytes=16 << 20))
worlds = [pack.world() for _ in range(50)]
for world in worlds:
    world.set("motto", "long" * 200_000)
print(sum(len(world.get("motto")) for world in worlds))
try:
    while True:
        worlds.append(pack.world())
except TagalongError as error:
    print(error.code)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce `ulimit -v`")
def test_worlds_reserve_only_what_their_limit_needs(built):
    in_two_gibibytes = ["sh", "-c", 'ulimit -v 2097152 && exec "$@"', "sh"]
    command = [*in_two_gibibytes, sys.executable, "-c", MANY_WORLDS, built / "probe.wasm"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "hosts/python/src")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["40000000", "bad-component"], done.stderr


def test_compiled_code_is_kept_only_while_there_is_a_cache(built, tmp_path):
    cache = tmp_path / 'Zoë "🐺"'
    set_cache(cache)
    set_cache(None)
    fresh = Pack.from_file(built / "first.wasm")
    assert not list(cache.iterdir())
    set_cache(cache)
    try:
        Pack.from_file(built / "first.wasm")
        assert any(path.is_file() for path in cache.rglob("*"))
        assert Pack.from_file(built / "first.wasm").world().digest() == fresh.world().digest()
    finally:
        set_cache(None)
    with pytest.raises(TagalongError, match="cannot keep a cache"):
        set_cache(built / "first.wasm")


def test_the_version_is_the_wheels():
    assert __version__ == tomllib.loads((ROOT / "hosts/python/pyproject.toml").read_text("utf-8"))["project"]["version"]
