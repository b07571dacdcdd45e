// Declares a pack's types, tags, constants, stats, facts and actors.

import { ACTOR, BOOL, INT, NUMBER, TEXT, emptyValue, enumOf, hasComputedBound, isNumeric, listOf, optional, recordOf } from "../types.js";
import { apply, arithmetic, exact, literal, variable } from "./expressions.js";
import { planReactions } from "./reactions.js";
import { Scope } from "./scope.js";

function declareTypes(draft) {
  draft.enums = draft.several(1, 2, () => enumOf(draft.fresh("kind"), draft.several(2, 4, () => draft.fresh("m"))));
  for (const type of draft.enums) draft.declare({ kind: "enum", name: type.name, type });

  draft.tagNames = draft.several(1, 3, () => draft.declare({ kind: "tag", name: draft.fresh("group") }).name);
  const abilities = draft.several(1, 3, () => draft.declare({ kind: "ability", name: draft.fresh("skill"), stacks: draft.chance(0.4), modifiers: [] }).name);
  const unlocks = draft.several(1, 3, () => draft.declare({ kind: "unlock", name: draft.fresh("feat"), modifiers: [] }).name);
  draft.tagType = enumOf("tag", [...draft.tagNames, ...abilities]);
  draft.unlockType = enumOf("unlock", unlocks);
  // A table over every tag would stop an edit from adding or removing one.
  if (!draft.editable) draft.enums.push(...draft.subset([draft.tagType, enumOf("ability", abilities), draft.unlockType], 0.4));

  draft.several(0, 2, () => {
    const type = recordOf(draft.fresh("shape"), draft.several(1, 3, () => ({ name: draft.fresh("f"), type: draft.anyType() })));
    draft.records.push(type);
    draft.declare({ kind: "record", name: type.name, type });
  });
}

function bounds(draft, stat) {
  const [low, high] = [draft.pick([0, 0, -5, -20, 2]), draft.pick([5, 10, 10, 30, 100])];
  const keys = stat.keys.map((type, index) => ({ name: ["key", "key2", "key3"][index], type }));
  const own = stat.kind === "stat" ? { self: "self", variables: [{ name: "self", type: ACTOR }, ...keys] } : { variables: keys };
  const scope = new Scope(draft, { ...own, walled: stat.kind === "stat", plain: true, depth: 1 });
  // A computed bound stays on its own side of the starting values, so `min` never passes `max`.
  const bound = (limit, side, fixed) => (draft.chance(0.2) ? apply(stat.type, side, exact(stat.type, scope), literal(INT, limit)) : literal(INT, fixed));
  return { min: draft.maybe(0.7, () => bound(0, "min", low)), max: draft.maybe(0.7, () => bound(4, "max", high)) };
}

/**
 * A `max=` that may lie below a starting value. It rests on an `int` with no computed bound of its own, since the order
 * in which computed bounds apply is not promised. Undefined if there is no such `int`.
 */
export function cap(draft, { kind, name }) {
  const isSteady = (stat) => stat.name !== name && stat.type.kind === "int" && stat.keys.length === 0 && !hasComputedBound(stat);
  const source = draft.pick(draft.all(kind).filter(isSteady));
  if (!source) return undefined;
  const read = { op: "read", type: INT, stat: source.name, owner: kind === "stat" ? variable({ name: "self", type: ACTOR }) : undefined, keys: [] };
  return draft.first([
    [4, () => read],
    [2, () => arithmetic(INT, "+", read, literal(INT, draft.int(1, 3)))],
    [1, () => arithmetic(INT, "%", literal(INT, 23), arithmetic(INT, "-", read, literal(INT, 5)))],
  ]);
}

export function declareCapped(draft, kind) {
  const stat = { kind, name: draft.fresh("capped"), type: draft.pick([INT, NUMBER]), keys: draft.several(0, 1, () => draft.enums[0]), default: 4 };
  return draft.declare({ ...stat, max: cap(draft, stat) });
}

export const isScalar = (type) => ["bool", "int", "number", "text", "enum"].includes(type.kind);
export const startingValue = (draft, type) => (isNumeric(type) ? draft.int(2, 4) : draft.value(type));

export function declareStat(draft, kind, wanted, keyCount = draft.pick([0, 0, 0, 0, 1, 1, 1, 2, 3])) {
  const type = wanted.kind === "enum" || emptyValue(wanted) !== undefined ? wanted : draft.pick([optional, listOf])(wanted);
  const keys = draft.several(keyCount, keyCount, () => draft.pick([ACTOR, ACTOR, INT, draft.pick(draft.enums), draft.enums[0]]));
  const stat = { kind, name: draft.fresh(kind === "stat" ? "s" : "w"), type, keys };
  if (isNumeric(type)) Object.assign(stat, bounds(draft, stat));
  if (type.kind === "enum" || (isScalar(type) && draft.chance(0.4))) stat.default = startingValue(draft, type);
  return draft.declare(stat);
}

export function describeActor(draft, name) {
  const settable = draft.all("stat").filter(({ type }) => isScalar(type.kind === "optional" ? type.of : type) || type.of?.kind === "actor" && type.kind === "optional");
  const stats = draft.subset(settable).map((stat) => ({
    stat: stat.name,
    type: stat.type,
    keys: stat.keys.map((type) => (type.kind === "int" ? draft.int(0, 2) : draft.value(type))),
    value: startingValue(draft, stat.type.of ?? stat.type),
  }));
  return { kind: "actor", name, stats, tags: draft.subset(draft.tagType.members, 0.6) };
}

export function declareState(draft) {
  draft.actorNames = draft.several(2, 4, () => draft.fresh("hero"));
  draft.hasOwnHappened = draft.chance(0.08);
  draft.several(0, draft.pick([2, 3]), () => planReactions(draft));
  declareTypes(draft);
  draft.several(1, 3, () => {
    const type = draft.pick([INT, INT, NUMBER, BOOL, TEXT, draft.enums[0]]);
    draft.declare({ kind: "const", name: draft.fresh("c"), type, value: literal(type, draft.value(type)) });
  });
  declareStat(draft, "stat", INT, 0);
  declareStat(draft, "fact", INT, 0);
  declareStat(draft, "fact", draft.enums[0], 0);
  declareStat(draft, "stat", draft.pick([INT, NUMBER]), 1);
  declareStat(draft, "stat", draft.pick([draft.enums[0], optional(draft.enums[0])]), 0);
  declareStat(draft, draft.pick(["stat", "fact"]), listOf(draft.plainType()));
  draft.several(2, 6, () => declareStat(draft, draft.pick(["stat", "stat", "fact"]), draft.anyType()));
  for (const { type } of draft.all("reactions").filter((table) => table.type.members.length > 0)) {
    if (draft.chance(0.5)) draft.declare({ kind: "stat", name: draft.fresh("s"), type: draft.pick([INT, NUMBER]), keys: draft.shuffled([type, ...draft.subset([INT], 0.3)]) });
    if (draft.chance(0.5)) declareStat(draft, draft.pick(["stat", "fact"]), draft.pick([type, optional(type)]), 0);
  }
  draft.several(0, 2, () => declareCapped(draft, draft.pick(["stat", "stat", "fact"])));
  for (const name of draft.actorNames) draft.declare(describeActor(draft, name));
}
