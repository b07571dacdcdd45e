import { withReplies } from "./barks.js";

/** The things in a declaration that can carry a `was`, the declaration among them. */
export function renamableParts(declaration) {
  const { kind, type, params, guards = [], options = [], lines = [], rows } = declaration;
  return [
    ...(declaration.implied || kind === "retired" ? [] : [declaration]),
    ...(kind === "record" ? type.fields : []),
    ...(["event", "action", "routine", "barks"].includes(kind) ? params.filter(({ name }) => name !== "self") : []),
    ...withReplies(lines),
    ...guards.filter(({ op }) => op === "require"),
    ...options.flatMap((option) => [option, ...option.considerations]),
    ...(kind === "reactions" ? rows.filter(({ implies }) => implies) : []),
  ].filter(nameOf);
}

export const nameOf = (part) => part.name ?? part.id ?? part.reason ?? part.key;

/** What a pack says with `was`. No generated name stands for two things, so one table serves every name space. */
export class FormerNames {
  #oldest = new Map();
  #current = new Map();

  constructor({ declarations }) {
    const ofParts = declarations.flatMap(renamableParts).map((part) => [nameOf(part), part.was ?? []]);
    const ofMembers = declarations.flatMap(({ membersWere = {} }) => Object.entries(membersWere));
    for (const [name, formerNames] of [...ofParts, ...ofMembers]) {
      if (formerNames.length > 0) this.#oldest.set(name, formerNames[0]);
      for (const former of formerNames) this.#current.set(former, name);
    }
  }

  /** Both of these take a name, or a phrase with names in it such as `event greet`. */
  oldest(phrase) {
    return phrase.replace(/\S+/g, (word) => this.#oldest.get(word) ?? word);
  }

  current(phrase) {
    return phrase.replace(/\S+/g, (word) => this.#current.get(word) ?? word);
  }
}
