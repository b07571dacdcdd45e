// What a writer does between releases. None of it needs a `was` or a `retired`.

import { withReplies } from "../../interpreter/barks.js";
import { TEXT } from "../../types.js";
import { literal } from "../expressions.js";
import { mentions } from "../tree.js";

const linesOf = (editor, ...kinds) => editor.all(...kinds).flatMap(({ lines }) => withReplies(lines));

function reword(editor) {
  for (const line of editor.subset(linesOf(editor, "barks", "lines").filter(({ id }) => id))) {
    line.parts = line.parts.with(0, literal(TEXT, `${editor.fresh("Reworded")} `));
    editor.note("line reworded");
  }
}

function reorder(editor) {
  for (const set of editor.all("barks", "lines")) set.lines = editor.shuffled(set.lines);
  for (const line of linesOf(editor, "barks")) line.replies = editor.shuffled(line.replies);
  editor.note("lines reordered");
}

function removeLines(editor) {
  const rules = editor.declarations.filter(({ kind }) => kind !== "barks");
  const stays = (line) => editor.chance(0.6) || withReplies([line]).some(({ id }) => mentions(rules, id));
  for (const set of editor.all("barks")) set.lines = set.lines.filter((line, index) => index === 0 || stays(line));
  for (const line of linesOf(editor, "barks")) line.replies = line.replies.filter(stays);
  editor.note("lines removed");
}

function changeRests(editor) {
  for (const line of editor.subset(linesOf(editor, "barks"), 0.3)) {
    Object.assign(line, { once: editor.chance(0.4), cooldown: editor.maybe(0.5, () => editor.int(1, 20)) });
    editor.note("line's `once=` or `cooldown=` changed");
  }
}

export const REWRITES = [reword, reorder, removeLines, changeRests];
