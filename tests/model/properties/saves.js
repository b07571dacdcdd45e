import { answer } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

/** Hands the game back and forth between two other worlds, every `stride` lines, so each load replaces an older state. */
function relay(trial, stride, count) {
  const unbroken = trial.start();
  let [runner, resting] = [trial.start(), trial.start(trial.seed + 1)];
  trial.script.forEach((line, index) => {
    if (index % stride === 0) {
      const save = runner.save();
      resting.load(save);
      [runner, resting] = [resting, runner];
      expectSame("digest after load", runner.digest(), unbroken.digest(), { line });
      expectSame("save after load", Buffer.compare(runner.save(), save), 0, { line });
      count("saves loaded");
    }
    expectSame("output after load", answer(runner, line), answer(unbroken, line), { line });
  });
  expectSame("final digest", runner.digest(), unbroken.digest());
}

export const saves = {
  claim: "save and load at any point changes nothing after it",
  needs: ["saves loaded"],
  check(trial, count) {
    for (const stride of [1, 13]) relay(trial, stride, count);
  },
};
