// What an add-on does to the game's declarations. It favours the first of each sort, so that two add-ons often meet.

import { cellOf, extentOf, fill, typeOfCell } from "../../interpreter/linking.js";
import { ACTOR, BOOL, INT, TEXT } from "../../types.js";
import { canMake, exact, given, literal, templateParts } from "../expressions.js";
import { option } from "../rules.js";
import { Scope, ruleScope } from "../scope.js";
import { describeActor } from "../state.js";
import { block } from "../statements.js";
import { mentions, nodesOf } from "../tree.js";

const favourite = (draft, items) => (draft.chance(0.75) ? items[0] : draft.pick(items));

function plainCell(draft, table, column) {
  const declared = table.kind === "reactions" ? INT : typeOfCell(table, column);
  const type = declared.of ?? declared;
  return { ...literal(type, draft.value(type)), bare: true };
}

/** `rest` holds further parts of the change. */
function writeRow(draft, table, key, columns, rest = {}) {
  if (columns.length === 0) return;
  const cells = columns.map((column) => ({ key, column, value: plainCell(draft, table, column) }));
  const { axes, numbered, paired, columnFirst, header } = table;
  const spelling = table.rows.find((row) => row.key === key)?.spelling;
  draft.change(table, { cells, spelling, layout: { axes, numbered, paired, columnFirst, header }, ...rest });
  for (const cell of cells) fill(table, cell);
}

const isOwn = (key) => `${key}`.includes("::");

/** Reactions by actor or by tag may leave out a whole column, but with no default they may not leave out part of one. */
function extentOfAny(draft, table) {
  if (table.kind === "table") return extentOf(table, draft.actorNames);
  const sorter = draft.all("stat").find(({ name }) => name === table.by)?.type;
  const all = (sorter?.of ?? sorter)?.members ?? (table.by === "tag" ? draft.tagType.members : draft.actorNames);
  return { keys: table.rows.map(({ key }) => key), columns: all.filter((column) => table.default || table.header.includes(column) || isOwn(column)) };
}

const mayHaveGaps = (table) => Boolean(table.default) || (table.paired && table.type.kind === "optional");

/** Fills the cells that the add-on's members, fields and actors have opened in the game's tables. */
export function completeTables(draft) {
  for (const table of draft.ofGame("table", "reactions")) {
    const { keys, columns } = extentOfAny(draft, table);
    const share = mayHaveGaps(table) ? 0.4 : 1;
    for (const key of keys) writeRow(draft, table, key, draft.subset(columns.filter((column) => isOwn(key) || isOwn(column)), share));
  }
}

/** The parameters that still have their declared types at the end of a declaration. */
function steadyParams(declaration) {
  const bound = [...nodesOf(declaration)].filter(({ op }) => op === "let").map(({ name }) => name);
  return (declaration.params ?? []).filter(({ name, type }) => type.kind !== "optional" && !bound.includes(name));
}

/** A scope that reads no state and calls nothing, so that it suits any caller and makes no circle. */
const closedScope = (draft, declaration) => new Scope(draft, { variables: steadyParams(declaration), depth: 0, walled: true, plain: true });
const simpleDefs = (draft) => draft.ofGame("def").filter(({ type, name }) => name !== "happened" && canMake(type, closedScope(draft, {})));

function addRow(draft) {
  const table = favourite(draft, draft.ofGame("reactions").filter((each) => !mentions(each, "doer")));
  if (!table) return;
  const { name } = draft.declare({ kind: "event", name: draft.fresh("news"), params: [], guards: [], body: [], implied: true });
  table.type.members.push(name);
  const { columns } = extentOfAny(draft, table);
  writeRow(draft, table, name, mayHaveGaps(table) ? [columns[0], ...draft.subset(columns.slice(1))] : columns, { type: table.type.name, members: [name] });
}

function extendEvent(draft) {
  const event = favourite(draft, draft.ofGame("event", "action").filter(({ params }) => params.length > 0));
  let scope = ruleScope(draft, steadyParams(event));
  const guards = draft.several(0, 1, () => {
    const type = draft.scalarType();
    const step = { op: "let", name: draft.fresh("v"), value: exact(type, scope) };
    scope = scope.bind(step.name, type);
    return [step, { op: "require", when: exact(BOOL, scope), reason: draft.fresh("why") }];
  });
  // A stranger's statements must still see the parameter that this hides.
  const masks = draft.subset(scope.variables.filter(({ name }) => /^p\d/.test(name)), 0.3).map(({ name }) => ({ op: "let", name, value: literal(TEXT, "masked") }));
  for (const { name } of masks) scope = scope.bind(name, TEXT);
  draft.change(event, { guards: guards.flat(), body: [...masks, ...block(scope, 1, 2, 1)] });
}

function extendRule(draft) {
  const rule = favourite(draft, draft.ofGame("on", "every", "threshold").filter(({ id, name }) => id ?? name));
  draft.change(rule, { body: block(ruleScope(draft, []), 1, 2, 1) });
}

function extendDef(draft) {
  const def = favourite(draft, simpleDefs(draft).filter(({ steps }) => steps.length > 0));
  const scope = def && closedScope(draft, def);
  if (def) draft.change(def, { steps: [{ op: "case", when: exact(BOOL, scope), value: given(def.type, scope) }] });
}

function extendDecision(draft) {
  const decision = favourite(draft, draft.ofGame("decision"));
  draft.change(decision, { options: [option(draft, new Scope(draft, { variables: steadyParams(decision), walled: true, self: "self", depth: 1 }), false)] });
}

function extendLines(draft) {
  const set = favourite(draft, draft.ofGame("lines"));
  draft.change(set, { lines: [{ id: draft.fresh("phrase"), parts: [literal(TEXT, draft.value(TEXT) + draft.int(0, 99))], priority: 0 }] });
}

function extendBarks(draft) {
  const set = favourite(draft, draft.ofGame("barks"));
  if (!set) return;
  const scope = ruleScope(draft, set.params).with({ depth: 1 });
  const parts = [literal(TEXT, "Added "), ...templateParts(scope).slice(1)];
  draft.change(set, { lines: [{ id: draft.fresh("bark"), tests: {}, when: draft.maybe(0.7, () => exact(BOOL, scope)), parts, once: draft.chance(0.3), replies: [] }] });
}

function equipActor(draft) {
  const actor = favourite(draft, draft.ofGame("actor"));
  const { stats, tags } = describeActor(draft, actor.name);
  draft.change(actor, { stats: stats.filter(({ stat }) => isOwn(stat)), tags: tags.filter((tag) => !actor.tags.includes(tag)) });
}

function displayOwn(draft) {
  for (const type of [ACTOR, ...draft.ofGame("enum").map((declared) => declared.type)]) {
    const entries = draft.subset((type.members ?? draft.actorNames).filter(isOwn)).map((member) => ({ member, text: `Own ${draft.int(0, 99)}` }));
    if (entries.length > 0) draft.declare({ kind: "display", type, entries });
  }
}

/** The game's own `extend` is in its tree as part of the declaration, so the model cannot keep it through an `override`. */
const isWhole = ({ written }) => written !== "extended";

function override(draft, declaration, parts) {
  draft.change(declaration, { replacement: { ...declaration, ...parts } });
}

function overrideDef(draft) {
  const def = favourite(draft, simpleDefs(draft).filter(isWhole));
  if (def) override(draft, def, { steps: [], fallback: given(def.type, closedScope(draft, def)) });
}

function overrideEvent(draft) {
  const event = favourite(draft, draft.ofGame("event", "action").filter((each) => isWhole(each) && each.params.length > 0));
  // A `let` at the top could hide a parameter from the `extend`s.
  const body = event && block(ruleScope(draft, event.params), 1, 2, 1);
  if (event) override(draft, event, { guards: [], body: [{ op: "if", branches: [{ when: literal(BOOL, true), body }], otherwise: [] }] });
}

/** Replaces one of the game's cells, or fills one of its gaps. */
function writeCell(draft) {
  const table = favourite(draft, draft.ofGame("table", "reactions"));
  if (!table) return;
  const [key, column] = Object.values(extentOfAny(draft, table)).map((all) => favourite(draft, all.filter((each) => !isOwn(each))));
  writeRow(draft, table, key, [column], { overrides: Boolean(cellOf(table, key, column)) });
}

function giveStat(draft) {
  const actor = draft.ofGame("actor")[0];
  const stat = draft.ofGame("stat").find(({ name, type, keys }) => type.kind === "int" && keys.length === 0 && !mentions(actor, name));
  if (stat) draft.change(actor, { stats: [{ stat: stat.name, keys: [], value: draft.int(2, 4) }], tags: [] });
}

function addPoint(draft) {
  const curve = favourite(draft, draft.ofGame("curve"));
  if (curve) draft.change(curve, { points: [{ x: curve.points.at(-1).x + draft.int(1, 2), y: draft.int(-9, 9) }] });
}

function displayActor(draft) {
  draft.declare({ kind: "display", type: ACTOR, entries: [{ member: favourite(draft, draft.ofGame("actor")).name, text: `Renamed ${draft.int(0, 99)}` }] });
}

const PEACEFUL = [addRow, extendEvent, extendRule, extendDef, extendDecision, extendLines, extendBarks, equipActor, displayOwn];
const CONTESTED = [overrideDef, overrideEvent, writeCell, giveStat, addPoint, displayActor];

export function changeGame(draft) {
  for (const change of [...draft.subset(PEACEFUL, 0.7), ...draft.subset(CONTESTED, 0.45)]) change(draft);
  for (const source of draft.ofGame("ability", "unlock")) if (source.modifiers.length > 0) draft.change(source, { modifiers: source.modifiers });
}
