import { type Pack, TagalongError } from "tagalong";
import { type Actor, actors, events, Game, queries, Role, state } from "./linked.js";

function greet(game: Game, actor: Actor): void {
  for (const outcome of game.send(events.greet({ who: actor }))) {
    if (outcome.name === "greeted") {
      const { who, role } = outcome.args;
      const age = Role.some((known) => known === role) ? "known" : "new";
      const warmth = game.query(queries.warmthOf({ from: role, to: "tank" }));
      console.log(`greeted ${game.actorName(who)}, a ${age} ${role}, who gives a tank ${String(warmth)}`);
    } else if (outcome.name === "remark") console.log("remark", outcome.args.line);
    else console.log("unknown", outcome.name);
  }
}

function failure(call: () => unknown): TagalongError {
  try {
    call();
  } catch (error) {
    if (error instanceof TagalongError) return error;
  }
  throw new Error("expected a TagalongError");
}

export function play(linked: Pack, modded: Pack, grown: Pack, lacking: Pack): void {
  const refusal = failure(() => new Game(lacking.world(7)));
  console.log(`lacking: ${refusal.code}: ${refusal.message}`);

  let game = new Game(modded.world(7));
  const nyx = game.actor("nyx::nyx");
  greet(game, actors.mira);
  game.set(state.memories({ actor: nyx }), [{ age: 4 }]);
  greet(game, nyx);
  const ages = game.get(state.memories({ actor: nyx })).map((memory) => memory.age);
  console.log("memories:", ages.join(" "));
  const shade = game.get(state.role({ actor: nyx }));

  game = new Game(linked.world(7));
  game.world.reload(grown);
  const odo = game.actor("odo");
  greet(game, odo);
  console.log("a member that has gone:", failure(() => game.set(state.role({ actor: odo }), shade)).code);
  // @ts-expect-error A misspelt member does not pass for an unknown one.
  queries.warmthOf({ from: "tenk", to: "nyx::shade" });
}
