// A game and its add-ons as one pack. An add-on's tree holds its names in full, as `nyx::mood`, so no name stands for two things.

import { refreshMadeEnums } from "../generator/made-enums.js";
import { copyTree, nodesOf } from "../generator/tree.js";
import { emptyValue } from "../types.js";
import { tableAskedAbout } from "./flags.js";

export const startOf = (type) => (type.kind === "enum" ? type.members[0] : emptyValue(type));

/** By name, unless one comes `after` the other. This is enough for two. */
export const inOrder = (addOns) => addOns.toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)) || a.name.localeCompare(b.name));

const placeOf = ({ stat, keys }) => [stat, ...keys].join(" ");

/** What only one add-on may decide, each as its sort and then which it is. */
function claimsOf({ declarations, changes }) {
  const ofChange = ({ name, replacement, cells = [], stats = [], points = [] }) => [
    ...(replacement ? [`override ${name}`] : []),
    ...cells.map(({ key, column }) => `cell ${name} ${key} ${column}`),
    ...stats.map((given) => `stat ${name} ${placeOf(given)}`),
    ...points.map(({ x }) => `point ${name} ${x}`),
  ];
  const shown = declarations.filter(({ kind }) => kind === "display").flatMap(({ entries }) => entries);
  return [...changes.flatMap(ofChange), ...shown.map(({ member }) => `display ${member}`)];
}

export function conflictsBetween(first, second) {
  const taken = claimsOf(first);
  return claimsOf(second).filter((claim) => taken.includes(claim));
}

/** The keys of a table's rows and columns, where `actors` are declared. */
export function extentOf(table, actors) {
  const along = (axis) => axis.members ?? actors;
  const { fields } = table.type.of ?? table.type;
  return {
    keys: table.numbered ? [...new Set(table.rows.map(({ key }) => key))] : along(table.axes[0]),
    columns: fields?.map(({ name }) => name) ?? (table.axes[1] ? along(table.axes[1]) : table.header),
  };
}

export const typeOfCell = ({ type }, column) => (type.of ?? type).fields?.find(({ name }) => name === column).type ?? type;

const rowOf = (table, key, column) => table.rows.find((row) => row.key === key && (!table.paired || row.column === column));
const indexOf = (table, column) => (table.paired ? 0 : table.header.indexOf(column));

export const cellOf = (table, key, column) => rowOf(table, key, column)?.cells[indexOf(table, column)];

export function fill(table, { key, column, value }) {
  if (!rowOf(table, key, column)) table.rows.push({ key, column, cells: [] });
  if (indexOf(table, column) < 0) table.header = [...table.header, column];
  rowOf(table, key, column).cells[indexOf(table, column)] = value;
}

/** Returns how many cells took their type's starting value. */
function fillGaps(table, actors) {
  const { keys, columns } = extentOf(table, actors);
  const gaps = keys.flatMap((key) => columns.filter((column) => !table.default && !cellOf(table, key, column)).map((column) => ({ key, column })));
  for (const gap of gaps) fill(table, { ...gap, value: { op: "literal", value: startOf(typeOfCell(table, gap.column)) } });
  return table.type.kind === "optional" ? 0 : gaps.length;
}

function extend(target, { cells = [], stats, points, body, ...change }) {
  for (const cell of cells) fill(target, cell);
  for (const part of ["guards", "steps", "lines", "options", "modifiers", "tags"]) if (change[part]) target[part] = [...target[part], ...change[part]];
  if (stats) target.stats = [...target.stats, ...stats];
  if (points) target.points = [...target.points.filter(({ x }) => !points.some((point) => point.x === x)), ...points].sort((a, b) => a.x - b.x);
  // A block of its own keeps each `let` from a stranger.
  if (body) target.body = [...target.body, { op: "if", branches: [{ body }], otherwise: [] }];
}

/** A bare row in `happened` means the first table that its writer can see. */
function settleBareRows(pack, visible) {
  const tables = visible.filter(({ kind }) => kind === "reactions");
  for (const node of nodesOf(pack)) {
    if (node.op === "happened" && node.of.bare) node.of = { ...node.of, bare: false, type: tableAskedAbout(node.of, tables)?.type ?? node.of.type };
  }
}

/** Gives every mention of the game's enums and records all that was added to them. */
function widenTypes(declarations, types, changes) {
  const widened = new Map(types.map(({ name, members, fields }) => [name, members ? { members } : { fields }]));
  for (const { type, members, fields } of changes.filter((change) => change.type)) {
    const parts = widened.get(type);
    if (members) parts.members = [...parts.members, ...members];
    else parts.fields = [...parts.fields, ...fields.map((field) => ({ ...field, start: startOf(field.type) }))];
  }
  for (const node of nodesOf(declarations)) if (node.members ?? node.fields) Object.assign(node, widened.get(node.name));
  refreshMadeEnums(declarations);
}

export function link(originalGame, originalAddOns) {
  const [game, addOns] = copyTree([originalGame, inOrder(originalAddOns)]);
  for (const addOn of addOns) settleBareRows(addOn, [...game.declarations, ...addOn.declarations]);
  const declarations = [game, ...addOns].flatMap((pack) => pack.declarations);
  const named = (name) => declarations.find((declaration) => (declaration.name ?? declaration.id) === name);
  const changes = addOns.flatMap((addOn) => addOn.changes);
  for (const { name, replacement } of changes) if (replacement) Object.assign(named(name), replacement);
  for (const change of changes) if (!change.replacement) extend(named(change.name), change);
  widenTypes(declarations, game.declarations.filter(({ kind }) => ["enum", "record", "reactions"].includes(kind)).map(({ type }) => type), changes);
  const actors = declarations.filter(({ kind }) => kind === "actor").map(({ name }) => name);
  const gaps = declarations.filter(({ kind }) => kind === "table").reduce((sum, table) => sum + fillGaps(table, actors), 0);
  const names = addOns.map(({ name }) => name);
  return { declarations, gaps, addOns: names, release: `1 with [${names}]` };
}
