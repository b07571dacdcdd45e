/** What generated code may use at one point of a pack. */
export class Scope {
  variables = [];
  /** How much further expressions may nest. */
  depth = 3;
  rolls = false;
  /** Behind the knowledge wall. */
  walled = false;
  /** The variable that counts as `self` there, if any. */
  self = undefined;
  /** Whether `handle` is allowed behind the wall, as it is where no decision leads. */
  handles = false;
  /** Whether `now` and formulas are out of reach, as in a stat's bounds. */
  plain = false;

  constructor(draft, settings = {}) {
    Object.assign(this, { draft }, settings);
  }

  with(settings) {
    return new Scope(this.draft, { ...this, ...settings });
  }

  deeper() {
    return this.with({ depth: this.depth - 1 });
  }

  bind(name, type) {
    return this.with({ variables: [...this.variables.filter((variable) => variable.name !== name), { name, type }] });
  }

  /** Usually a new name, and now and then one that shadows a parameter or `let`. */
  newName() {
    const { draft } = this;
    const shadowed = draft.maybe(0.06, () => draft.pick(this.variables.filter(({ name }) => /^[pv]\d/.test(name))));
    return shadowed?.name ?? draft.fresh("v");
  }
}

export const ruleScope = (draft, variables) => new Scope(draft, { variables, rolls: true, depth: 2 });
