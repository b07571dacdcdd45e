// A pack through plain jco, with nothing from this package.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const JCO = fileURLToPath(new URL("../node_modules/.bin/jco", import.meta.url));

export async function transpile(component) {
  const folder = mkdtempSync(join(tmpdir(), "tagalong-jco-"));
  try {
    execFileSync(JCO, ["transpile", component, "--name", "pack", "--out-dir", folder, "--quiet"]);
    writeFileSync(join(folder, "package.json"), '{"type": "module"}');
    return await import(pathToFileURL(join(folder, "pack.js")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
