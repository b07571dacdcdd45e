from pathlib import Path

import pytest

from system import mount, run, typed


@pytest.fixture(scope="session")
def drives(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Path]:
    folders = {letter: tmp_path_factory.mktemp("drive") for letter in "PQ"}
    for letter, folder in folders.items():
        mount(letter, folder)
    return folders


@pytest.fixture
def home(drives: dict[str, Path], tmp_path: Path) -> Path:
    """A designer's folder, whose name has spaces and letters from outside any one code page."""
    folder = drives["P"] / tmp_path.name / "Zoë's 物語 & co"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def pack(home: Path) -> Path:
    """The pack that `tagalong new` starts."""
    run("new", typed("my packs/camp"), at=home)
    return home / "my packs/camp"
