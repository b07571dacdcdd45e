// Random host calls, each with what the model says of it and of the world afterwards.

import { ABILITIES, ACTORS, randomArguments } from "./pack.js";
import { narrowed } from "./print.js";
import { partsOf } from "./values.js";
import { OpenOrder } from "./world.js";

/** Advances by up to `ticks`, and stops short of a tick whose order is open. */
function advance(world, ticks) {
  for (let done = 0; done < ticks; done++) {
    const before = structuredClone(world.state);
    try {
      world.tick();
    } catch (error) {
      if (!(error instanceof OpenOrder)) throw error;
      Object.assign(world, { state: before, queue: [] });
      return { advance: done };
    }
  }
  return { advance: ticks };
}

/** Plays one call in the model, and gives its script line. */
function randomCall(dice, world, index) {
  const { actors } = world.state;
  const who = dice.chance(0.4) ? actors[0] : dice.pick(actors);
  const { name, params } = dice.pick(world.pack.effects);
  const settled = (line, change) => {
    change();
    world.settle();
    return line;
  };
  const apply = (event, options) => {
    const args = randomArguments(dice, params, actors);
    return settled({ send: `${event}-${name}`, args: { who, ...args, ...options } }, () => world.apply(who, name, args, options));
  };
  const clear = (some) => {
    const args = randomArguments(dice, some, actors);
    return settled({ send: narrowed("clear", name, some), args: { who, ...args } }, () => world.clear(who, name, args));
  };
  const membership = (tag, joins) => settled({ [joins ? "tag" : "untag"]: tag, actor: who }, () => world.setMembership(who, tag, joins));
  const setGrit = (value) => settled({ set: "grit", actor: who, value }, () => (world.state.grit[who] = value));
  const spawn = (guest) => settled({ spawn: guest, like: who }, () => world.spawn(guest, who));
  const despawn = (guest) => guest && settled({ despawn: guest }, () => world.despawn(guest));
  if (index < 3) return membership("party", true);
  return dice.first([
    [6, () => apply("apply", {})],
    [4, () => apply("dose", { strength: dice.pick([-1, 0, 0.3, 0.5, 1.5, 2]) })],
    [2, () => apply("time", { lasts: dice.pick([null, -1, 0, 1, 4, 9, 25]) })],
    [1.5, () => clear(dice.subset(params))],
    [7, () => advance(world, dice.int(1, dice.pick([2, 5, 10, 40])))],
    [1.5, () => membership("party", dice.chance(0.7))],
    [1, () => membership(dice.pick(ABILITIES), dice.chance(0.5))],
    [1, () => setGrit(dice.int(0, 3))],
    [actors.length < 5 ? 0.7 : 0, () => spawn(`guest${index}`)],
    [0.5, () => despawn(dice.pick(actors.slice(ACTORS.length)))],
  ]);
}

function valueReadings(world, value, who) {
  const args = value.from === "who" ? { who } : {};
  return [
    { line: { query: `${value.name}.parts`, args }, value: partsOf(world, value, who) },
    { line: { query: value.name, args }, value: world.value(value, who) },
  ];
}

function effectReadings(dice, world, { name, params }, who) {
  const some = dice.subset(params);
  const args = randomArguments(dice, some, world.state.actors);
  const stacks = world.stacks(who, name, args);
  const standing = { held: stacks.length > 0, count: stacks.length, left: world.timeLeft(stacks) };
  return [
    { line: { get: `${name}.stacks`, actor: who }, value: world.piles(who, name).flatMap((pile) => pile.stacks.map((stack) => ({ ...pile.args, ...stack }))) },
    { line: { query: narrowed("ask", name, some), args: { who, ...args } }, value: standing },
  ];
}

function abilityReadings(world, ability) {
  const joined = world.state.tags[ability];
  const granted = world.state.actors.filter((who) => !joined.includes(who) && world.hasAbility(who, ability));
  return [
    { line: { actors: ability }, value: joined },
    { line: { query: `all-${ability}` }, value: [...joined, ...granted] },
  ];
}

export function* randomSteps(dice, world, length) {
  for (let index = 0; index < length; index++) {
    world.outcomes = [];
    const line = randomCall(dice, world, index);
    const readings = world.state.actors.flatMap((who) => [
      ...world.pack.effects.flatMap((effect) => effectReadings(dice, world, effect, who)),
      ...world.pack.values.flatMap((value) => valueReadings(world, value, who)),
    ]);
    yield { line, outcomes: world.outcomes, readings: [...readings, ...ABILITIES.flatMap((ability) => abilityReadings(world, ability))] };
  }
}
