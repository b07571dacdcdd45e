//! Ordered maps, for sparse stats and the kernel's own indexes.
//!
//! A map is known by the address of a word that points at it. That word is 0 while the map is empty, and changes only
//! here, outside the journal: undoing the entries restores it.

use alloc::collections::BTreeMap;

use tagalong_abi::layout::{Word, low};
use tagalong_abi::limits::KEYS;

use super::journal::{self, Change};
use crate::memory::{self, at, at_mut, peek, poke};

pub type Key = [Word; KEYS];
pub type Map = BTreeMap<Key, Word>;

/// What an entry counts for against the state's limit, allowing for part-filled nodes.
const ENTRY_BYTES: i32 = 96;

pub const FIRST: Key = [Word::MIN; KEYS];

fn existing(map: u32) -> Option<&'static Map> {
    (peek(map) != 0).then(|| at(low(peek(map))))
}

pub fn get(map: u32, key: Key) -> Option<Word> {
    existing(map)?.get(&key).copied()
}

/// The first entry at or after `key`.
#[inline(never)]
pub fn seek(map: u32, key: Key) -> Option<(Key, Word)> {
    existing(map)?.range(key..).next().map(|(&key, &word)| (key, word))
}

/// The entries from `key` on. The map may be changed along the way.
pub fn entries(map: u32, mut key: Key) -> impl Iterator<Item = (Key, Word)> {
    core::iter::from_fn(move || {
        let entry = seek(map, key)?;
        key = entry.0;
        key[KEYS - 1] += 1;
        Some(entry)
    })
}

/// Sets or removes an entry.
pub fn put(map: u32, key: Key, word: Option<Word>) {
    let old = swap(map, key, word);
    if old != word {
        let growth = (i32::from(word.is_some()) - i32::from(old.is_some())) * ENTRY_BYTES;
        journal::note(Change::Entry { map, key, old }, growth);
    }
}

pub fn restore(map: u32, key: Key, word: Option<Word>) {
    swap(map, key, word);
    shrink(map);
}

#[inline(never)]
fn swap(map: u32, key: Key, word: Option<Word>) -> Option<Word> {
    if peek(map) == 0 {
        word?;
        let address = memory::allocate(size_of::<Map>() as u32);
        at_mut::<core::mem::MaybeUninit<Map>>(address).write(Map::new());
        poke(map, Word::from(address));
    }
    let entries: &mut Map = at_mut(low(peek(map)));
    match word {
        Some(word) => entries.insert(key, word),
        None => entries.remove(&key),
    }
}

/// Frees a map that has become empty.
pub fn shrink(map: u32) {
    if existing(map).is_some_and(Map::is_empty) {
        drop(core::mem::take(at_mut::<Map>(low(peek(map)))));
        memory::free(low(peek(map)), size_of::<Map>() as u32);
        poke::<Word>(map, 0);
    }
}

/// A map that lives in a static.
pub struct Index(memory::Global<Word>);

impl Index {
    pub const fn new() -> Self {
        Self(memory::Global::new(0))
    }

    pub fn map(&self) -> u32 {
        memory::address_of(self.0.get())
    }
}
