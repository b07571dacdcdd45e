// Whether play has touched an add-on, so that a save cannot do without it.
// Only what now differs from its declared start counts. Roll counters, used lines and cooldowns never do.

import { equal } from "./arithmetic.js";
import { flagFacts } from "./flags.js";

function holdsOwn(value, type, owns) {
  if (value === null) return false;
  if (type.kind === "optional") return holdsOwn(value, type.of, owns);
  if (type.kind === "list") return value.some((item) => holdsOwn(item, type.of, owns));
  if (type.kind === "record") return fieldsHoldOwn(value, type.fields, owns);
  return (type.kind === "actor" || type.kind === "enum") && owns(value);
}

const fieldsHoldOwn = (values, fields, owns) =>
  fields.some(({ name, type, start }) => (owns(name) ? !equal(values[name], start) : holdsOwn(values[name], type, owns)));

function traceOfWrite(state, { stat, owner, keys }, owns) {
  if (owns(stat.name)) return "its stat or fact";
  if (owns(owner)) return "a stat of its actor";
  if (keys.some(owns)) return "an entry under its key";
  return holdsOwn(state.read(stat, owner, keys), stat.type, owns) ? "its actor, member or field in a value" : undefined;
}

/** The sorts of trace that play has left of the add-on called `name`, for a load under `pack`, which lacks it. */
export function tracesOf(world, name, pack) {
  const { state } = world;
  const owns = (word) => typeof word === "string" && word.startsWith(`${name}::`);
  const tags = world.all("tag", "ability").map((tag) => tag.name);
  const declared = world.declaredState();
  const isChanged = (actor, tag) => state.tagged(tag).includes(actor) !== declared.tagged(tag).includes(actor);
  const milestones = [...state.notes.values()].filter(({ topic, value }) => value && /^(spent|unlock) /.test(topic));
  const found = {
    "its tag": tags.some((tag) => owns(tag) && state.actors.some((actor) => isChanged(actor, tag))),
    "a tag of its actor": state.actors.some((actor) => owns(actor) && tags.some((tag) => isChanged(actor, tag))),
    "its threshold or unlock": milestones.some(({ topic }) => owns(topic.split(" ")[1])),
    "a threshold of its actor": milestones.some(({ actor }) => owns(actor)),
    "a timer": state.timers.some(({ target, args }) => owns(target.name) || fieldsHoldOwn(args, target.params, owns)),
  };
  const flags = flagFacts(pack).map((fact) => fact.name);
  const isKept = ({ stat }) => !stat.name.endsWith(".happened") || flags.includes(stat.name);
  const differs = ({ stat, owner, keys }) => !equal(state.read(stat, owner, keys), declared.read(stat, owner, keys));
  const written = [...state.written.values()].filter(isKept).filter(differs).flatMap((place) => traceOfWrite(state, place, owns) ?? []);
  return [...new Set([...written, ...Object.keys(found).filter((sort) => found[sort])])];
}
