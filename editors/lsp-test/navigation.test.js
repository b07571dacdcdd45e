import assert from "node:assert/strict";
import test from "node:test";

import { CURSOR, Editor, LINE_ENDINGS, PACK, WIDE } from "./editor.js";

const FILES = {
  "rules.kdl": `${WIDE} event cheer (actor)who (int)boost {
    ${WIDE} require "who.morale < most and who has party" else=content
    ${WIDE} let gain "boost * price[scout]"
    ${WIDE} add who.morale gain
    ${WIDE} emit cheered target=who words="'😀 morale {who.morale}'"
}
${WIDE} on cheer when="boost > 1" { run rest sleeper=who }
${WIDE} on cheered when="target.role == role::scout" { tag target party }
routine rest (actor)sleeper { add sleeper.morale 1 }
reactions approval by=role changes=morale among=party { trigger fighter scout; cheer 1 2 }
scenario "cheering" { send cheer who=mira boost=1; expect cheered target=mira; check "mira.morale > 5" }
`,
  "pack.kdl": `${PACK}/// How willing they are to go on.
stat (int)morale min=0 max=100
enum role fighter scout
stat (role)role default=scout
const (int)most 90
tag party
actor mira morale=5 { tags party }
outcome cheered (actor)target (text)words
table (int)price rows=role { role coins; fighter 1; scout 2 }
`,
};

const DEFINITIONS = {
  "who.mor‸ale <": "pack.kdl:3 morale",
  "{who.‸morale}": "pack.kdl:3 morale",
  "changes=morale‸": "pack.kdl:3 morale",
  "< m‸ost": "pack.kdl:6 most",
  "has p‸arty": "pack.kdl:7 party",
  "pr‸ice[": "pack.kdl:10 price",
  "[sc‸out]": "pack.kdl:4 scout",
  "== ro‸le::": "pack.kdl:4 role",
  "target.ro‸le": "pack.kdl:5 role",
  "trigger fi‸ghter": "pack.kdl:4 fighter",
  "emit ch‸eered": "pack.kdl:9 cheered",
  "tar‸get=who": "pack.kdl:9 target",
  "who=mi‸ra": "pack.kdl:8 mira",
  "morale ga‸in": "rules.kdl:3 gain",
  "bo‸ost > 1": "rules.kdl:1 boost",
  "run re‸st": "rules.kdl:9 rest",
  "; ch‸eer 1 2": "rules.kdl:1 cheer",
};

const references = async (editor, at, includeDeclaration) =>
  (await editor.request("textDocument/references", { ...at, context: { includeDeclaration } })).map((found) => editor.describe(found)).sort();

for (const [endings, ending] of Object.entries(LINE_ENDINGS)) {
  test(`each kind of name leads to its definition (${endings})`, async (t) => {
    const editor = await Editor.start(t, FILES, ending);
    const found = {};
    for (const piece of Object.keys(DEFINITIONS)) {
      const location = await editor.request("textDocument/definition", editor.at("rules.kdl", piece));
      found[piece] = location && editor.describe(location);
    }
    assert.deepEqual(found, DEFINITIONS);
  });

  test(`hover shows a stat's range and docs, and nothing for plain text (${endings})`, async (t) => {
    const editor = await Editor.start(t, FILES, ending);
    const { contents, range } = await editor.request("textDocument/hover", editor.at("rules.kdl", "{who.mor‸ale}"));
    assert.match(contents.value, /\(int\)morale min=0 max=100[^]*How willing they are to go on\.$/);
    assert.equal(editor.textAt({ uri: editor.uri("rules.kdl"), range }), "morale");
    assert.equal(await editor.request("textDocument/hover", editor.at("rules.kdl", "😀 mor‸ale")), null);
  });

  test(`references span files, expressions and scenarios (${endings})`, async (t) => {
    const editor = await Editor.start(t, FILES, ending);
    const at = editor.at("rules.kdl", "who.mor‸ale <");
    const uses = ["pack.kdl:8", ...[2, 4, 5, 9, 10, 11].map((line) => `rules.kdl:${line}`)].map((place) => `${place} morale`).sort();
    assert.deepEqual(await references(editor, at, false), uses);
    assert.deepEqual(await references(editor, at, true), ["pack.kdl:3 morale", ...uses]);
  });

  for (const piece of ["who.‸morale <", "emit ‸cheered", "on ‸cheer ", "[‸scout]", "has ‸party", "‸boost > 1", "‸target=who", "morale ‸gain", "who=‸mira"]) {
    const [name] = piece.split(CURSOR)[1].match(/\w+/);
    test(`renaming \`${name}\` changes every use and no text (${endings})`, async (t) => {
      const editor = await Editor.start(t, FILES, ending);
      const at = editor.at("rules.kdl", piece);
      assert.equal(editor.textAt({ ...at.textDocument, range: await editor.request("textDocument/prepareRename", at) }), name);
      await editor.apply(await editor.request("textDocument/rename", { ...at, newName: "new-größe" }));
      for (const [file, text] of Object.entries(FILES)) {
        assert.equal(editor.text(file), editor.withEndings(text.replace(new RegExp(`(?<!😀 )\\b${name}\\b`, "g"), "new-größe")));
      }
    });
  }
}

test("a rename that would change the pack's meaning is refused", async (t) => {
  const editor = await Editor.start(t, FILES);
  const rename = (piece, newName) => editor.request("textDocument/rename", { ...editor.at("rules.kdl", piece), newName });
  await assert.rejects(rename("< m‸ost", "two words"), /cannot be a name/);
  await assert.rejects(rename("< m‸ost", "and"), /cannot be a name/);
  await assert.rejects(rename("< m‸ost", "mira"), /would break the pack/);
  await assert.rejects(rename("< m‸ost", "boost"), /hide/);
  await editor.type("rules.kdl", `${FILES["rules.kdl"]}def (int)half "most +"\n`);
  await assert.rejects(rename("< m‸ost", "limit"), /errors first/);
});

test("a name that a spreadsheet uses is not renamed without it", async (t) => {
  const pack = `${PACK}enum item wood\ntable (int)price rows=item from="prices.csv"\n`;
  const editor = await Editor.start(t, { "pack.kdl": pack, "prices.csv": "Item,Coins\nWood,2\n" });
  await assert.rejects(editor.request("textDocument/rename", { ...editor.at("pack.kdl", "wo‸od"), newName: "timber" }), /prices\.csv/);
});

test("a library's name can be looked up but not renamed", async (t) => {
  const pack = `${PACK}use party\nextend enum role scout\nextend enum zone camp\ndef (int)spirit player.morale\n`;
  const editor = await Editor.start(t, { "pack.kdl": pack });
  const at = editor.at("pack.kdl", ".mor‸ale");
  assert.match(editor.describe(await editor.request("textDocument/definition", at)), /\.kdl:\d+ morale$/);
  assert.match((await editor.request("textDocument/hover", at)).contents.value, /stat \(int\)morale/);
  await assert.rejects(editor.request("textDocument/rename", { ...at, newName: "mood" }), /cannot be edited/);
});

test("the outline lists a file's declarations", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": FILES["pack.kdl"] });
  const symbols = await editor.request("textDocument/documentSymbol", { textDocument: { uri: editor.uri("pack.kdl") } });
  const listed = symbols.map(({ detail, selectionRange }) => `${detail} ${editor.textAt({ uri: editor.uri("pack.kdl"), range: selectionRange })}`);
  const declared = ["pack game", "stat morale", "enum role", "stat role", "const most", "tag party", "actor mira", "outcome cheered", "table price"];
  assert.deepEqual(listed, declared);
});

for (const halfTyped of ['def (int)a "most +"', 'def (int)a "most +', "event a {", "stat (in"]) {
  test(`names elsewhere still lead to their definitions while \`${halfTyped}\` is half typed`, async (t) => {
    const editor = await Editor.start(t, FILES);
    await editor.type("rules.kdl", `${FILES["rules.kdl"]}${halfTyped}\n`);
    const location = await editor.request("textDocument/definition", editor.at("rules.kdl", "who.mor‸ale <"));
    assert.equal(location && editor.describe(location), "pack.kdl:3 morale");
  });
}
