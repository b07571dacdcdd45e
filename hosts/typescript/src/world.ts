import { badArgument, TagalongError } from "./error.js";
import type { Instance } from "./instance.js";
import type { PackInterface } from "./interface.js";
import type { Manifest } from "./manifest.js";
import type { Memory } from "./memory.js";
import type { Pack } from "./pack.js";
import { play } from "./script.js";
import { flatArguments, flatValue, list, optionalText, options, text, unsigned } from "./values.js";
import type { Args, Input, Outcome, Value } from "./values.js";

/** Whose stat, and under which keys. A fact has no actor. */
export interface Place {
  actor?: string | undefined;
  /** Names of actors or enum members, or ints. */
  key?: readonly Input[] | undefined;
}

export interface NewActor {
  /** Another actor, whose stats and tags it starts with. */
  like?: string | undefined;
  /** A keyed stat is an object of its keys. */
  stats?: Args | undefined;
  tags?: readonly string[] | undefined;
}

const SAVE_BYTES = 256 << 20;
const LARGEST_SEED = 2n ** 64n - 1n;
const MOST_TICKS = 2n ** 63n - 1n;

const nothing = () => undefined;
const outcomes = (memory: Memory, at: number) => memory.readOutcomes(at);
const answer = (memory: Memory, at: number) => memory.readAnswer(at);

const isNumbers = (value: unknown) =>
  value instanceof Float64Array || (Array.isArray(value) && value.every((item) => typeof item === "number"));

function saveWriter(save: Uint8Array | ArrayBuffer): (memory: Memory) => number[] {
  const bytes: unknown = save instanceof ArrayBuffer ? new Uint8Array(save) : save;
  if (!(bytes instanceof Uint8Array)) throw badArgument("a save is a Uint8Array or an ArrayBuffer");
  if (bytes.length > SAVE_BYTES) throw new TagalongError("limit", "the save is larger than 256 MiB");
  return (memory) => memory.writeBytes(bytes);
}

function placeWriter(name: string, place: Place): (memory: Memory) => number[] {
  text(name, "a stat's or fact's name");
  const given = options(place, ["actor", "key"]);
  const actor = optionalText(given.actor, "`actor`");
  const keys = list(given.key ?? [], "`key`").map((key) => flatValue(key)[0]);
  return (memory) => [...memory.writeText(name), ...memory.writeOptionalText(actor), ...memory.writeValues(keys)];
}

/** One running game, made by `Pack.world`. A call that fails throws a `TagalongError` and changes nothing. */
export class World {
  #pack: Pack;
  #instance: Instance;
  /** The tag that the host asked for, to ask for again after a reload. */
  #language = "";

  constructor(pack: Pack, instance: Instance, seed: number | bigint) {
    this.#pack = pack;
    this.#instance = instance;
    this.restart(seed);
  }

  get pack(): Pack {
    return this.#pack;
  }

  get manifest(): Manifest {
    return this.#pack.manifest;
  }

  /** Begins a new game in the same instance. */
  restart(seed: number | bigint = 0): void {
    const bits = unsigned(seed, "the seed");
    if (bits > LARGEST_SEED) throw badArgument("the seed must fit in 64 bits");
    this.#instance.attempt("start", () => [bits], nothing);
  }

  /** Plays an event or action. A guard's refusal is the outcome `refused`, not an error. */
  send(event: string, args?: Args): Outcome[] {
    return this.#invoke("send", event, args, outcomes);
  }

  /** What `send` would give, changing nothing. */
  preview(event: string, args?: Args): Outcome[] {
    return this.#invoke("preview", event, args, outcomes);
  }

  /** Lets time pass, running `every` rules and schedules. */
  advance(ticks: number | bigint): Outcome[] {
    const count = unsigned(ticks, "`ticks`");
    return this.#instance.attempt("advance", () => [count < MOST_TICKS ? count : MOST_TICKS], outcomes);
  }

  /** Evaluates a `def`, a `value` or a built-in query. */
  query(name: string, args?: Args): Value {
    return this.#invoke("query", name, args, answer);
  }

  /** Reads an actor's stat, or a fact if there is no actor. */
  get(name: string, place: Place = {}): Value {
    return this.#instance.attempt("get", placeWriter(name, place), answer);
  }

  /** Writes an actor's stat, or a fact if there is no actor. */
  set(name: string, value: Input, place: Place = {}): Outcome[] {
    const writePlace = placeWriter(name, place);
    const fields = flatValue(value);
    return this.#instance.attempt("set", (memory) => [...writePlace(memory), ...memory.writeFields(fields)], outcomes);
  }

  spawn(name: string, actor: NewActor = {}): Outcome[] {
    text(name, "an actor's name");
    const given = options(actor, ["like", "stats", "tags"]);
    const like = optionalText(given.like, "`like`");
    const stats = flatArguments(given.stats);
    const tags = list(given.tags ?? [], "`tags`").map((tag) => text(tag, "a tag"));
    const write = (memory: Memory) => [
      ...memory.writeText(name),
      ...memory.writeOptionalText(like),
      ...memory.writeFields(stats),
      ...memory.writeTexts(tags),
    ];
    return this.#instance.attempt("spawn", write, outcomes);
  }

  /** Removes a spawned actor and every reference to it. */
  despawn(actor: string): Outcome[] {
    text(actor, "an actor's name");
    return this.#instance.attempt("despawn", (memory) => memory.writeText(actor), outcomes);
  }

  tag(actor: string, tag: string): Outcome[] {
    return this.#retag("tag", actor, tag);
  }

  untag(actor: string, tag: string): Outcome[] {
    return this.#retag("untag", actor, tag);
  }

  /** Those with a tag, in the order they joined; with none, every actor, oldest first. */
  actors(tag?: string): string[] {
    const name = optionalText(tag, "a tag");
    return this.#instance.attempt(
      "actors",
      (memory) => memory.writeOptionalText(name),
      (memory, at) => memory.readTexts(at),
    );
  }

  /**
   * Gives text in this language from now on: one of the manifest's `languages`, `pseudo`, or "" for the source as
   * written. It is no part of the state, and outlasts `load`, `restart` and `reload`.
   */
  setLanguage(tag: string): void {
    this.query("language.choose", { tag: text(tag, "a language") });
    this.#language = tag;
  }

  /** Makes many calls at once through the packed interface. The reply is a copy, and stays valid. */
  run(calls: Float64Array | readonly number[]): Float64Array {
    if (!isNumbers(calls)) throw badArgument("packed calls are a Float64Array or an array of numbers");
    return this.#instance.attempt(
      "run",
      (memory) => memory.writeNumbers(calls),
      (memory, at) => memory.readNumbers(at),
    );
  }

  /** For typed bindings: `run`, with the ids of the pack that they were generated for. */
  runAs(bindings: PackInterface, calls: Float64Array | readonly number[]): Float64Array {
    if (this.manifest.hash === bindings.hash) return this.run(calls);
    return bindings.translated(this.manifest, calls, (translated) => this.run(translated));
  }

  /** The whole state, keyed by name so that it outlives edits to the rules. */
  save(): Uint8Array {
    return this.#instance.call(
      "save",
      () => [],
      (memory, at) => memory.readBytes(at),
    );
  }

  /** A save that is refused leaves the world as it was. */
  load(save: Uint8Array | ArrayBuffer): void {
    this.#instance.attempt("load", saveWriter(save), nothing);
  }

  /** Loads a save that `load` refuses with `missing-add-on`. Gives what went, such as `actor nyx::nyx`. */
  loadDroppingMissing(save: Uint8Array | ArrayBuffer): string[] {
    if (this.#instance.has("load-dropping-missing")) {
      return this.#instance.attempt("load-dropping-missing", saveWriter(save), (memory, at) => memory.readTexts(at));
    }
    this.load(save);
    return [];
  }

  /** A hash of the whole state, equal on every host that made the same calls. */
  digest(): bigint {
    return this.#instance.digest();
  }

  /** Goes on under other rules, as if saved and loaded. If they cannot take the state, the old rules stay. */
  reload(pack: Pack): void {
    const successor = pack.world();
    if (this.#language) successor.#preferLanguage(this.#language);
    successor.load(this.save());
    this.#pack = pack;
    this.#instance = successor.#instance;
  }

  /**
   * Plays one line of a script, and gives the line that `tagalong run --format json` prints. A failure is an `error`
   * line, not an exception. A `lineNumber` is named in the complaint about a line that is not a call.
   */
  play(line: string, lineNumber?: number): string {
    return play(this, line, lineNumber);
  }

  /** Plays each line that is not blank. */
  playScript(script: string): string[] {
    const lines = script.replace(/^\ufeff/, "").split("\n");
    return lines.flatMap((line, index) => (line.trim() ? [this.play(line, index + 1)] : []));
  }

  /** Rules that lack the language give their source text. */
  #preferLanguage(tag: string): void {
    try {
      this.setLanguage(tag);
    } catch (error) {
      if (!(error instanceof TagalongError && error.code === "unknown-language")) throw error;
    }
  }

  #invoke<T>(verb: "send" | "preview" | "query", name: string, args: unknown, read: (memory: Memory, at: number) => T) {
    text(name, "an event's or query's name");
    const fields = flatArguments(args);
    const write = (memory: Memory) => {
      const title = memory.writeText(name);
      const given = memory.writeFields(fields);
      return [title[0], title[1], given[0], given[1]];
    };
    return this.#instance.attempt(verb, write, read);
  }

  #retag(verb: "tag" | "untag", actor: string, tag: string): Outcome[] {
    text(actor, "an actor's name");
    text(tag, "a tag");
    return this.#instance.attempt(verb, (memory) => [...memory.writeText(tag), ...memory.writeText(actor)], outcomes);
  }
}
