// Carries names and values from the rules of a save to the rules that load it.

import { emptyValue, isNumeric } from "../types.js";

/** A value of a kind that its place no longer takes. */
class Misfit {}

export class Crossing {
  /** What play made that the new rules neither keep nor retire. A save that has any must be refused. */
  losses = [];

  constructor(saved, world) {
    Object.assign(this, { saved, world });
    this.retired = world.all("retired").map(({ target }) => target);
    this.actors = new Map();
    const declared = world.all("actor").map(({ name }) => name);
    for (const actor of saved.state.actors) {
      if (saved.isDeclared(actor)) this.actors.set(actor, this.successor(actor, "actor")?.name);
      else this.actors.set(actor, declared.includes(actor) ? this.#numbered(actor) : actor);
    }
  }

  #numbered(actor) {
    let number = 1;
    while (this.saved.state.actors.includes(`${actor}#${number}`)) number += 1;
    return `${actor}#${number}`;
  }

  /** The same crossing, for what may be dropped without anyone's leave. */
  withoutLosses() {
    return new Crossing(this.saved, this.world);
  }

  /** The declaration that an old name now stands for, if it is of one of these kinds. */
  successor(name, ...kinds) {
    const declaration = this.world.named(this.world.formerNames.current(name));
    return kinds.includes(declaration?.kind) ? declaration : undefined;
  }

  lose(name) {
    if (this.retired.includes(name)) this.world.count("retired things dropped");
    else this.losses.push(name);
    return undefined;
  }

  /** The world (null) stays the world. An actor who is gone gives undefined. */
  owner(actor) {
    return actor === null ? null : (this.actors.get(actor) ?? this.lose(actor));
  }

  /** What `carry` gives, or undefined if it meets a value that does not fit the thing called `name`. */
  unlessMisfit(name, carry) {
    try {
      return carry();
    } catch (error) {
      if (error instanceof Misfit) return this.lose(name);
      throw error;
    }
  }

  /** As after a despawn, what is gone becomes `none`, leaves its list, or takes the whole value with it (undefined). */
  value(value, from, to) {
    if (to.kind === "optional") return value === null ? null : (this.value(value, from, to.of) ?? null);
    if (value === null) throw new Misfit();
    if (from.kind === "optional") return this.value(value, from.of, to);
    const fits = isNumeric(from) ? to.kind === "number" || (to.kind === "int" && Number.isSafeInteger(value)) : from.kind === to.kind;
    if (!fits) throw new Misfit();
    switch (to.kind) {
      case "actor":
        return this.owner(value);
      case "enum":
        return to.members.find((member) => member === this.world.formerNames.current(value)) ?? this.lose(value);
      case "list":
        return value.map((item) => this.value(item, from.of, to.of)).filter((item) => item !== undefined);
      case "record":
        return this.fields(value, from.fields, to.fields);
      default:
        return value;
    }
  }

  fields(values, from, to) {
    const carried = Object.fromEntries(to.map(({ name, type, start }) => [name, start ?? emptyValue(type)]));
    for (const old of from) {
      const field = to.find(({ name }) => name === this.world.formerNames.current(old.name));
      if (field) carried[field.name] = this.value(values[old.name], old.type, field.type);
      else this.lose(old.name);
    }
    return Object.values(carried).includes(undefined) ? undefined : carried;
  }

  /** The new `[stat, owner, keys]` of an old one and the value there, or undefined if either is gone. */
  cell(old, oldOwner, oldKeys) {
    const stat = this.successor(old.name, old.kind);
    if (stat?.keys.length !== old.keys.length) return this.lose(old.name);
    return this.unlessMisfit(old.name, () => {
      const owner = this.owner(oldOwner);
      const keys = oldKeys.map((key, index) => this.value(key, old.keys[index], stat.keys[index]));
      const value = this.value(this.saved.state.read(old, oldOwner, oldKeys), old.type, stat.type);
      return [owner, ...keys, value].includes(undefined) ? undefined : { place: [stat, owner, keys], value };
    });
  }
}
