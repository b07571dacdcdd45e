// The product under test: the binary that `TAGALONG` names, and the TypeScript host.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Pack } from "../../../hosts/typescript/dist/index.js";

export { TagalongError } from "../../../hosts/typescript/dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "tagalong-model-"));
const [sourceFile, moduleFile, releasedFile] = ["pack.kdl", "pack.wasm", "released.wasm"].map((name) => join(folder, name));
/** Apart from `folder`, where any other `.kdl` file would count as part of the pack. */
const shelf = mkdtempSync(join(tmpdir(), "tagalong-model-"));
process.on("exit", () => [folder, shelf].forEach((path) => rmSync(path, { recursive: true })));

export class Rejected extends Error {
  constructor(errors, output) {
    super(errors.map(({ line, column, code, message }) => `${line}:${column} ${code}: ${message}`).join("\n") || output);
    this.codes = errors.map(({ code }) => code);
  }
}

/** Puts a file where a pack can name it with `from=`. */
export const writeBeside = (name, text) => writeFileSync(join(folder, name), text);

/** Puts a pack in a folder of its own. What this returns can be given in place of a source, and its `path` to an option. */
export function inFolder(name, source) {
  const path = join(shelf, name);
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, "pack.kdl"), source);
  return { path };
}

function tagalong(verb, source, ...options) {
  if (!source.path) writeFileSync(sourceFile, source);
  const result = spawnSync(process.env.TAGALONG ?? "tagalong", [...verb.split(" "), source.path ?? sourceFile, ...options], { encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}

const jsonLines = (text) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));

function diagnose(verb, source, ...options) {
  const { status, stdout, stderr } = tagalong(verb, source, ...options, "--format", "json");
  const printed = jsonLines(stdout);
  const [errors, warnings] = ["error", "warning"].map((wanted) => printed.filter(({ severity }) => severity === wanted));
  if (status !== 0 && errors.length === 0) throw new Rejected([], stdout + stderr);
  return { errors, warnings };
}

const withOptions = (addOns) => addOns.flatMap(({ path }) => ["--with", path]);

/** The `bytes` of a build with its `warnings`, or else its `errors`. */
export function tryToBuild(source, addOns = []) {
  const { errors, warnings } = diagnose("build", source, ...withOptions(addOns), "-o", moduleFile);
  return { errors, warnings, bytes: errors.length > 0 ? undefined : readFileSync(moduleFile) };
}

export function compile(source, addOns = []) {
  const { errors, warnings, bytes } = tryToBuild(source, addOns);
  if (errors.length > 0) throw Object.assign(new Rejected(errors), { source });
  return { pack: Pack.compileSync(bytes), bytes, warnings };
}

/** The single-file form of a game in a folder, or of an add-on for `game`. */
export function bundle(pack, game) {
  const path = `${pack.path}.tagalong`;
  const { errors } = diagnose("bundle", pack, ...(game ? ["--game", game.path] : []), "-o", path);
  if (errors.length > 0) throw new Rejected(errors);
  return { path };
}

/** The errors that `tagalong check` reports, also against a released build if one is given. */
export function errorsIn(source, released) {
  if (released) writeFileSync(releasedFile, released.bytes);
  return diagnose("check", source, ...(released ? ["--against", releasedFile] : [])).errors;
}

/** What `tagalong test` prints, warnings aside. */
export const scenarioResults = (source) => jsonLines(tagalong("test", source, "--format", "json").stdout).filter(({ severity }) => severity !== "warning");

/** The script of one run of a playstyle. */
export function playstyleRun(source, style, seed) {
  const { status, stdout, stderr } = tagalong("sim", source, "--style", style, "--replay", `${seed}`);
  if (status !== 0) throw Object.assign(new Rejected([], stdout + stderr), { source });
  return jsonLines(stdout);
}

function csvRows(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/g)) {
    rows.at(-1).push(bare ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** The rows that `tagalong text export` writes, by the names of their columns. */
export function exportedTexts(source, language) {
  const file = join(folder, "exported.csv");
  rmSync(file, { force: true });
  const { status, stdout, stderr } = tagalong("text export", source, "--language", language, "-o", file);
  if (status !== 0) throw Object.assign(new Rejected([], stdout + stderr), { source });
  const [header, ...rows] = csvRows(new TextDecoder().decode(readFileSync(file)));
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

export function format(source) {
  const { status, stdout, stderr } = tagalong("fmt", source);
  if (status !== 0) throw new Rejected([], stdout + stderr);
  return readFileSync(sourceFile, "utf8");
}

/** Messages are for people, and no part of the contract. */
export function withoutMessages(output) {
  delete output.error?.message;
  for (const { name, args } of output.outcomes ?? []) if (name === "failed") delete args.message;
  return output;
}

export const answer = (world, line) => withoutMessages(JSON.parse(world.play(JSON.stringify(line))));
