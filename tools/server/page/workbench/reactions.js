// Reaction tables as heat maps.

import { button, h } from "../common/dom.js";
import { doc } from "../common/words.js";

/** @import { Reactions } from "../common/protocol.js" */
/** @import { Bench } from "./bench.js" */

/** A cell may be a formula, which has no one value. @param {string} cell */
function amount(cell) {
  const number = Number(cell.replaceAll("_", ""));
  return Number.isFinite(number) ? number : undefined;
}

/** @param {Bench} bench */
export function reactionsView(bench) {
  return bench.pack.tables.map((table) => heatMap(bench, table));
}

/** @param {Bench} bench @param {Reactions} table */
function heatMap(bench, { name, doc: text, changes, columns, rows }) {
  const strongest = rows
    .flatMap(([, cells]) => cells)
    .reduce((most, cell) => Math.max(most, Math.abs(amount(cell) ?? 0)), 0);
  const lastSent = [...bench.steps.values()].at(-1)?.call.send;
  const body = rows.map(([trigger, cells]) =>
    h(
      "tr",
      { class: trigger === lastSent && "last-sent" },
      h("th", { scope: "row" }, triggerName(bench, trigger)),
      cells.map((cell) => heatCell(cell, strongest)),
    ),
  );
  return h(
    "section.card.reactions",
    { key: name },
    h("h2", {}, name, " ", h("small.muted", {}, `changes ${changes}`)),
    doc(text),
    h(
      "table.heat",
      { "aria-label": name },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("td"),
          columns.map((column) => h("th", { scope: "col" }, column)),
        ),
      ),
      h("tbody", {}, body),
    ),
  );
}

/** @param {Bench} bench @param {string} trigger An event or an outcome. */
function triggerName(bench, trigger) {
  if (!bench.pack.manifest.events.some(({ name }) => name === trigger)) return trigger;
  const open = () => bench.show({ calls: "Events", call: trigger, callFilter: "" });
  return button(".quiet", { title: "Open this event's form", onclick: open }, trigger);
}

/** @param {string} cell @param {number} strongest */
function heatCell(cell, strongest) {
  const number = amount(cell);
  if (number === undefined) return h("td.formula", {}, h("code", {}, cell));
  if (number === 0) return h("td.muted", {}, cell);
  return h(
    "td",
    { class: number > 0 ? "gain" : "loss", vars: { heat: Math.abs(number) / strongest } },
    cell.replace(/^-/, "−"),
  );
}
