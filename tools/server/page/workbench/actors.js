// The world's facts, and a card for each actor.

import { bound, button, h, submits } from "../common/dom.js";
import { inputs, readArgs } from "../common/forms.js";
import { empty } from "../common/frame.js";
import { doc, initial, scatter } from "../common/words.js";
import { Stats } from "./stats.js";

/** @import { Actor } from "../common/protocol.js" */
/** @import { Bench } from "./bench.js" */

/** What the rules call an actor in text, if they have a `name` stat. @param {Actor} actor */
export function displayName({ name, stats }) {
  const given = stats.find((entry) => entry.name === "name")?.value;
  return typeof given === "string" && given ? given : name;
}

/** @param {Bench} bench */
export function actorsView(bench) {
  const { actors, players, actor_count: count } = bench.world;
  const [sought, stat] = [bench.shown.actorFilter.trim().toLowerCase(), bench.shown.statFilter.trim().toLowerCase()];
  const stats = Stats.of(bench);
  const facts = stats.allRows(undefined, stat);
  const found = actors
    .filter((actor) => `${actor.name} ${displayName(actor)}`.toLowerCase().includes(sought))
    .filter(({ tags }) => !bench.shown.tag || tags.includes(bench.shown.tag))
    .sort((a, b) => Number(players.includes(b.name)) - Number(players.includes(a.name)));
  return [
    filters(bench),
    facts.length > 0 &&
      h(
        "details.facts.card",
        { open: true, "aria-label": "Facts" },
        h("summary", {}, "Facts"),
        h("div.stat-columns", {}, facts),
      ),
    h(
      "div.cards",
      {},
      found.map((actor) => card(bench, stats, actor, stat)),
    ),
    found.length === 0 &&
      empty(
        "No actors",
        count > 0 ? "None matches the filters." : "The pack declares none, and none has been spawned.",
      ),
    count > actors.length && h("p.muted", {}, `These are the first ${actors.length} of ${count} actors.`),
  ];
}

/** @param {Bench} bench */
function filters(bench) {
  const { actorFilter, statFilter, tag } = bench.shown;
  const options = bench.pack.manifest.tags.map(({ name }) => {
    const count = bench.world.actors.filter(({ tags }) => tags.includes(name)).length;
    return h("option", { key: name, value: name }, `${name} (${count})`);
  });
  /** @param {string} label */
  const search = (label) => ({ type: "search", placeholder: label, "aria-label": label });
  return h(
    "div.filters",
    {},
    h("input", { ...search("Find actors"), ...bound(actorFilter, (text) => bench.show({ actorFilter: text })) }),
    h("input", { ...search("Compare a stat"), ...bound(statFilter, (text) => bench.show({ statFilter: text })) }),
    h(
      "select",
      { "aria-label": "With tag", ...bound(tag, (name) => bench.show({ tag: name })) },
      h("option", { value: "" }, "Any tag"),
      options,
    ),
    button("", { onclick: () => bench.show({ dialog: "spawn" }) }, "Spawn"),
  );
}

/** @param {Bench} bench @param {Stats} stats @param {Actor} actor @param {string} sought A part of a stat's name. */
function card(bench, stats, actor, sought) {
  const { name } = actor;
  const [isOpen, title] = [bench.shown.actor === name, displayName(actor)];
  const declared = bench.pack.manifest.actors.find((item) => item.name === name);
  const rows =
    isOpen || sought ? stats.allRows(actor, sought) : stats.telling(actor).map((entry) => stats.row(actor, entry));
  const toggle = { "aria-expanded": isOpen, title: isOpen ? "Show less" : "Show every stat, and edit tags" };
  const mounted = (/** @type {HTMLElement} */ element) =>
    queueMicrotask(() => element.parentElement?.scrollIntoView({ block: "nearest" }));
  return h(
    "article.card.actor",
    { key: name, "aria-label": name, class: isOpen && "open", vars: { hue: scatter(name) % 360 } },
    button(
      ".actor-head",
      { ...toggle, onclick: () => bench.show({ actor: isOpen ? "" : name }) },
      h("span.avatar", { "aria-hidden": true }, initial(title)),
      h("span.actor-name", {}, h("b", {}, title), title.toLowerCase() !== name && h("small.muted", {}, name)),
      bench.world.players.includes(name) && h("span.chip.playing", {}, "playing"),
    ),
    isOpen && doc(declared?.doc),
    h(
      "div.chips",
      {},
      actor.tags.map((tag) => chip(bench, name, tag, isOpen)),
    ),
    isOpen &&
      h(
        "div.actor-tools",
        { mounted },
        tagger(bench, actor),
        !declared && button("", { onclick: () => bench.play({ despawn: name }) }, "Despawn"),
      ),
    h("div", { class: isOpen && "stat-columns" }, rows),
  );
}

/** @param {Bench} bench @param {string} actor @param {string} tag @param {boolean} isEditable */
function chip(bench, actor, tag, isEditable) {
  const title = bench.pack.manifest.tags.find(({ name }) => name === tag)?.doc;
  const remove = { "aria-label": `Remove tag ${tag}`, onclick: () => bench.play({ untag: tag, actor }) };
  return h("span.chip", { key: tag, title }, tag, isEditable && button(".quiet", remove, "×"));
}

/** @param {Bench} bench @param {Actor} actor */
function tagger(bench, { name: actor, tags }) {
  const choices = bench.pack.manifest.tags.map(({ name }) => name).filter((name) => !tags.includes(name));
  /** @type {import("../common/shapes.js").Shape} */
  const shape = { type: "", kind: "record", fields: [["tag", { type: "tag", kind: "choice", choices }]] };
  const draft = bench.drafts.part("tag");
  const add = () => bench.play({ ...readArgs(shape, draft), actor });
  return (
    choices.length > 0 && h("form.setter", submits(add), inputs(shape, draft, bench.redraw), h("button", {}, "Add tag"))
  );
}
