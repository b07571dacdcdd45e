import { Editor } from "../generator/edits/editor.js";
import { HARMLESS } from "../generator/edits/harmless.js";
import { RENAMES } from "../generator/edits/renames.js";
import { EDITABLE } from "../generator/pack.js";
import { generateScript, inspectionLines } from "../generator/script.js";
import { answer, errorsIn } from "../harness/compiled.js";
import { Game, release } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";
import { load } from "../interpreter/loading.js";

/** A compiled world of the edited rules, with the game's save loaded. */
function reloaded(game, rules) {
  expectSame("errors against the last release", errorsIn(rules.source, game.rules.build), [], { source: rules.source });
  const world = rules.build.pack.world(0);
  world.load(game.world.save());
  return world;
}

/** Lines that read the whole state, go on with the game, and read it again. */
function sequel(model, seed) {
  const before = inspectionLines(model);
  const { steps } = generateScript(model, seed, 30);
  return [...before, ...steps.map(({ line }) => line), ...inspectionLines(model)];
}

export const harmless = {
  claim: "comments, moves and unrelated rules refuse no save, and change no value and no later output",
  needs: ["written values left beyond an unchanged bound", "edits: comment", "edits: declaration moved", "edits: unrelated rule", "edits: constant bound respelled"],
  generate: EDITABLE,
  check(trial, count) {
    const game = Game.after(trial);
    const editor = new Editor(trial.pack, trial.seed).apply(HARMLESS, 1, 8);
    const rules = release(editor.pack);
    const edited = reloaded(game, rules);
    for (const [what, times] of Object.entries(load(game.model, rules.pack).world.counts)) count(what, times);
    for (const line of sequel(game.model, trial.seed + 1)) {
      expectSame("output after a harmless edit", answer(edited, line), answer(game.world, line), { line, source: rules.source });
    }
    for (const what of editor.made) count(what);
  },
};

function inOldNames(value, renamedFrom) {
  const oldest = (name) => (renamedFrom.has(name) ? oldest(renamedFrom.get(name)) : name);
  return JSON.parse(JSON.stringify(value).replace(/renamed\d+x/g, oldest));
}

const SORTS = [
  "stat", "fact", "actor", "tag", "ability", "unlock", "threshold", "enum", "member", "record", "field", "event", "action", "routine", "parameter",
  "on", "every", "lines", "barks", "line", "reactions", "row", "decision", "option", "consideration", "guard's reason", "patch",
];

export const renames = {
  claim: "renames, also twice over, change no output but the names",
  needs: ["rolls of renamed rules", "lines said", "edits: renamed a second time", ...SORTS.map((sort) => `edits: ${sort} renamed`)],
  generate: EDITABLE,
  check(trial, count) {
    const game = Game.after(trial);
    const once = new Editor(trial.pack, trial.seed).apply(RENAMES, 20);
    const twice = new Editor(once.pack, trial.seed).apply(RENAMES, 20);
    const renamedFrom = new Map([...once.renamedFrom, ...twice.renamedFrom]);
    const rules = release(twice.pack);
    const renamed = reloaded(game, rules);
    const { world: model } = load(game.model, rules.pack);
    for (const line of sequel(model, trial.seed + 1)) {
      const expected = answer(game.world, inOldNames(line, renamedFrom));
      expectSame("output after renames", inOldNames(answer(renamed, line), renamedFrom), expected, { line, source: rules.source });
    }
    for (const [what, times] of Object.entries(model.counts)) count(what, times);
    for (const what of [...once.made, ...twice.made]) count(what);
  },
};
