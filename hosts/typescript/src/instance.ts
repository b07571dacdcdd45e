// One instance of the core module, and the steps that every call into it shares.

import { badComponent, messageOf, TagalongError } from "./error.js";
import { Memory, type Realloc } from "./memory.js";

const FUNCTIONS = {
  game: ["manifest", "start", "save", "load", "load-dropping-missing"],
  named: ["send", "preview", "advance", "query", "get", "set", "spawn", "despawn", "tag", "untag", "actors"],
  packed: ["run"],
} as const;

/** A pack from a compiler that had no add-ons lacks this one. */
const OPTIONAL = "load-dropping-missing";

type Name = (typeof FUNCTIONS)[keyof typeof FUNCTIONS][number];
type Parameters = (number | bigint)[];

interface Export {
  call: (...parameters: Parameters) => number;
  /** Frees the result. `run` needs none. */
  release: ((result: number) => void) | null;
}

const OK = 0;
/** Where a `result` keeps its value, or its error's code. */
const PAYLOAD_OFFSET = 4;
const MESSAGE_OFFSET = 12;

const exportName = (area: string, name: string) => `tagalong:pack/${area}@1.0.0#${name}`;

export class Instance {
  readonly #memory: Memory;
  readonly #exports: Record<Name, Export>;
  readonly #digest: () => bigint;
  /** After a trap an instance is in no known state. */
  #fatal: TagalongError | undefined;

  constructor(module: WebAssembly.Module) {
    const [wanted] = WebAssembly.Module.imports(module);
    if (wanted) throw badComponent(`the component asks to import \`${wanted.name}\`; a pack may import nothing`);
    let exports: WebAssembly.Exports;
    try {
      exports = new WebAssembly.Instance(module).exports;
    } catch (error) {
      throw this.#lose(error);
    }
    const find = (name: string): unknown => {
      if (!(name in exports)) throw badComponent(`this is not a Tagalong pack: it does not export \`${name}\``);
      return exports[name];
    };
    const functions = Object.entries(FUNCTIONS).flatMap(([area, names]) =>
      names.flatMap((name) => {
        const full = exportName(area, name);
        if (name === OPTIONAL && !(full in exports)) return [];
        return [[name, { call: find(full), release: name === "run" ? null : find(`cabi_post_${full}`) }]];
      }),
    );
    this.#exports = Object.fromEntries(functions) as Record<Name, Export>;
    this.#digest = find(exportName("game", "digest")) as () => bigint;
    this.#memory = new Memory(find("memory") as WebAssembly.Memory, find("cabi_realloc") as Realloc);
  }

  has(name: Name): boolean {
    return name in this.#exports;
  }

  call<T>(name: Name, write: (memory: Memory) => Parameters, read: (memory: Memory, at: number) => T): T {
    if (this.#fatal) throw this.#fatal;
    try {
      const { call, release } = this.#exports[name];
      const address = call(...write(this.#memory)) >>> 0;
      this.#memory.refresh();
      const result = read(this.#memory, address);
      release?.(address);
      return result;
    } catch (error) {
      throw this.#lose(error);
    }
  }

  /** Calls a function that returns a `result`, and throws its error. */
  attempt<T>(name: Name, write: (memory: Memory) => Parameters, read: (memory: Memory, at: number) => T): T {
    const result = this.call(name, write, (memory, at) =>
      memory.readByte(at) === OK
        ? read(memory, at + PAYLOAD_OFFSET)
        : new TagalongError(memory.readText(at + PAYLOAD_OFFSET), memory.readText(at + MESSAGE_OFFSET)),
    );
    if (result instanceof TagalongError) throw result;
    return result;
  }

  digest(): bigint {
    if (this.#fatal) throw this.#fatal;
    try {
      const digest = this.#digest();
      this.#memory.refresh();
      return BigInt.asUintN(64, digest);
    } catch (error) {
      throw this.#lose(error);
    }
  }

  #lose(error: unknown): TagalongError {
    this.#fatal = error instanceof TagalongError ? error : badComponent(`the component failed: ${messageOf(error)}`);
    return this.#fatal;
  }
}
