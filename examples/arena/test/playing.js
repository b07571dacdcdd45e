// Opens the game in headless Chromium, on a copy of its rules and with a clock that moves only when it is told to.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../../..");
const BROWSER_OPTIONS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const found = process.env.CHROMIUM || paths.find(existsSync);
  if (!found) throw new Error("there is no Chromium on the PATH: install it, or set CHROMIUM to its path");
  return found;
}

/** `atTheEnd` takes what must be done to clean up. */
export async function play(atTheEnd) {
  const copy = mkdtempSync(join(tmpdir(), "arena-test-"));
  for (const folder of ["examples/arena/rules", "packs/squad"]) {
    cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
  }
  const rules = join(copy, "examples/arena/rules");
  const server = spawn(process.execPath, [join(ROOT, "examples/arena/serve.js"), rules, "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  atTheEnd(() => {
    server.kill();
    rmSync(copy, { recursive: true });
  });
  const [greeting] = await once(createInterface(server.stdout), "line");

  const browser = await chromium.launch({ executablePath: findChromium(), args: BROWSER_OPTIONS });
  atTheEnd(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1180, height: 700 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  const listening = page.waitForResponse("**/builds");
  await page.goto(greeting.split(" ").at(-1));
  await listening;
  await page.evaluate(async () => {
    const { arena } = await import("/main.js");
    const { show } = arena;
    Object.assign(window, { arena, heard: [] });
    arena.show = (outcome) => {
      window.heard.push({ name: outcome.name, ...outcome.args });
      show(outcome);
    };
  });

  return {
    page,
    /** Holds keys down for some ticks, and gives the outcomes. */
    async run(ticks, ...keys) {
      for (const key of keys) await page.keyboard.down(key);
      await page.clock.runFor(100 * ticks);
      for (const key of keys) await page.keyboard.up(key);
      if (errors.length > 0) throw errors[0];
      return page.evaluate(() => window.heard.splice(0));
    },
    state: () =>
      page.evaluate(() => {
        const { tick, squad, foes, world } = window.arena;
        const at = Object.fromEntries(squad.map(({ id, at }) => [id, at]));
        return { tick, at, foes, down: world.actors("down"), status: world.query("status") };
      }),
    /** Saves a change to the rules, and waits until the page says these words. */
    async edit(change, words) {
      const file = join(rules, "pack.kdl");
      await page.locator("#notice").evaluate((notice) => notice.replaceChildren());
      writeFileSync(`${file}.new`, change(readFileSync(file, "utf8")));
      renameSync(`${file}.new`, file);
      await page.locator("#notice", { hasText: words }).waitFor({ timeout: 300_000 });
    },
  };
}
