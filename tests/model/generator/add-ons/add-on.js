// A random add-on for a random game. Every add-on counts its names from 1, so any two pick the same ones.

import { ACTOR, BOOL, INT, enumOf, listOf, optional, recordOf } from "../../types.js";
import { declareBarks } from "../barks.js";
import { Draft } from "../draft.js";
import { compare, literal, place } from "../expressions.js";
import { SELF, declareDef, declareLines, declareTableAndReader, declareValue } from "../formulas.js";
import { refreshMadeEnums } from "../made-enums.js";
import { fillReactions, planReactions } from "../reactions.js";
import { declareDecision, declarePatch, declareRule, declareThreshold, fillEvent } from "../rules.js";
import { Scope } from "../scope.js";
import { declareStat, describeActor } from "../state.js";
import { copyTree, nodesOf } from "../tree.js";
import { changeGame, completeTables } from "./changes.js";

/** Parameters, and the members and fields of an add-on's own types, take no prefix. */
const BARE_STEMS = ["p", "cue", "own-m", "own-f"];

/** A draft over a copy of the game, which holds what the add-on's author sees. */
function draftOver(game, name, seed) {
  const draft = Draft.over(copyTree(game.declarations), seed);
  const counts = {};
  const ofGame = [...draft.declarations];
  for (const source of draft.all("ability", "unlock")) source.modifiers = [];
  return Object.assign(draft, {
    changes: [],
    ofGame: (...kinds) => ofGame.filter(({ kind, implied }) => kinds.includes(kind) && !implied),
    own: () => draft.declarations.slice(ofGame.length),
    change: ({ kind, view, name, id }, parts) => draft.changes.push({ kind, view, name: name ?? id, ...parts }),
    fresh: (stem) => `${BARE_STEMS.includes(stem) ? "" : `${name}::`}${stem}-x${(counts[stem] = (counts[stem] ?? 0) + 1)}`,
  });
}

function addNames(draft) {
  for (const declaration of draft.subset(draft.ofGame("enum"), 0.7)) {
    const members = draft.several(1, 2, () => draft.fresh("m"));
    declaration.type.members.push(...members);
    draft.change(declaration, { type: declaration.name, members });
  }
  for (const declaration of draft.subset(draft.ofGame("record"), 0.7)) {
    const isInTable = draft.all("table").some(({ type }) => (type.of ?? type) === declaration.type);
    const plain = draft.pick([INT, BOOL, draft.scalarType()]);
    const type = isInTable ? draft.pick([INT, BOOL, draft.enums[0]]) : draft.pick([optional, listOf, ...(plain === ACTOR ? [] : [(same) => same, (same) => same])])(plain);
    const field = { name: draft.fresh("f"), type };
    declaration.type.fields.push(field);
    draft.change(declaration, { type: declaration.name, fields: [field] });
  }
  draft.several(0, 1, () => draft.tagNames.push(draft.declare({ kind: "tag", name: draft.fresh("group") }).name));
  draft.several(0, 1, () => draft.declare({ kind: "ability", name: draft.fresh("skill"), stacks: draft.chance(0.4), modifiers: [] }));
  draft.several(0, 1, () => draft.declare({ kind: "unlock", name: draft.fresh("feat"), modifiers: [], body: [] }));
  refreshMadeEnums([...draft.declarations, draft.tagType, draft.unlockType]);
}

function declareOwnState(draft) {
  const actors = draft.several(0, 2, () => draft.fresh("hero"));
  draft.actorNames.push(...actors);
  const declareType = (type, known) => known.push(draft.declare({ kind: type.kind, name: type.name, type }).type);
  draft.several(0, 1, () => declareType(enumOf(draft.fresh("kind"), draft.several(2, 3, () => draft.fresh("own-m"))), draft.enums));
  draft.several(0, 1, () => declareType(recordOf(draft.fresh("shape"), draft.several(1, 2, () => ({ name: draft.fresh("own-f"), type: draft.anyType() }))), draft.records));
  declareStat(draft, "stat", INT, 0);
  draft.several(1, 3, () => declareStat(draft, draft.pick(["stat", "fact"]), draft.anyType()));
  for (const name of actors) draft.declare(describeActor(draft, name));
}

function declareOwnRules(draft) {
  draft.several(1, 4, () => draft.pick([declareDef, declareValue, declareTableAndReader, declareTableAndReader, declareLines])(draft));
  for (const unlock of draft.own().filter(({ kind }) => kind === "unlock")) {
    unlock.when = compare(">=", place(new Scope(draft, { depth: 0 }), ({ type }) => type.kind === "int"), literal(INT, draft.int(4, 8)));
  }
  draft.declare({ kind: "outcome", name: draft.fresh("told"), params: draft.params(1, 2) });
  const events = [
    draft.declare({ kind: "event", name: draft.fresh("happen"), params: draft.params(0, 2) }),
    ...draft.several(0, 1, () => draft.declare({ kind: "action", name: draft.fresh("act"), params: [SELF, ...draft.params(0, 1)] })),
  ];
  if (draft.chance(0.3)) declareDecision(draft);
  if (draft.chance(0.3)) declareBarks(draft);
  for (const event of events) fillEvent(draft, event);
  if (draft.chance(0.3)) {
    planReactions(draft);
    fillReactions(draft, draft.all("reactions").at(-1));
  }
  draft.several(0, 2, () => declareRule(draft, draft.pick(draft.thinned(draft.all("event", "action")))));
  if (draft.chance(0.25)) declareRule(draft);
  if (draft.chance(0.3)) declareThreshold(draft);
  if (draft.chance(0.3)) declarePatch(draft);
}

/** Pairs of one of the add-on's names, and a name of the game's for it to take. */
function namesToHide(draft) {
  return draft.subset(["stat", "fact", "actor", "event", "def"], 0.15).flatMap((kind) => {
    const [own, hidden] = [draft.own().filter((each) => each.kind === kind), draft.ofGame(kind)].map((all) => all.find(({ name }) => name !== "happened"));
    return own && hidden ? [[own.name, hidden.name]] : [];
  });
}

/** The options, candidates and reasons of an add-on's own decision are members and fields of its own types, and so bare. */
function namesInDecisions(draft) {
  const options = draft.own().flatMap((declaration) => declaration.options ?? []);
  return options.flatMap(({ name, each, considerations }) => [name, each?.variable, ...considerations.map(({ reason }) => reason)]);
}

/** Its own `declarations`, its `changes` to the game's, and the game's names that it `hides`. */
export function generateAddOn(game, name, seed) {
  const draft = draftOver(game, name, seed);
  addNames(draft);
  declareOwnState(draft);
  completeTables(draft);
  declareOwnRules(draft);
  changeGame(draft);

  const prefix = `${name}::`;
  const hidden = new Map(namesToHide(draft));
  const parts = { declarations: draft.own(), changes: draft.changes };
  // Some texts are made of fresh names, and some names of other names.
  for (const node of nodesOf(parts)) if (node.op === "literal" && node.type.kind === "text") node.value = node.value.replace(prefix, "");
  const bare = namesInDecisions(draft);
  const rename = (text) => {
    if (hidden.has(text)) return prefix + hidden.get(text);
    return bare.includes(text) ? text.slice(prefix.length) : text.replace(`ask-${prefix}`, `${prefix}ask-`);
  };
  return { name, hides: [...hidden.values()], ...copyTree(parts, rename) };
}
