//! What the shipped packs do over many trials, or a long time.

use tagalong_runtime::Pack;

use crate::support::{count, play, shipped};

fn rate(pack: &Pack, opening: &str, trial: &str, trials: usize, outcome: &str) -> f64 {
    let mut world = pack.world(0).unwrap();
    play(&mut world, opening);
    (0..trials).map(|_| count(&play(&mut world, trial), outcome)).sum::<usize>() as f64 / trials as f64
}

#[test]
fn interception_and_rumor_burial_happen_three_times_in_ten() {
    let pack = shipped("fantasy");
    let sturdy_fighter = r#"{"send": "recruit", "args": {"who": "mira"}}
        {"set": "max-hp", "actor": "mira", "value": 1000000}
        {"set": "hp", "actor": "mira", "value": 1000000}"#;
    let poacher = r#"{"send": "travel", "args": {"to": "marsh"}}
        {"send": "recruit", "args": {"who": "wren"}}"#;
    for (opening, trial, outcome) in [
        (sturdy_fighter, r#"{"send": "attack-player", "args": {"damage": 1}}"#, "saved-player"),
        (poacher, r#"{"send": "bad-rumor"}"#, "rumor-buried"),
    ] {
        let rate = rate(&pack, opening, trial, 100_000, outcome);
        assert!((rate - 0.3).abs() < 0.01, "{outcome}: {rate}");
    }
}

#[test]
fn dodging_follows_its_curve() {
    let pack = shipped("squad");
    let trial = concat!(
        r#"{"set": "steady-at", "actor": "vex", "value": 0}"#,
        "\n",
        r#"{"send": "assess", "args": {"self": "vex", "at": {"x": 0, "y": 0, "z": 0}, "foes": [], "#,
        r#""spots": [{"id": "a", "at": {"x": -4, "y": 0, "z": 0}}], "#,
        r#""threats": [{"kind": "projectile", "at": {"x": 1, "y": 0, "z": 0}}]}}"#,
    );
    for (tick, chance) in [(0, 0.9), (6000, 0.7), (12_000, 0.35)] {
        let rate = rate(&pack, &format!(r#"{{"advance": {tick}}}"#), trial, 10_000, "dodged");
        assert!((rate - chance).abs() < 0.02, "at {tick}: {rate}");
    }
}

#[test]
fn eight_hours_at_once_equal_eight_hours_in_steps() {
    let pack = shipped("guild-hall");
    let [whole, by_minutes, by_seconds] = [28_800, 60, 1].map(|step| {
        let mut world = pack.world(8).unwrap();
        play(
            &mut world,
            r#"{"send": "click", "args": {"times": 1000}}
            {"send": "buy", "args": {"what": "tavern", "how-many": 10}}
            {"set": "owned", "key": ["world-tree"], "value": 1}
            {"send": "start-chain", "args": {"chain": "lost-ledger"}}
            {"send": "challenge", "args": {"boss": "ash-wyrm"}}
            {"send": "explore", "args": {"region": "salt-flats"}}"#,
        );
        let outcomes: Vec<_> = (0..28_800 / step).flat_map(|_| world.advance(step).unwrap()).collect();
        (outcomes, world.digest().unwrap())
    });
    assert!(count(&whole.0, "unlocked") >= 2);
    assert!(whole == by_minutes && whole == by_seconds);
}

#[test]
fn the_island_lives_a_month_unattended() {
    let pack = shipped("island");
    for seed in 0..20 {
        let month = pack.world(seed).unwrap().advance(720).unwrap();
        let [plans, leaders, failures] = ["plan-completed", "leader-changed", "failed"].map(|name| count(&month, name));
        assert!(plans > 0 && leaders > 0 && failures == 0, "seed {seed}: {plans} {leaders} {failures}");
    }
}
