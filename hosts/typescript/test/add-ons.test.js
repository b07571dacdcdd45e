import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Pack, PackInterface } from "tagalong";
import { build } from "./fixtures.js";

const LINKED = "../../conformance/linked";
const nyx = fileURLToPath(new URL("../../conformance/add-ons/nyx.kdl", import.meta.url));
const core = build(LINKED, "linked.wasm", "--core");
const game = Pack.compileSync(core);
const modded = Pack.compileSync(build(LINKED, "modded.wasm", "--with", nyx));
const describe = (manifest) => new PackInterface(`${manifest.hash} ${JSON.stringify(manifest)}`);

test("a missing add-on is dropped only on request", () => {
  const [played, world] = [modded.world(), game.world()];
  played.send("greet", { who: "mira" });
  assert.deepEqual(modded.manifest["add-ons"], [{ name: "nyx", version: "1.0.0" }]);
  assert.throws(() => world.load(played.save()), { code: "missing-add-on" });
  assert.ok(world.loadDroppingMissing(played.save()).includes("stat nyx::corruption"));
  assert.deepEqual(world.get("memories", { actor: "mira" }), [{ age: 1 }]);
  assert.throws(() => world.loadDroppingMissing("save"), { code: "bad-argument" });
});

test("a pack without the export for dropping still loads", () => {
  const older = Buffer.from(core.toString("latin1").replaceAll("load-dropping-missing", "load-dropping-nothing"), "latin1");
  const [played, world] = [game.world(), Pack.compileSync(older).world()];
  played.send("greet", { who: "mira" });
  assert.deepEqual(world.loadDroppingMissing(played.save()), []);
  assert.equal(world.digest(), played.digest());
});

test("a translated spawn keeps its stats and tags, and a request that is cut short is refused", () => {
  const [SPAWN, X, ROLE, HEALER, PARTY] = [-8, 120, 0, 1, 0];
  const [bindings, world] = [describe(game.manifest), modded.world()];
  const spawn = [SPAWN, 1, X, NaN, 1, ROLE, HEALER, 1, PARTY];
  assert.throws(() => world.runAs(bindings, spawn.slice(0, -1)), { code: "malformed-buffer" });
  assert.deepEqual([...world.runAs(bindings, spawn)], [0]);
  assert.equal(world.get("role", { actor: "x" }), "healer");
  assert.equal(world.actors("party").at(-1), "x");
});

test("a refusal names ten things and counts the rest", () => {
  const actors = Array.from({ length: 12 }, (_, index) => ({ name: `a${index}` }));
  const bindings = describe({ ...game.manifest, actors });
  assert.throws(() => bindings.check(modded.manifest), { code: "wrong-pack", message: /`a9`, and 2 more; run/ });
});
