//! `patch`, which mends old saves.

use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Outcome, Place, World};

use crate::support::{answer, breaks_saves, pack, patched, play};

const OLD: &str = r#"fact (int)gold
    tag party
    actor mira
    outcome refunded
    outcome rich
    event idle {}
    event never { require "gold < 0" else=no }
    event crash { set gold "gold % (gold - gold)" }
    threshold wealth when="gold >= 100" { emit rich }
    "#;
const REFUND: &str = "patch refund { add gold 100; emit refunded }\n";

fn old_save() -> World {
    patched(OLD, r#"{"spawn": "cub"}"#, &format!("{OLD}{REFUND}"))
}

fn gold(world: &mut World) -> i64 {
    world.get(&Place::fact("gold")).unwrap()
}

fn names(outcomes: &[Outcome]) -> Vec<&str> {
    outcomes.iter().map(|outcome| outcome.name.as_str()).collect()
}

#[test]
fn it_runs_once_ahead_of_any_call_that_gives_outcomes() {
    let (mut world, mut others) = (old_save(), Vec::new());
    let waiting = world.save().unwrap();
    for line in [
        r#"{"send": "idle"}"#,
        r#"{"advance": 1}"#,
        r#"{"tag": "party", "actor": "mira"}"#,
        r#"{"spawn": "pup"}"#,
        r#"{"despawn": "cub"}"#,
        r#"{"send": "never"}"#,
    ] {
        world.load(&waiting).unwrap();
        let mut outcomes = play(&mut world, line);
        others.extend(outcomes.extract_if(.., |outcome| outcome.name == "refused"));
        assert_eq!(names(&outcomes), ["refunded", "rich"], "{line}");
        let done = world.save().unwrap();
        world.load(&done).unwrap();
        assert_eq!((world.send("idle", ()).unwrap().len(), gold(&mut world)), (0, 100));
    }
    assert_eq!(others.len(), 1);

    world.load(&waiting).unwrap();
    assert!(matches!(world.play(&Call::Run(vec![0.0, 0.0])), Answer::Value(_)));
    assert_eq!(gold(&mut world), 100);
}

#[test]
fn a_new_game_never_runs_it() {
    let rules = format!("{OLD}{REFUND}");
    let mut world = patched(&rules, "", &rules);
    assert_eq!((world.send("idle", ()).unwrap().len(), gold(&mut world)), (0, 0));
}

#[test]
fn it_waits_through_a_preview_and_a_failed_call() {
    let mut world = old_save();
    assert_eq!(names(&world.preview("idle", ()).unwrap()), ["refunded", "rich"]);
    assert!(matches!(answer(&mut world, r#"{"send": "crash"}"#), Answer::Error(_)));
    assert_eq!((world.advance(0).unwrap().len(), gold(&mut world)), (0, 0));
    assert_eq!(names(&world.send("idle", ()).unwrap()), ["refunded", "rich"]);
}

#[test]
fn one_that_fails_is_reported_and_stops_nothing_else() {
    let new = format!("{OLD}patch broken {{ add gold 5; spawn ghost; emit refunded; do crash }}\n{REFUND}");
    let mut world = patched(OLD, "", &new);
    assert_eq!(names(&world.send("idle", ()).unwrap()), ["failed", "refunded", "rich"]);
    assert_eq!((world.send("idle", ()).unwrap().len(), gold(&mut world)), (0, 100));
    assert_eq!(world.actors(None).unwrap(), ["mira"]);
}

#[test]
fn no_rename_or_rollback_pays_twice() {
    let mut world = old_save();
    world.send("idle", ()).unwrap();
    let released = format!("{OLD}{REFUND}");
    let renamed = released.replace("patch refund", "patch repay was=refund");
    assert!(!breaks_saves(&released, OLD) && !breaks_saves(&released, &renamed));
    for rules in [OLD, &released, &renamed] {
        world.reload(&pack(rules)).unwrap();
        world.send("idle", ()).unwrap();
        assert_eq!(gold(&mut world), 100);
    }
}
