import { Draft } from "../generator/draft.js";
import { callLine, setLine, tagLine } from "../generator/script.js";
import { Rejected, answer } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { play } from "../interpreter/script.js";
import { World } from "../interpreter/world.js";

/** All that an actor may know, besides a decision's arguments. */
function knowledge(model, actor) {
  const { state } = model;
  const stats = state.cellsOf(actor).map(({ stat, keys, value }) => JSON.stringify([stat.name, keys, value]));
  const tags = model.all("tag", "ability").filter(({ name }) => state.tagged(name).includes(actor));
  return JSON.stringify([state.now, stats.sort(), tags.map(({ name }) => name)]);
}

/** A fixed question for each decision and declared actor, with the answer it gave for each state of knowledge. */
function probesOf(model, draft) {
  return model.all("decision").flatMap((decision) =>
    draft.actorNames.map((self) => {
      const { query, args } = callLine(draft, "query", decision, draft.actorNames);
      return { decision: decision.name, query, args: { ...args, self }, scores: new Map(), choices: new Map() };
    }),
  );
}

function expectAsBefore(answers, known, output, details) {
  if (!answers.has(known)) answers.set(known, output);
  expectSame("decision", output, answers.get(known), details);
}

/** The decision's own outcome, unless the rules that follow from it fail or run away. */
function choiceOf(model, world, { decision, args }) {
  const line = { preview: `ask-${decision}`, args };
  return play(model, line)?.outcomes && answer(world, line).outcomes?.[0];
}

export const wall = {
  claim: "only an actor's own state, the arguments and the tick can change its decision",
  needs: ["decisions asked again in a changed world", "decisions changed by own state"],
  check(trial, count) {
    const [model, world] = [new World(trial.pack, trial.seed), trial.start()];
    const draft = Draft.over(trial.pack.declarations, trial.seed);
    const probes = probesOf(model, draft);
    const lines = trial.script.flatMap((line) => [line, draft.pick([setLine, setLine, tagLine])(draft, draft.actorNames)]);
    for (const [index, line] of lines.entries()) {
      const before = world.digest();
      if (play(model, line) === null) continue;
      answer(world, line);
      if (world.digest() === before) continue;
      for (const probe of probes) {
        const { query, args, scores, choices } = probe;
        const known = knowledge(model, args.self);
        const details = { query, args, played: lines.slice(0, index + 1) };
        if (scores.has(known)) count("decisions asked again in a changed world");
        expectAsBefore(scores, known, answer(world, { query, args }), details);
        const choice = probe === probes[0] && choiceOf(model, world, probe);
        if (choice) expectAsBefore(choices, known, choice, details);
      }
    }
    for (const { scores } of probes) count("decisions changed by own state", Math.max(0, new Set([...scores.values()].map((output) => JSON.stringify(output))).size - 1));
  },
};

export const leaks = {
  claim: "a pack that may peek past the wall is refused, or else keeps to it at run time",
  needs: ["leaky packs refused", "leaky packs accepted"],
  generate: { leak: 0.02 },
  check(trial, count) {
    try {
      wall.check(trial, () => {});
      count("leaky packs accepted");
    } catch (error) {
      if (!(error instanceof Rejected && error.codes.length > 0 && error.codes.every((code) => code === "knowledge-wall"))) throw error;
      count("leaky packs refused");
    }
  },
};
