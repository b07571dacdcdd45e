import { readFileSync } from "node:fs";

const ROUTES = {
  async node(pack, script) {
    const { Pack } = await import("tagalong");
    return Pack.compileSync(readFileSync(pack)).world().playScript(script);
  },
  async browser(pack, script) {
    const { playInBrowser } = await import("./browser.js");
    return playInBrowser(readFileSync(pack), script);
  },
  async jco(pack, script) {
    const [{ transpile }, { playWithJco }] = await Promise.all([import("./jco.js"), import("./jco-script.js")]);
    return playWithJco(await transpile(pack), script);
  },
};

const [route, pack, script, ...extra] = process.argv.slice(2);
try {
  if (!script || extra.length) throw new Error("usage: play PACK.wasm SCRIPT.jsonl");
  const lines = await ROUTES[route](pack, readFileSync(script, "utf8"));
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
