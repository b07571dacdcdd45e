import { readFile } from "node:fs/promises";

const [where, packPath, scriptPath, ...extra] = process.argv.slice(2);
try {
  if (!scriptPath || extra.length) throw new Error("usage: play PACK.wasm SCRIPT.jsonl");
  const [pack, script] = [await readFile(packPath), await readFile(scriptPath, "utf8")];
  const lines =
    where === "browser"
      ? await (await import("./browser.js")).playInBrowser(pack, script)
      : (await import("tagalong")).Pack.compileSync(pack).world().playScript(script);
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
