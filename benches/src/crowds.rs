//! Work on every actor should grow with their number and no faster, and waiting should cost nothing.

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::MemoryFiles;
use tagalong_runtime::{Pack, World};

use crate::race::{best_times, ratio};
use crate::scaling::build;

const SIZES: [usize; 2] = [2000, 20_000];

fn crowd(pack: &Pack, size: usize, event: &str) -> Result<World> {
    let mut world = pack.world(0)?;
    world.send("arrive", json!({"count": size}))?;
    world.send(event, ())?;
    Ok(world)
}

pub fn run() -> Result<()> {
    let pack = Pack::new(&build(&MemoryFiles::single(&std::fs::read_to_string(crate::path("work/crowd.kdl"))?))?)?;
    println!("\nCrowds of 2,000 and 20,000");
    for (what, event) in [
        ("arriving, and each despawned by a timer", "doom"),
        ("arriving, and each one's timer cancelled by its last argument", "reprieve"),
        ("arriving, and each looked for among a stat's keys", "census"),
    ] {
        let play = |size| Ok(crowd(&pack, size, event)?.advance(10).map(drop)?);
        ratio(what, best_times(5, [&mut || play(SIZES[0]), &mut || play(SIZES[1])])?);
    }
    let (mut small, mut large) = (crowd(&pack, SIZES[0], "wait")?, crowd(&pack, SIZES[1], "wait")?);
    let tick = |world: &mut World| (0..1000).try_for_each(|_| Ok(world.advance(1).map(drop)?));
    ratio(
        "1,000 ticks while each waits on `now`",
        best_times(9, [&mut || tick(&mut small), &mut || tick(&mut large)])?,
    );
    Ok(())
}
