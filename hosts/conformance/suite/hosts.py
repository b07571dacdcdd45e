"""The hosts, what each needs installed, and how to play a script on one."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FOLDER = ROOT / "hosts"
TAGALONG = os.environ.get("TAGALONG") or str(ROOT / "target/debug/tagalong")
LIBRARY = Path(os.environ.get("TAGALONG_LIB") or ROOT / "target/debug").resolve()

# Runs a player where it can load the library that switches modes.
WITH_MODES = FOLDER / "c/tools/with-modes"
# These are defined in `hosts/c/tools/modes.h`.
FLOAT_MODES = ("flush", "upward", "downward", "toward-zero-and-flush")

# Only so that a host that hangs is named.
LONGEST_RUN_SECONDS = 1200


class HostError(Exception):
    """A program could not run, or did not finish well."""


def execute(command: list[str | Path], good_exits: tuple[int, ...] = (0,)) -> str:
    """Gives what the command printed."""
    environment = os.environ | {"TAGALONG_LIB": str(LIBRARY)}
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=LONGEST_RUN_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise HostError(str(error)) from None
    if done.returncode not in good_exits:
        complaint = done.stderr.decode(errors="replace").strip()[-2000:]
        raise HostError(f"`{command[0]}` exited with {done.returncode}\n{complaint}".strip())
    return done.stdout.decode(errors="replace")


@dataclass(frozen=True)
class Need:
    """Any one of some programs on the PATH, or a variable that names a replacement."""

    programs: tuple[str, ...] = ()
    variable: str = ""
    file: Path | None = None

    def is_met(self) -> bool:
        if self.file:
            return self.file.exists()
        return bool(os.environ.get(self.variable)) or any(shutil.which(program) for program in self.programs)

    def __str__(self) -> str:
        return str(self.file or " or ".join([*self.programs, *([f"${self.variable}"] if self.variable else [])]))


def program(*names: str, variable: str = "") -> Need:
    return Need(names, variable)


@dataclass(frozen=True)
class Host:
    name: str
    player: str
    """Its `play` script, below `hosts/`."""
    needs: tuple[Need, ...] = ()
    options: tuple[str, ...] = ()
    is_optional: bool = False
    """Even `--strict` goes on without it."""
    is_slow: bool = False
    """It plays only when `--host` names it."""
    is_native: bool = True
    """It runs on a game's own thread, so its player makes its calls in the mode that `$FLOAT_MODE` names."""
    float_mode: str = ""

    def missing(self) -> list[str]:
        return [str(need) for need in self.needs if not need.is_met()]

    def setup(self) -> Path | None:
        """The script that fetches and builds what its player needs."""
        script = (FOLDER / self.player).with_name("setup")
        return script if script.exists() else None

    def output(self, pack: Path, script: Path) -> str:
        in_mode: list[str | Path] = ["env", f"FLOAT_MODE={self.float_mode}", WITH_MODES] if self.float_mode else []
        return execute([*in_mode, FOLDER / self.player, *self.options, pack, script])


class CommandLine(Host):
    def setup(self) -> None:
        return None

    def output(self, pack: Path, script: Path) -> str:
        # Exit 1 only says that a line failed, which some are meant to.
        return execute([self.player, "run", pack, "--script", script, "--format", "json"], good_exits=(0, 1))


_LIBRARY = Need(file=LIBRARY / "libtagalong.so")
_CC = program("cc", variable="CC")
_DOTNET = program("dotnet", "micromamba")
_NODE = (program("node"), program("npm"))
_WABT = program("micromamba", variable="WABT")
_CHROMIUM = program("chromium", "chromium-browser", "google-chrome", variable="CHROMIUM")
_CROSS = (program("aarch64-linux-gnu-gcc"), program("qemu-aarch64"))

REFERENCE = CommandLine("rust", TAGALONG, is_native=False)

# The slowest go first.
HOSTS = (
    # C# cannot switch floating-point modes, so an export refuses to play in another. `hosts/unity/check` tests that.
    Host("unity-aot", "unity/play", (_DOTNET, program("mono"), _CC), ("--aot",), is_native=False, is_slow=True),
    Host("unity-mono", "unity/play", (_DOTNET, program("mono")), ("--mono",), is_native=False, is_slow=True),
    Host("unity-dotnet", "unity/play", (_DOTNET,), is_native=False, is_slow=True),
    Host("aarch64", "c-export/play", (_WABT, *_CROSS), ("--aarch64",)),
    Host("c-export", "c-export/play", (_WABT, _CC)),
    Host("chromium", "typescript/play-in-browser", (*_NODE, _CHROMIUM), is_native=False),
    Host("pulley", "c/play", (_LIBRARY, _CC), ("--no-jit",)),
    Host("godot", "godot/play", (_LIBRARY, _CC, program(variable="GODOT")), is_optional=True),
    Host("csharp", "csharp/play", (_LIBRARY, _DOTNET, _CC)),
    Host("jco", "typescript/play-with-jco", _NODE, is_native=False),
    Host("c", "c/play", (_LIBRARY, _CC)),
    Host("lua", "lua/play", (_LIBRARY, program("luajit"), _CC)),
    Host("python", "python/play", (_CC,)),
    Host("node", "typescript/play", _NODE, is_native=False),
    REFERENCE,
)
