import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Pack } from "../../../hosts/typescript/dist/index.js";
import { printPack } from "../generator/print-pack.js";

export { TagalongError } from "../../../hosts/typescript/dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "tagalong-model-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export class Rejected extends Error {
  constructor(diagnostics, output) {
    super(diagnostics.map(({ line, column, code, message }) => `${line}:${column} ${code}: ${message}`).join("\n") || output);
    this.codes = diagnostics.map(({ code }) => code);
  }
}

/** Builds a generated pack with the binary that `TAGALONG` names. */
export function compile(pack) {
  const [source, target] = [join(folder, "pack.kdl"), join(folder, "pack.wasm")];
  writeFileSync(source, printPack(pack));
  const command = ["build", source, "--core", "-o", target, "--format", "json"];
  const { error, status, stdout, stderr } = spawnSync(process.env.TAGALONG ?? "tagalong", command, { encoding: "utf8" });
  if (error) throw error;
  if (status === 0) return Pack.compileSync(readFileSync(target));
  const diagnostics = stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  throw new Rejected(diagnostics.filter(({ severity }) => severity === "error"), stderr);
}

/** A line's output without its messages, which are for people and no part of the contract. */
export function answer(world, line) {
  const output = JSON.parse(world.play(JSON.stringify(line)));
  delete output.error?.message;
  for (const { name, args } of output.outcomes ?? []) if (name === "failed") delete args.message;
  return output;
}
