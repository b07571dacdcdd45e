mod linked;

use linked::{Actor, Game, Memory, Outcome, Role, event, query, state};
use tagalong_runtime::{Pack, Result};

fn pack(path: &str) -> Result<Pack> {
    Pack::new(&std::fs::read(path).unwrap_or_default())
}

fn greet(game: &mut Game, who: Actor) -> Result<()> {
    for outcome in game.send(event::Greet { who })? {
        match outcome {
            Outcome::Greeted { who, role } => {
                let age = if matches!(role, Role::Unknown(_)) { "new" } else { "known" };
                let warmth = game.query(query::WarmthOf { from: role, to: Role::Tank })?;
                println!("greeted {}, a {age} {}, who gives a tank {warmth}", game.actor_name(who)?, role.name());
            }
            Outcome::Remark { line, .. } => println!("remark {}", line.name()),
            Outcome::Unknown { name } => println!("unknown {name}"),
            _ => println!("another"),
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    if let Err(error) = Game::new(pack("lacking.wasm")?.world(7)?) {
        println!("lacking: {}: {}", error.code, error.message);
    }

    let game = &mut Game::new(pack("modded.wasm")?.world(7)?)?;
    let nyx = game.actor("nyx::nyx")?;
    greet(game, Actor::MIRA)?;
    game.set(state::Memories { actor: nyx }, vec![Memory { age: 4 }])?;
    greet(game, nyx)?;
    let memories = game.get(state::Memories { actor: nyx })?;
    println!("memories: {} {}", memories[0].age, memories[1].age);
    let shade = game.get(state::Role { actor: nyx })?;

    let game = &mut Game::new(pack("linked.wasm")?.world(7)?)?;
    game.world.reload(&pack("grown.wasm")?)?;
    let odo = game.actor("odo")?;
    greet(game, odo)?;
    if let Err(error) = game.set(state::Role { actor: odo }, shade) {
        println!("a member that has gone: {}", error.code);
    }
    Ok(())
}
