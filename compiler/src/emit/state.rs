//! Reading and writing stats, facts and tags.

use tagalong_abi::layout::{JOURNAL_ENTRY, WORD, WORLD, register, row, world};
use tagalong_abi::limits::KEYS;
use wasm_encoder::ValType;

use super::layout::key_count;
use super::ops::Op;
use super::writer::{Writer, byte_at, half_at, value_type, word_at};
use crate::ir::{Expr, Place, SlotId, Type};
use crate::source::Span;

impl Writer<'_, '_> {
    /// Pushes a slot, and the world if that is its owner. Gives `op` back, to be called once the rest is pushed.
    pub fn slot_op(&mut self, slot: SlotId, op: Op) -> Op {
        self.int(slot.0);
        if !self.program[slot].per_actor {
            self.int(WORLD);
        }
        op
    }

    /// Evaluates a place's owner and keys into borrowed locals.
    fn stash_place(&mut self, place: &Place) -> Vec<u32> {
        if place.owner.is_none() {
            self.int(WORLD);
        }
        self.words(place.operands());
        let mut locals: Vec<u32> = (0..=place.keys.len()).map(|_| self.stash(ValType::I64)).collect();
        locals.reverse();
        locals
    }

    fn push_locals(&mut self, locals: &[u32]) {
        locals.iter().for_each(|&local| _ = self.code().local_get(local));
    }

    /// Pushes the arguments with which the kernel finds a place.
    fn push_for_kernel(&mut self, slot: SlotId, place: &[u32]) {
        self.int(slot.0);
        self.push_locals(place);
        (place.len()..=KEYS).for_each(|_| self.int(0));
    }

    /// Pushes the address of a dense cell, less the slot's offset.
    fn push_cell(&mut self, slot: SlotId, place: &[u32]) {
        self.push_indexed(slot, place, WORD.into());
    }

    /// Pushes the owner's row, plus `stride` bytes for each cell before this one.
    fn push_indexed(&mut self, slot: SlotId, place: &[u32], mut stride: i64) {
        self.code().local_get(place[0]);
        for (key, &local) in self.program[slot].keys.iter().zip(&place[1..]).rev() {
            self.code().local_get(local).i64_const(stride).i64_mul().i64_add();
            stride *= key_count(self.program, key) as i64;
        }
        self.code().i32_wrap_i64();
    }

    pub fn read(&mut self, place: &Place, ty: &Type) {
        let placement = self.module.layout[place.slot];
        if placement.cells > 0 && place.keys.is_empty() {
            match &place.owner {
                Some(owner) => self.value(owner),
                None => self.int(WORLD),
            }
            self.code().i32_wrap_i64();
            return self.load(ty, placement.offset);
        }
        let locals = self.stash_place(place);
        if placement.cells > 0 {
            self.push_cell(place.slot, &locals);
            self.load(ty, placement.offset);
        } else {
            self.push_for_kernel(place.slot, &locals);
            self.op(Op::Load);
            self.unpack_word(ty);
        }
        self.release(locals);
    }

    pub fn write(&mut self, place: &Place, value: &Expr, is_append: bool, span: Span) {
        let (slot, placement) = (&self.program[place.slot], self.module.layout[place.slot]);
        let locals = self.stash_place(place);
        self.value(value);
        if let Some(clamp) = slot.clamp {
            self.push_locals(&locals);
            self.call_with_stack(clamp, false);
        }
        self.pack_word(&value.ty);
        let word = self.stash(ValType::I64);

        let old = slot.written.filter(|&written| self.program[written].params.len() > 1).map(|_| {
            self.push_cell(place.slot, &locals);
            self.load(&slot.ty, placement.offset);
            self.stash(value_type(&slot.ty))
        });
        // The kernel keeps count of who refers to each spawned actor.
        if placement.cells == 0 || slot.ty.owns_memory() || *slot.ty.present() == Type::Actor {
            self.push_for_kernel(place.slot, &locals);
            self.code().local_get(word);
            self.op_at(if is_append { Op::Append } else { Op::Store }, span);
            self.code().drop();
        } else {
            self.push_cell(place.slot, &locals);
            self.code().i32_const(placement.offset as i32).i32_add();
            self.journal_and_store(word, span);
            self.note_played(place.slot, &locals);
        }
        if let Some(written) = slot.written {
            self.code().local_get(locals[0]);
            self.push_locals(old.as_slice());
            self.call_with_stack(written, false);
            self.code().drop();
        }
        self.release(locals.into_iter().chain([word]).chain(old));
    }

    /// Only a cell's first write calls the kernel.
    fn note_played(&mut self, slot: SlotId, place: &[u32]) {
        let Some(origins) = self.module.layout[slot].origins else { return };
        self.push_indexed(slot, place, 1);
        self.code().i32_load8_u(byte_at(origins)).i32_eqz();
        self.open_if();
        self.push_indexed(slot, place, 1);
        self.code().i32_const(origins as i32).i32_add().i64_extend_i32_u();
        self.op(Op::NotePlayed);
        self.code().drop();
        self.close();
    }

    /// Takes the address from the stack.
    fn journal_and_store(&mut self, word: u32, span: Span) {
        let address = self.stash(ValType::I32);
        let entry = self.reserve(register::JOURNAL_NEXT, register::JOURNAL_END, JOURNAL_ENTRY, |this| {
            this.site(span);
            this.op(Op::GrowJournal);
        });
        self.code().local_get(entry).local_get(address).i32_store(half_at(0));
        self.code().local_get(entry).local_get(address).i64_load(word_at(0)).i64_store(word_at(8));
        self.code().local_get(address).local_get(word).i64_store(word_at(0));
        self.release([address, entry]);
    }

    /// Takes room on one of the kernel's tapes, and gives a borrowed local that holds its address.
    pub fn reserve(&mut self, next: u32, end: u32, bytes: u32, grow: impl FnOnce(&mut Self)) -> u32 {
        let address = self.borrow(ValType::I32);
        self.code().i32_const(0).i32_load(half_at(next)).local_tee(address).i32_const(bytes as i32).i32_add();
        self.code().i32_const(0).i32_load(half_at(end)).i32_gt_u();
        self.open_if();
        grow(self);
        self.code().drop().i32_const(0).i32_load(half_at(next)).local_set(address);
        self.close();
        self.code().i32_const(0).local_get(address).i32_const(bytes as i32).i32_add().i32_store(half_at(next));
        address
    }

    /// Pushes what a tag adds to an address, and gives the part of that which is constant. No tag means all actors.
    pub fn push_tag_offset(&mut self, tag: Option<&Expr>, size: u32) -> u32 {
        match tag.filter(|tag| tag.index().is_none()) {
            Some(tag) => {
                self.value(tag);
                self.code().i32_wrap_i64().i32_const(size as i32).i32_mul();
                0
            }
            None => {
                self.code().i32_const(0);
                tag.and_then(Expr::index).unwrap_or(self.program.everyone()) as u32 * size
            }
        }
    }

    pub fn has(&mut self, actor: &Expr, tag: &Expr) {
        self.value(actor);
        self.code().i32_wrap_i64();
        let offset = self.push_tag_offset(Some(tag), row::TAG_SIZE);
        self.code().i32_add().i64_load(word_at(row::TAGS + offset + row::TAG_RANK)).i64_const(0).i64_ne();
    }

    pub fn count(&mut self, tag: Option<&Expr>) {
        let offset = self.push_tag_offset(tag, world::TAG_SIZE);
        self.code().i64_load(word_at(world::TAGS + offset + world::TAG_COUNT));
    }

    pub fn stash_values(&mut self, values: &[Expr]) -> Vec<u32> {
        let stash = |value: &Expr| {
            self.value(value);
            self.stash(value_type(&value.ty))
        };
        values.iter().map(stash).collect()
    }
}
