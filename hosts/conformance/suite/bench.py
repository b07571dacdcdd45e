"""Measures the cost of a call on each host, and prints the table for docs/hosts.md."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from tagalong import Pack

from .cases import Case, sources
from .hosts import FOLDER, HOSTS, ROOT, HostError, execute

MANUAL = ROOT / "docs/hosts.md"
HEADING = "| Host | Route | By name, µs | Packed, µs | Packed by the thousand, µs |\n|---|---|--:|--:|--:|\n"
UNMEASURED = ("\N{EN DASH}",) * 3

ROWS = {
    "c": ("[C and C++](hosts/c.md)", "libtagalong"),
    "csharp": ("[C#](hosts/csharp.md)", "P/Invoke over libtagalong"),
    "lua": ("[Lua](hosts/lua.md)", "LuaJIT's FFI over libtagalong"),
    "godot": ("[Godot 4](hosts/godot.md)", "A GDExtension over libtagalong"),
    "node": ("[TypeScript](hosts/typescript.md)", "The npm package, in Node"),
    "python": ("[Python](hosts/python.md)", "The wheel, on `wasmtime`"),
    "python-ctypes": ("", "`ctypes` over libtagalong, for comparison"),
    "pulley": ("[No JIT](hosts/no-jit.md)", "libtagalong, interpreting"),
    "wasm2c": ("", "wasm2c, at `-O2`, with no values converted"),
    "jco": ("[The WIT alone](hosts/wit.md)", "jco, in Node"),
    "python-component": ("", "`wasmtime.component`, in Python"),
}


def commands(first: Case) -> list[list[str | Path]]:
    """Each prints a line for each of its routes: a key of `ROWS`, and three costs."""
    absent = {host.player.partition("/")[0] for host in HOSTS if host.is_optional and host.missing()}
    events = [event["name"] for event in Pack.from_file(first.component).manifest["events"]]
    event, program = str(events.index("combat-won")), first.built / "bench"
    scripts = [file for file in sorted(FOLDER.glob("*/bench")) if file.parent.name not in {"conformance", *absent}]
    others: list[list[str | Path]] = [[script, first.component] for script in scripts]
    return [
        ["env", "CFLAGS=-O2", FOLDER / "c/tools/run", FOLDER / "c/tools/bench.c", first.component, event],
        ["env", "CFLAGS=-O2", FOLDER / "wasm2c/build", first.core, program, FOLDER / "wasm2c/tools/bench.c"],
        [program, event],
        [FOLDER / "typescript/setup"],
        ["node", FOLDER / "typescript/tools/bench.js", first.component, event],
        [sys.executable, FOLDER / "python/tools/bench.py", first.component, event],
        *others,
    ]


def measure() -> str:
    costs: dict[str, tuple[str, ...]] = {}
    with tempfile.TemporaryDirectory() as built:
        first = Case("first", sources()["first"], Path(built))
        first.build()
        for command in commands(first):
            for route, *figures in re.findall(r"^(\S+) (\S+) (\S+) (\S+)$", execute(command), re.MULTILINE):
                costs[route] = tuple(f"{float(f'{float(figure):.2g}'):g}" for figure in figures)
    rows = [(*row, *costs.get(route, UNMEASURED)) for route, row in ROWS.items()]
    return HEADING + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="hosts/conformance/bench", description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the table in the manual too")
    write = parser.parse_args().write
    table = measure()
    print(table, end="")
    if write:
        manual, count = re.subn(r"\| Host \| Route \|.*\n(\|.*\n)*", lambda _: table, MANUAL.read_text("utf-8"))
        if count != 1:
            raise HostError(f"{MANUAL} should have one table of hosts, but has {count}")
        MANUAL.write_text(manual, "utf-8")


if __name__ == "__main__":
    try:
        main()
    except HostError as failure:
        sys.exit(f"error: {failure}")
