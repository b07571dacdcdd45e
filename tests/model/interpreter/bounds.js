// Keeps stats and facts within their `min=` and `max=`.

import { hasComputedBound, isSparse } from "../types.js";
import { bounded } from "./formulas.js";
import { frame } from "./frame.js";

export function withinBounds(world, stat, owner, keys, value) {
  const at = frame(world, null, [], { self: owner, key: keys[0], key2: keys[1], key3: keys[2] });
  return value === null ? null : bounded(value, stat, at);
}

/** The keys at which an actor, or the world (null), has a value of its own. */
export function keysOf(state, stat, owner) {
  if (!isSparse(stat)) return stat.keys.reduce((heads, { members }) => heads.flatMap((head) => members.map((last) => [...head, last])), [[]]);
  const places = [...new Map([...state.cells, ...state.written]).values()];
  return places.filter((place) => place.stat === stat && place.owner === owner).map(({ keys }) => keys);
}

/** Each `[stat, owner, keys]` of these owners that has a bound, those with only fixed bounds first. */
export function boundedPlaces(world, owners) {
  const places = owners.flatMap((owner) => {
    const stats = world.all(owner === null ? "fact" : "stat").filter(({ min, max }) => min || max);
    return stats.flatMap((stat) => keysOf(world.state, stat, owner).map((keys) => [stat, owner, keys]));
  });
  return [...places.filter(([stat]) => !hasComputedBound(stat)), ...places.filter(([stat]) => hasComputedBound(stat))];
}

/** Bounds the starting values of newcomers, and returns the places whose values moved. */
export function boundNewcomers(world, owners) {
  return boundedPlaces(world, owners).filter((place) => {
    const value = world.state.read(...place);
    const kept = withinBounds(world, ...place, value);
    world.state.write(...place, kept);
    return kept !== value;
  });
}
