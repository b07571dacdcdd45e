//! What one call does: run, settle, then commit or roll back.

pub mod clock;
pub mod output;
pub mod rolls;
pub mod watch;

use alloc::collections::VecDeque;

use tagalong_abi::descriptor::{Entry, Signature, Slot};
use tagalong_abi::layout::{Word, low, world};

use crate::failure::{self, Error};
use crate::memory::{self, Global, peek};
use crate::state::journal::{self, Mark};
use crate::state::maps::Key;
use crate::state::{self, actors, despawn, scratch, slots, tags};
use crate::{pack, values};

static QUEUE: Global<VecDeque<(Entry, u32)>> = Global::new(VecDeque::new());
static STARTED: Global<bool> = Global::new(false);

/// A write that a host asks for.
pub struct Write {
    pub slot: &'static Slot,
    pub keys: Key,
    pub value: Word,
}

pub fn enqueue(entry: Entry, arguments: Word) {
    scratch::spend(8);
    QUEUE.get().push_back((entry, low(arguments)));
}

#[inline(always)]
fn is_unsettled() -> bool {
    !QUEUE.get().is_empty() | watch::is_awake() | despawn::is_pending() | (peek(world::RECHECK) != 0)
}

/// Runs queued work and woken conditions until nothing is left to do.
#[inline(never)]
fn settle() {
    if peek(world::RECHECK) != 0 {
        journal::write(world::RECHECK, 0);
        watch::wake_everything();
    }
    while !failure::failed() {
        if let Some((entry, arguments)) = QUEUE.get().pop_front() {
            memory::call(entry, arguments);
        } else if !watch::check_woken() {
            if !despawn::is_pending() {
                break;
            }
            despawn::carry_out();
        }
    }
    // Only a threshold that `rearm=` has just armed can still be awake. It fires at the next check.
    if watch::is_awake() {
        watch::sleep();
        journal::write(world::RECHECK, 1);
    }
}

/// Runs `body` and, if it gives true, all that follows from it. A failure is left for the caller to [`undo`].
#[inline(always)]
fn run(body: impl FnOnce() -> bool) {
    failure::refill_steps();
    follow_up(body());
}

#[inline(never)]
fn follow_up(is_accepted: bool) {
    if !is_accepted {
        QUEUE.get().clear();
    } else if is_unsettled() {
        settle();
    }
    journal::check_size();
    output::check_size();
}

/// Whether the rules just run did no more than overwrite words and emit. Most do, so it is one branch.
#[inline(always)]
fn was_plain() -> bool {
    !(is_unsettled() | failure::failed() | (scratch::spent() != 0) | journal::is_too_long() | output::is_too_long())
}

#[inline(never)]
fn undo(mark: Mark) {
    QUEUE.get().clear();
    watch::sleep();
    despawn::cancel();
    journal::roll_back(mark);
    scratch::reset();
}

/// Ends the outermost transaction. A failure stays recorded.
#[inline(never)]
fn finish(mark: Mark) {
    if failure::failed() {
        undo(mark);
    } else {
        journal::commit();
        scratch::reset();
    }
}

#[inline(never)]
fn change(body: &dyn Fn()) {
    let mark = journal::begin();
    run(|| {
        body();
        true
    });
    finish(mark);
}

pub fn send(event: &Signature, arguments: Word) {
    run_event(event.run, low(arguments));
}

#[inline(always)]
pub fn run_event(rules: Entry, arguments: u32) {
    let mark = journal::begin();
    failure::refill_steps();
    let is_accepted = memory::call(rules, arguments) != 0;
    // Any change but an overwritten word spends scratch.
    if was_plain() {
        journal::commit_words();
    } else {
        follow_up(is_accepted);
        finish(mark);
    }
}

pub fn preview(event: &Signature, arguments: Word) {
    let (mark, first_new) = (journal::begin(), pack::pack().actors.length + peek(world::SPAWNED) as u32);
    run(|| memory::call(event.run, low(arguments)) != 0);
    let after_last = pack::pack().actors.length + peek(world::SPAWNED) as u32;
    (first_new..after_last).filter_map(actors::by_id).for_each(output::remember_name);
    undo(mark);
}

pub fn query(query: &Signature, arguments: Word) {
    failure::refill_steps();
    output::put(pack::ty(query.result), memory::call(query.run, low(arguments)));
    scratch::reset();
}

pub fn get(slot: &Slot, owner: Word, keys: Key) {
    output::put(pack::ty(slot.ty), slots::load(slot, owner, keys));
}

pub fn set(owner: Word, write: &Write) {
    change(&|| slots::assign(write.slot, owner, write.keys, write.value));
}

pub fn set_tag(tag: u32, actor: Word, wanted: bool) {
    change(&|| tags::set(tag, actor, wanted));
}

pub fn despawn(actor: Word) {
    change(&|| despawn::request(actor));
}

pub fn spawn(name: &str, like: Word, writes: &[Write], given_tags: Word) {
    if !is_valid_name(name) || name.contains('#') {
        return failure::fail("bad-argument", &["an actor's name needs 1 to 256 bytes, and no `#`"]);
    }
    if actors::by_name(name).is_some() {
        return failure::fail("duplicate-actor", &["there is already an actor called `", name, "`"]);
    }
    change(&|| {
        actors::spawn(name, like, &|actor| {
            writes.iter().for_each(|write| slots::store(write.slot, actor, write.keys, write.value));
            memory::items(given_tags).iter().for_each(|&tag| tags::link(low(tag), actor));
        });
    });
}

fn is_valid_name(name: &str) -> bool {
    (1..=tagalong_abi::limits::NAME_BYTES).contains(&name.len())
}

/// Replaces the whole state, or on failure none of it.
pub fn replace_state(build: &mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error> {
    let mark = journal::begin_unlimited();
    failure::refill_steps();
    if let Err(error) = build() {
        failure::record(Some(error));
    }
    finish(mark);
    *STARTED.get() |= !failure::failed();
    failure::take()
}

pub fn start(seed: u64) -> Result<(), Error> {
    replace_state(&mut || {
        state::reset(seed as Word);
        Ok(())
    })
}

#[inline(always)]
pub fn ensure_started() -> Result<(), Error> {
    if *STARTED.get() { Ok(()) } else { start(0) }
}

/// The value of a pure function, or 0 if its arithmetic fails.
pub fn attempt(entry: Entry) -> Word {
    if failure::failed() {
        return 0;
    }
    let steps = failure::steps_left();
    let word = memory::call(entry, 0);
    match failure::take() {
        Ok(()) => return word,
        Err(error) if error.code == "limit" => failure::record(Some(error)),
        Err(_) => memory::poke(tagalong_abi::layout::register::STEPS, steps - 1),
    }
    values::from_number(0.0)
}
