import { Dice } from "../generator/dice.js";
import { literal } from "../generator/expressions.js";
import { answer } from "../harness/compiled.js";
import { release } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";
import { TEXT } from "../types.js";

const SIGN = { name: "crossed", args: { what: "the refund", by: null } };
const REFUND = { kind: "patch", name: "refund", body: [{ op: "emit", target: SIGN.name, args: { what: literal(TEXT, SIGN.args.what) } }] };

const signsIn = ({ outcomes = [] }) => outcomes.filter(({ args }) => args.what === SIGN.args.what).length;

function moved(world, rules) {
  const successor = rules.build.pack.world(0);
  successor.load(world.save());
  return successor;
}

/** Plays the script, hopping among `releases` by save and load, and expects the patch to run once if it `isOwed`. */
function playAcross(world, releases, isOwed, trial, count) {
  const dice = new Dice(trial.seed);
  let rules;
  // Each event is previewed first, since a random script seldom has a preview while the patch waits.
  const lines = trial.script.flatMap((line) => (line.send ? [{ preview: line.send, args: line.args }, line] : [line]));
  for (const line of lines) {
    if (!rules || dice.chance(0.2)) {
      rules = dice.pick(releases);
      world = moved(world, rules);
    }
    const output = answer(world, line);
    const isDue = isOwed && rules !== trial && output.outcomes !== undefined && line.advance !== 0;
    expectSame("times that the patch ran", signsIn(output), Number(isDue), { line, output, source: rules.source });
    if (isDue) expectSame("first outcome", output.outcomes[0], SIGN, { line, source: rules.source });
    if (isDue) count(line.preview ? "patches previewed" : "patches run for an old save");
    else if (isOwed) count("calls that left a patch waiting");
    else if (rules === trial) count("calls under rules that lack a spent patch");
    if (isDue && !line.preview) isOwed = false;
  }
}

export const patches = {
  claim: "a patch runs once for an old save, ahead of the next call, and never for a new game",
  needs: ["patches run for an old save", "patches previewed", "calls that left a patch waiting", "calls under rules that lack a spent patch"],
  check(trial, count) {
    const withPatch = (patch) => release({ declarations: [...trial.pack.declarations, patch] });
    const [patched, renamed] = [withPatch(REFUND), withPatch({ ...REFUND, name: "repay", was: ["refund"] })];
    playAcross(trial.start(), [patched, trial], true, trial, count);
    playAcross(trial.start(), [renamed, trial], true, trial, count);
    playAcross(patched.build.pack.world(trial.seed), [patched, trial], false, trial, count);
    playAcross(patched.build.pack.world(trial.seed), [renamed, trial], false, trial, count);
  },
};
