import { printPack } from "../generator/print-pack.js";
import { generateScript, inspectionLines, strainingLines } from "../generator/script.js";
import { Failure } from "../interpreter/arithmetic.js";
import { load } from "../interpreter/loading.js";
import { play } from "../interpreter/script.js";
import { World } from "../interpreter/world.js";
import { TagalongError, answer, compile } from "./compiled.js";
import { Trial, expectSame } from "./trial.js";

/** An edit may make a bound fail on a starting value, and such a pack has no games. */
export function canStart(pack) {
  try {
    return Boolean(new World(pack, 0));
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

export function release(pack) {
  const source = printPack(pack);
  return { pack, source, build: compile(source) };
}

/** One game, in the interpreter (`model`) and in a compiled `world` at once. Each line must read the same in both. */
export class Game {
  /** The other rules that this game was last saved under, if any. */
  earlierRules = undefined;

  /** The `history` holds every line and load that led here. */
  constructor(rules, model, world, history) {
    Object.assign(this, { rules, model, world, history });
  }

  static start(rules, seed) {
    return new Game(rules, new World(rules.pack, seed), rules.build.pack.world(seed), []);
  }

  /** The trial's game at the end of its script, with some values then left beyond their bounds. */
  static after(trial) {
    const { model, steps } = Trial.replay(trial);
    const game = new Game(trial, model, trial.start(), []);
    for (const step of steps) game.#expect(step, "output");
    game.history = [];
    for (const line of strainingLines(model, trial.seed)) game.play(line);
    return game;
  }

  /** What a disagreement should show. */
  get details() {
    return { history: this.history, earlier: this.earlierRules?.source, source: this.rules.source };
  }

  #expect({ line, output }, what) {
    expectSame(what, answer(this.world, line), output, { line, ...this.details });
    if (output.outcomes) this.history.push(JSON.stringify(line));
  }

  /** The output, or null if the line would run away and was left out. */
  play(line) {
    const output = play(this.model, line);
    if (output) this.#expect({ line, output }, "output");
    return output;
  }

  /** Plays random lines, and returns each with its output. */
  playOn(seed, length) {
    const { steps } = generateScript(this.model, seed, length);
    for (const step of steps) this.#expect(step, "output after a load");
    return steps;
  }

  inspect() {
    for (const line of inspectionLines(this.model)) this.#expect({ line, output: play(this.model, line) }, "state after a load");
  }

  /** Saves, and loads under `rules`. Gives the `game` or else the `refusal`, and what the interpreter says was lost. */
  tryToLoadUnder(rules, loadInto = (world, save) => world.load(save)) {
    const world = rules.build.pack.world(this.model.seed + 1);
    const { world: model, losses } = load(this.model, rules.pack);
    const before = world.digest();
    try {
      loadInto(world, this.world.save());
    } catch (error) {
      if (!(error instanceof TagalongError)) throw error;
      expectSame("digest after a refused load", world.digest(), before, { ...this.details, source: rules.source });
      return { refusal: { code: error.code, message: error.message }, losses };
    }
    const game = new Game(rules, model, world, [...this.history, `load under release ${rules.pack.release}`]);
    game.earlierRules = rules === this.rules ? this.earlierRules : this.rules;
    return { game, losses };
  }

  loadUnder(rules) {
    const { game, refusal, losses } = this.tryToLoadUnder(rules);
    expectSame("refusal of a save", refusal, undefined, { ...this.details, earlier: this.rules.source, source: rules.source });
    expectSame("losses in the interpreter", losses, [], game.details);
    game.inspect();
    return game;
  }
}
