// Serves dist and a pack on a loopback port, and plays a script in headless Chromium.

import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const DIST = new URL("../dist/", import.meta.url);
const PAGE = '<!doctype html><script type="importmap">{"imports": {"tagalong": "/index.js"}}</script>';

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.CHROMIUM || names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!found) throw new Error("there is no Chromium on the PATH: install it, or set CHROMIUM to its path");
  return found;
}

export async function playInBrowser(pack, script) {
  const executablePath = findChromium();
  const files = new Map([
    ["/", ["text/html", PAGE]],
    ["/pack.wasm", ["application/wasm", pack]],
    ...readdirSync(DIST).map((name) => [`/${name}`, ["text/javascript", readFileSync(new URL(name, DIST))]]),
  ]);
  const server = createServer((request, response) => {
    const [type, body] = files.get(request.url) ?? [];
    response.writeHead(type ? 200 : 404, { "content-type": type ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  let browser;
  try {
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
    browser = await chromium.launch({ executablePath, args });
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await page.evaluate(async (script) => {
      const { Pack } = await import("tagalong");
      const pack = await Pack.compile(await (await fetch("/pack.wasm")).arrayBuffer());
      return pack.world().playScript(script);
    }, script);
  } finally {
    await browser?.close();
    server.close();
  }
}
