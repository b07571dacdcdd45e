// Declares parts that no other rule mentions, so that an edit can remove, retype or merge them and leave a valid pack.

import { ACTOR, BOOL, INT, NUMBER, TEXT, enumOf, listOf, optional, recordOf } from "../types.js";
import { compare, literal, variable } from "./expressions.js";
import { describeActor } from "./state.js";

/** The enums that the compiler makes. A stat of such a type puts the names of options, reasons and rows in a save. */
function madeEnums(draft) {
  const guarded = draft.all("event", "action").filter(({ guards }) => guards.some(({ reason }) => reason));
  return [
    ...draft.all("decision").flatMap(({ name, options }) => [
      enumOf(`${name}-choice`, options.map((option) => option.name)),
      enumOf(`${name}-reason`, options.flatMap(({ considerations }) => considerations.map(({ reason }) => reason))),
    ]),
    ...draft.all("reactions").map(({ name, rows }) => enumOf(`${name}-trigger`, rows.map(({ key }) => key))),
    enumOf("refused-event", guarded.map(({ name }) => name)),
    enumOf("refused-reason", guarded.flatMap(({ guards }) => guards.flatMap(({ reason }) => reason ?? []))),
    draft.tagType,
    enumOf("ability", draft.all("ability").map(({ name }) => name)),
    draft.unlockType,
  ].filter(({ members }) => members.length > 0);
}

export function declareSpares(draft) {
  const spare = (kind, stem, rest) => draft.declare({ kind, name: draft.fresh(stem), spare: true, ...rest });
  const stat = (type, keys = [], kind = draft.pick(["stat", "fact"])) =>
    spare(kind, "extra", { type, keys, default: type.kind === "enum" ? type.members[0] : undefined });
  const field = (type) => ({ name: draft.fresh("f"), type });
  const late = () => compare(">=", { op: "now", type: INT }, literal(INT, draft.int(0, 20)));
  const sign = (what) => ({ op: "emit", target: "crossed", args: { what } });

  const sort = enumOf(draft.fresh("sort"), draft.several(4, 4, () => draft.fresh("m")));
  const parcel = recordOf(draft.fresh("parcel"), [field(INT), field(INT), field(TEXT), field(optional(sort))]);
  for (const type of [sort, parcel]) draft.declare({ kind: type.kind, name: type.name, type, spare: true });
  draft.declare({ ...describeActor(draft, draft.fresh("hero")), spare: true });
  draft.several(2, 2, () => spare("tag", "group"));
  spare("ability", "skill", { modifiers: [] });
  spare("unlock", "feat", { when: late(), modifiers: [], body: [] });
  spare("threshold", "brink", { for: draft.maybe(0.5, () => "actors"), when: late(), body: [sign(literal(TEXT, "a spare"))] });

  draft.several(2, 2, () => stat(INT, [], "fact"));
  stat(INT, [sort]);
  stat(listOf(sort), [], "fact");
  stat(draft.pick([sort, optional(sort)]));
  stat(draft.pick([parcel, listOf(parcel)]));
  stat(draft.pick([INT, NUMBER, BOOL, TEXT, optional(INT)]), draft.pick([[], [ACTOR], [INT]]));
  for (const type of draft.subset(madeEnums(draft), 0.6)) stat(draft.pick([optional, listOf])(type));

  const params = [field(INT), field(sort), field(ACTOR)];
  const words = { op: "template", type: TEXT, parts: [literal(TEXT, ""), ...params.flatMap((param) => [variable(param), literal(TEXT, " ")])] };
  const alarm = spare("routine", "alarm", { params, body: [sign(words)] });
  const args = Object.fromEntries(params.map((param) => [param.name, variable(param)]));
  const wind = { op: "schedule", target: alarm.name, ticks: literal(INT, draft.int(10, 40)), args };
  spare("event", "wind", { params: [...params], guards: [], body: [wind] });
}
