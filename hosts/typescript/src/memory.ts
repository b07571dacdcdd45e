// The canonical ABI's layout of the types in pack.wit. The module owns, and frees, each block that is written to it.

import { badComponent } from "./error.js";
import { Case, MAX_DEPTH, type FlatField, type Outcome, type Value } from "./values.js";

/** A string or list is an address, then a length. */
const SLICE_BYTES = 8;
const VALUE_BYTES = 16;
const PAYLOAD_OFFSET = 8;
const FIELD_BYTES = SLICE_BYTES + VALUE_BYTES;
const OUTCOME_BYTES = 2 * SLICE_BYTES;
/** Up to this length, a loop beats a call to the text codecs. */
const SHORT_TEXT = 32;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export type Slice = [address: number, length: number];
export type Realloc = (old: number, oldSize: number, align: number, size: number) => number;

interface Cursor {
  at: number;
  end: number;
}

const malformed = () => badComponent("the component returned a malformed value");

function isShortAscii(text: string): boolean {
  if (text.length > SHORT_TEXT) return false;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 0x7f) return false;
  return true;
}

export class Memory {
  readonly #memory: WebAssembly.Memory;
  readonly #realloc: Realloc;
  #bytes: Uint8Array;
  #view: DataView;

  constructor(memory: WebAssembly.Memory, realloc: Realloc) {
    this.#memory = memory;
    this.#realloc = realloc;
    this.#bytes = new Uint8Array(memory.buffer);
    this.#view = new DataView(memory.buffer);
  }

  /** Growing the memory detaches its views, so this follows every call into the module. */
  refresh(): void {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.#view = new DataView(this.#memory.buffer);
  }

  #allocate(align: number, size: number): number {
    if (size === 0) return align;
    const address = this.#realloc(0, 0, align, size) >>> 0;
    this.refresh();
    return address;
  }

  #putSlice(at: number, [address, length]: Slice): void {
    this.#view.setUint32(at, address, true);
    this.#view.setUint32(at + 4, length, true);
  }

  #writeList<T>(items: readonly T[], align: number, size: number, put: (at: number, item: T) => void): Slice {
    const address = this.#allocate(align, items.length * size);
    items.forEach((item, index) => {
      put(address + index * size, item);
    });
    return [address, items.length];
  }

  writeBytes(bytes: Uint8Array): Slice {
    const address = this.#allocate(1, bytes.length);
    this.#bytes.set(bytes, address);
    return [address, bytes.length];
  }

  writeText(text: string): Slice {
    if (!isShortAscii(text)) return this.writeBytes(encoder.encode(text));
    const address = this.#allocate(1, text.length);
    for (let index = 0; index < text.length; index++) this.#bytes[address + index] = text.charCodeAt(index);
    return [address, text.length];
  }

  writeOptionalText(text: string | undefined): [present: number, ...Slice] {
    return text === undefined ? [0, 0, 0] : [1, ...this.writeText(text)];
  }

  writeTexts(texts: readonly string[]): Slice {
    return this.#writeList(texts, 4, SLICE_BYTES, (at, text) => {
      this.#putSlice(at, this.writeText(text));
    });
  }

  writeNumbers(numbers: ArrayLike<number>): Slice {
    const address = this.#allocate(8, numbers.length * 8);
    new Float64Array(this.#bytes.buffer, address, numbers.length).set(numbers);
    return [address, numbers.length];
  }

  writeValues(values: readonly FlatField[]): Slice {
    return this.#writeList(values, 8, VALUE_BYTES, (at, value) => {
      this.#putValue(at, value);
    });
  }

  writeFields(fields: readonly FlatField[]): Slice {
    return this.#writeList(fields, 8, FIELD_BYTES, (at, field) => {
      this.#putSlice(at, this.writeText(field.name));
      this.#putValue(at + SLICE_BYTES, field);
    });
  }

  #putValue(at: number, { kind, payload }: FlatField): void {
    this.#view.setUint8(at, kind);
    if (typeof payload === "string") this.#putSlice(at + PAYLOAD_OFFSET, this.writeText(payload));
    else if (kind === Case.Number) this.#view.setFloat64(at + PAYLOAD_OFFSET, payload, true);
    else this.#view.setUint32(at + PAYLOAD_OFFSET, payload, true);
  }

  readByte(at: number): number {
    return this.#view.getUint8(at);
  }

  #span(at: number, itemBytes: number): Cursor {
    const start = this.#view.getUint32(at, true);
    const end = start + this.#view.getUint32(at + 4, true) * itemBytes;
    if (end > this.#bytes.length) throw malformed();
    return { at: start, end };
  }

  #readList<T>(slice: number, size: number, read: (at: number) => T): T[] {
    const items = [];
    const { at, end } = this.#span(slice, size);
    for (let item = at; item < end; item += size) items.push(read(item));
    return items;
  }

  readBytes(slice: number): Uint8Array<ArrayBuffer> {
    const { at, end } = this.#span(slice, 1);
    return this.#bytes.slice(at, end);
  }

  readText(slice: number): string {
    const { at, end } = this.#span(slice, 1);
    if (end - at <= SHORT_TEXT) {
      let text = "";
      let bits = 0;
      for (let index = at; index < end; index++) {
        const byte = this.#view.getUint8(index);
        bits |= byte;
        text += String.fromCharCode(byte);
      }
      if (bits < 0x80) return text;
    }
    return decoder.decode(this.#bytes.subarray(at, end));
  }

  readTexts(slice: number): string[] {
    return this.#readList(slice, SLICE_BYTES, (at) => this.readText(at));
  }

  readNumbers(slice: number): Float64Array<ArrayBuffer> {
    const { at, end } = this.#span(slice, 8);
    return new Float64Array(this.#bytes.buffer, at, (end - at) / 8).slice();
  }

  readOutcomes(slice: number): Outcome[] {
    return this.#readList(slice, OUTCOME_BYTES, (at) => {
      const fields = this.#span(at + SLICE_BYTES, FIELD_BYTES);
      const args = {};
      while (fields.at < fields.end) this.#nextField(fields, args, 0);
      return { name: this.readText(at), args };
    });
  }

  /** The first of a list of fields. */
  readAnswer(slice: number): Value {
    return this.#nextValue(this.#span(slice, FIELD_BYTES), 0);
  }

  #nextField(fields: Cursor, into: Record<string, Value>, depth: number): void {
    const at = fields.at;
    const value = this.#nextValue(fields, depth);
    const name = this.readText(at);
    if (name !== "__proto__") into[name] = value;
    else Object.defineProperty(into, name, { value, enumerable: true, writable: true, configurable: true });
  }

  #nextValue(fields: Cursor, depth: number): Value {
    if (fields.at >= fields.end || depth > MAX_DEPTH) throw malformed();
    const kind = this.#view.getUint8(fields.at + SLICE_BYTES);
    const payload = fields.at + SLICE_BYTES + PAYLOAD_OFFSET;
    fields.at += FIELD_BYTES;
    switch (kind) {
      case Case.Nothing:
        return null;
      case Case.Boolean:
        return this.#view.getUint8(payload) !== 0;
      case Case.Integer:
        return this.#view.getInt32(payload + 4, true) * 2 ** 32 + this.#view.getUint32(payload, true);
      case Case.Number:
        return this.#view.getFloat64(payload, true);
      case Case.Text:
        return this.readText(payload);
      case Case.Items: {
        const items = [];
        for (let left = this.#view.getUint32(payload, true); left > 0; left--) {
          items.push(this.#nextValue(fields, depth + 1));
        }
        return items;
      }
      case Case.Fields: {
        const record = {};
        for (let left = this.#view.getUint32(payload, true); left > 0; left--) {
          this.#nextField(fields, record, depth + 1);
        }
        return record;
      }
      default:
        throw malformed();
    }
  }
}
