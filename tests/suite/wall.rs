//! What happens elsewhere does not sway what an actor rolls or says behind the knowledge wall.

use serde_json::json;

use crate::support::{pack, play};

const RULES: &str = r#"stat (int)trust by=actor
    actor ren
    actor isa
    outcome thought (text)words (int)roll
    lines word { line "one"; line "two"; line "three"; line "{random(4, 1000)}" }
    lines own pov=#true { line "{word}" }
    routine ponder { emit thought words=word roll="random(1, 1000000)" }
    routine ponder-on (actor)other { emit thought words="'about'" roll="random(1, 1000000)"; schedule 1 ponder }
    decision muse (actor)other {
        option think {
            then {
                run ponder
                run ponder-on other=other
                each known in="[other]" { emit thought words="own(self)" roll="random(1, 1000000)" }
            }
        }
    }
    event ask (actor)who (actor)other { decide who muse other=other }
    event far-away (actor)other { run ponder; run ponder-on other=other; run ponder-on other=ren }"#;

#[test]
fn others_draws_and_a_strangers_true_name_change_nothing() {
    let pack = pack(RULES);
    let thoughts = |stranger: &str, with_others: bool| {
        let (mut world, mut thoughts) = (pack.world(3).unwrap(), Vec::new());
        play(&mut world, &json!({"spawn": stranger}).to_string());
        for _ in 0..6 {
            if with_others {
                world.send("far-away", json!({"other": stranger})).unwrap();
                world.send("ask", json!({"who": "isa", "other": stranger})).unwrap();
            }
            world.advance(1).unwrap();
            thoughts.extend(world.send("ask", json!({"who": "ren", "other": stranger})).unwrap());
            // A timer stays behind the wall through a save.
            world.reload(&pack).unwrap();
            thoughts.extend(world.advance(1).unwrap());
        }
        thoughts
    };
    let alone = thoughts("werewolf", false);
    assert_eq!(alone.len(), 6 * 5);
    assert_eq!(alone, thoughts("baker", true));
}
