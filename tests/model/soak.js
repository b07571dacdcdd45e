#!/usr/bin/env node
// Checks the properties on many random packs, and writes each disagreement to a folder.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, parseArgs } from "node:util";
import { shrink } from "./harness/shrink.js";
import { Trial } from "./harness/trial.js";
import * as properties from "./properties/index.js";

function usage(problem) {
  console.error(`${problem}\nusage: node soak.js FIRST-SEED COUNT [--only PROPERTY,...] [--out FOLDER] [--shrink]`);
  process.exit(2);
}

function readArguments() {
  const options = { only: { type: "string" }, out: { type: "string", default: "disagreements" }, shrink: { type: "boolean" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length !== 2 || !positionals.every((text) => /^\d{1,9}$/.test(text))) throw new Error("give a first seed and a count");
  const names = values.only?.split(",") ?? Object.keys(properties);
  const unknown = names.find((name) => !(name in properties));
  if (unknown !== undefined) throw new Error(`\`${unknown}\` is not one of ${Object.keys(properties).join(", ")}`);
  return { ...values, names, first: Number(positionals[0]), count: Number(positionals[1]) };
}

function keep(folder, trial, { source, earlier, addOns = {}, ...disagreement }) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pack.kdl"), trial.source);
  if (source) writeFileSync(join(folder, "variant.kdl"), source);
  if (earlier) writeFileSync(join(folder, "earlier.kdl"), earlier);
  for (const [name, text] of Object.entries(addOns)) writeFileSync(join(folder, `${name}.kdl`), text);
  writeFileSync(join(folder, "script.jsonl"), trial.script.map((line) => `${JSON.stringify(line)}\n`).join(""));
  writeFileSync(join(folder, "disagreement.txt"), `${inspect(disagreement, { depth: null, breakLength: 200, maxArrayLength: null, maxStringLength: null })}\n`);
  console.log(`${folder}: ${disagreement.kind}`);
}

function soak({ first, count, names, out, shrink: shrinks }) {
  const totals = {};
  let disagreements = 0;
  for (let done = 1, seed = first; done <= count; done++, seed++) {
    const trials = new Map();
    for (const name of names) {
      const property = properties[name];
      if (!trials.has(property.generate)) trials.set(property.generate, Trial.generate(seed, property.generate));
      const trial = trials.get(property.generate);
      const disagreement = trial.check(property, totals);
      if (!disagreement) continue;
      disagreements += 1;
      keep(join(out, `${seed}-${name}`), ...(shrinks ? shrink(trial, property, disagreement) : [trial, disagreement]));
    }
    if (done % 250 === 0) console.log(`${done} of ${count}`);
  }
  for (const what of Object.keys(totals).sort()) console.log(`${String(totals[what]).padStart(12)}  ${what}`);
  console.log(`${count} packs from seed ${first}: ${disagreements} disagreements`);
  return disagreements;
}

let settings;
try {
  settings = readArguments();
} catch (error) {
  usage(error.message);
}
process.exitCode = soak(settings) > 0 ? 1 : 0;
