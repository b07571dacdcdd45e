// A property has a `claim`; a `check(trial, count)` that throws if the claim is false of that trial; the counts that it
// `needs` to be above 0 for a run to have shown anything; and, if it wants other packs than usual, options to `generate` them.

export { addOns } from "./add-ons.js";
export { additions } from "./additions.js";
export { agreement } from "./agreement.js";
export { barks, rewrites } from "./barks.js";
export { batches } from "./batches.js";
export { decimals } from "./decimals.js";
export { against, edits } from "./edits.js";
export { effects } from "./effects.js";
export { formatting } from "./formatting.js";
export { harmless, renames } from "./harmless.js";
export { languages } from "./languages.js";
export { merges } from "./merges.js";
export { naming } from "./naming.js";
export { numerals } from "./numerals.js";
export { patches } from "./patches.js";
export { rehearsals } from "./rehearsals.js";
export { saves } from "./saves.js";
export { splits } from "./splits.js";
export { transactions } from "./transactions.js";
export { twins } from "./twins.js";
export { vouching } from "./vouching.js";
export { leaks, wall } from "./wall.js";
export { warnings } from "./warnings.js";
export { weights } from "./weights.js";
