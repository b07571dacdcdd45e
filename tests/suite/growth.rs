//! Work that once grew with the whole world. Each case would run out of steps or memory if it still did.

use serde_json::{Value, json};
use tagalong_runtime::{Place, World};

use crate::support::{Desk, pack};

fn crowd(rules: &str, size: usize) -> World {
    let arrival = r#"tag folk; fact (int)total; stat (int)place
        event arrive (int)n { each i in="1..n" { spawn p; tag p folk; set p.place i } }
        "#;
    let mut world = pack(&format!("{arrival}{rules}")).world(0).unwrap();
    world.send("arrive", json!({"n": size})).unwrap();
    world
}

fn total(world: &mut World) -> Value {
    world.get(&Place::fact("total")).unwrap()
}

#[test]
fn despawning_one_by_one_reads_only_what_refers_to_each() {
    let rules = "stat (actor?)friend
        routine die (actor)who { despawn who }
        event doom { each c in=folk { set c.friend c; schedule 5 die who=c } }";
    let mut world = crowd(rules, 70_000);
    world.send("doom", ()).unwrap();
    world.advance(10).unwrap();
    assert!(world.actors(None).unwrap().is_empty());
}

#[test]
fn cancelling_by_a_later_argument_finds_its_timers_at_once() {
    let rules = "routine ring (int)kind (actor)who { add total 1 }
        event wind { each c in=folk { schedule 5 ring kind=0 who=c }; each c in=folk where=\"c.place > 1\" { cancel ring who=c } }";
    let mut world = crowd(rules, 20_000);
    world.send("wind", ()).unwrap();
    world.advance(10).unwrap();
    assert_eq!(total(&mut world), 1);
}

#[test]
fn testing_for_a_key_builds_no_list() {
    let rules = "actor me\nstat (int)trust by=actor
        event census { each c in=folk { set \"me.trust[c]\" 1 }; each c in=folk { if \"c in me.trust\" { add total 1 } } }";
    let mut world = crowd(rules, 10_000);
    world.send("census", ()).unwrap();
    assert_eq!(total(&mut world), 10_000);
}

#[test]
fn a_threshold_on_now_sleeps_until_it_is_due_and_wakes_when_that_moves() {
    let rules = "stat (int)due default=50000
        threshold late for=folk when=\"self.due <= now\" { add total 1 }
        event hurry { each c in=folk where=\"c.place == 1\" { set c.due 30000 } }";
    let mut world = crowd(rules, 10_000);
    world.advance(20_000).unwrap();
    world.send("hurry", ()).unwrap();
    let save = world.save().unwrap();
    world.load(&save).unwrap();
    for (ticks, fired) in [(9999, 0), (1, 1), (19_999, 1), (1, 10_000)] {
        world.advance(ticks).unwrap();
        assert_eq!(total(&mut world), fired);
    }
}

#[test]
fn unlocks_of_one_shape_take_little_more_than_their_names() {
    let size = |count: usize| {
        let unlocks: String = (1..=count).map(|n| format!("unlock u{n} when=\"gold >= {n}\"\n")).collect();
        let desk = Desk::with(&format!("fact (int)gold\n{unlocks}"));
        desk.run("build p.kdl -o p.wasm").ok();
        let earned = desk.pipe("run p.wasm --script - --format json", r#"{"set": "gold", "value": 7}"#).ok();
        assert_eq!(earned.lines()[0]["outcomes"].as_array().unwrap().len(), 7);
        desk.path("p.wasm").metadata().unwrap().len()
    };
    let each = (size(2000) - size(1000)) / 1000;
    assert!(each < 400, "{each} bytes each");
}
