// Takes the rounding error out of an operation on floats, so that short decimals behave as on paper.

const DIGITS = 14;
const MOST_PLACES = 22;

function roundTiesToEven(value) {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function greatestPowerOfTwo(size) {
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, size);
  bits.setBigUint64(0, (bits.getBigUint64(0) >> 52n) << 52n);
  return bits.getFloat64(0);
}

/** How many places a short decimal of this size may have. It is negative if none is short. */
function placesFor(size) {
  const power = greatestPowerOfTwo(size);
  if (power === 0) return MOST_PLACES;
  const leadingPlace = Number(power.toExponential().split("e")[1]);
  return Math.min(DIGITS - 1 - leadingPlace, MOST_PLACES);
}

export function tidy(result, size = Math.abs(result)) {
  if (!Number.isFinite(size) || Number.isInteger(result)) return result;
  const places = placesFor(size);
  if (places < 0) return result;
  const scale = Number(`1e${places}`);
  const nearest = roundTiesToEven(result * scale) / scale;
  return Math.abs(nearest - result) <= size * 2 ** -51 ? nearest : result;
}
