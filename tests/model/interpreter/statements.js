import { checked, equal, fail, plus } from "./arithmetic.js";
import { say } from "./barks.js";
import { choose, scoreOptions } from "./decisions.js";
import { evaluate, evaluateAll, evaluateArguments, holds, locate, turnsOf } from "./expressions.js";
import { behindWall, bind, frame, loopTurn } from "./frame.js";

export function execute(statements, at) {
  for (const statement of statements) {
    at.world.step();
    at = STATEMENTS[statement.op](statement, at) ?? at;
  }
}

function targetAndArguments({ target, args }, at) {
  const declared = at.world.named(target);
  return [declared, evaluateArguments(declared.params, args, at)];
}

export function runRoutine(world, routine, args, wall) {
  world.count("routines run");
  execute(routine.body, behindWall(frame(world, `event ${routine.name}`, routine.params, args), wall));
}

// A statement that brings a name into scope returns the frame for those after it.
const STATEMENTS = {
  let: ({ name, value }, at) => bind(at, name, evaluate(value, at)),
  set({ place, value }, at) {
    at.world.store(...locate(place, at), evaluate(value, at));
  },
  add({ place, value }, at) {
    const where = locate(place, at);
    const amount = evaluate(value, at);
    at.world.store(...where, checked(plus(at.world.state.read(...where), amount), place.type));
  },
  append({ place, value }, at) {
    const where = locate(place, at);
    const item = evaluate(value, at);
    at.world.store(...where, [...at.world.state.read(...where), item]);
  },
  remove({ place, variable, where: condition }, at) {
    const where = locate(place, at);
    const stays = (item) => !evaluate(condition, loopTurn(at, variable, item, place.type.of));
    const items = at.world.state.read(...where);
    const left = items.filter(stays);
    if (left.length < items.length) at.world.store(...where, left);
  },
  tag({ who, tag }, at) {
    at.world.setMembership(true, ...evaluateAll([who, tag], at));
  },
  untag({ who, tag }, at) {
    at.world.setMembership(false, ...evaluateAll([who, tag], at));
  },
  if({ branches, otherwise }, at) {
    execute(branches.find(({ when }) => holds(when, at))?.body ?? otherwise, at);
  },
  each({ loop, body }, at) {
    for (const turn of turnsOf(loop, at)) execute(body, turn);
  },
  emit(statement, at) {
    at.world.emit(statement.target, targetAndArguments(statement, at)[1]);
  },
  run(statement, at) {
    runRoutine(at.world, ...targetAndArguments(statement, at), at.wall);
  },
  do(statement, at) {
    const [event, args] = targetAndArguments(statement, at);
    at.world.queue.push({ event, args });
  },
  doRow({ row }, at) {
    at.world.count("rows queued by an expression");
    at.world.queue.push({ event: at.world.named(evaluate(row, at)), args: {} });
  },
  schedule(statement, at) {
    const { state } = at.world;
    const ticks = evaluate(statement.ticks, at);
    const [target, args] = targetAndArguments(statement, at);
    if (ticks < 1) fail("out-of-range");
    const timer = { due: checked(state.now + ticks, statement.ticks.type), target, args, wall: at.wall };
    state.timers = at.world.modest([...state.timers, timer]);
  },
  cancel(statement, at) {
    const { state } = at.world;
    const [target, args] = targetAndArguments(statement, at);
    const matches = (timer) =>
      timer.target === target && Object.keys(statement.args).every((name) => equal(timer.args[name], args[name]));
    at.world.count("timers cancelled", state.timers.filter(matches).length);
    state.timers = state.timers.filter((timer) => !matches(timer));
  },
  spawn({ name, like }, at) {
    const { state } = at.world;
    const number = (state.recall(`spawns of ${name}`, null) ?? 0) + 1;
    state.remember(`spawns of ${name}`, null, number);
    at.world.spawn(`${name}#${number}`, like ? evaluate(like, at) : null);
    at.world.boundSpawned(`${name}#${number}`);
    return bind(at, name, `${name}#${number}`);
  },
  despawn({ who }, at) {
    at.world.despawn(evaluate(who, at));
  },
  say(statement, at) {
    say(at.world, ...targetAndArguments(statement, at));
  },
  decide(statement, at) {
    const [decision, args] = targetAndArguments(statement, at);
    const winner = choose(scoreOptions(at.world, decision, args));
    at.world.count("decisions made");
    at.world.emit(decision.name, { who: args.self, choice: winner.option.name, reason: winner.reason, ...winner.candidates });
    execute(winner.option.body, winner.at);
  },
};
