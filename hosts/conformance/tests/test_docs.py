"""The manual's pages on hosts say what the code does."""

import re
from pathlib import Path

import pytest
from suite.hosts import FOLDER, ROOT, TAGALONG, execute

from tagalong import Pack

MANUAL = (ROOT / "docs/hosts.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("typescript", "typescript/example.mjs"),
        ("wit", "typescript/example-jco.mjs"),
        ("python", "python/example.py"),
        ("c", "c/example.c"),
        ("no-jit", "wasm2c/example.c"),
    ],
)
def test_a_page_shows_the_example_that_is_run(page: str, example: str) -> None:
    assert f"\n{(FOLDER / example).read_text('utf-8')}```\n" in (ROOT / f"docs/hosts/{page}.md").read_text("utf-8")


def test_the_packed_requests_get_the_replies_shown(tmp_path: Path) -> None:
    [rules] = re.findall(r"^```kdl\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    (tmp_path / "gifts.kdl").write_text(rules, "utf-8")
    execute([TAGALONG, "build", tmp_path / "gifts.kdl", "-o", tmp_path / "gifts.wasm"])
    world = Pack.from_file(tmp_path / "gifts.wasm").world()
    rows = re.findall(r"\| `([^`]*)` \| `([^`]*)` \|$", MANUAL.partition("### Example")[2], re.MULTILINE)
    assert rows
    for request, reply in rows:
        numbers = world.run([float(number) for number in request.split(",")])
        assert ", ".join(f"{number:.17g}" for number in numbers).replace("nan", "NaN") == reply
