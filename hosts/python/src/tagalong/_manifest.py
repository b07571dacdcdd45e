from typing import Literal, NotRequired, TypedDict


class Item(TypedDict):
    name: str
    doc: NotRequired[str]


class Enum(Item):
    members: list[str]


class Field(TypedDict):
    name: str
    type: str


class Signature(Item):
    """A record, event, outcome or query."""

    fields: NotRequired[list[Field]]
    gives: NotRequired[str]
    for_players: NotRequired[bool]


class State(Item):
    kind: Literal["stat", "fact"]
    type: str
    keys: NotRequired[list[str]]
    min: NotRequired[float]
    max: NotRequired[float]


class Luck(TypedDict):
    """The name that rolls hash for a rule or a renamed actor, which a later release must keep."""

    name: str
    oldest: str


class AddOn(TypedDict):
    name: str
    version: str


# A class cannot spell this key.
_WithAddOns = TypedDict("_WithAddOns", {"add-ons": NotRequired[list[AddOn]]})


class Manifest(Item, _WithAddOns):
    """What a pack tells its host about itself. An item's position in its list is its id in the packed interface."""

    version: str
    hash: str
    enums: list[Enum]
    records: list[Signature]
    actors: list[Item]
    tags: list[Item]
    unlocks: list[Item]
    thresholds: list[Item]
    checkpoints: list[Item]
    state: list[State]
    events: list[Signature]
    outcomes: list[Signature]
    queries: list[Signature]
    scheduled: list[Signature]
    patches: NotRequired[list[Item]]
    languages: NotRequired[list[str]]
    luck: NotRequired[list[Luck]]
