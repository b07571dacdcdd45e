import { declareDisplays } from "./barks.js";
import { Draft } from "./draft.js";
import { declareFormulas } from "./formulas.js";
import { refreshMadeEnums } from "./made-enums.js";
import { declareRules } from "./rules.js";
import { declareSpares } from "./spares.js";
import { declareState } from "./state.js";

/** These give an enum its order, which the types already made depend on. */
const ORDERED = ["tag", "ability", "unlock"];

export const EDITABLE = { editable: true };

/**
 * A random well-typed pack, as `{ declarations }` in source order.
 * With `leak` above 0, some code behind the knowledge wall reads what it may not. An `editable` pack has spare parts for edits to remove.
 */
export function generatePack(seed, { leak = 0, editable = false } = {}) {
  const draft = new Draft(seed);
  draft.editable = editable;
  declareState(draft);
  draft.leak = leak;
  declareFormulas(draft);
  declareRules(draft);
  declareDisplays(draft);
  if (editable) declareSpares(draft);

  const ordered = draft.all(...ORDERED);
  const declarations = draft.shuffled(draft.declarations).map((each) => (ORDERED.includes(each.kind) ? ordered.shift() : each));
  for (const declaration of declarations) declaration.written = draft.pick(["extended", "overridden", ...Array(8).fill("whole")]);
  refreshMadeEnums(declarations);
  return { declarations };
}
