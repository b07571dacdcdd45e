import { answer } from "../harness/compiled.js";
import { decode, encode } from "../harness/packed.js";
import { expectSame } from "../harness/trial.js";

/** Failures of the rules themselves. A wrong name or a missing argument has no packed form. */
const RULE_FAILURES = ["overflow", "division-by-zero", "out-of-range", "unlisted-actor", "missing-row", "declared-actor", "duplicate-actor"];

const hasPackedForm = ({ line, output }) => !("actors" in line) && (!output.error || RULE_FAILURES.includes(output.error.code));

/** An actor that a preview spawns gives its id back, so the reply must be read before the next spawn. */
const endsBatch = ({ line, output }) => "preview" in line && JSON.stringify(output).includes("#");

export const batches = {
  claim: "a packed batch equals single named calls",
  needs: ["calls batched", "failures within a batch"],
  check(trial, count) {
    const [single, batched] = [trial.start(), trial.start()];
    const steps = trial.steps.filter(hasPackedForm);
    let batch = [];
    for (const step of steps) {
      batch.push({ line: step.line, numbers: encode(single, step.line), output: answer(single, step.line) });
      if (step !== steps.at(-1) && !endsBatch(step)) continue;
      const outputs = decode(batched, batch.map(({ line }) => line), batched.run(batch.flatMap(({ numbers }) => numbers)));
      batch.forEach(({ line, output }, index) => expectSame("batched output", outputs[index], output, { line }));
      expectSame("digest after batch", batched.digest(), single.digest());
      count("calls batched", batch.length);
      count("failures within a batch", outputs.filter(({ error }) => error).length);
      batch = [];
    }
  },
};
