"""The canonical ABI's layout of the types in pack.wit. The module owns, and frees, each block written to it."""

from array import array
from collections.abc import Iterator, Sequence
from struct import Struct

from ._error import TagalongError, bad_component
from ._sandbox import REALLOC, Sandbox
from ._values import BOOLEAN, FIELDS, INTEGER, ITEMS, MAX_DEPTH, NOTHING, NUMBER, TEXT, FlatField, Outcome, Value

ADDRESS_MASK = 0xFFFF_FFFF

# A string or list is an address, then a length.
SLICE = Struct("<II")
VALUE = Struct("<B7x8s")
FIELD = Struct("<IIB7x8s")
OUTCOME = Struct("<IIII")
FLOAT = Struct("<d")

Slice = tuple[int, int]


def _malformed() -> TagalongError:
    return bad_component("the component returned a malformed value")


class Memory:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._view = sandbox.view()

    def _span(self, address: int, size: int) -> memoryview:
        if address + size > len(self._view):
            self._view = self._sandbox.view()
            if address + size > len(self._view):
                raise _malformed()
        return self._view[address : address + size]

    def _write(self, data: bytes, align: int) -> int:
        if not data:
            return align
        address = self._sandbox.call(REALLOC, 0, 0, align, len(data)) & ADDRESS_MASK
        self._span(address, len(data))[:] = data
        return address

    def write_bytes(self, data: bytes) -> Slice:
        return self._write(data, 1), len(data)

    def write_optional(self, text: bytes | None) -> tuple[int, int, int]:
        return (0, 0, 0) if text is None else (1, *self.write_bytes(text))

    def write_texts(self, texts: Sequence[bytes]) -> Slice:
        return self._write(b"".join([SLICE.pack(*self.write_bytes(text)) for text in texts]), 4), len(texts)

    def write_numbers(self, numbers: "array[float]") -> Slice:
        return self._write(numbers.tobytes(), 8), len(numbers)

    def write_values(self, values: Sequence[FlatField]) -> Slice:
        items = [VALUE.pack(case, self._payload(payload)) for _, case, payload in values]
        return self._write(b"".join(items), 8), len(items)

    def write_fields(self, fields: Sequence[FlatField]) -> Slice:
        items = [FIELD.pack(*self.write_bytes(name), case, self._payload(payload)) for name, case, payload in fields]
        return self._write(b"".join(items), 8), len(items)

    def _payload(self, payload: float | bytes) -> bytes:
        if isinstance(payload, bytes):
            return SLICE.pack(*self.write_bytes(payload))
        return payload.to_bytes(8, "little") if isinstance(payload, int) else FLOAT.pack(payload)

    def _items(self, at: int, item_bytes: int) -> memoryview:
        address, length = SLICE.unpack(self._span(at, SLICE.size))
        return self._span(address, length * item_bytes)

    def _text(self, address: int, length: int) -> str:
        return str(self._span(address, length), "utf-8")

    def read_byte(self, at: int) -> int:
        return self._span(at, 1)[0]

    def read_nothing(self, at: int) -> None:
        return None

    def read_bytes(self, at: int) -> bytes:
        return bytes(self._items(at, 1))

    def read_text(self, at: int) -> str:
        return str(self._items(at, 1), "utf-8")

    def read_texts(self, at: int) -> list[str]:
        return [self._text(*text) for text in SLICE.iter_unpack(self._items(at, SLICE.size))]

    def read_numbers(self, at: int) -> "array[float]":
        numbers = array("d")
        numbers.frombytes(self._items(at, FLOAT.size))
        return numbers

    def read_outcomes(self, at: int) -> list[Outcome]:
        outcomes = []
        for name, name_length, address, count in OUTCOME.iter_unpack(self._items(at, OUTCOME.size)):
            fields = FIELD.iter_unpack(self._span(address, count * FIELD.size))
            args = {
                self._text(key, key_length): self._value(case, payload, fields, 0)
                for key, key_length, case, payload in fields
            }
            outcomes.append(Outcome(self._text(name, name_length), args))
        return outcomes

    def read_answer(self, at: int) -> Value:
        """The first of a list of fields."""
        return self._next(FIELD.iter_unpack(self._items(at, FIELD.size)), 0)[1]

    def _next(self, fields: Iterator[tuple[int, int, int, bytes]], depth: int) -> tuple[str, Value]:
        field = next(fields, None)
        if field is None or depth > MAX_DEPTH:
            raise _malformed()
        name, name_length, case, payload = field
        return self._text(name, name_length), self._value(case, payload, fields, depth)

    def _value(self, case: int, payload: bytes, rest: Iterator[tuple[int, int, int, bytes]], depth: int) -> Value:
        if case == TEXT:
            return self._text(*SLICE.unpack(payload))
        if case == INTEGER:
            return int.from_bytes(payload, "little", signed=True)
        if case == NUMBER:
            return FLOAT.unpack(payload)[0]
        if case == BOOLEAN:
            return payload[0] != 0
        if case == NOTHING:
            return None
        count = int.from_bytes(payload[:4], "little")
        if case == ITEMS:
            return [self._next(rest, depth + 1)[1] for _ in range(count)]
        if case == FIELDS:
            return dict([self._next(rest, depth + 1) for _ in range(count)])
        raise _malformed()
