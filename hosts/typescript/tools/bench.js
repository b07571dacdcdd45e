// bench.js FIRST.wasm COMBAT-WON-ID: microseconds for a call on packs/first, through this package and through jco.

import { readFileSync } from "node:fs";
import { Pack } from "tagalong";
import { transpile } from "./jco.js";

const BATCH = 1000;
const SAMPLES = 9;

/** Processor time, so that other programs disturb it less. */
function sample(call, repeats) {
  const before = process.cpuUsage();
  for (let turn = 0; turn < repeats; turn++) call();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / repeats;
}

function microseconds(call) {
  let repeats = 16;
  while (sample(call, repeats) * repeats < 50_000) repeats *= 2;
  return Array.from({ length: SAMPLES }, () => sample(call, repeats)).sort((a, b) => a - b)[SAMPLES >> 1];
}

const [path, event] = process.argv.slice(2);
const [one, batch] = [1, BATCH].map((count) => new Float64Array(count).fill(Number(event)));

function report(route, send, run) {
  console.log(route, microseconds(send), microseconds(() => run(one)), microseconds(() => run(batch)) / BATCH);
}

const world = Pack.compileSync(readFileSync(path)).world();
world.send("recruit", { who: "mira" });
report("node", () => world.send("combat-won"), (calls) => world.run(calls));

const { named, packed } = await transpile(path);
named.send("recruit", [{ name: "who", value: { tag: "text", val: "mira" } }]);
report("jco", () => named.send("combat-won", []), packed.run);
