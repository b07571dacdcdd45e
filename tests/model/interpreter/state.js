import { emptyValue, isNumeric } from "../types.js";
import { clamp, equal } from "./arithmetic.js";

/** A value without any reference to `actor`; undefined if it cannot do without. */
function without(actor, value, type) {
  switch (type.kind) {
    case "actor":
      return value === actor ? undefined : value;
    case "optional":
      return value === null ? null : (without(actor, value, type.of) ?? null);
    case "list":
      return value.map((item) => without(actor, item, type.of)).filter((item) => item !== undefined);
    case "record":
      return fieldsWithout(actor, value, type.fields);
    default:
      return value;
  }
}

function fieldsWithout(actor, values, fields) {
  const kept = fields.map(({ name, type }) => [name, without(actor, values[name], type)]);
  return kept.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(kept);
}

function startingValue(stat) {
  if (stat.default !== undefined) return stat.default;
  if (!isNumeric(stat.type)) return emptyValue(stat.type);
  const constant = (bound) => (bound?.op === "literal" ? bound.value : undefined);
  return clamp(0, constant(stat.min) ?? -Infinity, constant(stat.max) ?? Infinity);
}

export const address = (stat, owner, keys) => `${stat.name}|${owner}|${keys.join("|")}`;

/** All that a save would hold. Arrays and objects are replaced, never changed, so a copy need only copy the maps. */
export class State {
  now = 0;
  actors = [];
  timers = [];
  members = {};
  /** The values that differ from their stat's default. */
  cells = new Map();
  /** The places and the memberships that play has written. */
  written = new Map();
  writtenMemberships = [];
  /** The names of the patches that this world needs no more. */
  patches = [];
  /** Roll counters, used lines, spent thresholds and earned unlocks, each for one actor or for the world (null). */
  notes = new Map();

  copy() {
    return Object.assign(new State(), this, { cells: new Map(this.cells), written: new Map(this.written), notes: new Map(this.notes) });
  }

  read(stat, owner, keys) {
    const cell = this.cells.get(address(stat, owner, keys));
    return cell ? cell.value : startingValue(stat);
  }

  write(stat, owner, keys, value) {
    if (equal(value, startingValue(stat))) this.cells.delete(address(stat, owner, keys));
    else this.cells.set(address(stat, owner, keys), { stat, owner, keys, value });
  }

  isWritten(stat, owner, keys) {
    return this.written.has(address(stat, owner, keys));
  }

  markWritten(stat, owner, keys) {
    this.written.set(address(stat, owner, keys), { stat, owner, keys });
  }

  isMembershipWritten(actor, tag) {
    return this.writtenMemberships.includes(`${tag}|${actor}`);
  }

  markMembershipWritten(actor, tag) {
    if (!this.isMembershipWritten(actor, tag)) this.writtenMemberships = [...this.writtenMemberships, `${tag}|${actor}`];
  }

  cellsOf(owner) {
    return [...this.cells.values()].filter((cell) => cell.owner === owner);
  }

  recall(topic, actor) {
    return this.notes.get(`${topic}|${actor}`)?.value;
  }

  remember(topic, actor, value) {
    this.notes.set(`${topic}|${actor}`, { topic, actor, value });
  }

  tagged(tag) {
    return this.members[tag] ?? [];
  }

  join(actor, tag) {
    if (!this.tagged(tag).includes(actor)) this.members = { ...this.members, [tag]: [...this.tagged(tag), actor] };
  }

  leave(actor, tag) {
    this.members = { ...this.members, [tag]: this.tagged(tag).filter((member) => member !== actor) };
  }

  addActor(name, like) {
    this.actors = [...this.actors, name];
    if (like === null) return;
    for (const { stat, owner, keys } of [...this.cells.values(), ...this.written.values()]) {
      if (owner !== like) continue;
      this.write(stat, name, keys, this.read(stat, like, keys));
      this.markWritten(stat, name, keys);
    }
    for (const tag of Object.keys(this.members)) if (this.tagged(tag).includes(like)) this.join(name, tag);
  }

  removeActor(actor) {
    this.actors = this.actors.filter((other) => other !== actor);
    for (const tag of Object.keys(this.members)) this.leave(actor, tag);
    for (const [key, note] of this.notes) if (note.actor === actor) this.notes.delete(key);
    for (const places of [this.cells, this.written]) {
      for (const [key, { owner, keys }] of places) if (owner === actor || keys.includes(actor)) places.delete(key);
    }
    // Only play can have stored a spawned actor, so whatever this clears is marked as written already.
    for (const { stat, owner, keys, value } of [...this.cells.values()]) this.write(stat, owner, keys, without(actor, value, stat.type));
    this.timers = this.timers
      .map((timer) => ({ ...timer, wall: timer.wall === actor ? null : timer.wall, args: fieldsWithout(actor, timer.args, timer.target.params) }))
      .filter((timer) => timer.args !== undefined);
  }
}
