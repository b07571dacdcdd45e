//! The WIT exports: two doors to one engine.

mod named;
mod named_values;
mod packed;
mod packed_export;

use alloc::string::String;
use alloc::vec::Vec;

wit_bindgen::generate!({ path: "../wit/pack.wit", world: "pack", with: { "tagalong:pack/game@1.0.0/error": crate::failure::Error }, skip: ["run", "run-short"], disable_custom_section_link_helpers: true });

use crate::failure::Error;
use crate::{engine, save};

/// The type that implements every interface.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
struct Kernel;

export!(Kernel);

impl exports::tagalong::pack::game::Guest for Kernel {
    fn manifest() -> String {
        crate::pack::text(crate::pack::pack().manifest).into()
    }

    fn start(seed: u64) -> Result<(), Error> {
        engine::start(seed)
    }

    fn save() -> Vec<u8> {
        engine::ensure_started().map_or(Vec::new(), |()| save::write())
    }

    fn load(bytes: Vec<u8>) -> Result<(), Error> {
        engine::load(&bytes, false).map(drop)
    }

    fn load_dropping_missing(bytes: Vec<u8>) -> Result<Vec<String>, Error> {
        engine::load(&bytes, true)
    }

    fn digest() -> u64 {
        engine::ensure_started().map_or(0, |()| save::digest())
    }
}
