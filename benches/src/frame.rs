//! A game loop's frame through the typed bindings, and what it allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anyhow::{Context, Result, ensure};
use tagalong_compiler::Options;
use tagalong_runtime::Pack;

use crate::party::bindings::{Actor, Batch, Game, Outcome, Replies, event, query, state};
use crate::race::best_times;

const FRAMES: usize = 20_000;
const ROUNDS: usize = 9;
const COMPANIONS: [Actor; 3] = [Actor::MIRA, Actor::OSK, Actor::KAEL];

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static COUNTING: Counting = Counting;

// SAFETY: each call goes on to the system's allocator as it is, so that the other parts are timed on that.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Three writes, two events, a tick and four reads. Gives a sum of all that came back.
fn frame(game: &mut Game, batch: &mut Batch, replies: &mut Replies) -> Result<i64> {
    batch.clear();
    for actor in COMPANIONS {
        batch.set(state::Morale { actor }, 60);
    }
    batch.send(event::CombatWon).send(event::BetrayalWitnessed).advance(1);
    let morales = COMPANIONS.map(|actor| batch.get(state::Morale { actor }));
    let unlocks = batch.query(query::Unlocks);
    game.run_frame(batch, replies)?;

    let mut sum = replies.answer(unlocks)?.len() as i64;
    replies.each(|_, outcome| {
        if let Ok(Outcome::Approval { delta, .. }) = outcome {
            sum += *delta;
        }
    })?;
    for morale in morales {
        sum += replies.answer(morale)?;
    }
    Ok(sum)
}

/// Prints a row, and gives a frame's sum.
fn measure(name: &str, pack: &Pack) -> Result<i64> {
    let (mut game, mut batch, mut replies) = (Game::new(pack.world(0)?)?, Batch::default(), Replies::default());
    let sum = frame(&mut game, &mut batch, &mut replies)?;
    let before = ALLOCATIONS.get();
    let mut play = || (0..FRAMES).try_for_each(|_| frame(&mut game, &mut batch, &mut replies).map(drop));
    let [seconds] = best_times(ROUNDS, [&mut play])?;
    let (allocations, nanoseconds) = (ALLOCATIONS.get() - before, seconds * 1e9 / FRAMES as f64);
    println!("  {name:<34}{nanoseconds:>12.1} ns {allocations:>10} allocations in {} frames", ROUNDS * FRAMES);
    Ok(sum)
}

pub fn run() -> Result<()> {
    // One more event changes the manifest's hash, so that every call is translated.
    let later = tempfile::tempdir()?;
    let rules = std::fs::read_to_string(crate::path("work/party/pack.kdl"))?;
    std::fs::write(later.path().join("pack.kdl"), rules + "event added-later\n")?;
    std::fs::copy(crate::path("work/party/reactions.csv"), later.path().join("reactions.csv"))?;
    let later = crate::rules(later.path().to_str().context("the folder's name is not UTF-8")?, Options::default())?;

    println!("\nA frame of ten calls, in one typed batch");
    let direct = measure("Its own pack", &crate::rules("work/party", Options::default())?.pack)?;
    let translated = measure("A pack with later content", &later.pack)?;
    ensure!(direct == translated, "a translated frame gives {translated}, but a direct one {direct}");
    Ok(())
}
