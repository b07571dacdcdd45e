import multiprocessing

import pytest
from wasmtime import wat2wasm

from tagalong import Limits, Pack, TagalongError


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
    if "fork" in multiprocessing.get_all_start_methods():
        child = multiprocessing.get_context("fork").Process(target=run_out_of_time, args=[pack])
        child.start()
        child.join()
        assert child.exitcode == 0


def test_running_out_of_memory_loses_only_that_world(built):
    pack = Pack.from_file(built / "probe.wasm", Limits(memory_bytes=16 << 20))
    with pytest.raises(TagalongError) as caught:
        pack.world().load(bytes(32 << 20))
    assert caught.value.fatal
    assert pack.world().get("total") == 0
