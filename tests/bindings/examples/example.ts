import { type Pack, TagalongError } from "tagalong";
import { actors, Batch, events, Game, PACK_NAME, queries, state } from "./awkward.js";
import type { Actor, Outcome, Parcel } from "./awkward.js";

function describe(game: Game, outcome: Outcome): string {
  switch (outcome.name) {
    case "delivered": {
      const { flag, amount, weight, label, owner, kind, at, path } = outcome.args.what;
      const spots = (at ? [at, ...path] : path).map((spot) => [spot.x, spot.y].join(","));
      const who = owner === null ? "nobody" : game.actorName(owner);
      return ["delivered", flag, amount, weight, `<${label}>`, who, kind, ...spots].join(" ");
    }
    case "summoned":
      return `summoned ${game.actorName(outcome.args.who)}`;
    case "refused":
      return `refused ${outcome.args.reason}`;
    default:
      return outcome.name;
  }
}

function orCode(call: () => string): string {
  try {
    return call();
  } catch (error) {
    if (error instanceof TagalongError) return error.code;
    throw error;
  }
}

function expect(found: unknown, wanted: unknown): void {
  if (JSON.stringify(found) !== JSON.stringify(wanted)) throw new Error(`a frame gave ${JSON.stringify(found)}`);
}

function playFrames(game: Game): void {
  const { ann, bo } = actors;
  const batch = new Batch().set(state.hp({ actor: bo }), 20).tag(bo, "party").untag(ann, "party");
  const absent = batch.get(state.hp({ actor: 999 as Actor }));
  batch.send(events.heal({ self: ann, whom: bo, amount: 5 })).advance(10).spawn("cy", ann);
  const hp = batch.get(state.hp({ actor: bo }));
  const members = batch.query(queries.members());
  const none = batch.query(queries.same());
  const replies = game.runFrame(batch.advance(10));
  expect(replies.outcomes, [{ name: "chimed" }, { name: "chimed" }]);
  expect([replies.answer(hp), replies.answer(members), replies.answer(none)], [25, [bo], null]);
  expect([[...replies.errors.keys()], orCode(() => String(replies.answer(absent)))], [[3], "unknown-actor"]);

  batch.clear();
  batch.query(queries.greeting({ whom: "Bo" }));
  expect(game.run(batch.despawn(game.actor("cy")).advance(10)), [[], [], [{ name: "chimed" }]]);
  expect(orCode(() => String(game.runFrame(batch).answer(hp))), "bad-argument");
}

export function play(pack: Pack, changed: Pack): void {
  console.log("pack:", PACK_NAME);
  console.log("changed pack:", orCode(() => new Game(changed.world(7)).world.manifest.hash));
  const game = new Game(pack.world(7));
  const list = (outcomes: Outcome[]) => outcomes.map((outcome) => describe(game, outcome)).join("; ");
  const show = (title: string, call: () => Outcome[]) => {
    console.log(`${title}: [${orCode(() => list(call()))}]`);
  };

  const full: Parcel = {
    flag: true,
    amount: Number.MIN_SAFE_INTEGER,
    weight: 0.5,
    label: "\ufeffZoë’s 🐺",
    owner: actors.bo,
    kind: "healer",
    at: { x: 1.5, y: -2.5 },
    path: [
      { x: 3.5, y: 4.5 },
      { x: 5.5, y: 6.5 },
    ],
  };
  const bare = { ...full, flag: false, label: "", owner: null, at: null, path: [] };
  show("full", () => game.send(events.deliver({ what: full })));
  show("bare", () => game.send(events.deliver({ what: bare })));
  show("preview", () => game.preview(events.summon()));
  show("summon", () => game.send(events.summon()));
  show("advance", () => game.advance(25));

  show("set", () => game.set(state.trust({ actor: actors.bo, key: actors.ann }), 9));
  show("spawn", () => game.spawn("cy", actors.bo));
  const cy = game.actor("cy");
  console.log("trust:", game.get(state.trust({ actor: cy, key: actors.ann })).toString());
  show("tag", () => game.tag(cy, "party"));
  show("untag", () => game.untag(actors.ann, "party"));
  for (const member of game.query(queries.members())) console.log("member:", game.actorName(member));
  show("despawn", () => game.despawn(cy));
  const heal = (whom: Actor) => events.heal({ self: actors.ann, whom });
  show("gone", () => game.send(heal(cy)));

  const batch = new Batch().send(events.heal({ self: actors.ann, whom: actors.bo, amount: 90 }));
  batch.send(heal(cy)).send(heal(actors.bo)).preview(heal(actors.ann)).advance(5);
  for (const result of game.run(batch)) {
    console.log(`batch: [${result instanceof TagalongError ? result.code : list(result)}]`);
  }
  console.log("hp:", [actors.ann, actors.bo].map((actor) => game.get(state.hp({ actor }))).join(" "));

  console.log("greeting:", game.query(queries.greeting({ whom: "twelve bytes" })));
  const words = game.query(queries.words({ given: ["a", "", null, "seven b"] }));
  console.log("words:", words?.map((word) => word ?? "-").join("|"));
  for (const x of [2.5, null, NaN]) console.log("same:", orCode(() => String(game.query(queries.same({ x })) ?? "none")));
  console.log("clash:", game.query(queries.digits({ maxHp: 1, maxHp_: 2, type: 3 })).toString());
  console.log("digest:", game.world.digest().toString(16).padStart(16, "0"));

  playFrames(new Game(pack.world(7)));

  game.world.reload(changed);
  show("reloaded", () => game.send(events.summon()));
}
