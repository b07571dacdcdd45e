//! Saves. `docs/saves.md` gives the format; every version ever released must stay readable.

mod absent;
mod bounds;
mod load;
mod load_slots;
mod reader;
mod starts;
mod writer;

use alloc::vec::Vec;

use tagalong_abi::hash;
use tagalong_abi::save::{FORMAT, FORMAT_WITHOUT_ADD_ONS, MAGIC};

pub use load::read;

use crate::pack::{self, pack};
use writer::Writer;

pub fn write() -> Vec<u8> {
    let mut writer = Writer::new(true);
    writer.bytes.extend_from_slice(MAGIC);
    let add_ons = pack().add_ons;
    writer.count(if add_ons.length > 0 { FORMAT } else { FORMAT_WITHOUT_ADD_ONS });
    writer.text(pack::name(&pack().name));
    writer.text(pack::text(pack().version));
    if add_ons.length > 0 {
        writer.count(u64::from(add_ons.length) / 2);
        pack::texts(add_ons).for_each(|text| writer.text(text));
    }
    writer.state();
    writer.word(hash::bytes(&writer.bytes) as i64);
    writer.bytes
}

pub fn digest() -> u64 {
    let mut writer = Writer::new(false);
    writer.state();
    hash::bytes(&writer.bytes)
}
