// Lets typed bindings play a pack that has gained content, by rewriting their packed calls and its replies by name.

import { badComponent, TagalongError } from "./error.js";
import { type EnumType, Fit, type Match, type Names, type RecordType, type Type } from "./fit.js";
import type { Manifest } from "./manifest.js";

const PREVIEW = -1;
const ADVANCE = -2;
const QUERY = -3;
const GET = -4;
const SET = -5;
const TAG = -6;
const UNTAG = -7;
const SPAWN = -8;
const DESPAWN = -9;
const ACTOR_ID = -10;
const ACTOR_NAME = -11;
const FAILED = -1;
const BYTES_PER_NUMBER = 6;
const HASH_LENGTH = 16;

/** An id that the pack refuses, so that only the call that holds it fails. */
const NO_SUCH_ID = -1;

const ACTOR: Type = { kind: "actor" };
const OPTIONAL_ACTOR: Type = { kind: "optional", inner: ACTOR };
const TEXT: Type = { kind: "text" };

export type Numbers = Float64Array | readonly number[];

/** The type of a call's answer in the pack and in the bindings, or null if it gives outcomes. */
type Gives = [Type, Type] | null;

/** For typed bindings: the names and types that their ids stand for. */
export class PackInterface {
  /** That of the manifest that they were generated from. */
  readonly hash: string;
  readonly #description: string;
  readonly #fits = new WeakMap<Manifest, Fit>();
  readonly #unknownNames: string[] = [];
  readonly #unknownNumbers = new Map<string, number>();

  /** Takes the hash, a space, and the manifest's names and types as JSON. */
  constructor(description: string) {
    // Every call compares it, which is slower for a slice of a long string than for a copy.
    this.hash = Array.from(description.slice(0, HASH_LENGTH)).join("");
    this.#description = description;
  }

  /** Throws `wrong-pack` unless the pack has all that the bindings use. */
  check(manifest: Manifest): void {
    if (manifest.hash !== this.hash) this.#fit(manifest);
  }

  /** A member that the bindings lack travels as this number plus that of the members that they know. */
  unknownNumber(name: string): number {
    const number = this.#unknownNumbers.get(name) ?? this.#unknownNames.push(name) - 1;
    this.#unknownNumbers.set(name, number);
    return number;
  }

  unknownName(number: number): string | undefined {
    return this.#unknownNames[number];
  }

  /** Gives `run` the calls in the pack's ids, and gives its reply in the bindings'. */
  translated(manifest: Manifest, calls: Numbers, run: (calls: Numbers) => Float64Array): Float64Array {
    const fit = this.#fit(manifest);
    const request = new Translator(this, fit, calls, true);
    const gives = request.calls();
    const reply = new Translator(this, fit, run(request.to), false);
    for (const answer of gives) reply.result(answer);
    return new Float64Array(reply.to);
  }

  #fit(manifest: Manifest): Fit {
    let fit = this.#fits.get(manifest);
    if (!fit) {
      fit = new Fit(JSON.parse(this.#description.slice(HASH_LENGTH)) as Names, manifest);
      this.#fits.set(manifest, fit);
    }
    return fit;
  }
}

class Translator {
  readonly to: number[] = [];
  readonly #bindings: PackInterface;
  readonly #fit: Fit;
  readonly #from: Numbers;
  readonly #isToPack: boolean;
  #at = 0;

  constructor(bindings: PackInterface, fit: Fit, from: Numbers, isToPack: boolean) {
    this.#bindings = bindings;
    this.#fit = fit;
    this.#from = from;
    this.#isToPack = isToPack;
  }

  calls(): Gives[] {
    const gives = [];
    while (this.#at < this.#from.length) gives.push(this.#call());
    return gives;
  }

  result(gives: Gives): void {
    const header = this.to.length;
    const length = this.#copy();
    if (length === FAILED) {
      this.#value(TEXT);
      this.#value(TEXT);
      return;
    }
    const end = this.#at + length;
    if (gives) this.#value(...gives);
    else while (this.#at < end) this.#outcome();
    this.to[header] = this.to.length - header - 1;
  }

  #call(): Gives {
    const fit = this.#fit;
    const code = (this.#from[this.#at] ?? 0) >= 0 ? null : this.#copy();
    switch (code) {
      case null:
      case PREVIEW:
        this.#listed(fit.events);
        return null;
      case QUERY:
      case GET: {
        const { known, own } = this.#listed(code === GET ? fit.state : fit.queries);
        return [own.gives, known.gives];
      }
      case SET:
        this.#set(true);
        return null;
      case ADVANCE:
        this.#copy();
        return null;
      case TAG:
      case UNTAG:
        this.#value(fit.known.tag, fit.own.tag);
        this.#actor();
        return null;
      case SPAWN:
        this.#value(TEXT);
        this.#value(OPTIONAL_ACTOR);
        for (let stats = this.#copyCount(); stats > 0; stats--) this.#set(false);
        for (let tags = this.#copyCount(); tags > 0; tags--) this.#value(fit.known.tag, fit.own.tag);
        return null;
      case DESPAWN:
        this.#actor();
        return null;
      case ACTOR_ID:
        this.#value(TEXT);
        return [ACTOR, ACTOR];
      case ACTOR_NAME:
        this.#actor();
        return [TEXT, TEXT];
      default:
        throw this.#malformed();
    }
  }

  /** An id, and the arguments that follow it. */
  #listed(among: Match[], namesItsActor = true): Match {
    const match = among[this.#take()];
    if (!match) throw this.#malformed();
    this.to.push(match.own.id);
    if (namesItsActor && match.known.hasAnActor) this.#actor();
    this.#record(match.known.fields, match.own.fields);
    return match;
  }

  #set(namesItsActor: boolean): void {
    const { known, own } = this.#listed(this.#fit.state, namesItsActor);
    this.#value(known.gives, own.gives);
  }

  /** One that the bindings lack has the id after their last, and then its name. */
  #outcome(): void {
    const own = this.#fit.own.outcomes[this.#take()];
    if (!own) throw this.#malformed();
    const known = this.#fit.outcomes.get(own.id);
    if (known) {
      this.to.push(known.id);
      this.#record(own.fields, known.fields);
      return;
    }
    const name = new TextEncoder().encode(own.name);
    this.to.push(this.#fit.known.outcomes.length, name.length);
    for (let at = 0; at < name.length; at += BYTES_PER_NUMBER) {
      this.to.push(name.subarray(at, at + BYTES_PER_NUMBER).reduceRight((sum, byte) => sum * 256 + byte, 0));
    }
    this.#skip(own.fields);
  }

  #value(from: Type, to = from): void {
    if (from.kind === "actor") this.#actor();
    else if (from.kind === "enum" && to.kind === "enum") this.#member(from, to);
    else if (from.kind === "record" && to.kind === "record") this.#record(from, to);
    else if (from.kind === "list" && to.kind === "list") {
      for (let count = this.#copyCount(); count > 0; count--) this.#value(from.inner, to.inner);
    } else if (from.kind === "optional" && to.kind === "optional") {
      const isNone = Number.isNaN(this.#from[this.#at]);
      if (isNone || from.inner.kind === "record") this.#copy();
      if (!isNone) this.#value(from.inner, to.inner);
    } else if (from.kind === "text") {
      for (let bytes = this.#copyCount(); bytes > 0; bytes -= BYTES_PER_NUMBER) this.#copy();
    } else this.#copy();
  }

  /** To the bindings, an actor whom they do not declare has the pack's id plus the number that they do. */
  #actor(): void {
    const { ownActors, knownActors } = this.#fit;
    const id = this.#take();
    if (!Number.isInteger(id) || id < 0) this.to.push(NO_SUCH_ID);
    else if (this.#isToPack) this.to.push(ownActors[id] ?? id - ownActors.length);
    else this.to.push(knownActors[id] ?? id + ownActors.length);
  }

  #member(from: EnumType, to: EnumType): void {
    const id = this.#take();
    const name = from.members[id] ?? this.#bindings.unknownName(id - from.members.length);
    if (name === undefined) this.to.push(NO_SUCH_ID);
    else if (this.#isToPack) this.to.push(to.positions.get(name) ?? NO_SUCH_ID);
    else this.to.push(to.positions.get(name) ?? to.members.length + this.#bindings.unknownNumber(name));
  }

  #record(from: RecordType, to: RecordType): void {
    const starts = new Map<string, number>();
    for (const [name, type] of from.fields) {
      starts.set(name, this.#at);
      this.#skip(type);
    }
    const end = this.#at;
    for (const [name, type] of to.fields) {
      const given = from.fields.get(name);
      this.#at = starts.get(name) ?? end;
      if (given) this.#value(given, type);
      else this.#startingValue(type);
    }
    this.#at = end;
  }

  /** For a field that the pack has gained. */
  #startingValue(type: Type): void {
    if (type.kind === "record") for (const field of type.fields.values()) this.#startingValue(field);
    else this.to.push(type.kind === "optional" ? NaN : type.kind === "actor" ? NO_SUCH_ID : 0);
  }

  #skip(type: Type): void {
    if (type.kind === "record") for (const field of type.fields.values()) this.#skip(field);
    else if (type.kind === "list") for (let count = this.#count(); count > 0; count--) this.#skip(type.inner);
    else if (type.kind === "text") for (let bytes = this.#count(); bytes > 0; bytes -= BYTES_PER_NUMBER) this.#take();
    else if (type.kind === "optional" && !Number.isNaN(this.#from[this.#at])) {
      if (type.inner.kind === "record") this.#take();
      this.#skip(type.inner);
    } else this.#take();
  }

  #take(): number {
    const number = this.#from[this.#at++];
    if (number === undefined) throw this.#malformed();
    return number;
  }

  #count(): number {
    const count = this.#take();
    if (!Number.isInteger(count) || count < 0) throw this.#malformed();
    return count;
  }

  #copy(): number {
    const number = this.#take();
    this.to.push(number);
    return number;
  }

  #copyCount(): number {
    const count = this.#count();
    this.to.push(count);
    return count;
  }

  #malformed(): TagalongError {
    if (this.#isToPack) return new TagalongError("malformed-buffer", "these packed calls do not fit the bindings' pack");
    return badComponent("the component returned a malformed result");
  }
}
