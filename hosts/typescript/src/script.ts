// Calls as JSON objects, one to a line: what `tagalong run` plays.

import { messageOf, TagalongError } from "./error.js";
import { isRecord, type Args, type Input, type Outcome, type Value } from "./values.js";
import type { Place, World } from "./world.js";

type Call = (world: World) => { outcomes: Outcome[] } | { value: Value };

const BAD_LINE = "bad-script-line";

const badLine = (message: string) => new TagalongError(BAD_LINE, message);

function describe(value: unknown): string {
  if (typeof value === "number") return `${Number.isInteger(value) ? "integer" : "floating point"} \`${String(value)}\``;
  if (typeof value === "boolean") return `boolean \`${String(value)}\``;
  if (typeof value === "string") return `string ${JSON.stringify(value)}`;
  return value === null ? "null" : Array.isArray(value) ? "sequence" : "map";
}

/** The types that a line's keys take, as the command line names them. */
interface Types {
  "a string": string;
  "a boolean": boolean;
  "a sequence": Input[];
  "a map": Args;
  f64: number;
}

const TESTS: Record<keyof Types, (value: unknown) => boolean> = {
  "a string": (value) => typeof value === "string",
  "a boolean": (value) => typeof value === "boolean",
  "a sequence": Array.isArray,
  "a map": isRecord,
  f64: (value) => typeof value === "number",
};

function typed<T extends keyof Types>(key: string, value: unknown, type: T): Types[T] {
  if (!TESTS[type](value)) throw badLine(`\`${key}\`: invalid type: ${describe(value)}, expected ${type}`);
  return value as Types[T];
}

/** A line's keys, each taken once. */
class Keys extends Map<string, unknown> {
  take(key: string): unknown {
    const value = this.get(key);
    this.delete(key);
    return value;
  }

  optional<T extends keyof Types>(key: string, type: T): Types[T] | undefined {
    const value = this.take(key);
    return value === undefined || value === null ? undefined : typed(key, value, type);
  }

  name(key: string): string {
    const name = this.optional(key, "a string");
    if (name === undefined) throw badLine(`this line needs a name as its \`${key}\``);
    return name;
  }

  place(): Place {
    return { actor: this.optional("actor", "a string"), key: this.optional("key", "a sequence") };
  }
}

const toHex = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

function fromHex(hex: string): Uint8Array {
  if (hex.length % 2 || /[^0-9a-f]/i.test(hex)) throw badLine("`load` takes a save as hexadecimal text");
  return new Uint8Array(hex.length / 2).map((_, index) => parseInt(hex.slice(2 * index, 2 * index + 2), 16));
}

const playing = (verb: "send" | "preview") => (keys: Keys) => {
  const [event, args] = [keys.name(verb), keys.optional("args", "a map")];
  return (world: World) => ({ outcomes: world[verb](event, args) });
};

const tagging = (verb: "tag" | "untag") => (keys: Keys) => {
  const [tag, actor] = [keys.name(verb), keys.name("actor")];
  return (world: World) => ({ outcomes: world[verb](actor, tag) });
};

/** A line's verb is the first of these that it has. */
const VERBS: Record<string, (keys: Keys) => Call> = {
  send: playing("send"),
  preview: playing("preview"),
  query(keys) {
    const [name, args] = [keys.name("query"), keys.optional("args", "a map")];
    return (world) => ({ value: world.query(name, args) });
  },
  advance(keys) {
    const ticks = keys.take("advance");
    if (typeof ticks !== "number" || !Number.isInteger(ticks) || ticks < 0) {
      throw badLine("`advance` takes a whole number of ticks, 0 or more");
    }
    return (world) => ({ outcomes: world.advance(ticks) });
  },
  get(keys) {
    const [name, place] = [keys.name("get"), keys.place()];
    return (world) => ({ value: world.get(name, place) });
  },
  set(keys) {
    const [name, place, value] = [keys.name("set"), keys.place(), keys.take("value")];
    if (value === undefined) throw badLine("`set` needs a `value`");
    return (world) => ({ outcomes: world.set(name, value as Input, place) });
  },
  spawn(keys) {
    const name = keys.name("spawn");
    const actor = {
      like: keys.optional("like", "a string"),
      stats: keys.optional("stats", "a map"),
      tags: keys.optional("tags", "a sequence")?.map((tag) => typed("tags", tag, "a string")),
    };
    return (world) => ({ outcomes: world.spawn(name, actor) });
  },
  despawn(keys) {
    const actor = keys.name("despawn");
    return (world) => ({ outcomes: world.despawn(actor) });
  },
  tag: tagging("tag"),
  untag: tagging("untag"),
  actors(keys) {
    const tag = keys.optional("actors", "a string");
    return (world) => ({ value: world.actors(tag) });
  },
  digest(keys) {
    keys.optional("digest", "a boolean");
    return (world) => ({ value: world.digest().toString(16).padStart(16, "0") });
  },
  save(keys) {
    keys.optional("save", "a boolean");
    return (world) => ({ value: toHex(world.save()) });
  },
  load(keys) {
    const save = fromHex(keys.name("load"));
    if (keys.optional("drop-missing", "a boolean")) return (world) => ({ value: world.loadDroppingMissing(save) });
    return (world) => {
      world.load(save);
      return { outcomes: [] };
    };
  },
  start(keys) {
    const seed = keys.take("start") ?? 0;
    // `JSON.parse` has already rounded a larger one.
    if (typeof seed !== "number" || !Number.isSafeInteger(seed) || seed < 0) {
      throw badLine("`start` takes a whole number, 0 or more and below 2^53");
    }
    return (world) => {
      world.restart(seed);
      return { outcomes: [] };
    };
  },
  run(keys) {
    const calls = (keys.optional("run", "a sequence") ?? []).map((item) => typed("run", item ?? NaN, "f64"));
    return (world) => ({ value: Array.from(world.run(calls)) });
  },
  language(keys) {
    const tag = keys.name("language");
    return (world) => {
      world.setLanguage(tag);
      return { outcomes: [] };
    };
  },
};

/** `JSON.parse` lets through two things that the command line refuses. */
function strictly(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error("number out of range");
  if (!key.isWellFormed() || (typeof value === "string" && !value.isWellFormed())) throw new Error("lone surrogate");
  return value;
}

function parse(line: string): Call {
  let object: unknown;
  try {
    object = JSON.parse(line, strictly);
  } catch (error) {
    throw badLine(`this line is not JSON: ${messageOf(error)}`);
  }
  if (!isRecord(object)) throw badLine('a line is an object, such as {"send": "EVENT"}');
  const keys = new Keys(Object.entries(object));
  const [verb, read] = Object.entries(VERBS).find(([name]) => keys.has(name)) ?? [];
  const call = read?.(keys);
  const [stray] = keys.keys();
  if (!verb || !call) {
    const found = stray === undefined ? "" : `, not \`${stray}\``;
    throw badLine(`a line needs one of ${Object.keys(VERBS).join(", ")}${found}`);
  }
  if (stray !== undefined) throw badLine(`\`${verb}\` takes no \`${stray}\``);
  return call;
}

export function play(world: World, line: string, lineNumber?: number): string {
  try {
    return JSON.stringify(parse(line)(world));
  } catch (error) {
    if (!(error instanceof TagalongError)) throw error;
    const where = error.code === BAD_LINE && lineNumber !== undefined ? `line ${String(lineNumber)}: ` : "";
    return JSON.stringify({ error: { code: error.code, message: where + error.message } });
  }
}
