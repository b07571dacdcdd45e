import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Trial } from "./harness/trial.js";
import * as properties from "./properties/index.js";

const PACKS = 120;
/** These build packs of their own, or make many calls. */
const FEWER_PACKS = {
  addOns: 18, additions: 20, against: 15, barks: 80, decimals: 10, edits: 28, effects: 40, formatting: 20, harmless: 12, languages: 12, leaks: 40,
  merges: 12, naming: 49, numerals: 10, patches: 15, rehearsals: 30, renames: 12, rewrites: 15, twins: 45, vouching: 12, wall: 60, weights: 10,
};

/** Properties that want the same kind of pack share its trials, so that each is built once. */
const shared = new Map();

function trialFor(seed, { generate }) {
  if (!shared.has(generate)) shared.set(generate, []);
  return (shared.get(generate)[seed] ??= Trial.generate(seed, generate));
}

for (const [name, property] of Object.entries(properties)) {
  test(property.claim, () => {
    const totals = {};
    for (let seed = 0; seed < (FEWER_PACKS[name] ?? PACKS); seed++) {
      const disagreement = trialFor(seed, property).check(property, totals);
      if (disagreement) assert.fail(`${inspect(disagreement, { depth: 6 })}\nTo shrink it: node soak.js ${seed} 1 --only ${name} --shrink`);
    }
    assert.deepEqual(property.needs.filter((what) => !totals[what]), [], "these never happened, so the packs show too little");
  });
}
