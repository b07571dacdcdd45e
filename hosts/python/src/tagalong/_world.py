import threading
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from . import _script
from ._error import TagalongError, bad_argument
from ._floats import DefaultFloats
from ._instance import Instance, Read, T, Write
from ._interface import PackInterface
from ._manifest import Manifest
from ._memory import Memory
from ._sandbox import LOAD_DROPPING
from ._values import Input, Outcome, Value, flat_arguments, flat_value, optional_text, sequence, text, unsigned

if TYPE_CHECKING:
    from ._pack import Pack

SAVE_BYTES = 256 << 20
LARGEST_SEED = 2**64 - 1
MOST_TICKS = 2**63 - 1

Args = Mapping[str, Input] | None


def _place_writer(name: str, actor: str | None, key: Sequence[Input]) -> Write:
    title, owner = text(name, "a stat's or fact's name"), optional_text(actor, "`actor`")
    keys = [flat_value(part)[0] for part in sequence(key, "`key`")]
    return lambda memory: (*memory.write_bytes(title), *memory.write_optional(owner), *memory.write_values(keys))


def _call_writer(name: str, args: Args, named: Args) -> Write:
    title, fields = text(name, "an event's or query's name"), flat_arguments(args)
    if named:
        fields += flat_arguments(named)
    return lambda memory: memory.write_bytes(title) + memory.write_fields(fields)


def _save_writer(save: bytes | bytearray | memoryview) -> Write:
    if not isinstance(save, bytes | bytearray | memoryview):
        raise bad_argument(f"a save is bytes, not {type(save).__name__}")
    data = bytes(save)
    if len(data) > SAVE_BYTES:
        raise TagalongError("limit", "the save is larger than 256 MiB")
    return lambda memory: memory.write_bytes(data)


def _numbers(calls: Iterable[float]) -> "array[float]":
    try:
        # `array` would take bytes as the floats' own.
        return array("d", iter(calls) if isinstance(calls, bytes | bytearray) else calls)
    except (TypeError, OverflowError) as error:
        raise bad_argument(f"packed calls are numbers: {error}") from None


class World:
    """One running game, made by `Pack.world`. A call that fails raises `TagalongError` and changes nothing.

    Arguments go in a mapping, or as keywords where their names allow it, or both.
    """

    def __init__(self, pack: "Pack", instance: Instance, seed: int) -> None:
        self._pack = pack
        self._instance = instance
        # The tag that the host asked for, to ask for again after a reload.
        self._language = ""
        # Calls release the GIL, and wasmtime allows one thread in a store. A reload replaces the pack and the instance,
        # so a call may look at them only once it holds this.
        self._lock = threading.Lock()
        self.restart(seed)

    @property
    def pack(self) -> "Pack":
        return self._pack

    @property
    def manifest(self) -> Manifest:
        return self._pack.manifest

    def restart(self, seed: int = 0) -> None:
        """Begins a new game in the same instance."""
        bits = unsigned(seed, "the seed")
        if bits > LARGEST_SEED:
            raise bad_argument("the seed must fit in 64 bits")
        self._attempt("start", lambda _: (bits,), Memory.read_nothing)

    def send(self, event: str, args: Args = None, /, **named: Input) -> list[Outcome]:
        """Plays an event or action. A guard's refusal is the outcome `refused`, not an error."""
        return self._invoke("send", event, args, named, Memory.read_outcomes)

    def preview(self, event: str, args: Args = None, /, **named: Input) -> list[Outcome]:
        """What `send` would give, changing nothing."""
        return self._invoke("preview", event, args, named, Memory.read_outcomes)

    def advance(self, ticks: int) -> list[Outcome]:
        """Lets time pass, running `every` rules and schedules."""
        count = min(unsigned(ticks, "`ticks`"), MOST_TICKS)
        return self._outcomes("advance", lambda _: (count,))

    def query(self, name: str, args: Args = None, /, **named: Input) -> Value:
        """Evaluates a `def`, a `value` or a built-in query."""
        return self._invoke("query", name, args, named, Memory.read_answer)

    def get(self, name: str, *, actor: str | None = None, key: Sequence[Input] = ()) -> Value:
        """Reads an actor's stat, or a fact if there is no actor."""
        return self._attempt("get", _place_writer(name, actor, key), Memory.read_answer)

    def set(self, name: str, value: Input, *, actor: str | None = None, key: Sequence[Input] = ()) -> list[Outcome]:
        """Writes an actor's stat, or a fact if there is no actor."""
        write_place, fields = _place_writer(name, actor, key), flat_value(value)
        return self._outcomes("set", lambda memory: (*write_place(memory), *memory.write_fields(fields)))

    def spawn(
        self, name: str, *, like: str | None = None, stats: Args = None, tags: Sequence[str] = ()
    ) -> list[Outcome]:
        """Adds an actor, optionally as a copy of another. A keyed stat is a mapping of its keys."""
        title, model, fields = text(name, "an actor's name"), optional_text(like, "`like`"), flat_arguments(stats)
        tag_names = [text(tag, "a tag") for tag in sequence(tags, "`tags`")]
        return self._outcomes(
            "spawn",
            lambda memory: (
                *memory.write_bytes(title),
                *memory.write_optional(model),
                *memory.write_fields(fields),
                *memory.write_texts(tag_names),
            ),
        )

    def despawn(self, actor: str) -> list[Outcome]:
        """Removes a spawned actor and every reference to it."""
        name = text(actor, "an actor's name")
        return self._outcomes("despawn", lambda memory: memory.write_bytes(name))

    def tag(self, actor: str, tag: str) -> list[Outcome]:
        return self._retag("tag", actor, tag)

    def untag(self, actor: str, tag: str) -> list[Outcome]:
        return self._retag("untag", actor, tag)

    def actors(self, tag: str | None = None) -> list[str]:
        """Those with a tag, in the order they joined; with none, every actor, oldest first."""
        name = optional_text(tag, "a tag")
        return self._attempt("actors", lambda memory: memory.write_optional(name), Memory.read_texts)

    def set_language(self, tag: str) -> None:
        """Gives text in this language from now on. It is no part of the state, and outlasts a load, restart or reload.

        `tag` is one of the manifest's `languages`, `pseudo`, or "" for the source as written.
        """
        text(tag, "a language")
        write = _call_writer("language.choose", {"tag": tag}, None)
        with self._lock:
            self._instance.attempt("query", write, Memory.read_answer)
            self._language = tag

    def run(self, calls: Iterable[float], *, pack_hash: str | None = None) -> "array[float]":
        """Makes many calls at once through the packed interface. An `array("d")` is the fastest to pass.

        Ids hold only for one manifest's `hash`. With `pack_hash`, rules that have another raise `wrong-pack`, even if
        another thread has only just reloaded them.
        """
        numbers = _numbers(calls)
        with self._lock:
            if pack_hash is not None and pack_hash != self.manifest["hash"]:
                raise TagalongError("wrong-pack", "these calls were made for a pack with other names or types")
            return self._run(numbers)

    def run_as(self, bindings: PackInterface, calls: Iterable[float]) -> "array[float]":
        """For typed bindings: `run`, with the ids of the pack that they were generated for."""
        numbers = _numbers(calls)
        with self._lock:
            if self.manifest["hash"] == bindings.hash:
                return self._run(numbers)
            return bindings.translated(self.manifest, numbers, self._run)

    def save(self) -> bytes:
        """The whole state, keyed by name so that it outlives edits to the rules."""
        with self._lock:
            return self._instance.save()

    def load(self, save: bytes | bytearray | memoryview) -> None:
        """A save that is refused leaves the world as it was."""
        self._attempt("load", _save_writer(save), Memory.read_nothing)

    def load_dropping_missing(self, save: bytes | bytearray | memoryview) -> list[str]:
        """Loads a save that `load` refuses with `missing-add-on`. Gives what went, such as `actor nyx::nyx`."""
        write = _save_writer(save)
        with self._lock:
            if self._instance.has(LOAD_DROPPING):
                return self._instance.attempt(LOAD_DROPPING, write, Memory.read_texts)
            self._instance.attempt("load", write, Memory.read_nothing)
            return []

    def digest(self) -> int:
        """A hash of the whole state, equal on every host that made the same calls."""
        with self._lock:
            return self._instance.digest()

    def reload(self, pack: "Pack") -> None:
        """Goes on under other rules, as if saved and loaded. If they cannot take the state, the old rules stay."""
        successor = pack.world()
        with self._lock:
            if self._language:
                successor._prefer_language(self._language)
            successor.load(self._instance.save())
            self._pack, self._instance = pack, successor._instance

    def play(self, line: str, line_number: int | None = None) -> str:
        """Plays one line of a script, and gives the line that `tagalong run --format json` prints.

        A failure is an `error` line, not an exception. `line_number` is named if the line is not a call.
        """
        with DefaultFloats():
            return _script.play(self, line, line_number)

    def play_script(self, script: str) -> list[str]:
        """Plays each line that is not blank."""
        lines = script.removeprefix("\ufeff").split("\n")
        return [self.play(line, number) for number, line in enumerate(lines, 1) if line.strip()]

    def _prefer_language(self, tag: str) -> None:
        """Rules that lack the language give their source text."""
        try:
            self.set_language(tag)
        except TagalongError as error:
            if error.code != "unknown-language":
                raise

    def _run(self, numbers: "array[float]") -> "array[float]":
        """The caller holds the lock."""
        return self._instance.attempt("run", lambda memory: memory.write_numbers(numbers), Memory.read_numbers)

    def _attempt(self, verb: str, write: Write, read: Read[T]) -> T:
        with self._lock:
            return self._instance.attempt(verb, write, read)

    def _outcomes(self, verb: str, write: Write) -> list[Outcome]:
        return self._attempt(verb, write, Memory.read_outcomes)

    def _invoke(self, verb: str, name: str, args: Args, named: Args, read: Read[T]) -> T:
        return self._attempt(verb, _call_writer(name, args, named), read)

    def _retag(self, verb: str, actor: str, tag: str) -> list[Outcome]:
        name, label = text(actor, "an actor's name"), text(tag, "a tag")
        return self._outcomes(verb, lambda memory: memory.write_bytes(label) + memory.write_bytes(name))
