/** A decimal as on paper: `units` of 10^-`places`. It owes nothing to floats. */
export class Decimal {
  constructor(units, places) {
    Object.assign(this, { units: BigInt(units), places });
  }

  #unitsAt(places) {
    return this.units * 10n ** BigInt(places - this.places);
  }

  #combine(other, operation) {
    const places = Math.max(this.places, other.places);
    return new Decimal(operation(this.#unitsAt(places), other.#unitsAt(places)), places);
  }

  plus(other) {
    return this.#combine(other, (a, b) => a + b);
  }

  minus(other) {
    return this.#combine(other, (a, b) => a - b);
  }

  /** The remainder has the sign of the divisor. */
  modulo(other) {
    return this.#combine(other, (a, b) => ((a % b) + b) % b);
  }

  times(other) {
    return new Decimal(this.units * other.units, this.places + other.places);
  }

  floor() {
    return Number(this.minus(this.modulo(new Decimal(1, 0))));
  }

  /** A half goes away from 0. */
  round() {
    const half = new Decimal(5, 1);
    return this.units < 0n ? 0 - half.minus(this).floor() : this.plus(half).floor();
  }

  /** With a point and every place, so that the language reads it as a `number`. */
  toString() {
    const digits = String(this.units < 0n ? -this.units : this.units).padStart(this.places + 1, "0");
    const point = digits.length - this.places;
    return `${this.units < 0n ? "-" : ""}${digits.slice(0, point)}.${digits.slice(point) || "0"}`;
  }
}
