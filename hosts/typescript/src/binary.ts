// JavaScript engines load no components, but a pack's component is only a wrapper around one core module.

import { badComponent } from "./error.js";

const MAGIC = [0x00, 0x61, 0x73, 0x6d];
const LAYER_OFFSET = 6;
const HEADER_BYTES = 8;
const CORE_MODULE_SECTION = 1;

/** The module inside a component, or `file` itself if it is a core module. */
export function coreModule(file: Uint8Array | ArrayBuffer): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(file);
  if (bytes.length < HEADER_BYTES || MAGIC.some((byte, index) => bytes[index] !== byte)) {
    throw badComponent("this is not WebAssembly; `tagalong build` compiles a pack");
  }
  if (bytes[LAYER_OFFSET] === 0) return bytes;

  const cutShort = () => badComponent("the component is cut short");
  let position = HEADER_BYTES;
  const leb128 = () => {
    for (let value = 0, scale = 1; scale < 2 ** 35; scale *= 128) {
      const byte = bytes[position++];
      if (byte === undefined) break;
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw cutShort();
  };
  let found;
  while (position < bytes.length) {
    const section = bytes[position++];
    const size = leb128();
    if (position + size > bytes.length) throw cutShort();
    if (section === CORE_MODULE_SECTION) found ??= bytes.subarray(position, position + size);
    position += size;
  }
  if (!found) throw badComponent("the component holds no core module");
  return found;
}
