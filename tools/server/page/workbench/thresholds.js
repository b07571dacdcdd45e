// Each threshold, with a way to ask how near it is to firing.

import { button, h } from "../common/dom.js";
import { doc } from "../common/words.js";

/** @import { Item } from "../common/protocol.js" */
/** @import { Bench } from "./bench.js" */

/** @param {Bench} bench */
export function thresholdsView(bench) {
  return bench.pack.manifest.thresholds.map((threshold) => card(bench, threshold));
}

/** @param {Bench} bench @param {Item} threshold */
function card(bench, { name, doc: text }) {
  const asked = bench.inspected?.question;
  /** @param {string | undefined} actor */
  const ask = (actor) => {
    const inspect = () =>
      bench.inspect({ title: actor ? `${name} for ${actor}` : name, question: { why: name, actor } });
    const isCurrent = asked?.why === name && asked.actor === actor;
    return button(".small", { key: actor, "aria-current": isCurrent, onclick: inspect }, actor ?? "the world");
  };
  const { actors } = bench.world;
  return h(
    "section.card.threshold",
    { key: name, "aria-label": name },
    h("h2", {}, name),
    doc(text),
    h(
      "div.buttons",
      {},
      h("span.muted", {}, "Why, for"),
      actors.length > 0 ? actors.map((actor) => ask(actor.name)) : ask(undefined),
    ),
  );
}
