// Whether a pack still has all that typed bindings use, and where it keeps each thing.

import { badComponent, TagalongError } from "./error.js";
import type { Field, Manifest, Signature, State } from "./manifest.js";

/** The part of a manifest that bindings carry. */
export type Names = Pick<Manifest, "enums" | "records" | "actors" | "state" | "events" | "outcomes" | "queries">;

export interface EnumType {
  kind: "enum";
  name: string;
  members: string[];
  positions: Map<string, number>;
}

export interface RecordType {
  kind: "record";
  fields: Map<string, Type>;
}

export type Type =
  | EnumType
  | RecordType
  | { kind: "optional" | "list"; inner: Type }
  | { kind: "bool" | "int" | "number" | "text" | "actor" };

/** An event, query, outcome, stat or fact, as one side has it. A stat's or fact's fields are its keys. */
export interface Entry {
  id: number;
  name: string;
  /** For a refusal, as in "the event `greet`". */
  title: string;
  fields: RecordType;
  gives: Type;
  hasAnActor: boolean;
}

export interface Match {
  known: Entry;
  own: Entry;
}

/** How many things a refusal names. */
const MOST_NAMED = 10;

const positions = (names: string[]) => new Map(names.map((name, position) => [name, position]));

/** The names of the bindings or of the pack, with their types resolved. */
class Side {
  readonly actors: string[];
  readonly tag: Type;
  readonly state: Entry[];
  readonly events: Entry[];
  readonly queries: Entry[];
  readonly outcomes: Entry[];
  readonly #records: Map<string, Signature>;
  readonly #types = new Map<string, Type>([
    ...(["bool", "int", "number", "text", "actor"] as const).map((kind) => [kind, { kind }] as const),
    ["nothing", { kind: "int" }],
    ["none", { kind: "optional", inner: { kind: "int" } }],
  ]);

  constructor(names: Names) {
    for (const { name, members } of names.enums) {
      this.#types.set(name, { kind: "enum", name, members, positions: positions(members) });
    }
    this.#records = new Map(names.records.map((record) => [record.name, record]));
    this.actors = names.actors.map((actor) => actor.name);
    this.tag = this.#type("tag");
    this.state = names.state.map((state, id) => this.#place(state, id));
    this.events = names.events.map((event, id) => this.#entry("event", event, id));
    this.queries = names.queries.map((query, id) => this.#entry("query", query, id));
    this.outcomes = names.outcomes.map((outcome, id) => this.#entry("outcome", outcome, id));
  }

  #place({ name, kind, type, keys = [] }: State, id: number): Entry {
    const fields = keys.map((key, index) => ({ name: String(index), type: key }));
    return this.#entry(kind, { name, fields, gives: type }, id);
  }

  #entry(word: string, { name, fields, gives = "bool" }: Signature, id: number): Entry {
    const title = `the ${word} \`${name}\``;
    return { id, name, title, fields: this.#record(fields), gives: this.#type(gives), hasAnActor: word === "stat" };
  }

  #record(fields: Field[] = []): RecordType {
    return { kind: "record", fields: new Map(fields.map(({ name, type }) => [name, this.#type(type)])) };
  }

  #type(written: string): Type {
    if (written.endsWith("?")) return { kind: "optional", inner: this.#type(written.slice(0, -1)) };
    if (written.endsWith("...")) return { kind: "list", inner: this.#type(written.slice(0, -3)) };
    const record = this.#records.get(written);
    // Each is resolved once, so one that holds itself is not defined.
    if (this.#records.delete(written)) this.#types.set(written, this.#record(record?.fields));
    const type = this.#types.get(written);
    if (!type) throw badComponent(`the manifest does not define the type \`${written}\``);
    return type;
  }
}

export class Fit {
  /** The bindings' side. */
  readonly known: Side;
  /** The pack's side. */
  readonly own: Side;
  /** For each actor that one side declares, the other's id. */
  readonly ownActors: (number | undefined)[];
  readonly knownActors: (number | undefined)[];
  /** By the bindings' ids. */
  readonly state: Match[];
  readonly events: Match[];
  readonly queries: Match[];
  /** The bindings' outcomes, by the pack's ids. */
  readonly outcomes: Map<number, Entry>;
  readonly #lacking = new Set<string>();

  /** Throws `wrong-pack`, naming what the pack lacks. */
  constructor(bindings: Names, pack: Names) {
    const [known, own] = [new Side(bindings), new Side(pack)];
    const [knownIds, ownIds] = [positions(known.actors), positions(own.actors)];
    this.known = known;
    this.own = own;
    this.ownActors = known.actors.map((name) => ownIds.get(name));
    this.knownActors = own.actors.map((name) => knownIds.get(name));
    for (const name of known.actors) if (!ownIds.has(name)) this.#lacking.add(`the actor \`${name}\``);
    this.#isSame(known.tag, own.tag, true);
    this.state = this.#matched(known.state, own.state, true);
    // The bindings can write it too.
    for (const place of this.state) this.#isSame(place.known.gives, place.own.gives, true);
    this.events = this.#matched(known.events, own.events, true);
    this.queries = this.#matched(known.queries, own.queries, true);
    const outcomes = this.#matched(known.outcomes, own.outcomes, false);
    this.outcomes = new Map(outcomes.map((match) => [match.own.id, match.known]));
    if (this.#lacking.size > 0) throw this.#refusal();
  }

  #refusal(): TagalongError {
    const named = [...this.#lacking].slice(0, MOST_NAMED);
    if (this.#lacking.size > MOST_NAMED) named.push(`and ${String(this.#lacking.size - MOST_NAMED)} more`);
    const message = `the pack lacks what these bindings use: ${named.join(", ")}; run \`tagalong bindings\` again`;
    return new TagalongError("wrong-pack", message);
  }

  #matched(wanted: Entry[], all: Entry[], isSent: boolean): Match[] {
    const byTitle = new Map(all.map((entry) => [entry.title, entry]));
    const matches = wanted.flatMap((known) => {
      const own = byTitle.get(known.title);
      if (!own) this.#lacking.add(known.title);
      return own ? [{ known, own }] : [];
    });
    for (const { known, own } of matches) {
      const isGiven = ([name, type]: [string, Type]) => type.kind === "optional" || known.fields.fields.has(name);
      const hasAll = !isSent || [...own.fields.fields].every(isGiven);
      if (!(hasAll && this.#isSame(known.fields, own.fields, isSent) && this.#isSame(known.gives, own.gives, false))) {
        this.#lacking.add(`${known.title} with the same types`);
      }
    }
    return matches;
  }

  /** A record may have gained fields, and an enum members. It may have lost members only if they are never sent. */
  #isSame(known: Type, own: Type | undefined, isSent: boolean): boolean {
    if (known.kind !== own?.kind) return false;
    if (known.kind === "enum" && own.kind === "enum") {
      if (known.name !== own.name) return false;
      for (const member of isSent ? known.members : []) {
        if (!own.positions.has(member)) this.#lacking.add(`the member \`${known.name}::${member}\``);
      }
    }
    if (known.kind === "record" && own.kind === "record") {
      return [...known.fields].every(([name, type]) => this.#isSame(type, own.fields.get(name), isSent));
    }
    return "inner" in known && "inner" in own ? this.#isSame(known.inner, own.inner, isSent) : true;
  }
}
