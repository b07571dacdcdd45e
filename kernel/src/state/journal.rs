//! The record of changes that makes every call a transaction.
//!
//! Memory is freed only when the outermost transaction ends, so a value read from the state stays valid throughout.

use alloc::vec::Vec;

use tagalong_abi::layout::{JOURNAL_ENTRY, WORD, Word, register};
use tagalong_abi::limits::{STATE_BYTES, WRITES};

use super::maps::{self, Key};
use super::scratch;
use super::tape::Tape;
use crate::failure;
use crate::memory::{self, Global, at, peek, poke};

/// A change that is more than one overwritten word.
pub enum Change {
    Allocated { address: u32, bytes: u32 },
    Released { address: u32, bytes: u32 },
    Entry { map: u32, key: Key, old: Option<Word> },
}

struct Journal {
    words: Tape<{ register::JOURNAL_NEXT }, { register::JOURNAL_END }>,
    changes: Vec<Change>,
    /// The size of the state, as counted against its limit.
    held: u32,
    /// Where the running transaction's words begin, or `UNLIMITED`.
    counted_from: u32,
}

const UNLIMITED: u32 = i32::MAX as u32;

static JOURNAL: Global<Journal> =
    Global::new(Journal { words: Tape::new(), changes: Vec::new(), held: 0, counted_from: 0 });

#[derive(Clone, Copy)]
pub struct Mark {
    words: u32,
    changes: usize,
    held: u32,
}

#[inline(always)]
pub fn begin() -> Mark {
    let journal = JOURNAL.get();
    journal.counted_from = journal.words.length();
    Mark { words: journal.counted_from, changes: journal.changes.len(), held: journal.held }
}

/// For replacing the whole state, which its own limit already bounds.
pub fn begin_unlimited() -> Mark {
    let mark = begin();
    JOURNAL.get().counted_from = UNLIMITED;
    mark
}

pub fn write(address: u32, word: Word) {
    if peek(address) != word {
        overwrite(address, word);
        check_size();
    }
}

pub fn write_byte(address: u32, byte: u8) {
    let word_address = address & !(WORD - 1);
    let mut bytes = peek(word_address).to_le_bytes();
    bytes[(address - word_address) as usize] = byte;
    write(word_address, Word::from_le_bytes(bytes));
}

#[inline(always)]
pub fn overwrite(address: u32, word: Word) {
    let entry = JOURNAL.get().words.extend(JOURNAL_ENTRY);
    poke(entry, address);
    poke(entry + 8, peek(address));
    poke(address, word);
}

pub fn grow() {
    JOURNAL.get().words.grow(JOURNAL_ENTRY);
    check_size();
}

#[inline(always)]
pub fn is_too_long() -> bool {
    let journal = JOURNAL.get();
    journal.words.length().wrapping_sub(journal.counted_from) as i32 > (WRITES * JOURNAL_ENTRY) as i32
}

#[inline(always)]
pub fn check_size() {
    if is_too_long() {
        failure::exceed(WRITES, "changes in one call");
    }
}

/// Notes a change, and how many bytes it adds to the state.
pub fn note(change: Change, growth: i32) {
    let journal = JOURNAL.get();
    journal.changes.push(change);
    journal.held = journal.held.wrapping_add_signed(growth);
    if journal.counted_from != UNLIMITED {
        scratch::spend(size_of::<Change>() as u32 + growth.max(0) as u32);
    }
    if growth > 0 && journal.held > STATE_BYTES {
        failure::exceed(STATE_BYTES, "bytes of actors, stats and timers");
    }
}

pub fn allocate(bytes: u32) -> u32 {
    let address = memory::allocate(bytes);
    note(Change::Allocated { address, bytes }, bytes as i32);
    address
}

pub fn release(address: u32, bytes: u32) {
    note(Change::Released { address, bytes }, -(bytes as i32));
}

#[inline(always)]
pub fn state_bytes() -> u32 {
    JOURNAL.get().held
}

#[inline(always)]
pub fn word_bytes() -> u32 {
    JOURNAL.get().words.length()
}

#[inline(always)]
pub fn commit_words() {
    JOURNAL.get().words.truncate(0);
}

#[inline(always)]
pub fn commit() {
    commit_words();
    if !JOURNAL.get().changes.is_empty() {
        free_released();
    }
}

#[inline(never)]
fn free_released() {
    for change in JOURNAL.get().changes.drain(..) {
        match change {
            Change::Released { address, bytes } => memory::free(address, bytes),
            Change::Entry { map, .. } => maps::shrink(map),
            Change::Allocated { .. } => {}
        }
    }
}

#[inline(never)]
pub fn roll_back(mark: Mark) {
    let journal = JOURNAL.get();
    for offset in (mark.words..journal.words.length()).step_by(JOURNAL_ENTRY as usize).rev() {
        let entry = journal.words.start() + offset;
        poke(*at(entry), peek(entry + 8));
    }
    journal.words.truncate(mark.words);
    for change in journal.changes.drain(mark.changes..).rev() {
        match change {
            Change::Allocated { address, bytes } => memory::free(address, bytes),
            Change::Entry { map, key, old } => maps::restore(map, key, old),
            Change::Released { .. } => {}
        }
    }
    journal.held = mark.held;
}
