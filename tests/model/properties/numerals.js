import { Dice } from "../generator/dice.js";
import { answer, compile } from "../harness/compiled.js";
import { Decimal } from "../harness/paper.js";
import { expectSame } from "../harness/trial.js";

const SUFFIXES = ["", "K", "M", "B", "T"];

/** The digits of a decimal that is not negative, with a half rounded up. */
function fixed({ units, places }, decimals) {
  const [scaled, unit] = [units * 10n ** BigInt(decimals), 10n ** BigInt(places)];
  const digits = String(new Decimal((2n * scaled + unit) / (2n * unit), decimals));
  return decimals === 0 ? digits.slice(0, -2) : digits;
}

function short({ units, places }, decimals) {
  for (let thousands = 0; ; thousands++) {
    const digits = fixed(new Decimal(units, places + 3 * thousands), decimals ?? 1);
    if (Number(digits) < 1000) return [decimals === undefined ? digits.replace(/\.0$/, "") : digits, SUFFIXES[thousands] ?? `e${3 * thousands}`];
  }
}

function digitsAndSuffix(size, { decimals, style }) {
  if (style === "short") return short(size, decimals);
  if (style === "%") return [fixed(size.times(new Decimal(100, 0)), decimals ?? 0), "%"];
  return [decimals === undefined ? String(Number(size)) : fixed(size, decimals), ""];
}

function shown({ units, places }, format) {
  const [digits, suffix] = digitsAndSuffix(new Decimal(units < 0n ? -units : units, places), format);
  const sign = units < 0n && Number(digits) !== 0 ? "-" : format.sign;
  return sign + (format.groups ? digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")) : digits) + suffix;
}

function randomFormat(dice) {
  const [sign, groups, style] = [dice.pick(["", "+"]), dice.pick(["", ","]), dice.pick(["", "%", "short"])];
  const decimals = dice.pick([undefined, undefined, undefined, 0, 1, 2, 3, dice.int(4, 15)]);
  const text = `${sign}${groups}${decimals === undefined ? "" : `.${decimals}`}${style}`;
  return text ? { sign, groups, decimals, style, text } : randomFormat(dice);
}

/** Many have runs of nines or end in a half, where rounding carries. */
function randomDecimal(dice, { style }) {
  const alphabet = dice.pick(["0123456789", "9", "9995", "0005", "49"]);
  const digits = dice.several(1, 12, () => dice.pick([...alphabet])).join("") + dice.pick(["", "5"]);
  const zeros = style === "short" && dice.chance(0.3) ? "0".repeat(dice.int(1, 12)) : "";
  return new Decimal(`${dice.pick(["", "-"])}${digits}${zeros}`, dice.int(0, 6));
}

export const numerals = {
  claim: "a number in a text is signed, grouped, rounded and shortened as on paper",
  needs: ["numbers formatted"],
  check({ seed }, count) {
    const dice = new Dice(seed);
    const formats = dice.several(30, 30, () => randomFormat(dice));
    const literals = formats.map((format) => randomDecimal(dice, format));
    const source = [
      'pack numerals version="1.0.0"',
      ...formats.map(({ text }, index) => `def (text)shown${index} (number)n (text)"It's {{{n:${text}}}}"`),
      ...formats.map(({ text }, index) => `def (text)folded${index} "'It''s {{{${literals[index]}:${text}}}}'"`),
      "",
    ].join("\n");
    const world = compile(source).pack.world(0);
    formats.forEach((format, index) => {
      const check = (query, number) => {
        expectSame("numeral", answer(world, query), { value: `It's {${shown(number, format)}}` }, { source, query, number: String(number), format: format.text });
        count("numbers formatted");
      };
      check({ query: `folded${index}` }, literals[index]);
      for (const number of dice.several(40, 40, () => randomDecimal(dice, format))) check({ query: `shown${index}`, args: { n: Number(number) } }, number);
    });
  },
};
