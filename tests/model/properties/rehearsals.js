// Scenarios and playstyles that send a table's rows by expressions. The interpreter works out what they should see.

import { Draft } from "../generator/draft.js";
import { compare, exact, happened, literal, variable } from "../generator/expressions.js";
import { printPack } from "../generator/print-pack.js";
import { Scope } from "../generator/scope.js";
import { compile, playstyleRun, scenarioResults } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { Failure } from "../interpreter/arithmetic.js";
import { evaluate } from "../interpreter/expressions.js";
import { frame } from "../interpreter/frame.js";
import { play } from "../interpreter/script.js";
import { World } from "../interpreter/world.js";
import { ACTOR, BOOL, NUMBER, optional } from "../types.js";
import { expectFlags } from "./agreement.js";

const MOST_MOVES = 8;

/** Any row, or the first that has not happened yet. */
function someRow(type, scope) {
  const any = exact(type, scope);
  if (scope.draft.hasOwnHappened || scope.draft.chance(0.6)) return any;
  const item = variable({ name: "row", type });
  const loop = { variable: item.name, set: { kind: "enum", type }, where: { op: "not", type: BOOL, of: { op: "happened", type: BOOL, of: item } } };
  return { op: "fallback", type, left: { op: "gather", type: optional(type), verb: "best", loop, item }, right: any };
}

/** Undefined if the expression fails. */
function valueIn(model, expression) {
  model.steps = 0;
  try {
    return evaluate(expression, frame(model));
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** The line that a `send` or `preview` stands for, and its outcomes; undefined if it fails or runs away. */
function call(model, { verb, row }) {
  const event = valueIn(model, row);
  const outcomes = event && play(model, { [verb]: event })?.outcomes;
  return outcomes && { line: { [verb]: event }, outcomes };
}

function expectations(model, outcomes) {
  return model.all("reactions").flatMap(({ name, type }) => {
    const reactions = outcomes.filter((outcome) => outcome.name === name).map(({ args }) => args);
    if (reactions.length === 0) return [{ op: "expect-no", target: name, args: {} }];
    return reactions.filter(({ who }) => model.isDeclared(who)).slice(0, 3).map(({ who, trigger, delta }) => (
      { op: "expect", target: name, args: { who: literal(ACTOR, who), trigger: literal(type, trigger), delta: literal(NUMBER, delta) } }
    ));
  });
}

/** The steps that succeed, each with what it should give. */
function withAnswers(steps, model) {
  return steps.flatMap((step) => {
    if (step.op === "check") {
      const answer = valueIn(model, step.condition);
      return answer === undefined ? [] : [{ op: "check", condition: compare("==", step.condition, literal(BOOL, answer)) }];
    }
    const made = call(model, step);
    return made ? [step, ...expectations(model, made.outcomes)] : [];
  });
}

function movesUntilFailure(move, model) {
  const lines = [];
  for (let made; lines.length < MOST_MOVES && (made = call(model, move)); ) lines.push(made.line);
  return lines;
}

export const rehearsals = {
  claim: "scenarios and playstyles send the row that an expression names",
  needs: ["send steps", "preview steps", "check steps", "expect steps", "playstyles that sent several rows", "flags that no rule asked for"],
  check({ pack, seed, model: played }, count) {
    const draft = Draft.over(pack.declarations, seed);
    const type = draft.triggerType(({ sendable }) => sendable);
    if (!type) return;
    const scope = new Scope(draft, { depth: 1 });
    const sendRow = (verb) => ({ op: "sendRow", verb, row: someRow(type, scope) });
    const steps = draft.several(10, 10, () => [sendRow(draft.pick(["send", "send", "preview"])), { op: "check", condition: happened(scope) ?? exact(BOOL, scope) }]).flat();
    const move = sendRow("send");
    const packWith = (body, moves) => ({
      declarations: [...pack.declarations, { kind: "scenario", name: "rehearsal", seed, body }, { kind: "playstyle", name: "reader", moves, body: [move] }],
    });
    const newModel = () => new World(packWith(steps), seed);
    const [body, lines] = [withAnswers(steps, newModel()), movesUntilFailure(move, newModel())];
    const rehearsed = packWith(body, Math.max(1, lines.length));
    const source = printPack(rehearsed);

    expectSame("result of a scenario", scenarioResults(source), [{ scenario: "rehearsal", passed: true }], { source });
    if (lines.length > 0) expectSame("run of a playstyle", playstyleRun(source, "reader", seed), [{ start: seed }, ...lines], { source });
    expectFlags(rehearsed, compile(source).pack.world(seed), { source });
    for (const { verb, op } of body) count(`${verb ?? op} steps`);
    if (new Set(lines.map(({ send }) => send)).size > 1) count("playstyles that sent several rows");
    count("flags that no rule asked for", new World(rehearsed, seed).all("fact").length - played.all("fact").length);
  },
};
