// The facts called `TABLE.happened`, which remember the rows of a reactions table that have counted.

import { nodesOf } from "../generator/tree.js";
import { BOOL, enumOf } from "../types.js";

export const flagsName = (tableName) => `${tableName}.happened`;

/** The table that `happened(row)` asks about: the first that has a bare row, or else the one that the type names. */
export function tableAskedAbout(row, tables) {
  const isBare = row.op === "literal" && row.bare;
  return tables.find(({ name, rows }) => (isBare ? rows.some(({ key }) => key === row.value) : row.type.name === `${name}-trigger`));
}

/** A table has such a fact only if it has `once=`, or if some expression asks about it. */
export function flagFacts({ declarations }) {
  const tables = declarations.filter(({ kind }) => kind === "reactions");
  const asked = [...nodesOf(declarations)].filter(({ op }) => op === "happened").map(({ of }) => tableAskedAbout(of, tables));
  return tables.filter((table) => table.once || asked.includes(table)).map(({ name, was = [], rows }) => ({
    kind: "fact",
    name: flagsName(name),
    was: was.map(flagsName),
    type: BOOL,
    keys: [enumOf(`${name}-trigger`, rows.map(({ key }) => key))],
  }));
}
