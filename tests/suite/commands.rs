//! The command line, as a designer uses it.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{Desk, named};

fn starter() -> Desk {
    let desk = Desk::new();
    desk.run("new game").ok();
    desk
}

#[test]
fn a_new_pack_passes_and_is_never_overwritten() {
    let desk = starter();
    desk.run("test game --deny-warnings").ok().says("1 passed");
    desk.write("game/pack.kdl", "mine");
    assert_eq!((desk.run("new game").code, desk.read("game/pack.kdl").as_str()), (2, "mine"));
    desk.run("new 'My \"2nd\" game'").ok();
    desk.run("check 'My \"2nd\" game'").ok();
}

#[test]
fn a_mistake_gives_its_place_and_no_output_file() {
    let desk = Desk::with("fact (int)gold\nevent é { add gold \"1 + gould\" }");
    let ran = desk.run("build p.kdl -o out.wasm --format json");
    let message = "nothing here is called `gould`";
    let expected = json!({"severity": "error", "code": "unknown-name", "file": "p.kdl", "line": 2, "column": 25, "message": message, "help": "did you mean `gold`?"});
    assert_eq!((ran.code, ran.lines(), desk.path("out.wasm").exists()), (1, vec![expected], false));
    assert_eq!([desk.run("check nowhere").code, desk.run("check").code], [2, 2]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let desk = Desk::with("const (int)idle 1");
    assert_eq!([desk.run("check p.kdl").says("unused").code, desk.run("check p.kdl --deny-warnings").code], [0, 1]);
}

#[test]
fn a_script_goes_on_after_an_error() {
    let ran =
        starter().pipe("run game --script - --format json", "{oops\n\n{\"get\": \"morale\", \"actor\": \"osk\"}\n");
    assert_eq!(
        (ran.code, &ran.lines()[0]["error"]["code"], &ran.lines()[1]),
        (1, &json!("bad-script-line"), &json!({"value": 30}))
    );
}

#[test]
fn fix_applies_only_what_is_certain_and_keeps_the_encoding() {
    let desk = Desk::new();
    let rules = |flag, statement| {
        format!(
            "\u{feff}pack p version=\"1\"\r\nfact (bool)on default={flag}\r\nfact (int)gold\r\nevent e {{ {statement}; add gould 1 }}\r\n"
        )
    };
    desk.write("p.kdl", rules("true", "set gold gold + 5"));
    assert_eq!(desk.run("check p.kdl --fix").says("Fixed 2 mistakes").says("gould").code, 1);
    assert_eq!(desk.read("p.kdl"), rules("#true", "set gold \"gold + 5\""));
}

#[test]
fn fmt_checks_rewrites_and_leaves_a_broken_file_alone() {
    let desk = Desk::new();
    desk.write("a.kdl", "event   e {\nadd gold   1 // why\n}");
    desk.write("b.kdl", "event   e {");
    assert_eq!((desk.run("fmt --check a.kdl").code, desk.run("fmt .").says("never closed").code), (1, 1));
    assert_eq!([desk.read("a.kdl"), desk.read("b.kdl")], ["event e {\n    add gold 1 // why\n}\n", "event   e {"]);
    desk.run("fmt --check a.kdl").ok();
}

#[test]
fn explain_prints_a_page() {
    Desk::new().run("explain needs-quotes").ok().says("quotes");
    assert_eq!(Desk::new().run("explain need-quotes").says("did you mean `needs-quotes`").code, 2);
}

#[test]
fn a_failed_scenario_shows_both_sides_and_coverage_shows_the_rest() {
    let desk = starter();
    desk.run("test game --coverage").ok().says("unreached cell at game/pack.kdl:23:25").says("reach 4 of 9");
    desk.write("game/more.kdl", "scenario s {\n send recruit who=osk\n send fight-won\n expect approval delta=2\n}");
    assert_eq!(desk.run("test game").says("more.kdl:4").says("expected: approval delta=2").says("delta=-2").code, 1);
}

#[test]
fn play_forgives_typos_and_shows_the_status() {
    let typed =
        "/recrut mira\n/recruit mria\n/recruit mira healer\n/party\n/dismiss mira\n/help recruit\n/quit\n/combat-won\n";
    let ran = Desk::new().pipe("play @packs/fantasy", typed).ok();
    ran.says("did you mean `recruit`?")
        .says("did you mean `mira`?")
        .says("joined who=mira role=healer\n")
        .says("  [")
        .says("left who=mira")
        .says("ROLE: fighter");
    assert!(!ran.out.contains("combat-won"));
}

#[test]
fn why_explains_stats_values_thresholds_unlocks_and_guards() {
    let typed = "/recruit osk\n/recruit kael\n/betrayal\n/why kael.morale\n/why recovery\n/why departure kael\n/why veteran\n/why recruit mira\n";
    let ran = Desk::new().pipe("play @packs/first", typed).ok();
    ran.says("call 3, `betrayal`: 24 → 16").says("betrayal -5 -5 -8").says("recovery is 3").says("holder=osk add=2");
    ran.says("`self.morale <= 10` is false: self.morale is 16")
        .says("victories is 0")
        .says("would be refused: party-full")
        .says("count(party) is 2");
    let question = r#"{"why": "morale", "actor": "mira"}"#;
    Desk::new().pipe("run @packs/first --script - --trace", question).ok().says("mira.morale is 72");
    assert_eq!(Desk::new().pipe("run @packs/first --script -", question).says("--trace").code, 1);
}

#[test]
fn tracing_changes_no_outcome() {
    for pack in ["fantasy", "guild-hall", "island"] {
        let [plain, traced] = ["", "--trace"].map(|flag| {
            Desk::new()
                .run(&format!("run @packs/{pack} --script @packs/{pack}/script.jsonl --format json {flag}"))
                .ok()
                .out
        });
        assert!(plain == traced, "{pack}");
    }
}

#[test]
fn a_recording_replays_and_becomes_a_scenario() {
    let desk = starter();
    let script = r#"{"spawn": "ida", "stats": {"name": "I'da {\"x\"}", "role": "healer"}, "tags": ["party"]}
        {"set": "name", "actor": "mira", "value": "it's {not} \\ code"}
        {"run": [0, 1, 2, 2]}
        {"send": "village-burnt"}"#;
    desk.pipe("run game --seed 4 --script - --record calls.jsonl", script).ok();
    desk.run("replay game calls.jsonl").ok().says("5 calls");
    let scenario = desk.run("replay game calls.jsonl --scenario replayed").ok().says("expect left who=osk").out.clone();
    desk.write("game/replayed.kdl", scenario);
    desk.run("test game").ok().says("2 passed");
    desk.write("game/pack.kdl", desk.read("game/pack.kdl").replace("-10", "-9"));
    assert_eq!(desk.run("replay game calls.jsonl").says("Line 4 is the first to differ").code, 1);
}

fn read_until(lines: &mut impl Iterator<Item = std::io::Result<String>>, text: &str) {
    assert!(lines.any(|line| line.unwrap().contains(text)), "no `{text}`");
}

#[test]
fn play_reloads_and_keeps_the_old_rules_if_the_new_fail() {
    let rules = |amount: &str| {
        named(&format!("fact (int)gold\nevent earn {{ add gold {amount} }}\ndef (text)status \"'gold {{gold}}'\""))
    };
    let desk = Desk::with(&rules("1"));
    let mut child = desk.command("play p.kdl").spawn().unwrap();
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    read_until(&mut lines, "/help");
    for (amount, status) in [("1", "[gold 1]"), ("10", "[gold 11]"), ("oops", "[gold 21]")] {
        desk.write("p.kdl", rules(amount));
        writeln!(input, "/earn").unwrap();
        assert_eq!(lines.find_map(|line| line.ok().filter(|line| line.contains('['))).unwrap().trim(), status);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn watch_goes_again_when_a_file_is_added() {
    let desk = starter();
    let mut child = desk.command("check game --watch").spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    read_until(&mut lines, "Watching");
    desk.write("game/more.kdl", "nonsense");
    read_until(&mut lines, "1 error");
    child.kill().and_then(|()| child.wait()).unwrap();
}
