// Small fixed cases, for what the random packs reach too seldom or cannot say.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, compile, errorsIn } from "./harness/compiled.js";

const pack = (...lines) => ['pack p version="1.0.0"', ...lines, ""].join("\n");
const codesIn = (source, released) => [...new Set(errorsIn(source, released).map(({ code }) => code))];

const STORY = "tag party; stat (int)mood; reactions story by=actor changes=mood among=party";

/** For each sort of thing: its declaration under a `name` with `former` names, and a bound of 9 that names it. */
const NAMED_BY_BOUNDS = {
  stat: (name, former) => [`stat (int)${name} default=9 was=${former}`, `a.${name}`],
  fact: (name, former) => [`fact (int)${name} default=9 was=${former}`, name],
  const: (name, former) => [`const (int)${name} 9 was=${former}`, name],
  def: (name, former) => [`def (int)${name} 9 was=${former}`, name],
  table: (name, former) => [`table (int)${name} rows=actor was=${former} { actor amount; a 9 }`, `${name}[a]`],
  tag: (name, former) => [`tag ${name} was=${former}`, `if a has ${name} then 8 else 9`],
  actor: (name, former) => [`stat (int)room default=9; actor ${name} was=${former}`, `${name}.room`],
  member: (name, former) => [`enum size ${name} other { was ${name} ${former} }; fact (int)room by=size default=9`, `room[${name}]`],
  field: (name, former) => [`record box (int)${name} { was ${name} ${former} }; fact (box)crate`, `9 + crate.${name}`],
  "reactions table": (name, former) => [`${STORY.replace("story", name)} was=${former} { trigger a; met 1 }`, `if happened(${name}-trigger::met) then 8 else 9`],
  row: (name, former) => [`${STORY} { trigger a; ${name} 1 was=${former} }`, `if happened(${name}) then 8 else 9`],
};

for (const [sort, named] of Object.entries(NAMED_BY_BOUNDS)) {
  test(`a second rename of a bound's ${sort} must keep the oldest name first`, () => {
    const source = (name, former) => {
      const [declaration, bound] = named(name, `"${former}"`);
      return pack("actor a", "fact (int)low", declaration, `fact (int)hp max="(${bound}) - low"`);
    };
    const released = compile(source("second", "first"));
    const old = released.pack.world(0);
    for (const line of [{ set: "hp", value: 9 }, { set: "low", value: 8 }]) assert.deepEqual(answer(old, line), { outcomes: [] });

    const careful = source("third", "first, second");
    assert.deepEqual(codesIn(careful, released), []);
    const world = compile(careful).pack.world(0);
    world.load(old.save());
    assert.equal(world.get("hp"), 9);

    for (const former of ["second", "second, first"]) assert.deepEqual(codesIn(source("third", former), released), ["breaks-saves"], former);
  });
}

const storyWith = (...lines) => pack("actor a", "event paid (int)coins", `${STORY} { trigger a; met 1; paid 2 }`, ...lines);

test("`happened` is refused behind the wall", () => {
  assert.deepEqual(codesIn(storyWith('def (bool)knows "happened(met)"')), []);
  assert.deepEqual(codesIn(storyWith('def (bool)knows pov=#true "happened(met)"')), ["knowledge-wall"]);
  assert.deepEqual(codesIn(storyWith('decision muse { option wait { consider memory "if happened(met) then 1 else 0" } }')), ["knowledge-wall"]);
});

test("a rule on a table's rows cannot see an event's parameters", () => {
  assert.deepEqual(codesIn(storyWith('on story-trigger when="trigger == paid" { add a.mood 1 }')), []);
  assert.notDeepEqual(codesIn(storyWith("on story-trigger { add a.mood coins }")), []);
});

test("no row can be sent by an expression if one takes parameters", () => {
  const uses = ["event pick (story-trigger)row { do row }", 'scenario "s" { send "story-trigger::met" }', 'playstyle p { move { send "story-trigger::met" } }'];
  for (const use of uses) {
    assert.notDeepEqual(codesIn(storyWith(use)), [], use);
    assert.deepEqual(codesIn(storyWith(use).replace(" (int)coins", "")), [], use);
  }
});

test("the name of an event wins over a value of the same name after `do`", () => {
  const source = storyWith("event pick (story-trigger)met { do met }").replace(" (int)coins", "");
  const { outcomes } = answer(compile(source.replace("actor a", "actor a { tags party }")).pack.world(0), { send: "pick", args: { met: "paid" } });
  assert.deepEqual(outcomes, [{ name: "story", args: { who: "a", trigger: "met", delta: 1 } }]);
});

test("a key below the lowest band gives that band, however an optional table is typed", () => {
  for (const cells of ["bands beer clay; 0 4 5", "bands gift effect; 0 beer 4; 0 clay 5"]) {
    const source = pack("enum gift beer clay", `table (int?)t rows=bands columns=gift { ${cells} }`, 'def (int?)low "t[-1, beer]"');
    assert.deepEqual(answer(compile(source).pack.world(0), { query: "low" }), { value: 4 }, cells);
  }
});

const remarks = (...lines) => pack("actor a", "barks remark {", ...lines, "}", "action speak { say self remark }");
const lineSaid = (world) => answer(world, { send: "speak", args: { self: "a" } }).outcomes[0]?.args.line;

test("a bark with no id gets one from its wording, wherever it stands", () => {
  const [first, moved] = [['line "Hello."'], ['line "Never." when="now < 0"', 'line "Hello."']].map((lines) => lineSaid(compile(remarks(...lines)).pack.world(0)));
  assert.match(first, /^remark-\w{8}$/);
  assert.equal(moved, first);
});

test("an id is used once, in barks and lines together", () => {
  const beside = (id) => codesIn(`${remarks('line "Hello." id=hello')}lines greeting { line "Hi." id=${id} }\n`);
  assert.deepEqual(beside("hi"), []);
  assert.notDeepEqual(beside("hello"), []);
});

test("`say` is refused behind the wall", () => {
  const source = `${remarks('line "Hello."')}decision muse { option talk { then { say self remark } } }\n`;
  assert.deepEqual(codesIn(source), ["knowledge-wall"]);
});
