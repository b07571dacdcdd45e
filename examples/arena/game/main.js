// Loads the rules, runs the game at a fixed rate, and swaps in new rules whenever they are built.

import { Pack } from "tagalong";
import { Arena, TICK_MS } from "./arena.js";
import { View } from "./view.js";

const fetchRules = async () => Pack.compile(await (await fetch("rules.wasm")).arrayBuffer());

const world = (await fetchRules()).world(7);
const view = new View(world);
export const arena = new Arena(world, (outcome) => view.show(outcome));
view.draw(arena);

new EventSource("builds").onmessage = async ({ data }) => {
  try {
    const { mistake } = JSON.parse(data);
    if (mistake) throw new Error(mistake);
    // The game's state carries over. If the new rules cannot take it, this throws and the old ones stay.
    world.reload(await fetchRules());
    view.notice("The new rules are in play.");
  } catch (error) {
    view.notice(`The old rules stay. ${error}`);
  }
};

const keys = new Set();
addEventListener("keydown", (event) => keys.add(event.code));
addEventListener("keyup", (event) => keys.delete(event.code));
addEventListener("blur", () => keys.clear());

/** @param {string[]} codes */
const held = (...codes) => Number(codes.some((code) => keys.has(code)));

setInterval(() => {
  arena.step({
    x: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft"),
    y: held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp"),
    strikes: keys.has("Space"),
    revives: keys.has("KeyE"),
  });
  view.draw(arena);
}, TICK_MS);
