// Declares what expressions call or look up. Each sees only those before it, so nothing is recursive.

import { ACTOR, BOOL, INT, NUMBER, TEXT, isNumeric } from "../types.js";
import { arithmetic, canMake, compare, exact, given, happened, literal, narrowing, numeric, place, templateParts, variable } from "./expressions.js";
import { Scope } from "./scope.js";
import { binding } from "./statements.js";
import { cell, declareTable } from "./tables.js";

export const SELF = { name: "self", type: ACTOR };

function declareCurve(draft) {
  let x = draft.int(-5, 0);
  const points = draft.several(2, 4, () => ({ x: (x += draft.pick([0.5, 1, 3, 7])), y: draft.int(-30, 90) / 10 }));
  draft.declare({ kind: "curve", name: draft.fresh("slope"), type: NUMBER, params: [{ name: "x", type: NUMBER }], points, stateless: true });
}

/** A table, and a `def` by which the host can look into it. */
export function declareTableAndReader(draft) {
  const table = declareTable(draft);
  const params = table.axes.map((type) => ({ name: draft.fresh("p"), type }));
  const fallback = { op: "lookup", type: table.type, table: table.name, keys: params.map(variable) };
  draft.declare({ kind: "def", name: draft.fresh("consult"), type: table.type, params, stateless: table.stateless, steps: [], fallback });
}

/**
 * Parameters and a scope for a formula or routine. It is `open`; is a `view`; has a point of view (`pov`); keeps to one without
 * saying so (`own`); reads no state (`stateless`); or has a point of view and may call `handle`, so that no decision can use it (`shown`).
 */
export function signature(draft, style) {
  const params = [...({ pov: [SELF], shown: [SELF], view: [SELF], own: [{ name: "me", type: ACTOR }] }[style] ?? []), ...draft.params(0, 2)];
  const walled = style === "pov" || style === "own";
  const self = walled || style === "shown" ? params[0].name : undefined;
  const scope = new Scope(draft, { variables: params, walled: Boolean(self) || style === "stateless", self, handles: style === "shown" });
  return [{ params, walled, pov: self === "self", view: style === "view", stateless: style === "stateless" }, scope];
}

export function declareDef(draft) {
  const [head, outer] = signature(draft, draft.pick(["open", "open", "view", "pov", "own", "stateless", "shown"]));
  const wanted = draft.chance(0.5) ? draft.pick([INT, NUMBER, BOOL]) : draft.anyType();
  const type = canMake(wanted, outer) ? wanted : INT;
  let scope = outer.with({ depth: 2 });
  const steps = draft.several(0, draft.pick([0, 3]), () => {
    if (draft.chance(0.3)) {
      const [step, after] = binding(scope);
      scope = after;
      return step;
    }
    const [when, sure] = narrowing(scope);
    return { op: "case", when, value: given(type, sure) };
  });
  draft.declare({ kind: "def", name: draft.fresh("calc"), type, ...head, steps, fallback: given(type, scope) });
}

export function declareValue(draft) {
  const [{ params }, outer] = signature(draft, "open");
  const scope = outer.with({ depth: 1 });
  const held = scope.bind("holder", ACTOR);
  const [name, type] = [draft.fresh("worth"), draft.pick([INT, NUMBER])];
  const owner = draft.pick(params.filter((param) => param.type === ACTOR));
  const from = owner ? { param: owner.name } : draft.maybe(0.85, () => ({ tag: draft.pick(draft.tagNames) }));
  for (const source of draft.all("unlock", ...(from ? ["ability"] : []))) {
    const inner = source.kind === "ability" ? held : scope;
    source.modifiers.push(...draft.several(0, 2, () => ({
      target: name,
      effect: type === INT ? "add" : draft.pick(["add", "percent", "times"]),
      amount: cell(type, inner),
      when: draft.maybe(0.35, () => exact(BOOL, inner)),
    })));
  }
  draft.declare({
    kind: "value", name, type, params, from,
    base: draft.maybe(0.8, () => given(type, scope)),
    where: draft.maybe(from ? 0.3 : 0, () => exact(BOOL, held)),
    min: draft.maybe(0.3, () => literal(INT, draft.int(-5, 1))),
    max: draft.maybe(0.3, () => literal(INT, draft.int(4, 30))),
  });
}

export function declareLines(draft) {
  const [head, outer] = signature(draft, draft.pick(["open", "pov", "pov", "own", "stateless", "stateless", "shown"]));
  const scope = outer.with({ depth: 1, rolls: true });
  const lines = draft.several(1, 6, (index) => {
    const [when, sure] = index > 0 && draft.chance(0.5) ? narrowing(scope) : [undefined, scope];
    const parts = draft.chance(0.5) ? templateParts(sure) : [literal(TEXT, "")];
    parts[0] = literal(TEXT, `${draft.fresh("line")} ${parts[0].value}`);
    return { id: draft.maybe(0.4, () => draft.fresh("phrase")), when, parts, priority: when ? draft.pick([0, 0, 1, 1, 2]) : 0 };
  });
  draft.declare({ kind: "lines", name: draft.fresh("talk"), type: TEXT, ...head, lines: draft.shuffled(lines) });
}

/** A side of `<=` that is plainly a constant or plainly not, since progress depends on which. */
function side(scope) {
  const { draft } = scope;
  const number = () => literal(INT, draft.int(-1, 12));
  const stored = () => place(scope, ({ type }) => isNumeric(type));
  const constant = draft.pick(draft.all("const").filter(({ type }) => isNumeric(type)));
  const plus = (left) => arithmetic(left.type, "+", left, number());
  return draft.first([
    [3, number],
    [1, () => constant && { op: "const", type: constant.type, name: constant.name }],
    [1, () => plus(number())],
    [4, stored],
    [1, () => plus(stored())],
    [0.5, () => ({ op: "now", type: INT })],
  ]);
}

function goal(scope, ops) {
  const { draft } = scope;
  const op = draft.maybe(0.4, () => draft.pick(ops));
  if (op) return { op, type: BOOL, links: draft.several(2, 3, () => goal(scope, ops.filter((other) => other !== op))) };
  if (draft.chance(0.2)) return { op: "not", type: BOOL, of: exact(BOOL, scope) };
  if (draft.chance(0.25)) return compare("<=", side(scope), side(scope));
  const story = draft.maybe(0.12, () => happened(scope));
  if (story) return story;
  const reached = draft.chance(0.4) ? place(scope, ({ type }) => type === INT) : numeric(scope);
  return compare(">=", reached, draft.chance(0.7) ? literal(INT, draft.int(3, 12)) : numeric(scope));
}

function declareSome(draft, low, high) {
  draft.several(low, high, () => draft.pick([declareDef, declareDef, declareDef, declareValue, declareValue, declareTableAndReader, declareTableAndReader, declareCurve])(draft));
}

/** A `def` that is called just as the built-in `happened` is. */
function declareOwnHappened(draft) {
  const params = [{ name: draft.fresh("p"), type: draft.triggerType() ?? INT }];
  const fallback = exact(BOOL, new Scope(draft, { variables: params, depth: 1, walled: true }));
  draft.declare({ kind: "def", name: "happened", type: BOOL, params, stateless: true, steps: [], fallback });
}

export function declareFormulas(draft) {
  if (draft.hasOwnHappened) declareOwnHappened(draft);
  declareSome(draft, 2, 5);
  for (const unlock of draft.all("unlock")) {
    unlock.when = goal(new Scope(draft, { depth: 1 }), ["and", "or"]);
    unlock.hint = draft.maybe(0.7, () => draft.value(TEXT));
    draft.askable.push(unlock.name);
  }
  draft.measurable = draft.askable;
  declareSome(draft, 1, 3);
  draft.several(1, 3, () => declareLines(draft));
}
