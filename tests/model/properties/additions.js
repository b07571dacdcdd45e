import { Dice } from "../generator/dice.js";
import { compare, literal } from "../generator/expressions.js";
import { printPack } from "../generator/print-pack.js";
import { answer, compile } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { INT, TEXT } from "../types.js";

const fact = (name, type) => ({ kind: "fact", name, type, keys: [] });
const read = (stat) => ({ op: "read", stat, keys: [] });
const line = (text, priority = 0, when = undefined) => ({ parts: [literal(TEXT, text)], priority, when });

const ROLL = { op: "add", place: read("added-total"), value: { op: "random", low: literal(INT, 1), high: literal(INT, 6) } };
const SPEAK = { op: "set", place: read("added-words"), value: { op: "call", name: "added-talk", args: {}, order: [] } };
const UNSAID = line("unsaid", 9, compare("<", read("added-total"), literal(INT, 0)));

/** Those whose place in the file means nothing. */
const MOVABLE = ["event", "action", "routine", "outcome", "decision", "def", "lines", "barks", "display", "table"];

function withLine(declaration) {
  // The added line reads a fact, which lines that serve behind the wall may not.
  if (declaration.kind === "lines" && !(declaration.pov || declaration.walled || declaration.stateless)) return { ...declaration, lines: [UNSAID, ...declaration.lines] };
  const speaks = ["event", "action", "every", "threshold"].includes(declaration.kind) && !declaration.implied;
  return speaks ? { ...declaration, body: [SPEAK, ...declaration.body] } : declaration;
}

/** Adds a rolling rule on every event and outcome, makes the old rules say a new line first, and moves what can move. */
function enlarged({ declarations }, dice) {
  const triggers = declarations.filter(({ kind }) => ["event", "action", "outcome"].includes(kind));
  const result = declarations.filter(({ kind }) => !MOVABLE.includes(kind)).map(withLine);
  const scattered = [
    ...declarations.filter(({ kind }) => MOVABLE.includes(kind)).map(withLine),
    ...triggers.map(({ name }) => ({ kind: "on", id: `added-on-${name}`, trigger: name, body: [ROLL] })),
    { kind: "event", name: "added-event", params: [], body: [ROLL] },
    { kind: "lines", name: "added-talk", params: [], lines: [line("a"), line("b"), line("c")] },
    fact("added-total", INT),
    fact("added-words", TEXT),
  ];
  for (const declaration of scattered) result.splice(dice.int(0, result.length), 0, declaration);
  return { declarations: result };
}

export const additions = {
  claim: "adding or moving an unrelated rule or line changes no roll",
  needs: ["rolls beside added rules", "total of added rolls"],
  check(trial, count) {
    const source = printPack(enlarged(trial.pack, new Dice(trial.seed)));
    const [before, after] = [trial.start(), compile(source).pack.world(trial.seed)];
    for (const line of [...trial.script, ...trial.inspection]) {
      expectSame("output beside added rules", answer(after, line), answer(before, line), { line, source });
    }
    count("rolls beside added rules", trial.model.counts.rolls ?? 0);
    count("total of added rolls", after.get("added-total"));
  },
};
