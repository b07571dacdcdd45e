//! Memory for values that last one transaction. Generated code never frees anything.

use alloc::vec::Vec;

use tagalong_abi::limits::SCRATCH_BYTES;

use crate::failure;
use crate::memory::{self, Global};

const CHUNK: u32 = 8192;

struct Scratch {
    next: u32,
    end: u32,
    /// Address and size. The first is kept between transactions.
    chunks: Vec<(u32, u32)>,
    spent: u32,
}

static SCRATCH: Global<Scratch> = Global::new(Scratch { next: 0, end: 0, chunks: Vec::new(), spent: 0 });

/// Counts memory against the transaction. Going over fails it, but small requests are still met while it winds down.
pub fn spend(bytes: u32) {
    let scratch = SCRATCH.get();
    scratch.spent = scratch.spent.saturating_add(bytes);
    if scratch.spent > SCRATCH_BYTES {
        failure::exceed(SCRATCH_BYTES, "bytes of working memory in one call");
    }
}

pub fn allocate(bytes: u32) -> u32 {
    let bytes = bytes.next_multiple_of(8);
    spend(bytes);
    let scratch = SCRATCH.get();
    if bytes > scratch.end - scratch.next {
        if scratch.chunks.is_empty() {
            scratch.add_chunk(CHUNK);
        }
        if bytes > scratch.end - scratch.next {
            scratch.add_chunk(bytes.max(CHUNK * 8));
        }
    }
    scratch.next += bytes;
    scratch.next - bytes
}

#[inline(always)]
pub fn reset() {
    if SCRATCH.get().spent != 0 {
        SCRATCH.get().reset();
    }
}

/// How far the memory was taken at some moment.
#[derive(Clone, Copy)]
pub struct Level {
    next: u32,
    end: u32,
    chunks: usize,
    spent: u32,
}

pub fn level() -> Level {
    let scratch = SCRATCH.get();
    Level { next: scratch.next, end: scratch.end, chunks: scratch.chunks.len(), spent: scratch.spent }
}

/// Gives up all that was allocated since.
pub fn fall_to(level: Level) {
    let scratch = SCRATCH.get();
    for (address, bytes) in scratch.chunks.drain(level.chunks..) {
        memory::free(address, bytes);
    }
    (scratch.next, scratch.end, scratch.spent) = (level.next, level.end, level.spent);
}

impl Scratch {
    fn add_chunk(&mut self, bytes: u32) {
        self.next = memory::allocate(bytes);
        self.end = self.next + bytes;
        self.chunks.push((self.next, bytes));
    }

    fn reset(&mut self) {
        self.spent = 0;
        while let [_, .., (address, bytes)] = self.chunks[..] {
            memory::free(address, bytes);
            self.chunks.pop();
        }
        if let Some(&(address, bytes)) = self.chunks.first() {
            (self.next, self.end) = (address, address + bytes);
        }
    }
}

#[inline(always)]
pub fn spent() -> u32 {
    SCRATCH.get().spent
}
