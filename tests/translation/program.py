"""Runs `tagalong` on a pack in a folder."""

import json
import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
TAGALONG = os.environ.get("TAGALONG", str(HERE.parent.parent / "target/debug/tagalong"))
# Seconds. Only a hang takes this long.
PATIENCE = 60


def run(*command, stdin=""):
    return subprocess.run(list(map(str, command)), input=stdin, capture_output=True, encoding="utf-8", timeout=PATIENCE)


def output_of(*command, stdin=""):
    result = run(*command, stdin=stdin)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


class Pack:
    def __init__(self, folder, rules):
        self.folder = folder
        self.path = folder / "pack.kdl"
        self.path.write_text(f'pack sample version="1.0.0"\n{rules}\n', encoding="utf-8")

    def edit(self, old, new):
        text = self.path.read_text(encoding="utf-8")
        assert old in text
        self.path.write_text(text.replace(old, new), encoding="utf-8")

    def add_language(self, language, file):
        with self.path.open("a", encoding="utf-8") as rules:
            rules.write(f'language {language} from="{file.name}"\n')

    def export_command(self, language, file):
        return [TAGALONG, "text", "export", self.path, "--language", language, "-o", file]

    def export(self, language, file):
        output_of(*self.export_command(language, file))

    def errors(self):
        printed = json_lines(run(TAGALONG, "check", self.path, "--format", "json").stdout)
        return [line for line in printed if line.get("severity") == "error"]

    def play(self, script):
        stdin = "".join(json.dumps(line) + "\n" for line in script)
        printed = json_lines(output_of(TAGALONG, "run", self.path, "--script", "-", "--format", "json", stdin=stdin))
        return [line for line in printed if "severity" not in line]
