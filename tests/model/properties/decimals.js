import { Dice } from "../generator/dice.js";
import { answer, compile } from "../harness/compiled.js";
import { Decimal } from "../harness/paper.js";
import { expectSame } from "../harness/trial.js";

const OPERATIONS = {
  added: { operator: "+", onPaper: (a, b) => a.plus(b), inFloats: (a, b) => a + b },
  subtracted: { operator: "-", onPaper: (a, b) => a.minus(b), inFloats: (a, b) => a - b },
  multiplied: { operator: "*", onPaper: (a, b) => a.times(b), inFloats: (a, b) => a * b },
  divided: { operator: "/", inFloats: (a, b) => a / b },
  wrapped: { operator: "%", onPaper: (a, b) => a.modulo(b), inFloats: (a, b) => ((a % b) + b) % b },
};

function randomDecimal(dice, mostDigits, places) {
  const digits = dice.several(1, mostDigits, (index) => dice.int(index === 0 ? 1 : 0, 9)).join("");
  return new Decimal(`${dice.pick(["", "", "-"])}${digits}`, places);
}

/** Two operands and their result, none of more than 14 digits once their points are lined up. */
function randomProblem(dice, name) {
  if (name === "multiplied" || name === "divided") {
    const digits = dice.int(1, 13);
    const [a, b] = [digits, 14 - digits].map((most) => randomDecimal(dice, most, dice.int(0, 7)));
    return name === "divided" ? { name, a: a.times(b), b, result: a } : { name, a, b, result: a.times(b) };
  }
  const [places, fewer] = [dice.int(3, 14), dice.int(0, 3)];
  const other = randomDecimal(dice, 13 - fewer, places - fewer);
  // Operands that nearly cancel leave the most of a float's error in sight.
  const near = dice.chance(0.3) && other.plus(randomDecimal(dice, 2, places));
  const [a, b] = dice.shuffled([other, near?.units ? near : randomDecimal(dice, 13, places)]);
  return { name, a, b, result: OPERATIONS[name].onPaper(a, b) };
}

const report = (sum) => `"worked(value: ${sum}, below: floor(${sum}), nearest: round(${sum}), shown: '{${sum}}')"`;

/** Each problem is worked out twice: from a host's arguments, and from literals that the compiler may fold. */
function sourceFor(problems) {
  return [
    'pack paper version="1.0.0"',
    "record worked (number)value (int)below (int)nearest (text)shown",
    ...Object.entries(OPERATIONS).map(([name, { operator }]) => `def (worked)${name} (number)a (number)b ${report(`a ${operator} b`)}`),
    ...problems.map(({ name, a, b }, index) => `def (worked)folded${index} ${report(`${a} ${OPERATIONS[name].operator} ${b}`)}`),
    "fact (number)total",
    'event pour (number)amount (int)turns { each turn in="1..turns" { add total amount } }',
    'def (number)summed (number...)amounts "sum(amounts)"',
    "",
  ].join("\n");
}

function checkProblem(world, query, { name, a, b, result }, source) {
  const value = Number(result);
  const expected = { value: { value, below: result.floor(), nearest: result.round(), shown: String(value) } };
  expectSame(name, answer(world, query), expected, { problem: `${a} ${OPERATIONS[name].operator} ${b}`, query, source });
}

function checkLongSums(world, dice, source, count) {
  const places = dice.int(1, 6);
  let total = new Decimal(0, 0);
  for (const amount of dice.several(8, 8, () => randomDecimal(dice, 7, places))) {
    const turns = dice.int(1000, 5000);
    world.send("pour", { amount: Number(amount), turns });
    total = total.plus(amount.times(new Decimal(turns, 0)));
    expectSame("running total", world.get("total"), Number(total), { amount: String(amount), turns, source });
    count("additions in a row", turns);
  }
  const amounts = dice.several(1000, 3000, () => randomDecimal(dice, 7, dice.int(0, 3)));
  const sum = amounts.reduce((subtotal, amount) => subtotal.plus(amount));
  expectSame("sum", world.query("summed", { amounts: amounts.map(Number) }), Number(sum), { source });
}

export const decimals = {
  claim: "short decimals work out, round and print as they do on paper, also after thousands of additions",
  needs: ["additions in a row", ...Object.keys(OPERATIONS).map((name) => `decimals ${name} where floats go wrong`)],
  check({ seed }, count) {
    const dice = new Dice(seed);
    const problems = dice.several(1000, 1000, () => randomProblem(dice, dice.pick(Object.keys(OPERATIONS))));
    const folded = problems.slice(0, 25);
    const source = sourceFor(folded);
    const world = compile(source).pack.world(0);
    for (const problem of problems) {
      const { name, a, b, result } = problem;
      checkProblem(world, { query: name, args: { a: Number(a), b: Number(b) } }, problem, source);
      if (OPERATIONS[name].inFloats(Number(a), Number(b)) !== Number(result)) count(`decimals ${name} where floats go wrong`);
    }
    folded.forEach((problem, index) => checkProblem(world, { query: `folded${index}` }, problem, source));
    checkLongSums(world, dice, source, count);
  },
};
