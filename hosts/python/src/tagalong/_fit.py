"""Whether a pack still has all that typed bindings use, and where it keeps each thing."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from ._error import TagalongError, bad_component
from ._manifest import Field, Manifest, Signature, State

# How many things a refusal names.
MOST_NAMED = 10


@dataclass(frozen=True)
class EnumType:
    name: str
    members: list[str]
    positions: dict[str, int]


@dataclass(frozen=True)
class OptionalType:
    inner: "Type"


@dataclass(frozen=True)
class ListType:
    inner: "Type"


Record: TypeAlias = dict[str, "Type"]
Type: TypeAlias = Literal["bool", "int", "number", "text", "actor"] | EnumType | OptionalType | ListType | Record


@dataclass(frozen=True)
class Entry:
    """An event, query, outcome, stat or fact, as one side has it. A stat's or fact's fields are its keys."""

    id: int
    word: str
    name: str
    fields: Record
    gives: Type

    @property
    def title(self) -> str:
        return f"the {self.word} `{self.name}`"


class Match(NamedTuple):
    known: Entry
    own: Entry


def _positions(names: list[str]) -> dict[str, int]:
    return {name: position for position, name in enumerate(names)}


class Side:
    """The names of the bindings or of the pack, with their types resolved."""

    def __init__(self, names: Manifest) -> None:
        self._records = {record["name"]: record for record in names["records"]}
        self._types: Record = {"bool": "bool", "int": "int", "number": "number", "text": "text", "actor": "actor"}
        self._types["nothing"], self._types["none"] = "int", OptionalType("int")
        for enum in names["enums"]:
            self._types[enum["name"]] = EnumType(enum["name"], enum["members"], _positions(enum["members"]))
        self.actors = _positions([actor["name"] for actor in names["actors"]])
        self.tag = self._type("tag")
        self.state = [self._place(*state) for state in enumerate(names["state"])]
        self.events = [self._entry("event", *event) for event in enumerate(names["events"])]
        self.queries = [self._entry("query", *query) for query in enumerate(names["queries"])]
        self.outcomes = [self._entry("outcome", *outcome) for outcome in enumerate(names["outcomes"])]

    def _place(self, id_: int, state: State) -> Entry:
        keys = {str(index): self._type(key) for index, key in enumerate(state.get("keys", []))}
        return Entry(id_, state["kind"], state["name"], keys, self._type(state["type"]))

    def _entry(self, word: str, id_: int, signature: Signature) -> Entry:
        fields, gives = self._record(signature.get("fields", [])), self._type(signature.get("gives", "bool"))
        return Entry(id_, word, signature["name"], fields, gives)

    def _record(self, fields: list[Field]) -> Record:
        return {field["name"]: self._type(field["type"]) for field in fields}

    def _type(self, written: str) -> Type:
        if written.endswith("?"):
            return OptionalType(self._type(written.removesuffix("?")))
        if written.endswith("..."):
            return ListType(self._type(written.removesuffix("...")))
        # Each is resolved once, so one that holds itself is not defined.
        if record := self._records.pop(written, None):
            self._types[written] = self._record(record.get("fields", []))
        if written not in self._types:
            raise bad_component(f"the manifest does not define the type `{written}`")
        return self._types[written]


class Fit:
    """`known` is the bindings' side, and `own` the pack's."""

    def __init__(self, bindings: Manifest, pack: Manifest) -> None:
        """Raises `wrong-pack`, naming what the pack lacks."""
        self.known, self.own = known, own = Side(bindings), Side(pack)
        self._lacking = [f"the actor `{name}`" for name in known.actors if name not in own.actors]
        # For each actor that both sides declare, the other's id.
        self.own_actors = {id_: own.actors[name] for name, id_ in known.actors.items() if name in own.actors}
        self.known_actors = {own_id: id_ for id_, own_id in self.own_actors.items()}
        self._is_same(known.tag, own.tag, is_sent=True)
        # These three are by the bindings' ids.
        self.state = self._matched(known.state, own.state, is_sent=True)
        for place in self.state:
            # The bindings can write it too.
            self._is_same(place.known.gives, place.own.gives, is_sent=True)
        self.events = self._matched(known.events, own.events, is_sent=True)
        self.queries = self._matched(known.queries, own.queries, is_sent=True)
        # The bindings' outcomes, by the pack's ids.
        outcomes = self._matched(known.outcomes, own.outcomes, is_sent=False)
        self.outcomes = {match.own.id: match.known for match in outcomes}
        if lacking := list(dict.fromkeys(self._lacking)):
            more = f", and {len(lacking) - MOST_NAMED} more" if len(lacking) > MOST_NAMED else ""
            named = ", ".join(lacking[:MOST_NAMED]) + more
            message = f"the pack lacks what these bindings use: {named}; run `tagalong bindings` again"
            raise TagalongError("wrong-pack", message)

    def _matched(self, wanted: list[Entry], present: list[Entry], *, is_sent: bool) -> list[Match]:
        by_title = {entry.title: entry for entry in present}
        self._lacking += [known.title for known in wanted if known.title not in by_title]
        matches = [Match(known, by_title[known.title]) for known in wanted if known.title in by_title]
        for known, own in matches:
            needed = {name for name, type_ in own.fields.items() if is_sent and not isinstance(type_, OptionalType)}
            if not (
                needed <= known.fields.keys()
                and self._is_same(known.fields, own.fields, is_sent=is_sent)
                and self._is_same(known.gives, own.gives, is_sent=False)
            ):
                self._lacking.append(f"{known.title} with the same types")
        return matches

    def _is_same(self, known: Type, own: Type | None, *, is_sent: bool) -> bool:
        """A record may have gained fields, and an enum members. It may have lost members that are never sent."""
        if isinstance(known, EnumType) and isinstance(own, EnumType):
            if is_sent and known.name == own.name:
                absent = [member for member in known.members if member not in own.positions]
                self._lacking += [f"the member `{known.name}::{member}`" for member in absent]
            return known.name == own.name
        if isinstance(known, dict) and isinstance(own, dict):
            return all(self._is_same(type_, own.get(name), is_sent=is_sent) for name, type_ in known.items())
        if isinstance(known, OptionalType | ListType) and isinstance(own, OptionalType | ListType):
            return type(known) is type(own) and self._is_same(known.inner, own.inner, is_sent=is_sent)
        return known == own
