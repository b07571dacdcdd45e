//! What one call does: run, settle, then commit or roll back.

pub mod clock;
pub mod output;
mod patches;
pub mod rolls;
pub mod watch;

use alloc::collections::VecDeque;

use tagalong_abi::descriptor::{Entry, Signature, Slot};
use tagalong_abi::layout::{Word, low, world};

use crate::failure::{self, Error};
use crate::memory::{self, Global, peek};
use crate::state::journal::{self, Mark};
use crate::state::maps::Key;
use crate::state::{self, actors, despawn, scratch, slots, tags, wall};
use crate::{pack, save, text, values};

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
    !QUEUE.get().is_empty() | watch::is_awake() | despawn::is_pending() | watch::has_deferred()
}

fn run_queue() {
    while !failure::failed()
        && let Some((entry, arguments)) = QUEUE.get().pop_front()
    {
        memory::call(entry, arguments);
    }
}

/// Runs queued work and woken conditions until nothing is left to do.
#[inline(never)]
fn settle() {
    if watch::has_deferred() {
        watch::wake_deferred();
    }
    while !failure::failed() {
        run_queue();
        if !watch::check_woken() {
            if !despawn::is_pending() {
                break;
            }
            despawn::carry_out();
        }
    }
    // Only a threshold that `rearm=` has just armed can still be awake. It fires at the next check.
    if watch::is_awake() {
        watch::defer_woken();
    }
}

/// Runs all that follows from rules that were accepted. A failure is left for the caller to [`undo`].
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

/// Puts the state back, and drops the work that was waiting.
fn roll_back(mark: Mark) {
    QUEUE.get().clear();
    watch::sleep();
    wall::stand_behind(wall::NOBODY);
    journal::roll_back(mark);
}

#[inline(never)]
fn undo(mark: Mark) {
    roll_back(mark);
    despawn::cancel(0);
    scratch::reset();
}

/// Turns the failure of a rule that has been undone into the outcome `failed`.
#[cold]
fn report_failure(rule_name: Word) {
    let Err(error) = failure::take() else { return };
    failure::refill_steps();
    let arguments = [rule_name, text::make(&error.message)];
    memory::call(pack::pack().report_failure, memory::address_of(arguments.as_ptr()));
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

/// Replaces the whole state, or on failure none of it.
fn replace_state(build: &mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error> {
    let mark = journal::begin_unlimited();
    failure::refill_steps();
    if let Err(error) = build() {
        failure::record(Some(error));
    }
    watch::find_due();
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

pub fn load(bytes: &[u8]) -> Result<(), Error> {
    replace_state(&mut || save::read(bytes))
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
