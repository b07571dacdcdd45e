import { answer } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

export const transactions = {
  claim: "a failed call, a preview and a query leave the digest as it was, and a preview gives what sending gives",
  needs: ["failed calls", "previews", "queries", "calls that changed the digest"],
  check(trial, count) {
    const world = trial.start();
    for (const line of trial.script) {
      const before = world.digest();
      const foreseen = line.send && answer(world, { preview: line.send, args: line.args });
      expectSame("digest after preview", world.digest(), before, { line });
      const output = answer(world, line);
      if (foreseen) expectSame("preview", foreseen, output, { line });
      if (foreseen || line.preview) count("previews");
      if (output.error) count("failed calls");
      if ("value" in output) count("queries");
      if (!output.outcomes || line.preview) expectSame("digest", world.digest(), before, { line, output });
      else if (world.digest() !== before) count("calls that changed the digest");
    }
  },
};
