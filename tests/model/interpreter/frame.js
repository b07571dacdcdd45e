// A frame is where code runs: the world, the names in scope, and whose counter a roll would use.

export function frame(world, rule, params = [], args = {}) {
  const actors = params.filter((param) => param.type.kind === "actor");
  const roller = actors.find((param) => param.name === "self") ?? actors[0];
  return { world, rule, names: args, roller: roller ? args[roller.name] : null };
}

export const bind = (at, name, value) => ({ ...at, names: { ...at.names, [name]: value } });

export function loopTurn(at, name, value, type) {
  at.world.step();
  return { ...bind(at, name, value), roller: type.kind === "actor" ? value : at.roller };
}
