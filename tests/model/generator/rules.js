// Declares what changes the world: events, routines, decisions, reactions, rules and thresholds.

import { ACTOR, BOOL, INT, TEXT, enumOf, isNumeric, optional } from "../types.js";
import { declareBarks } from "./barks.js";
import { arithmetic, compare, exact, happened, itemType, literal, narrowing, nearBound, numeric, place, setOf, variable } from "./expressions.js";
import { SELF, signature } from "./formulas.js";
import { fillReactions } from "./reactions.js";
import { ruleScope } from "./scope.js";
import { binding, block, despawn, musing } from "./statements.js";

function bindings(scope, most) {
  const lets = scope.draft.several(0, most, () => {
    const [statement, after] = binding(scope);
    scope = after;
    return statement;
  });
  return [lets, scope];
}

export function fillEvent(draft, event) {
  let scope = ruleScope(draft, event.params);
  const unguarded = () => {
    const [step, after] = binding(scope);
    scope = after;
    return step;
  };
  event.guards = draft.several(0, draft.pick([0, 1, 3]), () => {
    if (draft.chance(0.25)) return unguarded();
    const [when, sure] = narrowing(scope);
    scope = sure;
    return { op: "require", when, reason: draft.fresh("why") };
  });
  event.body = block(scope, 1, 4);
}

export function option(draft, outer, free) {
  const type = itemType(outer);
  const each = draft.maybe(free ? 0 : 0.5, () => ({ variable: draft.fresh("target"), set: setOf(type, outer) }));
  const candidate = each ? outer.bind(each.variable, type) : outer;
  const when = draft.maybe(free ? 0 : 0.5, () => exact(BOOL, candidate));
  const [lets, scope] = bindings(candidate, 1);
  const weight = () => (draft.chance(0.3) ? literal(INT, draft.int(-3, 3)) : numeric(scope));
  const considerations = draft.several(free ? 1 : 0, 3, () => ({ reason: draft.fresh("motive"), weight: weight() }));
  return { name: draft.fresh("choice"), each, when, lets, considerations, body: block(scope.with({ rolls: true }), 0, 2, 1) };
}

export function declareDecision(draft) {
  const [{ params }, outer] = signature(draft, "pov");
  const [lets, scope] = bindings(outer.with({ depth: 2 }), 1);
  const options = draft.shuffled(draft.several(2, 4, (index) => option(draft, scope, index === 0)));
  const { name } = draft.declare({ kind: "decision", name: draft.fresh("ponder"), params, lets, options });
  const args = Object.fromEntries(params.map((param) => [param.name, variable(param)]));
  draft.declare({ kind: "action", name: `ask-${name}`, params, guards: [], body: [{ op: "decide", target: name, args }] });
  const candidates = options.flatMap(({ each }) => (each ? [{ name: each.variable, type: optional(each.set.type) }] : []));
  const choice = enumOf(`${name}-choice`, options.map((each) => each.name));
  return { name, params: [{ name: "who", type: ACTOR }, { name: "choice", type: choice }, ...candidates] };
}

/** An event by which the host names a row, to be queued by `do`. */
function declareChooser(draft, { type }) {
  const param = { name: draft.fresh("p"), type };
  draft.declare({ kind: "event", name: draft.fresh("choose"), params: [param], guards: [], body: [{ op: "doRow", row: variable(param) }] });
}

/** A condition that is likely to turn true and false again as a script runs. */
function wavering(scope) {
  const { draft } = scope;
  const order = () => draft.pick(["<", "<=", ">", ">="]);
  const now = { op: "now", type: INT };
  const stored = () => place(scope, ({ type }) => isNumeric(type));
  return draft.first([
    [4, () => compare(order(), stored(), literal(INT, draft.int(1, 6)))],
    [1, () => compare(order(), stored(), stored())],
    [1, () => nearBound(scope)],
    [1.5, () => happened(scope)],
    [4, () => exact(BOOL, scope)],
    [0.7, () => compare(draft.pick([order(), "=="]), now, arithmetic(INT, "+", exact(INT, scope), literal(INT, draft.int(1, 40))))],
    [0.5, () => compare("<", arithmetic(INT, "%", now, literal(INT, draft.int(2, 9))), literal(INT, 2))],
    [1, () => ({ op: draft.pick(["and", "or"]), type: BOOL, links: [wavering(scope), wavering(scope)] })],
  ]);
}

export function declareThreshold(draft) {
  const name = draft.fresh("brink");
  const group = draft.maybe(0.65, () => draft.pick([...draft.tagNames, ...draft.tagType.members, "actors"]));
  const scope = ruleScope(draft, group ? [SELF] : []);
  const pure = scope.with({ rolls: false });
  const once = draft.chance(0.15);
  // Every firing shows in the output, whatever else the body does.
  const sign = { op: "emit", target: "crossed", args: { what: literal(TEXT, name), ...(group && { by: variable(SELF) }) } };
  const rearm = draft.maybe(once ? 0 : 0.3, () => wavering(pure));
  draft.declare({ kind: "threshold", name, for: group, once, when: wavering(pure), rearm, body: [sign, ...block(scope, 0, 2, 1)] });
}

export function declareRule(draft, trigger) {
  const id = draft.maybe(0.8, () => draft.fresh("rule"));
  const scope = ruleScope(draft, trigger?.params ?? []).with({ rolls: Boolean(id) });
  if (!trigger) return draft.declare({ kind: "every", id, period: draft.pick([1, 2, 3, 5, 7, 20]), body: block(scope, 1, 3) });
  const [when, sure] = draft.chance(0.4) ? narrowing(scope) : [undefined, scope];
  return draft.declare({ kind: "on", id, trigger: trigger.name, params: trigger.params, when, body: block(sure, 1, 2) });
}

/** A rule on a set of barks, which often waits for one line. */
function declareListener(draft, outcome) {
  const rule = declareRule(draft, outcome);
  const line = outcome.params.find(({ name }) => name === "line");
  if (line) rule.when ??= compare("==", variable(line), { ...literal(line.type, draft.value(line.type)), bare: draft.chance(0.7) });
}

/** A decision whose timer waits long behind the wall, so that saves and despawns often meet one. */
function declareDaydream(draft) {
  const routine = draft.declare({ kind: "routine", name: draft.fresh("echo"), params: [], stateless: true });
  routine.body = [musing(ruleScope(draft, []).with({ walled: true }))];
  const body = [{ op: "schedule", target: routine.name, ticks: literal(INT, draft.int(10, 25)), args: {} }];
  const only = { name: draft.fresh("choice"), lets: [], considerations: [{ reason: draft.fresh("motive"), weight: literal(INT, 1) }], body };
  const { name } = draft.declare({ kind: "decision", name: draft.fresh("daydream"), params: [SELF], lets: [], options: [only] });
  draft.declare({ kind: "action", name: `ask-${name}`, params: [SELF], guards: [], body: [{ op: "decide", target: name, args: { self: variable(SELF) } }] });
}

/** An event that only says some `lines`, so that a save often remembers which were used. */
function declareRecital(draft, lines) {
  const params = lines.params.map(({ type }) => ({ name: draft.fresh("p"), type }));
  const args = Object.fromEntries(lines.params.map(({ name }, index) => [name, variable(params[index])]));
  const words = { op: "call", type: TEXT, name: lines.name, args, order: Object.keys(args) };
  const body = [{ op: "emit", target: "mused", args: { words, luck: literal(INT, 0) } }];
  draft.declare({ kind: "event", name: draft.fresh("recite"), params, guards: [], body, recites: true });
}

export function declarePatch(draft) {
  const name = draft.fresh("mend");
  const sign = { op: "emit", target: "crossed", args: { what: literal(TEXT, "a patch") } };
  const scope = ruleScope(draft, []);
  return draft.declare({ kind: "patch", name, body: [sign, ...block(scope, 1, 3), ...draft.several(0, 1, () => despawn(scope, draft))] });
}

export function declareRules(draft) {
  draft.several(2, 3, () => draft.declare({ kind: "outcome", name: draft.fresh("told"), params: draft.params(1, 3) }));
  const events = [
    ...draft.all("event").filter(({ implied }) => !implied),
    ...draft.several(2, 3, () => draft.declare({ kind: "event", name: draft.fresh("happen"), params: draft.params(0, 3) })),
    ...draft.several(1, 2, () => draft.declare({ kind: "action", name: draft.fresh("act"), params: [SELF, ...draft.params(0, 2)] })),
  ];
  const routines = (style, most) => draft.several(0, most, () => {
    const [{ params, walled, stateless }, scope] = signature(draft, style);
    const routine = draft.declare({ kind: "routine", name: draft.fresh("chore"), params, walled, stateless });
    const inner = scope.with({ rolls: true });
    routine.body = stateless ? [musing(inner)] : block(inner, 1, 3);
  });
  routines("stateless", 1);
  routines("own", 1);
  const implicit = draft.several(1, 2, () => declareDecision(draft));
  const barks = declareBarks(draft);
  routines("open", 2);
  for (const event of events) fillEvent(draft, event);
  for (const table of draft.all("reactions")) {
    const [outcome, rows] = fillReactions(draft, table);
    implicit.push(outcome);
    draft.several(0, 2, () => declareRule(draft, rows));
    if (table.sendable && draft.chance(0.6)) declareChooser(draft, table);
  }
  implicit.push(
    { name: "unlocked", params: [{ name: "id", type: draft.unlockType }] },
    { name: "refused", params: [{ name: "who", type: optional(ACTOR) }] },
  );
  draft.several(1, 5, () => declareRule(draft, draft.pick([...draft.thinned(draft.all("event", "action", "outcome")), ...implicit])));
  draft.several(0, 2, () => declareRule(draft));
  for (const outcome of draft.subset(barks)) declareListener(draft, outcome);
  for (const unlock of draft.all("unlock")) unlock.body = block(ruleScope(draft, []), 0, 2, 1);
  draft.several(1, 4, () => declareThreshold(draft));
  draft.several(0, 1, () => declarePatch(draft));
  if (draft.editable) {
    declareDaydream(draft);
    declareRecital(draft, draft.pick(draft.all("lines")));
  }
  // These come last, so that no rule listens to them.
  draft.declare({ kind: "outcome", name: "mused", params: [{ name: "words", type: TEXT }, { name: "luck", type: INT }] });
  draft.declare({ kind: "outcome", name: "crossed", params: [{ name: "what", type: TEXT }, { name: "by", type: optional(ACTOR) }] });
}
