import { coreModule } from "./binary.js";
import { badArgument, badComponent, messageOf } from "./error.js";
import { Instance } from "./instance.js";
import type { Manifest } from "./manifest.js";
import { World } from "./world.js";

const unusable = (error: unknown) => badComponent(`this is not valid WebAssembly: ${messageOf(error)}`);

function moduleBytes(file: unknown): Uint8Array<ArrayBuffer> {
  if (file instanceof Uint8Array || file instanceof ArrayBuffer) return coreModule(file);
  throw badArgument("a pack is given as its bytes: a Uint8Array or an ArrayBuffer");
}

/** A pack, compiled to machine code once for all of its worlds. */
export class Pack {
  readonly manifest: Manifest;
  readonly #module: WebAssembly.Module;

  private constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.manifest = new Instance(module).call(
      "manifest",
      () => [],
      (memory, at) => JSON.parse(memory.readText(at)) as Manifest,
    );
  }

  /** Takes what `tagalong build` writes, with or without `--core`. */
  static async compile(file: Uint8Array | ArrayBuffer): Promise<Pack> {
    const module = await WebAssembly.compile(moduleBytes(file)).catch((error: unknown) => {
      throw unusable(error);
    });
    return new Pack(module);
  }

  /** As `compile`, but blocks. */
  static compileSync(file: Uint8Array | ArrayBuffer): Pack {
    const bytes = moduleBytes(file);
    let module;
    try {
      module = new WebAssembly.Module(bytes);
    } catch (error) {
      throw unusable(error);
    }
    return new Pack(module);
  }

  /** Begins a new game. The same seed gives the same rolls. */
  world(seed: number | bigint = 0): World {
    return new World(this, new Instance(this.#module), seed);
  }
}
