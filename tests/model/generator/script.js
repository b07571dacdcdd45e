// Scripts are made while the model plays them, so that they can name the actors that exist at each line.

import { play } from "../interpreter/script.js";
import { isNumeric } from "../types.js";
import { Draft } from "./draft.js";
import { nodesOf } from "./tree.js";

export const VISITORS = ["ana", "bo", "Zoë 🐺", "di"];

function argumentsFor(draft, params, actors) {
  const passed = params.filter(({ type }) => type.kind !== "optional" || draft.chance(0.8));
  return Object.fromEntries(draft.shuffled(passed).map(({ name, type }) => [name, draft.value(type, actors)]));
}

const keyFor = (draft, type, actors) => (type.kind === "int" && draft.chance(0.7) ? draft.int(-1, 2) : draft.value(type, actors));

function placeFor(draft, stat, actors) {
  return { ...(stat.kind === "stat" && { actor: draft.pick(actors) }), key: stat.keys.map((type) => keyFor(draft, type, actors)) };
}

export function setLine(draft, actors, stat = draft.pick(draft.all("stat", "fact"))) {
  const value = isNumeric(stat.type) && draft.chance(0.2) ? draft.pick([-150, 150]) : draft.value(stat.type, actors);
  return { set: stat.name, ...placeFor(draft, stat, actors), value };
}

export const tagLine = (draft, actors) => ({ [draft.pick(["tag", "untag"])]: draft.pick(draft.tagType.members), actor: draft.pick(actors) });

function spawnLine(draft, actors) {
  const nested = (stat) => stat.keys.reduceRight((value, type) => ({ [keyFor(draft, type, actors)]: value }), draft.value(stat.type, actors));
  return {
    spawn: draft.pick(VISITORS),
    ...(draft.chance(0.4) && { like: draft.pick(actors) }),
    stats: Object.fromEntries(draft.subset(draft.all("stat"), 0.25).map((stat) => [stat.name, nested(stat)])),
    tags: draft.subset(draft.tagType.members),
  };
}

export function callLine(draft, verb, target, actors) {
  return { [verb]: target.kind === "decision" ? `${target.name}.scores` : target.name, args: argumentsFor(draft, target.params, actors) };
}

/** No rule touches a spare part, so only the host can put one in a save. */
function spareLine(draft, actors) {
  const spare = draft.pick(draft.all("stat", "fact", "event").filter((declaration) => declaration.spare));
  return spare && (spare.kind === "event" ? callLine(draft, "send", spare, actors) : setLine(draft, actors, spare));
}

/** Sends a row of a reactions table, and often one of the last few, so that rows come up again. */
function rowLine(draft, actors) {
  const rows = draft.pick(draft.all("reactions"))?.rows ?? [];
  const row = draft.pick(draft.chance(0.3) ? rows.slice(-3) : rows);
  const event = draft.all("event", "action").find(({ name }) => name === row?.key);
  return event && callLine(draft, "send", event, actors);
}

/** Has someone speak, mostly with the arguments that one of the set's lines asks for. */
export function promptLine(draft, actors) {
  const prompt = draft.pick(draft.all("action").filter(({ prompts }) => prompts));
  if (!prompt) return undefined;
  const { tests } = draft.pick(draft.all("barks").find(({ name }) => name === prompt.prompts).lines);
  const { send, args } = callLine(draft, "send", prompt, actors);
  const asked = draft.subset(Object.entries(tests), 0.8).map(([name, { value }]) => [name, value]);
  return { send, args: { ...args, ...Object.fromEntries(asked) } };
}

/** Abilities have no query of their own. */
function displayLine(draft, actors) {
  const block = draft.pick(draft.all("display").filter(({ type }) => type.name !== "ability"));
  return block && { query: `display.${block.type.name}`, args: { of: draft.value(block.type, actors) } };
}

/** Mostly talk, among visitors who come and go while replies wait. */
export function talkLine(draft, actors) {
  const spawned = actors.filter((actor) => !draft.actorNames.includes(actor));
  const asked = draft.all("stat", "fact").filter(({ keys, spare }) => keys.length === 0 && !spare);
  const recital = draft.all("event").find(({ recites }) => recites);
  return draft.first([
    [recital ? 4 : 0, () => callLine(draft, "send", recital, actors)],
    [10, () => promptLine(draft, [...actors, ...spawned, ...spawned])],
    [2.5, () => ({ advance: draft.pick([1, 1, 1, 2, 3, 6]) })],
    [2.5, () => setLine(draft, actors, draft.pick(asked))],
    [spawned.length < 2 ? 3 : 0, () => spawnLine(draft, actors)],
    [spawned.length > 0 ? 2.5 : 0, () => ({ despawn: draft.pick(spawned) })],
    [2, () => goodLine(draft, actors)],
  ]);
}

function goodLine(draft, actors) {
  const call = (verb, ...kinds) => callLine(draft, verb, draft.pick(draft.thinned(draft.all(...kinds))), actors);
  const spawned = actors.filter((actor) => !draft.actorNames.includes(actor));
  return draft.first([
    [10, () => call("send", "event", "action")],
    [4, () => rowLine(draft, actors)],
    [3, () => promptLine(draft, actors)],
    [0.4, () => displayLine(draft, actors)],
    [1.5, () => call("preview", "event", "action")],
    [4, () => call("query", "def", "value", "decision")],
    [0.7, () => ({ query: "unlocks" })],
    [3.5, () => ({ advance: draft.pick([0, 1, 1, 2, 3, 5, 8, 25]) })],
    [4, () => setLine(draft, actors)],
    [10, () => spareLine(draft, actors)],
    [2.5, () => tagLine(draft, actors)],
    [1.2, () => spawnLine(draft, actors)],
    [Math.min(spawned.length * 0.5, 3), () => ({ despawn: draft.pick(spawned) })],
    [0.5, () => ({ actors: draft.pick([null, ...draft.tagType.members]) })],
    [1, () => {
      const stat = draft.pick(draft.all("stat", "fact"));
      return { get: stat.name, ...placeFor(draft, stat, actors) };
    }],
  ]);
}

/** A line with one thing wrong at most, since the contract does not say which of two is reported. */
function spoiled(draft, line) {
  const verb = Object.keys(line)[0];
  const junk = () => draft.pick(["nobody", 1.5, true, null, 2 ** 53, ["nobody"]]);
  const argument = draft.pick(Object.keys(line.args ?? {}));
  const others = Object.fromEntries(Object.entries(line.args ?? {}).filter(([name]) => name !== argument));
  return draft.first([
    [verb === "advance" ? 0 : 1, () => ({ ...line, [verb]: verb === "spawn" ? "odd#1" : "nothing" })],
    [line.actor ? 1 : 0, () => ({ ...line, actor: "nobody" })],
    [line.args ? 1 : 0, () => ({ ...line, args: { ...line.args, stray: 1 } })],
    [argument ? 1 : 0, () => ({ ...line, args: others })],
    [argument ? 3 : 0, () => ({ ...line, args: { ...others, [argument]: junk() } })],
    [line.key ? 1 : 0, () => ({ ...line, key: [...line.key, 0] })],
    [verb === "set" ? 2 : 0, () => ({ ...line, value: junk() })],
    [verb === "spawn" ? 2 : 0, () => ({ ...line, spawn: "newcomer", tags: [...line.tags, "nothing"] })],
    [0.3, () => ({ despawn: draft.pick(draft.actorNames) })],
  ]);
}

/** Random lines of every verb. A line that would run away is left out, so the script may come out short. */
export function generateScript(model, seed, length = 60) {
  const draft = Draft.over(model.declarations, seed);
  const steps = [];
  let runaways = 0;
  while (steps.length < length && runaways < 6) {
    const good = goodLine(draft, model.state.actors);
    const line = draft.chance(0.06) ? spoiled(draft, good) : good;
    const output = play(model, line);
    if (output) steps.push({ line, output });
    else runaways += 1;
  }
  model.count("runaway lines left out", runaways);
  return { model, steps };
}

/** Lines that fill each stat with a computed `max=` and then lower what that rests on, which random lines seldom do. */
export function strainingLines(model, seed) {
  const draft = Draft.over(model.pack.declarations, seed);
  const actors = [draft.pick(model.state.actors)];
  const set = (stat, value) => ({ set: stat.name, ...placeFor(draft, stat, actors), value });
  return draft.all("stat", "fact").flatMap((stat) => {
    const source = [...nodesOf(stat.max)].find(({ op, type }) => op === "read" && isNumeric(type));
    return source ? [set(model.named(source.stat), 9), set(stat, 150), set(model.named(source.stat), 0)] : [];
  });
}

/** Lines that put each declared actor back in the tags that thresholds watch, which shows whether those start afresh. */
export function rejoiningLines(model) {
  const watched = model.all("threshold").map((threshold) => threshold.for).filter((tag) => tag && tag !== "actors");
  return [...new Set(watched)].flatMap((tag) =>
    model.all("actor").filter(({ name }) => !model.state.tagged(tag).includes(name)).map(({ name }) => ({ tag, actor: name })),
  );
}

/** Lines that read the whole state. Keys of type `int` have no end, so those near 0 and those in use stand for them. */
export function inspectionLines(world) {
  const { actors, cells } = world.state;
  const lines = [{ actors: null }, ...world.all("tag", "ability").map(({ name }) => ({ actors: name })), { query: "unlocks" }];
  for (const stat of world.all("stat", "fact")) {
    const used = [...cells.values()].filter((cell) => cell.stat === stat);
    const range = (type, index) => type.members ?? (type.kind === "actor" ? actors : [...new Set([0, 1, 2, ...used.map(({ keys }) => keys[index])])]);
    const keys = stat.keys.reduce((heads, type, index) => heads.flatMap((head) => range(type, index).map((last) => [...head, last])), [[]]);
    for (const owner of stat.kind === "stat" ? actors.map((actor) => ({ actor })) : [{}]) {
      for (const key of keys) lines.push({ get: stat.name, ...owner, key });
    }
  }
  return lines;
}
