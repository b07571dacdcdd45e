// A server on a scratch copy of a pack, and a Chromium to look at it with.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TAGALONG = process.env.TAGALONG ?? join(ROOT, "target/debug/tagalong");
/** Only a failing test waits this long. */
const PATIENCE_MS = 90_000;

export function tagalong(...args) {
  return spawnSync(TAGALONG, args, { encoding: "utf8" });
}

export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert(executablePath, "there is no `chromium` on the PATH; set CHROMIUM to the browser");
  const args = [
    "--disable-gpu",
    "--disable-lcd-text",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
  ];
  return chromium.launch({ executablePath, args });
}

/** `test` needs only an `after`, which is given what to clean up. */
export function copyPack(test, path) {
  const folder = mkdtempSync(join(tmpdir(), "tagalong-browser-"));
  cpSync(join(ROOT, path), folder, { recursive: true });
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Gives the server's addresses, and a way to stop it early. */
export async function serve(test, pack, { port = 0, tickMs = 0 } = {}) {
  const args = ["serve", pack, "--port", port, "--tick-ms", tickMs, "--format", "json"].map(String);
  const server = spawn(TAGALONG, args, { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const stop = () => server.kill() && ended;
  test.after(stop);
  for await (const line of createInterface({ input: server.stdout })) {
    const addresses = JSON.parse(line);
    if (addresses.workbench) return { ...addresses, stop };
  }
  throw new Error(`the server did not start on ${pack}`);
}

/** The test fails if the page throws, or breaks its content security policy. */
export async function open(test, browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Opens the form of an event, query or tool, and fills it in. */
export async function fill(page, name, fields = {}) {
  const head = page.getByRole("navigation").getByRole("button", { name, exact: true });
  if ((await head.getAttribute("aria-expanded")) === "false") await head.click();
  const form = page.getByRole("form", { name, exact: true });
  for (const [field, value] of Object.entries(fields)) {
    const input = form.locator(`[name="${field}"]`);
    if (await input.evaluate((element) => element.matches("select"))) await input.selectOption(value);
    else await input.fill(String(value));
  }
  return form;
}

/** Fills in a form and submits it. */
export async function submit(page, name, fields) {
  const form = await fill(page, name, fields);
  await form.locator("[type=submit]").click();
  return form;
}

export async function joinAs(page, name) {
  await page.getByLabel("name").fill(name);
  await page.getByRole("button", { name: "Join" }).click();
}

/** Waits for text to be visible within a locator. */
export async function sees(within, text) {
  try {
    await within.getByText(text).first().waitFor();
  } catch (cause) {
    throw new Error(`expected ${text} in:\n${(await within.allInnerTexts()).join("\n")}`, { cause });
  }
}
