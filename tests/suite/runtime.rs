//! The Rust host, on bad input too.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tagalong_runtime::packed::Batch;
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Options, Pack, Place, World};

use crate::support::{answer, component, pack, play};

const RULES: &str = r#"
enum item wood iron
record spot (number)x (text)label
stat (int)stock by=item max=100
stat (int)trust by=actor
stat (text...)notes
fact (int)zero
actor ana
actor bo
outcome gave (actor)to (item)what (int)count
outcome seen (spot...)spots
event give (actor)to (item)what (int)count {
    add "to.stock[what]" "count + random(0, 1)"
    emit gave to=to what=what count="to.stock[what]"
}
event look (spot...)spots (spot?)best (bool)quietly { emit seen spots=spots }
event divide { add "ana.stock[wood]" 1; set zero "1 % zero" }
event churn {
    spawn wolf
    set "ana.trust[wolf]" 1
    append wolf.notes "'{wolf} was here'"
    schedule 5 give to=wolf what=wood count=1
    despawn wolf
}
event chat { append bo.notes "'{now}'"; remove note in=bo.notes where="count(bo.notes) > 2" }
event nod { add "ana.stock[iron]" -1 }
"#;

static PACK: LazyLock<Pack> = LazyLock::new(|| pack(RULES));
const GIVE: &str = r#"{"send": "give", "args": {"to": "ana", "what": "wood", "count": 2}}"#;

#[test]
fn arguments_and_outcomes_can_be_structs() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Spot {
        x: f64,
        label: String,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Spots {
        spots: Vec<Spot>,
        #[serde(default)]
        quietly: bool,
    }
    let given = Spots { spots: vec![Spot { x: 0.1, label: "Zoë’s 🐺".into() }], quietly: false };
    assert_eq!(PACK.world(0).unwrap().send("look", &given).unwrap()[0].read("seen").unwrap(), Some(given));
}

#[test]
fn a_bad_call_names_its_fault_and_changes_nothing() {
    let mut world = PACK.world(0).unwrap();
    let before = world.digest().unwrap();
    for (line, code, named) in [
        (r#"{"send": "gift"}"#, "unknown-event", "gift"),
        (&GIVE.replace("ana", "cy"), "unknown-actor", "cy"),
        (&GIVE.replace("wood", "gold"), "unknown-member", "gold"),
        (&GIVE.replace(r#", "count": 2"#, ""), "missing-argument", "count"),
        (&GIVE.replace('2', "2.5"), "bad-argument", "count"),
        (&GIVE.replace("count", "amount"), "unknown-argument", "amount"),
        (r#"{"get": "stock", "actor": "ana"}"#, "bad-argument", "stock"),
        (r#"{"tag": "party", "actor": "ana"}"#, "unknown-tag", "party"),
        (r#"{"spawn": "ana"}"#, "duplicate-actor", "ana"),
        (r#"{"despawn": "ana"}"#, "declared-actor", "ana"),
        (r#"{"send": "divide"}"#, "division-by-zero", "pack.kdl:17"),
    ] {
        let Answer::Error(error) = answer(&mut world, line) else { panic!("{line}") };
        assert!(error.code == code && error.message.contains(named), "{line}: {error:?}");
        assert_eq!(world.digest().unwrap(), before, "{line}");
    }
    assert_eq!(play(&mut world, GIVE), play(&mut PACK.world(0).unwrap(), GIVE));
}

#[test]
fn a_malformed_line_is_named() {
    for (line, named) in [
        ("[", "not JSON"),
        ("3", "an object"),
        (r#"{"sned": "a"}"#, "sned"),
        (r#"{"send": "a", "arg": {}}"#, "arg"),
        (r#"{"advance": -1}"#, "advance"),
    ] {
        assert!(Call::parse(line).unwrap_err().message.contains(named), "{line}");
    }
}

#[test]
fn a_malformed_buffer_is_refused_whole_and_a_bad_value_alone() {
    let mut world = PACK.world(0).unwrap();
    let (before, give) = (world.digest().unwrap(), [0.0, 0.0, 0.0, 2.0]);
    for tail in [&[0.0, 0.0][..], &[99.0], &[-50.0], &[0.5], &[f64::NAN], &[1.0, 1e9]] {
        let error = world.run(&[&give, tail].concat()).unwrap_err();
        assert!(error.code == "malformed-buffer" && error.message.contains("index 4"), "{tail:?}: {error}");
        assert_eq!(world.digest().unwrap(), before);
    }
    let reply = world.run(&[[0.0, 7.0, 0.0, 2.0], give].concat()).unwrap();
    assert_eq!(
        reply.results().map(|result| result.err().map(|error| error.code)).collect::<Vec<_>>(),
        [Some("unknown-actor".into()), None]
    );
}

#[test]
fn no_buffer_traps() {
    let (mut world, mut dice, mut accepted) = (PACK.world(0).unwrap(), fastrand::Rng::with_seed(1), 0);
    let odd = [f64::NAN, f64::INFINITY, -0.0, 0.5, 97.0, 1e15, -1e300, 4_294_967_296.0];
    for _ in 0..50_000 {
        let calls: Vec<f64> = (0..dice.usize(1..9))
            .map(|place| {
                if dice.u8(..10) == 0 {
                    odd[dice.usize(..odd.len())]
                } else {
                    dice.i32(if place == 0 { -11..6 } else { 0..3 }).into()
                }
            })
            .collect();
        match world.run(&calls) {
            Ok(reply) => {
                accepted += reply
                    .results()
                    .inspect(|result| assert!(!result.as_ref().is_err_and(|error| error.is_fatal())))
                    .count()
            }
            Err(error) => assert_eq!(error.code, "malformed-buffer", "{calls:?}"),
        }
    }
    assert!(accepted > 5000, "{accepted}");
}

fn fifty_gifts(mut world: World) -> u64 {
    (0..50).for_each(|_| _ = play(&mut world, &GIVE.replace('2', "0")));
    world.digest().unwrap()
}

#[test]
fn threads_share_a_pack_but_no_state() {
    let alone = [0, 1, 2, 3].map(|seed| fifty_gifts(PACK.world(seed).unwrap()));
    let together = [0, 1, 2, 3].map(|seed| std::thread::spawn(move || fifty_gifts(PACK.world(seed).unwrap())));
    assert_eq!(together.map(|thread| thread.join().unwrap()), alone);
    assert_ne!(alone[0], alone[1]);
}

#[test]
fn the_interpreter_and_the_cache_give_the_same_game() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), component(RULES));
    let cached = Options { cache: Some(folder.path().into()), ..Options::default() };
    for options in [Options { no_jit: true, ..Options::default() }, cached.clone(), cached] {
        assert_eq!(
            fifty_gifts(Pack::with_options(&bytes, options).unwrap().world(1).unwrap()),
            fifty_gifts(PACK.world(1).unwrap())
        );
    }
    assert!(folder.path().read_dir().unwrap().next().is_some());
}

/// The sandbox ends a world that outgrows its limit, so a leak of even a byte in each event would fail this.
#[test]
fn ten_million_events_fit_in_a_mebibyte() {
    let mut world = Pack::with_options(&component(RULES), Options { memory_bytes: 1 << 20, ..Options::default() })
        .unwrap()
        .world(0)
        .unwrap();
    let (mut batch, id) = (Batch::default(), |name| PACK.manifest().event_id(name).unwrap());
    for index in 0..1000 {
        batch.send(id(["churn", "chat", "nod", "nod", "nod", "nod", "nod", "nod", "nod", "nod"][index % 10]), &[]);
    }
    (0..10_000).for_each(|_| assert!(world.run(&batch).unwrap().0 == [0.0; 1000]));
    assert_eq!(world.get::<i64>(&Place::stat("ana", "stock").key("iron")).unwrap(), -8_000_000);
}

#[test]
fn a_replay_finds_the_first_call_that_differs() {
    let mut world = PACK.world(5).unwrap();
    world.record().unwrap();
    play(&mut world, &format!("{GIVE}\n{{\"advance\": 3}}"));
    world.run(Batch::default().send(PACK.manifest().event_id("nod").unwrap(), &[])).unwrap();
    let recording = world.take_recording();
    assert_eq!(recording[0].call, Call::Start(5));
    assert_eq!(PACK.world(0).unwrap().replay(&recording).unwrap(), None);
    assert_eq!(pack(&RULES.replace("iron]\" -1", "iron]\" -2")).world(0).unwrap().replay(&recording).unwrap(), Some(3));

    world.record().unwrap();
    play(&mut world, GIVE);
    assert_eq!(PACK.world(0).unwrap().replay(&world.take_recording()).unwrap(), None);
}
