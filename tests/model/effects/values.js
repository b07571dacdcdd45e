// What a value is made of, and what that comes to.

import { FUNCTIONS, minus, over, plus, times } from "../interpreter/arithmetic.js";

const NEUTRAL = { about: "", holder: null, add: 0, percent: 0, times: 1, stacks: 1, "time-left": null };

function fade({ since, until }, share, now) {
  if (share === undefined || until === null) return 1;
  const [age, life] = [now - since, until - since];
  const start = times(share, life);
  return age > start ? over(life - age, minus(life, start)) : 1;
}

function weights(world, effect, { args, stacks }) {
  let factor = 1;
  return stacks.map((stack) => {
    const faded = fade(stack, effect.fadesFrom?.of(args), world.state.now);
    if (faded < 1) world.count("faded stacks read");
    if (factor < 1) world.count("stacks read after falloff");
    const weight = times(times(stack.strength, factor), faded);
    factor = times(factor, effect.falloff?.of(args) ?? 1);
    return weight;
  });
}

function weighted(amounts, stackWeights, type) {
  const total = stackWeights.reduce(plus, 0);
  const add = times(amounts.add, total);
  return {
    add: (type === "int" ? FUNCTIONS.round(add) : add) + 0,
    percent: times(amounts.percent, total) + 0,
    times: stackWeights.reduce((product, weight) => times(product, plus(1, times(minus(amounts.times, 1), weight))), 1) + 0,
  };
}

function holdersFor(world, value, modifier, who) {
  const { party } = world.state.tags;
  if (value.from === "party") return party;
  if (modifier.reaches) return party.includes(who) ? party : [];
  return [who];
}

function partsFrom(world, value, source, modifier, who) {
  const inForce = (scope) => [value.where, modifier.when].every((test) => test?.of(scope, world) ?? true);
  const partOf = (scope) => {
    if (modifier.reaches && scope.holder !== who) world.count("auras read");
    const amounts = Object.entries(modifier.amounts).map(([kind, amount]) => [kind, amount.of(scope, world) + 0]);
    return { source: source.name, ...NEUTRAL, holder: scope.holder, ...Object.fromEntries(amounts) };
  };
  const holders = holdersFor(world, value, modifier, who);
  if (!source.blocks) {
    const qualified = holders.filter((holder) => world.hasAbility(holder, source.name) && inForce({ holder, who }));
    return qualified.slice(0, source.stacks ? undefined : 1).map((holder) => partOf({ holder, who }));
  }
  return holders.flatMap((holder) =>
    world.piles(holder, source.name).filter(({ args }) => inForce({ ...args, holder, who })).map((pile) => {
      const part = partOf({ ...pile.args, holder, who });
      const standing = { about: Object.values(pile.args).join(", "), stacks: pile.stacks.length, "time-left": world.timeLeft(pile.stacks) };
      return { ...part, ...weighted(part, weights(world, source, pile), value.type), ...standing };
    }),
  );
}

export const partsOf = (world, value, who) => [
  { source: "base", ...NEUTRAL, add: value.base },
  ...world.pack.sources.flatMap((source) =>
    source.modifiers.filter((modifier) => modifier.value === value.name).flatMap((modifier) => partsFrom(world, value, source, modifier, who)),
  ),
];

export function valueOf(world, value, who) {
  const [base, ...parts] = partsOf(world, value, who);
  const total = (kind, combine) => parts.map((part) => part[kind]).reduce(combine, NEUTRAL[kind]);
  const added = plus(base.add, total("add", plus));
  const scaled = value.type === "int" ? added : times(over(times(added, plus(100, total("percent", plus))), 100), total("times", times));
  return Math.max(scaled, value.min ?? -Infinity) + 0;
}
