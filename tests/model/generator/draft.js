import { ACTOR, BOOL, INT, NUMBER, TEXT, enumOf, listOf, optional } from "../types.js";
import { Dice } from "./dice.js";

const HUGE_INTS = [2 ** 53 - 1, 1 - 2 ** 53, 2 ** 52, 2 ** 31, -(2 ** 31) - 1, 2 ** 32, 94906267, 3037000500];
const HUGE_NUMBERS = [1e21, 1e308, -1e308, 1e-7, 5e-324, 2 ** 53, 0.49999999999999994, 123456789.125];
const FRACTIONS = [0, 0.1, 0.25, 0.5, 0.7, 1, 1.5, 2, 2.5, 3.3, 7, 10, -0.5, -1.5, -2.5, -4];
const TEXTS = ["", "a", "b", "ab", "it's", "Zoë 🐺", "{x}", 'say "hi"', "two\nlines", "back\\slash", "a longer piece of text"];

/** A pack being made: the dice, and all that later declarations may refer to. */
export class Draft extends Dice {
  declarations = [];
  enums = [];
  records = [];
  actorNames = [];
  /** The events and routines that some statement schedules, and so are worth cancelling. */
  scheduled = [];
  /** The unlocks that `unlocked` and `progress` may name without making a circle. */
  askable = [];
  measurable = [];
  names = 0;
  /** How often to choose extreme values and unguarded arithmetic. It differs by pack, so that most calls succeed. */
  risk = this.pick([0, 0.01, 0.03, 0.08]);
  /** How often an expression behind the wall ignores it. */
  leak = 0;
  /** Whether the pack is made to be edited. */
  editable = false;
  /** Whether a `def` called `happened` hides the built-in one. */
  hasOwnHappened = false;

  /** A draft that knows these finished declarations, for making scripts or further rules. */
  static over(declarations, seed) {
    const draft = Object.assign(new Draft(seed), { declarations: [...declarations] });
    const namesOf = (kind) => draft.all(kind).map(({ name }) => name);
    return Object.assign(draft, {
      enums: draft.all("enum").map(({ type }) => type),
      records: draft.all("record").map(({ type }) => type),
      hasOwnHappened: namesOf("def").includes("happened"),
      actorNames: namesOf("actor"),
      tagNames: namesOf("tag"),
      tagType: enumOf("tag", [...namesOf("tag"), ...namesOf("ability")]),
      unlockType: enumOf("unlock", namesOf("unlock")),
    });
  }

  fresh(stem) {
    return `${stem}${this.chance(0.3) ? "-n" : ""}${++this.names}`;
  }

  declare(declaration) {
    this.declarations.push(declaration);
    return declaration;
  }

  all(...kinds) {
    return this.declarations.filter(({ kind }) => kinds.includes(kind));
  }

  /** Without most of the rows of long tables, which would crowd out all else. */
  thinned(declarations) {
    return declarations.filter(({ crowd }) => !crowd || this.chance(0.05));
  }

  /** The enum of some reactions table's rows, if there is one that has any yet. */
  triggerType(wanted = () => true) {
    return this.pick(this.all("reactions").filter((table) => table.type.members.length > 0 && wanted(table)))?.type;
  }

  risky() {
    return this.chance(this.risk);
  }

  scalarType() {
    return this.maybe(0.04, () => this.triggerType()) ?? this.pick([INT, INT, INT, NUMBER, NUMBER, BOOL, TEXT, ACTOR, ACTOR, this.pick(this.enums), this.enums[0]]);
  }

  plainType() {
    return (this.chance(0.15) && this.pick(this.records)) || this.scalarType();
  }

  anyType() {
    return this.pick([optional, listOf, ...Array(5).fill((type) => type)])(this.plainType());
  }

  params(low, high) {
    return this.several(low, high, () => ({ name: this.fresh("p"), type: this.chance(0.3) ? ACTOR : this.anyType() }));
  }

  value(type, actors = this.actorNames) {
    return {
      bool: () => this.chance(0.5),
      int: () => (this.risky() ? this.pick(HUGE_INTS) : this.chance(0.75) ? this.int(0, 5) : this.int(-9, 20)),
      number: () => this.pick(this.risky() ? HUGE_NUMBERS : FRACTIONS),
      text: () => this.pick(TEXTS),
      actor: () => this.pick(actors),
      enum: () => this.pick(type.members),
      optional: () => (this.chance(0.3) ? null : this.value(type.of, actors)),
      list: () => this.several(0, 3, () => this.value(type.of, actors)),
      record: () => Object.fromEntries(type.fields.map((field) => [field.name, this.value(field.type, actors)])),
    }[type.kind]();
  }
}
