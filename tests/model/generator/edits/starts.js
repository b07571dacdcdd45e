// Edits of starting values and bounds, and additions that an old save knows nothing of.

import { INT, NUMBER, TEXT, isNumeric, isSparse, optional } from "../../types.js";
import { literal } from "../expressions.js";
import { declarePatch } from "../rules.js";
import { VISITORS } from "../script.js";
import { cap, declareCapped, describeActor, isScalar, startingValue } from "../state.js";
import { mentions } from "../tree.js";

function changeDefault(editor) {
  const stat = editor.pick(editor.used("stat", "fact").filter(({ type }) => isScalar(type)));
  stat.default = editor.compose((draft) => startingValue(draft, stat.type));
  editor.note("default changed");
}

function changeActor(editor) {
  const actor = editor.pick(editor.all("actor"));
  const other = editor.compose((draft) => describeActor(draft, actor.name));
  const kept = editor.subset(actor.stats);
  actor.stats = [...kept, ...other.stats.filter(({ stat }) => !kept.some((given) => given.stat === stat))];
  actor.tags = [...other.tags, ...editor.subset(editor.spares("tag", "ability"), 0.3).map(({ name }) => name)];
  editor.note("actor's stats and tags changed");
}

function addCappedStat(editor) {
  editor.compose((draft) => declareCapped(draft, draft.pick(["stat", "stat", "fact"])));
  editor.note("stat with a computed bound added");
}

function changeFixedBound(editor) {
  const stat = editor.pick(editor.used("stat", "fact").filter(({ type }) => isNumeric(type)));
  // Every starting value lies from 2 to 4, and a `min=` above 0 could pass a computed `max=`.
  const mayRaiseMin = stat.max?.op === "literal" && editor.chance(0.5);
  if (mayRaiseMin) stat.min = literal(INT, editor.int(0, 2));
  else stat.max = editor.maybe(0.85, () => literal(INT, editor.int(4, 6)));
  editor.note("fixed bound changed");
}

function changeComputedBound(editor) {
  const stats = editor.used("stat", "fact");
  const boundsAnother = ({ name }) => stats.some(({ min, max }) => mentions([min, max], name));
  const stat = editor.pick(stats.filter((each) => isNumeric(each.type) && !isSparse(each) && !boundsAnother(each)));
  const max = stat && editor.compose((draft) => cap(draft, stat));
  if (!max) return;
  Object.assign(stat, { min: undefined, max });
  editor.note("computed bound changed");
}

function addActor(editor) {
  const free = VISITORS.filter((name) => /^[a-z]+$/.test(name) && !mentions(editor.declarations, name));
  const name = editor.maybe(0.7, () => editor.pick(free)) ?? editor.fresh("hero");
  editor.compose((draft) => draft.declare(describeActor(draft, name)));
  editor.note("actor added");
}

function addPatch(editor) {
  editor.compose(declarePatch);
  editor.note("patch added");
}

function addMember(editor) {
  const { members } = editor.pick(editor.spares("enum")).type;
  members.splice(editor.int(0, members.length), 0, editor.fresh("m"));
  editor.note("member added");
}

function addField(editor) {
  const { fields } = editor.pick(editor.spares("record")).type;
  fields.splice(editor.int(0, fields.length), 0, { name: editor.fresh("f"), type: editor.pick([INT, TEXT, optional(INT)]) });
  editor.note("field added");
}

function addParameter(editor) {
  const routine = editor.pick(editor.spares("routine"));
  if (!routine) return;
  routine.params.splice(editor.int(0, routine.params.length), 0, { name: editor.fresh("p"), type: optional(INT) });
  editor.note("parameter added");
}

function widenType(editor) {
  const stat = editor.pick(editor.spares("stat", "fact").filter(({ type }) => isScalar(type)));
  if (!stat) return;
  stat.type = stat.type.kind === "int" && editor.chance(0.5) ? NUMBER : optional(stat.type);
  editor.note("type widened");
}

function turnTagIntoAbility(editor) {
  const tag = editor.pick(editor.spares("tag"));
  if (!tag) return;
  Object.assign(tag, { kind: "ability", modifiers: [] });
  editor.note("tag turned into an ability");
}

export function toggleOnce(editor) {
  const table = editor.pick(editor.all("reactions"));
  if (!table) return;
  table.once = !table.once;
  editor.note("`once=` given or taken");
}

export const CHANGED_STARTS = [toggleOnce, changeDefault, changeDefault, changeActor, changeActor, changeFixedBound, changeComputedBound];
export const ADDITIONS = [addCappedStat, addCappedStat, addActor, addActor, addPatch, addPatch, addMember, addField, addParameter, widenType, turnTagIntoAbility];
