import { tidy } from "./decimals.js";

/** A failure that the contract prescribes: the call is undone, and the host sees `code`. */
export class Failure {
  constructor(code) {
    this.code = code;
  }
}

export function fail(code) {
  throw new Failure(code);
}

export function checked(value, type) {
  const fits = type.kind === "int" ? Number.isSafeInteger(value) : Number.isFinite(value);
  if (!fits) fail("overflow");
  return value === 0 ? 0 : value;
}

const divisor = (value) => (value === 0 ? fail("division-by-zero") : value);

const sizeOfBoth = (a, b) => Math.abs(a) + Math.abs(b);

// Whole results are never tidied, so these serve for an `int` too.
export const plus = (a, b) => tidy(a + b, sizeOfBoth(a, b));
export const minus = (a, b) => tidy(a - b, sizeOfBoth(a, b));
export const times = (a, b) => tidy(a * b);
export const over = (a, b) => tidy(a / divisor(b));

function modulo(a, b) {
  const rest = a % divisor(b);
  const remainder = tidy(rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest, sizeOfBoth(a, b));
  return remainder === b ? 0 : remainder;
}

export const OPERATORS = { "+": plus, "-": minus, "*": times, "/": over, "%": modulo };

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const FUNCTIONS = {
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  clamp,
  floor: Math.floor,
  ceil: Math.ceil,
  round: (value) => Math.sign(value) * Math.round(Math.abs(value)),
  whole: Math.trunc,
  sqrt: (value) => tidy(Math.sqrt(value)),
  pow: (value, power) => tidy(Math.pow(value, power)),
};

/** Where a number, enum member or bool stands in its type's order. */
export const rank = (value, type) => (type.kind === "enum" ? type.members.indexOf(value) : Number(value));

export function equal(a, b) {
  if (a === null || b === null || typeof a !== "object") return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], b[key]));
}
