//! Saves. `docs/saves.md` gives the format; every version ever released must stay readable.

mod bounds;
mod load;
mod load_slots;
mod reader;
mod writer;

use alloc::vec::Vec;

use tagalong_abi::hash;
use tagalong_abi::save::{FORMAT, MAGIC};

pub use load::read;

use crate::pack::{self, pack};
use writer::Writer;

pub fn write() -> Vec<u8> {
    let mut writer = Writer::new(true);
    writer.bytes.extend_from_slice(MAGIC);
    writer.count(FORMAT);
    writer.text(pack::name(&pack().name));
    writer.text(pack::text(pack().version));
    writer.state();
    writer.word(hash::bytes(&writer.bytes) as i64);
    writer.bytes
}

pub fn digest() -> u64 {
    let mut writer = Writer::new(false);
    writer.state();
    hash::bytes(&writer.bytes)
}
