// "Why?", kept up to date as the world changes, and the form that sets a stat or a fact.

import { button, h, submits } from "../common/dom.js";
import { Draft, inputs, readArgs } from "../common/forms.js";
import { doc, failure, prose, written } from "../common/words.js";

/** @import { Answer, Entry, Explanation, State } from "../common/protocol.js" */
/** @import { Bench, Inspected } from "./bench.js" */

/** @param {State} state */
function keyFields({ keys = [] }) {
  return keys.map((type, index) => ({ name: index === 0 ? "key" : `key${index + 1}`, type }));
}

/** @param {Pick<Entry, "name" | "key">} entry */
export function placeName({ name, key }) {
  return key.length > 0 ? name + written(key) : name;
}

/**
 * @param {Bench} bench
 * @param {State} state
 * @param {string | undefined} actor
 * @param {Entry} [entry] A keyed stat may have none yet.
 */
export function inspectPlace(bench, state, actor, entry) {
  const keys = keyFields(state).map(({ name }, index) => [name, entry?.key[index] ?? null]);
  bench.inspect({
    title: (actor ? `${actor}.` : "") + (entry ? placeName(entry) : state.name),
    doc: state.doc,
    question: entry && { why: state.name, actor, key: entry.key },
    place: { state, actor, draft: Draft.of({ ...Object.fromEntries(keys), value: entry?.value ?? null }) },
  });
}

/** @param {Bench} bench */
export function inspector(bench) {
  const { inspected } = bench;
  if (!inspected) return undefined;
  const close = button(
    ".quiet",
    { "aria-label": "Close", title: "Close (Esc)", onclick: () => bench.inspect(undefined) },
    "×",
  );
  // Focus comes here, so that a keyboard need not cross the page.
  const mounted = (/** @type {HTMLElement} */ section) => section.focus();
  return h(
    "section.inspector",
    { key: inspected.title, "aria-label": "Why", tabindex: -1, mounted },
    h("div.panel-head", {}, h("h2", {}, "Why ", h("code", {}, inspected.title)), close),
    h(
      "div.explanations",
      {},
      doc(inspected.doc),
      !bench.pack.traced && doc("A built pack cannot say why. Serve its rule files instead."),
      inspected.answer && explanations(inspected.answer, !!inspected.place),
    ),
    inspected.place && setter(bench, inspected.place),
  );
}

/** @param {Answer} answer @param {boolean} isHistory Its end matters most, so it starts scrolled there. */
function explanations({ error, value }, isHistory) {
  if (error) return failure(error);
  return /** @type {Explanation[]} */ (value).map(({ verdict, reasons }) => [
    h("p.verdict", {}, verdict),
    h("div", { class: isHistory && "from-the-end" }, h("ol.reasons", {}, reasons.map(reason))),
  ]);
}

/** @param {Explanation["reasons"][number]} given */
function reason({ text, at, source }) {
  return h("li", {}, h("p", {}, prose(text)), !!at && h("div.source", {}, h("small", {}, at), h("code", {}, source)));
}

/** @param {Bench} bench @param {NonNullable<Inspected["place"]>} place */
function setter(bench, place) {
  const { state, actor, draft } = place;
  const shape = bench.shape([...keyFields(state), { name: "value", type: state.type }]);
  const set = async () => {
    const { value = null, ...keys } = readArgs(shape, draft);
    const key = Object.values(keys);
    place.answer = await bench.ask({ do: "call", call: { set: state.name, actor, key, value } });
    if (place.answer.error) bench.redraw();
    else inspectPlace(bench, state, actor, { name: state.name, key, value });
  };
  return h(
    "form.setter",
    { "aria-label": "Set", ...submits(set) },
    inputs(shape, draft, bench.redraw),
    h("button", {}, "Set"),
    failure(place.answer?.error),
  );
}
