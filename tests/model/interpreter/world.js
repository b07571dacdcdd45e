import { fail } from "./arithmetic.js";
import { replyRoutines } from "./barks.js";
import { boundNewcomers, withinBounds } from "./bounds.js";
import { flagFacts } from "./flags.js";
import { FormerNames } from "./former-names.js";
import { State } from "./state.js";

const MOST_STEPS = 6000;
const MOST_ACTORS = 14;
const LONGEST = 300;

/** A call that grows far beyond what a test needs. The model gives no answer for it, and it is left out of the script. */
export class Runaway {}

export class World {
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
    this.declarations = [...pack.declarations, ...flagFacts(pack), ...replyRoutines(pack)];
    this.byName = new Map(this.declarations.map((declaration) => [declaration.name, declaration]));
    this.displays = new Map(this.all("display").flatMap(({ entries }) => entries.map(({ member, text }) => [member, text])));
    this.formerNames = new FormerNames(this);
    this.state = this.declaredState();
    boundNewcomers(this, [null, ...this.state.actors]);
    this.newGame = this.state.copy();
  }

  /** The state that the declarations give, before any bound is applied. */
  declaredState() {
    const state = new State();
    state.patches = this.all("patch").map(({ name }) => name);
    for (const actor of this.all("actor")) {
      state.addActor(actor.name, null);
      for (const { stat, keys, value } of actor.stats) state.write(this.named(stat), actor.name, keys, value);
      for (const tag of actor.tags) state.join(actor.name, tag);
    }
    return state;
  }

  isDeclared(actor) {
    return this.named(actor)?.kind === "actor";
  }

  named(name) {
    return this.byName.get(name);
  }

  all(...kinds) {
    return this.declarations.filter(({ kind }) => kinds.includes(kind));
  }

  /** A value as a text shows it. No generated name stands for two things. */
  show(value, type) {
    if (!["actor", "enum"].includes(type.kind) || !this.displays.has(value)) return value;
    this.count("display texts shown");
    return this.displays.get(value);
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

  /** A write by a rule or by the host. */
  store(stat, owner, keys, value) {
    const stored = withinBounds(this, stat, owner, keys, this.modest(value));
    this.count(stored === value ? "writes" : "writes clamped");
    this.state.write(stat, owner, keys, stored);
    this.state.markWritten(stat, owner, keys);
  }

  boundSpawned(actor) {
    for (const place of boundNewcomers(this, [actor])) this.state.markWritten(...place);
  }

  emit(name, args) {
    this.outcomes.push({ name, args });
    this.queue.push({ outcome: name, args });
  }

  /** A `tag` or `untag` by a rule or by the host. */
  setMembership(isMember, actor, tag) {
    if (isMember) this.state.join(actor, tag);
    else this.untag(actor, tag);
    this.state.markMembershipWritten(actor, tag);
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
    if (this.isDeclared(actor)) fail("declared-actor");
    this.doomed.add(actor);
  }
}
