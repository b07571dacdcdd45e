// Declares `barks` with their replies, and `display` texts.

import { withReplies } from "../interpreter/barks.js";
import { ACTOR, BOOL, INT, NUMBER, TEXT, enumOf, optional } from "../types.js";
import { compare, exact, given, literal, narrowing, tagOf, templateParts, variable } from "./expressions.js";
import { SELF } from "./formulas.js";
import { ruleScope } from "./scope.js";
import { isScalar } from "./state.js";

const OPENER = { name: "opener", type: optional(ACTOR) };

const isTestable = (type) => (type.kind === "optional" ? isTestable(type.of) : isScalar(type) || type.kind === "actor");

/** One of a few values, so that many lines test for the same one and play often meets it. */
function likelyValue(draft, type) {
  const usual = { int: [0, 0, 1, 2, 3, -1], number: [0, 0.5, 2], text: ["", "a", "it's"], enum: type.members?.slice(0, 4) }[type.kind];
  if (type.kind === "optional") return draft.chance(0.25) ? null : likelyValue(draft, type.of);
  return usual && !draft.risky() ? draft.pick(usual) : draft.value(type);
}

function likely(draft, type) {
  const value = likelyValue(draft, type);
  return { ...literal(value === null ? type : (type.of ?? type), value), bare: true };
}

/** What the conditions of one set keep asking about: a few facts, stats of the speaker, and parameters. */
function subjectsFor(draft, params) {
  const stored = draft.all("stat", "fact").filter(({ type, keys }) => keys.length === 0 && isTestable(type));
  const read = ({ kind, name, type }) => ({ op: "read", type, stat: name, owner: kind === "stat" ? variable(SELF) : undefined, keys: [] });
  const some = (kind) => draft.shuffled(stored.filter((each) => each.kind === kind)).slice(0, draft.int(1, 2)).map(read);
  return [...some("fact"), ...some("stat"), ...draft.subset(params.filter(({ type }) => isTestable(type)), 0.4).map(variable)];
}

/** One part of a `when=`. Those that roll show whether the parts are worked out in order, and only when they should be. */
function criterion(scope, subjects) {
  const { draft } = scope;
  const subject = draft.pick(subjects);
  const value = () => likely(draft, subject.type);
  const inner = () => criterion(scope, subjects);
  return draft.first([
    [10, () => compare("==", subject, value())],
    [1, () => compare("==", { ...value(), bare: false }, subject)],
    [1.5, () => compare("!=", subject, value())],
    [subject.type.kind === "int" ? 2 : 0, () => compare(draft.pick(["<", ">="]), subject, value())],
    [subject.type.kind === "bool" ? 5 : 0, () => subject],
    [subject.type.kind === "optional" ? 0 : 1, () => ({ op: "oneOf", type: BOOL, negated: draft.chance(0.3), item: subject, choices: [value(), value()] })],
    [2, () => ({ op: "has", type: BOOL, negated: draft.chance(0.3), who: variable(SELF), tag: tagOf(scope) })],
    [2, () => ({ op: "chance", type: BOOL, of: literal(NUMBER, draft.pick([0.3, 0.5, 0.8])) })],
    [1, () => ({ op: "not", type: BOOL, of: inner() })],
    [1.5, () => ({ op: draft.pick(["and", "or"]), type: BOOL, links: [inner(), inner()] })],
    [scope.depth > 0 ? 5 : 0.5, () => exact(BOOL, scope)],
  ]);
}

/** A `when=`, and the scope in which it is known to hold. */
function condition(scope, subjects) {
  const { draft } = scope;
  const [first, sure] = scope.depth > 0 && draft.chance(0.25) ? narrowing(scope) : [criterion(scope, subjects), scope];
  const links = [first, ...draft.several(0, draft.pick([0, 1, 2]), () => criterion(sure, subjects))];
  return [links.length > 1 ? { op: "and", type: BOOL, links } : first, sure];
}

/** Most ids are names. Those of voice files are often not, and no expression can mention one. */
const lineId = (draft) => draft.fresh(draft.pick(["bark", "bark", "bark", "bark", "VO_01.take", "0"]));

function wording(scope) {
  const { draft } = scope;
  const cue = draft.pick(scope.variables.filter(({ type }) => type.kind !== "optional" && isTestable(type)));
  const other = draft.pick(scope.variables.filter(({ name, type }) => type.kind === "actor" && name !== SELF.name));
  const parts = draft.first([
    [scope.depth > 0 ? 2 : 0, () => templateParts(scope)],
    [2, () => [literal(TEXT, ""), variable(cue), literal(TEXT, ".")]],
    [other ? 3 : 0, () => [literal(TEXT, ""), variable(other), literal(TEXT, "!")]],
    [3, () => [literal(TEXT, draft.value(TEXT))]],
  ]);
  return parts.with(0, literal(TEXT, `${draft.fresh("Words")} ${parts[0].value}`));
}

/** What lines and replies have alike. */
function utterance(scope, subjects, shares) {
  const { draft } = scope;
  const [when, sure] = draft.chance(shares.when) ? condition(scope, subjects) : [undefined, scope];
  return {
    id: lineId(draft),
    when,
    parts: wording(sure),
    cooldown: draft.maybe(0.25, () => draft.pick([1, 2, 3, 5, 30])),
    once: draft.chance(0.15),
    replies: draft.chance(shares.replies) ? draft.several(1, 2, () => reply(scope, subjects, shares.replies / 2)) : [],
  };
}

function reply(parent, subjects, replies) {
  const { draft } = parent;
  const present = parent.variables.filter(({ type }) => type.name === "actor" || type.name === "actor?");
  const who = draft.chance(0.6) ? variable(draft.pick(present)) : given(optional(ACTOR), parent);
  const after = draft.maybe(0.7, () => draft.pick([1, 2, 3, 6, 12]));
  return { who, after, ...utterance(parent.bind(OPENER.name, OPENER.type), subjects, { when: 0.35, replies }) };
}

/** A large set has more criteria to a line and simpler expressions, as a writer's sheet does. */
function declareSet(draft) {
  const large = draft.chance(0.3);
  const cue = (type) => ({ name: draft.fresh("cue"), type });
  const topic = draft.maybe(large ? 1 : 0.7, () => [cue(draft.pick([draft.enums[0], draft.enums[0], INT, TEXT, optional(draft.enums[0])]))]) ?? [];
  const params = [SELF, ...draft.shuffled([...topic, ...draft.several(0, 2, () => cue(draft.chance(0.5) ? ACTOR : draft.anyType()))])];
  const scope = ruleScope(draft, params).with({ depth: large ? 0 : 1 });
  const subjects = subjectsFor(draft, params);
  const line = () => {
    const tested = params.filter((param) => isTestable(param.type) && draft.chance(topic.includes(param) ? (large ? 0.85 : 0.4) : 0.2));
    const tests = Object.fromEntries(draft.shuffled(tested).map(({ name, type }) => [name, likely(draft, type)]));
    return { tests, ...utterance(scope, subjects, large ? { when: 0.7, replies: 0.1 } : { when: 0.4, replies: 0.4 }) };
  };
  const lines = large ? draft.several(17, 70, line) : draft.several(1, 7, line);
  return draft.declare({ kind: "barks", name: draft.fresh("remark"), params, cooldown: draft.maybe(0.3, () => draft.pick([1, 2, 4])), lines });
}

/** An action by which the host has someone speak. */
function declarePrompt(draft, { name, params }) {
  const args = Object.fromEntries(params.map((param) => [param.name, variable(param)]));
  const body = [{ op: "say", target: name, args, writtenOnce: draft.chance(0.5) }];
  draft.declare({ kind: "action", name: draft.fresh("prompt"), params, guards: [], body, prompts: name });
}

/** Returns the sets' outcomes, for rules to listen to. Their enums list only a few lines, which leaves the others free to be removed. */
export function declareBarks(draft) {
  return draft.several(0, draft.pick([1, 2, 2]), () => {
    const set = declareSet(draft);
    declarePrompt(draft, set);
    const named = withReplies(set.lines).map(({ id }) => id).filter((id) => id.startsWith("bark"));
    const line = { name: "line", type: enumOf(`${set.name}-line`, draft.shuffled(named).slice(0, 2)) };
    return { name: set.name, params: [{ name: "who", type: ACTOR }, { name: "text", type: TEXT }, ...(named.length > 0 ? [line] : [])] };
  });
}

export function declareDisplays(draft) {
  // An edit may turn an ability into a tag.
  const abilities = draft.editable ? [] : [enumOf("ability", draft.all("ability").map(({ name }) => name))];
  const tags = abilities.length > 0 && draft.chance(0.5) ? [enumOf("tag", draft.tagNames), ...abilities] : [draft.tagType];
  for (const type of draft.subset([ACTOR, ...draft.all("enum").map((declared) => declared.type), ...tags, draft.unlockType], 0.4)) {
    const entries = draft.subset(type.members ?? draft.actorNames, 0.7).map((member) => ({ member, text: `${draft.fresh("Shown")}${draft.value(TEXT)}` }));
    const cut = draft.int(0, entries.length);
    for (const block of [entries.slice(0, cut), entries.slice(cut)]) {
      if (block.length > 0) draft.declare({ kind: "display", type: type.name === "tag" ? draft.tagType : type, entries: block });
    }
  }
}
