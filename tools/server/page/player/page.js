// A player's view: take an actor, see what it perceives, and act.

import { button, h, mount, submits } from "../common/dom.js";
import { fieldsOf, inputs, readArgs } from "../common/forms.js";
import { brand, callRow, connection, empty, enterForm } from "../common/frame.js";
import { ofSchema } from "../common/shapes.js";
import { answerValue, doc, failure, pairs, written } from "../common/words.js";
import { grid, sections } from "./envelope.js";
import { mapView } from "./map.js";
import { Seat } from "./seat.js";

/** @import { Game, Tool } from "../common/protocol.js" */
/** @import { Section } from "./envelope.js" */
/** @import { Turn } from "./seat.js" */

/** `#20` at the start of a line, or ` [name]` within one. */
const ID = /(^#\d+\b|(?<= )\[[a-z][\w#-]*\])/;

export function startPlayer() {
  /** @type {Seat} */
  const seat = new Seat(
    mount(() => [
      connection(seat.link.state, "The server has no room for another player. Trying again…"),
      seat.game && (seat.joinedAs ? playing(seat, seat.game) : door(seat, seat.game)),
    ]),
  );
}

/** @param {Seat} seat @param {Game} game */
function door(seat, { name, doc: text, tools, problem }) {
  const identify = tools.find((tool) => tool.name === "identify");
  const shape = identify && ofSchema(identify.parameters);
  const draft = seat.drafts.part("identify");
  const form =
    shape &&
    h(
      "form",
      { mounted: enterForm, ...submits(() => seat.join(readArgs(shape, draft))) },
      inputs(shape, draft, seat.redraw),
      doc(identify.description),
      failure(seat.joinFailure),
      h("button.primary", {}, "Join"),
    );
  const advice = doc("For the workbench, open the address with the token, which `tagalong serve` printed.");
  return h(
    "main.door.card",
    { key: "door" },
    brand(name, "", undefined),
    !!text && h("p", {}, text),
    problem ? [failure(problem), advice] : form,
  );
}

/** @param {Seat} seat @param {Game} game */
function playing(seat, game) {
  const tools = game.tools
    .filter(({ name }) => name !== "identify" && name !== "envelope")
    .sort((a, b) => a.name.localeCompare(b.name));
  /** @param {string} title @param {Tool[]} some */
  const group = (title, some) =>
    some.length > 0 && [
      h("div.panel-head", {}, h("h2", {}, title)),
      h(
        "ul.call-list",
        {},
        some.map((tool) => toolRow(seat, tool)),
      ),
    ];
  return [
    h(
      "header.toolbar",
      {},
      brand(game.name, "", game.doc),
      h(
        "div.buttons",
        {},
        h("p", {}, h("span.muted", {}, "Playing as "), h("bdi", {}, written(seat.joinedAs?.name ?? ""))),
        button("", { onclick: () => seat.leave() }, "Leave"),
      ),
    ),
    h(
      "div.player",
      {},
      h(
        "nav.calls",
        { "aria-label": "Actions" },
        group(
          "Act",
          tools.filter((tool) => !tool.is_read_only),
        ),
        group(
          "Look",
          tools.filter((tool) => tool.is_read_only),
        ),
      ),
      perceived(seat),
      h(
        "aside.history",
        { "aria-label": "Replies" },
        h("div.panel-head", {}, h("h2", {}, "Replies")),
        h("ol.steps", { "aria-live": "polite" }, seat.turns.map(turnView)),
        seat.turns.length === 0 && empty("Your move", "Choose an action, and what came of it appears here."),
      ),
    ),
  ];
}

/** @param {Seat} seat @param {Tool} tool */
function toolRow(seat, tool) {
  const { name, description } = tool;
  const [shape, isOpen, verb] = [ofSchema(tool.parameters), seat.openTool === name, tool.is_read_only ? "Look" : "Do"];
  const fields = fieldsOf(shape).map(([field]) => field);
  const act = () => !seat.isActing && seat.act(tool);
  const toggle = () => {
    seat.openTool = isOpen ? "" : name;
    seat.redraw();
  };
  // A disabled button would drop the keyboard's focus.
  const waiting = { "aria-disabled": seat.isActing };
  const shortcut =
    fields.length === 0 && button(".send", { "aria-label": `${verb}: ${name}`, ...waiting, onclick: act }, verb);
  const form =
    isOpen &&
    h(
      "form.call-form",
      { "aria-label": name, mounted: enterForm, ...submits(act) },
      doc(description),
      inputs(shape, seat.drafts.part(name), seat.redraw),
      h("div.buttons", {}, h("button.primary", { type: "submit", ...waiting }, verb)),
    );
  return callRow({ name, fields, doc: description, toggle, shortcut }, form);
}

/** @param {Seat} seat */
function perceived(seat) {
  const all = [...seat.sections].map(([key, section]) => ({ key, section, map: grid(section) }));
  const cards = all.map(({ key, section, map }) =>
    h(
      "section.card.section",
      { key, "aria-label": key || "Envelope", class: section.isOld && "old" },
      h("h2", {}, section.title, section.isOld && h("small", {}, " · as last told")),
      map ? mapView(map, (x, y) => seat.pickTile(x, y)) : section.lines.map((line) => lineView(seat, line)),
    ),
  );
  const maps = cards.filter((_, index) => all[index]?.map);
  const texts = cards.filter((card) => !maps.includes(card));
  return h(
    "main.envelope",
    { class: maps.length > 0 && "with-map" },
    maps.length > 0 && h("div.maps", {}, maps),
    h("div.texts", {}, texts),
  );
}

/** @param {Seat} seat @param {string} line */
function lineView(seat, line) {
  const parts = line.split(ID).map((part, index) => {
    if (index % 2 === 0) return part;
    const id = part.replace(/^[#[]|\]$/g, "");
    return button(".id", { title: "Put this in the open form", onclick: () => seat.pickId(id) }, part);
  });
  return h("p.line", {}, parts);
}

/** @param {Section} section */
function plainSection({ title, lines }) {
  return h(
    "div.told",
    {},
    !!title && h("h3", {}, title),
    lines.map((line) => h("p.line", {}, line)),
  );
}

/** @param {Turn} turn */
function turnView({ number, tool, args, answer, toldOnce = [] }) {
  const head = h("div.step-head", {}, h("p", {}, h("b", {}, tool.name), pairs(args)));
  if (!answer) return h("li.step.pending", { key: number }, head, h("p.muted", {}, "Under way…"));
  const text = String(answer.value);
  const reply = tool.is_read_only
    ? answerValue(text)
    : [
        [...sections(text).slice(0, 1), ...toldOnce].map(plainSection),
        h("details.earlier", {}, h("summary", {}, "Whole reply"), answerValue(text)),
      ];
  return h("li.step", { key: number }, head, failure(answer.error) ?? reply);
}
