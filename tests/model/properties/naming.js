// Builds a text out of an actor, hands it through a random chain of helpers, and uses it behind the wall.

import { Dice } from "../generator/dice.js";
import { errorsIn } from "../harness/compiled.js";
import { expectSame } from "../harness/trial.js";

/** Each makes a text of the actor `who`. */
const TELLINGS = {
  "a template": (who) => `'I see {${who}}'`,
  "a join": (who) => `join([${who}] with ', ')`,
  "a join with a loop": (who) => `join(x for x in [${who}] with '')`,
  "a record's field": (who) => `'{pair(one: ${who}).one}'`,
  "a choice": (who) => `'{if now > 3 then ${who} else ${who}}'`,
  "a summary": (who) => `'{best(x for x in [${who}]) ?? ${who}}'`,
  "a handle": (who) => `handle(${who})`,
};

/** Each declares a helper that gives `text`, which is written in terms of `who`. */
const HELPERS = [
  (name, text) => `def (text)${name} (actor)who "${text}"`,
  (name, text) => `def (text)${name} (actor)who { let kept "${text}"; case "now > 1" kept; else "''" }`,
];

/** Each is a place behind the wall that uses `text`, which is written in terms of `other`. */
const PLACES = {
  "a consideration": (text) => `decision judge (actor)other { option only { consider sounds-grand "length(${text})" } }`,
  "an option's condition": (text) => `decision judge (actor)other { option only {}; option bow when="contains(${text}, 'duke')" {} }`,
  "a decision's then": (text) => `decision judge (actor)other { option only { then { emit said words="${text}" } } }`,
  "a scheduled routine": (text) => `routine blurt (actor)other { emit said words="${text}" }
decision judge (actor)other { option only { then { schedule 2 blurt other=other } } }`,
  "shared lines": (text) => `lines remark (actor)other { line "Well, {${text}}" }
decision judge (actor)other { option only { then { emit said words="remark(other)" } } }`,
  "a def with a point of view": (text) => `def (text)describe (actor)other pov=#true "${text}"`,
  "lines with a point of view": (text) => `lines remark (actor)other pov=#true { line "Well, {${text}}" }`,
};

function sourceFor(telling, helpers, place) {
  const textAt = (depth, who) => (depth === 0 ? telling(who) : `helper${depth}(${who})`);
  const declared = helpers.map((helper, depth) => helper(`helper${depth + 1}`, textAt(depth, "who")));
  return ['pack naming version="1.0.0"', "record pair (actor)one", "outcome said (text)words", ...declared, place(textAt(helpers.length, "other")), ""].join("\n");
}

const codesIn = (source) => [...new Set(errorsIn(source).map(({ code }) => code))];

export const naming = {
  claim: "another actor in a text behind the wall is refused at any depth, and `handle` serves only where no decision leads",
  needs: ["handles allowed in a point of view", ...Object.keys(TELLINGS).map((way) => `names refused in ${way}`), ...Object.keys(PLACES).map((place) => `names refused in ${place}`)],
  check({ seed }, count) {
    const dice = new Dice(seed);
    const [ways, places] = [Object.keys(TELLINGS), Object.keys(PLACES)];
    const [way, place] = [ways[seed % ways.length], places[Math.floor(seed / ways.length) % places.length]];
    const helpers = dice.several(0, 4, () => dice.pick(HELPERS));
    const source = sourceFor(TELLINGS[way], helpers, PLACES[place]);
    const isAllowed = way === "a handle" && !source.includes("decision ");
    expectSame("errors behind the wall", codesIn(source), isAllowed ? [] : ["knowledge-wall"], { source });
    const outside = sourceFor(TELLINGS[way], helpers, (text) => `event notice (actor)other { emit said words="${text}" }`);
    expectSame("errors outside the wall", codesIn(outside), [], { source: outside });
    for (const what of isAllowed ? ["handles allowed in a point of view"] : [`names refused in ${way}`, `names refused in ${place}`]) count(what);
  },
};
