"""Paths and text files as a designer on Windows has them."""

import json
import shutil
from pathlib import Path

import pytest

from suite.hosts import ROOT
from system import NATIVE_COMMAND, WINDOWS, run, typed

MISTAKE = 'def (int)broken "nope"\r\n'


def with_crlf(folder: Path) -> None:
    for file in [*folder.rglob("*.kdl"), *folder.rglob("*.csv")]:
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))


def test_a_pack_is_found_however_its_path_is_typed(home: Path, pack: Path) -> None:
    spellings = [typed(pack), typed("my packs/camp"), "my packs/camp/", typed("my packs/camp/pack.kdl")]
    if WINDOWS:
        spellings += [".\\my packs\\camp\\", "MY PACKS\\Camp", typed(pack).lower(), "\\\\?\\" + typed(pack)]
    for spelling in spellings:
        run("check", spelling, at=home)


def test_a_pack_builds_onto_another_drive(home: Path, pack: Path, drives: dict[str, Path]) -> None:
    built = drives["Q"] / "größe 1.wasm"
    assert typed(built) in run("build", typed(pack), "-o", typed(built), at=home).stdout
    assert built.read_bytes().startswith(b"\0asm")


def test_the_next_steps_can_be_pasted_into_the_shell(home: Path) -> None:
    quoted = '"my packs\\camp"' if WINDOWS else "'my packs/camp'"
    assert f"tagalong test {quoted}\n" in run("new", typed("my packs/camp"), at=home).stdout


def test_a_message_names_a_file_as_the_system_does(home: Path, pack: Path) -> None:
    broken = pack / "rules/broken.kdl"
    broken.parent.mkdir()
    broken.write_bytes(f"// One line.\r\n{MISTAKE}".encode())

    def reported(path: str, at: Path) -> tuple[str, int]:
        mistake = json.loads(run("check", path, "--format", "json", at=at, exits=1).stdout.splitlines()[0])
        return mistake["file"], mistake["line"]

    assert reported(typed("my packs/camp"), home) == (typed("my packs/camp/rules/broken.kdl"), 2)
    assert reported("broken.kdl", broken.parent) == (typed(broken), 2)


def test_a_save_at_the_prompt_takes_a_full_path(home: Path, pack: Path) -> None:
    save = typed(home / "día 1.save")
    run("play", typed(pack), at=home, typing=f'/recruit mira\r\n/save "{save}"\r\n')
    assert "Mira (60)" in run("play", typed(pack), at=home, typing=f'/load "{save}"\r\n').stdout


def test_crlf_sources_give_the_module_that_lf_sources_give_on_linux(home: Path) -> None:
    with_crlf(shutil.copytree(ROOT / "packs/ember", home / "ember"))
    run("build", "ember", "-o", "crlf.wasm", at=home)
    run("build", str(ROOT / "packs/ember"), "-o", "lf.wasm", at=home, command=NATIVE_COMMAND)
    assert (home / "crlf.wasm").read_bytes() == (home / "lf.wasm").read_bytes()


def test_a_bundle_with_subfolders_is_the_one_that_linux_makes(home: Path) -> None:
    shutil.copytree(ROOT / "packs/ember", home / "ember")
    run("bundle", "ember", "-o", "here.tagalong", at=home)
    run("bundle", "ember", "-o", "linux.tagalong", at=home, command=NATIVE_COMMAND)
    assert (home / "here.tagalong").read_bytes() == (home / "linux.tagalong").read_bytes()


def test_a_sheet_may_be_named_with_a_backslash(home: Path, pack: Path) -> None:
    (pack / "sheets").mkdir()
    (pack / "sheets/gifts.csv").write_bytes(b"\xef\xbb\xbfgift\r\nrose\r\n")
    (pack / "gifts.kdl").write_text('enum gift from=#"sheets\\gifts.csv"#\nfact (gift)best default=rose\n')
    run("check", typed(pack), at=home)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_formatting_keeps_what_notepad_saved(home: Path, encoding: str) -> None:
    file = home / "notes.kdl"
    file.write_bytes("// Zoë\r\nactor    mira\r\n".encode(encoding))
    run("fmt", typed(file), at=home)
    assert file.read_bytes() == "// Zoë\r\nactor mira\r\n".encode(encoding)
