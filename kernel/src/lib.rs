//! The guest that compiled rules run on: state, transactions, timers, rolls, text, saves and the WIT exports.
//!
//! Nothing here may trap. A failure is recorded (see [`failure`]), the rules wind down on harmless values,
//! and the journal puts the state back.
//!
//! Each layer uses only those before it: `memory`, `pack`, `digits`, `failure`, `values`, `state`, `save`, `engine`, and then
//! `ops` for generated code and `doors` for hosts.
#![cfg_attr(target_arch = "wasm32", no_std)]

extern crate alloc;

mod digits;
mod doors;
mod engine;
mod failure;
mod memory;
mod ops;
mod pack;
mod save;
mod state;
mod values;

#[cfg(target_arch = "wasm32")]
mod guest {
    #[global_allocator]
    static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

    #[panic_handler]
    fn trap(_: &core::panic::PanicInfo) -> ! {
        core::arch::wasm32::unreachable()
    }

    #[used]
    #[unsafe(link_section = "tagalong-sources")]
    static SOURCES: [u8; 64] = match env!("KERNEL_SOURCES").as_bytes().first_chunk() {
        Some(hash) => *hash,
        None => [0; 64],
    };
}
