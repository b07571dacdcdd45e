//! Starting a game, and loading one.

use alloc::string::String;
use alloc::vec::Vec;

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

/// Gives what went with the add-ons that are missing.
pub fn load(bytes: &[u8], may_drop: bool) -> Result<Vec<String>, Error> {
    let mut dropped = Vec::new();
    replace_state(&mut || save::read(bytes, may_drop).map(|lost| dropped = lost)).map(|()| dropped)
}

#[inline(always)]
pub fn ensure_started() -> Result<(), Error> {
    if STARTED.get() { Ok(()) } else { start(0) }
}
