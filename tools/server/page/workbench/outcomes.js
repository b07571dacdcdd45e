// What the rules told the game.

import { h } from "../common/dom.js";
import { pairs } from "../common/words.js";

/** @import { Manifest, Outcome } from "../common/protocol.js" */

const BUILT_IN = ["refused", "failed", "unlocked"];
const MOST_UNFOLDED = 8;

/** @param {Manifest} manifest @param {Outcome[]} outcomes */
export function outcomeList(manifest, outcomes) {
  const lines = outcomes.map(({ name, args }) => {
    const title = manifest.outcomes.find((known) => known.name === name)?.doc;
    return h("li.outcome", { class: BUILT_IN.includes(name) && name }, h("b", { title }, name), pairs(args));
  });
  if (lines.length <= MOST_UNFOLDED + 1) return h("ul.outcomes", {}, lines);
  const earlier = lines.slice(0, -MOST_UNFOLDED);
  return [
    h("details.earlier", {}, h("summary", {}, `${earlier.length} earlier outcomes`), h("ul.outcomes", {}, earlier)),
    h("ul.outcomes", {}, lines.slice(-MOST_UNFOLDED)),
  ];
}
