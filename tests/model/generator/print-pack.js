// A pack's tree as KDL.

import { printExpression, printSet, printTemplate } from "./print-expression.js";

export const quoted = (text) => JSON.stringify(text);
const plain = (value) => (typeof value === "boolean" ? `#${value}` : quoted(value));
export const typed = ({ type, name }) => (type ? `(${type.name})${name}` : name);
const when = (condition, text) => (condition ? text : undefined);
export const words = (...parts) => parts.flat().filter((part) => part !== undefined).join(" ");

function code(expression) {
  const text = printExpression(expression);
  if (text === "true" || text === "false") return `#${text}`;
  return /^(-?\d+(\.\d+)?|[a-z][\w.-]*)$/.test(text) ? text : quoted(text);
}

const cell = (node) => (node.op === "literal" && node.type.kind === "text" ? quoted(node.value) : code(node));
const properties = (source, names) => names.flatMap((name) => (source[name] ? [`${name}=${code(source[name])}`] : []));
const fields = (args) => properties(args, Object.keys(args));
const flag = (source, name) => when(source[name], `${name}=#true`);
const was = (part) => when(part.was, `was=${quoted(part.was?.join(", "))}`);
const wasLine = (name, formerNames) => (formerNames?.length > 0 ? [words("was", name, quoted(formerNames.join(", ")))] : []);
const wasLines = (parts) => parts.flatMap((part) => wasLine(part.name, part.was));
const params = (declaration) => declaration.params.filter(({ name }) => name !== "self").map(typed);

/** Lines of source: a node with its children. */
export const node = (head, children) => [`${head} {`, ...children.flat().map((line) => `    ${line}`), "}"];
export const statements = (body) => body.flatMap((statement) => STATEMENTS[statement.op](statement));
const optionalNode = (head, children) => (children.length > 0 ? node(head, children) : [head]);
const then = (body) => (body.length > 0 ? node("then", statements(body)) : []);
const row = (it) => (it.wasInBlock ? [words(it.key, it.cells.map(cell)), ...wasLine(it.key, it.was)] : [words(it.spelling ?? it.key, it.cells.map(cell), was(it))]);
const members = (head, names, { membersWere = {} }) => optionalNode(words(head, names), names.flatMap((name) => wasLine(name, membersWere[name])));
const rowsOf = (it) => it.numbered ?? it.axes?.[0].name ?? "trigger";

function pairs(it) {
  const line = (rowKey, columnKey, last) => words(it.columnFirst ? [columnKey, rowKey] : [rowKey, columnKey], last);
  return [line(rowsOf(it), ...it.header), ...it.rows.map((each) => line(each.spelling ?? each.key, each.column, cell(each.cells[0])))];
}

export const grid = (it) => (it.paired ? pairs(it) : [words(rowsOf(it), it.header), ...it.rows.flatMap(row)]);

const write = ({ op, place, value }) => words(op, code(place), code(value));
const membership = ({ op, who, tag }) => words(op, code(who), code(tag));
const invocation = ({ op, ticks, target, args }) => words(op, ticks && code(ticks), target, fields(args));

const STATEMENTS = {
  let: (statement) => words("let", typed(statement), code(statement.value)),
  case: (step) => words("case", code(step.when), code(step.value)),
  require: (guard) => words("require", code(guard.when), `else=${guard.reason}`, was(guard)),
  set: write,
  add: write,
  append: write,
  remove: ({ variable, place, where }) => words("remove", variable, fields({ in: place, where })),
  tag: membership,
  untag: membership,
  if: ({ branches, otherwise }) => [
    ...branches.flatMap((branch, index) => node(words(index === 0 ? "if" : "else-if", code(branch.when)), statements(branch.body))),
    ...(otherwise.length > 0 ? node("else", statements(otherwise)) : []),
  ],
  each: ({ loop, body }) => node(words("each", loop.variable, `in=${quoted(printSet(loop.set))}`, properties(loop, ["where", "by", "first"])), statements(body)),
  emit: invocation,
  run: invocation,
  do: invocation,
  doRow: (statement) => words("do", code(statement.row)),
  sendRow: (step) => words(step.verb, code(step.row)),
  check: ({ condition }) => words("check", code(condition)),
  expect: invocation,
  "expect-no": invocation,
  schedule: invocation,
  cancel: invocation,
  spawn: (statement) => words("spawn", statement.name, properties(statement, ["like"])),
  despawn: ({ who }) => words("despawn", code(who)),
  decide: ({ target, args: { self, ...args } }) => words("decide", code(self), target, fields(args)),
  say: ({ target, args: { self, ...args }, writtenOnce }) => words("say", code(self), target, writtenOnce ? Object.keys(args) : fields(args)),
};

function stat(it) {
  const by = when(it.keys.length > 0, `by=${quoted(it.keys.map(({ name }) => name).join(", "))}`);
  return [words(it.kind, typed(it), by, properties(it, ["min", "max"]), when(it.default !== undefined, `default=${plain(it.default)}`))];
}

function actor({ name, stats, tags }) {
  const simple = stats.filter(({ keys }) => keys.length === 0).map((each) => `${each.stat}=${plain(each.value)}`);
  const keyed = stats.filter(({ keys }) => keys.length > 0).map((each) => words("set", quoted(`${each.stat}[${each.keys.join(", ")}]`), plain(each.value)));
  return node(words("actor", name, simple), [keyed, tags.length > 0 ? words("tags", tags) : []]);
}

export function option(it) {
  const head = words("option", it.name, it.each && `each=${it.each.variable} in=${quoted(printSet(it.each.set))}`, properties(it, ["when"]), was(it));
  return node(head, [statements(it.lets), it.considerations.map((each) => words("consider", each.reason, code(each.weight), was(each))), then(it.body)]);
}

function table(it) {
  const columns = it.axes[1]?.name;
  return node(words("table", typed(it), `rows=${rowsOf(it)}`, columns && `columns=${columns}`, it.default && `default=${cell(it.default)}`), grid(it));
}

function reactions(it) {
  const changes = code({ op: "read", stat: it.changes, keys: it.keys });
  return node(words("reactions", it.name, `by=${it.by} changes=${changes} among=${it.among}`, properties(it, ["where", "default"]), flag(it, "once")), grid(it));
}

const event = (it) => (it.implied ? [] : node(words(it.kind, it.name, params(it)), [wasLines(it.params), statements([...(it.guards ?? []), ...it.body])]));
export const modifiers = (it) => it.modifiers.map((each) => words(each.target, `${each.effect}=${code(each.amount)}`, properties(each, ["when"])));
export const points = (all) => all.map(({ x, y }) => words("at", x, y));
const counts = (source, names) => names.flatMap((name) => (source[name] ? [`${name}=${source[name]}`] : []));

/** A line of `lines` or `barks`, or a reply. */
export function line(it) {
  const head = words(it.who ? ["reply", code(it.who)] : "line", quoted(printTemplate(it.parts)), it.id && `id=${quoted(it.id)}`, was(it));
  const terms = [...fields(it.tests ?? {}), ...properties(it, ["when"]), ...counts(it, ["priority", "after", "cooldown"])];
  return optionalNode(words(head, terms, flag(it, "once")), (it.replies ?? []).map(line));
}

const DECLARATIONS = {
  enum: (it) => members(words("enum", it.name), it.type.members, it),
  record: ({ name, type }) => optionalNode(words("record", name, type.fields.map(typed)), wasLines(type.fields)),
  const: (it) => [words("const", typed(it), cell(it.value))],
  tag: ({ name }) => [words("tag", name)],
  stat,
  fact: stat,
  actor,
  table,
  reactions,
  event,
  action: event,
  routine: event,
  outcome: (it) => [words("outcome", it.name, params(it))],
  curve: (it) => node(words("curve", it.name), points(it.points)),
  lines: (it) => node(words("lines", it.name, params(it), flag(it, "pov")), it.lines.map(line)),
  barks: (it) => node(words("barks", it.name, params(it), counts(it, ["cooldown"])), [wasLines(it.params), ...it.lines.map(line)]),
  display: ({ type, entries }) => node(words("display", type.name), entries.map(({ member, text }) => words(member, quoted(text)))),
  def(it) {
    const head = words(it.view ? "view" : "def", typed(it), params(it), flag(it, "pov"));
    return it.steps.length > 0 ? node(head, [statements(it.steps), words("else", code(it.fallback))]) : [words(head, code(it.fallback))];
  },
  value: (it) => [words("value", typed(it), params(it), it.from && `from=${it.from.tag ?? it.from.param}`, properties(it, ["base", "where", "min", "max"]))],
  ability: (it) => node(words("ability", it.name, flag(it, "stacks")), modifiers(it)),
  unlock: (it) => node(words("unlock", it.name, properties(it, ["when"]), when(it.hint !== undefined, `hint=${quoted(it.hint)}`)), [modifiers(it), then(it.body)]),
  threshold: (it) => node(words("threshold", it.name, it.for && `for=${it.for}`, properties(it, ["when", "rearm"]), flag(it, "once")), statements(it.body)),
  on: (it) => node(words("on", it.trigger, it.id && `id=${it.id}`, properties(it, ["when"])), statements(it.body)),
  every: (it) => node(words("every", it.period, it.id && `id=${it.id}`), statements(it.body)),
  patch: (it) => node(words("patch", it.name), statements(it.body)),
  scenario: (it) => node(words("scenario", quoted(it.name), `seed=${it.seed}`), statements(it.body)),
  playstyle: (it) => node(words("playstyle", it.name, `steps=${it.moves}`), [node("move", statements(it.body))]),
  retired: ({ what, within, target }) => [words("retired", what, within ? [within, target].join(what === "member" ? "::" : ".") : target)],
  comment: ({ text }) => [`// ${text}`],
  decision: (it) => node(words("decision", it.name, params(it)), [statements(it.lets), ...it.options.map(option)]),
};

export function whole(it) {
  const [head, ...rest] = DECLARATIONS[it.kind](it);
  if (head === undefined) return [];
  return [rest.length > 0 ? words(head.slice(0, -" {".length), was(it), "{") : words(head, was(it)), ...rest];
}

export const reference = (it) => (["on", "every"].includes(it.kind) ? it.id && `id=${it.id}` : it.name);

/** The same declaration, with its last part in an `extend`; undefined if it cannot be split. */
function extended(it) {
  if (!reference(it)) return undefined;
  const head = words("extend", it.view ? "view" : it.kind, reference(it));
  const split = (part, least, print) => it[part]?.length > least && [whole({ ...it, [part]: it[part].slice(0, -1) }), node(head, print(it[part].slice(-1)))];
  if (it.kind === "enum") return [whole({ ...it, type: { members: it.type.members.slice(0, -1) } }), members(head, it.type.members.slice(-1), it)];
  return (
    split("lines", 1, (last) => last.map(line)) ||
    split("options", 1, (last) => last.map(option)) ||
    split("points", 2, points) ||
    split("rows", 1, (rows) => grid({ ...it, rows })) ||
    split("modifiers", 0, (last) => modifiers({ modifiers: last })) ||
    (it.steps?.at(-1)?.op === "case" && split("steps", 1, statements)) ||
    (it.guards?.every(({ op }) => op === "require") && split("guards", 0, statements)) ||
    (it.kind !== "unlock" && split("body", 0, statements)) ||
    undefined
  );
}

/** The same declaration, as the `override` of an emptier one. */
function overridden(it) {
  if (!reference(it) || it.implied || ["tag", "enum", "record"].includes(it.kind)) return undefined;
  const [head, ...rest] = whole(it);
  const emptier = { ...it, guards: [], body: [], modifiers: [], stats: [], tags: [], base: undefined, min: undefined, max: undefined };
  return [whole(emptier), [`override ${head}`, ...rest]];
}

export function printPack({ declarations, release = 1 }) {
  const parts = declarations.map((it) => ({ extended, overridden })[it.written]?.(it) ?? [whole(it), []]);
  return [`pack generated version="${release}.0.0"`, ...parts.flatMap(([first]) => first), ...parts.flatMap(([, later]) => later), ""].join("\n");
}
