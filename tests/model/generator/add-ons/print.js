// An add-on's tree as KDL, with its own names bare.

import { grid, line, modifiers, node, option, points, statements, typed, whole, words } from "../print-pack.js";

const GAME = "generated";

function cellsOf({ layout, spelling, cells }) {
  const [{ key }] = cells;
  if (layout.paired) return grid({ ...layout, rows: cells.map(({ column, value }) => ({ key, spelling, column, cells: [value] })) });
  return grid({ ...layout, header: cells.map(({ column }) => column), rows: [{ key, spelling, cells: cells.map(({ value }) => value) }] });
}

function change(it) {
  const target = [it.view ? "view" : it.kind, ["on", "every"].includes(it.kind) ? `id=${it.name}` : it.name];
  const prefixed = (word, [head, ...rest]) => [`${word} ${head}`, ...rest];
  if (it.replacement) return prefixed("override", whole(it.replacement));
  if (it.cells) return node(words(it.overrides ? "override" : "extend", target), cellsOf(it));
  if (it.kind === "actor") return prefixed("extend", whole(it));
  if (it.type) return [words("extend", target, it.members ?? it.fields.map(typed))];
  const { guards = [], body = [], steps = [], lines = [], options = [] } = it;
  const children = [statements([...guards, ...body, ...steps]), ...lines.map(line), ...options.map(option), points(it.points ?? []), it.modifiers ? modifiers(it) : []];
  return node(words("extend", target), children);
}

export function printAddOn({ name, after, declarations, changes, hides }) {
  const head = `pack ${name} version="1.0.0" extends=${GAME}${after ? ` { after ${after} }` : ""}`;
  const text = [...declarations.flatMap(whole), ...changes.flatMap(change), ""].join("\n");
  const qualified = hides.reduce((so, hidden) => so.replace(new RegExp(`(?<![\\w-]|${name}::)${hidden}(?![\\w-])`, "g"), `${GAME}::${hidden}`), text);
  return `${head}\n${qualified.replaceAll(`${name}::`, "")}`;
}
