// Takes docs/images/workbench.png. Needs pngquant.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { fill, launchChromium, open, sees, serve, submit } from "./rig.js";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const cleanUps = [];
const scope = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const browser = await launchChromium();
try {
  const server = await serve(scope, "packs/fantasy");
  const page = await open(scope, browser, server.workbench, {
    viewport: { width: 1440, height: 860 },
  });
  for (const who of ["mira", "kael", "osk"]) await submit(page, "recruit", { who });
  for (const event of ["sabotage", "combat-won", "betrayal-witnessed"]) await page.getByLabel(`Send ${event}`).click();
  const form = await fill(page, "recruit", { who: "vesna" });
  await form.getByText("Preview").click();
  await sees(form, "not sent");
  await page
    .getByRole("article", { name: "kael" })
    .getByLabel(/^morale/)
    .click();
  await sees(page, "kael.morale is");
  await page.locator("nav .call-list").evaluate((list) => list.scrollTo(0, 0));
  const small = execFileSync("pngquant", ["--nofs", "-"], { input: await page.screenshot() });
  writeFileSync("docs/images/workbench.png", small);
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
  await browser.close();
}
