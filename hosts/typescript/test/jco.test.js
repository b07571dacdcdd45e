import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Pack } from "tagalong";
import { JCO, transpile } from "../tools/jco.js";
import { build, probe, scratch } from "./fixtures.js";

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

test("the example for jco prints what its comments say", () => {
  const example = readFileSync(new URL("../example-jco.mjs", import.meta.url), "utf8");
  build("../../../packs/first", "first.wasm");
  execFileSync(JCO, ["transpile", scratch("first.wasm"), "--out-dir", scratch("first")]);
  writeFileSync(scratch("first/package.json"), '{"type": "module"}');
  writeFileSync(scratch("example.mjs"), example);
  const comments = [...example.matchAll(/ \/\/ (.*\n)/g)].map(([, comment]) => comment);
  assert.equal(execFileSync(process.execPath, [scratch("example.mjs")], { encoding: "utf8" }), comments.join(""));
});
