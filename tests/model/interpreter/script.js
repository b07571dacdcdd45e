// The host's side: checks a script line's names and values, and plays it.

import { ACTOR } from "../types.js";
import { Failure, fail } from "./arithmetic.js";
import { advance, send, settle } from "./calls.js";
import { scoreOptions } from "./decisions.js";
import { callFormula, isUnlocked, progress } from "./formulas.js";
import { runPatches } from "./patches.js";
import { Runaway } from "./world.js";

function accept(world, value, type) {
  if (type.kind === "optional") return value === null ? null : accept(world, value, type.of);
  const fits = {
    bool: typeof value === "boolean",
    int: Number.isSafeInteger(value),
    number: Number.isFinite(value),
    list: Array.isArray(value),
    record: value?.constructor === Object,
  };
  if (!(fits[type.kind] ?? typeof value === "string")) fail("bad-argument");
  if (type.kind === "actor" && !world.state.actors.includes(value)) fail("unknown-actor");
  if (type.kind === "enum" && !type.members.includes(value)) fail("unknown-member");
  if (type.kind === "list") return value.map((item) => accept(world, item, type.of));
  return type.kind === "record" ? acceptFields(world, value, type.fields) : value;
}

function acceptFields(world, given = {}, fields) {
  if (Object.keys(given).some((name) => !fields.some((field) => field.name === name))) fail("unknown-argument");
  return Object.fromEntries(
    fields.map(({ name, type }) => {
      if (!(name in given) && type.kind !== "optional") fail("missing-argument");
      return [name, accept(world, given[name] ?? null, type)];
    }),
  );
}

function find(world, name, code, ...kinds) {
  return kinds.includes(world.named(name)?.kind) ? world.named(name) : fail(code);
}

const findTag = (world, name) => find(world, name, "unknown-tag", "tag", "ability").name;

function findPlace(world, name, { actor, key = [] }) {
  const stat = actor ? find(world, name, "unknown-stat", "stat") : find(world, name, "unknown-fact", "fact");
  const owner = actor ? accept(world, actor, ACTOR) : null;
  if (key.length !== stat.keys.length) fail("bad-argument");
  return [stat, owner, key.map((part, index) => accept(world, part, stat.keys[index]))];
}

/** Sets a stat given to `spawn`, whose bounds wait until all are set. */
function storeNested(world, stat, owner, keys, value) {
  const next = stat.keys[keys.length];
  if (!next) {
    world.state.write(stat, owner, keys, accept(world, value, stat.type));
    world.state.markWritten(stat, owner, keys);
    return;
  }
  for (const [key, inner] of Object.entries(value)) {
    storeNested(world, stat, owner, [...keys, accept(world, next.kind === "int" ? Number(key) : key, next)], inner);
  }
}

function query(world, { query: name, args }) {
  if (name === "unlocks") {
    return world.all("unlock").map(({ name: id, hint = "" }) => ({ id, unlocked: isUnlocked(world, id), hint, progress: progress(world, id) }));
  }
  if (name.startsWith("display.")) {
    const { type } = world.all("display").find((block) => name === `display.${block.type.name}`) ?? fail("unknown-query");
    return world.show(acceptFields(world, args, [{ name: "of", type }]).of, type);
  }
  if (name.endsWith(".scores")) {
    const decision = find(world, name.slice(0, -".scores".length), "unknown-query", "decision");
    return scoreOptions(world, decision, acceptFields(world, args, decision.params)).map(
      ({ option, candidates, score, considerations }) => ({ choice: option.name, ...candidates, score, considerations }),
    );
  }
  const formula = find(world, name, "unknown-query", "def", "value");
  return callFormula(world, formula, acceptFields(world, args, formula.params));
}

const QUESTIONS = {
  query,
  get: (world, line) => world.state.read(...findPlace(world, line.get, line)),
  actors: (world, { actors }) => (actors === null ? world.state.actors : world.state.tagged(findTag(world, actors))),
};

function sendLine(world, line) {
  const event = find(world, line.send ?? line.preview, "unknown-event", "event", "action");
  send(world, event, acceptFields(world, line.args, event.params));
}

const thenSettle = (change) => (world, line) => {
  runPatches(world);
  change(world, line);
  settle(world);
};

const COMMANDS = {
  send: sendLine,
  preview: sendLine,
  advance: (world, line) => advance(world, line.advance),
  set: thenSettle((world, line) => {
    const place = findPlace(world, line.set, line);
    world.store(...place, accept(world, line.value, place[0].type));
  }),
  tag: thenSettle((world, line) => world.setMembership(true, accept(world, line.actor, ACTOR), findTag(world, line.tag))),
  untag: thenSettle((world, line) => world.setMembership(false, accept(world, line.actor, ACTOR), findTag(world, line.untag))),
  despawn: thenSettle((world, line) => world.despawn(accept(world, line.despawn, ACTOR))),
  spawn: thenSettle((world, { spawn: name, like, stats = {}, tags = [] }) => {
    if (name === "" || name.includes("#")) fail("bad-argument");
    if (world.state.actors.includes(name)) fail("duplicate-actor");
    world.spawn(name, like ? accept(world, like, ACTOR) : null);
    for (const [stat, value] of Object.entries(stats)) storeNested(world, find(world, stat, "unknown-stat", "stat"), name, [], value);
    for (const tag of tags) world.state.join(name, findTag(world, tag));
    world.boundSpawned(name);
  }),
};

/** The output line for a script line, without messages; null, and no change, if the call runs away. */
export function play(world, line) {
  const verb = Object.keys(line)[0];
  Object.assign(world, { steps: 0, outcomes: [] });
  try {
    if (QUESTIONS[verb]) return { value: QUESTIONS[verb](world, line) };
    return world.transaction(() => {
      COMMANDS[verb](world, line);
      return { outcomes: world.outcomes };
    }, verb !== "preview");
  } catch (error) {
    if (error instanceof Runaway) return null;
    if (!(error instanceof Failure)) throw error;
    world.count(`errors: ${error.code}`);
    return { error: { code: error.code } };
  }
}
