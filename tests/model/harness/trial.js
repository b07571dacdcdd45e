import { isDeepStrictEqual } from "node:util";
import { generatePack } from "../generator/pack.js";
import { printPack } from "../generator/print-pack.js";
import { generateScript, inspectionLines } from "../generator/script.js";
import { Failure } from "../interpreter/arithmetic.js";
import { play } from "../interpreter/script.js";
import { World } from "../interpreter/world.js";
import { Rejected, TagalongError, compile } from "./compiled.js";

/** A property does not hold. Shrinking keeps the `kind`, so that it does not wander to another fault. */
class Disagreement {
  constructor(kind, details) {
    Object.assign(this, { kind, ...details });
  }
}

export function expectSame(what, actual, expected, details) {
  if (isDeepStrictEqual(actual, expected)) return;
  const codes = [expected, actual].map((output) => output?.error?.code).filter(Boolean);
  throw new Disagreement([what, ...codes].join(", "), { ...details, expected, actual });
}

/** A pack and a script, as the model has played it. It is built once for all properties. */
export class Trial {
  #build;

  /** Each step is a script `line` with the model's `output`; `model` is the world after the last. */
  constructor(seed, pack, { model, steps }) {
    Object.assign(this, { seed, pack, model, steps, script: steps.map(({ line }) => line), source: printPack(pack) });
  }

  static generate(seed, options) {
    // A rare pack cannot start, as a bound on a starting value fails. Another takes its place.
    for (let packSeed = seed; ; packSeed += 1e9) {
      const pack = generatePack(packSeed, options);
      try {
        return new Trial(seed, pack, generateScript(new World(pack, seed), seed));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
      }
    }
  }

  static replay({ seed, pack, script }) {
    const model = new World(pack, seed);
    const steps = script.map((line) => ({ line, output: play(model, line) })).filter(({ output }) => output !== null);
    return new Trial(seed, pack, { model, steps });
  }

  get build() {
    return (this.#build ??= compile(this.source));
  }

  /** Lines that read the whole state after the script. */
  get inspection() {
    return inspectionLines(this.model);
  }

  start(seed = this.seed) {
    return this.build.pack.world(seed);
  }

  /** The first disagreement, if any. The property adds what it saw to `totals`. */
  check(property, totals = {}) {
    try {
      property.check(this, (what, times = 1) => (totals[what] = (totals[what] ?? 0) + times));
      return undefined;
    } catch (error) {
      if (error instanceof Disagreement) return error;
      const { message, source, addOns } = error;
      if (error instanceof Rejected) return new Disagreement(`rejected, ${error.codes[0]}`, { message, source, addOns });
      if (error instanceof TagalongError) return new Disagreement(`thrown, ${error.code}`, { message, addOns });
      throw error;
    }
  }
}
