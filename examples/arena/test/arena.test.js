import assert from "node:assert/strict";
import { test } from "node:test";
import { play } from "./playing.js";

const COMPANIONS = ["bram", "nyx", "vex"];
const LONGEST_TICKS = 1500;

const whoDid = (outcomes, name) => [...new Set(outcomes.filter((o) => o.name === name).map((o) => o.who))].sort();

/** Plays until an outcome fits, and gives all that came. */
async function until(game, fits, ...keys) {
  const outcomes = [];
  for (let tick = 0; !outcomes.some(fits); tick += 3) {
    assert.ok(tick < LONGEST_TICKS, `nothing fitted ${fits}`);
    outcomes.push(...(await game.run(3, ...keys)));
  }
  return outcomes;
}

test("a game in the arena", { timeout: 600_000 }, async (context) => {
  const game = await play((cleanUp) => context.after(cleanUp));

  await context.test("the keys move the player, and a wave comes", async () => {
    const before = await game.state();
    await game.run(5, "KeyD");
    const after = await game.state();
    assert.ok(Math.abs(after.at.player.x - before.at.player.x - 2) < 0.01);
    assert.equal(after.foes.length, 5);
    assert.equal(await game.page.locator(".foe").count(), 5);
  });

  await context.test("a bark shows over its speaker, and is answered", async () => {
    assert.equal(await game.page.locator('.member[data-who="bram"] .bark').textContent(), "Here they come!");
    await game.run(5);
    assert.equal(await game.page.locator('.member[data-who="vex"] .bark').textContent(), "I count 5. Easy.");
  });

  await context.test("the squad fights, dodges and clears the wave", async () => {
    const outcomes = await until(game, ({ number }) => number === 2, "Space");
    assert.deepEqual(whoDid(outcomes, "struck"), [...COMPANIONS, "player"].sort());
    assert.notDeepEqual(whoDid(outcomes, "dodged"), []);
  });

  await context.test("a player who stands still falls, and a companion helps them up", async () => {
    const outcomes = await until(game, ({ name, who }) => name === "revived" && who === "player");
    assert.ok(whoDid(outcomes, "went-down").includes("player"));
    assert.ok(COMPANIONS.includes(outcomes.findLast(({ name }) => name === "revived").by));
  });

  await context.test("a mistake in the rules is shown, and the old rules go on", async () => {
    await game.edit(
      (rules) => `${rules}override const (number)attack-worth nonsense\n`,
      /old rules stay.*pack\.kdl:\d+/,
    );
    await until(game, ({ name }) => name === "attacking");
  });

  await context.test("an edit applies to the game as it stands", async () => {
    const before = await game.state();
    const pacify = (rules) => rules.replace("nonsense", "-1000").replace("I'm down! Help!", "We should have fought.");
    await game.edit(pacify, "new rules are in play");
    assert.deepEqual(await game.state(), before);
    const outcomes = await until(game, ({ text }) => text === "We should have fought.");
    assert.notEqual(await game.page.locator(".bark", { hasText: "We should have fought." }).count(), 0);
    assert.deepEqual(whoDid([...outcomes, ...(await game.run(60))], "attacking"), []);
  });
});
