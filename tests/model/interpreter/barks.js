// Which line of a set is said, and what becomes of its replies.

import { mentions } from "../generator/tree.js";
import { ACTOR, INT, TEXT, optional } from "../types.js";
import { checked, equal } from "./arithmetic.js";
import { evaluate, fillIn, holds } from "./expressions.js";
import { drawLine } from "./formulas.js";
import { frame } from "./frame.js";

/** These lines, each followed by the replies under it. */
export const withReplies = (lines) => lines.flatMap((line) => [line, ...withReplies(line.replies ?? [])]);

const repliesName = (setName) => `${setName}.reply`;
const cuesOf = (set) => set.params.filter(({ name }) => name !== "self");

/** For each set, what the timers of its replies run. A timer can do without any parameter but the speaker. */
export const replyRoutines = ({ declarations }) =>
  declarations.filter(({ kind }) => kind === "barks").map((set) => ({
    kind: "replies",
    name: repliesName(set.name),
    was: set.was?.map(repliesName),
    set,
    params: [
      { name: "self", type: ACTOR },
      { name: "opener", type: optional(ACTOR) },
      { name: "id", type: TEXT },
      ...cuesOf(set).map(({ name, type }) => ({ name, type: type.kind === "optional" ? type : optional(type) })),
    ],
  }));

const partsOf = (condition) => (condition.op === "and" ? condition.links.flatMap(partsOf) : [condition]);
const criteriaOf = (line) => Object.keys(line.tests).length + (line.when ? partsOf(line.when).length : 0);

const frameOf = (world, set, args) => frame(world, `rolls in barks ${set.name}`, set.params, args);

function isResting(world, line) {
  const said = world.state.recall(`said ${line.id}`, null);
  if (said === undefined) return false;
  const resting = line.once || world.state.now < said + (line.cooldown ?? 0);
  if (resting) world.count(line.once ? "barks spent" : "barks cooling");
  return resting;
}

function fits(line, at) {
  const matches = Object.entries(line.tests).every(([name, value]) => equal(at.names[name], evaluate(value, at)));
  return matches && !isResting(at.world, line) && holds(line.when, at);
}

function choose(set, at) {
  const { world } = at;
  for (const criteria of [...new Set(set.lines.map(criteriaOf))].sort((a, b) => b - a)) {
    const fitting = set.lines.filter((line) => criteriaOf(line) === criteria && fits(line, at));
    if (fitting.length === 0) continue;
    world.count(`barks won with ${criteria} criteria`);
    if (fitting.length === 1) return fitting[0];
    world.count("ties between barks");
    return drawLine({ world, rule: `barks ${set.name}`, roller: null, wall: null }, criteria, fitting);
  }
  world.count("barks with no fitting line");
  return undefined;
}

function utter(set, line, opener, at) {
  const { world, names } = at;
  const { state } = world;
  if (set.cooldown) state.remember(`spoke ${set.name}`, names.self, state.now);
  if (line.once || line.cooldown) state.remember(`said ${line.id}`, null, state.now);
  world.emit(set.name, { who: names.self, line: line.id, text: fillIn(line.parts, at) });
  for (const reply of line.replies) {
    const self = evaluate(reply.who, at);
    if (self === null) {
      world.count("replies by nobody");
      continue;
    }
    const args = { ...names, self, opener, id: world.formerNames.oldest(reply.id) };
    const timer = { due: checked(state.now + (reply.after ?? 1), INT), target: world.named(repliesName(set.name)), args, wall: null };
    state.timers = world.modest([...state.timers, timer]);
  }
}

export function say(world, set, args) {
  const spoke = world.state.recall(`spoke ${set.name}`, args.self);
  if (spoke !== undefined && world.state.now < spoke + set.cooldown) {
    world.count("speakers cooling");
    return;
  }
  const at = frameOf(world, set, args);
  const line = choose(set, at);
  if (!line) return;
  world.count(set.lines.length > 16 ? "barks said from large sets" : "barks said from small sets");
  utter(set, line, args.self, at);
}

/** Whether a reply reads a parameter that a despawn has taken away. No generated name hides a set's parameter. */
function lacksCue(set, reply, args) {
  const read = [reply.parts, reply.when, reply.replies.map(({ who }) => who)];
  return cuesOf(set).some(({ name, type }) => type.kind !== "optional" && args[name] === null && mentions(read, name));
}

export function runReply(world, { set }, args) {
  const reply = withReplies(set.lines).find(({ id }) => world.formerNames.oldest(id) === args.id);
  const at = frameOf(world, set, args);
  if (!reply) world.count("replies that the rules no longer have");
  else if (isResting(world, reply)) world.count("replies spent or cooling");
  else if (lacksCue(set, reply, args)) world.count("replies about someone gone");
  else if (!holds(reply.when, at)) world.count("replies whose condition failed");
  else {
    world.count(args.opener === null ? "replies to someone gone" : "replies said");
    utter(set, reply, args.opener, at);
  }
}
