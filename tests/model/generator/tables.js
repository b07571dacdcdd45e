// Declares a `table`: rows by name, by `int` or in bands, typed as a grid or with one row to a pair.

import { ACTOR, BOOL, INT, NUMBER, TEXT, optional } from "../types.js";
import { given, literal } from "./expressions.js";
import { Scope } from "./scope.js";

/** Most keys that the generator makes for a table of `int` rows are among these. */
const USUAL_ROWS = [-2, -1, 0, 1, 2];
const OTHER_ROWS = [3, 4, 5, 10, -9, 2 ** 31, 2 ** 53 - 1];
/** Values often equal one of these, which tests the edge of a band. */
const BAND_STARTS = [-4, -1.5, -0.5, 0, 0.1, 0.25, 1, 2, 2.5, 3, 5, 7, 10];

/** A table or reaction cell: mostly a plain value. Text cells are always plain. */
export function cell(type, scope) {
  const { draft } = scope;
  return type.kind !== "text" && draft.chance(0.25) ? given(type, scope) : { ...literal(type, draft.value(type)), bare: true };
}

const someOf = (draft, items, share) => draft.shuffled(items).filter((_, index) => index === 0 || draft.chance(share));

function numberedRows(draft, numbered, hasGaps) {
  if (numbered === "bands") return someOf(draft, BAND_STARTS, 0.3);
  return draft.shuffled([...someOf(draft, USUAL_ROWS, hasGaps ? 0.6 : 0.9), ...draft.subset(OTHER_ROWS, 0.4)]);
}

/** A row's number is bare (undefined), quoted, or the name of a `const`. */
function spellingOf(draft, key, numbered) {
  const constant = draft.all("const").find(({ type, value }) => value.value === key && (type === INT || numbered === "bands"));
  return constant?.name ?? draft.maybe(0.3, () => `"${key}"`);
}

export function declareTable(draft) {
  const stateless = draft.chance(0.6);
  const scope = new Scope(draft, { depth: 1, walled: stateless });
  const simple = (type) => !type.of && !type.fields && type.kind !== "actor";
  const record = draft.maybe(0.7, () => draft.pick(draft.records.filter(({ fields }) => fields.every((field) => simple(field.type)))));
  const held = record ?? draft.pick([INT, INT, NUMBER, BOOL, TEXT, draft.enums[0]]);
  const numbered = draft.pick([undefined, undefined, "int", "bands"]);
  const axes = draft.several(1, record ? 1 : 2, () => (!record && draft.chance(0.3) ? ACTOR : draft.pick(draft.enums)));
  if (numbered) axes[0] = numbered === "int" ? INT : NUMBER;
  const paired = axes.length === 2 && draft.chance(0.5);
  const type = (numbered || paired) && draft.chance(0.3) ? optional(held) : held;
  const hasDefault = !record && draft.chance(axes.includes(ACTOR) && type === held ? 1 - draft.risk * 8 : 0.3);
  const hasGaps = hasDefault || (type !== held && (paired || numbered === "int"));

  const listed = (axis, mayLack) => someOf(draft, axis.members ?? draft.actorNames, mayLack ? 0.7 : 1);
  const keys = numbered ? numberedRows(draft, numbered, hasGaps) : listed(axes[0], hasGaps);
  const columns = record?.fields.map(({ name }) => name) ?? (axes[1] ? listed(axes[1], paired ? hasGaps : hasDefault) : ["amount"]);
  const row = (key, cells) => ({ key, spelling: numbered && spellingOf(draft, key, numbered), cells });
  const rows = paired
    ? someOf(draft, keys.flatMap((key) => columns.map((column) => ({ ...row(key, [cell(held, scope)]), column }))), hasGaps ? 0.7 : 1)
    : keys.map((key) => row(key, columns.map((_, index) => cell(record?.fields[index].type ?? held, scope))));
  const header = paired ? [axes[1].name, "amount"] : columns;
  const columnFirst = paired && axes[0] !== axes[1] && draft.chance(0.4);
  const fallback = hasDefault ? literal(held, draft.value(held)) : undefined;
  return draft.declare({ kind: "table", name: draft.fresh("chart"), type, axes, numbered, paired, columnFirst, header, rows, default: fallback, stateless });
}
