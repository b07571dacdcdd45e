import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Pack, TagalongError } from "tagalong";
import { build, commandLine, probe, scratch } from "./fixtures.js";

const pack = Pack.compileSync(probe);
const idOf = (items, name) => items.findIndex((item) => item.name === name);

test("bigints are numbers, and an undefined field is left out", () => {
  const parcel = { flag: true, amount: -5, weight: 2, label: "🐺", kind: "healer", path: [{ x: 1, y: 2 }] };
  assert.deepEqual(pack.world().send("deliver", { what: { ...parcel, amount: -5n, owner: undefined } }), [
    { name: "delivered", args: { what: { ...parcel, owner: null, at: null } } },
  ]);
});

const cycle = [];
cycle.push(cycle);

for (const [code, call] of [
  ["unknown-event", (world) => world.send("dance")],
  ["unknown-actor", (world) => world.tag("nobody", "party")],
  ["unknown-language", (world) => world.setLanguage("pl")],
  ["bad-argument", (world) => world.setLanguage()],
  ["bad-argument", (world) => world.send(3)],
  ["bad-argument", (world) => world.send("tally", [1])],
  ["bad-argument", (world) => world.send("tally", { amount: 2n ** 64n + 1n })],
  ["bad-argument", (world) => world.set("ratio", NaN)],
  ["bad-argument", (world) => world.set("ratio")],
  ["bad-argument", (world) => world.set("motto", new Date())],
  ["bad-argument", (world) => world.set("motto", "\ud800")],
  ["bad-argument", (world) => world.set("route", cycle)],
  ["bad-argument", (world) => world.get("hp", "ann")],
  ["bad-argument", (world) => world.get("trust", { actor: "ann", key: "bo" })],
  ["bad-argument", (world) => world.spawn("cy", { tag: ["party"] })],
  ["bad-argument", (world) => world.advance(0.5)],
  ["bad-argument", (world) => world.restart(2n ** 64n)],
  ["bad-argument", (world) => world.run([1n])],
  ["bad-argument", (world) => world.load("00")],
  ["corrupt-save", (world) => world.load(new ArrayBuffer(0))],
  ["malformed-buffer", (world) => world.run([-99])],
]) {
  test(`${call} throws ${code}, and the world goes on`, () => {
    const world = pack.world();
    const before = world.digest();
    assert.throws(() => call(world), TagalongError);
    assert.throws(() => call(world), { code, fatal: false });
    assert.equal(world.digest(), before);
    assert.deepEqual(world.advance(10), [{ name: "chimed", args: {} }]);
  });
}

test("seeds and saves pass to and from the command line", () => {
  const [seed, roll] = [2n ** 64n - 1n, '{"send": "roll"}'];
  const [world, resumed] = [pack.world(seed), pack.world()];
  assert.deepEqual(commandLine(roll, "--seed", `${seed}`, "--save", scratch("theirs")), [world.play(roll)]);
  resumed.load(readFileSync(scratch("theirs")));
  assert.equal(resumed.digest(), world.digest());
  writeFileSync(scratch("ours"), world.save());
  assert.deepEqual(commandLine(roll, "--load", scratch("ours")), [resumed.play(roll)]);
});

test("reload keeps the state, or the old rules", () => {
  const [world, successor] = [pack.world(), Pack.compileSync(probe)];
  world.set("total", 4);
  assert.throws(() => world.reload(Pack.compileSync(build("../../../packs/first", "first.wasm"))), TagalongError);
  assert.equal(world.pack, pack);
  world.reload(successor);
  assert.equal(world.pack, successor);
  assert.equal(world.get("total"), 4);
});

const translated = Pack.compileSync(build("../../conformance/translated", "translated.wasm"));
const purse = (world) => world.query("purse", { coins: 5 });

test("the language is no part of the state, and outlasts a load, a restart and a reload", () => {
  const world = translated.world();
  const [save, digest] = [world.save(), world.digest()];
  assert.deepEqual(world.manifest.languages, ["en", "de", "ja", "pl"]);
  world.setLanguage("pl-PL");
  assert.throws(() => world.setLanguage("fr"), { code: "unknown-language" });
  assert.deepEqual([world.save(), world.digest()], [save, digest]);
  world.load(save);
  world.restart();
  world.reload(translated);
  world.reload(translated);
  assert.equal(purse(world), "Masz 5 monet.");
  world.setLanguage("");
  world.reload(translated);
  assert.equal(purse(world), "You have 5 coins.");
});

test("rules that lack the language give their source, until a reload brings it back", () => {
  const rules = readFileSync(new URL("../../conformance/translated/pack.kdl", import.meta.url), "utf8");
  writeFileSync(scratch("untranslated.kdl"), rules.replace(/^language .*/gm, ""));
  const world = translated.world();
  world.play('{"language": "pl"}');
  world.send("found", { who: "mira", coins: 22 });
  world.reload(Pack.compileSync(build(scratch("untranslated.kdl"), "untranslated.wasm")));
  assert.deepEqual(world.get("chronicle"), ["Mira found 22 coins."]);
  assert.equal(purse(world), "You have 5 coins.");
  world.reload(translated);
  assert.equal(purse(world), "Masz 5 monet.");
});

test("a packed reply outlives later calls", () => {
  const world = pack.world();
  const [tally, total] = [idOf(pack.manifest.events, "tally"), idOf(pack.manifest.state, "total")];
  const reply = world.run(Float64Array.of(tally, 5, tally, -7, -4, total));
  world.run([tally, 9, tally, 9, -4, total]);
  assert.deepEqual(reply, Float64Array.of(0, 0, 1, -2));
  assert.deepEqual(world.run([]), new Float64Array());
});

test("large values survive the memory growing", () => {
  const world = pack.world();
  const route = Array.from({ length: 50_000 }, (_, x) => ({ x, y: 0.5 }));
  world.set("route", route);
  assert.deepEqual(world.get("route"), route);
});

test("calls do not leak", () => {
  const world = pack.world();
  const name = "n".repeat(100_000);
  const wasmBytes = () => process.memoryUsage().external - process.memoryUsage().arrayBuffers;
  const before = wasmBytes();
  for (let turn = 0; turn < 1000; turn++) {
    assert.equal(world.query("greeting", { whom: name }), `Hello, ${name}`);
    assert.throws(() => world.send(name), { code: "unknown-event" });
    assert.throws(() => world.send("tally", { first: name, second: Symbol() }), { code: "bad-argument" });
  }
  assert.ok(wasmBytes() - before < 50 << 20);
});
