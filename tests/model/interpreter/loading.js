// "What a load keeps": a world's state, under rules that may have been edited.

import { Failure, equal } from "./arithmetic.js";
import { boundedPlaces, keysOf, withinBounds } from "./bounds.js";
import { Crossing } from "./crossing.js";
import { address } from "./state.js";
import { World } from "./world.js";

function loadWrittenValues(crossing) {
  const { saved, world } = crossing;
  for (const { stat, owner, keys } of saved.state.written.values()) {
    const wasAtItsStart = equal(saved.state.read(stat, owner, keys), saved.newGame.read(stat, owner, keys));
    // If its place is gone, a value that is still as it started is no loss.
    const cell = (wasAtItsStart ? crossing.withoutLosses() : crossing).cell(stat, owner, keys);
    if (!cell) continue;
    if (wasAtItsStart && !equal(cell.value, world.newGame.read(...cell.place))) world.count("written values kept at their old start");
    world.state.write(...cell.place, cell.value);
    world.state.markWritten(...cell.place);
  }
}

/** A stat's bounds as they are written, in the names of the loading world. */
function spelling({ min, max }, world) {
  const text = JSON.stringify([min, max], (key, part) => (key === "type" || key === "spelling" ? undefined : part));
  return text.replace(/(?<=")[\w-]+(?=")/g, (name) => world.formerNames.current(name));
}

/** Returns the addresses of the values that play never wrote and whose start and bounds are as they were. */
function loadUnwrittenValues(crossing) {
  const { saved, world } = crossing;
  const unchanged = new Set();
  for (const stat of saved.all("stat", "fact")) {
    for (const owner of stat.kind === "fact" ? [null] : saved.state.actors) {
      for (const keys of keysOf(saved.state, stat, owner)) {
        const cell = !saved.state.isWritten(stat, owner, keys) && crossing.cell(stat, owner, keys);
        if (!cell) continue;
        if (!equal(cell.value, world.newGame.read(...cell.place))) {
          world.count("unwritten values that followed the new rules");
        } else if (spelling(stat, world) === spelling(cell.place[0], world)) {
          world.state.write(...cell.place, cell.value);
          unchanged.add(address(...cell.place));
        }
      }
    }
  }
  return unchanged;
}

/** Where the bound fails, a written value stays as it was saved, and another is as a new game has it. */
function boundOrLeave(world, place) {
  const value = world.state.read(...place);
  try {
    return withinBounds(world, ...place, value);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    world.count("bounds that failed at a load");
    return world.state.isWritten(...place) ? value : world.newGame.read(...place);
  }
}

function boundAfterLoad({ saved, world }, unchanged) {
  const { state } = world;
  const oldBounds = new Map(saved.all("stat", "fact").map((stat) => [world.formerNames.current(stat.name), spelling(stat, world)]));
  for (const place of boundedPlaces(world, [null, ...state.actors])) {
    if (unchanged.has(address(...place))) continue;
    const [stat] = place;
    const value = boundOrLeave(world, place);
    const moves = value !== state.read(...place);
    if (!state.isWritten(...place)) {
      state.write(...place, value);
      if (value === world.newGame.read(...place)) continue;
      state.markWritten(...place);
      world.count("new values bounded against the loaded world");
    } else if (oldBounds.get(stat.name) !== spelling(stat, world)) {
      state.write(...place, value);
      if (moves) world.count("written values moved by a changed bound");
    } else if (moves) {
      world.count("written values left beyond an unchanged bound");
    }
  }
}

function loadTag(crossing, oldTag) {
  const { saved, world } = crossing;
  const { state } = world;
  const tag = crossing.successor(oldTag, "tag", "ability")?.name;
  const isPlayed = (actor) => !saved.isDeclared(actor) || saved.state.isMembershipWritten(actor, oldTag);
  if (!tag) {
    if (saved.state.tagged(oldTag).some(isPlayed)) crossing.lose(oldTag);
    return;
  }
  const carried = (actors) => actors.map((actor) => crossing.actors.get(actor)).filter(Boolean);
  const played = carried(saved.state.actors.filter(isPlayed));
  const members = carried(saved.state.tagged(oldTag));
  const declared = state.tagged(tag);
  const staying = members.filter((actor) => played.includes(actor) || declared.includes(actor));
  const joining = declared.filter((actor) => !played.includes(actor) && !members.includes(actor));
  state.members = { ...state.members, [tag]: [...staying, ...joining] };
  for (const actor of members) if (!staying.includes(actor)) world.untag(actor, tag);
  for (const actor of played) state.markMembershipWritten(actor, tag);
  world.count("memberships that followed the new rules", joining.length + members.length - staying.length);
}

function loadTimers(crossing) {
  const { saved, world } = crossing;
  world.state.timers = saved.state.timers.flatMap((timer) => {
    const { name, params } = timer.target;
    const target = crossing.successor(name, "event", "action", "routine", "replies") ?? crossing.lose(name);
    const args = target && crossing.unlessMisfit(name, () => crossing.fields(timer.args, params, target.params));
    return args ? [{ due: timer.due, target, args, wall: crossing.actors.get(timer.wall) ?? null }] : [];
  });
  world.count("timers loaded", world.state.timers.length);
}

/** Whether a spent threshold or an earned unlock still has its place. Other notes need none. */
function hasPlace(crossing, { topic, actor, value }) {
  const [what, name] = topic.split(" ");
  const kind = { spent: "threshold", unlock: "unlock" }[what];
  if (!kind) return true;
  const declaration = crossing.successor(name, kind);
  if (declaration && Boolean(declaration.for) === (actor !== null)) return true;
  if (value) crossing.lose(name);
  return false;
}

function loadNotes(crossing) {
  const { saved, world } = crossing;
  for (const note of saved.state.notes.values()) {
    const owner = note.actor === null ? null : crossing.actors.get(note.actor);
    if (owner !== undefined && hasPlace(crossing, note)) world.state.remember(world.formerNames.current(note.topic), owner, note.value);
  }
}

function patchesOfNewAddOns(saved, world) {
  const added = (world.pack.addOns ?? []).filter((addOn) => !saved.pack.addOns?.includes(addOn));
  return world.all("patch").map(({ name }) => name).filter((name) => added.some((addOn) => name.startsWith(`${addOn}::`)));
}

/** The world that `pack` makes of a save of `saved`, and the names of what it had to lose without leave. */
export function load(saved, pack) {
  const world = new World(pack, saved.seed);
  const crossing = new Crossing(saved, world);
  const state = (world.state = world.declaredState());
  state.now = saved.state.now;
  state.patches = [...saved.state.patches.map((name) => world.formerNames.current(name)), ...patchesOfNewAddOns(saved, world)];
  for (const actor of saved.state.actors) if (!saved.isDeclared(actor)) state.addActor(crossing.actors.get(actor), null);
  world.count("spawned actors that gave up a name", saved.state.actors.filter((actor) => !saved.isDeclared(actor) && world.isDeclared(actor)).length);
  loadNotes(crossing);
  for (const { name } of saved.all("tag", "ability")) loadTag(crossing, name);
  loadTimers(crossing);
  loadWrittenValues(crossing);
  boundAfterLoad(crossing, loadUnwrittenValues(crossing.withoutLosses()));
  return { world, losses: crossing.losses };
}
