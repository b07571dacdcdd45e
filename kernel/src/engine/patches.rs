//! Runs the patches that a loaded save is waiting for, inside the transaction of the call that follows the load.

use super::transaction::{report_failure, roll_back, run_queue};
use super::{despawn, output, watch};
use crate::state::{journal, patches};
use crate::values::scratch;
use crate::{failure, memory, pack};

/// Gives whether there were any. Conditions and despawns are left for the call to settle.
#[inline(always)]
pub fn run_due() -> bool {
    let are_due = patches::are_due();
    if are_due {
        run_all();
    }
    are_due
}

#[cold]
#[inline(never)]
fn run_all() {
    while let Some(index) = patches::take_next() {
        let patch = &pack::patches()[index];
        // The call's own arguments lie in scratch memory, so only what the patch adds to it may go.
        let (mark, level) = (journal::begin(), scratch::level());
        let (result_length, despawns) = (output::length(), despawn::request_count());
        failure::refill_steps();
        memory::call(patch.run, 0);
        run_queue();
        watch::defer_woken();
        journal::check_size();
        output::check_size();
        if failure::failed() {
            roll_back(mark);
            despawn::cancel(despawns);
            output::truncate(result_length);
            scratch::fall_to(level);
            report_failure(patch.name.text.word());
        }
        scratch::fall_to(level);
    }
    // The call's own changes are counted from here.
    journal::begin();
}
