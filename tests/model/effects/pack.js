// Random packs of effects. An expression is its `text`, with a function `of(scope, world)` that means the same.

import { times } from "../interpreter/arithmetic.js";

export const ACTORS = ["ana", "bo", "cy"];
export const ITEMS = ["torch", "ring"];
export const ABILITIES = ["keen", "bold"];
export const PARAMETER_TYPES = { what: "item", to: "actor", n: "int" };

const constant = (value) => ({ text: String(value), of: () => value });

/** One of the `[parameters it needs, text, meaning]` that the names in scope allow. */
function expression(dice, names, choices) {
  const [, text, of] = dice.pick(choices.filter(([needs]) => needs.every((name) => names.includes(name))));
  return { text, of };
}

function byArguments(dice, params, values) {
  const [first, second] = [dice.pick(values), dice.pick(values)];
  return expression(dice, params, [
    [[], String(first), () => first],
    [["what"], `if what == torch then ${first} else ${second}`, ({ what }) => (what === "torch" ? first : second)],
  ]);
}

function whenApplied(dice, params, values) {
  if (dice.chance(0.7)) return byArguments(dice, params, values);
  const factor = dice.pick(values);
  return expression(dice, params, [
    [[], `self.grit * ${factor}`, ({ self }, world) => world.grit(self) * factor],
    [["n"], `n * ${factor}`, ({ n }) => n * factor],
  ]);
}

function amount(dice, names, values) {
  const size = dice.pick(values);
  if (dice.chance(0.6)) return constant(size);
  return expression(dice, names, [
    [[], `holder.grit * ${size}`, ({ holder }, world) => times(world.grit(holder), size)],
    [["n"], `n * ${size}`, ({ n }) => times(n, size)],
    [["who"], `who.grit * ${size}`, ({ who }, world) => times(world.grit(who), size)],
  ]);
}

const condition = (dice, names) =>
  expression(dice, names, [
    [[], "holder.grit > 1", ({ holder }, world) => world.grit(holder) > 1],
    [[], "holder has keen", ({ holder }, world) => world.hasAbility(holder, "keen")],
    [["who"], "who != holder", ({ who, holder }) => who !== holder],
    [["who", "to"], "who != to", ({ who, to }) => who !== to],
    [["what"], "what == ring", ({ what }) => what === "ring"],
  ]);

function modifier(dice, values, params) {
  const value = dice.pick(values);
  const names = value.from === "who" ? [...params, "who"] : params;
  const sizes = value.type === "int" ? { add: [-5, -1, 3, 7] } : { add: [-5, -0.3, 2.5, 4], percent: [-10, 12.5, 30], times: [0.5, 0.9, 1.25, 2] };
  const kinds = dice.shuffled(Object.keys(sizes)).slice(0, dice.pick([1, 1, 2, 3]));
  return {
    value: value.name,
    amounts: Object.fromEntries(kinds.map((kind) => [kind, kind === "times" ? constant(dice.pick(sizes.times)) : amount(dice, names, sizes[kind])])),
    when: dice.maybe(0.25, () => condition(dice, names)),
    reaches: value.from === "who" && dice.chance(0.3),
  };
}

export function randomArguments(dice, params, actors = ACTORS) {
  const choices = { what: ITEMS, to: actors, n: [0, 1, 2, 2] };
  return Object.fromEntries(params.map((name) => [name, dice.pick(choices[name])]));
}

/** What a block does to another effect. Its runs are all alike, as the manual leaves the order of stacks open. */
function change(dice, { name, params }) {
  const verb = dice.pick(["apply", "apply", "clear"]);
  return { verb, effect: name, args: randomArguments(dice, verb === "apply" ? params : dice.subset(params)) };
}

/** A block changes only `earlier` effects, so that each call ends. */
function effect(dice, name, values, earlier) {
  const params = dice.subset(Object.keys(PARAMETER_TYPES), 0.35);
  const lasts = dice.maybe(0.85, () => whenApplied(dice, params, [1, 3, 7, 10, 12, 20, 30]));
  const blocks = [
    ...dice.subset([{ kind: "start" }, { kind: "end" }], 0.6),
    ...dice.subset([1, 2, 5, 10], 0.2).slice(0, 1).map((period) => ({ kind: "every", period })),
  ];
  if (earlier.length > 0 && blocks.length > 0 && dice.chance(0.4)) dice.pick(blocks).change = change(dice, dice.pick(earlier));
  return {
    name,
    params,
    lasts,
    stacks: dice.maybe(0.7, () => whenApplied(dice, params, [1, 2, 3, 4])),
    falloff: dice.maybe(0.5, () => byArguments(dice, params, [0, 0.5, 0.75, 0.9, 1])),
    fadesFrom: lasts && dice.maybe(0.6, () => byArguments(dice, params, [0, 0.25, 0.5, 0.7, 1])),
    modifiers: dice.several(0, 3, () => modifier(dice, values, params)),
    grants: dice.maybe(0.35, () => byArguments(dice, params, ABILITIES)),
    blocks,
  };
}

function watched(dice, values, effects) {
  const [value, { name }, ability] = [dice.pick(values), dice.pick(effects), dice.pick(ABILITIES)];
  const [limit, ticks] = [value.base + dice.int(-4, 6), dice.int(1, 6)];
  const call = value.from === "who" ? `${value.name}(self)` : value.name;
  return expression(dice, [], [
    [[], `${call} <= ${limit}`, ({ self }, world) => world.value(value, self) <= limit],
    [[], `${call} > ${limit}`, ({ self }, world) => world.value(value, self) > limit],
    [[], `${value.name}-of(self) < ${limit}`, ({ self }, world) => world.value(value, self) < limit],
    [[], `self has ${ability}`, ({ self }, world) => world.hasAbility(self, ability)],
    [[], `stacks(self, ${name}) == 1`, ({ self }, world) => world.stacks(self, name).length === 1],
    [[], `(time-left(self, ${name}) ?? 99) <= ${ticks}`, ({ self }, world) => (world.timeLeft(world.stacks(self, name)) ?? 99) <= ticks],
  ]);
}

export function generatePack(dice) {
  const values = [
    { name: "mood", type: "number", from: "who", base: 32 },
    { name: "might", type: "int", from: "who", base: 10 },
    { name: "cheer", type: "number", from: "party", base: 5 },
  ].map((value) => ({ ...value, where: dice.maybe(0.2, () => condition(dice, [])), min: dice.maybe(0.2, () => value.base - 3) }));
  const abilities = ABILITIES.map((name) => ({ name, stacks: dice.chance(0.4), modifiers: dice.several(1, 2, () => modifier(dice, values, [])) }));
  const effects = [];
  for (const name of ["stung", "owes", "warm", "dazed"].slice(0, dice.int(1, 4))) effects.push(effect(dice, name, values, effects));
  const thresholds = dice.several(0, 4, (index) => ({ name: `watch${index}`, when: watched(dice, values, effects) }));
  return { values, abilities, effects, thresholds, sources: [...abilities, ...dice.shuffled(effects)] };
}
