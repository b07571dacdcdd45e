//! A growing buffer whose write position lies in registers, so that generated code appends to it inline.

use crate::memory::{self, at, poke};

pub struct Tape<const NEXT: u32, const END: u32> {
    start: u32,
}

impl<const NEXT: u32, const END: u32> Tape<NEXT, END> {
    pub const fn new() -> Self {
        Self { start: 0 }
    }

    #[inline(always)]
    pub fn start(&self) -> u32 {
        self.start
    }

    /// In bytes.
    #[inline(always)]
    pub fn length(&self) -> u32 {
        at::<u32>(NEXT) - self.start
    }

    #[inline(always)]
    pub fn truncate(&mut self, length: u32) {
        poke(NEXT, self.start + length);
    }

    /// The address of `bytes` more.
    #[inline(always)]
    pub fn extend(&mut self, bytes: u32) -> u32 {
        if at::<u32>(NEXT) + bytes > *at(END) {
            self.grow(bytes);
        }
        let address: u32 = *at(NEXT);
        poke(NEXT, address + bytes);
        address
    }

    #[cold]
    #[inline(never)]
    pub fn grow(&mut self, bytes: u32) {
        let (length, room) = (self.length(), at::<u32>(END) - self.start);
        let wanted = (length + bytes).max(room * 2).max(1024);
        let start = memory::allocate(wanted);
        memory::copy(self.start, start, length);
        if room > 0 {
            memory::free(self.start, room);
        }
        self.start = start;
        poke(NEXT, start + length);
        poke(END, start + wanted);
    }
}
