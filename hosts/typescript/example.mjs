import { readFile } from "node:fs/promises";
import { Pack } from "tagalong";

const pack = await Pack.compile(await readFile("first.wasm"));
const world = pack.world(7);
world.send("recruit", { who: "mira" });
for (const { name, args } of world.send("combat-won")) console.log(name, args.who, args.delta); // approval mira 3
const later = pack.world();
later.load(world.save());
console.log(later.query("status")); // Mira (75)
