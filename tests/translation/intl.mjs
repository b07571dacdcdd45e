// Asks Node's Intl. Reads a JSON list of `[class, method, language, options, arguments]`, and writes a list of results for each.

import { readFileSync } from "node:fs";

const answers = JSON.parse(readFileSync(0, "utf8")).map(([kind, method, language, options, values]) => {
  if (Intl[kind].supportedLocalesOf(language).length === 0) throw new Error(`this Node has no data for ${language}`);
  const asked = new Intl[kind](language, options);
  return values.map((value) => asked[method](value));
});
console.log(JSON.stringify(answers));
