import { Dice } from "../generator/dice.js";
import { answer, compile, format } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

/** The same pack with ragged indentation, joined and continued lines, and comments. No generated string spans lines. */
function untidy(source, dice) {
  let notes = 0;
  const note = () => `remark-${++notes}`;
  const lines = source.trimEnd().split("\n").map((line) => {
    const gap = dice.pick([" ", " ", " ", " ", "   ", "\t", ` /* ${note()} */ `, " \\\n"]);
    const endings = ["\n", "\n", "\n", "\n", "  \n\n\n", "\r\n", ` // ${note()}\n`, `\n// ${note()}\n`, `\n/-${note()} { a 1 }\n`];
    const ending = dice.pick([...endings, line.endsWith("{") ? " " : "; "]);
    return dice.pick(["", " ", "\t", "      "]) + line.trim().replace(/^([\w-]+) /, `$1${gap}`) + ending;
  });
  return lines.join("");
}

const remarks = (source) => source.match(/remark-\d+/g)?.sort();

export const formatting = {
  claim: "fmt keeps behaviour and comments, and changes nothing the second time",
  needs: ["packs that fmt changed"],
  check(trial, count) {
    const source = untidy(trial.source, new Dice(trial.seed));
    const formatted = format(source);
    expectSame("second format", format(formatted), formatted, { source });
    expectSame("comments", remarks(formatted), remarks(source), { source });
    const [before, after] = [trial.start(), compile(formatted).pack.world(trial.seed)];
    expectSame("manifest after format", after.manifest, before.manifest, { source });
    for (const line of trial.script) expectSame("output after format", answer(after, line), answer(before, line), { line, source });
    expectSame("digest after format", after.digest(), before.digest(), { source });
    if (formatted !== source) count("packs that fmt changed");
  },
};
