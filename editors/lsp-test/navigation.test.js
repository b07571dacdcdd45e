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

const WORDS = `${PACK}fact (int)gold min=0
tag party
value (int)healing from=party
ability medic { healing percent=5 }
event loot (int)round {
    // Each roll would add to it.
    ${WIDE} add gold "clamp(random(1, 6), round, count(party)) + now"
    add gold "min(1, gold) + (max(1 for c in party) ?? 0)"
}
playstyle greedy { move weight=2 { send loot round=1 } }
`;

const HOVERS = {
  "fa‸ct": /fact \(type\)name[^]*A value that the world has/,
  "m‸in=0": /`min=`: The least that it can be/,
  "per‸cent=": /`percent=`: Totalled/,
  'a‸dd gold "clamp': /add PLACE AMOUNT/,
  "cl‸amp(": /clamp\(x, low, high\)/,
  "ran‸dom(": /random\(low, high\)/,
  "co‸unt(": /count\(x for x in SET\)/,
  "n‸ow": /The current tick/,
  "m‸in(1": /min\(a, b\)/,
  "ro‸und, count": /parameter `round`/,
  "mo‸ve": /Something that this player may do/,
  "wei‸ght=": /`weight=`/,
  "se‸nd": /Sends an event/,
};

for (const [endings, ending] of Object.entries(LINE_ENDINGS)) {
  test(`hover explains keywords, properties and built-in functions (${endings})`, async (t) => {
    const editor = await Editor.start(t, { "pack.kdl": WORDS }, ending);
    const hover = (piece) => editor.request("textDocument/hover", editor.at("pack.kdl", piece));
    for (const [piece, wanted] of Object.entries(HOVERS)) {
      const found = await hover(piece);
      assert.match(found?.contents.value ?? "", wanted, piece);
      assert.equal(editor.textAt({ uri: editor.uri("pack.kdl"), range: found.range }), piece.replace(CURSOR, "").match(/\w+/)[0]);
    }
    assert.equal(await hover("would a‸dd"), null);
  });
}

test("hover and definitions work inside and after a block that is never closed", async (t) => {
  const rules = 'event cheer (actor)who {\n    if "who.morale < most" {\n        add who.morale 1\n\ndef (int)half "floor(most / 2)"\n';
  const editor = await Editor.start(t, { "rules.kdl": rules, "pack.kdl": FILES["pack.kdl"] });
  const request = (method, piece) => editor.request(`textDocument/${method}`, editor.at("rules.kdl", piece));
  assert.equal(editor.describe(await request("definition", "add w‸ho")), "rules.kdl:1 who");
  assert.equal(editor.describe(await request("definition", "(mo‸st")), "pack.kdl:6 most");
  assert.match((await request("hover", "mor‸ale 1")).contents.value, /How willing/);
  assert.match((await request("hover", "d‸ef")).contents.value, /A formula/);
  assert.match((await request("hover", "fl‸oor")).contents.value, /rounded down/);
});

const SHEETS = {
  "prices.csv": 'Role,Coins\nFighter,1\n"scout",2\n',
  "approval.tsv": "trigger\tfighter\tscout\ncheer\t1\t2\n",
  "pack.kdl": `${PACK}enum role fighter scout
stat (role)role default=scout
stat (int)morale
tag party
event cheer
table (int)price rows=role from="prices.csv"
reactions approval by=role changes=morale among=party from="approval.tsv"
`,
};

for (const [endings, ending] of Object.entries(LINE_ENDINGS)) {
  test(`a sheet's row and column names lead to their definitions (${endings})`, async (t) => {
    const editor = await Editor.start(t, SHEETS, ending);
    const definition = async (name, piece) => {
      const location = await editor.request("textDocument/definition", editor.at(name, piece));
      return location && editor.describe(location);
    };
    assert.equal(await definition("prices.csv", "Fi‸ghter"), "pack.kdl:2 fighter");
    assert.equal(await definition("prices.csv", "sc‸out"), "pack.kdl:2 scout");
    assert.equal(await definition("prices.csv", "Co‸ins"), null);
    await editor.open("approval.tsv");
    assert.equal(await definition("approval.tsv", "ch‸eer"), "pack.kdl:6 cheer");
    assert.equal(await definition("approval.tsv", "sc‸out"), "pack.kdl:2 scout");
  });
}

test("a sheet is neither completed nor formatted as rules", async (t) => {
  const editor = await Editor.start(t, { ...SHEETS, "prices.csv": "role,   coins\nfighter,1\nscout,2" });
  const at = editor.at("prices.csv", "fi‸ghter");
  assert.equal(await editor.request("textDocument/completion", at), null);
  assert.equal(await editor.request("textDocument/formatting", { ...at, options: { tabSize: 4, insertSpaces: true } }), null);
});

test("every spelling of a file's URI finds it", async (t) => {
  const editor = await Editor.start(t, FILES);
  const { textDocument, position } = editor.at("rules.kdl", "< m‸ost");
  const uri = textDocument.uri.replace("%28", "(").replace("%29", ")").replace("%C3%A8", "%c3%a8");
  assert.notEqual(uri, textDocument.uri);
  assert.equal(editor.describe(await editor.request("textDocument/definition", { textDocument: { uri }, position })), "pack.kdl:6 most");
});
