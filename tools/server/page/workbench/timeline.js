// Every call that was played, newest first, with its outcomes.

import { button, h } from "../common/dom.js";
import { empty } from "../common/frame.js";
import { figure, pairs } from "../common/words.js";
import { outcomeList } from "./outcomes.js";

/** @import { View } from "../common/dom.js" */
/** @import { Step } from "../common/protocol.js" */
/** @import { Bench } from "./bench.js" */

/** A step that the server has not sent again has not changed. @type {WeakMap<Step, View>} */
const drawn = new WeakMap();

/** @param {Bench} bench */
export function timeline(bench) {
  const steps = [...bench.steps].reverse().map(([index, step]) => {
    const view = drawn.get(step) ?? stepView(bench, index, step);
    drawn.set(step, view);
    return view;
  });
  const back = {
    "aria-keyshortcuts": "z",
    title: "Undo the last step (z)",
    onclick: () => bench.order({ do: "back" }),
  };
  return h(
    "section.timeline",
    { "aria-label": "Timeline" },
    h(
      "div.panel-head",
      {},
      h("h2", {}, "Timeline"),
      button(".small", { ...back, disabled: steps.length === 0 }, "Step back"),
    ),
    steps.length > 0
      ? h("ol.steps", {}, steps)
      : empty("Nothing played yet", "Send an event or advance time, and its outcomes appear here."),
  );
}

/** @param {Bench} bench @param {number} index @param {Step} step */
function stepView(bench, index, { call, text, tick, outcomes, number }) {
  const [verb, ...rest] = text.split(" ");
  const undo = {
    "aria-label": `Go back to before ${text}`,
    title: "Undo this step and all after it",
    onclick: () => bench.order({ do: "back", steps: index }),
  };
  return h(
    "li.step",
    { key: index, class: outcomes.length === 0 && "silent" },
    h(
      "div.step-head",
      {},
      h("p", {}, h("b", {}, verb), call.send ? pairs(call.args ?? {}) : ` ${rest.join(" ")}`),
      h("small.muted", {}, bench.pack.traced && `call ${number} · `, `tick ${figure(tick)}`),
      button(".quiet", undo, "↶"),
    ),
    outcomes.length > 0 && outcomeList(bench.pack.manifest, outcomes),
  );
}
