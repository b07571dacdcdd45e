//! A frame gives what its calls give singly, and allocates nothing once it is warm, even where ids are translated.

mod awkward;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use awkward::{Actor, Batch, Game, Outcome, Parcel, Replies, Role, Spot, Tag, event, query, state};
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

/// Of a third call, since the first two grow the buffers.
fn allocations<T>(mut call: impl FnMut() -> Result<T>) -> Result<usize> {
    call()?;
    call()?;
    let before = ALLOCATIONS.get();
    call().map(|_| ALLOCATIONS.get() - before)
}

fn parcel(label: &str, stops: usize) -> Parcel {
    let (spot, owner) = (Spot { x: 1.5, y: 2.5 }, Some(Actor::BO));
    let (at, path) = ((stops > 0).then(|| spot.clone()), vec![spot; stops]);
    Parcel { flag: true, amount: 3, weight: 0.5, label: label.into(), owner, kind: Role::Healer, at, path }
}

fn a_frame_allocates_nothing(game: &mut Game) -> Result<()> {
    let (mut batch, mut replies) = (Batch::default(), Replies::default());
    let (mut greeting, mut members) = (String::new(), Vec::<Actor>::new());
    let frame = || {
        batch.clear();
        batch.set(state::Hp { actor: Actor::BO }, 20).tag(Actor::BO, Tag::Party).untag(Actor::ANN, Tag::Party);
        batch.send(event::Heal { self_: Actor::ANN, whom: Actor::BO, amount: Some(5) }).advance(10);
        let hp = batch.get(state::Hp { actor: Actor::BO });
        let (greeted, listed) = (batch.query(query::Greeting { whom: "Bo" }), batch.query(query::Members));
        game.run_frame(&batch, &mut replies)?;

        let mut chimes = 0;
        replies.each(|call, outcome| {
            assert_eq!((call, outcome.ok()), (4, Some(&Outcome::Chimed)));
            chimes += 1;
        })?;
        replies.answer_into(greeted, &mut greeting)?;
        replies.answer_into(listed, &mut members)?;
        assert_eq!((chimes, replies.answer(hp)?), (1, 25));
        assert_eq!(greeting, "Hello, Bo");
        assert_eq!(members, [Actor::BO]);
        Ok(())
    };
    assert_eq!(allocations(frame)?, 0);
    Ok(())
}

fn lent_outcomes_use_their_memory_again(game: &mut Game) -> Result<()> {
    let parcels = [parcel("a label of some length", 3), parcel("", 0), parcel("short", 1)];
    let (mut batch, mut replies) = (Batch::default(), Replies::default());
    for what in parcels.clone() {
        batch.send(event::Deliver { what });
    }
    let expected = parcels.map(|what| Outcome::Delivered { what });
    let frame = || {
        let mut seen = 0;
        game.run_frame(&batch, &mut replies)?;
        replies.each(|call, outcome| seen += usize::from(outcome.ok() == Some(&expected[call])))?;
        assert_eq!(seen, expected.len());
        Ok(())
    };
    assert_eq!(allocations(frame)?, 0);
    Ok(())
}

fn single_calls_allocate_only_their_list(game: &mut Game) -> Result<()> {
    let mut outcomes = Vec::with_capacity(16);
    let heal = || event::Heal { self_: Actor::ANN, whom: Actor::ANN, amount: Some(1) };
    assert_eq!(allocations(|| game.send_into(heal(), &mut outcomes))?, 0);
    assert_eq!(allocations(|| game.advance(10))?, 1);
    Ok(())
}

fn a_failed_read_stops_nothing(game: &mut Game) -> Result<()> {
    let (mut batch, mut replies) = (Batch::default(), Replies::default());
    let absent = batch.get(state::Hp { actor: Actor(999) });
    let present = batch.spawn("cy", Some(Actor::BO)).get(state::Hp { actor: Actor::BO });
    game.run_frame(&batch, &mut replies)?;
    assert_eq!(replies.answer(absent).map_err(|error| error.code), Err("unknown-actor".to_string()));
    assert_eq!(replies.answer(present)?, 25);

    let cy = game.actor("cy")?;
    batch.clear();
    batch.despawn(cy).query(query::Members);
    let results = game.run(&batch)?;
    assert!(results.len() == 2 && results.iter().all(|result| result.as_ref().is_ok_and(Vec::is_empty)));
    game.run_frame(&batch, &mut replies)?;
    assert_eq!(replies.answer(absent).map_err(|error| error.code), Err("bad-argument".to_string()));
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    for path in ["awkward.wasm", "shifted.wasm"] {
        let game = &mut Game::new(Pack::new(&std::fs::read(path)?)?.world(7)?)?;
        a_frame_allocates_nothing(game)?;
        lent_outcomes_use_their_memory_again(game)?;
        single_calls_allocate_only_their_list(game)?;
        a_failed_read_stops_nothing(game)?;
    }
    Ok(())
}
