import { Dice } from "../generator/dice.js";
import { answer, compile } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { fractionOf, rollBits } from "../interpreter/rolls.js";

/** Each clause as it is written, and what it does to the items. */
const CLAUSES = [
  ["where x.id % 3 != 0", (items) => items.filter(({ id }) => id % 3 !== 0)],
  ["by x.odds", (items) => items.toSorted((a, b) => b.odds - a.odds)],
  ["first 3", (items) => items.slice(0, 3)],
];

function draw(items, roll) {
  let total = 0;
  const sums = items.filter(({ odds }) => odds > 0).map(({ id, odds }) => ({ id, sum: (total += odds) }));
  if (sums.length === 0) return null;
  const point = roll() * total;
  return sums.find(({ sum }) => sum > point).id;
}

export const weights = {
  claim: "a weighted pick makes one roll and draws in proportion, or with no positive weight makes none",
  needs: ["weighted picks", "picks with no positive weight"],
  check({ seed }, count) {
    const dice = new Dice(seed);
    const clauses = dice.subset(CLAUSES);
    const source = [
      'pack loot version="1.0.0"',
      "actor ana; actor bo",
      "record prize (int)id (number)odds",
      "outcome drawn (int?)id",
      `event draw (actor)who (prize...)prizes { emit drawn id="pick(x.id for x in prizes ${clauses.map(([text]) => text).join(" ")} weight x.odds)" }`,
      "",
    ].join("\n");
    const world = compile(source).pack.world(seed);
    const rolls = { ana: 0, bo: 0 };
    for (let turn = 0; turn < 200; turn++) {
      const who = dice.pick(["ana", "bo"]);
      const prizes = dice.several(0, 7, (id) => ({ id, odds: dice.pick([-2, 0, 0, 1e-9, 0.1, 0.2, 1 / 3, 1, 1, 7, 1e12]) }));
      const id = draw(clauses.reduce((items, [, apply]) => apply(items), prizes), () => fractionOf(rollBits(seed, "event draw", who, rolls[who]++)));
      count(id === null ? "picks with no positive weight" : "weighted picks");
      expectSame("pick", answer(world, { send: "draw", args: { who, prizes } }), { outcomes: [{ name: "drawn", args: { id } }] }, { source, turn, prizes });
    }
  },
};
