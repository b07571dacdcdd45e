//! Where a slot's values lie. A dense slot has a cell in its owner's row for each key, and a sparse one has a map.

use tagalong_abi::descriptor::Slot;
use tagalong_abi::layout::{WORD, Word, low};
use tagalong_abi::limits::KEYS;

use super::maps::Key;
use crate::pack;

pub fn is_sparse(slot: &Slot) -> bool {
    slot.cells == 0
}

/// Of its first cell, or of its map.
pub fn address(slot: &Slot, owner: Word) -> u32 {
    low(owner) + slot.offset
}

pub fn index(slot: &Slot, keys: Key) -> u32 {
    pack::key_types(slot).zip(keys).fold(0, |index, (ty, key)| index * ty.fields.length + low(key))
}

pub fn cell(slot: &Slot, owner: Word, keys: Key) -> u32 {
    address(slot, owner) + index(slot, keys) * WORD
}

pub fn keys_of(slot: &Slot, mut index: u32) -> Key {
    let mut keys = [0; KEYS];
    for (key, ty) in keys.iter_mut().zip(pack::key_types(slot)).rev() {
        let members = ty.fields.length.max(1);
        *key = Word::from(index % members);
        index /= members;
    }
    keys
}
