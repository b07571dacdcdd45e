import { isSparse } from "../types.js";
import { fail } from "./arithmetic.js";
import { bounded } from "./formulas.js";
import { frame } from "./frame.js";
import { State } from "./state.js";

const MOST_STEPS = 6000;
const MOST_ACTORS = 14;
const LONGEST = 300;

/** A call that grows far beyond what a test needs. The model gives no answer for it, and it is left out of the script. */
export class Runaway {}

export class World {
  state = new State();
  /** How often each thing happened, undone transactions aside. */
  counts = {};
  /** The results that each condition has had, even in undone transactions. */
  truths = new Map();
  outcomes = [];
  queue = [];
  doomed = new Set();
  steps = 0;
  /** The threshold or unlock to blame if a tick's check of the conditions fails. */
  checking = undefined;

  /** Throws a `Failure` if a bound on an actor's starting value does. */
  constructor(pack, seed) {
    this.pack = pack;
    this.seed = seed;
    this.byName = new Map(pack.declarations.map((declaration) => [declaration.name, declaration]));
    for (const actor of this.all("actor")) {
      this.state.addActor(actor.name, null);
      for (const { stat, keys, value } of actor.stats) this.store(this.named(stat), actor.name, keys, value);
      for (const tag of actor.tags) this.state.join(actor.name, tag);
    }
    for (const owner of [null, ...this.state.actors]) this.clampNewcomer(owner);
  }

  named(name) {
    return this.byName.get(name);
  }

  all(...kinds) {
    return this.pack.declarations.filter(({ kind }) => kinds.includes(kind));
  }

  count(what, times = 1) {
    this.counts[what] = (this.counts[what] ?? 0) + times;
  }

  witness(condition, truth) {
    if (!this.truths.has(condition)) this.truths.set(condition, new Set());
    this.truths.get(condition).add(truth);
    return truth;
  }

  step() {
    if (++this.steps > MOST_STEPS) throw new Runaway();
  }

  modest(value) {
    if (value?.length > LONGEST) throw new Runaway();
    return value;
  }

  /** Runs `work` on a copy of the state, which is kept only if it succeeds and `keep` is true. */
  transaction(work, keep = true) {
    const before = { state: this.state, counts: this.counts, outcomes: this.outcomes };
    Object.assign(this, { state: this.state.copy(), counts: { ...this.counts }, outcomes: [...this.outcomes] });
    try {
      const result = work();
      if (!keep) Object.assign(this, before);
      return result;
    } catch (error) {
      Object.assign(this, before);
      throw error;
    } finally {
      this.queue = [];
      this.doomed.clear();
    }
  }

  store(stat, owner, keys, value) {
    const at = frame(this, null, [], { self: owner, key: keys[0], key2: keys[1], key3: keys[2] });
    const stored = value === null ? null : bounded(this.modest(value), stat, at);
    this.count(stored === value ? "writes" : "writes clamped");
    this.state.write(stat, owner, keys, stored);
  }

  /** Brings the starting values of a new actor, or of the world (null), within bounds that are worked out. */
  clampNewcomer(owner) {
    const isComputed = (bound) => bound !== undefined && bound.op !== "literal";
    for (const stat of this.all(owner === null ? "fact" : "stat").filter(({ min, max }) => isComputed(min) || isComputed(max))) {
      const places = isSparse(stat)
        ? this.state.cellsOf(owner).filter((cell) => cell.stat === stat).map(({ keys }) => keys)
        : stat.keys.reduce((heads, { members }) => heads.flatMap((head) => members.map((last) => [...head, last])), [[]]);
      for (const keys of places) this.store(stat, owner, keys, this.state.read(stat, owner, keys));
    }
  }

  emit(name, args) {
    this.outcomes.push({ name, args });
    this.queue.push({ outcome: name, args });
  }

  untag(actor, tag) {
    this.state.leave(actor, tag);
    for (const threshold of this.all("threshold")) {
      if (threshold.for === tag && !threshold.once) this.state.remember(`spent ${threshold.name}`, actor, false);
    }
  }

  spawn(name, like) {
    if (this.state.actors.length >= MOST_ACTORS) throw new Runaway();
    this.count("spawns");
    this.state.addActor(name, like);
  }

  despawn(actor) {
    if (this.named(actor)?.kind === "actor") fail("declared-actor");
    this.doomed.add(actor);
  }
}
