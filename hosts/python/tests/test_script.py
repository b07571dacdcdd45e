import json

import pytest
from conftest import PROBE, tagalong

from tagalong import Pack


@pytest.mark.parametrize("file", ["probe.wasm", "core.wasm"])
def test_a_script_prints_what_the_command_line_does(built, file):
    script = PROBE / "script.jsonl"
    expected = tagalong("run", built / "probe.wasm", "--script", script, "--format", "json")
    lines = Pack.from_file(built / file).world().play_script(script.read_text("utf-8"))
    assert lines == expected.split("\n")[:-1]


@pytest.mark.parametrize("line", ["{", '{"advance": NaN}', '{"advance": 1e999}', r'{"send": "\ud800"}', "[" * 9999])
def test_a_line_that_is_not_json_is_an_error_line(world, line):
    assert json.loads(world.play(line))["error"]["code"] == "bad-script-line"
