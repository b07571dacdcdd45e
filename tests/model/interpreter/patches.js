import { Failure } from "./arithmetic.js";
import { workQueue } from "./calls.js";
import { frame } from "./frame.js";
import { execute } from "./statements.js";

function runPatch(world, patch) {
  let doomed = [...world.doomed];
  try {
    world.transaction(() => {
      execute(patch.body, frame(world, `patch ${patch.name}`));
      workQueue(world);
      doomed = [...world.doomed];
    });
    world.count("patches run");
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    world.count("patches failed");
    world.outcomes.push({ name: "failed", args: { rule: patch.name } });
  }
  // The actors that a patch despawns stay until the call settles.
  world.doomed = new Set(doomed);
  world.state.patches = [...world.state.patches, patch.name];
}

/** Runs the patches that this world still needs. Returns whether there were any. */
export function runPatches(world) {
  const waiting = world.all("patch").filter(({ name }) => !world.state.patches.includes(name));
  for (const patch of waiting) runPatch(world, patch);
  return waiting.length > 0;
}
