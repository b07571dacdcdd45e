// Plays a pack in one world that never chooses a language, and in one that keeps changing it.
// The pack's translation only puts marks around each source text, so the interpreter knows what it should say.

import { Dice } from "../generator/dice.js";
import { answer, compile, exportedTexts, writeBeside } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";
import { play } from "../interpreter/script.js";

/** This language has the source's decimal point and minus sign. */
const MARKED = "ja";
const LANGUAGES = ["", "en", "pseudo", "pseudo", MARKED, MARKED, MARKED];

function markedTranslation(source) {
  const rows = exportedTexts(source, MARKED).map((row) => [row.id, row.source, `«${row.source}»`]);
  return [["id", "source", "translation"], ...rows].map((cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\n`).join("");
}

const withoutNumbers = (text) => text.replace(/[\d,.e+-]/g, "");

/** A translation groups a long number's digits and writes out its exponent. */
function isMarked(text, source) {
  const unmarked = text.replace(/[«»]/g, "");
  return /\d{4}|\de[+-]/.test(source) ? withoutNumbers(unmarked) === withoutNumbers(source) : unmarked === source;
}

const IS_TRANSLATION = { [MARKED]: isMarked, pseudo: (text) => text.includes("[") };

/** The output, with the expected text wherever it has a translation of that. */
function inSource(actual, language, expected) {
  if (typeof actual === "string" && typeof expected === "string") return IS_TRANSLATION[language]?.(actual, expected) ? expected : actual;
  if (typeof actual !== "object" || actual === null) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => inSource(item, language, expected?.[index]));
  return Object.fromEntries(Object.entries(actual).map(([key, part]) => [key, inSource(part, language, expected?.[key])]));
}

const choose = (world, tag) => world.query("language.choose", { tag });

export const languages = {
  claim: "the language changes no digest, no save, and nothing in an output but its texts",
  needs: ["outputs in pseudo", `outputs in ${MARKED}`, "stored texts translated after a load"],
  check(trial, count) {
    const withPseudo = `${trial.source}language pseudo\n`;
    writeBeside("marked.csv", markedTranslation(withPseudo));
    const source = `${withPseudo}language ${MARKED} from="marked.csv"\n`;
    const { pack } = compile(source);
    const [plain, steady, fickle, loaded] = [trial.start(), pack.world(trial.seed), pack.world(trial.seed), pack.world(0)];
    const dice = new Dice(trial.seed);
    let language = "";
    for (const { line, output } of trial.steps) {
      if (dice.chance(0.3)) choose(fickle, (language = dice.pick(LANGUAGES)));
      const details = { line, language, source };
      answer(plain, line);
      expectSame("output with no language chosen", answer(steady, line), output, details);
      const translated = answer(fickle, line);
      expectSame("output in another language", inSource(translated, language, output), output, { translated, ...details });
      expectSame("digest in another language", fickle.digest(), steady.digest(), details);
      expectSame("save in another language", Buffer.compare(fickle.save(), steady.save()), 0, details);
      expectSame("digest without any language", plain.digest(), steady.digest(), details);
      if (JSON.stringify(translated) !== JSON.stringify(output)) count(`outputs in ${language}`);
    }

    for (const world of [steady, loaded]) choose(world, MARKED);
    loaded.load(fickle.save());
    for (const line of trial.inspection) {
      const [translated, expected] = [answer(loaded, line), play(trial.model, line)];
      expectSame("translated state after a load", translated, answer(steady, line), { line, source });
      expectSame("state in another language", inSource(translated, MARKED, expected), expected, { line, translated, source });
      if (line.get && JSON.stringify(translated).includes("«")) count("stored texts translated after a load");
    }
  },
};
