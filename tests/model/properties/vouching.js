import { Dice } from "../generator/dice.js";
import { DECLARATIONS, PLAIN_BODIES, Stopped, UsedNone, randomBody } from "../generator/guarded.js";
import { answer, compile, errorsIn } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

const HEAD = ['pack guarded version="1.0.0"', ...DECLARATIONS];
const [EXTENDED, RETURNED] = [-1, -2];

/** One line to a body, so that an error's line tells which was refused. */
const printBody = ({ text }, index) =>
  [
    `routine body${index} (actor)who (actor)other { ${text} }`,
    `extend routine body${index} { emit seen amount=${EXTENDED} }`,
    `event try${index} (actor)other (actor)who { run body${index} other who; let amount ${RETURNED}; emit seen amount }`,
  ].join("; ");

const sourceFor = (bodies) => [...HEAD, ...bodies.map(printBody), ""].join("\n");

function randomState(dice) {
  const [maybe, someone] = [() => dice.pick([null, 1, 2, 3]), () => dice.pick(["ana", "bo"])];
  const errand = () => ({ step: dice.int(0, 9), goal: maybe() });
  const stats = () => ({ luck: maybe(), rival: dice.pick([null, "ana", "bo", "bo"]), plan: errand() });
  return { who: someone(), other: someone(), actors: { ana: stats(), bo: stats() }, prize: maybe(), chest: errand(), seen: [] };
}

const placesIn = ({ actors, prize, chest }) => [
  ...Object.entries(actors).flatMap(([actor, stats]) => Object.entries(stats).map(([name, value]) => ({ name, owner: { actor }, value }))),
  ...Object.entries({ prize, chest }).map(([name, value]) => ({ name, value })),
];

function expectedOutput(body, state, count) {
  try {
    body.run(state);
    state.seen.push(EXTENDED);
  } catch (error) {
    if (error instanceof UsedNone) return "a refusal to compile, as this uses a none";
    if (!(error instanceof Stopped)) throw error;
    count("routines stopped");
  }
  count("vouched values used", state.seen.filter((amount) => amount > 0).length);
  return { outcomes: [...state.seen, RETURNED].map((amount) => ({ name: "seen", args: { amount } })) };
}

export const vouching = {
  claim: "a routine that compiles never uses a none, and it stops and writes fields as the model does",
  needs: ["routines refused", "routines stopped", "vouched values used"],
  check({ seed }, count) {
    const dice = new Dice(seed);
    const candidates = dice.several(60, 60, () => randomBody(dice));
    const errors = errorsIn(sourceFor(candidates));
    expectSame("other errors", errors.filter(({ message }) => !message.includes("none")), [], { source: sourceFor(candidates) });
    const accepted = candidates.filter((_, index) => !errors.some(({ line }) => line === HEAD.length + index + 1));
    count("routines refused", candidates.length - accepted.length);
    const bodies = [...PLAIN_BODIES, ...accepted];
    const source = sourceFor(bodies);
    const world = compile(source).pack.world(0);
    bodies.forEach((body, index) => {
      for (const state of dice.several(20, 20, () => randomState(dice))) {
        const details = { source, body: body.text, state: structuredClone(state) };
        for (const { name, owner, value } of placesIn(state)) answer(world, { set: name, ...owner, value });
        const output = answer(world, { send: `try${index}`, args: { who: state.who, other: state.other } });
        expectSame("outcomes", output, expectedOutput(body, state, count), details);
        for (const { name, owner, value } of placesIn(state)) expectSame(name, answer(world, { get: name, ...owner }), { value }, details);
      }
    });
  },
};
