import sys
from pathlib import Path

from tagalong import Pack, TagalongError

try:
    _, pack, script = sys.argv
except ValueError:
    sys.exit("usage: play PACK.wasm SCRIPT.jsonl")
try:
    lines = Pack.from_file(pack).world().play_script(Path(script).read_bytes().decode())
except (OSError, UnicodeDecodeError, TagalongError) as error:
    sys.exit(f"error: {error}")
sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
