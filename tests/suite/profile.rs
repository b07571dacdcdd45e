//! Finding out which rules spend the steps.

use crate::support::{Desk, pack};

const RULES: &str = r#"fact (int)total
routine heavy (int)turns { each i in="1..turns" { add total 1 } }
event work (int)turns { run heavy turns=turns }
event light { each i in="1..10" { add total 1 } }
"#;

const SCRIPT: &str = r#"{"send": "light"}
{"send": "work", "args": {"turns": 1000}}
{"send": "work", "args": {"turns": 100}}
"#;

#[test]
fn rules_are_ranked_with_their_places_and_calls_and_the_dearest_call_is_named() {
    let lines = Desk::with(RULES).pipe("profile p.kdl --script - --format json", SCRIPT).ok().lines();
    assert_eq!([&lines[0]["rule"], &lines[0]["at"]], ["routine `heavy`", "p.kdl:2"]);
    assert_eq!(lines[0]["calls"], 2);
    assert!((1100..1110).contains(&lines[0]["steps"].as_u64().unwrap()), "{}", lines[0]);
    let work = lines.iter().find(|line| line["rule"] == "event `work`").unwrap();
    assert!(work["steps"].as_u64() < Some(10) && work["steps_in_all"].as_u64() > Some(1100), "{work}");
    assert_eq!(lines.last().unwrap()["dearest"], 2);
}

#[test]
fn a_playstyle_and_a_recording_can_be_profiled_and_a_flame_graph_replaces_only_its_like() {
    let desk = Desk::with(RULES);
    desk.run("profile @packs/fantasy --steps 50").ok().says("The dearest is call");
    desk.pipe("run p.kdl --script - --record game.jsonl", SCRIPT).ok();
    for _ in 0..2 {
        desk.run("profile p.kdl --recording game.jsonl --flame f.svg").ok().says("routine `heavy`");
    }
    assert!(desk.read("f.svg").contains("heavy"));
    desk.run("profile p.kdl --recording game.jsonl --flame p.kdl").says("not a flame graph");
}

#[test]
fn a_call_past_the_limit_names_the_rules_that_spent_it() {
    let rules = format!(
        "{RULES}routine idle {{ each i in=\"1..900000\" {{ let a i }} }}
        event endless {{ each round in=\"1..100\" {{ run idle }} }}"
    );
    let error = pack(&rules).world(0).unwrap().send("endless", ()).unwrap_err();
    assert_eq!(error.code, "limit");
    assert!(error.message.contains("% went on routine `idle` at "), "{}", error.message);
}
