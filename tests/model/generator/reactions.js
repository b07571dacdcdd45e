// Declares `reactions` in two steps, so that the rest of a pack can use a table's rows and its cells can use the rest.

import { ACTOR, BOOL, INT, enumOf, isNumeric, optional } from "../types.js";
import { compare, exact, key, literal, variable } from "./expressions.js";
import { SELF } from "./formulas.js";
import { ruleScope } from "./scope.js";
import { cell } from "./tables.js";

/**
 * A table's name and its first rows, all of them events without parameters. A `sendable` table gets no others.
 * A `long` one lies around the size from which the compiler stores constant rows as data.
 */
export function planReactions(draft) {
  const name = draft.fresh("feeling");
  const long = draft.chance(0.3);
  const sendable = draft.chance(0.5);
  const event = (stem, rest) => draft.declare({ kind: "event", name: draft.fresh(stem), params: [], guards: [], body: [], ...rest });
  const rows = [
    ...draft.shuffled(draft.all("event").filter(({ params }) => params.length === 0)).slice(0, draft.int(0, 2)),
    ...draft.several(0, long || sendable ? 2 : 0, () => event("deed")),
    ...draft.several(sendable ? 1 : 0, sendable ? 2 : 1, () => event("news", { implied: true })),
    ...(long ? draft.several(14, 26, () => event("news", { implied: true, crowd: true })) : []),
  ];
  const type = enumOf(`${name}-trigger`, draft.shuffled(rows).map((row) => row.name));
  draft.declare({ kind: "reactions", name, type, long, sendable, once: draft.chance(0.35) });
}

function columnsFor(draft) {
  const isSorter = ({ type, keys }) => keys.length === 0 && type.kind !== "list" && draft.enums.includes(type.of ?? type);
  const sorter = draft.pick(draft.all("stat").filter(isSorter));
  const byStat = [sorter.name, (sorter.type.of ?? sorter.type).members];
  const [by, columns] = draft.pick([["actor", draft.actorNames], ["tag", draft.tagType.members], byStat, byStat]);
  const fallback = draft.maybe(by === "tag" ? 0 : 0.3, () => literal(INT, draft.int(-1, 2)));
  const header = draft.shuffled(columns).filter((_, index) => index === 0 || (by === sorter.name && !fallback) || draft.chance(0.7));
  return { by, header, default: fallback };
}

const smallRoll = () => ({ op: "random", type: INT, low: literal(INT, 0), high: literal(INT, 3) });

function rolledKey(type, scope) {
  if (type.kind === "int") return smallRoll();
  const item = variable({ name: scope.draft.fresh("v"), type });
  const loop = { variable: item.name, set: { kind: type.kind === "actor" ? "actors" : "enum", type } };
  return { op: "fallback", type, left: { op: "gather", type: optional(type), verb: "pick", loop, item }, right: key(type, scope) };
}

/** A condition on `trigger` that lets a good share of the reactions through. */
function aboutTrigger(trigger, scope) {
  const { draft } = scope;
  const row = () => literal(trigger.type, draft.value(trigger.type));
  return draft.first([
    [3, () => exact(BOOL, scope)],
    [1, () => compare(draft.pick(["<=", ">=", "!="]), variable(trigger), row())],
    [1, () => compare(">", smallRoll(), literal(INT, 0))],
    [draft.hasOwnHappened ? 0 : 1, () => compare("==", { op: "happened", type: BOOL, of: variable(trigger) }, literal(BOOL, draft.chance(0.5)))],
  ]);
}

/** Finishes a planned table. Returns what an `on` rule can listen to: its outcome, and its rows. */
export function fillReactions(draft, table) {
  const { name, type, long } = table;
  const others = draft.shuffled(draft.thinned(draft.all("event", "action", "outcome"))).filter((each) => !type.members.includes(each.name));
  if (!table.sendable) for (const other of others.slice(0, draft.int(1, 3))) type.members.splice(draft.int(0, type.members.length), 0, other.name);
  const triggers = type.members.map((member) => draft.all("event", "action", "outcome").find((each) => each.name === member));

  const numeric = draft.all("stat").filter((stat) => isNumeric(stat.type));
  const changes = draft.maybe(0.6, () => draft.pick(numeric.filter(({ keys }) => keys.includes(type)))) ?? draft.pick(numeric);
  const trigger = { name: "trigger", type };
  const shared = ruleScope(draft, [trigger, SELF]).with({ depth: 1 });
  const paramsOf = ({ params }) => params.map((param) => (param.name === "self" ? { ...param, name: "doer" } : param));
  const common = triggers.every(({ kind }) => kind === "action") ? shared.bind("doer", ACTOR) : shared;
  const columns = columnsFor(draft);
  const rows = triggers.map((event) => {
    const scope = shared.with({ variables: [...shared.variables, ...paramsOf(event)] });
    const other = long && draft.chance(0.8) ? () => literal(changes.type, draft.value(changes.type)) : () => cell(changes.type, scope);
    return { key: event.name, implies: event.implied, cells: columns.header.map(() => (draft.chance(0.5) ? literal(INT, draft.int(-3, 2)) : other())) };
  });
  Object.assign(table, columns, {
    rows,
    changes: changes.name,
    keys: changes.keys.map((keyType) => (draft.chance(0.3) ? rolledKey : key)(keyType, common)),
    among: draft.pick([...draft.tagNames, "actors"]),
    where: draft.maybe(long ? 0.6 : 0.3, () => aboutTrigger(trigger, common)),
  });
  return [{ name, params: [{ name: "who", type: ACTOR }, trigger, { name: "delta", type: changes.type }] }, { name: type.name, params: [trigger] }];
}
