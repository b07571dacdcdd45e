// Edits that change the meaning of nothing that was there.

import { INT, hasComputedBound } from "../../types.js";
import { literal } from "../expressions.js";

function addComment(editor) {
  editor.insert({ kind: "comment", text: editor.fresh("a remark, number ") });
  editor.note("comment");
}

/** The others have an order that rules can see. */
const MOVABLE = ["event", "action", "routine", "outcome", "decision", "def", "lines", "barks", "display", "table", "curve", "const", "enum", "record", "stat", "fact"];

function moveDeclaration(editor) {
  const declaration = editor.pick(editor.all(...MOVABLE).filter((each) => !hasComputedBound(each)));
  editor.remove(declaration);
  editor.insert(declaration);
  editor.note("declaration moved");
}

function addUnrelatedRule(editor) {
  const tally = { kind: "fact", name: editor.fresh("tally"), type: INT, keys: [] };
  const roll = { op: "random", type: INT, low: literal(INT, 1), high: literal(INT, 6) };
  const body = [{ op: "add", place: { op: "read", type: INT, stat: tally.name, keys: [] }, value: roll }];
  const { name, params } = editor.pick(editor.used("event", "action"));
  editor.insert(tally);
  editor.insert({ kind: "on", id: editor.fresh("rule"), trigger: name, params, body });
  editor.note("unrelated rule");
}

function respellBound(editor) {
  const bound = editor.pick(editor.all("stat", "fact").flatMap(({ min, max }) => [min, max]).filter((each) => each?.op === "literal"));
  if (!bound) return;
  bound.spelling = `${bound.value + 7} - 7`;
  editor.note("constant bound respelled");
}

export const HARMLESS = [addComment, moveDeclaration, moveDeclaration, addUnrelatedRule, respellBound];
