"""Calls as JSON objects, one to a line: what `tagalong run` plays."""

import binascii
import json
import math
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ._error import TagalongError
from ._nesting import check_nesting
from ._values import Outcome, Value

if TYPE_CHECKING:
    from ._world import World

BAD_LINE = "bad-script-line"

# A line's verb is the first of these that it has.
VERBS = (
    *("send", "preview", "query", "advance", "get", "set", "spawn"),
    *("despawn", "tag", "untag", "actors", "digest", "save", "load", "start", "run", "language"),
)
ANSWER_WITH_VALUE = {"query", "get", "actors", "digest", "save", "run"}

# As the command line names them.
EXPECTED = {str: "a string", bool: "a boolean", list: "a sequence", dict: "a map", float: "f64"}
FOUND = {bool: "boolean `{}`", int: "integer `{}`", float: "floating point `{}`", str: "string {}", list: "sequence"}
FOUND |= {dict: "map", type(None): "null"}


def _bad_line(message: str) -> TagalongError:
    return TagalongError(BAD_LINE, message)


def _typed(key: str, value: object, wanted: type) -> Any:
    if type(value) is not wanted and (type(value), wanted) != (int, float):
        found = FOUND[type(value)].format(json.dumps(value, ensure_ascii=False))
        raise _bad_line(f"`{key}`: invalid type: {found}, expected {EXPECTED[wanted]}")
    return value


class Keys(dict[str, Any]):
    """A line's keys, each taken once."""

    def optional(self, key: str, wanted: type) -> Any:
        value = self.pop(key, None)
        return None if value is None else _typed(key, value, wanted)

    def name(self, key: str) -> str:
        name: str | None = self.optional(key, str)
        if name is None:
            raise _bad_line(f"this line needs a name as its `{key}`")
        return name


def _read_call(world: "World", verb: str, keys: Keys) -> Callable[[], Any]:
    match verb:
        case "send" | "preview" | "query":
            name, args = keys.name(verb), keys.optional("args", dict)
            return lambda: getattr(world, verb)(name, args)
        case "advance":
            ticks = keys.pop(verb)
            if type(ticks) not in {int, float} or ticks < 0 or ticks % 1:
                raise _bad_line("`advance` takes a whole number of ticks, 0 or more")
            return lambda: world.advance(int(ticks))
        case "get" | "set":
            name, actor, key = keys.name(verb), keys.optional("actor", str), keys.optional("key", list) or ()
            if verb == "get":
                return lambda: world.get(name, actor=actor, key=key)
            if "value" not in keys:
                raise _bad_line("`set` needs a `value`")
            value = keys.pop("value")
            return lambda: world.set(name, value, actor=actor, key=key)
        case "spawn":
            name, like, stats = keys.name(verb), keys.optional("like", str), keys.optional("stats", dict)
            tags = [_typed("tags", tag, str) for tag in keys.optional("tags", list) or ()]
            return lambda: world.spawn(name, like=like, stats=stats, tags=tags)
        case "despawn":
            name = keys.name(verb)
            return lambda: world.despawn(name)
        case "tag" | "untag":
            tag, name = keys.name(verb), keys.name("actor")
            return lambda: getattr(world, verb)(name, tag)
        case "actors":
            among = keys.optional(verb, str)
            return lambda: world.actors(among)
        case "digest" | "save":
            keys.optional(verb, bool)
            return lambda: f"{world.digest():016x}" if verb == "digest" else world.save().hex()
        case "start":
            seed = keys.pop(verb)
            if seed is not None and (type(seed) is not int or not 0 <= seed < 2**64):
                raise _bad_line("`start` takes a whole number, 0 or more and below 2^64")
            return lambda: world.restart(seed or 0)
        case "run":
            items = keys.optional(verb, list) or ()
            calls = [math.nan if item is None else float(_typed(verb, item, float)) for item in items]
            return lambda: [None if math.isnan(number) else number for number in world.run(calls)]
        case "language":
            tag = keys.name(verb)
            return lambda: world.set_language(tag)
        case _:
            try:
                save = binascii.unhexlify(keys.name("load"))
            except ValueError:
                raise _bad_line("`load` takes a save as hexadecimal text") from None
            load = world.load_dropping_missing if keys.optional("drop-missing", bool) else world.load
            return lambda: load(save)


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError("number out of range")
    return number


def _integer(literal: str) -> int:
    _finite(literal)
    return int(literal)


def _parse(line: str) -> Keys:
    try:
        check_nesting(line)
        parsed = json.loads(line, parse_float=_finite, parse_int=_integer, parse_constant=_finite)
        # Refuses half of a surrogate pair, as the command line does.
        json.dumps(parsed, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise _bad_line(f"this line is not JSON: {error}") from None
    if not isinstance(parsed, dict):
        raise _bad_line('a line is an object, such as {"send": "EVENT"}')
    return Keys(parsed)


def _number_text(number: float) -> str:
    """As JavaScript prints it, which is the command line's way."""
    if number == 0 or 1e-6 <= abs(number) < 1e21:
        return format(Decimal(repr(number)), "f").removesuffix(".0")
    return repr(number).replace("e-0", "e-")


def _json(value: Value) -> str:
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, Outcome):
        return _json(value._asdict())
    if isinstance(value, list):
        return "[" + ",".join(map(_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json(name)}:{_json(field)}" for name, field in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def _answer(world: "World", line: str) -> dict[str, Value]:
    keys = _parse(line)
    verb = next((verb for verb in VERBS if verb in keys), None)
    if verb is None:
        found = f", not `{next(iter(keys))}`" if keys else ""
        raise _bad_line(f"a line needs one of {', '.join(VERBS)}{found}")
    gives_value = verb in ANSWER_WITH_VALUE or keys.get("drop-missing")
    call = _read_call(world, verb, keys)
    if keys:
        raise _bad_line(f"`{verb}` takes no `{next(iter(keys))}`")
    result = call()
    return {"value": result} if gives_value else {"outcomes": result or []}


def play(world: "World", line: str, line_number: int | None) -> str:
    try:
        answer = _answer(world, line)
    except TagalongError as error:
        where = f"line {line_number}: " if error.code == BAD_LINE and line_number is not None else ""
        answer = {"error": {"code": error.code, "message": where + error.message}}
    return _json(answer)
