"""A pack's component is only a wrapper around one core module, which is far cheaper to call from Python."""

from ._error import bad_component

MAGIC = b"\0asm"
LAYER_OFFSET = 6
HEADER_BYTES = 8
CORE_MODULE_SECTION = 1
LONGEST_LEB128 = 5


def core_module(file: bytes) -> bytes:
    """The module inside a component, or `file` itself if it is a core module."""
    if len(file) < HEADER_BYTES or not file.startswith(MAGIC):
        raise bad_component("this is not WebAssembly; `tagalong build` compiles a pack")
    if file[LAYER_OFFSET] == 0:
        return file
    found = None
    position = HEADER_BYTES
    while position < len(file):
        start, end = _section_body(file, position + 1)
        if found is None and file[position] == CORE_MODULE_SECTION:
            found = file[start:end]
        position = end
    if found is None or not found.startswith(MAGIC):
        raise bad_component("the component holds no core module")
    return found


def _section_body(file: bytes, position: int) -> tuple[int, int]:
    size = 0
    for index, byte in enumerate(file[position : position + LONGEST_LEB128]):
        size |= (byte & 0x7F) << 7 * index
        start = position + index + 1
        if byte < 0x80:
            if start + size <= len(file):
                return start, start + size
            break
    raise bad_component("the component is cut short")
