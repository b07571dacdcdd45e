"""tokens.py SCRIPT.jsonl: writes a script as the tokens that tokens.h reads.

The player is also cross-compiled, with no library but C's own, so Python reads the JSON for it.
"""

import codecs
import json
import math
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

# As in core.h.
NOTHING, BOOLEAN, INTEGER, NUMBER, TEXT, ITEMS, FIELDS = range(7)
MAX_DEPTH = 128


def tokens(name: str, value: object, depth: int) -> Iterator[bytes]:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    kind, number, text, contents = NOTHING, 0.0, "", []
    match value:
        case bool():
            kind, number = BOOLEAN, value
        case float() if not math.isfinite(value):
            raise ValueError("not a finite number")
        case float():
            kind, number = NUMBER, value
        case str():
            kind, text = TEXT, value
        case list():
            kind, contents = ITEMS, [("", item) for item in value]
        case tuple():
            kind, contents = FIELDS, list(value)
    inside = [token for key, item in contents for token in tokens(key, item, depth + 1)]
    head = struct.pack("<3Qd", kind, len(contents), 1 + len(inside), number)
    yield head + counted(name.encode()) + counted(text.encode())
    yield from inside


def counted(text: bytes) -> bytes:
    return struct.pack("<Q", len(text)) + text


def tokens_of(line: bytes) -> list[bytes]:
    """A line that is not JSON has none."""
    try:
        # Every `int` of the rules is exact as a float, and the pack refuses a float that is not one.
        return list(tokens("", json.loads(line.decode(), parse_int=float, object_pairs_hook=tuple), 0))
    except (ValueError, RecursionError):
        return []


if __name__ == "__main__":
    script = Path(sys.argv[1]).read_bytes().removeprefix(codecs.BOM_UTF8)
    for line_number, line in enumerate(script.split(b"\n"), 1):
        if line.strip(b" \t\r"):
            found = tokens_of(line)
            sys.stdout.buffer.write(struct.pack("<2Q", line_number, len(found)) + b"".join(found))
