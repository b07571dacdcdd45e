import { Draft } from "./draft.js";
import { declareFormulas } from "./formulas.js";
import { declareRules } from "./rules.js";
import { declareState } from "./state.js";

/** These give an enum its order, which the types already made depend on. */
const ORDERED = ["tag", "ability", "unlock"];

/**
 * A random well-typed pack, as `{ declarations }` in source order, and the draft that made it.
 * With `leak` above 0, some code behind the knowledge wall reads what it may not.
 */
export function generatePack(seed, { leak = 0 } = {}) {
  const draft = new Draft(seed);
  declareState(draft);
  draft.leak = leak;
  declareFormulas(draft);
  declareRules(draft);

  const ordered = draft.all(...ORDERED);
  const declarations = draft.shuffled(draft.declarations).map((each) => (ORDERED.includes(each.kind) ? ordered.shift() : each));
  for (const declaration of declarations) declaration.written = draft.pick(["extended", "overridden", ...Array(8).fill("whole")]);
  return { pack: { declarations }, draft };
}
