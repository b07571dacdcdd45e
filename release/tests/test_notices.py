import subprocess
from pathlib import Path

RELEASE = Path(__file__).resolve().parents[1]


def notices(*arguments: str) -> str:
    return subprocess.run([RELEASE / "notices", *arguments], check=True, stdout=subprocess.PIPE).stdout.decode()


def listed(text: str) -> set[str]:
    """The first word of each entry in the list that comes before the licences."""
    return {line.split()[0] for line in text.split("\n\n")[1].splitlines()}


def test_the_committed_notices_of_a_pack_are_current() -> None:
    committed = (RELEASE / "NOTICES-pack").read_text("utf-8")
    assert committed == notices("pack"), "run `release/notices pack > release/NOTICES-pack`"


def test_a_pack_lists_what_is_linked_and_not_the_macros_that_built_it() -> None:
    names = listed(notices("pack"))
    assert {"dlmalloc", "libm", "wit-bindgen"} <= names
    assert not names & {"syn", "wit-bindgen-rust-macro", "wasmtime", "tagalong-abi"}


def test_the_library_lists_its_own_crates_and_the_kernel_for_its_target() -> None:
    text = notices("library", "x86_64-unknown-linux-gnu")
    assert {"wasmtime", "dlmalloc", "icu_plurals_data"} <= listed(text)
    assert not listed(text) & {"clap", "cbindgen", "windows-sys"}
    assert "LLVM Exceptions to the Apache 2.0 License" in text
