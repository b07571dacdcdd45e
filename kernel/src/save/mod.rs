//! Saves. `docs/saves.md` gives the format; every version ever released must stay readable.

mod load;
mod reader;
mod writer;

use alloc::vec::Vec;

use tagalong_abi::hash;

pub use load::read;

use crate::pack::{self, pack};
use writer::Writer;

const MAGIC: &[u8] = b"TAGALONG";
const VERSION: u64 = 1;

/// The byte that starts a value.
mod mark {
    pub const NONE: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const INT: u8 = 3;
    pub const NUMBER: u8 = 4;
    pub const TEXT: u8 = 5;
    pub const ACTOR: u8 = 6;
    pub const MEMBER: u8 = 7;
    pub const LIST: u8 = 8;
    pub const RECORD: u8 = 9;
}

pub fn write() -> Vec<u8> {
    let mut writer = Writer::default();
    writer.bytes.extend_from_slice(MAGIC);
    writer.count(VERSION);
    writer.text(pack::name(&pack().name));
    writer.text(pack::text(pack().version));
    writer.word(pack().fingerprint.word());
    writer.state();
    writer.word(hash::bytes(&writer.bytes) as i64);
    writer.bytes
}

pub fn digest() -> u64 {
    let mut writer = Writer::default();
    writer.state();
    hash::bytes(&writer.bytes)
}
