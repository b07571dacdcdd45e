mod awkward;

use awkward::{Actor, Batch, Game, Outcome, Parcel, Role, Spot, Tag, event, query, state};
use tagalong_runtime::{Pack, Result};

fn describe(game: &mut Game, outcome: Outcome) -> Result<String> {
    Ok(match outcome {
        Outcome::Delivered { what } => {
            let owner = what.owner.map_or(Ok("nobody".into()), |owner| game.actor_name(owner))?;
            let spots: String =
                what.at.iter().chain(&what.path).map(|spot| format!(" {},{}", spot.x, spot.y)).collect();
            let Parcel { flag, amount, weight, label, kind, .. } = what;
            format!("delivered {flag} {amount} {weight} <{label}> {owner} {}{spots}", kind.name())
        }
        Outcome::Summoned { who } => format!("summoned {}", game.actor_name(who)?),
        Outcome::Refused { reason, .. } => format!("refused {}", reason.name()),
        Outcome::Chimed => "chimed".into(),
        _ => "another".into(),
    })
}

fn show(game: &mut Game, title: &str, call: impl FnOnce(&mut Game) -> Result<Vec<Outcome>>) -> Result<()> {
    let lines = match call(game) {
        Ok(outcomes) => outcomes.into_iter().map(|outcome| describe(game, outcome)).collect::<Result<_>>()?,
        Err(error) => vec![error.code],
    };
    println!("{title}: [{}]", lines.join("; "));
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let (pack, changed) = (Pack::new(&std::fs::read("awkward.wasm")?)?, Pack::new(&std::fs::read("changed.wasm")?)?);
    println!("pack: {}", awkward::PACK_NAME);
    println!("changed pack: {}", Game::new(changed.world(7)?).err().map(|error| error.code).unwrap_or_default());
    let game = &mut Game::new(pack.world(7)?)?;

    let full = Parcel {
        flag: true,
        amount: -9_007_199_254_740_991,
        weight: 0.5,
        label: "\u{feff}Zoë’s 🐺".into(),
        owner: Some(Actor::BO),
        kind: Role::Healer,
        at: Some(Spot { x: 1.5, y: -2.5 }),
        path: vec![Spot { x: 3.5, y: 4.5 }, Spot { x: 5.5, y: 6.5 }],
    };
    let bare = Parcel { flag: false, label: String::new(), owner: None, at: None, path: Vec::new(), ..full };
    show(game, "full", |game| game.send(event::Deliver { what: full }))?;
    show(game, "bare", |game| game.send(event::Deliver { what: bare }))?;
    show(game, "preview", |game| game.preview(event::Summon))?;
    show(game, "summon", |game| game.send(event::Summon))?;
    show(game, "advance", |game| game.advance(25))?;

    show(game, "set", |game| game.set(state::Trust { actor: Actor::BO, key: Actor::ANN }, 9))?;
    show(game, "spawn", |game| game.spawn("cy", Some(Actor::BO)))?;
    let cy = game.actor("cy")?;
    println!("trust: {}", game.get(state::Trust { actor: cy, key: Actor::ANN })?);
    show(game, "tag", |game| game.tag(cy, Tag::Party))?;
    show(game, "untag", |game| game.untag(Actor::ANN, Tag::Party))?;
    for member in game.query(query::Members)? {
        println!("member: {}", game.actor_name(member)?);
    }
    show(game, "despawn", |game| game.despawn(cy))?;
    show(game, "gone", |game| game.send(event::Heal { self_: Actor::ANN, whom: cy, amount: None }))?;

    let heal = |whom, amount| event::Heal { self_: Actor::ANN, whom, amount };
    let mut batch = Batch::default();
    batch.send(heal(Actor::BO, Some(90))).send(heal(cy, None)).send(heal(Actor::BO, None));
    batch.preview(heal(Actor::ANN, None)).advance(5);
    for result in game.run(&batch)? {
        show(game, "batch", |_| result)?;
    }
    println!("hp: {} {}", game.get(state::Hp { actor: Actor::ANN })?, game.get(state::Hp { actor: Actor::BO })?);

    println!("greeting: {}", game.query(query::Greeting { whom: "twelve bytes" })?);
    let words = game.query(query::Words { given: Some(&[Some("a"), Some(""), None, Some("seven b")]) })?;
    let words: Vec<_> = words.iter().flatten().map(|word| word.as_deref().unwrap_or("-")).collect();
    println!("words: {}", words.join("|"));
    for x in [Some(2.5), None, Some(f64::NAN)] {
        let same = game.query(query::Same { x }).map(|x| x.map_or("none".into(), |x| x.to_string()));
        println!("same: {}", same.unwrap_or_else(|error| error.code));
    }
    println!("clash: {}", game.query(query::Digits { max_hp: 1, max_hp_: 2, type_: 3 })?);
    println!("digest: {:016x}", game.world.digest()?);

    let (mut seen, mut outcomes) = (Vec::new(), vec![Outcome::Chimed]);
    game.run_with(&batch, |call, result| seen.push((call, result.is_ok())))?;
    assert_eq!(seen, [(0, true), (1, false), (2, true)]);
    game.send_into(event::Summon, &mut outcomes)?;
    assert!(matches!(outcomes[..], [Outcome::Chimed, Outcome::Summoned { .. }]));

    game.world.reload(&changed)?;
    show(game, "reloaded", |game| game.send(event::Summon))?;
    Ok(())
}
