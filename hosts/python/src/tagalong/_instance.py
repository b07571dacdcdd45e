"""The steps that every call into the module shares."""

from collections.abc import Callable
from typing import TypeVar

from ._error import TagalongError, bad_component
from ._floats import DefaultFloats
from ._memory import ADDRESS_MASK, Memory
from ._sandbox import DIGEST, EXPORTS, RELEASES, Compiled, Sandbox

T = TypeVar("T")
Write = Callable[[Memory], tuple[int, ...]]
Read = Callable[[Memory, int], T]

OK = 0
# Where a `result` keeps its value, or its error's code.
PAYLOAD_OFFSET = 4
MESSAGE_OFFSET = 12


class Instance:
    """Only one thread may use it at a time."""

    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._sandbox = Sandbox(compiled)
        self._memory = Memory(self._sandbox)
        # After a trap an instance is in no known state.
        self._fatal: str | None = None

    def has(self, name: str) -> bool:
        return EXPORTS[name] in self._compiled.signatures

    def call(self, name: str, write: Write, read: Read[T]) -> T:
        def steps() -> T:
            address = self._sandbox.call(EXPORTS[name], *write(self._memory)) & ADDRESS_MASK
            result = read(self._memory, address)
            if name in RELEASES:
                self._sandbox.call(RELEASES[name], address)
            return result

        return self._enter(steps)

    def attempt(self, name: str, write: Write, read: Read[T]) -> T:
        """Calls a function that returns a `result`, and raises its error."""

        def read_result(memory: Memory, at: int) -> T | TagalongError:
            if memory.read_byte(at) == OK:
                return read(memory, at + PAYLOAD_OFFSET)
            return TagalongError(memory.read_text(at + PAYLOAD_OFFSET), memory.read_text(at + MESSAGE_OFFSET))

        result = self.call(name, write, read_result)
        if isinstance(result, TagalongError):
            raise result
        return result

    def save(self) -> bytes:
        return self.call("save", lambda _: (), Memory.read_bytes)

    def digest(self) -> int:
        return self._enter(lambda: self._sandbox.call(DIGEST))

    def _enter(self, steps: Callable[[], T]) -> T:
        with DefaultFloats():
            if self._fatal is None:
                self._sandbox.restart_clock()
                try:
                    return steps()
                except TagalongError as error:
                    self._fatal = error.message
                except UnicodeDecodeError:
                    self._fatal = "the component returned malformed text"
            raise bad_component(self._fatal)
