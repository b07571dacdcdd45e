import { Editor } from "../generator/edits/editor.js";
import { MERGES } from "../generator/edits/merges.js";
import { EDITABLE } from "../generator/pack.js";
import { printPack } from "../generator/print-pack.js";
import { answer, compile, errorsIn } from "../harness/compiled.js";
import { Game } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";

export const merges = {
  claim: "where `was` makes one thing of two, `check --against` reports it and a save that holds both is refused",
  needs: ["members", "facts", "tags", "fields", "actors"].map((sort) => `edits: ${sort} merged`),
  generate: EDITABLE,
  check(trial, count) {
    const editor = new Editor(trial.pack, trial.seed);
    const linesThatHoldBoth = MERGES[trial.seed % MERGES.length](editor);
    const source = printPack(editor.pack);
    const details = { made: editor.made, linesThatHoldBoth, source };
    const codes = new Set(errorsIn(source, trial.build).map(({ code }) => code));
    expectSame("report of a merge", [...codes], ["breaks-saves"], details);

    const game = Game.after(trial);
    if (!linesThatHoldBoth.every((line) => game.play(line)?.outcomes)) return;
    const load = { load: answer(game.world, { save: true }).value };
    expectSame("load of both", answer(compile(source).pack.world(0), load), { error: { code: "incompatible-save" } }, details);
    for (const what of editor.made) count(what);
  },
};
