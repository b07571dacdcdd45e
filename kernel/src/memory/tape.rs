//! A growing buffer whose write position lies in registers, so that generated code appends to it inline.

use core::cell::Cell;

use super::{allocate, copy, free, poke, read};

pub struct Tape<const NEXT: u32, const END: u32> {
    start: Cell<u32>,
}

impl<const NEXT: u32, const END: u32> Tape<NEXT, END> {
    pub const fn new() -> Self {
        Self { start: Cell::new(0) }
    }

    #[inline(always)]
    pub fn start(&self) -> u32 {
        self.start.get()
    }

    /// In bytes.
    #[inline(always)]
    pub fn length(&self) -> u32 {
        read::<u32>(NEXT) - self.start()
    }

    #[inline(always)]
    pub fn truncate(&self, length: u32) {
        poke(NEXT, self.start() + length);
    }

    /// The address of `bytes` more.
    #[inline(always)]
    pub fn extend(&self, bytes: u32) -> u32 {
        if read::<u32>(NEXT) + bytes > read(END) {
            self.grow(bytes);
        }
        let address: u32 = read(NEXT);
        poke(NEXT, address + bytes);
        address
    }

    #[cold]
    #[inline(never)]
    pub fn grow(&self, bytes: u32) {
        let (length, room) = (self.length(), read::<u32>(END) - self.start());
        let wanted = (length + bytes).max(room * 2).max(1024);
        let start = allocate(wanted);
        copy(self.start(), start, length);
        if room > 0 {
            free(self.start(), room);
        }
        self.start.set(start);
        poke(NEXT, start + length);
        poke(END, start + wanted);
    }
}
