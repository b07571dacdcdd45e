//! What a save keeps when the rules are edited, and what follows the edit.

use serde_json::{Value, json};
use tagalong_runtime::{Place, World};

use crate::support::{breaks_saves, count, pack, patched, play};

fn stat(world: &mut World, actor: &str, name: &str) -> Value {
    world.get(&Place::stat(actor, name)).unwrap()
}

#[test]
fn what_play_never_wrote_follows_the_new_rules() {
    let rules = |name, birthday, tags| {
        format!(
            "stat (text)name\nstat (int)birthday\ntag a\ntag b\ntag c\nactor osk {{ tags a }}\nactor mira name={name} birthday={birthday} {{ tags {tags} }}"
        )
    };
    let mut world = patched(&rules("Mria", 12, "b"), r#"{"advance": 1}"#, &rules("Mira", 20, "a c"));
    assert_eq!([stat(&mut world, "mira", "name"), stat(&mut world, "mira", "birthday")], [json!("Mira"), json!(20)]);
    assert_eq!(["a", "b", "c"].map(|tag| world.actors(Some(tag)).unwrap()), [&["osk", "mira"][..], &[], &["mira"]]);
}

#[test]
fn what_play_wrote_is_kept_even_where_it_equals_the_old_start() {
    let rules = |start, tags| {
        format!(
            "enum item wood iron\nstat (int)hp default={start}\nstat (int)stock by=item default={start}\nstat (int)trust by=actor default={start}
            tag a\ntag b\nactor osk\nactor mira {{ tags {tags} }}
            event touch {{ add mira.hp 0; set \"mira.stock[wood]\" 0; set \"mira.trust[osk]\" 0; tag mira a; untag mira b }}"
        )
    };
    let mut world = patched(&rules(0, "a"), r#"{"send": "touch"}"#, &rules(50, "b"));
    let places = [
        Place::stat("mira", "hp"),
        Place::stat("mira", "stock").key("wood"),
        Place::stat("mira", "trust").key("osk"),
        Place::stat("osk", "hp"),
        Place::stat("mira", "stock").key("iron"),
        Place::stat("mira", "trust").key("mira"),
    ];
    assert_eq!(places.map(|place| world.get::<i64>(&place).unwrap()), [0, 0, 0, 50, 50, 50]);
    assert_eq!(["a", "b"].map(|tag| world.actors(Some(tag)).unwrap().len()), [1, 0]);
}

#[test]
fn a_write_that_was_undone_is_not_a_write() {
    let rules = |start| format!("fact (int)gold default={start}\nevent e {{ set gold 1 }}");
    let mut world = patched(&rules(1), r#"{"preview": "e"}"#, &rules(2));
    assert_eq!(world.get::<i64>(&Place::fact("gold")).unwrap(), 2);
}

const BOUNDED: &str = "stat (int)max-hp default=10\nstat (int)hp max=self.max-hp default=10\nactor mira\nactor osk\n";
const LOWERED: &str = r#"{"set": "hp", "actor": "osk", "value": 9}
    {"set": "max-hp", "actor": "osk", "value": 3}
    {"set": "max-hp", "actor": "mira", "value": 3}"#;

#[test]
fn only_a_change_to_its_own_bounds_moves_a_value() {
    for (new, expected) in [
        (format!("// A comment.\n{BOUNDED}event other {{ add mira.hp 1 }}"), [10, 9]),
        (BOUNDED.replace("max=self.max-hp", "max=\" self.top \"").replace(")max-hp", ")top was=max-hp"), [10, 9]),
        (BOUNDED.replace("max=self.max-hp", "max=\"self.max-hp + 1\""), [4, 4]),
        (BOUNDED.replace("max=self.max-hp default=10", "max=7 default=5"), [5, 7]),
    ] {
        let mut world = patched(BOUNDED, LOWERED, &new);
        assert_eq!(["mira", "osk"].map(|actor| stat(&mut world, actor, "hp")), expected, "{new}");
    }
}

#[test]
fn a_new_stat_is_bounded_against_the_loaded_world_and_stays_so() {
    let new = format!("{BOUNDED}stat (int)mana default=50 max=self.max-hp");
    let raised = r#"{"set": "max-hp", "actor": "mira", "value": 3}
        {"set": "max-hp", "actor": "osk", "value": 80}"#;
    let mut world = patched(BOUNDED, raised, &new);
    play(&mut world, r#"{"set": "max-hp", "actor": "mira", "value": 99}"#);
    world.reload(&pack(&new)).unwrap();
    assert_eq!(["mira", "osk"].map(|actor| stat(&mut world, actor, "mana")), [3, 50]);
}

#[test]
fn a_bound_that_fails_refuses_no_save() {
    let old = "fact (int)members default=1\n";
    let new = format!("{old}fact (number)share default=1 max=\"100 / members\"");
    let mut world = patched(old, r#"{"set": "members", "value": 0}"#, &new);
    assert_eq!(world.get::<f64>(&Place::fact("share")).unwrap(), 1.0);
}

#[test]
fn a_new_actor_does_not_take_over_a_spawned_one() {
    let old = "stat (int)hp\nevent birth { spawn ana }\n";
    let lines = "{\"spawn\": \"ana\", \"stats\": {\"hp\": 3}}\n{\"send\": \"birth\"}";
    let mut world = patched(old, lines, &format!("{old}actor ana hp=500"));
    assert_eq!(world.actors(None).unwrap(), ["ana", "ana#2", "ana#1"]);
    assert_eq!(["ana", "ana#2"].map(|actor| stat(&mut world, actor, "hp")), [500, 3]);
}

#[test]
fn leaving_a_tag_by_an_edit_arms_its_thresholds() {
    let rules = |tags| {
        format!(
            "tag a\ntag b\nactor mira {{ tags {tags} }}\noutcome seen\nthreshold t for=a when=#true {{ emit seen }}"
        )
    };
    let mut world = patched(&rules("a"), r#"{"advance": 1}"#, &rules("b"));
    assert_eq!(count(&world.tag("mira", "a").unwrap(), "seen"), 1);
}

#[test]
fn what_would_lose_or_merge_data_is_foreseen_and_refused() {
    for (old, new) in [
        (
            "enum item wood timber\nfact (int)stock by=item\nevent e { set \"stock[wood]\" 40 }",
            "enum item wood { was wood timber }\nfact (int)stock by=item",
        ),
        (
            "enum a x\nenum b y\nfact (a?)p\nfact (b?)q\nevent e { set p x; set q y }",
            "enum a x { was x y }\nfact (a?)p\nfact (a?)q",
        ),
        ("routine a {}\nroutine b {}\nevent e { schedule 5 a; schedule 5 b }", "routine b was=a {}"),
        ("ability a {}\nfact (ability?)last\nevent e { set last a }", "tag a\nfact (ability?)last"),
        (
            "enum k x y\nrecord r (int?)a (k)b\nfact (r?)f\nevent e { set f \"r(b: y)\" }",
            "enum k x\nrecord r (text?)a (k)b\nfact (r?)f\nretired fact f",
        ),
        ("patch a {}\nevent e {}", "patch b {}"),
    ] {
        let mut world = pack(old).world(0).unwrap();
        world.send("e", ()).unwrap();
        assert_eq!(world.reload(&pack(new)).unwrap_err().code, "incompatible-save", "{new}");
        assert!(breaks_saves(old, new), "{new}");
    }
}

#[test]
fn whatever_is_saved_can_be_renamed() {
    let old = r#"stat (int)approval
        fact (int)seen by=story-trigger
        fact (mind-choice?)chose
        fact (mind-reason?)because
        fact (refused-reason?)excuse
        tag party
        actor mira { tags party }
        reactions story by=actor changes=approval among=party { trigger mira; gobin 5 }
        decision mind { option stay { consider calm 1 } }
        event later (int)coins { require "coins > 0" else=poor; add mira.approval coins }
        event e { set "seen[gobin]" 7; set chose stay; set because calm; set excuse poor; schedule 1 later coins=3 }
        def (text)all "'{sum(seen[t] for t in story-trigger)} {chose ?? stay} {because ?? calm} {excuse ?? poor} {mira.approval}'""#;
    let mut renamed = old.to_string();
    for (before, after) in
        [("gobin", "goblin"), ("stay", "wait"), ("calm", "quiet"), ("poor", "broke"), ("coins", "gold")]
    {
        renamed = renamed.replace(before, after);
    }
    assert!(breaks_saves(old, &renamed));
    let renamed = renamed
        .replace("option wait", "option wait was=stay")
        .replace("quiet 1", "quiet 1 was=calm")
        .replace("else=broke;", "else=broke was=poor; was gold coins;");
    for row in ["goblin 5 was=gobin", "goblin 5; was goblin gobin"] {
        let new = renamed.replace("goblin 5", row);
        assert!(!breaks_saves(old, &new));
        let mut world = patched(old, r#"{"send": "e"}"#, &new);
        world.advance(1).unwrap();
        assert_eq!(world.query::<String>("all", ()).unwrap(), "7 wait quiet broke 3");
    }
}

#[test]
fn renames_keep_the_luck_and_the_lines_used() {
    let rules = |version: usize| {
        let [event, lines, actor, stat] = ["e", "l", "a", "s"].map(|letter| {
            let former: Vec<String> = (0..version).map(|older| format!("{letter}{older}")).collect();
            let was = if version == 0 { String::new() } else { format!(" was=\"{}\"", former.join(", ")) };
            format!("{letter}{version}{was}")
        });
        let said: String = (0..6).map(|line| format!("line \"{line}{{a{version}.s{version}}}\"; ")).collect();
        format!(
            "stat (int){stat}\nactor {actor}\nlines {lines} {{ {said} }}\noutcome told (int)roll (text)words
            event {event} (actor)who {{ emit told roll=\"random(1, 1000000)\" words=l{version} }}
            event talk {{ do e{version} who=a{version} }}"
        )
    };
    let (mut unbroken, mut edited) = (pack(&rules(0)).world(5).unwrap(), pack(&rules(0)).world(5).unwrap());
    for version in 0..3 {
        edited.reload(&pack(&rules(version))).unwrap();
        for _ in 0..4 {
            assert_eq!(edited.send("talk", ()), unbroken.send("talk", ()));
        }
    }
    assert!(!breaks_saves(&rules(1), &rules(2)));
    assert!(breaks_saves(&rules(1), &rules(2).replace("e0, e1", "e1, e0")));
}
