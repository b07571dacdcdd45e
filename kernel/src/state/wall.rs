//! Whose knowledge wall the running rule stands behind. Its draws are then that actor's own.

use core::cell::Cell;

use tagalong_abi::layout::Word;

use crate::memory::Global;

/// No actor's word is 0.
pub const NOBODY: Word = 0;

static ACTOR: Global<Cell<Word>> = Global(Cell::new(NOBODY));

pub fn actor() -> Word {
    ACTOR.get()
}

/// Gives the actor whose wall it was before.
#[inline(always)]
pub fn stand_behind(actor: Word) -> Word {
    ACTOR.replace(actor)
}
