import { game, named } from "./first/first.js";

game.start(7n);
named.send("recruit", [{ name: "who", value: { tag: "text", val: "mira" } }]);
const [approval] = named.send("combat-won", []);
console.log(approval.args.at(-1)); // { name: 'delta', value: { tag: 'integer', val: 3n } }
try {
  named.send("dance", []);
} catch (error) {
  console.log(error.payload.code); // unknown-event
}
