// Script lines as the packed interface's numbers, and its replies as output lines. Ids come from the manifest.

import { withoutMessages } from "./compiled.js";

const CODES = { preview: -1, advance: -2, query: -3, get: -4, set: -5, tag: -6, untag: -7, spawn: -8, despawn: -9 };
const [ACTOR_ID, ACTOR_NAME, FAILED, BYTES_PER_NUMBER] = [-10, -11, -1, 6];

const named = (items, name) => items.find((item) => item.name === name);
const idOf = (items, name) => items.findIndex((item) => item.name === name);

function packText(text) {
  const bytes = Buffer.from(text);
  const numbers = [bytes.length];
  for (let at = 0; at < bytes.length; at += BYTES_PER_NUMBER) numbers.push(bytes.readUIntLE(at, Math.min(BYTES_PER_NUMBER, bytes.length - at)));
  return numbers;
}

function unpackText(next) {
  const bytes = Buffer.alloc(next());
  for (let at = 0; at < bytes.length; at += BYTES_PER_NUMBER) bytes.writeUIntLE(next(), at, Math.min(BYTES_PER_NUMBER, bytes.length - at));
  return bytes.toString();
}

/** The shape of a type as the manifest writes it. */
function shapeOf(manifest, type) {
  return {
    optional: type.endsWith("?") && type.slice(0, -1),
    list: type.endsWith("...") && type.slice(0, -3),
    fields: named(manifest.records, type)?.fields,
    members: named(manifest.enums, type)?.members,
  };
}

/** The numbers for a line with valid names and values, given the actors that `world` has now. */
export function encode(world, line) {
  const { manifest } = world;
  const fieldsOf = ({ fields = [] }, values = {}) => fields.flatMap(({ name, type }) => value(type, values[name] ?? null));
  function value(type, given) {
    const { optional, list, fields, members } = shapeOf(manifest, type);
    if (optional) return given === null ? [NaN] : [...(shapeOf(manifest, optional).fields ? [1] : []), ...value(optional, given)];
    if (list) return [given.length, ...given.flatMap((item) => value(list, item))];
    if (fields) return fieldsOf({ fields }, given);
    if (members) return [members.indexOf(given)];
    if (type === "actor") return [world.run([ACTOR_ID, ...packText(given)])[1]];
    return type === "text" ? packText(given) : [Number(given)];
  }
  const call = (among, name) => [idOf(among, name), ...fieldsOf(named(among, name), line.args)];
  const place = (name, actor, keys) => [
    idOf(manifest.state, name),
    ...(actor ? value("actor", actor) : []),
    ...keys.flatMap((key, index) => value(named(manifest.state, name).keys[index], key)),
  ];
  function writes(name, given, keys = []) {
    const { type, keys: keyTypes = [] } = named(manifest.state, name);
    if (keys.length === keyTypes.length) return [[...place(name, null, keys), ...value(type, given)]];
    return Object.entries(given).flatMap(([key, inner]) => writes(name, inner, [...keys, key]));
  }
  const counted = (items) => [items.length, ...items.flat()];
  const membership = (tag) => [idOf(manifest.tags, tag), ...value("actor", line.actor)];

  const [[verb, subject]] = Object.entries(line);
  if (verb === "send") return call(manifest.events, subject);
  const operands = {
    preview: () => call(manifest.events, subject),
    query: () => call(manifest.queries, subject),
    advance: () => [subject],
    get: () => place(subject, line.actor, line.key),
    set: () => [...place(subject, line.actor, line.key), ...value(named(manifest.state, subject).type, line.value)],
    tag: () => membership(subject),
    untag: () => membership(subject),
    despawn: () => value("actor", subject),
    spawn: () => [
      ...packText(subject),
      ...value("actor?", line.like ?? null),
      ...counted(Object.entries(line.stats).flatMap(([name, given]) => writes(name, given))),
      ...counted(line.tags.map((tag) => idOf(manifest.tags, tag))),
    ],
  };
  return [CODES[verb], ...operands[verb]()];
}

/** An output line for each of `lines`, from the `reply` that `world` has just given. */
export function decode(world, lines, reply) {
  const { manifest } = world;
  let at = 0;
  const next = () => reply[at++];
  const fieldsOf = ({ fields = [] }) => Object.fromEntries(fields.map(({ name, type }) => [name, value(type)]));
  function actorName(id) {
    const [length, ...numbers] = world.run([ACTOR_NAME, id]);
    return length === FAILED ? `no actor has id ${id}` : unpackText(() => numbers.shift());
  }
  function value(type) {
    const { optional, list, fields, members } = shapeOf(manifest, type);
    if (optional) {
      const isNone = Number.isNaN(reply[at]);
      if (isNone || shapeOf(manifest, optional).fields) next();
      return isNone ? null : value(optional);
    }
    if (list) return Array.from({ length: next() }, () => value(list));
    if (fields) return fieldsOf({ fields });
    if (members) return members[next()];
    if (type === "actor") return actorName(next());
    if (type === "text") return unpackText(next);
    return type === "bool" ? next() === 1 : next();
  }
  function result(line) {
    const length = next();
    if (length === FAILED) return { error: { code: unpackText(next), message: unpackText(next) } };
    if (line.get) return { value: value(named(manifest.state, line.get).type) };
    if (line.query) return { value: value(named(manifest.queries, line.query).gives) };
    const outcomes = [];
    for (const end = at + length; at < end; ) {
      const outcome = manifest.outcomes[next()];
      outcomes.push({ name: outcome.name, args: fieldsOf(outcome) });
    }
    return { outcomes };
  }
  return lines.map((line) => withoutMessages(result(line)));
}
