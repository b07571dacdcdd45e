import { NUMBER } from "../types.js";
import { checked, plus } from "./arithmetic.js";
import { evaluate, holds, itemsOf } from "./expressions.js";
import { behindWall, bind, frame } from "./frame.js";

const withLets = (lets, at) => lets.reduce((inner, { name, value }) => bind(inner, name, evaluate(value, inner)), at);

function* scoreOption(option, outer, blanks) {
  const { each } = option;
  const turns = each ? itemsOf(each.set, outer).map((item) => bind(outer, each.variable, item)) : [outer];
  for (const turn of turns) {
    if (!holds(option.when, turn)) continue;
    const at = withLets(option.lets, turn);
    const considerations = option.considerations.map(({ reason, weight }) => ({ reason, weight: evaluate(weight, at) }));
    const score = considerations.reduce((sum, { weight }) => checked(plus(sum, weight), NUMBER), 0);
    const candidates = each ? { ...blanks, [each.variable]: turn.names[each.variable] } : blanks;
    yield { option, at, candidates, considerations, score };
  }
}

/** Every eligible option or candidate, in source order, with its score. */
export function scoreOptions(world, decision, args) {
  const at = withLets(decision.lets, behindWall(frame(world, `decision ${decision.name}`, decision.params, args), args.self));
  const blanks = Object.fromEntries(decision.options.flatMap(({ each }) => (each ? [[each.variable, null]] : [])));
  return decision.options.flatMap((option) => [...scoreOption(option, at, blanks)]);
}

const firstGreatest = (items, size) =>
  items.reduce((best, item) => (size(item) > size(best) ? item : best), items[0]);

export function choose(scored) {
  const winner = firstGreatest(scored, ({ score }) => score);
  const runnerUp = firstGreatest(scored.filter((entry) => entry !== winner), ({ score }) => score);
  const reasons = [
    ...winner.considerations.filter(({ weight }) => weight > 0),
    ...(runnerUp?.considerations ?? []).filter(({ weight }) => weight < 0),
  ];
  return { ...winner, reason: firstGreatest(reasons, ({ weight }) => Math.abs(weight))?.reason ?? null };
}
