import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { copyPack, fill, joinAs, launchChromium, open, sees, serve, submit } from "./rig.js";

const browser = await launchChromium();
after(() => browser.close());

const section = (page, name) => page.getByRole("main").getByRole("region", { name, exact: true });
const lastReply = (page) => page.getByRole("complementary", { name: "Replies" }).locator(".step").first();

/** Acts, and waits for the reply. */
async function act(page, tool, fields) {
  await submit(page, tool, fields);
  await lastReply(page).getByText("Whole reply").waitFor();
  return lastReply(page).textContent();
}

/** A player on the official MCP client. Gives a function that calls a tool. */
async function model(t, url, name) {
  const client = new Client({ name: "browser-tests", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  t.after(() => client.close());
  const { content } = await client.callTool({ name: "identify", arguments: { name } });
  const [, key] = /"_key": "(\w+)"/.exec(content[1].text);
  return async (tool, args) => {
    const result = await client.callTool({ name: tool, arguments: { ...args, _key: key } });
    assert(!result.isError, result.content[0].text);
    return result.content[0].text;
  };
}

test("markup in names and speech stays text, in both pages", async (t) => {
  const server = await serve(t, copyPack(t, "tests/browser/pack"));
  const [name, words] = ["<img id=planted src=x>", "</p><b id=planted>hi</b> &amp;"];
  const player = await open(t, browser, server.players);
  await joinAs(player, name);
  await act(player, "say", { words });
  await sees(player.getByRole("banner"), name);
  await sees(section(player, "Heard"), `${name}: ${words}`);
  await sees(lastReply(player), words);

  const workbench = await open(t, browser, server.workbench);
  await sees(workbench.getByRole("article", { name: "guest#1" }), name);
  await sees(workbench.getByRole("region", { name: "Timeline" }), words);
  await sees(workbench.locator(".status"), words);
  await workbench.getByLabel(/^last-words/).click();
  await sees(workbench.getByRole("region", { name: "Why" }).locator(".verdict"), words);
  for (const page of [player, workbench]) assert.equal(await page.locator("#planted").count(), 0);
});

test("a click on an id fills the open form, and a restart sends the player back to the door", async (t) => {
  const server = await serve(t, copyPack(t, "tests/browser/pack"));
  const player = await open(t, browser, server.players);
  await joinAs(player, "Ana");
  await fill(player, "confide");
  await player.getByRole("button", { name: "[mira]" }).click();
  await player.keyboard.press("Enter");
  await sees(section(player, "You"), "by 10");

  const workbench = await open(t, browser, server.workbench);
  await workbench.getByRole("button", { name: "Restart" }).click();
  await workbench.keyboard.press("Enter");
  await sees(player.getByRole("alert"), "Join again");
});

test("a pack that has no players says what it lacks", async (t) => {
  const page = await open(t, browser, (await serve(t, copyPack(t, "packs/first"))).players);
  await sees(page.getByRole("alert"), "the pack needs event identify");
});

test("a player walks by the map, keeps its actor over a reload, and cannot take another's", async (t) => {
  const server = await serve(t, copyPack(t, "packs/frontier"));
  const page = await open(t, browser, server.players);
  await joinAs(page, "Ana");
  await page.getByTitle("camp (17,15)").click();
  await page.keyboard.press("Enter");
  await page.getByTitle("you (17,15)").waitFor();
  await sees(section(page, "Inventory"), "Bag 0/20");

  await page.reload();
  await page.getByTitle("you (17,15)").waitFor();
  const rival = await open(t, browser, server.players);
  await joinAs(rival, "Ana");
  await sees(rival.getByRole("alert"), "someone else is playing");
});

test("the island is played through the same page", async (t) => {
  const page = await open(t, browser, (await serve(t, copyPack(t, "packs/island"))).players);
  await joinAs(page, "Ana");
  await act(page, "go", { to: "camp" });
  await sees(page.getByRole("main"), /You are at the camp/);
});

test("an MCP client and a browser fight the same wolf, and trade", async (t) => {
  const server = await serve(t, copyPack(t, "packs/frontier"), { tickMs: 250 });
  const workbench = await open(t, browser, server.workbench);
  const timeline = workbench.getByRole("region", { name: "Timeline" });
  const click = (name) => workbench.getByRole("button", { name, exact: true }).click();
  const bothBegan = (tool) =>
    timeline
      .getByText(new RegExp(`^${tool} `))
      .nth(1)
      .waitFor();
  const advance = async (ticks) => {
    await workbench.getByLabel("Ticks to advance").fill(String(ticks));
    await click("Advance");
  };

  // Time moves only from the workbench, so the game is the same however slow the machine is.
  await click("Pause");
  await workbench.getByRole("button", { name: "Resume" }).waitFor();
  const ana = await open(t, browser, server.players);
  await joinAs(ana, "Ana");
  await sees(section(ana, "You"), "#101");
  const bo = await model(t, server.mcp, "Bo");
  await sees(section(ana, "Near"), '"Bo"');

  const harvests = Promise.all([act(ana, "harvest", { target: 20 }), bo("harvest", { target: 40 })]);
  await bothBegan("harvest");
  await advance(2);
  await ana.getByTitle("you (14,15)").waitFor();
  await sees(lastReply(ana), "Under way");
  await advance(22);
  await harvests;

  const walks = Promise.all([act(ana, "move", { x: 17, y: 15 }), bo("move", { x: 17, y: 15 })]);
  await bothBegan("move");
  await advance(8);
  await walks;

  const fights = Promise.all([act(ana, "attack", { target: 10 }), bo("attack", { target: 10 })]);
  await bothBegan("attack");
  await advance(24);
  for (const reply of await fights) assert.match(reply, /You (killed|helped to kill) #10 wolf/);
  assert.equal(await timeline.getByText("slain who=grey-wolf").count(), 1);

  await bo("trade", { partner: 101, give: "stone", "give-amount": 1, get: "wood", "get-amount": 2 });
  await sees(section(ana, "You"), /offers.*1 stone/);
  await act(ana, "trade", { partner: 102, give: "wood", "give-amount": 2, get: "stone", "get-amount": 1 });
  await sees(section(ana, "Inventory"), "3 wood, 1 stone");
  assert.match(await bo("inventory"), /2 wood, 3 stone/);

  await sees(section(ana, "Result"), "(tick 56)");
  await click("Resume");
  await section(ana, "Result").getByText("(tick 56)").waitFor({ state: "detached" });
});

test("what a reply tells once stays on the page, even if the next envelope overtakes the reply", async (t) => {
  const page = await open(t, browser, (await serve(t, copyPack(t, "packs/frontier"))).players);
  await page.routeWebSocket(/player/, (socket) => {
    const held = new Map();
    socket.connectToServer().onMessage((message) => {
      if (!message.includes("You harvested") || held.size === 2) return socket.send(message);
      held.set("id" in JSON.parse(message) ? "reply" : "envelope", message);
      if (held.size === 2) ["envelope", "reply"].forEach((name) => socket.send(held.get(name)));
    });
  });
  await page.reload();
  await joinAs(page, "Ana");
  await act(page, "harvest", { target: 20 });
  await act(page, "move", { x: 16, y: 16 });
  await page.getByTitle("you (16,16)").waitFor();
  assert.match(await page.getByRole("main").textContent(), /Inventory · as last toldBag 5\/20: 5 wood/);
});
