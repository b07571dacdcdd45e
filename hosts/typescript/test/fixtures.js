import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "tagalong-test-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const scratch = (name) => join(folder, name);

/** Gives the lines printed. Exit 1 from `run` only says that a script's line failed, which some are meant to. */
function tagalong(args, input) {
  const done = spawnSync(process.env.TAGALONG ?? "tagalong", args, { input, encoding: "utf8" });
  assert.ok(done.status === 0 || (args[0] === "run" && done.status === 1), done.error ?? done.stderr);
  return done.stdout.split("\n").slice(0, -1);
}

export function build(source, name, ...flags) {
  tagalong(["build", here(source), "-o", scratch(name), ...flags]);
  return readFileSync(scratch(name));
}

export const probe = build("probe", "probe.wasm");
export const script = readFileSync(here("probe/script.jsonl"), "utf8");

export const commandLine = (lines, ...flags) =>
  tagalong(["run", scratch("probe.wasm"), "--script", "-", "--format", "json", ...flags], lines);
