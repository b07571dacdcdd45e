import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { Editor, LINE_ENDINGS, PACK } from "./editor.js";

const UNTIDY = `${PACK}enum item  wood größe\ntable (int)price rows=item {\nitem coins\n\twood 2\n größe 100\n} // é木😀`;
const TIDY = `${PACK}enum item wood größe\ntable (int)price rows=item {\n    item   coins\n    wood       2\n    größe    100\n} // é木😀\n`;

const format = (editor) =>
  editor.request("textDocument/formatting", { textDocument: { uri: editor.uri("pack.kdl") }, options: { tabSize: 4, insertSpaces: true } });

for (const [endings, ending] of Object.entries(LINE_ENDINGS)) {
  test(`formatting agrees with the command line, and is then done (${endings})`, async (t) => {
    const editor = await Editor.start(t, { "pack.kdl": UNTIDY }, ending);
    await editor.apply({ changes: { [editor.uri("pack.kdl")]: await format(editor) } });
    assert.equal(editor.text("pack.kdl"), editor.withEndings(TIDY));
    assert.equal(editor.run("fmt", "pack.kdl").status, 0);
    assert.equal(readFileSync(editor.path("pack.kdl"), "utf8"), editor.text("pack.kdl"));
    assert.deepEqual(await format(editor), []);
  });
}

test("a half-typed file is not formatted", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": `${UNTIDY}\nevent   a {` });
  assert.equal(await format(editor), null);
});
