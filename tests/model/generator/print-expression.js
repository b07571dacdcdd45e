// Expressions as source text, with only the parentheses that precedence needs.

const [IF, OR, AND, NOT, COMPARISON, FALLBACK, SUM, PRODUCT, UNARY, ATOM] = Array(10).keys();

export function printExpression(node, least = IF) {
  const [level, text] = FORMS[node.op](node);
  return level < least ? `(${text})` : text;
}

const print = printExpression;
const commas = (nodes) => nodes.map((node) => print(node)).join(", ");
const keyed = (keys) => (keys.length > 0 ? `[${commas(keys)}]` : "");
const owned = ({ owner, stat }) => (owner ? `${print(owner, ATOM)}.${stat}` : stat);
const byName = (args) => Object.entries(args).map(([name, value]) => `${name}: ${print(value)}`).join(", ");
const withBraces = (text) => text.replace(/[{}]/g, "$&$&");
const withQuotes = (text) => withBraces(text).replaceAll("'", "''");

/** Parts are text and expressions by turns. */
export const printTemplate = (parts, escape = withBraces) =>
  parts.map((part, index) => (index % 2 === 0 ? escape(part.value) : `{${print(part)}}`)).join("");

export const printSet = (set) =>
  ({
    actors: () => "actors",
    tag: () => print(set.tag),
    enum: () => set.type.name,
    list: () => print(set.list),
    range: () => `${print(set.low, UNARY)}..${print(set.high, UNARY)}`,
    keys: () => owned(set),
  })[set.kind]();

function literal({ type, value, bare, spelling }) {
  if (spelling) return [SUM, spelling];
  if (value === null) return [ATOM, "none"];
  if (type.kind === "list") return [ATOM, "[]"];
  if (type.kind === "text") return [ATOM, `'${withQuotes(value)}'`];
  if (type.kind === "enum" && !bare) return [ATOM, `${type.name}::${value}`];
  const needsPoint = type.kind === "number" && /^-?\d+$/.test(value);
  return [value < 0 ? UNARY : ATOM, `${value}${needsPoint ? ".0" : ""}`];
}

function gather({ verb, item, loop, separator }) {
  const clauses = ["where", "by", "first"].flatMap((word) => (loop[word] ? [` ${word} ${print(loop[word])}`] : []));
  const needsNoFor = clauses.length === 0 && item.op === "name" && item.name === loop.variable && ["sum", "pick", "best", "join"].includes(verb);
  const head = needsNoFor ? "" : `${print(item)} for ${loop.variable} in `;
  return [ATOM, `${verb}(${head}${printSet(loop.set)}${clauses.join("")}${verb === "join" ? ` with '${separator}'` : ""})`];
}

function call({ name, args, order }) {
  const inside = order ? commas(order.map((param) => args[param])) : byName(args);
  return [ATOM, order?.length === 0 ? name : `${name}(${inside})`];
}

const ofOne = (node) => [ATOM, `${node.op}(${print(node.of)})`];
const membership = (node, set) => [COMPARISON, `${print(node.item, FALLBACK)} ${node.negated ? "not in" : "in"} ${set}`];

const FORMS = {
  literal,
  gather,
  call,
  name: (node) => [ATOM, node.name],
  const: (node) => [ATOM, node.name],
  now: () => [ATOM, "now"],
  read: (node) => [ATOM, owned(node) + keyed(node.keys)],
  field: (node) => [ATOM, `${print(node.of, ATOM)}.${node.name}`],
  record: (node) => [ATOM, `${node.type.name}(${byName(node.args)})`],
  list: (node) => [ATOM, `[${commas(node.items)}]`],
  template: (node) => [ATOM, `'${printTemplate(node.parts, withQuotes)}'`],
  if: (node) => [IF, `if ${print(node.condition, OR)} then ${print(node.yes, OR)} else ${print(node.no)}`],
  or: (node) => [OR, node.links.map((link) => print(link, AND)).join(" or ")],
  and: (node) => [AND, node.links.map((link) => print(link, NOT)).join(" and ")],
  not: (node) => [NOT, `not ${print(node.of, NOT)}`],
  compare: (node) => [COMPARISON, `${print(node.left, FALLBACK)} ${node.operator} ${print(node.right, FALLBACK)}`],
  oneOf: (node) => membership(node, `(${commas(node.choices)})`),
  within: (node) => membership(node, printSet(node.set)),
  has: (node) => [COMPARISON, `${print(node.who, FALLBACK)} ${node.negated ? "not has" : "has"} ${print(node.tag)}`],
  fallback: (node) => [FALLBACK, `${print(node.left, SUM)} ?? ${print(node.right, FALLBACK)}`],
  arithmetic({ operator, left, right }) {
    const level = "+-".includes(operator) ? SUM : PRODUCT;
    return [level, `${print(left, level)} ${operator} ${print(right, level + 1)}`];
  },
  negate: (node) => [UNARY, `-${print(node.of, ATOM)}`],
  function: (node) => [ATOM, `${node.name}(${commas(node.operands)})`],
  size: (node) => [ATOM, `count(${printSet(node.set)})`],
  random: (node) => [ATOM, `random(${commas([node.low, node.high])})`],
  lookup: (node) => [ATOM, node.table + keyed(node.keys)],
  chance: ofOne,
  handle: ofOne,
  happened: ofOne,
  unlocked: ofOne,
  hint: ofOne,
  progress: ofOne,
};
