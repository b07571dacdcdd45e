//! Which values play has written. A load keeps those, and lets the others follow the new rules.
//!
//! A dense slot has a byte for each cell. In a sparse slot, an entry was played and a missing one was not; a second map
//! holds only the exceptions, which are a declared actor's starting entries and keys that play set to the default.

use tagalong_abi::descriptor::Slot;
use tagalong_abi::layout::{WORD, Word, low};

use super::maps::{self, Key};
use super::{cells, journal, references};
use crate::memory::read;
use crate::pack::{WORLD_OWNER, pack};

/// Generated code tests a cell's byte against 0.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The value is what a new game, or a new actor, starts with.
    Start = 0,
    Played = 1,
    /// Only during a load: it is the start, and was so in the save too.
    Confirmed = 2,
}

impl Origin {
    fn from_byte(byte: u8) -> Self {
        match byte {
            0 => Self::Start,
            1 => Self::Played,
            _ => Self::Confirmed,
        }
    }
}

fn address(slot: &Slot, owner: Word) -> u32 {
    low(owner) + slot.origins
}

fn implied(slot: &Slot, owner: Word, keys: Key) -> Origin {
    if maps::get(cells::address(slot, owner), keys).is_some() { Origin::Played } else { Origin::Start }
}

pub fn of(slot: &Slot, owner: Word, keys: Key) -> Origin {
    if slot.origins == 0 {
        Origin::Played
    } else if cells::is_sparse(slot) {
        let exception = maps::get(address(slot, owner), keys);
        exception.map_or_else(|| implied(slot, owner, keys), |origin| Origin::from_byte(origin as u8))
    } else {
        Origin::from_byte(read(address(slot, owner) + cells::index(slot, keys)))
    }
}

/// Call it after the value is stored.
pub fn set(slot: &Slot, owner: Word, keys: Key, origin: Origin) {
    if slot.origins == 0 {
        return;
    }
    if cells::is_sparse(slot) {
        let is_exception = origin != implied(slot, owner, keys);
        references::put(slot, owner, address(slot, owner), keys, is_exception.then_some(origin as Word));
    } else {
        journal::write_byte(address(slot, owner) + cells::index(slot, keys), origin as u8);
    }
}

/// Visits each key of a sparse slot whose origin its entries do not imply. `visit` may change it.
#[inline(never)]
pub fn each_exception(slot: &Slot, owner: Word, visit: &mut dyn FnMut(Key, Origin)) {
    if slot.origins != 0 && cells::is_sparse(slot) {
        for (keys, origin) in maps::entries(address(slot, owner), maps::FIRST) {
            visit(keys, Origin::from_byte(origin as u8));
        }
    }
}

fn tag_flag(tag: u32, actor: Word) -> u32 {
    low(actor) + pack().row_flags + tag
}

pub fn is_tag_played(tag: u32, actor: Word) -> bool {
    read::<u8>(tag_flag(tag, actor)) != 0
}

pub fn note_tag_played(tag: u32, actor: Word) {
    journal::write_byte(tag_flag(tag, actor), 1);
}

/// Zeroes the bytes at the end of a row that is about to start afresh.
pub fn clear_flags(owner: Word) {
    let (start, end) = match owner {
        WORLD_OWNER => (low(owner) + pack().world_flags, pack().rows),
        _ => (low(owner) + pack().row_flags, low(owner) + pack().row_size),
    };
    for word in (start..end).step_by(WORD as usize) {
        journal::write(word, 0);
    }
}
