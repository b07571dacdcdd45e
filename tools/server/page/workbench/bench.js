// What the workbench knows, and what it can ask of the server. The other files draw it.

import { Draft } from "../common/forms.js";
import { ofFields } from "../common/shapes.js";
import { Changes } from "./changes.js";

/** @import { Link } from "../common/link.js" */
/** @import { Answer, Field, Pack, Question, State, Step, Timeline, WorkbenchUpdate, World } from "../common/protocol.js" */

/**
 * What the inspector shows. A stat or a fact has its `state`, and can be set.
 * @typedef {object} Inspected
 * @property {string} title
 * @property {string} [doc]
 * @property {Question} [question]
 * @property {{ state: State, actor?: string, draft: Draft, answer?: Answer }} [place]
 * @property {Answer} [answer]
 */

/** @typedef {{ verb: string, answer: Answer, world: World }} Result */

const NOTICE_MS = 5000;
const MOST_STEPS = 500;

export class Bench {
  /** @type {Pack} */
  pack;
  /** @type {World} */
  world = {
    tick: 0,
    seed: "0",
    paused: false,
    language: "",
    players: [],
    status: null,
    unlocks: [],
    facts: [],
    actor_count: 0,
    actors: [],
  };
  /** Why the server could not read the world. @type {string | undefined} */
  worldProblem;
  /** The latest steps, by their place in the whole timeline. @type {Map<number, Step>} */
  steps = new Map();
  changes = new Changes();
  /** @type {Inspected | undefined} */
  inspected;
  /** @type {{ text: string, isBad: boolean }[]} */
  notices = [];
  /** Everything typed into forms. */
  drafts = new Draft();
  /** The last answer in each event's or query's form. @type {Map<string, Result>} */
  results = new Map();
  /** What is open, chosen or filtered. */
  shown = {
    /** @type {"Events" | "Queries"} */
    calls: "Events",
    call: "",
    callFilter: "",
    view: "Actors",
    actor: "",
    actorFilter: "",
    statFilter: "",
    tag: "",
    dialog: "",
    ticks: "1",
  };
  #link;
  /** Where focus returns when the inspector closes. @type {HTMLElement | undefined} */
  #opener;
  #isExplaining = false;

  /** @param {Pack} pack @param {Link<WorkbenchUpdate>} link @param {() => void} redraw */
  constructor(pack, link, redraw) {
    this.pack = pack;
    this.#link = link;
    this.redraw = redraw;
  }

  /** @param {WorkbenchUpdate} update */
  take({ pack, world }) {
    if (pack) {
      if (pack.reloads > this.pack.reloads && !pack.problem) this.tell("Rules reloaded. The world kept its state.");
      this.pack = pack;
    }
    if (!world) return;
    this.#takeSteps(world.timeline);
    this.worldProblem = "problem" in world ? world.problem : undefined;
    if ("problem" in world) return;
    this.world = world;
    this.changes.note(world);
    void this.#explain();
  }

  /** @param {Timeline} timeline */
  #takeSteps({ from, earliest, steps }) {
    const first = Math.max(earliest, from + steps.length - MOST_STEPS);
    this.steps = new Map([...this.steps].filter(([index]) => index >= first && index < from));
    steps.forEach((step, offset) => this.steps.set(from + offset, step));
  }

  /** @param {Partial<Bench["shown"]>} change */
  show(change) {
    Object.assign(this.shown, change);
    this.redraw();
  }

  /** @param {string} text */
  tell(text, isBad = false) {
    const notice = { text, isBad };
    this.notices = [...this.notices.filter((other) => other.text !== text), notice];
    setTimeout(() => {
      this.notices = this.notices.filter((other) => other !== notice);
      this.redraw();
    }, NOTICE_MS);
    this.redraw();
  }

  /** @param {Field[]} fields */
  shape(fields) {
    return ofFields(
      fields,
      this.pack.manifest,
      this.world.actors.map(({ name }) => name),
    );
  }

  /** @param {string} kind @param {string} name */
  canExplain(kind, name) {
    return this.pack.explainers.some((known) => known[0] === kind && known[1] === name);
  }

  /** @param {object} order */
  ask(order) {
    return this.#link.ask(order);
  }

  /** For an order with no form of its own to show an error in. @param {object} order */
  async order(order) {
    const { error } = await this.ask(order);
    if (error) this.tell(error.message, true);
  }

  /** @param {object} call A line of script. */
  play(call) {
    return this.order({ do: "call", call });
  }

  /** @param {Inspected | undefined} inspected */
  inspect(inspected) {
    const focused = document.activeElement;
    if (!inspected && this.inspected) this.#opener?.focus();
    else if (focused instanceof HTMLElement && !focused.closest(".inspector")) this.#opener = focused;
    this.inspected = inspected;
    this.redraw();
    void this.#explain();
  }

  /** Asks again after every change, one question at a time. */
  async #explain() {
    const { inspected, world } = this;
    if (!inspected?.question || !this.pack.traced || this.#isExplaining) return;
    this.#isExplaining = true;
    inspected.answer = await this.ask({ do: "why", question: inspected.question });
    this.#isExplaining = false;
    this.redraw();
    if (inspected !== this.inspected || world !== this.world) void this.#explain();
  }
}
