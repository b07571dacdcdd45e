import assert from "node:assert/strict";
import test from "node:test";

import { CURSOR, Editor, LINE_ENDINGS, PACK, WIDE } from "./editor.js";

const DECLARATIONS = `${PACK}enum role fighter scout
enum item wood
/// How willing they are to go on.
stat (int)morale
stat (int)max-hp
stat (role)role default=scout
fact (int)gold
record spot (number)east
tag party
event recruit (actor)recruited
routine rest (actor)sleeper { add gold 1 }
outcome joined (actor)newcomer (int)fee
value (int)healing from=party
patch refund { add gold 1 }
`;

// What is being typed, names that must be offered, and names that must not.
const CASES = [
  ["thr‸", "threshold stat", "emit gold"],
  ["stat (‸", "int role spot", "gold"],
  ["stat (int)fear ‸", "min= max= default=", "gold"],
  ["use ‸", "party", "gold"],
  ["on ‸", "recruit joined", "rest gold"],
  ["actor mira ‸", "morale= role=", "gold"],
  ["actor mira role=‸", "fighter scout", "wood"],
  ["actor mira { tags ‸ }", "party", "gold"],
  ["threshold sad for=‸", "party", "gold"],
  ["event a {\n    ‸\n}", "require emit", "threshold"],
  ["event a {\n    emit ‸\n}", "joined", "recruit rest"],
  ["event a {\n    run ‸\n}", "rest", "joined"],
  ["event a {\n    emit joined ‸\n}", "newcomer= fee=", "sleeper="],
  [`event a (actor)who {\n    ${WIDE} add who.‸\n}`, "morale max-hp", "gold east"],
  [`event a (actor)who {\n    ${WIDE} tag who ‸\n}`, "party", "gold"],
  ['event a (actor)who {\n    let cost 1\n    if "‸" {}\n}', "who cost gold count", "sleeper morale"],
  ['event a (actor)who {\n    if "who has ‸" {}\n}', "party", "gold"],
  ['event a (actor)who {\n    if "who.role == role::‸" {}\n}', "fighter scout", "wood"],
  ['def (number)a (spot)place "place.‸"', "east", "morale"],
  ['on recruit when="‸" {}', "recruited", "sleeper"],
  ['action a {\n    add gold "‸"\n}', "self", "sleeper"],
  ['lines a (actor)who {\n    line "é木😀 {who.‸}"\n}', "morale", "gold"],
  ['event a (actor)who {\n    if "gold > 1 and who.‸', "morale", "gold"],
  ['event a (actor)who {\n    if "gold > 1 and wh‸', "who gold", "sleeper"],
  ["// who.‸", "", "morale gold"],
  ['lines a {\n    line "Wait.‸"\n}', "", "morale gold"],
  ['unlock a hint="Win.‸"', "", "morale gold"],
  ["fact (number)a default=0.‸", "", "morale"],
  ["pat‸", "patch checkpoint extend", "emit"],
  ["extend ‸", "enum reactions", "override"],
  ["extend enum ‸", "role item", "gold spot"],
  ["stat (int)fear min=0 ‸", "max= was= allow=", "min= pov="],
  ['def (int)a "1" ‸', "pov= allow= was=", "min="],
  ["lines a ‸", "pov=", "when="],
  ["lines a pov=‸", "#true #false", "gold"],
  ["threshold sad once=#t‸", "#true", "gold"],
  ["tag a allow=‸", "unused never-true divides-by-zero", "syntax gold"],
  ['tag a allow="unused, ‸"', "never-true", "syntax gold"],
  ['lines a {\n    line "Hello." ‸\n}', "when= priority=", "pov= allow="],
  ["enum mood calm {\n    ‸\n}", "was", "emit"],
  ["event a {\n    spawn cub ‸\n}", "like=", "morale="],
  ['event a {\n    require "gold > 0" ‸\n}', "else= was=", "allow="],
  ["ability medic {\n    ‸\n}", "healing", "gold emit then"],
  ["ability medic {\n    healing ‸\n}", "add= percent= times= when=", "min="],
  ['unlock rich when="gold > 9" {\n    ‸\n}', "healing then", "emit"],
  ["decision a {\n    option b {\n        ‸\n    }\n}", "consider then let", "option emit"],
  ['scenario "a" {\n    ‸\n}', "send expect patch emit", "require threshold"],
  ['scenario "a" {\n    patch ‸\n}', "refund", "rest recruit"],
  ['scenario "a" {\n    spawn cub ‸\n}', "like= morale=", "gold="],
  ["playstyle a {\n    ‸\n}", "opening move balance", "send"],
  ["playstyle a {\n    move ‸\n}", "weight= when= each= in=", "steps="],
  ["playstyle a {\n    move {\n        ‸\n    }\n}", "send advance set if each", "emit add expect"],
  ['playstyle a {\n    move {\n        if "gold > 0" { ‸ }\n    }\n}', "send advance", "emit add"],
  ["playstyle a {\n    move { send ‸ }\n}", "recruit", "rest joined"],
  ["playstyle a {\n    move { send recruit ‸ }\n}", "recruited=", "sleeper="],
  ['playstyle a {\n    balance "b" { ‸ }\n}', "count per", "send"],
  ['playstyle a {\n    balance "b" { count ‸ }\n}', "joined refused", "recruit"],
  ['event a (actor)who {\n    if "gold > 1" {\n        add who.‸\n\nfact (int)later', "morale", "gold"],
  ['event a (actor)who {\n    add gold "‸\n\nfact (int)later', "who later", "sleeper"],
  ["event a {\n    ‸", "require emit", "threshold"],
  ["event a {\n    add gold 1\n    ‸\n\nfact (int)later", "emit", "threshold"],
  ["event a {\n\nstat (int)fear ‸", "min= max=", "gold"],
  ['def (int)a "gold +\nevent b (actor)who {\n    add gold ‸\n}', "who gold", "sleeper"],
];

async function complete(editor, typed) {
  const text = `${DECLARATIONS}${typed}\n`;
  await editor.type("pack.kdl", text.replace(CURSOR, ""));
  return (await editor.request("textDocument/completion", editor.at("pack.kdl", text))) ?? [];
}

for (const [endings, ending] of Object.entries(LINE_ENDINGS)) {
  for (const [typed, wanted, unwanted] of CASES) {
    test(`completion at ${JSON.stringify(typed)} (${endings})`, async (t) => {
      const editor = await Editor.start(t, { "pack.kdl": DECLARATIONS }, ending);
      const labels = (await complete(editor, typed)).map(({ label }) => label);
      assert.equal(`${wanted} ${unwanted}`.split(" ").filter((name) => labels.includes(name)).join(" "), wanted);
    });
  }

  test(`a completion replaces the whole hyphenated word, and carries docs (${endings})`, async (t) => {
    const editor = await Editor.start(t, { "pack.kdl": DECLARATIONS }, ending);
    const items = await complete(editor, `def (text)a (actor)who "'é木😀 {who.max-‸}'"`);
    const item = (name) => items.find(({ label }) => label === name);
    assert.equal(item("morale").documentation, "How willing they are to go on.");
    await editor.apply({ changes: { [editor.uri("pack.kdl")]: [item("max-hp").textEdit] } });
    assert.equal(editor.text("pack.kdl"), editor.withEndings(`${DECLARATIONS}def (text)a (actor)who "'é木😀 {who.max-hp}'"\n`));
  });
}

test("completion works in a file that was already half typed when it was opened", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": `${DECLARATIONS}event a (actor)who {\n    add who.` });
  const items = await editor.request("textDocument/completion", editor.at("pack.kdl", "add who.‸"));
  assert.ok(items.some(({ label }) => label === "morale"));
});

test("a keyword, a property and a built-in function carry their docs", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": DECLARATIONS });
  const item = async (typed, name) => (await complete(editor, typed)).find(({ label }) => label === name);
  assert.match((await item("thr‸", "threshold")).documentation, /condition becomes true/);
  assert.match((await item("lines a ‸", "pov=")).documentation, /what one actor/);
  assert.equal((await item('def (int)a "cl‸"', "clamp")).detail, "clamp(x, low, high)");
});

test("completing a flag replaces the `#` that was typed", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": DECLARATIONS });
  const { textEdit } = (await complete(editor, "ability a stacks=#t‸")).find(({ label }) => label === "#true");
  await editor.apply({ changes: { [editor.uri("pack.kdl")]: [textEdit] } });
  assert.equal(editor.text("pack.kdl"), `${DECLARATIONS}ability a stacks=#true\n`);
});
