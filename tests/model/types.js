// The language's types. Two types are the same if their names are.
// Values are JSON as a host sees it, and are never changed in place.

const simple = (name) => ({ kind: name, name });

export const BOOL = simple("bool");
export const INT = simple("int");
export const NUMBER = simple("number");
export const TEXT = simple("text");
export const ACTOR = simple("actor");

export const enumOf = (name, members) => ({ kind: "enum", name, members });
export const recordOf = (name, fields) => ({ kind: "record", name, fields });
export const optional = (of) => ({ kind: "optional", name: `${of.name}?`, of });
export const listOf = (of) => ({ kind: "list", name: `${of.name}...`, of });

export const same = (a, b) => a.name === b.name;
export const isNumeric = (type) => type.kind === "int" || type.kind === "number";
export const isSparse = (stat) => stat.keys.some((key) => key.kind !== "enum");
export const hasComputedBound = ({ min, max }) => [min, max].some((bound) => bound !== undefined && bound.op !== "literal");

/** What a stat of this type holds without `default=`; undefined if the type has nothing to offer. */
export function emptyValue(type) {
  if (type.kind !== "record") return { bool: false, int: 0, number: 0, text: "", optional: null, list: [] }[type.kind];
  const fields = type.fields.map((field) => [field.name, field.start ?? emptyValue(field.type)]);
  return fields.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(fields);
}
