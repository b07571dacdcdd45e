"""The system under test: Windows through Wine if `$TAGALONG_WINDOWS` is set, and otherwise this machine."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from typing import IO
from urllib.parse import quote

from suite.hosts import FOLDER, LIBRARY, TAGALONG

WINDOWS = os.environ.get("TAGALONG_WINDOWS")
COMMAND = ["wine", f"{WINDOWS}/tagalong.exe"] if WINDOWS else [str(Path(TAGALONG).resolve())]
NATIVE_COMMAND = [str(Path(TAGALONG).resolve())]

# Only so that a program that hangs fails its test.
LONGEST_RUN_SECONDS = 600

# A shell's background job ignores SIGINT, and the programs that it starts would too.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Each drive's letter, and the folder of this machine that it stands for.
DRIVES: dict[str, Path] = {}


def mount(letter: str, folder: Path) -> None:
    DRIVES[letter] = folder
    if WINDOWS:
        link = Path(os.environ["WINEPREFIX"], "dosdevices", f"{letter.lower()}:")
        link.unlink(missing_ok=True)
        link.symlink_to(folder)


def typed(path: Path | str) -> str:
    """A path as a user of the system would type it."""
    path = Path(path)
    if not WINDOWS:
        return str(path)
    for letter, folder in DRIVES.items():
        if path.is_relative_to(folder):
            return f"{letter}:\\" + "\\".join(path.relative_to(folder).parts)
    return ("Z:" if path.is_absolute() else "") + str(path).replace("/", "\\")


def editor_uri(path: Path) -> str:
    """Visual Studio Code puts a drive's letter in lower case, and escapes its colon."""
    name = typed(path).replace("\\", "/")
    return "file://" + quote(f"/{name[0].lower()}{name[1:]}" if WINDOWS else name)


def run(
    *arguments: str, at: Path, typing: str = "", command: list[str] = COMMAND, exits: int = 0
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [*command, *arguments], cwd=at, input=typing, capture_output=True, encoding="utf-8", timeout=LONGEST_RUN_SECONDS
    )
    assert done.returncode == exits, done.stdout + done.stderr
    return done


class Running:
    """A program that is still going."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        self.process = process
        self.input: IO[bytes] = process.stdin
        self.output: IO[bytes] = process.stdout

    def send(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def read_until(self, words: str) -> None:
        lines = []
        for line in self.output:
            if words.encode() in line:
                return
            lines.append(line)
        raise AssertionError(f"it ended without saying {words!r}, after {lines}")


@contextmanager
def started(*arguments: str, at: Path, command: list[str] = COMMAND) -> Iterator[Running]:
    with subprocess.Popen([*command, *arguments], cwd=at, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watchdog = Timer(LONGEST_RUN_SECONDS, process.kill)
        watchdog.start()
        try:
            yield Running(process)
        finally:
            watchdog.cancel()
            process.kill()


def compiled(source: Path, folder: Path, links_library: bool = False) -> list[str]:
    """Gives the command that runs a C program on the system."""
    program = folder / f"{source.stem}.exe"
    linked = []
    if links_library and WINDOWS:
        linked = [str(shutil.copy(f"{WINDOWS}/tagalong.dll", folder))]
    elif links_library:
        linked = [f"-L{LIBRARY}", f"-Wl,-rpath,{LIBRARY}", "-ltagalong"]
    compiler = "x86_64-w64-mingw32-gcc" if WINDOWS else "cc"
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{FOLDER}/c/include"]
    subprocess.run([compiler, *flags, source, *linked, "-lm", "-o", program], check=True)
    return ["wine", str(program)] if WINDOWS else [str(program)]
