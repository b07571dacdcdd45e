import assert from "node:assert/strict";
import test from "node:test";

import { ErrorCodes } from "vscode-jsonrpc/node";

import { Editor, PACK } from "./editor.js";

const RULES = `${PACK}stat (int)größe max=9 /* 😀 */
tag party
lines cry (actor)who { line "木 {who.größe}" }
on refused when="any(c.größe > 1 for c in party)" {
    each c in=party { add c.größe -1 }
}
`;
const AT_A_PLACE = ["completion", "hover", "definition", "references", "prepareRename"];

const askAll = (editor, uri, position) =>
  Promise.all(AT_A_PLACE.map((method) => editor.request(`textDocument/${method}`, { textDocument: { uri }, position, context: { includeDeclaration: true, triggerKind: 1 } })));

test("the server announces each feature", async (t) => {
  const { capabilities } = await Editor.start(t, { "pack.kdl": PACK });
  const features = ["completion", "hover", "definition", "references", "rename", "documentFormatting", "codeAction", "documentSymbol"];
  assert.deepEqual(features.filter((feature) => !capabilities[`${feature}Provider`]), []);
});

test("every request is answered after each keystroke of a pack", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": "" }, "\r\n");
  let typed = "";
  for (const character of RULES) {
    typed += character;
    await editor.type("pack.kdl", typed);
    const lines = typed.split("\n");
    await askAll(editor, editor.uri("pack.kdl"), { line: lines.length - 1, character: lines.at(-1).length });
  }
  assert.deepEqual(editor.marks("pack.kdl"), ["unused: cry"]);
});

test("places outside the text, inside a character or in an unknown file find no name", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": RULES });
  const [uri, { position }] = [editor.uri("pack.kdl"), editor.at("pack.kdl", "‸😀")];
  const places = [
    [uri, { line: 999, character: 0 }],
    [uri, { line: 1, character: 999 }],
    [uri, { ...position, character: position.character + 1 }],
    [editor.uri("absent.kdl"), position],
    ["untitled:Untitled-1", position],
  ];
  for (const place of places) assert.deepEqual((await askAll(editor, ...place)).slice(1), [null, null, null, null]);
});

test("the server goes on after an unknown or malformed message", async (t) => {
  const editor = await Editor.start(t, { "pack.kdl": RULES });
  await assert.rejects(editor.request("textDocument/colorPresentation", {}), { code: ErrorCodes.MethodNotFound });
  await assert.rejects(editor.request("textDocument/hover", { position: "here" }));
  await editor.notify("textDocument/didChange", { contentChanges: 5 });
  await editor.notify("$/cancelRequest", { id: 999 });
  assert.notEqual(await editor.request("textDocument/hover", editor.at("pack.kdl", "in=pa‸rty")), null);
});
