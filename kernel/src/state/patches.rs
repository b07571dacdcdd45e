//! Which patches a world is waiting for, and which it has had from rules that are gone.

use tagalong_abi::layout::{WORLD, high, low, world};

use super::{journal, owned};
use crate::memory::{self, peek, read};
use crate::pack::pack;

fn flag(patch: usize) -> u32 {
    WORLD + pack().world_flags + patch as u32
}

#[inline(always)]
pub fn are_due() -> bool {
    peek(world::HAS_PATCHES_DUE) != 0
}

pub fn is_waiting(patch: usize) -> bool {
    read::<u8>(flag(patch)) != 0
}

pub fn await_patch(patch: usize) {
    journal::write_byte(flag(patch), 1);
    journal::write(world::HAS_PATCHES_DUE, 1);
}

/// Takes the first patch that is waiting.
pub fn take_next() -> Option<usize> {
    let next = (0..pack().patches.length as usize).find(|&patch| is_waiting(patch));
    match next {
        Some(patch) => journal::write_byte(flag(patch), 0),
        None => journal::write(world::HAS_PATCHES_DUE, 0),
    }
    next
}

pub fn gone() -> impl Iterator<Item = &'static str> {
    let lines = memory::text(peek(world::GONE_PATCHES)).as_bytes().split(|&byte| byte == b'\n');
    lines.filter(|line| !line.is_empty()).filter_map(|line| core::str::from_utf8(line).ok())
}

/// `names` has one to a line.
pub fn set_gone(names: &str) {
    let old = peek(world::GONE_PATCHES);
    if old != 0 {
        journal::release(low(old), high(old));
    }
    journal::write(world::GONE_PATCHES, if names.is_empty() { 0 } else { owned::keep_text(names.as_bytes()) });
}
