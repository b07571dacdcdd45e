// Makes a disagreeing case smaller by edits in place. An edit stays if the pack still compiles and still disagrees.

import { emptyValue } from "../types.js";
import { Trial } from "./trial.js";

const SHORTENED = ["script", "declarations", "body", "otherwise", "guards", "steps", "lets", "options", "considerations", "modifiers", "lines", "replies", "entries", "rows", "stats", "tags"];
const DROPPED = ["when", "where", "by", "first", "rearm", "min", "max", "base", "like", "written"];

const isNode = (value) => typeof value === "object" && value !== null;
const childrenOf = (node) => Object.keys(node).filter((key) => key !== "type" && key !== "params" && isNode(node[key]));
const isExpression = (node) => Boolean(node.op && node.type) && node.op !== "let";

function* descendants(node) {
  for (const key of childrenOf(node)) yield* [node[key], ...descendants(node[key])];
}

function* simplerExpressions(node) {
  if (node.op === "literal") return;
  const { type } = node;
  const values = { bool: [true, false], int: [0, 1, 3], number: [0, 1.5], enum: type.members?.slice(0, 1) }[type.kind] ?? [emptyValue(type)];
  if (type.kind !== "record") yield* values.filter((value) => value !== undefined).map((value) => ({ op: "literal", type, value }));
  yield* [...descendants(node)].filter((inner) => isExpression(inner) && inner.type.name === type.name).slice(0, 5);
}

function shorten(owner, key, attempt) {
  for (let size = owner[key].length; size >= 1; size = Math.floor(size / 2)) {
    for (let end = owner[key].length; end > 0; end -= size) {
      attempt(owner, key, owner[key].toSpliced(Math.max(0, end - size), Math.min(size, end)));
    }
  }
}

function simplify(node, attempt, expressionsToo) {
  for (const key of DROPPED) if (node[key]?.op || (key === "written" && node[key])) attempt(node, key, undefined);
  for (const key of childrenOf(node)) {
    if (SHORTENED.includes(key) && Array.isArray(node[key])) shorten(node, key, attempt);
    if (expressionsToo && key !== "place" && isExpression(node[key])) [...simplerExpressions(node[key])].some((simpler) => attempt(node, key, simpler));
    if (key !== "script") simplify(node[key], attempt, expressionsToo);
  }
}

/** A smaller trial with the same kind of disagreement, and that disagreement. */
export function shrink(trial, property, disagreement) {
  const small = { script: trial.script, pack: structuredClone(trial.pack) };
  let edits;
  const attempt = (owner, key, value) => {
    const before = owner[key];
    owner[key] = value;
    const found = retry({ seed: trial.seed, ...small }, property);
    const stays = found?.[1]?.kind === disagreement.kind;
    if (stays) [[trial, disagreement], edits] = [found, edits + 1];
    else owner[key] = before;
    return stays;
  };
  simplify(small, attempt, false);
  do {
    edits = 0;
    simplify(small, attempt, true);
  } while (edits > 0);
  return [trial, disagreement];
}

/** An edit may leave a tree that cannot be printed or played, which is no disagreement. */
function retry(candidate, property) {
  try {
    const trial = Trial.replay(candidate);
    return [trial, trial.check(property)];
  } catch {
    return undefined;
  }
}
