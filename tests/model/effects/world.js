// Effects without timers: every stack and every threshold is looked at on every tick.
// A pile is the stacks, newest first, that one holder has of one effect with one set of arguments.

import { ABILITIES, ACTORS } from "./pack.js";
import { valueOf } from "./values.js";

/** The result of a tick would depend on an order that the manual leaves open. */
export class OpenOrder {}

const matches = (args, wanted) => Object.entries(wanted).every(([name, value]) => args[name] === value);

export class World {
  queue = [];
  outcomes = [];

  constructor(pack, count) {
    const tags = Object.fromEntries(["party", ...ABILITIES].map((name) => [name, []]));
    Object.assign(this, { pack, count, state: { now: 0, actors: [...ACTORS], grit: {}, tags, piles: [], spent: {} } });
  }

  effect(name) {
    return this.pack.effects.find((effect) => effect.name === name);
  }

  grit(who) {
    return this.state.grit[who] ?? 1;
  }

  value(value, who) {
    return valueOf(this, value, who);
  }

  piles(who, name, wanted = {}) {
    return this.state.piles.filter(({ holder, effect, args }) => holder === who && effect === name && matches(args, wanted));
  }

  stacks(who, name, wanted) {
    return this.piles(who, name, wanted).flatMap(({ stacks }) => stacks);
  }

  timeLeft(stacks) {
    if (stacks.length === 0 || stacks.some(({ until }) => until === null)) return null;
    return Math.max(...stacks.map(({ until }) => until)) - this.state.now;
  }

  hasAbility(who, ability) {
    if (this.state.tags[ability].includes(who)) return true;
    const granted = this.state.piles.some(({ holder, effect, args }) => holder === who && this.effect(effect).grants?.of(args) === ability);
    if (granted) this.count("granted abilities seen");
    return granted;
  }

  #enqueue(kind, pile, stack) {
    const isDue = ({ period }) => period === undefined || (this.state.now - stack.since) % period === 0;
    for (const block of this.effect(pile.effect).blocks) if (block.kind === kind && isDue(block)) this.queue.push({ block, pile, stack });
  }

  #end(pile, ending, why) {
    for (const stack of ending) this.#enqueue("end", pile, stack);
    this.count(`stacks ${why}`, ending.length);
    pile.stacks = pile.stacks.filter((stack) => !ending.includes(stack));
    this.state.piles = this.state.piles.filter(({ stacks }) => stacks.length > 0);
  }

  apply(who, name, args, { strength = 1, lasts } = {}) {
    const [effect, scope, { now }] = [this.effect(name), { ...args, self: who }, this.state];
    const life = lasts === undefined ? (effect.lasts?.of(scope, this) ?? null) : lasts;
    if (life !== null && life < 1) return;
    if (this.piles(who, name, args).length === 0) this.state.piles.push({ holder: who, effect: name, args, stacks: [] });
    const [pile] = this.piles(who, name, args);
    pile.stacks.unshift({ strength, since: now, until: life === null ? null : now + life });
    this.#end(pile, pile.stacks.slice(Math.max(effect.stacks?.of(scope, this) ?? 1, 1)), "replaced");
    this.#enqueue("start", pile, pile.stacks[0]);
  }

  clear(who, name, wanted) {
    for (const pile of this.piles(who, name, wanted)) this.#end(pile, pile.stacks, "cleared");
  }

  setMembership(who, tag, joins) {
    const members = this.state.tags[tag];
    if (members.includes(who) !== joins) this.state.tags[tag] = joins ? [...members, who] : members.filter((other) => other !== who);
  }

  spawn(who, like) {
    this.state.actors.push(who);
    this.state.grit[who] = this.grit(like);
    for (const [tag, members] of Object.entries(this.state.tags)) this.setMembership(who, tag, members.includes(like));
  }

  despawn(who) {
    const { state } = this;
    this.count("stacks dropped with their argument", state.piles.filter(({ holder, args }) => holder !== who && args.to === who).length);
    state.actors = state.actors.filter((other) => other !== who);
    state.piles = state.piles.filter(({ holder, args }) => holder !== who && args.to !== who);
    for (const tag of Object.keys(state.tags)) this.setMembership(who, tag, false);
  }

  /** The thresholds that would now fire or rearm. */
  #crossings() {
    return this.pack.thresholds.flatMap(({ name, when }) =>
      this.state.actors
        .map((who) => ({ name, who, key: `${name} ${who}`, holds: when.of({ self: who }, this) }))
        .filter(({ key, holds }) => holds !== (this.state.spent[key] ?? false)),
    );
  }

  #run({ block: { kind, period, change }, pile: { holder, effect, args }, stack: { strength } }) {
    const [block, about] = [period ? `${kind} ${period}` : kind, Object.values(args).join(", ")];
    this.outcomes.push({ name: "ran", args: { at: this.state.now, who: holder, effect, block, about, strength } });
    this.count(`${kind} blocks run`);
    if (!change) return;
    this.count("effects changed by blocks");
    this[change.verb](holder, change.effect, change.args);
  }

  settle(cause = "a call") {
    while (this.queue.length > 0) this.#run(this.queue.shift());
    for (const { name, who, key, holds } of this.#crossings()) {
      this.state.spent[key] = holds;
      if (!holds) continue;
      this.outcomes.push({ name: "crossed", args: { at: this.state.now, who, threshold: name } });
      this.count(`thresholds crossed by ${cause}`);
    }
  }

  tick() {
    const now = ++this.state.now;
    const { piles } = this.state;
    const runningOut = (pile) => pile.stacks.filter(({ until }) => until === now);
    for (const pile of piles) for (const stack of pile.stacks) this.#enqueue("every", pile, stack);
    const busy = [...this.queue.map(({ pile }) => pile), ...piles.filter((pile) => runningOut(pile).length > 0)];
    for (const pile of piles) this.#end(pile, runningOut(pile), "run out");
    const causes = new Set(busy.map(({ holder, effect }) => `${holder} ${effect}`));
    if (this.queue.some(({ block }) => block.change) && (causes.size > 1 || this.#crossings().length > 0)) throw new OpenOrder();
    this.settle(busy.length > 0 ? "a busy tick" : "a quiet tick");
  }
}
