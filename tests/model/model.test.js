import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Trial } from "./harness/trial.js";
import * as properties from "./properties/index.js";

const PACKS = 150;
/** These build packs of their own, or make many calls. */
const FEWER_PACKS = { additions: 30, formatting: 30, leaks: 60, wall: 60 };

const shared = [];
const trialFor = (seed, { generate }) => (generate ? Trial.generate(seed, generate) : (shared[seed] ??= Trial.generate(seed)));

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
