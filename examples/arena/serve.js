// serve.js [RULES] [PORT]: serves the game on this machine, builds its rules at every change, and tells the page.

import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const [rules = join(import.meta.dirname, "rules"), port = "7350"] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "arena-"));
const built = join(scratch, "rules.wasm");

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
const game = join(import.meta.dirname, "game");
const host = fileURLToPath(new URL(".", import.meta.resolve("tagalong")));
const files = new Map([["/rules.wasm", built]]).set("/", join(game, "index.html"));
for (const name of readdirSync(game)) files.set(`/${name}`, join(game, name));
for (const name of readdirSync(host)) files.set(`/tagalong/${name}`, join(host, name));

/** @type {Set<import("node:http").ServerResponse>} */
const pages = new Set();
const server = createServer((request, response) => {
  const file = files.get(request.url ?? "");
  if (request.url === "/builds") {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    pages.add(response.on("close", () => pages.delete(response)));
  } else if (file) {
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain", "cache-control": "no-store" });
    response.end(readFileSync(file));
  } else {
    response.writeHead(404).end();
  }
});
server.on("listening", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Play at http://127.0.0.1:${address.port}/`);
});

const command = process.env.TAGALONG ?? "tagalong";
const builder = spawn(command, ["build", rules, "--output", built, "--watch", "--format", "json"]);
builder.on("error", () => console.error(`Cannot run \`${command}\`. Put it on the PATH, or set TAGALONG.`));
builder.on("close", () => process.exit(1));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
process.on("exit", () => {
  builder.kill();
  rmSync(scratch, { recursive: true });
});

for await (const line of createInterface(builder.stdout)) {
  const news = JSON.parse(line);
  const mistake = news.severity === "error" ? `${news.file}:${news.line}: ${news.message}` : news.error?.message;
  if (mistake) console.error(mistake);
  if (news.built && !server.listening) server.listen(Number(port), "127.0.0.1");
  if (news.built || mistake) for (const page of pages) page.write(`data: ${JSON.stringify({ mistake })}\n\n`);
}
