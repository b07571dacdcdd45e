//! The calls for hot loops allocate no more than the runtime does for the same numbers.

mod first;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use first::{Actor, Batch, Game, event};
use tagalong_runtime::{Pack, Result};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static COUNTING: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Of a second call, since the first grows the buffers.
fn allocations<T>(mut call: impl FnMut() -> Result<T>) -> Result<usize> {
    call()?;
    let before = ALLOCATIONS.get();
    call().map(|_| ALLOCATIONS.get() - before)
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let pack = Pack::new(&std::fs::read("first.wasm")?)?;
    let id = pack.manifest().event_id("combat-won").ok_or("there is no combat-won")?;
    let mut game = Game::new(pack.world(7)?)?;
    game.send(event::Recruit { who: Actor::MIRA })?;
    let (mut batch, mut outcomes) = (Batch::default(), Vec::with_capacity(16));
    batch.send(event::CombatWon);

    let bare = allocations(|| game.world.run(&[id as f64]))?;
    assert_eq!(allocations(|| game.send_into(event::CombatWon, &mut outcomes))?, bare);
    assert_eq!(allocations(|| game.run_with(&batch, |_, _| ()))?, bare);
    assert_eq!(allocations(|| game.send(event::CombatWon))?, bare + 1);
    Ok(())
}
