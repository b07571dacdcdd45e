"""A case is a pack, a script for it, and the lines that every host must print."""

import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .hosts import FOLDER, ROOT, TAGALONG, Host, execute

CASES = FOLDER / "conformance/cases"
SAVE = json.dumps({"save": True})

# What a pack is built with, from `hosts/conformance/add-ons`.
ADD_ONS = {"linked": ("nyx", "zed")}

# A longer answer is recorded as its start and its hash.
LONGEST_ANSWER = 600
KEPT_START = 100


def sources() -> dict[str, Path]:
    """Every shipped pack, and the suite's own."""
    files = [*sorted(ROOT.glob("packs/*/pack.kdl")), *sorted(FOLDER.glob("conformance/*/pack.kdl"))]
    return {file.parent.name: file.parent for file in files}


def lines_of(text: str) -> list[str]:
    """Unlike `splitlines`, this leaves alone the separators that JSON allows inside a string."""
    return [line for line in text.split("\n") if line.strip()]


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _number(literal: str) -> int | float:
    number = float(literal)
    is_int = number.is_integer() and abs(number) < 2**53 and repr(number) != "-0.0"
    return int(number) if is_int else number


def _respell(line: str) -> str:
    """JSON has many spellings of one number or string. Values and their order stay as they are."""
    try:
        parsed = json.loads(line, parse_int=_number, parse_float=_number)
    except ValueError:
        return line
    return json.dumps(parsed, ensure_ascii=False, separators=(",", ":"))


def as_recorded(printed: str) -> str:
    answer = _respell(printed)
    if len(answer) <= LONGEST_ANSWER:
        return answer
    digest = hashlib.sha256(answer.encode()).hexdigest()
    return json.dumps({"starts": answer[:KEPT_START], "sha256": digest}, ensure_ascii=False)


@dataclass(frozen=True)
class Case:
    name: str
    source: Path
    built: Path
    """The folder for its compiled forms."""
    records: Path = CASES

    @property
    def component(self) -> Path:
        return self.built / f"{self.name}.wasm"

    @property
    def core(self) -> Path:
        return self.built / f"{self.name}.core.wasm"

    @property
    def script_file(self) -> Path:
        return self.records / f"{self.name}.script.jsonl"

    @property
    def expected_file(self) -> Path:
        return self.records / f"{self.name}.expected.jsonl"

    def script(self) -> list[str]:
        return lines_of(self.script_file.read_text("utf-8"))

    def expected(self) -> list[str]:
        return lines_of(self.expected_file.read_text("utf-8"))

    def build(self) -> None:
        add_ons = [f"--with={FOLDER}/conformance/add-ons/{name}.kdl" for name in ADD_ONS.get(self.name, ())]
        execute([TAGALONG, "build", self.source, *add_ons, "-o", self.component])
        execute([TAGALONG, "build", self.source, *add_ons, "-o", self.core, "--core"])

    def play(self, host: Host, script: list[str]) -> list[str]:
        """In a new process, and so a new world."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "script.jsonl")
            write_lines(file, script)
            return lines_of(host.output(self.component, file))
