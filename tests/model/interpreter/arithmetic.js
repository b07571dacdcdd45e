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

function modulo(a, b) {
  const rest = a % divisor(b);
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

export const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / divisor(b),
  "%": modulo,
};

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
  sqrt: Math.sqrt,
  pow: Math.pow,
};

/** Where a number, enum member or bool stands in its type's order. */
export const rank = (value, type) => (type.kind === "enum" ? type.members.indexOf(value) : Number(value));

export function equal(a, b) {
  if (a === null || b === null || typeof a !== "object") return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], b[key]));
}
