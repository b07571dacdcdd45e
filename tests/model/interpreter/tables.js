import { fail } from "./arithmetic.js";
import { evaluate } from "./expressions.js";
import { frame } from "./frame.js";

/** The number of the row that holds `key`; undefined if it lies below them all and `default=` covers that. */
function bandOf(table, key) {
  const starts = table.rows.map((row) => row.key).sort((a, b) => a - b);
  return starts.findLast((start) => start <= key) ?? (table.default ? undefined : starts[0]);
}

export function lookUp(world, table, [given, column]) {
  const key = table.numbered === "bands" ? bandOf(table, given) : given;
  const rows = table.rows.filter((row) => row.key === key);
  const at = frame(world);
  const { fields } = table.type.of ?? table.type;
  if (fields && rows.length > 0) return Object.fromEntries(table.header.map((field, index) => [field, evaluate(rows[0].cells[index], at)]));
  const cell = table.paired ? rows.find((row) => row.column === column)?.cells[0] : rows[0]?.cells[table.axes.length === 2 ? table.header.indexOf(column) : 0];
  for (const sort of [table.numbered, table.paired && "pairs"]) if (sort) world.count(`${cell ? "cells" : "gaps"} in tables of ${sort}`);
  if (cell ?? table.default) return evaluate(cell ?? table.default, at);
  if (table.type.kind === "optional" && (table.numbered === "int" || table.paired)) return null;
  return fail(table.numbered && rows.length === 0 ? "missing-row" : "unlisted-actor");
}
