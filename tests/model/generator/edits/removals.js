// Edits that take away a place for something that a save may hold. Each returns the `retired` lines that allow it.

import { flagFacts } from "../../interpreter/flags.js";
import { BOOL, INT, TEXT, isNumeric, listOf } from "../../types.js";
import { isScalar } from "../state.js";
import { toggleOnce } from "./starts.js";

/** Removes a declaration that no rule mentions. */
export function discard(editor, declaration) {
  editor.remove(declaration);
  for (const actor of editor.all("actor")) actor.tags = actor.tags.filter((tag) => tag !== declaration.name);
}

/** The members of the spare enum that no `default=` needs. */
export const looseMembers = (editor, { type }) => type.members.filter((member) => !editor.all("stat", "fact").some((stat) => stat.default === member));

export function discardMember(declaration, member) {
  declaration.type.members = declaration.type.members.filter((other) => other !== member);
  delete declaration.membersWere?.[member];
}

/** Saves from before a rename know a thing by its former names, so those are retired with it. */
const retirements = (what, name, was = [], within = undefined) => [...was, name].map((target) => ({ kind: "retired", what, within, target }));
const retirementsOf = ({ kind, name, was }) => retirements(kind, name, was);

function removeDeclaration(editor, candidates) {
  const declaration = editor.pick(candidates);
  if (!declaration) return [];
  discard(editor, declaration);
  editor.note(`${declaration.kind} removed`);
  return retirementsOf(declaration);
}

const removeSpare = (...kinds) => (editor) => removeDeclaration(editor, editor.spares(...kinds));
const removeThresholdOrPatch = (editor) => removeDeclaration(editor, editor.all("threshold", "patch"));

function removeRule(editor) {
  removeDeclaration(editor, editor.all("on", "every"));
  return [];
}

function removeScheduledRoutine(editor) {
  const ofEvent = removeSpare("event")(editor);
  const ofItsMember = ofEvent.flatMap(({ target }) => retirements("member", target, [], "refused-event"));
  return [...ofEvent, ...ofItsMember, ...removeSpare("routine")(editor)];
}

function removeMember(editor) {
  const [declaration] = editor.spares("enum");
  const member = declaration.type.members.length > 1 && editor.pick(looseMembers(editor, declaration));
  if (!member) return [];
  const lines = retirements("member", member, declaration.membersWere?.[member], declaration.name);
  discardMember(declaration, member);
  editor.note("member removed");
  return lines;
}

function removeField(editor) {
  const [{ name, type }] = editor.spares("record");
  if (type.fields.length === 1) return [];
  const [field] = type.fields.splice(editor.int(0, type.fields.length - 1), 1);
  editor.note("field removed");
  return retirements("field", field.name, field.was, name);
}

function changeType(editor) {
  const stat = editor.pick(editor.spares("stat", "fact").filter(({ type }) => isScalar(type)));
  if (!stat) return [];
  const other = editor.pick(isNumeric(stat.type) ? [TEXT, BOOL] : [INT]);
  Object.assign(stat, { default: undefined }, editor.pick([{ type: other }, { type: listOf(stat.type) }, { type: INT, keys: [...stat.keys.slice(0, 2), INT] }]));
  editor.note("type changed");
  return retirementsOf(stat);
}

function toggleFor(editor) {
  const threshold = editor.pick(editor.spares("threshold"));
  if (!threshold) return [];
  threshold.for = threshold.for ? undefined : "actors";
  editor.note("`for=` given or taken");
  return retirementsOf(threshold);
}

const REMOVALS = [
  removeSpare("stat", "fact"), removeSpare("stat", "fact"), removeSpare("actor"), removeSpare("tag", "ability"), removeSpare("unlock"),
  removeThresholdOrPatch, removeRule, removeScheduledRoutine, removeMember, removeField, changeType, toggleFor,
];

const withRetired = (removal) => (editor) => {
  for (const line of removal(editor)) {
    if (!editor.all("retired").some(({ what, target }) => what === line.what && target === line.target)) editor.insert(line);
  }
};

/** A table's flags go with its `once=` or with the last `happened` that asks about it, so many an edit can remove them. */
export const retireFlagsOf = (earlier) =>
  withRetired((editor) => {
    const kept = flagFacts(editor).flatMap(({ name, was }) => [name, ...was]);
    const gone = flagFacts(earlier).filter(({ name }) => !kept.includes(name));
    if (gone.length > 0) editor.note("flags removed");
    return gone.flatMap(retirementsOf);
  });

function narrowType(editor) {
  const stat = editor.pick(editor.spares("stat", "fact").filter(({ type }) => type.kind === "number" || (type.kind === "optional" && isScalar(type.of))));
  if (!stat) return;
  stat.type = stat.type.of ?? INT;
  stat.default = stat.type.members?.[0];
  editor.note("type narrowed");
}

function turnAbilityIntoTag(editor) {
  const abilities = editor.all("ability");
  if (abilities.length === 1) return;
  Object.assign(editor.pick(abilities), { kind: "tag", modifiers: undefined });
  editor.note("ability turned into a tag");
}

function turnStatIntoFactOrBack(editor) {
  const stat = editor.pick(editor.spares("stat", "fact"));
  stat.kind = stat.kind === "stat" ? "fact" : "stat";
  editor.note("stat turned into a fact or back");
}

export const RETIREMENTS = REMOVALS.map(withRetired);
export const CARELESS_REMOVALS = [...REMOVALS, toggleOnce, narrowType, turnAbilityIntoTag, turnAbilityIntoTag, turnStatIntoFactOrBack];
