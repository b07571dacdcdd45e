import { ACTOR, BOOL, INT, TEXT, isNumeric } from "../types.js";
import { argumentsFor, arithmetic, call, canMake, confined, exact, given, happened, itemType, literal, loopOver, narrowing, place, selfOf, tagOf, variable, visibleActor } from "./expressions.js";

/** A `let`, and the scope after it. */
export function binding(scope) {
  const { draft } = scope;
  const wanted = draft.anyType();
  const type = canMake(wanted, scope) ? wanted : INT;
  const stated = draft.chance(0.3);
  const name = scope.newName();
  return [{ op: "let", name, type: stated ? type : undefined, value: (stated ? given : exact)(type, scope) }, scope.bind(name, type)];
}

export function block(scope, low, high, nesting = 2) {
  const { draft } = scope;
  return draft.several(low, high, () => {
    const here = scope.with({ depth: draft.pick([0, 1, 1, 2, 2, 3]) });
    if (draft.chance(0.12)) {
      const [statement, after] = binding(here);
      scope = after;
      return statement;
    }
    if (!scope.walled && draft.chance(0.025)) {
      const statement = { op: "spawn", name: draft.pick(["imp", "wolf"]), like: draft.maybe(0.6, () => exact(ACTOR, here)) };
      scope = scope.bind(statement.name, ACTOR);
      return statement;
    }
    return draft.first([...SIMPLE, ...(nesting > 0 ? NESTED : [])].map(([weight, make]) => [weight, () => make(here, draft, nesting - 1)]));
  });
}

/** Reports a roll and perhaps a line, so that draws behind the wall show in the output. */
export function musing(scope) {
  const words = call(TEXT, scope.with({ depth: 0 }), scope.draft, ["lines"]) ?? literal(TEXT, "");
  return { op: "emit", target: "mused", args: { words, luck: { op: "random", type: INT, low: literal(INT, 1), high: literal(INT, 1000) } } };
}

const writable = (scope, wanted) => place(scope, (stat) => wanted(stat.type));

/** A statement that passes fields to a declaration. Behind the wall, only to one that acts as `self` or touches no state. */
function invoke(op, kinds, scope, wanted = () => true) {
  const { draft } = scope;
  const own = (target) => target.kind === "outcome" || target.kind === "action" || target.walled || (target.stateless && op !== "cancel");
  const target = draft.pick(draft.thinned(draft.all(...kinds)).filter((each) => wanted(each) && (!scope.walled || own(each))));
  if (!target) return undefined;
  const args = argumentsFor(op === "cancel" ? draft.subset(target.params, 0.3) : target.params, scope);
  if (scope.walled && target.kind !== "outcome" && !target.stateless) args[target.params[0].name] = selfOf(scope);
  return { op, target: target.name, args };
}

const TIMED = ["event", "action", "routine"];

export function despawn(scope, draft) {
  if (scope.walled) return undefined;
  const who = { name: draft.fresh("v"), type: ACTOR };
  // Through a loop, since the compiler refuses to despawn a declared actor by name.
  if (draft.risky()) return { op: "each", loop: { variable: who.name, set: { kind: "actors", type: ACTOR }, first: literal(INT, 1) }, body: [{ op: "despawn", who: variable(who) }] };
  const spawned = { op: "oneOf", type: BOOL, negated: true, item: variable(who), choices: draft.actorNames.map((name) => literal(ACTOR, name)) };
  const [{ set }] = loopOver(ACTOR, scope);
  const loop = { variable: who.name, set, where: spawned, first: draft.maybe(0.6, () => literal(INT, 1)) };
  return { op: "each", loop, body: [{ op: "despawn", who: variable(who) }, ...block(scope.bind(who.name, ACTOR), 0, 1, 0)] };
}

const SIMPLE = [
  [5, (scope) => {
    const target = writable(scope, () => true);
    return { op: "set", place: target, value: given(target.type, scope) };
  }],
  [6, (scope, draft) => {
    const target = writable(scope, isNumeric);
    return { op: "add", place: target, value: draft.chance(0.4) ? literal(INT, draft.int(-3, 3)) : given(target.type, scope) };
  }],
  [1.5, (scope) => {
    const target = writable(scope, (type) => type.kind === "list");
    return target && { op: "append", place: target, value: given(target.type.of, scope) };
  }],
  [0.8, (scope) => {
    const target = writable(scope, (type) => type.kind === "list");
    const name = scope.newName();
    return target && { op: "remove", place: target, variable: name, where: exact(BOOL, scope.bind(name, target.type.of)) };
  }],
  [3, (scope, draft) => ({ op: draft.pick(["tag", "untag"]), who: visibleActor(scope), tag: tagOf(scope) })],
  [4, (scope) => invoke("emit", ["outcome"], scope)],
  [1.5, (scope) => invoke("run", ["routine"], scope, (finished) => finished.body)],
  [0.8, (scope) => invoke("do", ["event", "action"], scope)],
  [0.6, (scope, draft) => {
    const type = scope.walled ? undefined : draft.triggerType(({ sendable }) => sendable);
    return type && { op: "doRow", row: exact(type, scope) };
  }],
  [0.5, (scope, draft) => {
    const flag = happened(scope);
    return flag && { op: "set", place: flag, value: draft.chance(0.7) ? literal(BOOL, false) : exact(BOOL, scope) };
  }],
  [1.5, (scope, draft) => invoke("cancel", TIMED, scope, (target) => draft.scheduled.includes(target.name))],
  [2, (scope, draft) => {
    const statement = invoke("schedule", TIMED, scope);
    draft.scheduled.push(statement?.target);
    const safe = draft.chance(0.7) ? literal(INT, draft.int(1, 9)) : confined(exact(INT, scope), 1, 12);
    const ticks = draft.risky() ? arithmetic(INT, "%", { op: "now", type: INT }, literal(INT, 3)) : safe;
    return statement && { ...statement, ticks };
  }],
  [1.5, (scope) => (scope.walled ? undefined : invoke("decide", ["decision"], scope))],
  [2, (scope) => (scope.walled ? undefined : invoke("say", ["barks"], scope))],
  [0.4, despawn],
  [8, (scope) => (scope.walled ? musing(scope) : undefined)],
  [5, (scope) => (scope.walled ? invoke("run", ["routine"], scope, (finished) => finished.body) : undefined)],
];

const NESTED = [
  [3, (scope, draft, nesting) => ({
    op: "if",
    branches: draft.several(1, 2, () => {
      const [when, sure] = narrowing(scope);
      return { when, body: block(sure, 1, 2, nesting) };
    }),
    otherwise: draft.chance(0.4) ? block(scope, 1, 2, nesting) : [],
  })],
  [2.5, (scope, _, nesting) => {
    const [loop, inner] = loopOver(itemType(scope), scope);
    return { op: "each", loop, body: block(inner, 1, 2, nesting) };
  }],
];
