#!/usr/bin/env node
// Compares many random packs with the model, and writes each that disagrees to a folder.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { printPack } from "./generator/print-pack.js";
import { addCounts, compare, generateCase } from "./harness/differential.js";
import { shrink } from "./harness/shrink.js";

const options = { out: { type: "string", default: "disagreements" }, shrink: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [first, count] = positionals.map(Number);
if (positionals.length !== 2 || ![first, count].every((number) => Number.isInteger(number) && number >= 0)) {
  console.error("usage: node soak.js FIRST-SEED COUNT [--out FOLDER] [--shrink]");
  process.exit(2);
}

function keep({ seed, pack }, { script, ...difference }) {
  const folder = join(values.out, String(seed));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pack.kdl"), printPack(pack));
  writeFileSync(join(folder, "script.jsonl"), script.map((line) => `${JSON.stringify(line)}\n`).join(""));
  writeFileSync(join(folder, "difference.json"), `${JSON.stringify(difference)}\n`);
  console.log(`seed ${seed} disagrees: see ${folder}`);
}

const totals = {};
let disagreements = 0;
for (let done = 1; done <= count; done++) {
  const generated = generateCase(first + done - 1);
  const { counts, difference } = compare(generated);
  addCounts(totals, { ...counts, "script lines": generated.script.length, "runaway lines left out": generated.runaways });
  if (difference) {
    disagreements += 1;
    keep(generated, values.shrink ? shrink(generated, difference) : difference);
  }
  if (done % 500 === 0) console.log(`${done} of ${count}`);
}

for (const what of Object.keys(totals).sort()) console.log(`${String(totals[what]).padStart(12)}  ${what}`);
console.log(`${count} packs from seed ${first}: ${disagreements} disagree`);
process.exitCode = disagreements > 0 ? 1 : 0;
