import assert from "node:assert/strict";
import { test } from "node:test";
import { Pack } from "tagalong";
import { build, commandLine, probe, script } from "./fixtures.js";

const MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

test("a component and a core module both print what the command line does", async () => {
  const expected = commandLine(script);
  const core = new Uint8Array(build("probe", "core.wasm", "--core")).buffer;
  assert.deepEqual(Pack.compileSync(probe).world().playScript(script), expected);
  assert.deepEqual((await Pack.compile(core)).world().playScript(script), expected);
});

test("a line that is not JSON is an error line", () => {
  const world = Pack.compileSync(probe).world();
  for (const line of ["{", '{"advance": 1e999}', '{"send": "\\ud800"}']) {
    assert.equal(JSON.parse(world.play(line)).error.code, "bad-script-line");
  }
});

test("other files are refused", async () => {
  const importsMemory = [...MODULE, 2, 8, 1, 1, 0x61, 1, 0x62, 2, 0, 0];
  for (const [bytes, message] of [
    [Buffer.from("pack first"), /not WebAssembly/],
    [probe.subarray(0, 5000), /cut short/],
    [probe.subarray(0, 8), /no core module/],
    [Uint8Array.from([...MODULE, 0xff]), /not valid WebAssembly/],
    [Uint8Array.from(MODULE), /does not export/],
    [Uint8Array.from(importsMemory), /import `b`/],
  ]) {
    assert.throws(() => Pack.compileSync(bytes), { code: "bad-component", message });
    await assert.rejects(Pack.compile(bytes), { code: "bad-component", message });
  }
  await assert.rejects(Pack.compile("probe.wasm"), { code: "bad-argument" });
});
