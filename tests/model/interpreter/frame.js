// A frame is where code runs: the world, the names in scope, and whose counter a roll would use.
// Its `wall` is the actor behind whose knowledge wall it runs, or null.

export function frame(world, rule, params = [], args = {}) {
  const actors = params.filter((param) => param.type.kind === "actor");
  const roller = actors.find((param) => param.name === "self") ?? actors[0];
  return { world, rule, names: args, roller: roller ? args[roller.name] : null, wall: null };
}

export const behindWall = (at, wall) => ({ ...at, wall });

/** The name under which a rule's draws are remembered, which keeps those behind the wall apart from those outside. */
export const drawsOf = ({ rule, wall }) => (wall === null ? rule : `${rule} behind the wall`);

export const bind = (at, name, value) => ({ ...at, names: { ...at.names, [name]: value } });

export function loopTurn(at, name, value, type) {
  at.world.step();
  return { ...bind(at, name, value), roller: type.kind === "actor" ? value : at.roller };
}
