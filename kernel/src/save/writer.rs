//! Writes the state in one canonical order, so that equal states give equal bytes.

use alloc::vec::Vec;

use tagalong_abi::descriptor::{Name, Slot, Type, kind, purpose};
use tagalong_abi::layout::{NONE, Word, high, world};

use super::mark;
use crate::memory::{self, items, peek};
use crate::pack::{self, WORLD_OWNER, pack};
use crate::state::maps::{Key, Map};
use crate::state::{actors, slots, tags, timers};
use crate::values;

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    /// From a name's address to its number, so that each is spelt once.
    names: Map,
}

impl Writer {
    pub fn count(&mut self, mut count: u64) {
        while count >= 0x80 {
            self.bytes.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.bytes.push(count as u8);
    }

    pub fn word(&mut self, word: Word) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    pub fn text(&mut self, text: &str) {
        self.count(text.len() as u64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    fn name(&mut self, name: &Name) {
        let key = [name.text.word(), 0, 0];
        if let Some(&number) = self.names.get(&key) {
            return self.count(number as u64);
        }
        self.names.insert(key, self.names.len() as Word + 1);
        self.count(0);
        self.text(pack::name(name));
    }

    fn actor(&mut self, actor: Word) {
        self.count(high(actor).into());
    }

    pub fn state(&mut self) {
        self.count(peek(world::NOW) as u64);
        self.word(peek(world::SEED));
        self.count(pack().actors.length.into());
        self.count(peek(world::SPAWNED) as u64);

        self.count(tags::count(pack::everyone()) as u64);
        for actor in tags::members(pack::everyone()) {
            self.actor(actor);
            self.text(actors::name(actor));
        }

        self.count(pack::everyone().into());
        for (tag, descriptor) in pack::named_tags().iter().enumerate() {
            self.name(&descriptor.name);
            self.count(tags::count(tag as u32) as u64);
            tags::members(tag as u32).for_each(|actor| self.actor(actor));
        }

        self.count(pack::slots().len() as u64);
        pack::slots().iter().for_each(|slot| self.slot(slot));

        self.count(timers::all().count() as u64);
        for timer in timers::all() {
            self.count(timer.due as u64);
            self.name(&pack::tasks()[timer.task as usize].name);
            self.value(timer.params(), timer.arguments);
        }
    }

    fn slot(&mut self, slot: &Slot) {
        // A declared cell is saved even at its default, which a later pack may change.
        let is_whole = !slots::is_sparse(slot) && slot.purpose <= purpose::FACT;
        self.count(slot.purpose.into());
        self.count(slot.per_actor.into());
        self.name(&slot.name);
        self.count(slot.keys.length.into());
        self.count(if is_whole { slot.cells.into() } else { 0 });
        if is_whole {
            (0..slot.cells).for_each(|cell| self.keys(slot, slots::keys_of(slot, cell)));
        }
        if slot.per_actor == 0 {
            self.owner(slot, WORLD_OWNER, is_whole);
        } else {
            tags::members(pack::everyone()).for_each(|actor| self.owner(slot, actor, is_whole));
        }
    }

    fn owner(&mut self, slot: &Slot, owner: Word, is_whole: bool) {
        let ty = pack::ty(slot.ty);
        if is_whole {
            return slots::each(slot, owner, &mut |_, word| {
                self.value(ty, word);
                if slot.keys.length > 0 {
                    self.count(values::equal(ty, word, slot.default.word()).into());
                }
            });
        }
        let mut entries = 0;
        slots::each(slot, owner, &mut |_, word| entries += u64::from(word != slot.default.word()));
        self.count(entries);
        slots::each(slot, owner, &mut |keys, word| {
            if word != slot.default.word() {
                self.keys(slot, keys);
                self.value(ty, word);
            }
        });
    }

    fn keys(&mut self, slot: &Slot, keys: Key) {
        pack::key_types(slot).zip(keys).for_each(|(ty, key)| self.value(ty, key));
    }

    fn value(&mut self, ty: &Type, word: Word) {
        if ty.kind == kind::OPTIONAL && word != NONE {
            return self.value(pack::ty(ty.inner), word);
        }
        self.bytes.push(match ty.kind {
            kind::BOOL if word == 0 => mark::FALSE,
            kind::BOOL => mark::TRUE,
            kind::INT => mark::INT,
            kind::NUMBER => mark::NUMBER,
            kind::TEXT => mark::TEXT,
            kind::ACTOR => mark::ACTOR,
            kind::ENUM => mark::MEMBER,
            kind::LIST => mark::LIST,
            kind::RECORD => mark::RECORD,
            _ => mark::NONE,
        });
        match ty.kind {
            kind::INT => self.count((word << 1 ^ word >> 63) as u64),
            kind::NUMBER => self.word(word),
            kind::TEXT => self.text(memory::text(word)),
            kind::ACTOR => self.actor(word),
            kind::ENUM => self.name(&pack::fields(ty)[word as usize].name),
            kind::LIST | kind::RECORD => {
                self.count(high(word).into());
                for (index, &item) in items(word).iter().enumerate() {
                    if let Some(field) = pack::fields(ty).get(index) {
                        self.name(&field.name);
                    }
                    self.value(pack::item_type(ty, index), item);
                }
            }
            _ => {}
        }
    }
}
