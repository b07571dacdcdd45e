import { Dice } from "../dice.js";
import { Draft } from "../draft.js";
import { refreshMadeEnums } from "../made-enums.js";
import { copyTree } from "../tree.js";

/** The next release of a pack, as it is being edited. An edit is a function of this, and does nothing if the pack gives it no chance. */
export class Editor extends Dice {
  /** What was done, as phrases for a property to count. */
  made = [];
  /** The name that each renamed thing had before. */
  renamedFrom = new Map();

  constructor({ declarations, release = 1 }, seed) {
    super(seed * 8 + release);
    this.declarations = copyTree(declarations);
    this.release = release + 1;
    this.names = 1000 * release;
  }

  get pack() {
    refreshMadeEnums(this.declarations);
    return { declarations: this.declarations, release: this.release };
  }

  /** Makes between `low` and `high` edits, each picked from `edits`. */
  apply(edits, low, high = low) {
    this.several(low, high, () => this.pick(edits)(this));
    return this;
  }

  note(what) {
    this.made.push(`edits: ${what}`);
  }

  fresh(stem) {
    return `${stem}${++this.names}`;
  }

  all(...kinds) {
    return this.declarations.filter(({ kind }) => kinds.includes(kind));
  }

  spares(...kinds) {
    return this.all(...kinds).filter(({ spare }) => spare);
  }

  used(...kinds) {
    return this.all(...kinds).filter(({ spare }) => !spare);
  }

  insert(declaration) {
    this.declarations.splice(this.int(0, this.declarations.length), 0, declaration);
  }

  remove(declaration) {
    this.declarations = this.declarations.filter((other) => other !== declaration);
  }

  /** Lets the pack generator make more, out of all but the spare parts. Whatever it declares joins the pack. */
  compose(make) {
    const known = this.declarations.filter(({ spare }) => !spare);
    const draft = Object.assign(Draft.over(known, this.int(0, 1e9)), { names: this.names });
    const made = make(draft);
    this.names = draft.names;
    for (const declaration of draft.declarations.slice(known.length)) this.insert(declaration);
    return made;
  }
}
