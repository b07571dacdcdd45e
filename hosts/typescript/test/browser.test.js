import assert from "node:assert/strict";
import { test } from "node:test";
import { playInBrowser } from "../tools/browser.js";
import { commandLine, probe, script } from "./fixtures.js";

test("Chromium prints what the command line does", async () => {
  assert.deepEqual(await playInBrowser(probe, script), commandLine(script));
});
