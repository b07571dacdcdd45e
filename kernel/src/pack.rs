//! The descriptors of the pack that this kernel was linked with.

use tagalong_abi::descriptor::{
    Catalogue, Every, Field, InitialValue, Language, Name, Pack, Patch, Signature, Slice, Slot, Tag, Type, TypeRef,
    Watcher, kind, purpose,
};
use tagalong_abi::layout::{PACK, WORLD, Word, low, pair};

use crate::memory::{self, array, descriptor};

#[inline(always)]
pub fn pack() -> &'static Pack {
    descriptor(PACK)
}

#[inline(always)]
pub fn ty(reference: TypeRef) -> &'static Type {
    descriptor(reference)
}

pub fn slots() -> &'static [Slot] {
    array(pack().slots)
}

/// The slots that a host may read and write.
pub fn public_slots() -> &'static [Slot] {
    slots().split_at(slots().partition_point(|slot| slot.purpose <= purpose::FACT)).0
}

/// Including the last, which holds every actor.
pub fn tags() -> &'static [Tag] {
    array(pack().tags)
}

pub fn everyone() -> u32 {
    pack().tags.length - 1
}

pub fn named_tags() -> &'static [Tag] {
    array(Slice { length: everyone(), ..pack().tags })
}

pub fn tasks() -> &'static [Signature] {
    array(pack().tasks)
}

#[inline(always)]
pub fn events() -> &'static [Signature] {
    array(Slice { length: pack().event_count, ..pack().tasks })
}

pub fn outcomes() -> &'static [Signature] {
    array(pack().outcomes)
}

pub fn queries() -> &'static [Signature] {
    array(pack().queries)
}

pub fn watchers() -> &'static [Watcher] {
    array(pack().watchers)
}

pub fn every() -> &'static [Every] {
    array(pack().every)
}

pub fn patches() -> &'static [Patch] {
    array(pack().patches)
}

pub fn initial_values() -> &'static [InitialValue] {
    array(pack().initial_values)
}

pub fn actor_names() -> &'static [Name] {
    array(pack().actors)
}

pub fn declared_actor(id: u32) -> Word {
    pair(id, pack().rows + id * pack().row_size)
}

/// What owns the facts, as an actor owns its stats.
pub const WORLD_OWNER: Word = WORLD as Word;

pub fn catalogue() -> &'static Catalogue {
    descriptor(pack().catalogue)
}

pub fn languages() -> &'static [Language] {
    array(catalogue().languages)
}

pub fn fields(ty: &Type) -> &'static [Field] {
    array(ty.fields)
}

pub fn key_types(slot: &Slot) -> impl ExactSizeIterator<Item = &'static Type> + DoubleEndedIterator + use<> {
    array::<TypeRef>(slot.keys).iter().map(|&key| ty(key))
}

/// The type of item `index` of a list or record.
pub fn item_type(of: &Type, index: usize) -> &'static Type {
    ty(if of.kind == kind::RECORD { fields(of)[index].ty } else { of.inner })
}

pub fn text(slice: Slice) -> &'static str {
    memory::text(slice.word())
}

pub fn name(name: &Name) -> &'static str {
    text(name.text)
}

pub fn oldest_name(of: &Name) -> &'static str {
    texts(of.was).next().unwrap_or(name(of))
}

pub fn texts(slice: Slice) -> impl Iterator<Item = &'static str> {
    array::<Slice>(slice).iter().map(|&item| text(item))
}

pub fn member_name(of: &Type, member: Word) -> &'static str {
    name(&fields(of)[low(member) as usize].name)
}
