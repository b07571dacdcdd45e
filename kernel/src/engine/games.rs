//! Starting a game, and loading one.

use core::cell::Cell;

use tagalong_abi::layout::Word;

use super::transaction::finish;
use super::watch;
use crate::failure::{self, Error};
use crate::memory::Global;
use crate::save;
use crate::state::{self, journal};

static STARTED: Global<Cell<bool>> = Global(Cell::new(false));

/// Replaces the whole state, or on failure none of it.
fn replace_state(build: &mut dyn FnMut() -> Result<(), Error>) -> Result<(), Error> {
    let mark = journal::begin_unlimited();
    failure::refill_steps();
    if let Err(error) = build() {
        failure::record(Some(error));
    }
    watch::find_due();
    finish(mark);
    STARTED.update(|was| was || !failure::failed());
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
    if STARTED.get() { Ok(()) } else { start(0) }
}
