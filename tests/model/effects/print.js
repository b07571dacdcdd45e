// The KDL of a pack of effects, with events and queries by which a host can reach each statement and question.

import { ABILITIES, ACTORS, ITEMS, PARAMETER_TYPES } from "./pack.js";

const words = (...parts) => parts.flat().filter(Boolean).join(" ");
const block = (head, lines) => [`${head} {`, ...lines.filter(Boolean).map((line) => `    ${line}`), "}"];
const properties = (expressions) => Object.entries(expressions).map(([name, given]) => given && `${name}="${given.text}"`);
const typed = (params) => params.map((name) => `(${PARAMETER_TYPES[name]})${name}`);
const subsets = (items) => items.reduce((sets, item) => [...sets, ...sets.map((set) => [...set, item])], [[]]);

/** The name of the event or query that takes just these parameters of an effect. */
export const narrowed = (verb, effect, params) => [verb, effect, ...params].join("-");

const printModifier = ({ value, amounts, when, reaches }) => words(value, properties({ ...amounts, when }), reaches && "reaches=party");

function printBlock({ name, params }, { kind, period, change }) {
  const about = params.map((param) => `{${param}}`).join(", ");
  return block(words(kind, period), [
    `emit ran at=now who=self effect=(text)"${name}" block=(text)"${words(kind, period)}" about=(text)"${about}" strength=strength`,
    change && words(change.verb, "self", change.effect, Object.entries(change.args).map(([param, value]) => `${param}=${value}`)),
  ]);
}

function printEffect(effect) {
  const { name, params, lasts, stacks, falloff, fadesFrom, modifiers, grants, blocks } = effect;
  return block(words("effect", name, typed(params), properties({ lasts, stacks, falloff, "fades-from": fadesFrom })), [
    ...modifiers.map(printModifier),
    grants && `grants "${grants.text}"`,
    ...blocks.flatMap((each) => printBlock(effect, each)),
  ]);
}

function printHandles({ name, params }) {
  const apply = (event, more, passed) => words(`event ${event}-${name} (actor)who`, typed(params), more, `{ apply who ${name}`, params, passed, "}");
  return [
    apply("apply", "", ""),
    apply("dose", "(number)strength", "strength=strength"),
    apply("time", "(int?)lasts", "lasts=lasts"),
    ...subsets(params).flatMap((some) => {
      const asked = some.length > 0 ? `${name}(${some.map((param) => `${param}: ${param}`).join(", ")})` : name;
      const standing = `"standing(held: who has ${asked}, count: stacks(who, ${asked}), left: time-left(who, ${asked}))"`;
      return [
        words("event", narrowed("clear", name, some), "(actor)who", typed(some), `{ clear who ${name}`, some, "}"),
        words(`def (standing)${narrowed("ask", name, some)} (actor)who`, typed(some), standing),
      ];
    }),
  ];
}

function printValue({ name, type, from, base, where, min }) {
  const [parameter, call] = from === "who" ? ["(actor)who", `${name}(who)`] : ["", name];
  return [
    words(`value (${type})${name}`, parameter, `base=${base} from=${from}`, properties({ where }), min !== undefined && `min=${min}`),
    `def (${type})${name}-of (actor)who "${call}"`,
    `def (int)${name}-part-count (actor)who "count(parts(${call}))"`,
  ];
}

const printSource = (source) =>
  source.blocks ? printEffect(source) : block(words("ability", source.name, source.stacks && "stacks=#true"), source.modifiers.map(printModifier));

export const printPack = ({ values, sources, effects, thresholds }) =>
  [
    'pack moods version="1.0.0"',
    words("enum item", ITEMS),
    "record standing (bool)held (int)count (int?)left",
    "stat (int)grit default=1",
    "tag party",
    ...ACTORS.map((name) => `actor ${name}`),
    "outcome ran (int)at (actor)who (text)effect (text)block (text)about (number)strength",
    "outcome crossed (int)at (actor)who (text)threshold",
    ...values.flatMap(printValue),
    ...sources.flatMap(printSource),
    ...effects.flatMap(printHandles),
    ...ABILITIES.map((name) => `def (actor...)all-${name} "list(x for x in ${name})"`),
    ...thresholds.map(({ name, when }) => `threshold ${name} for=actors when="${when.text}" { emit crossed at=now who=self threshold=(text)"${name}" }`),
    "",
  ].join("\n");
