import { ACTOR } from "../types.js";
import { checked, plus } from "./arithmetic.js";
import { evaluate, evaluateAll, holds } from "./expressions.js";
import { flagsName } from "./flags.js";
import { bind, frame, loopTurn } from "./frame.js";

function columnsOf(actor, table, world) {
  if (table.by === "actor") return [actor];
  if (table.by === "tag") return table.header.filter((tag) => world.state.tagged(tag).includes(actor));
  const member = world.state.read(world.named(table.by), actor, []);
  return member === null ? [] : [member];
}

const isPlain = (world, { key, cells }) =>
  world.named(key).kind === "event" && world.named(key).params.length === 0 && cells.every(({ op }) => op === "literal");

/** Only for counting: the compiler stores such a row as data, which must make no difference. */
const isAmongManyPlain = (world, table, row) => isPlain(world, row) && table.rows.filter((each) => isPlain(world, each)).length >= 16;

function sortOfColumns(world, { by }) {
  const stat = world.named(by);
  return stat ? `${stat.type.kind === "optional" ? "optional " : ""}stat` : by;
}

function reactInTurn(world, table, row, args) {
  const trigger = row.key;
  const stat = world.named(table.changes);
  const outer = bind(frame(world, `reactions ${table.name}`, [], { ...args, doer: args.self }), "trigger", trigger);
  for (const who of table.among === "actors" ? world.state.actors : world.state.tagged(table.among)) {
    const at = loopTurn(outer, "self", who, ACTOR);
    if (!holds(table.where, at)) continue;
    const cells = columnsOf(who, table, world).map((column) => row.cells[table.header.indexOf(column)] ?? table.default);
    const valueOf = (cell) => (cell ? evaluate(cell, at) : 0);
    // Only tags are totalled. A lone cell goes through no addition, which would tidy it.
    const delta = table.by === "tag" ? cells.reduce((sum, cell) => checked(plus(sum, valueOf(cell)), stat.type), 0) : valueOf(cells[0]);
    if (delta === 0) continue;
    const keys = evaluateAll(table.keys, at);
    world.store(stat, who, keys, checked(plus(world.state.read(stat, who, keys), delta), stat.type));
    world.count(`reactions by ${sortOfColumns(world, table)}${isAmongManyPlain(world, table, row) ? " in long tables" : ""}`);
    world.emit(table.name, { who, trigger, delta });
  }
}

/** Runs the table's row for `trigger`, up to its `on TABLE-trigger` rules. Returns whether there was a row, and it counted. */
export function react(world, table, trigger, args) {
  const row = table.rows.find(({ key }) => key === trigger);
  if (!row) return false;
  const flags = world.named(flagsName(table.name));
  if (table.once && world.state.read(flags, null, [trigger])) {
    world.count("rows stopped by `once=`");
    return false;
  }
  reactInTurn(world, table, row, args);
  if (flags) world.store(flags, null, [trigger], true);
  return true;
}
