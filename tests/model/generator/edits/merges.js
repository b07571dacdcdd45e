// Edits that use `was` to make one thing of two. Each returns script lines, in the old names, that put both in a save.

import { emptyValue } from "../../types.js";
import { discard, discardMember, looseMembers } from "./removals.js";
import { namedThings, renameTo } from "./renames.js";

/** Either the survivor keeps its name, or both take a third. */
function absorb(editor, survivor, gone) {
  const thing = namedThings(editor.declarations).find(({ name }) => name === survivor);
  if (editor.chance(0.5)) thing.setWas([gone]);
  else renameTo(editor, thing, editor.shuffled([survivor, gone]));
  editor.note(`${thing.sort}s merged`);
}

const placeOf = (editor, stat) => ({ set: stat.name, ...(stat.kind === "stat" && { actor: editor.used("actor")[0].name }) });

function mergeMembers(editor) {
  const [declaration] = editor.spares("enum");
  const both = editor.shuffled(looseMembers(editor, declaration)).slice(0, 2);
  const stats = editor.spares("stat", "fact");
  const keyed = stats.find(({ keys }) => keys[0] === declaration.type);
  const list = stats.find(({ type }) => type.kind === "list" && type.of === declaration.type);
  const asKeys = both.map((member, index) => ({ ...placeOf(editor, keyed), key: [member], value: index + 1 }));
  const lines = editor.pick([asKeys, [{ ...placeOf(editor, list), value: both }]]);
  discardMember(declaration, both[1]);
  absorb(editor, ...both);
  return lines;
}

function mergeFacts(editor) {
  const [survivor, gone] = editor.spares("fact").filter(({ type, keys }) => type.kind === "int" && keys.length === 0);
  discard(editor, gone);
  absorb(editor, survivor.name, gone.name);
  return [survivor, gone].map(({ name }, index) => ({ set: name, value: index + 1 }));
}

function mergeTags(editor) {
  const [survivor, gone] = editor.spares("tag");
  const actors = editor.used("actor");
  discard(editor, gone);
  absorb(editor, survivor.name, gone.name);
  return [survivor, gone].map(({ name }, index) => ({ tag: name, actor: actors[index].name }));
}

function mergeFields(editor) {
  const [{ type }] = editor.spares("record");
  const [survivor, gone] = type.fields;
  const stat = editor.spares("stat", "fact").find((each) => (each.type.of ?? each.type) === type);
  const record = { ...emptyValue(type), [survivor.name]: 1, [gone.name]: 2 };
  const line = { ...placeOf(editor, stat), value: stat.type.of ? [record] : record };
  type.fields = type.fields.filter((field) => field !== gone);
  absorb(editor, survivor.name, gone.name);
  return [line];
}

function mergeActors(editor) {
  const [gone] = editor.spares("actor");
  discard(editor, gone);
  absorb(editor, editor.pick(editor.used("actor")).name, gone.name);
  return [];
}

export const MERGES = [mergeMembers, mergeMembers, mergeFacts, mergeTags, mergeFields, mergeActors];
