import { answer } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { play } from "../interpreter/script.js";

export const agreement = {
  claim: "compiled packs and the interpreter agree on every outcome and the final state",
  needs: [
    "outcomes compared", "final values compared", "refusals", "on rules run", "every rules run", "routines run", "timers run",
    "timers cancelled", "thresholds fired", "thresholds rearmed", "unlocks earned", "decisions made", "modifiers applied",
    "reactions by stat", "reactions by tag", "reactions by actor", "rolls", "lines said", "spawns", "despawns", "writes clamped",
    "failures within advance", "errors: overflow", "errors: division-by-zero", "rolls of routines behind the wall", "handles shown",
  ],
  check(trial, count) {
    const world = trial.start();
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
