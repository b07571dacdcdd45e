"""endless.py PACK.wasm OUTPUT.wasm: copies a component or core module, with a `digest` that calls itself for ever.

The compiler refuses recursion, so the tests of the C hosts get theirs by overwriting a function in place.
"""

import io
import sys
from pathlib import Path

CORE_HEADER = b"\0asm\1\0\0\0"
DIGEST = b"tagalong:pack/game@1.0.0#digest"
CODE_SECTION = 10
FUNCTION_EXPORT = b"\0"
CALL, NOP, END = b"\x10", b"\x01", b"\x0b"
# These 200 locals make each frame large, so that counting frames is not enough to protect a small stack.
LOCALS = b"\x01\xc8\x01\x7e"


def read_number(stream: io.BytesIO) -> int:
    """Reads unsigned LEB128."""
    number = shift = 0
    while True:
        [byte] = stream.read(1)
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return number


def with_endless_digest(pack: bytes) -> bytes:
    stream = io.BytesIO(pack)
    export = bytes([len(DIGEST)]) + DIGEST + FUNCTION_EXPORT
    index_start = stream.seek(pack.index(export) + len(export))
    index = read_number(stream)
    call = LOCALS + CALL + pack[index_start : stream.tell()]

    stream.seek(pack.index(CORE_HEADER) + len(CORE_HEADER))
    while stream.read(1)[0] != CODE_SECTION:
        stream.seek(read_number(stream), io.SEEK_CUR)
    _section_size, _function_count = read_number(stream), read_number(stream)
    # A pack imports nothing, so a function's index is the position of its body.
    for _ in range(index):
        stream.seek(read_number(stream), io.SEEK_CUR)
    size = read_number(stream)
    if len(call) >= size:
        raise ValueError("`digest` is too short to hold the call")
    stream.write(call.ljust(size - 1, NOP) + END)
    return stream.getvalue()


if __name__ == "__main__":
    _, source, output = sys.argv
    Path(output).write_bytes(with_endless_digest(Path(source).read_bytes()))
