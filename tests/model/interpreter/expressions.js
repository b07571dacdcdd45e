import { NUMBER } from "../types.js";
import { FUNCTIONS, OPERATORS, checked, equal, fail, over, plus, rank } from "./arithmetic.js";
import { flagsName, tableAskedAbout } from "./flags.js";
import { callFormula, isUnlocked, progress } from "./formulas.js";
import { loopTurn } from "./frame.js";
import { rollAmong, rollBetween, rollChance } from "./rolls.js";
import { lookUp } from "./tables.js";

export const evaluate = (node, at) => FORMS[node.op](node, at);
export const evaluateAll = (nodes, at) => nodes.map((node) => evaluate(node, at));
export const holds = (condition, at) => !condition || at.world.witness(condition, evaluate(condition, at));

/** The text that these parts make. */
export const fillIn = (parts, at) => at.world.modest(parts.map((part) => at.world.show(evaluate(part, at), part.type)).join(""));

/** Arguments run in the order that the parameters were declared; one left out is `none`, or the `start` of a field that an add-on added. */
export const evaluateArguments = (params, args, at) =>
  Object.fromEntries(params.map(({ name, start = null }) => [name, args[name] ? evaluate(args[name], at) : start]));

export function locate(place, at) {
  if (place.op === "happened") {
    const table = tableAskedAbout(place.of, at.world.all("reactions"));
    if (table.type.name !== place.of.type.name) at.world.count("bare rows that meant an earlier table");
    return [at.world.named(flagsName(table.name)), null, [evaluate(place.of, at)]];
  }
  return [at.world.named(place.stat), place.owner ? evaluate(place.owner, at) : null, evaluateAll(place.keys, at)];
}

const SETS = {
  actors: (_, at) => at.world.state.actors,
  tag: (set, at) => at.world.state.tagged(evaluate(set.tag, at)),
  enum: (set) => set.type.members,
  list: (set, at) => evaluate(set.list, at),
  range(set, at) {
    const [low, high] = evaluateAll([set.low, set.high], at);
    return Array.from({ length: Math.max(0, high - low + 1) }, (_, index) => low + index);
  },
  keys(set, at) {
    const { state } = at.world;
    const cells = state.cellsOf(set.owner ? evaluate(set.owner, at) : null);
    const keys = new Set(cells.filter((cell) => cell.stat.name === set.stat).map((cell) => cell.keys[0]));
    const order = (key) => (set.type.kind === "actor" ? state.actors.indexOf(key) : rank(key, set.type));
    return [...keys].sort((a, b) => order(a) - order(b));
  },
};

export const itemsOf = (set, at) => SETS[set.kind](set, at);

/** A frame for each turn of `x in SET where COND by SCORE first N`. Without `by`, each is tested as its turn comes. */
export function* turnsOf(loop, at) {
  const items = itemsOf(loop.set, at);
  let left = loop.first ? evaluate(loop.first, at) : Infinity;
  const turns = items.map((item) => loopTurn(at, loop.variable, item, loop.set.type));
  if (loop.by) {
    const scored = turns.flatMap((turn) =>
      holds(loop.where, turn) ? [{ turn, score: rank(evaluate(loop.by, turn), loop.by.type) }] : [],
    );
    scored.sort((a, b) => Math.sign(b.score - a.score));
    yield* scored.slice(0, Math.max(0, left)).map(({ turn }) => turn);
    return;
  }
  for (const turn of turns) {
    if (left <= 0) return;
    if (!holds(loop.where, turn)) continue;
    left -= 1;
    yield turn;
  }
}

function gather(node, at) {
  const turns = turnsOf(node.loop, at);
  const valueAt = (turn) => evaluate(node.item, turn);
  const values = () => Array.from(turns, valueAt);
  const some = (wanted) => {
    for (const turn of turns) if (valueAt(turn) === wanted) return true;
    return false;
  };
  const total = (type) => {
    let [sum, count] = [0, 0];
    for (const turn of turns) [sum, count] = [checked(plus(sum, valueAt(turn)), type), count + 1];
    return { sum, count };
  };
  const unlessEmpty = (items, use) => (items.length > 0 ? use(items) : null);
  return {
    count: () => (node.item.type.kind === "bool" ? values().filter(Boolean) : [...turns]).length,
    sum: () => total(node.type).sum,
    any: () => some(true),
    all: () => !some(false),
    list: values,
    join: () => values().map((value) => at.world.show(value, node.item.type)).join(node.separator),
    min: () => unlessEmpty(values(), (items) => Math.min(...items)),
    max: () => unlessEmpty(values(), (items) => Math.max(...items)),
    pick: () => unlessEmpty(values(), (items) => rollAmong(at, items)),
    mean() {
      const { sum, count } = total(NUMBER);
      return count > 0 ? checked(over(sum, count), NUMBER) : null;
    },
    best() {
      const first = turns.next();
      return first.done ? null : valueAt(first.value);
    },
  }[node.verb]();
}

function compare({ operator, left, right }, at) {
  const [a, b] = evaluateAll([left, right], at);
  if (operator === "==" || operator === "!=") return equal(a, b) === (operator === "==");
  const [x, y] = [rank(a, left.type), rank(b, left.type)];
  return { "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y }[operator];
}

const FORMS = {
  literal: (node) => node.value,
  name: (node, at) => at.names[node.name],
  const: (node, at) => evaluate(at.world.named(node.name).value, at),
  now: (_, at) => at.world.state.now,
  read: (node, at) => at.world.state.read(...locate(node, at)),
  happened(node, at) {
    const flag = at.world.state.read(...locate(node, at));
    at.world.count(`flags read as ${flag}`);
    return flag;
  },
  field: (node, at) => evaluate(node.of, at)[node.name],
  record: (node, at) => evaluateArguments(node.type.fields, node.args, at),
  list: (node, at) => evaluateAll(node.items, at),
  template: (node, at) => fillIn(node.parts, at),
  if: (node, at) => evaluate(evaluate(node.condition, at) ? node.yes : node.no, at),
  and: (node, at) => node.links.every((link) => evaluate(link, at)),
  or: (node, at) => node.links.some((link) => evaluate(link, at)),
  not: (node, at) => !evaluate(node.of, at),
  compare,
  oneOf(node, at) {
    const value = evaluate(node.item, at);
    return node.choices.some((choice) => equal(value, evaluate(choice, at))) !== node.negated;
  },
  within(node, at) {
    const value = evaluate(node.item, at);
    return itemsOf(node.set, at).some((item) => equal(value, item)) !== node.negated;
  },
  has(node, at) {
    const [who, tag] = evaluateAll([node.who, node.tag], at);
    return at.world.state.tagged(tag).includes(who) !== node.negated;
  },
  fallback: (node, at) => evaluate(node.left, at) ?? evaluate(node.right, at),
  arithmetic: (node, at) => checked(OPERATORS[node.operator](...evaluateAll([node.left, node.right], at)), node.type),
  negate: (node, at) => checked(-evaluate(node.of, at), node.type),
  function: (node, at) => checked(FUNCTIONS[node.name](...evaluateAll(node.operands, at)), node.type),
  size: (node, at) => itemsOf(node.set, at).length,
  gather,
  chance: (node, at) => rollChance(at, evaluate(node.of, at)),
  random(node, at) {
    const [low, high] = evaluateAll([node.low, node.high], at);
    return low > high ? fail("out-of-range") : rollBetween(at, low, high);
  },
  handle(node, at) {
    at.world.count("handles shown");
    return evaluate(node.of, at);
  },
  unlocked: (node, at) => isUnlocked(at.world, evaluate(node.of, at)),
  hint: (node, at) => at.world.named(evaluate(node.of, at)).hint ?? "",
  progress: (node, at) => progress(at.world, evaluate(node.of, at)),
  lookup: (node, at) => lookUp(at.world, at.world.named(node.table), evaluateAll(node.keys, at)),
  call(node, at) {
    const formula = at.world.named(node.name);
    return callFormula(at.world, formula, evaluateArguments(formula.params, node.args, at), at.wall);
  },
};
