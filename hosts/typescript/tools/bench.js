// bench.js FIRST.wasm: the cost of a call on packs/first, through this package and through jco.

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

function microseconds(call, callsMade = 1) {
  let repeats = 16;
  while (sample(call, repeats) * repeats < 50_000) repeats *= 2;
  const samples = Array.from({ length: SAMPLES }, () => sample(call, repeats)).sort((a, b) => a - b);
  return Number((samples[SAMPLES >> 1] / callsMade).toPrecision(2));
}

const pack = Pack.compileSync(readFileSync(process.argv[2]));
const world = pack.world();
const { named, packed } = await transpile(process.argv[2]);
const who = [{ name: "who", value: { tag: "text", val: "mira" } }];
world.send("recruit", { who: "mira" });
named.send("recruit", who);
const one = Float64Array.of(pack.manifest.events.findIndex(({ name }) => name === "combat-won"));
const batch = new Float64Array(BATCH).fill(one[0]);

console.log("| Call | This package, µs | jco, µs |\n|---|--:|--:|");
for (const [title, ours, theirs, callsMade] of [
  ["`send`, no arguments, one outcome", () => world.send("combat-won"), () => named.send("combat-won", [])],
  ["`send`, one argument, refused", () => world.send("recruit", { who: "mira" }), () => named.send("recruit", who)],
  ["`query` of an int", () => world.query("recovery"), () => named.query("recovery", [])],
  ["`run`, one event", () => world.run(one), () => packed.run(one)],
  [`\`run\`, each of ${BATCH} events`, () => world.run(batch), () => packed.run(batch), BATCH],
]) {
  console.log(`| ${title} | ${microseconds(ours, callsMade)} | ${microseconds(theirs, callsMade)} |`);
}
