//! What one call does: run, settle, then commit or roll back.

pub mod alarms;
pub mod clock;
pub mod despawn;
mod games;
pub mod language;
pub mod output;
mod patches;
pub mod profile;
pub mod rolls;
mod transaction;
pub mod wakers;
pub mod watch;

pub use games::{ensure_started, load, start};
use tagalong_abi::descriptor::{Entry, Signature, Slot};
use tagalong_abi::layout::{Word, low, world};
pub use transaction::enqueue;
use transaction::{finish, follow_up, undo, was_plain};

use crate::memory::{self, peek};
use crate::state::maps::Key;
use crate::state::{self, actors, journal, slots, tags};
use crate::values::{self, scratch};
use crate::{failure, pack};

/// A write that a host asks for.
pub struct Write {
    pub slot: &'static Slot,
    pub keys: Key,
    pub value: Word,
}

#[inline(never)]
fn change(body: &dyn Fn()) {
    let mark = journal::begin();
    patches::run_due();
    failure::refill_steps();
    body();
    follow_up(true);
    finish(mark);
}

pub fn send(event: &Signature, arguments: Word) {
    if state::patches::are_due() {
        let mark = journal::begin();
        play(event, arguments);
        finish(mark);
    } else {
        run_event(event.run, low(arguments));
    }
}

/// Plays an event, after any patches, and leaves its transaction open.
fn play(event: &Signature, arguments: Word) {
    let was_patched = patches::run_due();
    failure::refill_steps();
    let is_accepted = memory::call(event.run, low(arguments)) != 0;
    follow_up(is_accepted);
    if was_patched && !is_accepted {
        follow_up(true);
    }
}

/// The quick way to play an event, while no patch is due.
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
    play(event, arguments);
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
            writes.iter().for_each(|write| slots::write(write.slot, actor, write.keys, write.value));
            memory::items(given_tags).iter().for_each(|&tag| tags::link(low(tag), actor));
        });
    });
}

fn is_valid_name(name: &str) -> bool {
    (1..=tagalong_abi::limits::NAME_BYTES).contains(&name.len())
}

/// The value of a pure function, or 0 if its arithmetic fails.
pub fn attempt(entry: Entry) -> Word {
    if failure::failed() {
        return 0;
    }
    let word = memory::call(entry, 0);
    if !failure::failed() {
        return word;
    }
    if !failure::is_past_a_limit() {
        failure::forgive();
        failure::spend_steps(1);
    }
    values::from_number(0.0)
}
