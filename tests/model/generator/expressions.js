// Well-typed expressions. A maker returns undefined if the scope has nothing for it to use.

import { ACTOR, BOOL, INT, NUMBER, TEXT, emptyValue, isNumeric, isSparse, listOf, optional, same } from "../types.js";

export const literal = (type, value) => ({ op: "literal", type, value });
export const variable = ({ name, type }) => ({ op: "name", type, name });
export const compare = (operator, left, right) => ({ op: "compare", type: BOOL, operator, left, right });
export const arithmetic = (type, operator, left, right) => ({ op: "arithmetic", type, operator, left, right });
export const apply = (type, name, ...operands) => ({ op: "function", type, name, operands });
export const confined = (node, low, high) => apply(INT, "clamp", node, literal(INT, low), literal(INT, high));

/** An expression whose type is exactly `type`, and plain without knowing what is expected. */
export function exact(type, scope) {
  const { draft } = scope;
  if (scope.walled && draft.chance(draft.leak)) scope = scope.with({ walled: false });
  const inner = scope.deeper();
  const nested = scope.depth > 0 ? [...GENERAL, ...(FORMS[type.kind] ?? [])] : [];
  const makers = [...LEAVES, ...(scope.depth > -2 ? SHALLOW : []), ...nested];
  return draft.first(makers.map(([weight, make]) => [weight, () => make(type, inner, draft)])) ?? construct(type, inner, draft);
}

/** An expression for where `type` is expected: it may be narrower, `none`, or a bare member. */
export function given(type, scope) {
  const { draft } = scope;
  if (type.kind === "number" && draft.chance(0.25)) return exact(INT, scope);
  if (type.kind === "optional" && draft.chance(0.6)) return draft.chance(0.25) ? literal(type, null) : given(type.of, scope);
  if (type.kind === "list" && draft.chance(0.1)) return literal(type, []);
  const node = exact(type, scope);
  return node.op === "literal" ? { ...node, bare: true } : node;
}

export const numeric = (scope) => exact(scope.draft.pick([INT, INT, NUMBER]), scope);

export function argumentsFor(params, scope) {
  const passed = params.filter(({ type }) => type.kind !== "optional" || scope.draft.chance(0.7));
  return Object.fromEntries(scope.draft.shuffled(passed).map(({ name, type }) => [name, given(type, scope)]));
}

export const selfOf = (scope) => scope.self && variable({ name: scope.self, type: ACTOR });

/** Whose stats and tags may be read here. */
export const visibleActor = (scope) => (scope.walled ? selfOf(scope) : exact(ACTOR, scope));

function visibleStat(scope, wanted) {
  const kinds = scope.walled ? (scope.self ? ["stat"] : []) : ["stat", "fact"];
  const stat = scope.draft.pick(scope.draft.all(...kinds).filter(wanted));
  return stat && { stat, owner: stat.kind === "stat" ? visibleActor(scope.with({ depth: Math.min(scope.depth, 0) - 1 })) : undefined };
}

/** Behind the wall no actor can be named, so a scope without `self` has no way to make one. */
export function canMake(type, scope) {
  if (!scope.walled || scope.self) return true;
  return type.of ? canMake(type.of, scope) : (type.fields?.every((field) => canMake(field.type, scope)) ?? type.kind !== "actor");
}

function makeable(scope, choose) {
  const type = choose();
  return canMake(type, scope) ? type : INT;
}

export function key(type, scope) {
  const node = given(type, scope.with({ depth: Math.min(scope.depth, 0) }));
  return type.kind === "int" && scope.draft.chance(0.7) ? arithmetic(INT, "%", node, literal(INT, scope.draft.pick([3, 3, -2]))) : node;
}

export function place(scope, wanted) {
  const { stat, owner } = visibleStat(scope, wanted) ?? {};
  return stat && { op: "read", type: stat.type, stat: stat.name, owner, keys: stat.keys.map((type) => key(type, scope)) };
}

export function tagOf(scope) {
  const { draft } = scope;
  const held = scope.variables.filter(({ type }) => type.name === "tag" || type.name === "ability");
  if (held.length > 0 && draft.chance(0.5)) return variable(draft.pick(held));
  return { ...literal(draft.tagType, draft.pick(draft.chance(0.6) ? draft.tagNames : draft.tagType.members)), bare: true };
}

/** A set, whose `type` is that of its items. */
export function setOf(type, scope) {
  const { draft } = scope;
  const open = type.kind === "actor" && !scope.walled;
  return draft.first([
    [open ? 5 : 0, () => ({ kind: "tag", type, tag: tagOf(scope) })],
    [open ? 1.5 : 0, () => ({ kind: "actors", type })],
    [type.kind === "enum" ? 3 : 0, () => ({ kind: "enum", type })],
    [type.kind === "int" ? 2 : 0, () => ({ kind: "range", type, low: literal(INT, draft.int(-1, 1)), high: confined(exact(INT, scope), -2, 4) })],
    [2.5, () => {
      const { stat, owner } = visibleStat(scope, (candidate) => isSparse(candidate) && same(candidate.keys[0], type)) ?? {};
      return stat && { kind: "keys", type, stat: stat.name, owner };
    }],
    [2, () => {
      // Parentheses after `in` would make a choice of one, so the list must need none.
      const list = exact(listOf(type), scope);
      return { kind: "list", type, list: ["if", "fallback"].includes(list.op) ? construct(listOf(type), scope, draft) : list };
    }],
  ]);
}

export function itemType(scope) {
  const { draft } = scope;
  const stored = draft.all("stat", "fact").filter(({ type }) => type.kind === "list");
  return makeable(scope, () => draft.pick([ACTOR, ACTOR, ACTOR, INT, draft.pick(draft.enums), draft.pick(stored)?.type.of ?? draft.plainType()]));
}

/** `x in SET where COND by SCORE first N`, and the scope inside it. */
export function loopOver(type, scope) {
  const { draft } = scope;
  const name = scope.newName();
  const inner = scope.bind(name, type);
  const loop = {
    variable: name,
    set: setOf(type, scope),
    where: draft.maybe(0.4, () => exact(BOOL, inner)),
    by: draft.maybe(0.25, () => exact(draft.pick([INT, INT, NUMBER, BOOL, draft.enums[0]]), inner)),
    first: draft.maybe(0.2, () => (draft.chance(0.7) ? literal(INT, draft.int(1, 3)) : exact(INT, scope))),
  };
  return [loop, inner];
}

function gather(type, verb, item, scope) {
  const { draft } = scope;
  const direct = draft.chance(0.4) && !(verb === "count" && item.kind === "bool");
  const [loop, inner] = loopOver(direct ? item : itemType(scope), scope);
  const separator = verb === "join" ? draft.pick([", ", "", "|"]) : undefined;
  return { op: "gather", type, verb, loop, separator, item: direct ? variable({ name: loop.variable, type: item }) : exact(item, inner) };
}

/** A condition, and the scope in which it is known to hold. */
export function narrowing(scope) {
  const { draft } = scope;
  const unsure = draft.maybe(0.4, () => draft.pick(scope.variables.filter(({ type }) => type.kind === "optional")));
  if (!unsure) return [exact(BOOL, scope), scope];
  return [compare("!=", variable(unsure), literal(unsure.type, null)), scope.bind(unsure.name, unsure.type.of)];
}

/** A type that may be put in a text here. */
function showableType(scope) {
  const type = scope.draft.scalarType();
  return scope.walled && type.kind === "actor" ? INT : type;
}

/** Text and expressions by turns. */
export function templateParts(scope) {
  const { draft } = scope;
  const words = () => literal(TEXT, draft.value(TEXT));
  const shown = () => (scope.self && draft.chance(0.1) ? selfOf(scope) : exact(showableType(scope), scope));
  return [words(), ...draft.several(1, 2, () => [shown(), words()]).flat()];
}

export function construct(type, scope, draft) {
  switch (type.kind) {
    case "record":
      return { op: "record", type, args: Object.fromEntries(draft.shuffled(type.fields).map((field) => [field.name, given(field.type, scope)])) };
    case "list":
      return { op: "list", type, items: draft.several(1, 3, () => exact(type.of, scope)) };
    case "optional":
      return { op: "if", type, condition: exact(BOOL, scope), yes: exact(type.of, scope), no: literal(type, null) };
    case "actor":
      return scope.walled ? selfOf(scope) : literal(type, draft.value(type));
    default:
      return literal(type, draft.value(type));
  }
}

export function call(type, scope, draft, kinds = ["def", "value", "curve", "lines"]) {
  const usable = (formula) =>
    same(formula.type, type) &&
    (formula.kind !== "lines" || scope.rolls) &&
    (!scope.walled || formula.stateless || (formula.walled && scope.self) || draft.chance(draft.leak)) &&
    formula.params.every((param) => canMake(param.type, scope));
  const formula = scope.plain ? undefined : draft.pick(draft.all(...kinds).filter(usable));
  if (!formula) return undefined;
  const args = argumentsFor(formula.params, scope);
  if (scope.walled && formula.walled && scope.self) args[formula.params[0].name] = selfOf(scope);
  const byName = formula.kind !== "curve" && (draft.chance(0.3) || Object.keys(args).length < formula.params.length);
  return { op: "call", type, name: formula.name, args, order: byName ? undefined : formula.params.map(({ name }) => name) };
}

/** The compiler may refuse a constant key that has no row, so the key of a table of `int` rows always reads the clock or a stat. */
function rowNumber(scope) {
  const { draft } = scope;
  const moving = place(scope, ({ type }) => type.kind === "int") ?? { op: "now", type: INT };
  const sum = arithmetic(INT, "+", moving, exact(INT, scope));
  return draft.chance(0.85) ? arithmetic(INT, "%", sum, literal(INT, draft.pick([3, 3, -3]))) : sum;
}

function lookupIn(table, scope) {
  const keyFor = (axis) => {
    if (axis.kind !== "int") return given(axis, scope);
    return scope.draft.chance(0.25) ? literal(INT, scope.draft.pick(table.rows).key) : rowNumber(scope);
  };
  return { op: "lookup", type: table.type, table: table.name, keys: table.axes.map(keyFor) };
}

/** `happened(ROW)`, which can be read and written. A bare row may turn out to mean an earlier table. */
export function happened(scope) {
  const { draft } = scope;
  const type = scope.walled || draft.hasOwnHappened ? undefined : draft.triggerType();
  if (!type) return undefined;
  const rows = draft.thinned(draft.all("event", "action", "outcome")).filter(({ name }) => type.members.includes(name));
  const bare = draft.maybe(0.4, () => draft.pick(rows));
  return { op: "happened", type: BOOL, of: bare ? { ...literal(type, bare.name), bare: true } : exact(type, scope) };
}

function lookup(type, scope, draft) {
  const usable = (table) => (!scope.walled || table.stateless) && table.axes.every((axis) => canMake(axis, scope));
  const table = draft.pick(draft.all("table").filter((candidate) => same(candidate.type, type) && usable(candidate)));
  return table && lookupIn(table, scope);
}

function field(type, scope, draft) {
  const fields = draft.records.filter((record) => canMake(record, scope)).flatMap((record) => record.fields.map((each) => ({ record, ...each })));
  const chosen = draft.pick(fields.filter((each) => same(each.type, type)));
  return chosen && { op: "field", type, name: chosen.name, of: exact(chosen.record, scope) };
}

function binary(type, scope, draft) {
  const operator = draft.pick(["+", "+", "-", "-", "*", "%", ...(type.kind === "number" ? ["/", "/"] : [])]);
  const [left, right] = draft.shuffled([exact(type, scope), type.kind === "int" ? exact(INT, scope) : numeric(scope)]);
  if (operator !== "/" && operator !== "%") return arithmetic(type, operator, left, right);
  if (draft.chance(draft.risk * 6)) return arithmetic(type, operator, left, right);
  const divisorType = operator === "/" ? draft.pick([INT, NUMBER]) : type;
  return arithmetic(type, operator, left, literal(divisorType, draft.value(divisorType) || 4));
}

function unlockQuestion(op) {
  return (type, scope, draft) => {
    const known = op === "progress" ? draft.measurable : draft.askable;
    if (scope.walled || known.length === 0) return undefined;
    const anyUnlock = known.length === draft.unlockType.members.length && draft.measurable.length > 0 && draft.chance(0.5);
    return { op, type, of: anyUnlock ? given(draft.unlockType, scope) : { ...literal(draft.unlockType, draft.pick(known)), bare: true } };
  };
}

const LEAVES = [
  [2, (type, scope, draft) => (scope.depth > -2 || emptyValue(type) !== undefined ? construct(type, scope, draft) : undefined)],
  [6, (type, scope, draft) => {
    const matches = scope.variables.filter((each) => same(each.type, type));
    return matches.length > 0 ? variable(draft.chance(0.5) ? matches.at(-1) : draft.pick(matches)) : undefined;
  }],
  [0.5, (type, _, draft) => {
    const constant = draft.pick(draft.all("const").filter((each) => same(each.type, type)));
    return constant && { op: "const", type, name: constant.name };
  }],
  [0.4, (type, scope) => (type.kind === "int" && !scope.plain ? { op: "now", type } : undefined)],
];

const SHALLOW = [[6, (type, scope) => place(scope, (stat) => same(stat.type, type))]];

const GENERAL = [
  [3, call],
  [1.2, lookup],
  [1, field],
  [0.8, (type, scope) => {
    const [condition, sure] = narrowing(scope);
    return { op: "if", type, condition, yes: exact(type, sure), no: type.kind === "number" ? numeric(scope) : exact(type, scope) };
  }],
  [1.5, (type, scope) => {
    if (type.kind === "list") return undefined;
    return { op: "fallback", type, left: exact(type.kind === "optional" ? type : optional(type), scope), right: exact(type, scope) };
  }],
];

const NUMERIC = [
  [5, binary],
  [0.4, (type, scope) => ({ op: "negate", type, of: exact(type, scope) })],
  [0.4, (type, scope) => apply(type, "abs", exact(type, scope))],
  [0.8, (type, scope, draft) => apply(type, draft.pick(["min", "max"]), exact(type, scope), ...draft.several(1, 2, () => given(type, scope)))],
  [0.4, (type, scope, draft) => apply(type, "clamp", exact(type, scope), literal(INT, draft.int(-3, 2)), literal(INT, draft.int(2, 9)))],
  [1, (type, scope) => gather(type, "sum", type, scope)],
];

function chain(type, scope, draft) {
  const op = draft.pick(["and", "or"]);
  const [first, sure] = op === "and" ? narrowing(scope) : [exact(BOOL, scope), scope];
  const links = [first, ...draft.several(1, 2, () => exact(BOOL, sure))];
  return { op, type, links: links.flatMap((link) => (link.op === op ? link.links : [link])) };
}

/** Compares a stat with a number at or beside one of its bounds, where a warning about ranges is most easily wrong. */
export function nearBound(scope) {
  const { draft } = scope;
  const limits = ({ min, max }) => [min, max].filter((bound) => bound?.op === "literal");
  const stored = place(scope, (stat) => limits(stat).length > 0);
  if (!stored) return undefined;
  const { value } = draft.pick(limits(draft.declarations.find(({ name }) => name === stored.stat)));
  const edge = value + draft.pick([0, 0, 0, 1, -1, 0.5, -0.5]);
  return compare(draft.pick(["<", "<=", ">", ">=", "==", "!="]), stored, literal(Number.isInteger(edge) ? INT : NUMBER, edge));
}

const FORMS = {
  int: [
    ...NUMERIC,
    [1.2, (type, scope, draft) => apply(type, draft.pick(["floor", "ceil", "round"]), exact(NUMBER, scope))],
    [1, (type, scope) => ({ op: "size", type, set: setOf(itemType(scope), scope) })],
    [0.7, (type, scope, draft) => gather(type, "count", draft.pick([BOOL, INT]), scope)],
    [3, (type, scope, draft) => {
      const high = draft.risky() ? arithmetic(INT, "-", exact(INT, scope), { op: "now", type }) : literal(INT, draft.pick([2, 3, 6, 10, 100]));
      return scope.rolls ? { op: "random", type, low: literal(INT, draft.int(-3, 2)), high } : undefined;
    }],
  ],
  number: [
    ...NUMERIC,
    [0.5, (type, scope) => apply(type, "whole", exact(NUMBER, scope))],
    [0.5, (type, scope, draft) => apply(type, "sqrt", draft.risky() ? numeric(scope) : apply(NUMBER, "abs", exact(NUMBER, scope)))],
    // Only powers that a float holds exactly: JavaScript's own `pow` is not the same on every engine.
    [0.4, (type, scope) => apply(type, "pow", confined(exact(INT, scope), -9, 9), confined(exact(INT, scope), 0, 5))],
    [1, unlockQuestion("progress")],
  ],
  bool: [
    [7, (_, scope, draft) => compare(draft.pick(["<", "<=", ">", ">=", "==", "!="]), numeric(scope), numeric(scope.deeper()))],
    [1, (_, scope, draft) => compare(draft.pick(["<", "<=", ">", ">="]), exact(draft.enums[0], scope), given(draft.enums[0], scope))],
    [2.5, (_, scope, draft) => {
      const type = makeable(scope, () => draft.anyType());
      return compare(draft.pick(["==", "!="]), exact(type, scope), given(type, scope));
    }],
    [3, chain],
    [2, (_, scope) => nearBound(scope)],
    [1, (type, scope) => ({ op: "not", type, of: exact(BOOL, scope) })],
    [2.5, (type, scope) => (canMake(ACTOR, scope) ? { op: "has", type, negated: scope.draft.chance(0.3), who: visibleActor(scope), tag: tagOf(scope) } : undefined)],
    [1, (_, scope) => happened(scope)],
    [0.8, (type, scope, draft) => {
      const item = makeable(scope, () => draft.scalarType());
      return { op: "oneOf", type, negated: draft.chance(0.3), item: exact(item, scope), choices: draft.several(2, 3, () => given(item, scope)) };
    }],
    [1, (type, scope, draft) => {
      const item = itemType(scope);
      return { op: "within", type, negated: draft.chance(0.3), item: exact(item, scope), set: setOf(item, scope) };
    }],
    [1.5, (type, scope, draft) => gather(type, draft.pick(["any", "all"]), BOOL, scope)],
    [3, (type, scope, draft) => {
      const of = draft.chance(0.8) ? literal(NUMBER, draft.pick([0, 0.3, 0.5, 0.8, 1])) : apply(NUMBER, "clamp", exact(NUMBER, scope), literal(INT, 0), literal(INT, 1));
      return scope.rolls ? { op: "chance", type, of } : undefined;
    }],
    [0.8, unlockQuestion("unlocked")],
  ],
  text: [
    [4, (type, scope) => ({ op: "template", type, parts: templateParts(scope) })],
    [1.5, (type, scope) => gather(type, "join", showableType(scope), scope)],
    [1.5, (type, scope) => (scope.walled && !scope.handles ? undefined : { op: "handle", type, of: exact(ACTOR, scope) })],
    [0.4, unlockQuestion("hint")],
    [4, call],
  ],
  list: [[5, (type, scope) => gather(type, "list", type.of, scope)]],
  optional: [
    [4, (type, scope) => gather(type, "best", type.of, scope)],
    [4, (type, scope) => (scope.rolls ? gather(type, "pick", type.of, scope) : undefined)],
    [4, (type, scope, draft) => (isNumeric(type.of) ? gather(type, draft.pick(["min", "max"]), type.of, scope) : undefined)],
    [3, (type, scope, draft) => (type.of.kind === "number" ? gather(type, "mean", draft.pick([INT, NUMBER]), scope) : undefined)],
  ],
};
