import assert from "node:assert/strict";
import { test } from "node:test";
import { Pack } from "tagalong";
import { transpile } from "../tools/jco.js";
import { probe, scratch } from "./fixtures.js";

test("plain jco loads the component, and agrees with this package", async () => {
  const { game, named, packed } = await transpile(scratch("probe.wasm"));
  const world = Pack.compileSync(probe).world(7);
  assert.deepEqual(JSON.parse(game.manifest()), world.manifest);
  game.start(7n);

  const face = { name: "face", value: { tag: "integer", val: BigInt(world.send("roll")[0].args.face) } };
  assert.deepEqual(named.send("roll", []), [{ name: "rolled", args: [face] }]);
  named.set("diary", "bo", [{ tag: "integer", val: -1n }], [{ name: "", value: { tag: "text", val: "🐺" } }]);
  world.set("diary", "🐺", { actor: "bo", key: [-1] });
  assert.throws(
    () => named.send("dance", []),
    (error) => error.payload.code === "unknown-event",
  );
  assert.deepEqual(packed.run(Float64Array.of(-2, 10)), world.run([-2, 10]));
  assert.equal(game.digest(), world.digest());
  assert.deepEqual(game.save(), world.save());
});
