// main.js EXAMPLE PACK.wasm...: reads the packs for an example, which is checked without Node's types.
import { readFileSync } from "node:fs";
import { argv } from "node:process";
import { Pack } from "tagalong";

const [example, ...files] = argv.slice(2);
const { play } = await import(`./out/${example}.js`);
play(...files.map((file) => Pack.compileSync(readFileSync(file))));
