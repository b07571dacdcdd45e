"""The language server, given the URIs that Visual Studio Code sends, such as `file:///c%3A/...`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pytest

from system import Running, editor_uri, started

RULES = '// Zoë\r\ndef (int)twice "2 * gold"\r\n'
ON_GOLD = {"line": 1, "character": 21}


class Editor:
    def __init__(self, server: Running) -> None:
        self.server = server

    def tell(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.send(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def messages(self) -> Iterator[Any]:
        while header := self.server.output.readline():
            self.server.output.readline()
            yield json.loads(self.server.output.read(int(header.split(b":")[1])))

    def ask(self, method: str, params: object) -> Any:
        self.tell(method, params, id=method)
        return next(message["result"] for message in self.messages() if message.get("id") == method)

    def open(self, file: Path, text: str) -> Any:
        """Gives the first diagnostics that follow."""
        document = {"uri": editor_uri(file), "languageId": "tagalong", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})
        return next(each["params"] for each in self.messages() if each.get("method", "").endswith("Diagnostics"))


@pytest.fixture
def editor(home: Path) -> Iterator[Editor]:
    with started("lsp", at=home) as server:
        editor = Editor(server)
        editor.ask("initialize", {"capabilities": {}, "rootUri": editor_uri(home)})
        editor.tell("initialized", {})
        yield editor


@pytest.mark.parametrize("is_on_disk", [True, False])
def test_unsaved_text_is_checked_under_the_editors_own_uri(editor: Editor, pack: Path, is_on_disk: bool) -> None:
    file = pack / "rules/more.kdl"
    file.parent.mkdir()
    if is_on_disk:
        file.touch()
    shown = editor.open(file, RULES)
    assert shown["uri"] == editor_uri(file)
    assert [each["range"]["start"] for each in shown["diagnostics"]] == [{"line": 1, "character": 20}]


def test_a_definition_in_a_closed_file_has_a_uri_that_the_editor_can_open(editor: Editor, pack: Path) -> None:
    (pack / "gold.kdl").write_bytes(b"\r\nfact (int)gold\r\n")
    (pack / "more.kdl").write_bytes(RULES.encode())
    assert editor.open(pack / "more.kdl", RULES)["diagnostics"] == []
    place = {"textDocument": {"uri": editor_uri(pack / "more.kdl")}, "position": ON_GOLD}
    found = editor.ask("textDocument/definition", place)
    assert unquote(found["uri"]).lower() == unquote(editor_uri(pack / "gold.kdl")).lower()
    assert found["range"]["start"]["line"] == 1
