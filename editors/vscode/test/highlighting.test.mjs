// Runs the grammar through the tokenizer that VS Code itself uses.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../tagalong.tmLanguage.json")),
}).loadGrammar("source.tagalong");

/** Each token's text and innermost scope. */
function tokenize(source) {
  let state = textmate.INITIAL;
  return source.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes.at(-1).replace(/\.tagalong$/, "")]);
  });
}

function highlights(title, source, expected) {
  test(title, () => {
    const tokens = tokenize(source);
    const found = Object.keys(expected).map((text) => [text, tokens.findLast(([token]) => token === text)?.[1]]);
    assert.deepEqual(Object.fromEntries(found), expected);
  });
}

highlights("a declaration", "override stat (int?)max-größe min=-5 default=none // why", {
  override: "storage.modifier",
  stat: "storage.type",
  "(int?)": "entity.name.type",
  "max-größe": "entity.name.function",
  min: "entity.other.attribute-name",
  5: "constant.numeric",
  none: "constant.language",
  "// why": "comment.line.double-slash",
});

highlights("a quoted expression", 'def (bool)low "mean(c.morale for c in party) ?? 0.5 <= in-debt and self has tag-along"', {
  mean: "entity.name.function",
  morale: "variable.other.property",
  for: "keyword.control",
  "??": "keyword.operator",
  0.5: "constant.numeric",
  "in-debt": "variable.other",
  self: "variable.language",
  "tag-along": "variable.other",
});

highlights("text inside an expression", `event a { emit said words="'{who.name} isn''t in {{it}}'" }`, {
  emit: "keyword.control",
  name: "variable.other.property",
  "''": "constant.character.escape",
  "t in ": "string.quoted.single",
  "{{": "constant.character.escape",
});

highlights("a line and its condition", 'lines a {\n    line "{who.name} can\'t and won\'t" when="who.hp < 2"\n}', {
  name: "variable.other.property",
  " can't and won't": "string.quoted.double",
  "<": "keyword.operator",
});

highlights("barks", 'barks a {\n    line "Hi" { reply "b ?? c" "If not, {d.name}?" }\n}\nevent e { say f a }', {
  barks: "storage.type",
  reply: "keyword.control",
  "??": "keyword.operator",
  "If not, ": "string.quoted.double",
  name: "variable.other.property",
  say: "keyword.control",
});

highlights("a language and display texts", 'language pl sheet="in use"\ndisplay site {\n    end "World\'s end"\n}\ntag a', {
  language: "storage.type",
  "in use": "string.quoted.double",
  display: "storage.type",
  end: "variable.other",
  "World's end": "string.quoted.double",
  tag: "storage.type",
});

highlights("plain text", 'unlock a hint="Win or lose"\nactor b name="Jo and Al"\nconst (text)c "if only"\nscenario "not in 3"', {
  '"Win or lose"': "string.quoted.double",
  "Jo and Al": "string.quoted.double",
  "if only": "string.quoted.double",
  "not in 3": "string.quoted.double",
});

highlights("a keyword counts only at the start of a node", "event a { add who.hp set; run each }\ntable (int)b { value-of 2 }", {
  add: "keyword.control",
  set: "variable.other",
  run: "keyword.control",
  each: "variable.other",
  "value-of": "variable.other",
});

highlights("an add-on", 'pack nyx extends=ember {\n    needs zed path="../in use"; after other\n}\nlibrary party\nprivate def (int)a 1', {
  needs: "keyword.control",
  "../in use": "string.quoted.double",
  after: "keyword.control",
  library: "storage.type",
  private: "storage.modifier",
  def: "storage.type",
});

highlights("another pack's names", 'extend actor zed::zed zed::mood=role::shade\non a { add who.nyx::dread "ember::half(2)"; end::row 1 }', {
  "zed::zed": "entity.name.function",
  "zed::mood": "entity.other.attribute-name",
  role: "entity.name.type",
  "nyx::dread": "variable.other.property",
  ember: "entity.name.type",
  half: "entity.name.function",
  "end::row": "variable.other",
});

highlights("a patch", "extend patch refund { add gold 100 }", { patch: "storage.type", refund: "entity.name.function" });

highlights("a scenario's patch step", 'scenario "a" {\n    patch refund\n}', { patch: "keyword.control", refund: "variable.other" });

highlights("a balance", 'playstyle a {\n    balance "b" above=1 { count won; per fought }\n}', {
  balance: "keyword.control",
  count: "keyword.control",
  per: "keyword.control",
});

highlights("`count` in an expression is still a function", 'def (int)a "count(party) * per"', {
  count: "entity.name.function",
  per: "variable.other",
});

highlights("a continued line and a long expression", 'on a \\\n    if when="""\n    x or\n    y\n    """ { set z #true }', {
  if: "variable.other",
  or: "keyword.control",
  set: "keyword.control",
  "#true": "constant.language",
});

highlights("comments", '/// Docs\n/* a /* b */ c */\n/- event a {\n    add b "}"\n}\ntag d', {
  "/// Docs": "comment.line.documentation",
  " c ": "comment.block",
  "    add b ": "comment.block.slashdash",
  tag: "storage.type",
});

highlights("half-typed text ends with its line", `def (text)a "'{who.\nlines b { line "{\n}\nfact (int)c`, { fact: "storage.type" });

test("no text or comment in a shipped library runs on past its end", () => {
  const libraries = readdirSync(new URL("../../../rules", import.meta.url), { recursive: true }).filter((name) => name.endsWith(".kdl"));
  assert.notEqual(libraries.length, 0);
  for (const name of libraries) {
    const source = read(`../../../rules/${name}`);
    const declarations = tokenize(source).filter(([, scope]) => scope === "storage.type");
    assert.equal(declarations.length, source.match(/^[a-z]/gm).length, name);
  }
});
