import ctypes
import os
import sys
from pathlib import Path

from tagalong import Pack, TagalongError

try:
    _, pack, script = sys.argv
except ValueError:
    sys.exit("usage: play PACK.wasm SCRIPT.jsonl")

# The conformance suite may ask for a floating-point mode.
mode = os.environ.get("FLOAT_MODE", "").encode()
if mode:
    ctypes.CDLL("libmodes.so").enter_float_mode(mode)
try:
    lines = Pack.from_file(pack).world().play_script(Path(script).read_bytes().decode())
except (OSError, UnicodeDecodeError, TagalongError) as error:
    sys.exit(f"error: {error}")
if mode:
    ctypes.CDLL("libmodes.so").leave_float_mode(mode)
sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
