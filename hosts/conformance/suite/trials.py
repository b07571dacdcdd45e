"""What is asked of a host: to play a case, in any floating-point mode, and to finish it from another host's save."""

import json
from dataclasses import replace

from .cases import SAVE, Case, as_recorded
from .hosts import FLOAT_MODES, Host, HostError

LOADED = '{"outcomes":[]}'


class Mismatch(HostError):
    """A host printed something other than the record."""


def _compare(calls: list[str], expected: list[str], printed: list[str], first_line: int) -> None:
    for index, wanted in enumerate(expected):
        found = as_recorded(printed[index]) if index < len(printed) else "nothing"
        if found != wanted:
            raise Mismatch(
                f"line {first_line + index}: {as_recorded(calls[index])}\nexpected {wanted}\nprinted  {found}"
            )
    if not len(calls) == len(expected) == len(printed):
        raise Mismatch(f"{len(calls)} calls have {len(expected)} recorded answers, and {len(printed)} printed")


def play_through(host: Host, case: Case) -> str:
    """Gives the save that the host made on the way."""
    script, expected = case.script(), case.expected()
    printed = case.play(host, script)
    _compare(script, expected, printed, 1)
    save: str = json.loads(printed[script.index(SAVE)])["value"]
    return save


def play_in_every_mode(host: Host, case: Case) -> None:
    for mode in FLOAT_MODES:
        try:
            play_through(replace(host, float_mode=mode), case)
        except HostError as error:
            raise Mismatch(f"in the floating-point mode `{mode}`, {error}") from None


def resume(host: Host, case: Case, save: str) -> None:
    script, expected = case.script(), case.expected()
    saved_at = script.index(SAVE)
    calls = [json.dumps({"load": save}), *script[saved_at + 1 :]]
    _compare(calls, [LOADED, *expected[saved_at + 1 :]], case.play(host, calls), saved_at + 1)
