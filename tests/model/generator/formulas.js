// Declares what expressions call or look up. Each sees only those before it, so nothing is recursive.

import { ACTOR, BOOL, INT, NUMBER, TEXT } from "../types.js";
import { canMake, compare, exact, given, literal, narrowing, numeric, place, templateParts } from "./expressions.js";
import { Scope } from "./scope.js";
import { binding } from "./statements.js";

export const SELF = { name: "self", type: ACTOR };

function declareCurve(draft) {
  let x = draft.int(-5, 0);
  const points = draft.several(2, 4, () => ({ x: (x += draft.pick([0.5, 1, 3, 7])), y: draft.int(-30, 90) / 10 }));
  draft.declare({ kind: "curve", name: draft.fresh("slope"), type: NUMBER, params: [{ name: "x", type: NUMBER }], points, stateless: true });
}

/** A table or reaction cell: mostly a plain value. Text cells are always plain. */
export function cell(type, scope) {
  const { draft } = scope;
  return type.kind !== "text" && draft.chance(0.25) ? given(type, scope) : { ...literal(type, draft.value(type)), bare: true };
}

function declareTable(draft) {
  const stateless = draft.chance(0.6);
  const scope = new Scope(draft, { depth: 1, walled: stateless });
  const simple = (type) => !type.of && !type.fields && type.kind !== "actor";
  const record = draft.maybe(0.7, () => draft.pick(draft.records.filter(({ fields }) => fields.every((field) => simple(field.type)))));
  const type = record ?? draft.pick([INT, INT, NUMBER, BOOL, TEXT, draft.enums[0]]);
  const axes = draft.several(1, record ? 1 : 2, () => (!record && draft.chance(0.3) ? ACTOR : draft.pick(draft.enums)));
  const hasDefault = !record && draft.chance(axes.includes(ACTOR) ? 1 - draft.risk * 8 : 0.3);
  const listed = (axis) => draft.shuffled(axis.members ?? draft.actorNames).filter((_, index) => index === 0 || !hasDefault || draft.chance(0.7));
  const header = record?.fields.map(({ name }) => name) ?? (axes[1] ? listed(axes[1]) : ["amount"]);
  const rows = listed(axes[0]).map((key) => ({ key, cells: header.map((_, index) => cell(record?.fields[index].type ?? type, scope)) }));
  const fallback = hasDefault ? literal(type, draft.value(type)) : undefined;
  draft.declare({ kind: "table", name: draft.fresh("chart"), type, axes, header, rows, default: fallback, stateless });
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

function declareDef(draft) {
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

function declareValue(draft) {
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

function declareLines(draft) {
  const [head, outer] = signature(draft, draft.pick(["open", "pov", "pov", "own", "stateless", "stateless", "shown"]));
  const scope = outer.with({ depth: 1, rolls: true });
  const lines = draft.several(1, 6, (index) => {
    const [when, sure] = index > 0 && draft.chance(0.5) ? narrowing(scope) : [undefined, scope];
    const parts = draft.chance(0.5) ? templateParts(sure) : [literal(TEXT, "")];
    parts[0] = literal(TEXT, `${draft.fresh("line")} ${parts[0].value}`);
    return { when, parts, priority: when ? draft.pick([0, 0, 1, 1, 2]) : 0 };
  });
  draft.declare({ kind: "lines", name: draft.fresh("talk"), type: TEXT, ...head, lines: draft.shuffled(lines) });
}

function goal(scope, ops) {
  const { draft } = scope;
  const op = draft.maybe(0.4, () => draft.pick(ops));
  if (op) return { op, type: BOOL, links: draft.several(2, 3, () => goal(scope, ops.filter((other) => other !== op))) };
  if (draft.chance(0.2)) return { op: "not", type: BOOL, of: exact(BOOL, scope) };
  const reached = draft.chance(0.4) ? place(scope, ({ type }) => type === INT) : numeric(scope);
  return compare(">=", reached, draft.chance(0.7) ? literal(INT, draft.int(3, 12)) : numeric(scope));
}

function declareSome(draft, low, high) {
  draft.several(low, high, () => draft.pick([declareDef, declareDef, declareDef, declareValue, declareValue, declareTable, declareCurve])(draft));
}

export function declareFormulas(draft) {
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
