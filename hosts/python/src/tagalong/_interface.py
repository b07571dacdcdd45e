"""Lets typed bindings play a pack that has gained content, by rewriting their packed calls and its replies by name."""

import json
import threading
from array import array
from collections.abc import Callable, Sequence
from math import isnan, nan
from typing import TypeVar

from ._error import TagalongError, bad_component
from ._fit import EnumType, Fit, ListType, Match, OptionalType, Record, Type
from ._manifest import Manifest

T = TypeVar("T")

PREVIEW, ADVANCE, QUERY, GET, SET, TAG, UNTAG, SPAWN, DESPAWN, ACTOR_ID, ACTOR_NAME = range(-1, -12, -1)
FAILED = -1
BYTES_PER_NUMBER = 6
HASH_LENGTH = 16

# An id that the pack refuses, so that only the call that holds it fails.
NO_SUCH_ID = -1

# The type of a call's answer in the pack and in the bindings, or None if it gives outcomes.
Gives = tuple[Type, Type] | None


class PackInterface:
    """For typed bindings: the names and types that their ids stand for."""

    def __init__(self, description: str) -> None:
        """Takes the hash, a space, and the manifest's names and types as JSON."""
        self.hash = description[:HASH_LENGTH]
        """That of the manifest that they were generated from."""
        self._description = description
        self._fits: dict[str, Fit] = {}
        self._unknown_names: list[str] = []
        self._unknown_numbers: dict[str, int] = {}
        self._lock = threading.Lock()

    def check(self, manifest: Manifest) -> None:
        """Raises `wrong-pack` unless the pack has all that the bindings use."""
        if manifest["hash"] != self.hash:
            self._fit(manifest)

    def unknown_number(self, name: str) -> int:
        """A member that the bindings lack travels as this number plus that of the members that they know."""
        with self._lock:
            if name not in self._unknown_numbers:
                self._unknown_numbers[name] = len(self._unknown_names)
                self._unknown_names.append(name)
            return self._unknown_numbers[name]

    def unknown_name(self, number: int) -> str | None:
        return self._unknown_names[number] if 0 <= number < len(self._unknown_names) else None

    def translated(
        self, manifest: Manifest, calls: "array[float]", run: Callable[["array[float]"], "array[float]"]
    ) -> "array[float]":
        """Gives `run` the calls in the pack's ids, and gives its reply in the bindings'."""
        fit = self._fit(manifest)
        request = Translator(self, fit, calls, is_to_pack=True)
        gives = request.calls()
        reply = Translator(self, fit, run(request.to), is_to_pack=False)
        for answer in gives:
            reply.result(answer)
        return reply.to

    def _fit(self, manifest: Manifest) -> Fit:
        if manifest["hash"] not in self._fits:
            self._fits[manifest["hash"]] = Fit(json.loads(self._description[HASH_LENGTH:]), manifest)
        return self._fits[manifest["hash"]]


class Translator:
    def __init__(self, bindings: PackInterface, fit: Fit, numbers: Sequence[float], *, is_to_pack: bool) -> None:
        self.to = array("d")
        self._bindings = bindings
        self._fit = fit
        self._numbers = numbers
        self._is_to_pack = is_to_pack
        self._at = 0

    def calls(self) -> list[Gives]:
        gives = []
        while self._at < len(self._numbers):
            gives.append(self._call())
        return gives

    def result(self, gives: Gives) -> None:
        header, length = len(self.to), self._copy()
        if length == FAILED:
            self._text()
            self._text()
            return
        end = self._at + length
        if gives:
            self._value(*gives)
        while self._at < end:
            self._outcome()
        self.to[header] = len(self.to) - header - 1

    def _call(self) -> Gives:
        fit = self._fit
        code = None if self._peek() >= 0 else self._copy()
        if code in {None, PREVIEW}:
            self._listed(fit.events)
        elif code in {QUERY, GET}:
            known, own = self._listed(fit.state if code == GET else fit.queries)
            return own.gives, known.gives
        elif code == SET:
            self._set(names_its_actor=True)
        elif code == ADVANCE:
            self._copy()
        elif code in {TAG, UNTAG}:
            self._value(fit.known.tag, fit.own.tag)
            self._actor()
        elif code == SPAWN:
            self._spawn()
        elif code == DESPAWN:
            self._actor()
        elif code == ACTOR_ID:
            self._text()
            return "actor", "actor"
        elif code == ACTOR_NAME:
            self._actor()
            return "text", "text"
        else:
            raise self._malformed()
        return None

    def _listed(self, among: list[Match], *, names_its_actor: bool = True) -> Match:
        """An id, and the arguments that follow it."""
        match = self._pick(among)
        self.to.append(match.own.id)
        if names_its_actor and match.known.word == "stat":
            self._actor()
        self._record(match.known.fields, match.own.fields)
        return match

    def _set(self, *, names_its_actor: bool) -> None:
        known, own = self._listed(self._fit.state, names_its_actor=names_its_actor)
        self._value(known.gives, own.gives)

    def _spawn(self) -> None:
        self._text()
        self._value(OptionalType("actor"), OptionalType("actor"))
        for _ in range(self._copy_count()):
            self._set(names_its_actor=False)
        self._value(ListType(self._fit.known.tag), ListType(self._fit.own.tag))

    def _outcome(self) -> None:
        """One that the bindings lack has the id after their last, and then its name."""
        own = self._pick(self._fit.own.outcomes)
        if known := self._fit.outcomes.get(own.id):
            self.to.append(known.id)
            self._record(own.fields, known.fields)
            return
        name = own.name.encode()
        self.to.extend((len(self._fit.known.outcomes), len(name)))
        for at in range(0, len(name), BYTES_PER_NUMBER):
            self.to.append(int.from_bytes(name[at : at + BYTES_PER_NUMBER], "little"))
        self._skip(own.fields)

    def _value(self, given: Type, wanted: Type) -> None:
        if given == "actor":
            self._actor()
        elif given == "text":
            self._text()
        elif isinstance(given, EnumType) and isinstance(wanted, EnumType):
            self._member(given, wanted)
        elif isinstance(given, dict) and isinstance(wanted, dict):
            self._record(given, wanted)
        elif isinstance(given, ListType) and isinstance(wanted, ListType):
            for _ in range(self._copy_count()):
                self._value(given.inner, wanted.inner)
        elif isinstance(given, OptionalType) and isinstance(wanted, OptionalType) and not isnan(self._peek()):
            if isinstance(given.inner, dict):
                self._copy()
            self._value(given.inner, wanted.inner)
        else:
            self._copy()

    def _text(self) -> None:
        for _ in range(0, self._copy_count(), BYTES_PER_NUMBER):
            self._copy()

    def _actor(self) -> None:
        """To the bindings, an actor whom they do not declare has the pack's id plus the number that they do."""
        id_, declared = self._position(), len(self._fit.known.actors)
        if id_ is None:
            self.to.append(NO_SUCH_ID)
        elif self._is_to_pack:
            self.to.append(self._fit.own_actors.get(id_, id_ - declared))
        else:
            self.to.append(self._fit.known_actors.get(id_, id_ + declared))

    def _member(self, given: EnumType, wanted: EnumType) -> None:
        if not self._is_to_pack:
            name = self._pick(given.members)
            position = wanted.positions.get(name)
            self.to.append(len(wanted.members) + self._bindings.unknown_number(name) if position is None else position)
        elif (id_ := self._position()) is None:
            self.to.append(NO_SUCH_ID)
        else:
            known = len(given.members)
            sent = given.members[id_] if id_ < known else self._bindings.unknown_name(id_ - known)
            self.to.append(NO_SUCH_ID if sent is None else wanted.positions.get(sent, NO_SUCH_ID))

    def _record(self, given: Record, wanted: Record) -> None:
        starts = {}
        for name, type_ in given.items():
            starts[name] = self._at
            self._skip(type_)
        end = self._at
        for name, type_ in wanted.items():
            if name in given:
                self._at = starts[name]
                self._value(given[name], type_)
            else:
                self._starting_value(type_)
        self._at = end

    def _starting_value(self, type_: Type) -> None:
        """For a field that the pack has gained."""
        if isinstance(type_, dict):
            for field in type_.values():
                self._starting_value(field)
        else:
            self.to.append(nan if isinstance(type_, OptionalType) else NO_SUCH_ID if type_ == "actor" else 0)

    def _skip(self, type_: Type) -> None:
        if isinstance(type_, dict):
            for field in type_.values():
                self._skip(field)
        elif isinstance(type_, ListType):
            for _ in range(self._count()):
                self._skip(type_.inner)
        elif isinstance(type_, OptionalType) and not isnan(self._peek()):
            if isinstance(type_.inner, dict):
                self._take()
            self._skip(type_.inner)
        elif type_ == "text":
            for _ in range(0, self._count(), BYTES_PER_NUMBER):
                self._take()
        else:
            self._take()

    def _peek(self) -> float:
        if self._at >= len(self._numbers):
            raise self._malformed()
        return self._numbers[self._at]

    def _take(self) -> float:
        number = self._peek()
        self._at += 1
        return number

    def _position(self) -> int | None:
        number = self._take()
        return int(number) if number.is_integer() and number >= 0 else None

    def _count(self) -> int:
        if (count := self._position()) is None:
            raise self._malformed()
        return count

    def _pick(self, among: Sequence[T]) -> T:
        if (position := self._count()) >= len(among):
            raise self._malformed()
        return among[position]

    def _copy(self) -> float:
        self.to.append(number := self._take())
        return number

    def _copy_count(self) -> int:
        self.to.append(count := self._count())
        return count

    def _malformed(self) -> TagalongError:
        if self._is_to_pack:
            return TagalongError("malformed-buffer", "these packed calls do not fit the bindings' pack")
        return bad_component("the component returned a malformed result")
