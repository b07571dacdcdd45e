import { nameOf, renamableParts } from "../../interpreter/former-names.js";
import { copyTree } from "../tree.js";

/** The generator writes these names itself, `me` stands for more than one thing, and `happened` is also a kind of expression. */
const FIXED_NAMES = ["crossed", "mused", "me", "happened"];

function sortOf(part, declaration) {
  if (part === declaration) return part.kind;
  if (part.parts) return "line";
  if (part.reason) return part.op === "require" ? "guard's reason" : "consideration";
  return { record: "field", decision: "option", reactions: "row" }[declaration.kind] ?? "parameter";
}

/** Everything that has a name, with its `sort`, its former names and a way to set them. */
export function namedThings(declarations) {
  const ofParts = declarations.flatMap((declaration) =>
    renamableParts(declaration).map((part) => ({ name: nameOf(part), sort: sortOf(part, declaration), was: part.was, setWas: (was) => Object.assign(part, { was }) })),
  );
  const ofMembers = declarations.filter(({ kind }) => kind === "enum").flatMap((declaration) =>
    declaration.type.members.map((name) => {
      const setWas = (was) => Object.assign(declaration, { membersWere: { ...declaration.membersWere, [name]: was ?? [] } });
      return { name, sort: "member", was: declaration.membersWere?.[name], setWas };
    }),
  );
  return [...ofParts, ...ofMembers].filter(({ name }) => !FIXED_NAMES.includes(name));
}

/** Gives a thing a new name wherever it is mentioned, and `formerNames` as its `was`. */
export function renameTo(editor, { name, sort, setWas }, formerNames) {
  // The closing letter keeps one new name from being the start of another, also inside a text.
  const newName = `${editor.fresh("renamed")}x`;
  const mention = new RegExp(`^${name.replaceAll(".", "\\.")}(?=$|\\?|\\.\\.\\.|-choice|-reason|-trigger|-line)`);
  setWas(undefined);
  // A `retired` line goes on naming what old saves hold.
  const retiredNames = editor.all("retired").map(({ target }) => target);
  editor.declarations = copyTree(editor.declarations, (text) => text.replace(mention, newName));
  editor.all("retired").forEach((line, index) => (line.target = retiredNames[index]));
  const renamed = namedThings(editor.declarations).filter((thing) => thing.name === newName);
  for (const thing of sort === "row" ? renamed.slice(0, 1) : renamed) {
    const holder = thing.setWas(formerNames);
    if (sort === "row") holder.wasInBlock = editor.chance(0.5);
  }
  editor.renamedFrom.set(newName, name);
}

/** Picks a sort first, so that rare ones get their turn. A thing is renamed at most once in a release. */
function pickThing(editor, wanted = () => true) {
  const things = namedThings(editor.declarations).filter((thing) => wanted(thing) && !editor.renamedFrom.has(thing.name));
  const sort = editor.pick([...new Set(things.map((thing) => thing.sort))]);
  const { name } = editor.pick(things.filter((thing) => thing.sort === sort)) ?? {};
  return things.find((thing) => thing.name === name);
}

const hasBeenRenamed = ({ was }) => was?.length > 0;

function rename(editor, thing = editor.maybe(0.3, () => pickThing(editor, hasBeenRenamed)) ?? pickThing(editor)) {
  renameTo(editor, thing, [...(thing.was ?? []), thing.name]);
  editor.note(`${thing.sort} renamed`);
  if (hasBeenRenamed(thing)) editor.note("renamed a second time");
}

const isSpoken = ({ sort, name }) => ["line", "barks", "lines"].includes(sort) || name.startsWith("cue");

function renameWithoutWas(editor) {
  renameTo(editor, pickThing(editor), undefined);
  editor.note("renamed without `was`");
}

function renameAndForgetTheOldest(editor) {
  const thing = pickThing(editor, hasBeenRenamed);
  if (!thing) return;
  renameTo(editor, thing, editor.pick([[thing.name], [thing.name, ...thing.was]]));
  editor.note("renamed without the oldest name first");
}

export const RENAMES = [rename];
export const SPOKEN_RENAMES = [(editor) => rename(editor, pickThing(editor, isSpoken))];
export const CARELESS_RENAMES = [renameWithoutWas, renameWithoutWas, renameAndForgetTheOldest];
