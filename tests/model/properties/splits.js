import { Dice } from "../generator/dice.js";
import { answer } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

function advanceInParts(world, ticks, dice) {
  const outcomes = [];
  for (let left = ticks, part; left > 0; left -= part) {
    part = dice.int(0, Math.ceil(left / 2));
    outcomes.push(...answer(world, { advance: part }).outcomes);
  }
  return { outcomes };
}

export const splits = {
  claim: "one advance equals the same ticks in parts",
  needs: ["outcomes of split advances"],
  check(trial, count) {
    const [whole, split, dice] = [trial.start(), trial.start(), new Dice(trial.seed)];
    for (const line of trial.script) {
      const isSplit = line.advance > 1;
      const output = isSplit ? advanceInParts(split, line.advance, dice) : answer(split, line);
      expectSame("split output", output, answer(whole, line), { line });
      expectSame("digest after split", split.digest(), whole.digest(), { line });
      if (isSplit) count("outcomes of split advances", output.outcomes.length);
    }
  },
};
