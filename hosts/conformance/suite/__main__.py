"""Plays every case on every host, and compares what each prints with the record."""

import argparse
import os
import sys
import tempfile
import textwrap
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import trials
from .author import script_for
from .cases import CASES, Case, as_recorded, sources, write_lines
from .hosts import HOSTS, REFERENCE, Host, HostError, execute

UPDATE = "hosts/conformance/run --update"
MODES_CASE = "modes"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="hosts/conformance/run", description=__doc__)
    parser.add_argument("--host", action="append", choices=[host.name for host in HOSTS], help="only these hosts")
    parser.add_argument("--pack", action="append", choices=list(sources()), help="only these packs")
    parser.add_argument("--strict", action="store_true", help="fail if a host other than Godot is missing")
    parser.add_argument("--update", action="store_true", help="rewrite the records from the command line, and stop")
    parser.add_argument("--records", type=Path, default=CASES, metavar="FOLDER", help="where the records are")
    return parser.parse_args()


def present_hosts(named: list[str] | None, strict: bool) -> list[Host]:
    wanted = [host for host in HOSTS if (host.name in named if named else not host.is_slow)]
    absent = {host: f"{host.name} needs {', and '.join(host.missing())}" for host in wanted if host.missing()}
    if required := [why for host, why in absent.items() if named or (strict and not host.is_optional)]:
        raise HostError("\n".join(["a host is missing", *required]))
    for why in absent.values():
        print(f"skipped: {why}")
    return [host for host in wanted if host not in absent]


def update(case: Case) -> None:
    script = script_for(case)
    answers = case.play(REFERENCE, script)
    if len(answers) != len(script):
        raise HostError(f"the command line answered {len(answers)} of the {len(script)} calls for {case.name}")
    write_lines(case.script_file, script)
    write_lines(case.expected_file, [as_recorded(answer) for answer in answers])
    print(f"{case.name}: recorded {len(script)} calls")


def check_records(cases: list[Case]) -> None:
    """A stale record would fail on every host, slowly."""
    for case in cases:
        if not (case.script_file.exists() and case.expected_file.exists()):
            raise HostError(f"{case.name} has no record; `{UPDATE}` writes one")
        try:
            trials.play_through(REFERENCE, case)
        except trials.Mismatch as error:
            raise HostError(f"{case.name}, {error}\nIf the change is meant, `{UPDATE}` records it.") from None


def on_each(hosts: list[Host], cases: list[Case], title: str, trial: Callable[[Host, Case], None]) -> list[Host]:
    """Gives the hosts that passed."""

    def passes(host: Host) -> bool:
        started = time.monotonic()
        for case in cases:
            try:
                trial(host, case)
            except HostError as error:
                print(f"FAILED {host.name} on {case.name}\n{textwrap.indent(str(error), '    ')}", flush=True)
                return False
        print(f"ok     {host.name:<13}{title} ({time.monotonic() - started:.0f} s)", flush=True)
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [host for host, passed in zip(hosts, pool.map(passes, hosts), strict=True) if passed]


def compare(hosts: list[Host], cases: list[Case]) -> bool:
    # Hosts share folders, so their setups take turns.
    for setup in dict.fromkeys(host.setup() for host in hosts):
        if setup:
            execute([setup])

    # Equal saves need loading only once.
    saves: dict[str, set[str]] = defaultdict(set)

    def play(host: Host, case: Case) -> None:
        saves[case.name].add(trials.play_through(host, case))

    def resume(host: Host, case: Case) -> None:
        for save in saves[case.name]:
            trials.resume(host, case, save)

    passed = on_each(hosts, cases, "printed the record", play)
    passed = on_each(passed, cases, "went on from every host's save", resume)
    if sensitive := [case for case in cases if case.name == MODES_CASE]:
        native = [host for host in passed if host.is_native]
        steady = on_each(native, sensitive, "printed it in every floating-point mode", trials.play_in_every_mode)
        passed = [host for host in passed if host in steady or not host.is_native]
    calls = sum(len(case.script()) for case in cases)
    print(f"{len(passed)} of {len(hosts)} hosts agree on {calls} calls to {len(cases)} packs.")
    return passed == hosts


def main() -> bool:
    options = arguments()
    hosts = [] if options.update else present_hosts(options.host, options.strict)
    with tempfile.TemporaryDirectory() as built:
        chosen = {name: source for name, source in sources().items() if name in (options.pack or [name])}
        cases = [Case(name, source, Path(built), options.records) for name, source in chosen.items()]
        for case in cases:
            case.build()
            if options.update:
                update(case)
        if options.update:
            return True
        check_records(cases)
        return compare(hosts, cases)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except HostError as failure:
        sys.exit(f"error: {failure}")
