import { ACTOR } from "../types.js";
import { checked, plus } from "./arithmetic.js";
import { evaluate, evaluateAll, holds } from "./expressions.js";
import { bind, frame, loopTurn } from "./frame.js";

function columnsOf(actor, table, world) {
  if (table.by === "actor") return [actor];
  if (table.by === "tag") return table.header.filter((tag) => world.state.tagged(tag).includes(actor));
  const member = world.state.read(world.named(table.by), actor, []);
  return member === null ? [] : [member];
}

export function react(world, table, trigger, args) {
  const row = table.rows.find(({ key }) => key === trigger);
  if (!row) return;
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
    world.count(`reactions by ${world.named(table.by) ? "stat" : table.by}`);
    world.emit(table.name, { who, trigger, delta });
  }
}
