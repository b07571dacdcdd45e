// What a player's page knows, and what it can ask of the server.

import { Draft, fieldsOf, readArgs } from "../common/forms.js";
import { Link } from "../common/link.js";
import { ofSchema } from "../common/shapes.js";
import { sections } from "./envelope.js";

/** @import { Answer, Args, Failure, Game, PlayerUpdate, Tool } from "../common/protocol.js" */
/** @import { Section } from "./envelope.js" */

/**
 * @typedef {object} Turn
 * @property {number} number
 * @property {Tool} tool
 * @property {Args} args
 * @property {Answer} [answer] None while the action lasts.
 * @property {Section[]} [toldOnce] The sections of the reply that the next envelope no longer had.
 */

const MOST_TURNS = 100;
/** Where a tab keeps the arguments that it joined with, to join again after a reload or a lost connection. */
const JOINED = "joined";

export class Seat {
  /** @type {Game | undefined} */
  game;
  /** The arguments of `identify`, while this page holds an actor. @type {Args | undefined} */
  joinedAs;
  /** @type {Failure | undefined} */
  joinFailure;
  /** The latest envelope, by section. @type {Map<string, Section>} */
  sections = new Map();
  /** Newest first. @type {Turn[]} */
  turns = [];
  drafts = new Draft();
  openTool = "";
  /** The latest, until another envelope comes. @type {{ told: Section[], turn?: Turn } | undefined} */
  #reply;
  /** The latest envelope that came unasked. */
  #live = "";

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
    /** @type {Link<PlayerUpdate>} */
    this.link = new Link("/ws/player", {
      update: (update) => this.#take(update),
      state: (state) => {
        const joined = sessionStorage.getItem(JOINED);
        if (state === "open" && joined) void this.join(JSON.parse(joined));
        redraw();
      },
    });
  }

  get isActing() {
    return this.turns.some(({ answer }) => !answer);
  }

  /** @param {PlayerUpdate} update */
  #take({ game, perceived }) {
    if (game) {
      this.game = game;
      document.title = `${game.name} · Tagalong`;
    }
    if (perceived?.error?.code === "not-identified") {
      this.#unseat({ ...perceived.error, message: "The game went back to before you joined. Join again to play on." });
    } else if (perceived?.error) {
      this.sections = new Map([["", { title: "", lines: [perceived.error.message] }]]);
    } else if (perceived) {
      this.#live = String(perceived.value);
      this.#keepToldOnce(this.#live);
      this.#reply = undefined;
      this.#perceive(this.#live);
    }
    this.redraw();
  }

  /** @param {string} envelope */
  #perceive(envelope) {
    const old = [...this.sections.values()].filter(({ isOld }) => isOld);
    const fresh = sections(envelope);
    const kept = old.filter((section) => !fresh.some((other) => sectionName(other) === sectionName(section)));
    this.sections = new Map([...fresh, ...kept].map((section) => [sectionName(section), section]));
  }

  /** @param {string} envelope @param {Turn} [turn] */
  #takeReply(envelope, turn) {
    this.#perceive(envelope);
    this.#reply = { told: sections(envelope), turn };
    // The envelope that follows a reply may arrive before it.
    if (this.#live.split("\n")[0] === envelope.split("\n")[0]) this.#keepToldOnce(this.#live);
  }

  /** The rules tell some things only once. They show as the difference between a reply and the next envelope. @param {string} envelope */
  #keepToldOnce(envelope) {
    if (!this.#reply) return;
    const { told, turn } = this.#reply;
    const still = new Set(envelope.split("\n"));
    const once = told.slice(1).filter(({ lines }) => !lines.some((line) => still.has(line)));
    for (const section of once) this.sections.set(sectionName(section), { ...section, isOld: true });
    if (turn) turn.toldOnce = once;
    if (once.length > 0) this.#reply = undefined;
  }

  /** @param {Failure} failure */
  #unseat(failure) {
    sessionStorage.removeItem(JOINED);
    [this.joinedAs, this.joinFailure, this.sections, this.turns] = [undefined, failure, new Map(), []];
  }

  /** @param {Args} args */
  async join(args) {
    for (const [name, value] of Object.entries(args))
      this.drafts.part("identify").part(name).text = String(value ?? "");
    const { error, value } = await this.link.ask({ tool: "identify", args });
    if (!error) {
      sessionStorage.setItem(JOINED, JSON.stringify(args));
      [this.joinedAs, this.joinFailure] = [args, undefined];
      this.#takeReply(String(value));
    } else if (error.code !== "offline") {
      this.#unseat(error);
    }
    this.redraw();
  }

  /** Closing the socket is what frees the actor. */
  leave() {
    sessionStorage.removeItem(JOINED);
    location.reload();
  }

  /** @param {Tool} tool */
  async act(tool) {
    const args = readArgs(ofSchema(tool.parameters), this.drafts.part(tool.name));
    /** @type {Turn} */
    const turn = { number: (this.turns[0]?.number ?? 0) + 1, tool, args };
    this.turns = [turn, ...this.turns].slice(0, MOST_TURNS);
    if (!tool.is_read_only) this.#reply = undefined;
    this.redraw();
    turn.answer = await this.link.ask({ tool: tool.name, args });
    if (!tool.is_read_only && !turn.answer.error) this.#takeReply(String(turn.answer.value), turn);
    this.redraw();
  }

  /** Puts a tile into the open form, or else into the first that takes one. @param {number} x @param {number} y */
  pickTile(x, y) {
    const takers =
      this.game?.tools.filter(({ parameters: { properties = {} } }) => "x" in properties && "y" in properties) ?? [];
    const takesOnlyTile = (/** @type {Tool} */ { parameters }) => Object.keys(parameters.properties ?? {}).length === 2;
    const tool = takers.find(({ name }) => name === this.openTool) ?? takers.find(takesOnlyTile) ?? takers[0];
    if (tool) this.#fill(tool, { x: String(x), y: String(y) });
  }

  /** Puts a number into the open form's first whole-number field, and a name into its first free actor field. @param {string} id */
  pickId(id) {
    const tool = this.game?.tools.find(({ name }) => name === this.openTool);
    if (!tool) return;
    const isNumber = /^\d+$/.test(id);
    const fields = fieldsOf(ofSchema(tool.parameters));
    // An actor is the only text that a schema describes.
    const fitting = fields.filter(([, { kind, hint }]) => (isNumber ? kind === "int" : kind === "text" && hint));
    const isEmpty = (/** @type {string} */ name) => !this.drafts.part(tool.name).part(name).text;
    const [field] = (isNumber ? undefined : fitting.find(([name]) => isEmpty(name))) ?? fitting[0] ?? [];
    if (field) this.#fill(tool, { [field]: id });
  }

  /** @param {Tool} tool @param {Record<string, string>} texts */
  #fill(tool, texts) {
    for (const [name, text] of Object.entries(texts)) this.drafts.part(tool.name).part(name).text = text;
    this.openTool = tool.name;
    this.redraw();
    queueMicrotask(() =>
      /** @type {HTMLElement | null} */ (document.querySelector(".call-form [type=submit]"))?.focus(),
    );
  }
}

/** `Result (tick 3)` is the same section as `Result (tick 4)`. @param {Section} section */
function sectionName({ title }) {
  return title.replace(/\s*\(.*$/, "");
}
