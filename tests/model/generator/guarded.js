// Routines that test places for `none`, change them, stop and use them, with no care for whether that is safe.
// Each piece is its `text`, with a function `run(state)` that means the same.

export class UsedNone {}
export class Stopped {}

function present(value) {
  if (value === null) throw new UsedNone();
  return value;
}

const place = (text, owner, key) => ({ text, read: (state) => owner(state)[key], write: (state, value) => (owner(state)[key] = value) });
const actor = (name) => (state) => state.actors[state[name]];
const planOf = (name) => (state) => actor(name)(state).plan;

const RIVAL = place("who.rival", actor("who"), "rival");
const RIVALS_LUCK = place("who.rival.luck", (state) => state.actors[present(RIVAL.read(state))], "luck");

/** In each family, a write to one place may be a write to another. */
const FAMILIES = [
  [place("who.luck", actor("who"), "luck"), place("other.luck", actor("other"), "luck"), place("ana.luck", (state) => state.actors.ana, "luck")],
  [place("who.plan.goal", planOf("who"), "goal"), place("other.plan.goal", planOf("other"), "goal")],
  [place("prize", (state) => state, "prize")],
  [place("chest.goal", (state) => state.chest, "goal")],
];

export const DECLARATIONS = [
  "actor ana; actor bo",
  "record errand (int)step (int?)goal",
  "stat (int?)luck; stat (actor?)rival; stat (errand)plan; fact (int?)prize; fact (errand)chest",
  "outcome seen (int)amount",
  "routine wipe (actor)who { set who.luck none; set who.plan.goal none; set prize none; set chest.goal none }",
];

function wipe(state) {
  actor("who")(state).luck = planOf("who")(state).goal = state.prize = state.chest.goal = null;
}

const CHANGES = [
  { text: "run wipe who", run: wipe },
  { text: "add who.plan.step 2", run: (state) => (planOf("who")(state).step += 2) },
  { text: "set chest.step other.plan.step", run: (state) => (state.chest.step = planOf("other")(state).step) },
  { text: "set other.plan chest", run: (state) => (actor("other")(state).plan = { ...state.chest }) },
  { text: "set chest who.plan", run: (state) => (state.chest = { ...planOf("who")(state) }) },
  { text: "set other.rival none", run: (state) => (actor("other")(state).rival = null) },
  { text: "set who.rival other", run: (state) => RIVAL.write(state, state.other) },
];

const STOP = {
  text: "stop",
  run() {
    throw new Stopped();
  },
};

const sequence = (...steps) => ({ text: steps.map(({ text }) => text).join("; "), run: (state) => steps.forEach(({ run }) => run(state)) });
const isThere = ({ text, read }) => ({ text: `${text} != none`, run: (state) => read(state) !== null });
const isMissing = ({ text, read }) => ({ text: `${text} == none`, run: (state) => read(state) === null });
const use = ({ text, read }) => ({ text: `emit seen amount="${text} + 1"`, run: (state) => state.seen.push(present(read(state)) + 1) });

const branch = (test, then, otherwise) => ({
  text: `if "${test.text}" { ${then.text} }${otherwise ? `; else { ${otherwise.text} }` : ""}`,
  run: (state) => (test.run(state) ? then : otherwise)?.run(state),
});

function condition(dice, places, depth = 2) {
  const subject = dice.pick(places);
  const joined = (word, join) => {
    const [a, b] = dice.several(2, 2, () => condition(dice, places, depth - 1));
    return { text: `(${a.text} ${word} ${b.text})`, run: (state) => join(a, b, state) };
  };
  const negated = ({ text, run }) => ({ text: `(not ${text})`, run: (state) => !run(state) });
  return dice.first([
    [4, () => isThere(subject)],
    [3, () => isMissing(subject)],
    [0.5, () => ({ text: `${subject.text} > 1`, run: (state) => present(subject.read(state)) > 1 })],
    [1, () => ({ text: "who == other", run: (state) => state.who === state.other })],
    [depth, () => joined("and", (a, b, state) => a.run(state) && b.run(state))],
    [depth, () => joined("or", (a, b, state) => a.run(state) || b.run(state))],
    [depth / 2, () => negated(condition(dice, places, depth - 1))],
  ]);
}

function block(dice, places, depth) {
  const steps = dice.several(1, 3, () => statement(dice, places, depth));
  return sequence(...steps, ...(dice.chance(0.15) ? [STOP] : []));
}

function statement(dice, places, depth) {
  const subject = dice.chance(0.7) ? places[0] : dice.pick(places);
  const inner = () => block(dice, places, depth - 1);
  const write = (target, value) => ({ text: `set ${target.text} ${value ?? "none"}`, run: (state) => target.write(state, value) });
  const twice = (body) => ({ text: `each turn in="1..2" { ${body.text} }`, run: sequence(body, body).run });
  const chosen = (test) => ({
    text: `emit seen amount="if ${test.text} then ${subject.text} else 0"`,
    run: (state) => state.seen.push(test.run(state) ? present(subject.read(state)) : 0),
  });
  return dice.first([
    [3, () => use(subject)],
    [0.5, () => chosen(condition(dice, places))],
    [1.5, () => write(dice.pick(places), dice.pick([null, null, 5]))],
    [1.5, () => dice.pick(CHANGES)],
    [1, () => branch(condition(dice, places), STOP)],
    [depth, () => branch(condition(dice, places), inner(), dice.maybe(0.4, inner))],
    [depth, () => twice(inner())],
  ]);
}

const guarded = (subject, body) => [branch(isThere(subject), body), sequence(branch(isMissing(subject), STOP), body)];

/** These are safe, and the manual says that they compile. */
export const PLAIN_BODIES = [
  ...FAMILIES.flat().flatMap((subject) => guarded(subject, use(subject))),
  ...guarded(RIVALS_LUCK, use(RIVALS_LUCK)).flatMap((body) => guarded(RIVAL, body)),
];

export function randomBody(dice) {
  const viaRival = dice.chance(0.2);
  const places = viaRival ? [RIVALS_LUCK, ...FAMILIES[0]] : dice.shuffled(dice.pick(FAMILIES));
  const body = block(dice, places, dice.int(1, 2));
  const tested = dice.chance(0.8) ? dice.pick(guarded(places[0], body)) : body;
  return viaRival ? dice.pick(guarded(RIVAL, tested)) : tested;
}
