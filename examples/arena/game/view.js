// Shows the game as elements on the page. The style sheet glides them from one tick's place to the next.

import { SLAM_RADIUS, TICK_MS, WIND_UP_TICKS } from "./arena.js";
import { bearing, distance, nearest } from "./space.js";

/**
 * @import { World } from "tagalong"
 * @import { Arena } from "./arena.js"
 */

const BARK_MS = 2200;
const BLOW_MS = 350;
const FEED_LINES = 14;
const TOO_FREQUENT_TO_LIST = ["tactic", "moving", "attacking", "going-to-help", "refused"];

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(template: string, parent: string) => HTMLElement} */
function add(template, parent) {
  const { content } = /** @type {HTMLTemplateElement} */ (find(`template#${template}`));
  return find(parent).appendChild(/** @type {HTMLElement} */ (content.children[0].cloneNode(true)));
}

/** @type {(element: HTMLElement, variables: Record<string, unknown>) => void} */
function style(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
}

export class View {
  /** @type {Map<string, HTMLElement>} */
  drawn = new Map();

  /** @param {World} world */
  constructor(world) {
    this.world = world;
  }

  /** @param {Arena} arena */
  draw({ squad, foes, tick }) {
    const gone = new Set(this.drawn.keys());
    /** @type {(template: string, id: string, variables: Record<string, unknown>) => HTMLElement} */
    const place = (template, id, variables) => {
      const element = this.drawn.get(id) ?? add(template, "#floor");
      this.drawn.set(id, element);
      gone.delete(id);
      style(element, variables);
      return element;
    };

    const down = this.world.actors("down");
    for (const { id, at } of squad) {
      const [name, hp, most] = ["name", "hp", "max-hp"].map((stat) => this.world.get(stat, { actor: id }));
      const facing = bearing(at, nearest(at, foes)?.at ?? at);
      const element = place("member", id, { ...at, facing, health: Number(hp) / Number(most) });
      Object.assign(element.dataset, { who: id, name, down: down.includes(id) });
    }
    for (const { id, at, health, slam } of foes) {
      place("foe", id, { ...at, facing: bearing(at, nearest(at, squad)?.at ?? at), health: health / 100 });
      if (!slam) continue;
      place("slam", `${id} slam`, { ...slam.at, radius: SLAM_RADIUS, left: (slam.landsAt - tick) / WIND_UP_TICKS });
    }
    for (const id of gone) {
      this.drawn.get(id)?.remove();
      this.drawn.delete(id);
    }
    style(find("#floor"), { tick: `${TICK_MS}ms` });
    find("#wave").textContent = `Wave ${this.world.get("arena::wave")}`;
    find("#status").textContent = String(this.world.query("status")).replaceAll(" | ", "\n");
  }

  /** @param {{ name: string, args: any }} outcome */
  show({ name, args }) {
    if (name === "struck") {
      const blow = add("blow", "#floor");
      blow.dataset.who = args.who;
      style(blow, { ...args.from, facing: bearing(args.from, args.to), far: distance(args.from, args.to) });
      setTimeout(() => blow.remove(), BLOW_MS);
      return;
    }
    if (name === "arena::shout") {
      this.drawn.get(args.who)?.querySelector(".bark")?.remove();
      const bark = add("bark", `.member[data-who="${args.who}"]`);
      bark.textContent = args.text;
      setTimeout(() => bark.remove(), BARK_MS);
    }
    if (TOO_FREQUENT_TO_LIST.includes(name)) return;
    const line = add("line", "#feed");
    line.dataset.who = args.who ?? "";
    line.children[0].textContent = name;
    line.children[1].textContent = args.who ?? "";
    line.children[2].textContent = args.text ?? (args.by ? `by ${args.by}` : (args.intent ?? ""));
    if (find("#feed").children.length > FEED_LINES) find("#feed").children[0].remove();
  }

  /** @param {string} text */
  notice(text) {
    find("#notice").textContent = text;
  }
}
