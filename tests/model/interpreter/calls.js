// "What one call does", step by step.

import { ACTOR } from "../types.js";
import { Failure } from "./arithmetic.js";
import { runReply } from "./barks.js";
import { evaluate, holds } from "./expressions.js";
import { isUnlocked } from "./formulas.js";
import { bind, frame } from "./frame.js";
import { runPatches } from "./patches.js";
import { react } from "./reactions.js";
import { execute, runRoutine } from "./statements.js";

function runRules(world, trigger, args) {
  for (const rule of world.all("on", "reactions")) {
    if (rule.kind === "reactions") {
      if (react(world, rule, trigger, args)) runRules(world, `${rule.name}-trigger`, { trigger });
    } else if (rule.trigger === trigger) {
      const at = frame(world, `rule ${rule.id}`, rule.params, args);
      if (!holds(rule.when, at)) continue;
      world.count(trigger.endsWith("-trigger") ? "rules on rows run" : "on rules run");
      execute(rule.body, at);
    }
  }
}

/** Steps 1 and 2. Returns whether the guards let the event through. */
function runEvent(world, event, args) {
  let at = frame(world, `event ${event.name}`, event.params, args);
  for (const guard of event.guards) {
    if (guard.op === "let") {
      at = bind(at, guard.name, evaluate(guard.value, at));
    } else if (!holds(guard.when, at)) {
      world.count("refusals");
      world.emit("refused", { event: event.name, reason: guard.reason, who: event.kind === "action" ? args.self : null });
      return false;
    }
  }
  world.count("events run");
  execute(event.body, at);
  runRules(world, event.name, args);
  return true;
}

function checkThreshold(world, threshold, actor) {
  const at = frame(world, `threshold ${threshold.name}`, actor ? [{ name: "self", type: ACTOR }] : [], { self: actor });
  const topic = `spent ${threshold.name}`;
  if (world.state.recall(topic, actor)) {
    if (!threshold.once && (threshold.rearm ? holds(threshold.rearm, at) : !holds(threshold.when, at))) {
      world.count("thresholds rearmed");
      world.state.remember(topic, actor, false);
    }
    return false;
  }
  if (!holds(threshold.when, at)) return false;
  world.count("thresholds fired");
  world.state.remember(topic, actor, true);
  execute(threshold.body, at);
  return true;
}

function checkUnlock(world, unlock) {
  const at = frame(world, `unlock ${unlock.name}`);
  if (isUnlocked(world, unlock.name) || !holds(unlock.when, at)) return false;
  world.count("unlocks earned");
  world.state.remember(`unlock ${unlock.name}`, null, true);
  world.emit("unlocked", { id: unlock.name });
  execute(unlock.body, at);
  return true;
}

/** Step 4. Returns whether anything fired. */
function checkConditions(world) {
  const fired = [];
  const check = (name, attempt) => {
    world.step();
    world.checking = name;
    if (attempt()) fired.push(name);
  };
  for (const threshold of world.all("threshold")) {
    const members = () => (threshold.for === "actors" ? world.state.actors : world.state.tagged(threshold.for));
    for (const actor of threshold.for ? members() : [null]) {
      if (actor === null || members().includes(actor)) check(threshold.name, () => checkThreshold(world, threshold, actor));
    }
  }
  for (const unlock of world.all("unlock")) check(unlock.name, () => checkUnlock(world, unlock));
  world.checking = fired.at(-1);
  return fired.length > 0;
}

/** Step 3. */
export function workQueue(world) {
  while (world.queue.length > 0) {
    world.step();
    const { event, outcome, args } = world.queue.shift();
    if (event) runEvent(world, event, args);
    else runRules(world, outcome, args);
  }
}

function removeDoomed(world) {
  world.count("despawns", world.doomed.size);
  for (const actor of world.doomed) world.state.removeActor(actor);
  world.doomed.clear();
}

/** Steps 3 and 4, then the despawns, until nothing is left to do. */
export function settle(world) {
  for (;;) {
    workQueue(world);
    if (checkConditions(world)) continue;
    if (world.doomed.size === 0) return;
    removeDoomed(world);
  }
}

export function send(world, event, args) {
  const patched = runPatches(world);
  const passed = runEvent(world, event, args);
  // No rule hears of the refusal of an event that the host sent.
  if (!passed) world.queue = [];
  if (!passed && patched) world.count("refusals after a patch");
  if (passed || patched) settle(world);
}

/** One of a tick's transactions. Returns whether it committed. */
function attempt(world, rule, work) {
  try {
    world.transaction(() => {
      work();
      settle(world);
    });
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    world.count("failures within advance");
    world.outcomes.push({ name: "failed", args: { rule: rule ?? world.checking } });
    return false;
  }
}

function runTimer(world, { target, args, wall }) {
  if (target.kind === "routine") runRoutine(world, target, args, wall);
  else if (target.kind === "replies") runReply(world, target, args);
  else runEvent(world, target, args);
}

function tick(world) {
  const now = ++world.state.now;
  const commits = [];
  for (const rule of world.all("every").filter(({ period }) => now % period === 0)) {
    world.count("every rules run");
    commits.push(attempt(world, rule.id ?? `every ${rule.period}`, () => execute(rule.body, frame(world, `rule ${rule.id}`))));
  }
  for (let timer; (timer = world.state.timers.find(({ due }) => due === now)); ) {
    world.state.timers = world.state.timers.filter((other) => other !== timer);
    world.count("timers run");
    commits.push(attempt(world, timer.target.name, () => runTimer(world, timer)));
  }
  if (!commits.includes(true)) attempt(world, null, () => {});
}

export function advance(world, ticks) {
  if (ticks === 0) return;
  runPatches(world);
  removeDoomed(world);
  for (let done = 0; done < ticks; done++) tick(world);
}
