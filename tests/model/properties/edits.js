import { Editor } from "../generator/edits/editor.js";
import { HARMLESS } from "../generator/edits/harmless.js";
import { CARELESS_REMOVALS, RETIREMENTS, retireFlagsOf } from "../generator/edits/removals.js";
import { CARELESS_RENAMES, RENAMES } from "../generator/edits/renames.js";
import { ADDITIONS, CHANGED_STARTS } from "../generator/edits/starts.js";
import { EDITABLE } from "../generator/pack.js";
import { rejoiningLines } from "../generator/script.js";
import { errorsIn } from "../harness/compiled.js";
import { Game, canStart, release } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";

/** An edit of many kinds at once, with each `was` and `retired` that it needs. */
function editWithCare(pack, seed) {
  const editor = new Editor(pack, seed).apply(RETIREMENTS, 0, 2).apply(CHANGED_STARTS, 1, 5).apply(ADDITIONS, 1, 4).apply(HARMLESS, 0, 2);
  return editor.apply(RENAMES, 0, 6).apply([retireFlagsOf(pack)], 1);
}

function countAll(count, { counts }) {
  for (const [what, times] of Object.entries(counts)) count(what, times);
}

export const edits = {
  claim: "a save loads under carefully edited rules, and then agrees with the interpreter",
  needs: [
    "written values kept at their old start", "unwritten values that followed the new rules", "memberships that followed the new rules",
    "new values bounded against the loaded world", "written values moved by a changed bound", "written values left beyond an unchanged bound",
    "spawned actors that gave up a name", "retired things dropped", "timers loaded", "patches run", "rolls of renamed rules",
    "saves that skipped a release", "edits: renamed a second time", "edits: flags removed",
  ],
  generate: EDITABLE,
  check(trial, count) {
    const first = Game.after(trial);
    let game = first;
    for (const round of [1, 2]) {
      const editor = editWithCare(game.rules.pack, trial.seed);
      if (!canStart(editor.pack)) return;
      const rules = release(editor.pack);
      const earlier = { earlier: game.rules.source, source: rules.source };
      expectSame("errors against the last release", errorsIn(rules.source, game.rules.build), [], earlier);
      game = game.loadUnder(rules);
      // With no line between two loads, the patches must still be waiting after the second.
      game.playOn(trial.seed + round, editor.pick([0, 15]));
      countAll(count, game.model);
      game = game.loadUnder(rules);
      game.playOn(trial.seed + round + 2, 20);
      game.inspect();
      countAll(count, game.model);
      for (const what of editor.made) count(what);
    }
    const leap = first.loadUnder(game.rules);
    for (const line of [{ advance: 1 }, ...rejoiningLines(leap.model)]) leap.play(line);
    leap.playOn(trial.seed + 5, 15);
    count("saves that skipped a release");
  },
};

/** The rules that have rolled, have kept their counters through a rename, and yet hash another name. */
function withOtherLuck(saved, loaded) {
  const rolled = [...saved.state.notes.values()].map(({ topic }) => topic).filter((topic) => topic.startsWith("rolls of "));
  return rolled.filter((topic) => {
    const renamed = loaded.formerNames.current(topic);
    return renamed !== topic && loaded.formerNames.oldest(renamed) !== saved.formerNames.oldest(topic);
  });
}

export const against = {
  claim: "if `check --against` reports no error a save loads, and no load loses what play made in silence",
  needs: ["careless edits reported", "careless edits that did no harm", "saves refused for what they would lose", "edits: ability turned into a tag"],
  generate: EDITABLE,
  check(trial, count) {
    const released = release(new Editor(trial.pack, trial.seed).apply(RENAMES, 12).pack);
    const saved = Game.after(trial).loadUnder(released);
    saved.playOn(trial.seed + 1, 15);
    // One at a time, since the report of one edit would cover up the silence about another.
    for (const [attempt, choices] of [CARELESS_RENAMES, CARELESS_REMOVALS, CARELESS_REMOVALS].entries()) {
      const editor = new Editor(released.pack, trial.seed * 3 + attempt).apply(choices, 1);
      const rules = release(editor.pack);
      const errors = errorsIn(rules.source, released.build);
      const { game, refusal, losses } = saved.tryToLoadUnder(rules);
      const details = { made: editor.made, losses, earlier: released.source, source: rules.source };
      if (errors.length === 0) expectSame("refusal that no error foretold", refusal, undefined, details);
      if (refusal || losses.length > 0) expectSame("refusal of a save that has no place", refusal?.code, "incompatible-save", details);
      if (game && errors.length === 0) expectSame("luck changed unreported", withOtherLuck(saved.model, game.model), [], details);
      // A wrong `was` that has been reported voids the promise about what a load keeps.
      if (errors.length === 0 || choices !== CARELESS_RENAMES) game?.inspect();
      count(errors.length > 0 ? "careless edits reported" : "careless edits that did no harm");
      if (losses.length > 0) count("saves refused for what they would lose");
      for (const what of editor.made) count(what);
    }
  },
};
