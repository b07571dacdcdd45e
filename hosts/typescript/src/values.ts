// Between JavaScript's values and the named interface's flat ones. Everything is checked here, before any of it is
// written to the module's memory, so that a refused argument leaks nothing.

import { badArgument } from "./error.js";

/** What a pack gives back. Actors and enum members are their names; `none` is `null`. */
export type Value = null | boolean | number | string | Value[] | { [field: string]: Value };

/** What a pack takes. A field that is `undefined` is left out. */
export type Input = null | boolean | number | bigint | string | readonly Input[] | Args;

export interface Args {
  readonly [name: string]: Input | undefined;
}

/** Something that the rules tell the game. */
export interface Outcome {
  name: string;
  args: Record<string, Value>;
}

/** The cases of the WIT variant `value`, in order. */
export const Case = { Nothing: 0, Boolean: 1, Integer: 2, Number: 3, Text: 4, Items: 5, Fields: 6 } as const;
type Case = (typeof Case)[keyof typeof Case];

/** A list's or record's payload is a count; its contents follow it. */
export interface FlatField {
  name: string;
  kind: Case;
  payload: number | string;
}

/** Deeper than any type that the compiler accepts. */
export const MAX_DEPTH = 128;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === "[object Object]";

const describe = (value: unknown) => Object.prototype.toString.call(value).slice("[object ".length, -1).toLowerCase();

export function text(value: unknown, what: string): string {
  if (typeof value !== "string") throw badArgument(`${what} must be a string, not ${describe(value)}`);
  if (!value.isWellFormed()) throw badArgument(`${what} holds half of a surrogate pair`);
  return value;
}

export const optionalText = (value: unknown, what: string) =>
  value === undefined || value === null ? undefined : text(value, what);

export function list(value: unknown, what: string): unknown[] {
  if (!Array.isArray(value)) throw badArgument(`${what} must be an array, not ${describe(value)}`);
  return Array.from(value as unknown[]);
}

/** Refuses a misspelt option, which would otherwise be ignored. */
export function options(value: unknown, allowed: readonly string[]): Record<string, unknown> {
  if (!isRecord(value)) throw badArgument(`expected an object with ${allowed.join(", ")}, not ${describe(value)}`);
  for (const key in value) {
    if (!allowed.includes(key)) throw badArgument(`\`${key}\` is not one of ${allowed.join(", ")}`);
  }
  return value;
}

export function unsigned(value: unknown, what: string): bigint {
  if ((typeof value === "bigint" || (typeof value === "number" && Number.isInteger(value))) && value >= 0) {
    return BigInt(value);
  }
  throw badArgument(`${what} must be a whole number, 0 or more`);
}

export function flatArguments(args: unknown): FlatField[] {
  const fields: FlatField[] = [];
  if (isRecord(args)) flattenRecord(args, fields, 0);
  else if (args !== undefined && args !== null) {
    throw badArgument(`arguments go by name, but were given as ${describe(args)}`);
  }
  return fields;
}

export function flatValue(value: unknown): [FlatField, ...FlatField[]] {
  const fields: FlatField[] = [];
  flatten("", value, fields, 0);
  return fields as [FlatField, ...FlatField[]];
}

function flattenRecord(record: Record<string, unknown>, into: FlatField[], depth: number): number {
  let count = 0;
  for (const name of Object.keys(record)) {
    const value = record[name];
    if (value === undefined) continue;
    flatten(text(name, "a field's name"), value, into, depth);
    count++;
  }
  return count;
}

function flatten(name: string, value: unknown, into: FlatField[], depth: number): void {
  if (depth > MAX_DEPTH) throw badArgument("a value is nested too deeply, or contains itself");
  if (typeof value === "string") {
    into.push({ name, kind: Case.Text, payload: text(value, "text") });
  } else if (typeof value === "number" || typeof value === "bigint") {
    // Every `int` is exact as a float, and the pack refuses a float that is not one.
    into.push({ name, kind: Case.Number, payload: Number(value) });
  } else if (typeof value === "boolean") {
    into.push({ name, kind: Case.Boolean, payload: Number(value) });
  } else if (value === null) {
    into.push({ name, kind: Case.Nothing, payload: 0 });
  } else if (Array.isArray(value)) {
    into.push({ name, kind: Case.Items, payload: value.length });
    for (const item of value) flatten("", item, into, depth + 1);
  } else if (isRecord(value)) {
    const head = { name, kind: Case.Fields, payload: 0 };
    into.push(head);
    head.payload = flattenRecord(value, into, depth + 1);
  } else {
    throw badArgument(`no type in a pack can hold ${name ? `\`${name}\`, which is ` : ""}${describe(value)}`);
  }
}
