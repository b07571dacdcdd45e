//! The parts of every transaction: the queue, settling, and then committing or rolling back.

use alloc::collections::VecDeque;
use core::cell::RefCell;

use tagalong_abi::descriptor::Entry;
use tagalong_abi::layout::{Word, low};

use super::{despawn, output, watch};
use crate::memory::{self, Global};
use crate::state::journal::{self, Mark};
use crate::state::wall;
use crate::values::{scratch, text};
use crate::{failure, pack};

static QUEUE: Global<RefCell<VecDeque<(Entry, u32)>>> = Global(RefCell::new(VecDeque::new()));

pub fn enqueue(entry: Entry, arguments: Word) {
    scratch::spend(8);
    QUEUE.borrow_mut().push_back((entry, low(arguments)));
}

#[inline(always)]
fn is_unsettled() -> bool {
    !QUEUE.borrow().is_empty() | watch::is_awake() | despawn::is_pending() | watch::has_deferred()
}

pub fn run_queue() {
    let next = || QUEUE.borrow_mut().pop_front();
    while !failure::failed()
        && let Some((entry, arguments)) = next()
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
pub fn follow_up(is_accepted: bool) {
    if !is_accepted {
        QUEUE.borrow_mut().clear();
    } else if is_unsettled() {
        settle();
    }
    journal::check_size();
    output::check_size();
}

/// Whether the rules just run did no more than overwrite words and emit. Most do, so it is one branch.
#[inline(always)]
pub fn was_plain() -> bool {
    !(is_unsettled() | failure::failed() | (scratch::spent() != 0) | journal::is_too_long() | output::is_too_long())
}

/// Puts the state back, and drops the work that was waiting.
pub fn roll_back(mark: Mark) {
    QUEUE.borrow_mut().clear();
    watch::sleep();
    wall::stand_behind(wall::NOBODY);
    journal::roll_back(mark);
}

#[inline(never)]
pub fn undo(mark: Mark) {
    roll_back(mark);
    despawn::cancel(0);
    scratch::reset();
}

/// Turns the failure of a rule that has been undone into the outcome `failed`.
#[cold]
pub fn report_failure(rule_name: Word) {
    let Err(error) = failure::take() else { return };
    failure::refill_steps();
    let arguments = [rule_name, text::make(&error.message)];
    memory::call(pack::pack().report_failure, memory::address_of(arguments.as_ptr()));
}

/// Ends the outermost transaction. A failure stays recorded.
#[inline(never)]
pub fn finish(mark: Mark) {
    if failure::failed() {
        undo(mark);
    } else {
        journal::commit();
        scratch::reset();
    }
}
