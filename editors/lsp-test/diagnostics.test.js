import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import test from "node:test";

import { Editor, LINE_ENDINGS, PACK, WIDE } from "./editor.js";

const GOLD = `${PACK}fact (int)gold min=0\n`;

for (const [endings, ending] of Object.entries(LINE_ENDINGS)) {
  test(`a mistake is marked as it is typed, and cleared when mended (${endings})`, async (t) => {
    const editor = await Editor.start(t, { "pack.kdl": GOLD }, ending);
    assert.deepEqual(editor.marks("pack.kdl"), []);
    await editor.type("pack.kdl", `${GOLD}${WIDE} def (text)purse "'😀\\u{e9}\\t{glod}'"\n`);
    assert.deepEqual(editor.marks("pack.kdl"), ["unknown-name: glod"]);
    assert.match(editor.diagnostics("pack.kdl")[0].message, /did you mean `gold`/);
    assert.equal(editor.diagnostics("pack.kdl")[0].severity, 1);
    await editor.type("pack.kdl", GOLD);
    assert.deepEqual(editor.marks("pack.kdl"), []);
  });

  test(`a mistake in an expression of several lines is marked exactly (${endings})`, async (t) => {
    const editor = await Editor.start(t, { "pack.kdl": `${GOLD}def (int)fee """\n    gold +\n    glod\n    """\n` }, ending);
    assert.deepEqual(editor.marks("pack.kdl"), ["unknown-name: glod"]);
  });

  const fixes = [
    ['def (bool)broke "gold = 0"', 'def (bool)broke "gold == 0"', true],
    ["event loot { set gold gold + 5 }", 'event loot { set gold "gold + 5" }', true],
    ["fact (int)debt min=−5", "fact (int)debt min=-5", true],
    ['event a {\n    if "gold > 1" {\n    } else {\n    }\n}', 'event a {\n    if "gold > 1" {\n    }\n    else {\n    }\n}', true],
    ['def (int)fee "glod + 1"', 'def (int)fee "gold + 1"', false],
  ];
  for (const [wrong, right, isCertain] of fixes) {
    test(`a quick fix mends ${JSON.stringify(wrong)} (${endings})`, async (t) => {
      const editor = await Editor.start(t, { "pack.kdl": `${GOLD}${WIDE} ${wrong}\n` }, ending);
      const [textDocument, diagnostics] = [{ uri: editor.uri("pack.kdl") }, editor.diagnostics("pack.kdl")];
      const actionsAt = (start) => editor.request("textDocument/codeAction", { textDocument, range: { start, end: start }, context: { diagnostics } });
      assert.deepEqual(await actionsAt({ line: 0, character: 0 }), []);
      const actions = await actionsAt(diagnostics[0].range.start);
      assert.deepEqual(actions.map(({ kind, isPreferred }) => [kind, isPreferred]), [["quickfix", isCertain]]);
      await editor.apply(actions[0].edit);
      assert.equal(editor.text("pack.kdl"), editor.withEndings(`${GOLD}${WIDE} ${right}\n`));
      assert.deepEqual(editor.marks("pack.kdl"), []);
    });
  }
}

test("characters that only KDL takes for line breaks do not move a mark", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": `${GOLD}/* a\u2028b\u0085c\fd */ def (int)fee glod\n` });
  assert.deepEqual(editor.marks("pack.kdl"), ["unknown-name: glod"]);
});

test("a warning points at the bounds in another file", async (t) => {
  const editor = await Editor.start(t, { "rules/debt.kdl": 'unlock debtor when="gold < 0"\n', "pack.kdl": GOLD });
  const [warning] = editor.diagnostics("rules/debt.kdl");
  assert.deepEqual([warning.code, warning.severity], ["never-true", 2]);
  assert.deepEqual(warning.relatedInformation.map(({ location }) => editor.describe(location)), ["pack.kdl:2 gold"]);
});

test("an unsaved edit marks a file that is not open, until it is discarded", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": GOLD, "shop.kdl": "event buy { add gold -1 }\n" });
  await editor.affecting("shop.kdl", () => editor.type("pack.kdl", PACK));
  assert.deepEqual(editor.marks("shop.kdl"), ["unknown-name: gold"]);
  await editor.affecting("shop.kdl", () => editor.close("pack.kdl"));
  assert.deepEqual(editor.marks("shop.kdl"), []);
});

test("a file that was never saved belongs to its folder's pack", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": GOLD });
  await editor.open("new.kdl", "event buy { add gold cost }\n");
  assert.deepEqual(editor.marks("new.kdl"), ["unknown-name: cost"]);
});

test("lone files in one folder are separate packs", async (t) => {
  const editor = await Editor.start(t, { "a.kdl": GOLD, "b.kdl": `${PACK}def (int)fee gold\n` });
  await editor.open("b.kdl");
  assert.deepEqual([editor.marks("a.kdl"), editor.marks("b.kdl")], [[], ["unknown-name: gold"]]);
});

test("a file from outside the folder is checked as part of the pack that uses it", async (t) => {
  const editor = await Editor.start(t, { "game/pack.kdl": `${GOLD}use "../shop.kdl"\n`, "shop.kdl": "event buy { add gold cost }\n" });
  await editor.open("shop.kdl");
  assert.deepEqual(editor.marks("shop.kdl"), ["unknown-name: cost"]);
});

test("a spreadsheet is checked again when it is saved or deleted", async (t) => {
  const pack = `${PACK}enum item wood\ntable (int)price rows=item from="prices.csv" allow=unused\n`;
  const editor = await Editor.start(t, { "pack.kdl": pack, "prices.csv": "item,coins\nwood,2\n" });
  const report = (type) => editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("prices.csv"), type }] });
  editor.save("prices.csv", "item,coins\nwood,#N/A\n");
  await editor.affecting("prices.csv", () => report(2));
  assert.deepEqual(editor.marks("prices.csv"), ["bad-cell: #N/A"]);
  rmSync(editor.path("prices.csv"));
  await editor.affecting("pack.kdl", () => report(3));
  assert.deepEqual(editor.marks("pack.kdl"), ["unreadable-file: prices.csv"]);
});

for (const unclosed of ["event a {", 'event a {\n    if "gold > 1" {\n}', 'def (int)a "gold +', 'def (int)a """']) {
  test(`${JSON.stringify(unclosed)} hides no mistake in a later declaration or another file`, async (t) => {
    const editor = await Editor.start(t, { "pack.kdl": GOLD, "shop.kdl": "event buy { add gold 1 }\n" });
    editor.save("shop.kdl", "event buy { add gold cost }\n");
    await editor.affecting("shop.kdl", () => editor.type("pack.kdl", `${GOLD}${unclosed}\ndef (int)fee glod\n`));
    await editor.settled();
    assert.deepEqual(editor.diagnostics("pack.kdl").map(({ code }) => code), ["unclosed", "unknown-name"]);
    assert.deepEqual(editor.marks("shop.kdl"), ["unknown-name: cost"]);
  });
}

test("in a folder whose name the editor escapes, a mark stays until its mistake is mended", async (t) => {
  const [pack, shop, wrong] = ["game (copy)/pack.kdl", "game (copy)/shop.kdl", "event buy { add gold cost }\n"];
  const editor = await Editor.start(t, { [pack]: GOLD, [shop]: wrong });
  assert.match(editor.uri(shop), /game%20%28copy%29/);
  const marks = () => editor.settled().then(() => editor.marks(shop));
  assert.deepEqual(await marks(), ["unknown-name: cost"]);
  editor.publishedUris = [];
  await editor.open(shop);
  assert.deepEqual(await marks(), ["unknown-name: cost"]);
  assert.deepEqual(editor.publishedUris, [editor.uri(shop)]);
  await editor.close(shop);
  assert.deepEqual(await marks(), ["unknown-name: cost"]);
  await editor.type(shop, wrong.replace("cost", "1"));
  assert.deepEqual(await marks(), []);
});

test("an open sheet is checked as it is typed", async (t) => {
  const pack = `${PACK}enum item wood\ntable (int)price rows=item from="prices.csv" allow=unused\n`;
  const editor = await Editor.start(t, { "prices.csv": "item,coins\nwood,2\n", "pack.kdl": pack });
  assert.deepEqual(editor.marks("prices.csv"), []);
  await editor.type("prices.csv", "item,coins\nwood,#N/A\n");
  assert.deepEqual(editor.marks("prices.csv"), ["bad-cell: #N/A"]);
});

test("a sheet that no pack reads is not taken for rules", async (t) => {
  const sheet = 'name,"notes\n';
  const editor = await Editor.start(t, { "lone.csv": sheet, "game/pack.kdl": GOLD });
  await editor.open("game/unsaved.csv", sheet);
  assert.deepEqual([editor.marks("lone.csv"), editor.marks("game/unsaved.csv")], [[], []]);
});
