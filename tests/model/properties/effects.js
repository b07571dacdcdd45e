import { generatePack } from "../effects/pack.js";
import { printPack } from "../effects/print.js";
import { randomSteps } from "../effects/script.js";
import { World } from "../effects/world.js";
import { Dice } from "../generator/dice.js";
import { answer, compile } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

/** Each outcome carries its tick, and the manual leaves most of the order within one open. */
const inAnyOrder = (outcomes) => outcomes.map((outcome) => JSON.stringify(outcome)).sort();

/** The `every` blocks that ran after an `end` of the same holder's effect, on the same tick. */
function lateBlocks(outcomes) {
  const runs = outcomes.filter(({ name }) => name === "ran").map(({ args }) => args);
  const endOf = ({ at, who, effect }) => (run) => run.block === "end" && run.at === at && run.who === who && run.effect === effect;
  return runs.filter((run, index) => run.block.startsWith("every") && runs.slice(0, index).some(endOf(run)));
}

function inPieces(dice, line) {
  if (!line.advance) return [line];
  const pieces = [];
  for (let left = line.advance; left > 0; left -= pieces.at(-1).advance) pieces.push({ advance: dice.int(1, Math.min(left, 3)) });
  return pieces;
}

export const effects = {
  claim: "effects stack, fade, grant and end as they do tick by tick, however the game is saved and its time is split",
  needs: [
    "stacks replaced", "stacks cleared", "stacks run out", "stacks dropped with their argument", "faded stacks read", "stacks read after falloff",
    "auras read", "granted abilities seen", "start blocks run", "every blocks run", "end blocks run", "effects changed by blocks",
    "thresholds crossed by a call", "thresholds crossed by a busy tick", "thresholds crossed by a quiet tick",
  ],
  check({ seed }, count) {
    const dice = new Dice(seed);
    const rules = generatePack(dice);
    const source = printPack(rules);
    const { pack } = compile(source);
    const whole = pack.world(seed);
    let [broken, spare] = [pack.world(seed), pack.world(0)];
    const playBroken = (line) => {
      if (dice.chance(0.3)) {
        spare.load(broken.save());
        [broken, spare] = [spare, broken];
      }
      return answer(broken, line).outcomes;
    };
    const script = [];
    for (const { line, outcomes, readings } of randomSteps(dice, new World(rules, count), 60)) {
      script.push(JSON.stringify(line));
      const [output, details] = [answer(whole, line), { source, script }];
      expectSame("outcomes", output.outcomes ? inAnyOrder(output.outcomes) : output, inAnyOrder(outcomes), details);
      expectSame("every before end", lateBlocks(output.outcomes), [], details);
      for (const { line: asked, value } of readings) expectSame("reading", answer(whole, asked), { value }, { ...details, asked });
      expectSame("outcomes in pieces", inPieces(dice, line).flatMap(playBroken), output.outcomes, details);
      expectSame("digest in pieces", broken.digest(), whole.digest(), details);
    }
  },
};
