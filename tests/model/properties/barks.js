import { Draft } from "../generator/draft.js";
import { Editor } from "../generator/edits/editor.js";
import { SPOKEN_RENAMES } from "../generator/edits/renames.js";
import { REWRITES } from "../generator/edits/rewrites.js";
import { EDITABLE } from "../generator/pack.js";
import { promptLine, talkLine } from "../generator/script.js";
import { errorsIn } from "../harness/compiled.js";
import { Game, release } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";
import { World } from "../interpreter/world.js";

const hasBarks = ({ pack }) => pack.declarations.some(({ kind }) => kind === "barks");
const newGame = (trial) => new Game(trial, new World(trial.pack, trial.seed), trial.start(), []);

/** Ends in a burst of barks, so that replies are waiting for the save that follows. */
function talk(game, seed, count) {
  const draft = Draft.over(game.model.declarations, seed);
  for (let played = 0, runaways = 0; played < 70 && runaways < 3; played++) {
    const line = (played < 55 ? talkLine : promptLine)(draft, game.model.state.actors);
    if (!game.play(line)) runaways += 1;
  }
  for (const [what, times] of Object.entries(game.model.counts)) count(what, times);
}

export const barks = {
  claim: "in a game that is mostly talk, barks and replies agree with the interpreter, also across a save",
  needs: [
    "barks said from large sets", "barks said from small sets", "barks with no fitting line", "ties between barks", "barks spent", "barks cooling",
    "speakers cooling", "replies said", "replies by nobody", "replies spent or cooling", "replies whose condition failed",
    "replies about someone gone", "replies to someone gone", ...[0, 1, 2, 3, 4].map((criteria) => `barks won with ${criteria} criteria`),
  ],
  check(trial, count) {
    if (!hasBarks(trial)) return;
    const game = newGame(trial);
    talk(game, trial.seed, count);
    talk(game.loadUnder(trial), trial.seed + 1, count);
  },
};

export const rewrites = {
  claim: "a save remembers its lines by id, however they are reworded, reordered, renamed or removed",
  needs: [
    "replies that the rules no longer have", "barks spent", "ties between barks", "lines said",
    "edits: line reworded", "edits: lines reordered", "edits: lines removed", "edits: line renamed", "edits: barks renamed",
  ],
  generate: EDITABLE,
  check(trial, count) {
    if (!hasBarks(trial)) return;
    const game = newGame(trial);
    talk(game, trial.seed, () => {});
    const editor = new Editor(trial.pack, trial.seed).apply(REWRITES, 3, 5).apply(SPOKEN_RENAMES, 0, 8);
    const rules = release(editor.pack);
    expectSame("errors against the last release", errorsIn(rules.source, trial.build), [], { earlier: trial.source, source: rules.source });
    talk(game.loadUnder(rules), trial.seed + 1, count);
    for (const what of editor.made) count(what);
  },
};
