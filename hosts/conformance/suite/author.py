"""Writes a case's script: the pack's own, then calls drawn from its manifest, so that it keeps up with the pack."""

import json
import random
from collections.abc import Callable
from typing import Any

from tagalong import Pack

from .cases import SAVE, Case, lines_of

Call = dict[str, Any]

INTS = (0, 1, 1, 2, 3, 5, 12, 40, -1)
NUMBERS = (0, 0.1, 0.5, 1, 1 / 3, 2.5, -4.75, 12.3, 1e-7)
TEXTS = ("Zoë", "🐺 of the 北", 'say "hi" \\ {now}', "north")
TICKS = (1, 7, 30, 120)

# Draws of one call's arguments, in search of some that the rules accept.
TRIES = 12
# Of each kind of call, in each half of the script.
MOST_CALLS = 40
STATE_CALLS = 6
LARGE_SEED = 2**53 - 1

PACKED_ADVANCE, PACKED_QUERY = -2, -3


class Author:
    """Plays each line as it writes it, so that later lines can suit the state."""

    def __init__(self, case: Case) -> None:
        self.world = Pack.from_file(case.component).world()
        self.manifest = self.world.manifest
        self.dice = random.Random(case.name)
        self.lines: list[str] = []

    def write(self, call: Call) -> Any:
        self.lines.append(json.dumps(call, ensure_ascii=False))
        return json.loads(self.world.play(self.lines[-1]))

    def value(self, type_: str) -> Any:
        if type_.endswith("?"):
            return self.dice.choice([None, self.value(type_.removesuffix("?"))])
        if type_.endswith("..."):
            return [self.value(type_.removesuffix("...")) for _ in range(self.dice.randrange(3))]
        for record in self.manifest["records"]:
            if record["name"] == type_:
                return self.arguments(record)
        choices: dict[str, Any] = {enum["name"]: enum["members"] for enum in self.manifest["enums"]}
        choices |= {"bool": (False, True), "int": INTS, "number": NUMBERS, "text": TEXTS, "actor": self.world.actors()}
        return self.dice.choice(choices[type_] or [None])

    def arguments(self, signature: Any) -> dict[str, Any]:
        return {field["name"]: self.value(field["type"]) for field in signature.get("fields", [])}

    def some(self, items: list[Any], most: int = MOST_CALLS) -> list[Any]:
        return self.dice.sample(items, min(most, len(items)))

    def accepted(self, draw: Callable[[], Call]) -> Call:
        """A preview or query that neither fails nor is refused, if a few draws find one."""
        for _ in range(TRIES):
            call = draw()
            answer = self.world.play(json.dumps(call))
            if not answer.startswith(('{"error"', '{"outcomes":[{"name":"refused"')):
                break
        return call

    def send(self, event: Any) -> None:
        call = self.accepted(lambda: {"preview": event["name"], "args": self.arguments(event)})
        if self.dice.random() < 0.1:
            self.write(call)
        self.write({"send": call["preview"], "args": call["args"]})
        if self.dice.random() < 0.2:
            self.write({"advance": self.dice.choice(TICKS)})

    def query(self, query: Any) -> None:
        self.write(self.accepted(lambda: {"query": query["name"], "args": self.arguments(query)}))

    def set_and_get(self, state: Any) -> None:
        place: Call = {"actor": self.value("actor")} if state["kind"] == "stat" else {}
        if "keys" in state:
            place["key"] = [self.value(key) for key in state["keys"]]
        self.write({"set": state["name"], **place, "value": self.value(state["type"])})
        self.write({"get": state["name"], **place})

    def choose_language(self) -> None:
        if languages := self.manifest.get("languages"):
            self.write({"language": self.dice.choice(languages[1:] or ["pseudo"])})

    def exercise(self) -> None:
        for event in self.some(self.manifest["events"]):
            self.send(event)
        for query in self.some(self.manifest["queries"]):
            self.query(query)
        self.write({"digest": True})

    def meddle(self, guest: str) -> None:
        """What a host can do without an event."""
        self.write({"spawn": guest, "like": self.value("actor")})
        for tag in self.some(self.manifest["tags"], 2):
            self.write({"tag": tag["name"], "actor": guest})
            self.write({"actors": tag["name"]})
            self.write({"untag": tag["name"], "actor": guest})
        for state in self.some(self.manifest["state"], STATE_CALLS):
            self.set_and_get(state)

    def batch(self) -> None:
        """The packed interface: every event and query that takes no arguments, a failure, and a malformed request."""
        events = [id_ for id_, event in enumerate(self.manifest["events"]) if "fields" not in event]
        queries = [id_ for id_, query in enumerate(self.manifest["queries"]) if "fields" not in query]
        asking = [number for id_ in self.some(queries, 4) for number in (PACKED_QUERY, id_)]
        self.write({"run": [*self.some(events, 4), PACKED_ADVANCE, None, PACKED_ADVANCE, 3, *asking]})
        self.write({"run": [PACKED_ADVANCE, 1, PACKED_ADVANCE]})

    def blunder(self, guest: str, save: str) -> None:
        self.write({"digest": True})
        for verb in ("send", "preview", "query", "get", "despawn", "actors"):
            self.write({verb: "no such “name”"})
        self.write({"spawn": guest})
        for event in self.some([event for event in self.manifest["events"] if "fields" in event], 2):
            first = event.get("fields", [])[0]["name"]
            self.write({"send": event["name"], "args": self.arguments(event) | {first: {"wrong": [0.5]}}})
            self.write({"send": event["name"], "args": self.arguments(event) | {"stray": True}})
        self.write({"load": save[:64]})
        self.write({"digest": True})


def script_for(case: Case) -> list[str]:
    author, guest = Author(case), "Zoë 🐺"
    own = case.source / "script.jsonl"
    for line in lines_of(own.read_text("utf-8")) if own.exists() else []:
        author.write(json.loads(line))
    author.choose_language()
    author.exercise()
    author.meddle(guest)
    save = author.write(json.loads(SAVE))["value"]
    # A save holds no language, and hosts go on from this one in a new world.
    author.choose_language()
    author.blunder(guest, save)
    author.exercise()
    for call in ({"despawn": guest}, {"advance": TICKS[-1]}, {"actors": None}, {"digest": True}, json.loads(SAVE)):
        author.write(call)
    author.batch()
    author.write({"digest": True})
    author.write({"start": LARGE_SEED})
    author.batch()
    author.write({"digest": True})
    return author.lines
