// Plays two worlds that an observer cannot tell apart. In the busy one, others have other names, other stats, and much to say.

import { isDeepStrictEqual } from "node:util";
import { Draft } from "../generator/draft.js";
import { literal, variable } from "../generator/expressions.js";
import { callLine, inspectionLines, setLine, tagLine } from "../generator/script.js";
import { answer } from "../harness/compiled.js";
import { release } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";
import { play } from "../interpreter/script.js";
import { World } from "../interpreter/world.js";
import { BOOL, INT } from "../types.js";

const STRANGERS = { "stranger-one": "the-duke", "stranger-two": "the-spy" };

const isAsking = ({ name }) => name.startsWith("ask-");

/** An event by which someone outside the wall uses the same routine or `lines` that a decision may. */
function doorTo({ kind, name, params, walled }) {
  const renamed = params.map((param) => ({ ...param, name: `given-${param.name}` }));
  const args = Object.fromEntries(params.map((param, index) => [param.name, variable(renamed[index])]));
  const say = { op: "emit", target: "mused", args: { words: { op: "call", name, args }, luck: literal(INT, 0) } };
  const body = [kind === "lines" ? say : { op: "run", target: name, args }];
  return { kind: "event", name: `use-${name}`, params: renamed, guards: [], body, doer: walled ? renamed[0].name : undefined, isDoor: true };
}

/** The pack without the rules outside the wall, which may rightly tell the observer anything. */
function withOnlyWalledRules({ declarations }) {
  const kept = declarations.filter(({ kind }) => !["on", "every", "threshold"].includes(kind)).map((declaration) => {
    if (declaration.kind === "unlock") return { ...declaration, when: literal(BOOL, false) };
    // Other rules may use a table's rows as an enum, so it stays, and nobody reacts.
    if (declaration.kind === "reactions") return { ...declaration, where: literal(BOOL, false) };
    const isOutside = ["event", "action"].includes(declaration.kind) && !isAsking(declaration);
    return isOutside ? { ...declaration, guards: [], body: [], implied: false } : declaration;
  });
  const shared = declarations.filter(({ kind, walled, stateless }) => ["routine", "lines"].includes(kind) && (walled || stateless));
  return { declarations: [...kept, ...shared.map(doorTo)] };
}

function askLine(draft, self, actors) {
  const { send, args } = callLine(draft, "send", draft.pick(draft.all("action").filter(isAsking)), actors);
  return { send, args: { ...args, self } };
}

/** Something that the observer cannot know of. */
function secretLine(draft, observer, actors) {
  const others = actors.filter((actor) => actor !== observer);
  const door = draft.pick(draft.all("event").filter(({ isDoor }) => isDoor));
  const throughDoor = () => {
    const { send, args } = callLine(draft, "send", door, actors);
    return { send, args: { ...args, ...(door.doer && { [door.doer]: draft.pick(others) }) } };
  };
  return draft.first([
    [2, () => setLine(draft, others)],
    [1, () => tagLine(draft, others)],
    [3, () => askLine(draft, draft.pick(others), actors)],
    [door ? 3 : 0, throughDoor],
  ]);
}

function observerLine(draft, observer, actors) {
  return draft.first([
    [6, () => askLine(draft, observer, actors)],
    [2, () => ({ ...setLine(draft, actors, draft.pick(draft.all("stat"))), actor: observer })],
    [1, () => tagLine(draft, [observer])],
    [1.5, () => ({ advance: draft.int(1, 5) })],
  ]);
}

/** Only whole values are translated, so a true name inside a text still shows. */
const withTrueNames = (value) => JSON.parse(JSON.stringify(value), (key, part) => (key !== "words" && typeof part === "string" ? (STRANGERS[part] ?? part) : part));

/** What is left of `wanted` once each has been looked for, in order, among `outcomes`. */
const missingFrom = (outcomes, wanted) => outcomes.reduce((left, outcome) => (isDeepStrictEqual(left[0], outcome) ? left.slice(1) : left), wanted);

export const twins = {
  claim: "two worlds that differ only in what an actor cannot know give it the same choices, words and rolls",
  needs: ["choices compared", "words compared", "rolls compared", "outcomes of timers compared", "rolls of routines behind the wall", "secret draws"],
  check(trial, count) {
    const { pack, source, build } = release(withOnlyWalledRules(trial.pack));
    const [quiet, busy] = [0, 1].map(() => ({ model: new World(pack, trial.seed), world: build.pack.world(trial.seed), history: [] }));
    // The interpreter is here only to leave out the lines that would run away.
    const tell = ({ model, world, history }, line) => history.push(JSON.stringify(line)) && play(model, line) && answer(world, line);
    for (const [alias, trueName] of Object.entries(STRANGERS)) {
      tell(quiet, { spawn: alias });
      tell(busy, { spawn: trueName });
    }
    const draft = Draft.over(pack.declarations, trial.seed);
    const observer = draft.pick(draft.actorNames);
    const details = { observer, quiet: quiet.history, busy: busy.history, source };
    for (let turn = 0; turn < 50; turn++) {
      const rollsBefore = busy.model.counts.rolls ?? 0;
      draft.several(1, 3, () => tell(busy, secretLine(draft, observer, busy.model.state.actors)));
      count("secret draws", (busy.model.counts.rolls ?? 0) - rollsBefore);
      const line = observerLine(draft, observer, quiet.model.state.actors);
      const [expected, actual] = [withTrueNames(tell(quiet, line)), tell(busy, withTrueNames(line))];
      if (!expected || !actual) return;
      // As time passes, the timers of others speak too.
      if (line.advance) expectSame("observer's timers", missingFrom(actual.outcomes, expected.outcomes), [], details);
      else expectSame("observer's output", actual, expected, details);
      for (const { name, args } of expected.outcomes ?? []) {
        if (line.advance) count("outcomes of timers compared");
        if (args.choice) count("choices compared");
        if (name === "mused") count("rolls compared");
        if (name === "mused" && args.words) count("words compared");
      }
    }
    for (const line of inspectionLines(quiet.model).filter(({ actor }) => actor === observer)) {
      expectSame("observer's stat", answer(busy.world, withTrueNames(line)), withTrueNames(answer(quiet.world, line)), { line, ...details });
    }
    count("rolls of routines behind the wall", quiet.model.counts["rolls of routines behind the wall"] ?? 0);
  },
};
