// The workbench's layout and keys.

import { h, mount } from "../common/dom.js";
import { connection, tabs } from "../common/frame.js";
import { Link } from "../common/link.js";
import { prose } from "../common/words.js";
import { actorsView } from "./actors.js";
import { Bench } from "./bench.js";
import { callsPanel } from "./calls.js";
import { diagnostics } from "./diagnostics.js";
import { dialog } from "./dialogs.js";
import { inspector } from "./inspector.js";
import { reactionsView } from "./reactions.js";
import { thresholdsView } from "./thresholds.js";
import { timeline } from "./timeline.js";
import { toolbar } from "./toolbar.js";
import { unlocksView } from "./unlocks.js";

/** @import { Child } from "../common/dom.js" */
/** @import { WorkbenchUpdate } from "../common/protocol.js" */

const WRONG_TOKEN =
  "The server does not know this token. Open the address that `tagalong serve` printed when it last started.";

/** @param {string} token */
export function startWorkbench(token) {
  /** @type {Bench | undefined} */
  let bench;
  const redraw = mount(() => [connection(link.state, WRONG_TOKEN), bench && layout(bench)]);
  /** @type {Link<WorkbenchUpdate>} */
  const link = new Link(`/ws/workbench?token=${encodeURIComponent(token)}`, {
    state: redraw,
    update(update) {
      if (update.pack) {
        bench ??= new Bench(update.pack, link, redraw);
        document.title = `${update.pack.manifest.name} · Tagalong workbench`;
      }
      bench?.take(update);
      redraw();
    },
  });
  addEventListener("keydown", (event) => bench && pressed(bench, event));
}

/** @param {Bench} bench @param {KeyboardEvent} event */
function pressed(bench, event) {
  if (bench.shown.dialog || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") return bench.inspect(undefined);
  if (event.target instanceof Element && event.target.matches("input, select")) return;
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (found) => found.ariaKeyShortcuts === event.key,
  );
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.select();
  else control.click();
}

/** @param {Bench} bench @returns {Child} */
function layout(bench) {
  const notices = bench.notices.map(({ text, isBad }) =>
    h("p.notice", { key: text, class: isBad && "bad" }, prose(text)),
  );
  return [
    toolbar(bench),
    diagnostics(bench),
    h("div.workbench", {}, callsPanel(bench), stage(bench), h("aside.history", {}, inspector(bench), timeline(bench))),
    dialog(bench),
    h("div.notices", { role: "status" }, notices),
  ];
}

/** @param {Bench} bench */
function stage(bench) {
  const { world, pack } = bench;
  const actors = { name: "Actors", count: world.actor_count, draw: actorsView };
  const others = [
    { name: "Unlocks", count: world.unlocks.length, draw: unlocksView },
    { name: "Reactions", count: pack.tables.length, draw: reactionsView },
    { name: "Thresholds", count: pack.traced ? pack.manifest.thresholds.length : 0, draw: thresholdsView },
  ];
  const views = [actors, ...others.filter(({ count }) => count > 0)];
  const current = views.find(({ name }) => name === bench.shown.view) ?? actors;
  return h(
    "main.stage",
    {},
    tabs(
      "Views",
      views.map(({ name, count }) => [name, count]),
      current.name,
      (view) => bench.show({ view }),
    ),
    !!world.status && h("p.status", { title: "The pack's status line" }, world.status),
    h("div.view", { key: current.name, role: "tabpanel", "aria-label": current.name }, current.draw(bench)),
  );
}
