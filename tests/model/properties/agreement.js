import { answer } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { flagFacts } from "../interpreter/flags.js";
import { play } from "../interpreter/script.js";

/** Only the tables that need flags have them, and they follow all that is declared. */
export function expectFlags(pack, { manifest }, details) {
  const declared = pack.declarations.filter(({ kind }) => kind === "stat" || kind === "fact").length;
  const namesOf = (facts) => facts.map(({ name }) => name).sort();
  expectSame("facts of flags", namesOf(manifest.state.slice(declared)), namesOf(flagFacts(pack)), details);
}

export const agreement = {
  claim: "compiled packs and the interpreter agree on every outcome and the final state",
  needs: [
    "outcomes compared", "final values compared", "refusals", "on rules run", "every rules run", "routines run", "timers run",
    "timers cancelled", "thresholds fired", "thresholds rearmed", "unlocks earned", "decisions made", "modifiers applied",
    "reactions by stat", "reactions by tag", "reactions by actor", "rolls", "lines said", "spawns", "despawns", "writes clamped",
    "failures within advance", "errors: overflow", "errors: division-by-zero", "rolls of routines behind the wall", "handles shown",
    "progress towards a `<=`", "rows stopped by `once=`", "flags read as true", "flags read as false", "bare rows that meant an earlier table",
    "rules on rows run", "rows queued by an expression", "errors: missing-row", "display texts shown", "replies said",
    ...["int", "bands", "pairs"].flatMap((sort) => [`cells in tables of ${sort}`, `gaps in tables of ${sort}`]),
    ...["stat", "optional stat", "actor", "tag"].map((sort) => `reactions by ${sort} in long tables`),
  ],
  check(trial, count) {
    const world = trial.start();
    expectFlags(trial.pack, world);
    for (const { line, output } of trial.steps) {
      expectSame("output", answer(world, line), output, { line });
      count("script lines compared");
      count("outcomes compared", output.outcomes?.length ?? 0);
    }
    const { inspection, model } = trial;
    for (const line of inspection) expectSame("final state", answer(world, line), play(model, line), { line });
    count("final values compared", inspection.length);
    for (const [what, times] of Object.entries(model.counts)) count(what, times);
  },
};
