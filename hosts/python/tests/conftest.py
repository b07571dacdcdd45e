import os
import re
import subprocess
from pathlib import Path

import pytest

from tagalong import Pack

ROOT = Path(__file__).parents[3]
PROBE = ROOT / "hosts/typescript/test/probe"
TRANSLATED = ROOT / "hosts/conformance/translated"


def tagalong(*arguments):
    """Exit 1 only says that a script's line failed, which some are meant to."""
    done = subprocess.run([os.environ.get("TAGALONG", "tagalong"), *arguments], capture_output=True, check=False)
    assert done.returncode == 0 or (arguments[0], done.returncode) == ("run", 1), done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    tagalong("build", PROBE, "-o", folder / "probe.wasm")
    tagalong("build", PROBE, "--core", "-o", folder / "core.wasm")
    tagalong("build", ROOT / "packs/first", "-o", folder / "first.wasm")
    tagalong("build", TRANSLATED, "-o", folder / "translated.wasm")
    untranslated = re.sub(r"(?m)^language .*", "", (TRANSLATED / "pack.kdl").read_text("utf-8"))
    (folder / "untranslated.kdl").write_text(untranslated, "utf-8")
    tagalong("build", folder / "untranslated.kdl", "-o", folder / "untranslated.wasm")
    return folder


@pytest.fixture(scope="session")
def pack(built):
    return Pack.from_file(built / "probe.wasm")


@pytest.fixture(scope="session")
def translated(built: Path) -> Pack:
    return Pack.from_file(built / "translated.wasm")


@pytest.fixture
def world(pack):
    return pack.world()
