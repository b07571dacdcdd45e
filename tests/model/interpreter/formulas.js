// What an expression can call or look up: defs, values, curves, lines, tables and unlocks.

import { NUMBER, isNumeric } from "../types.js";
import { Failure, checked, clamp, minus, over, plus, times } from "./arithmetic.js";
import { evaluate, evaluateAll, fillIn, holds } from "./expressions.js";
import { behindWall, bind, drawsOf, frame } from "./frame.js";
import { rollAmong } from "./rolls.js";

export function bounded(value, { min, max }, at) {
  return min || max ? clamp(value, min ? evaluate(min, at) : -Infinity, max ? evaluate(max, at) : Infinity) : value;
}

function def({ steps, fallback }, at) {
  for (const step of steps) {
    if (step.op === "let") at = bind(at, step.name, evaluate(step.value, at));
    else if (holds(step.when, at)) return evaluate(step.value, at);
  }
  return evaluate(fallback, at);
}

/** The frames in which a modifier of `source` may count. */
function* holdersOf(source, value, at) {
  const { state } = at.world;
  if (source.kind === "unlock") {
    if (isUnlocked(at.world, source.name)) yield at;
  } else if (value.from) {
    for (const actor of value.from.tag ? state.tagged(value.from.tag) : [at.names[value.from.param]]) {
      const holder = bind(at, "holder", actor);
      if (state.tagged(source.name).includes(actor) && holds(value.where, holder)) yield holder;
    }
  }
}

function value(declared, at) {
  const exact = (number) => checked(number, declared.type);
  const base = declared.base ? evaluate(declared.base, at) : 0;
  const totals = { add: 0, percent: 0, times: 1 };
  for (const source of at.world.all("ability", "unlock")) {
    for (const { target, when, effect, amount } of source.modifiers) {
      if (target !== declared.name) continue;
      for (const holder of holdersOf(source, declared, at)) {
        if (!holds(when, holder)) continue;
        const size = evaluate(amount, holder);
        totals[effect] = exact((effect === "times" ? times : plus)(totals[effect], size));
        at.world.count("modifiers applied");
        if (!source.stacks) break;
      }
    }
  }
  const added = exact(plus(base, totals.add));
  const scaled = declared.type.kind === "int" ? added : exact(times(over(times(added, plus(100, totals.percent)), 100), totals.times));
  return bounded(scaled, declared, at);
}

function curve({ points }, { names: { x } }) {
  const next = points.findIndex((point) => x < point.x);
  if (next <= 0) return points.at(next).y;
  const [from, to] = [points[next - 1], points[next]];
  const share = over(minus(x, from.x), minus(to.x, from.x));
  return checked(plus(from.y, times(minus(to.y, from.y), share)), NUMBER);
}

/** A generated line with no id opens with words of its own, which no edit changes. */
const identityOf = (line, world) => (line.id ? world.formerNames.oldest(line.id) : line.parts[0].value);

/** Draws among lines of one priority, or barks with one number of criteria. */
export function drawLine(draw, priority, lines) {
  const { world, wall } = draw;
  const topic = `${drawsOf(draw)} at priority ${priority}`;
  const eligible = lines.map((line) => identityOf(line, world));
  let used = world.state.recall(topic, wall) ?? [];
  let fresh = eligible.filter((line) => !used.includes(line));
  if (fresh.length === 0) {
    const last = used.findLast((line) => eligible.includes(line));
    used = used.filter((line) => !eligible.includes(line));
    fresh = eligible.length > 1 ? eligible.filter((line) => line !== last) : eligible;
  }
  const chosen = rollAmong(draw, fresh);
  world.state.remember(topic, wall, [...used, chosen]);
  return lines[eligible.indexOf(chosen)];
}

function lines(declared, at) {
  at.world.count("lines said");
  for (const priority of [...new Set(declared.lines.map((line) => line.priority))].sort((a, b) => b - a)) {
    const peers = declared.lines.filter((line) => line.priority === priority);
    const eligible = peers.filter((line) => holds(line.when, at));
    if (eligible.length === 0) continue;
    const draw = { ...at, rule: `lines ${declared.name}`, roller: null };
    return fillIn((peers.length === 1 ? peers[0] : drawLine(draw, priority, eligible)).parts, at);
  }
  throw new Error(`${declared.name} has no line without a condition`);
}

export function callFormula(world, formula, args, wall = null) {
  world.step();
  const at = frame(world, `rolls in lines ${formula.name}`, formula.params, args);
  return { def, value, curve, lines }[formula.kind](formula, behindWall(at, formula.pov ? args.self : wall));
}

export const isUnlocked = (world, name) => world.state.recall(`unlock ${name}`, null) === true;

function linkProgress(link, at) {
  try {
    return conditionProgress(link, at);
  } catch (error) {
    if (error instanceof Failure) return 0;
    throw error;
  }
}

function isConstant(node) {
  if (node.op === "arithmetic") return isConstant(node.left) && isConstant(node.right);
  return node.op === "literal" || node.op === "const";
}

/** Whether a comparison says that something must grow to a goal, which `deaths <= 3` does not. */
function isGoal({ operator, left, right }) {
  if (operator === "<=") return isNumeric(left.type) && (isConstant(left) || !isConstant(right));
  return operator === ">=" && isNumeric(left.type);
}

function conditionProgress(node, at) {
  if (node.op === "and") return over(node.links.reduce((sum, link) => plus(sum, linkProgress(link, at)), 0), node.links.length);
  if (node.op === "or") return Math.max(...node.links.map((link) => linkProgress(link, at)));
  if (isGoal(node)) {
    const sides = evaluateAll([node.left, node.right], at);
    const [have, need] = node.operator === ">=" ? sides : sides.reverse();
    if (node.operator === "<=" && have > 0 && have < need) at.world.count("progress towards a `<=`");
    if (need > 0) return clamp(over(have, need), 0, 1);
  }
  return Number(evaluate(node, at));
}

export const progress = (world, name) =>
  isUnlocked(world, name) ? 1 : conditionProgress(world.named(name).when, frame(world));
