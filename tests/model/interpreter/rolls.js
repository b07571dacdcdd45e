import { drawsOf } from "./frame.js";

const wrap = (bits) => BigInt.asUintN(64, bits);

function splitMix(input) {
  let bits = wrap(input + 0x9e3779b97f4a7c15n);
  bits = wrap((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = wrap((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

const fnv1a = (text) =>
  Buffer.from(text).reduce((hash, byte) => wrap((hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);

export function rollBits(seed, rule, actor, counter) {
  const parts = [fnv1a(rule), actor === null ? 0n : fnv1a(actor), BigInt(counter)];
  return parts.reduce((bits, part) => splitMix(bits ^ part), splitMix(BigInt(seed)));
}

export const fractionOf = (bits) => Number(bits >> 11n) / 2 ** 53;

function roll(at) {
  const { world, rule, roller, wall } = at;
  const [topic, actor] = [`rolls of ${drawsOf(at)}`, wall ?? roller];
  const counter = world.state.recall(topic, actor) ?? 0;
  world.state.remember(topic, actor, counter + 1);
  world.count("rolls");
  if (wall !== null && rule.startsWith("event ")) world.count("rolls of routines behind the wall");
  const oldestRule = world.formerNames.oldest(rule);
  if (oldestRule !== rule) world.count("rolls of renamed rules");
  return rollBits(world.seed, oldestRule, actor === null ? null : world.formerNames.oldest(actor), counter);
}

export const rollChance = (at, probability) => fractionOf(roll(at)) < probability;

export const rollBetween = (at, low, high) =>
  Number(BigInt(low) + ((roll(at) * (BigInt(high) - BigInt(low) + 1n)) >> 64n));

export const rollAmong = (at, items) => items[rollBetween(at, 0, items.length - 1)];
