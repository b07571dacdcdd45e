import { nodesOf } from "./tree.js";

/** Brings the enums that the compiler makes of tags, abilities and unlocks into line with the declarations. */
export function refreshMadeEnums(declarations) {
  const namesOf = (wanted) => declarations.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  const members = { tag: [...namesOf("tag"), ...namesOf("ability")], ability: namesOf("ability"), unlock: namesOf("unlock") };
  for (const node of nodesOf(declarations)) {
    if (node.kind === "enum" && node.members && node.name in members) node.members = members[node.name];
  }
}
