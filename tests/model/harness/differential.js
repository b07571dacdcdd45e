import { isDeepStrictEqual } from "node:util";
import { generatePack } from "../generator/pack.js";
import { generateScript, inspectionLines } from "../generator/script.js";
import { Failure } from "../interpreter/arithmetic.js";
import { play } from "../interpreter/script.js";
import { World } from "../interpreter/world.js";
import { Rejected, TagalongError, answer, compile } from "./compiled.js";

/** A pack and a script. A rare pack cannot start, as a bound on a starting value fails; another takes its place. */
export function generateCase(seed, options) {
  for (let packSeed = seed; ; packSeed += 1e9) {
    const { pack, draft } = generatePack(packSeed, options);
    try {
      return { seed, pack, draft, ...generateScript(draft, pack, seed) };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
}

function* linesOf(script, model) {
  yield* script;
  yield* inspectionLines(model);
}

/**
 * Plays a script, then reads the whole state, in the model and in the compiled pack.
 * Returns counts of what happened, and the first `difference` if there is one.
 */
export function compare({ seed, pack, script }) {
  let world;
  try {
    world = compile(pack).world(seed);
  } catch (error) {
    if (!(error instanceof Rejected || error instanceof TagalongError)) throw error;
    return { counts: {}, difference: { rejected: error.message, codes: error.codes ?? [error.code], script: [] } };
  }
  const model = new World(pack, seed);
  const played = [];
  for (const line of linesOf(script, model)) {
    const expected = play(model, line);
    if (expected === null) continue;
    const actual = answer(world, line);
    if (!isDeepStrictEqual(actual, expected)) {
      return { counts: model.counts, difference: { line, expected, actual, script: [...played, line] } };
    }
    if (played.length < script.length) played.push(line);
    model.count("lines compared");
    model.count("outcomes compared", expected.outcomes?.length ?? 0);
  }
  return { counts: model.counts };
}

export function addCounts(totals, counts) {
  for (const [what, times] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + times;
}
