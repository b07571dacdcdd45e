import { generateAddOn } from "../generator/add-ons/add-on.js";
import { printAddOn } from "../generator/add-ons/print.js";
import { Dice } from "../generator/dice.js";
import { bundle, compile, inFolder, tryToBuild } from "../harness/compiled.js";
import { Game, canStart } from "../harness/game.js";
import { expectSame } from "../harness/trial.js";
import { conflictsBetween, link } from "../interpreter/linking.js";
import { tracesOf } from "../interpreter/traces.js";

const NAMES = ["nyx", "zed"];

const folderOf = (addOn) => inFolder(addOn.name, printAddOn(addOn));

function rulesWith({ pack, source }, addOns) {
  return { pack: link(pack, addOns), source, build: compile(source, addOns.map(folderOf)) };
}

function expectConflict(trial, pair) {
  const { errors } = tryToBuild(trial.source, pair.map(folderOf));
  const sorts = errors.map(({ code, message }) => (NAMES.every((name) => message.includes(`\`${name}\``)) ? code : message));
  expectSame("errors of add-ons in conflict", [...new Set(sorts)], ["add-on-conflict"], { conflicts: conflictsBetween(...pair), errors });
}

function expectSameBytes(trial, pair, { bytes }, bundled) {
  const game = inFolder("game", trial.source);
  const folders = pair.map(folderOf).reverse();
  const again = bundled ? tryToBuild(bundle(game), folders.map((folder) => bundle(folder, game))) : tryToBuild(game, folders);
  expectSame(`same bytes from ${bundled ? "bundles" : "folders"} in the other order`, again.bytes?.equals(bytes), true, { errors: again.errors });
}

/** Loads under `rules` that lack some of the game's add-ons, dropping them if it must. */
function loadWithout(game, rules, count) {
  const missing = NAMES.filter((name) => !rules.pack.addOns.includes(name));
  const traces = Object.fromEntries(missing.map((name) => [name, tracesOf(game.model, name, rules.pack)]));
  const touched = missing.filter((name) => traces[name].length > 0);

  let report;
  const dropped = game.tryToLoadUnder(rules, (world, save) => (report = world.loadDroppingMissing(save)));
  const { game: loaded, refusal } = game.tryToLoadUnder(rules);
  const details = { ...game.details, traces, refusal, report };
  expectSame("refusal of a save without an add-on", refusal?.code, touched.length > 0 ? "missing-add-on" : undefined, details);
  const named = NAMES.filter((name) => refusal?.message.includes(`\`${name}\``));
  expectSame("add-ons named by a refusal", named, touched, details);
  expectSame("refusal of a dropping load", dropped.refusal, undefined, details);
  expectSame("add-ons named as dropped", NAMES.filter((name) => report.some((what) => what.includes(`${name}::`))), touched, details);
  if (loaded) expectSame("digest after dropping nothing", dropped.game.world.digest(), loaded.world.digest(), details);
  count(loaded ? "saves loaded without an untouched add-on" : "saves refused for a missing add-on");
  for (const sorts of Object.values(traces)) if (sorts.length === 1) count(`touched only by ${sorts[0]}`);
  return dropped.game;
}

function checkPair(trial, pair, dice, count) {
  if (!pair.every((addOn) => canStart(link(trial.pack, [addOn])))) return;
  const alone = pair.map((addOn) => rulesWith(trial, [addOn]));
  const conflicts = conflictsBetween(...pair);
  if (conflicts.length > 0) expectConflict(trial, pair);
  for (const conflict of conflicts) count(`conflicts over one ${conflict.split(" ")[0]}`);
  if (conflicts.length > 0 || dice.chance(0.2)) {
    const [earlier, later] = dice.shuffled(pair);
    later.after = earlier.name;
  } else {
    count("pairs with no order");
  }
  if (!canStart(link(trial.pack, pair))) return;
  const both = rulesWith(trial, pair);
  const bundled = dice.chance(0.4);
  expectSameBytes(trial, pair, both.build, bundled);
  count(`builds from ${bundled ? "bundles" : "folders"}`);
  count("cells between strangers", both.pack.gaps);
  count("names of the game hidden", pair.flatMap(({ hides }) => hides).length);

  const bare = { pack: link(trial.pack, []), source: trial.source, build: trial.build };
  const fewer = [bare, ...alone];
  const game = Game.start(both, trial.seed);
  game.playOn(trial.seed, 50);
  game.inspect();
  const rest = loadWithout(game, dice.pick(fewer), count);
  rest.inspect();
  rest.playOn(trial.seed + 1, 10);
  // Play stops here, as nothing says which roll counters and used lines outlast the add-on that made them.
  rest.loadUnder(both);

  // Long play touches everything, so single lines show what counts as a touch.
  const old = Game.after(trial).loadUnder(both);
  count("old saves given add-ons");
  loadWithout(old, bare, count).inspect();
  for (let turn = 0; turn < 6; turn++) {
    const { game: fork } = (turn % 2 === 0 ? old : Game.start(both, trial.seed)).tryToLoadUnder(both);
    fork.playOn(trial.seed * 8 + turn, 1);
    const without = loadWithout(fork, dice.pick(fewer), count);
    if (turn === 0) without.inspect();
  }
}

export const addOns = {
  claim: "two add-ons that work alone work together or name their conflict, and saves gain and lose them",
  needs: [
    "pairs with no order", "cells between strangers", "names of the game hidden", "builds from bundles", "old saves given add-ons",
    "saves loaded without an untouched add-on", "saves refused for a missing add-on",
    ...["override", "cell", "stat", "display"].map((sort) => `conflicts over one ${sort}`),
    ...["its stat or fact", "a stat of its actor", "an entry under its key"].map((sort) => `touched only by ${sort}`),
  ],
  check(trial, count) {
    const dice = new Dice(trial.seed);
    const pair = dice.shuffled(NAMES).map((name, index) => generateAddOn(trial.pack, name, trial.seed * 2 + index));
    try {
      checkPair(trial, pair, dice, count);
    } catch (error) {
      throw Object.assign(error, { addOns: Object.fromEntries(pair.map((addOn) => [addOn.name, printAddOn(addOn)])) });
    }
  },
};
