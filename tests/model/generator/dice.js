/** The generator's own seeded randomness (mulberry32), unrelated to the language's rolls. */
export class Dice {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1);
  }

  fraction() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  int(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  /** Undefined if there are no items. */
  pick(items) {
    return items[this.int(0, items.length - 1)];
  }

  maybe(probability, make) {
    return this.chance(probability) ? make() : undefined;
  }

  several(low, high, make) {
    return Array.from({ length: this.int(low, high) }, (_, index) => make(index));
  }

  subset(items, probability = 0.5) {
    return items.filter(() => this.chance(probability));
  }

  shuffled(items) {
    const keyed = items.map((item) => ({ item, key: this.fraction() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  /** Tries `[weight, make]` pairs in a weighted random order, until one makes something. */
  first(choices) {
    let left = choices.filter(([weight]) => weight > 0);
    while (left.length > 0) {
      let point = this.fraction() * left.reduce((sum, [weight]) => sum + weight, 0);
      const choice = left.find(([weight]) => (point -= weight) < 0) ?? left[0];
      const made = choice[1]();
      if (made !== undefined) return made;
      left = left.filter((other) => other !== choice);
    }
    return undefined;
  }
}
