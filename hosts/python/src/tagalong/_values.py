"""Between Python's values and the named interface's flat ones.

Everything is checked here, before any of it is written to the module's memory, so a refused argument leaks nothing.
"""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

from ._error import bad_argument

Value: TypeAlias = Any
"""None, bool, int, float, str, list or dict, as the pack's own types say. Actors and enum members are their names."""

Input: TypeAlias = "bool | int | float | str | Sequence[Input] | Mapping[str, Input] | Mapping[int, Input] | None"

FlatField: TypeAlias = tuple[bytes, int, int | float | bytes]
"""A name, a case and a payload. A list's or record's payload is a count; its contents follow it."""

# The cases of the WIT variant `value`.
NOTHING, BOOLEAN, INTEGER, NUMBER, TEXT, ITEMS, FIELDS = range(7)

# Deeper than any type that the compiler accepts.
MAX_DEPTH = 128


class Outcome(NamedTuple):
    """Something that the rules tell the game."""

    name: str
    args: dict[str, Value]


def text(value: object, what: str) -> bytes:
    if not isinstance(value, str):
        raise bad_argument(f"{what} must be a str, not {type(value).__name__}")
    try:
        return value.encode()
    except UnicodeEncodeError:
        raise bad_argument(f"{what} holds half of a surrogate pair") from None


def optional_text(value: object, what: str) -> bytes | None:
    return None if value is None else text(value, what)


def sequence(value: object, what: str) -> Sequence[object]:
    if not _is_list(value):
        raise bad_argument(f"{what} must be a list or tuple, not {type(value).__name__}")
    assert isinstance(value, Sequence)
    return value


def unsigned(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise bad_argument(f"{what} must be an int, 0 or more")
    return int(value)


def flat_arguments(args: object) -> list[FlatField]:
    fields: list[FlatField] = []
    if isinstance(args, Mapping):
        _flatten_record(args, fields, 0)
    elif args is not None:
        raise bad_argument(f"arguments go by name, but were given as {type(args).__name__}")
    return fields


def flat_value(value: object) -> list[FlatField]:
    fields: list[FlatField] = []
    _flatten(b"", value, fields, 0)
    return fields


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray | memoryview)


def _flatten_record(record: Mapping[object, object], into: list[FlatField], depth: int) -> None:
    for name, value in record.items():
        _flatten(text(str(name) if type(name) is int else name, "a field's name"), value, into, depth)


def _flatten(name: bytes, value: Any, into: list[FlatField], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise bad_argument("a value is nested too deeply, or contains itself")
    if isinstance(value, str):
        into.append((name, TEXT, text(value, "text")))
    elif isinstance(value, bool):
        into.append((name, BOOLEAN, value))
    elif value is None:
        into.append((name, NOTHING, 0))
    elif isinstance(value, int | float | Real):
        # Every `int` of the rules is exact as a float, and the pack refuses a float that is not one.
        into.append((name, NUMBER, _to_float(value)))
    elif isinstance(value, Mapping):
        into.append((name, FIELDS, len(value)))
        _flatten_record(value, into, depth + 1)
    elif _is_list(value):
        into.append((name, ITEMS, len(value)))
        for item in value:
            _flatten(b"", item, into, depth + 1)
    else:
        naming = f"`{name.decode()}`, which is " if name else ""
        raise bad_argument(f"no type in a pack can hold {naming}{type(value).__name__}")


def _to_float(number: float | Real) -> float:
    try:
        return float(number)
    except OverflowError:
        return -math.inf if number < 0 else math.inf
