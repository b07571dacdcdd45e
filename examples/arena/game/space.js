// The floor is a disc around the origin. Distances are in metres, and a point is the rules' own `point`.

/** @typedef {{ x: number, y: number, z: number }} Point */

export const RADIUS = 10;
export const CENTRE = { x: 0, y: 0, z: 0 };

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(from: Point, to: Point) => number} */
export const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

/** @type {(from: Point, angle: number, far: number) => Point} */
export const along = (from, angle, far) => ({
  x: from.x + far * Math.cos(angle),
  y: from.y + far * Math.sin(angle),
  z: 0,
});

/** @type {(from: Point, to: Point, most: number) => Point} */
export const towards = (from, to, most) => along(from, bearing(from, to), Math.min(most, distance(from, to)));

/** @type {(centre: Point, radius: number, count: number) => Point[]} */
export const ring = (centre, radius, count) =>
  Array.from({ length: count }, (_, index) => along(centre, (2 * Math.PI * index) / count, radius));

/** @type {<T extends { at: Point }>(from: Point, bodies: T[]) => T | undefined} */
export const nearest = (from, bodies) => bodies.toSorted((a, b) => distance(from, a.at) - distance(from, b.at))[0];
