//! The constants of the save format, which `docs/saves.md` describes.

use crate::hash;

pub const MAGIC: &[u8] = b"TAGALONG";
/// The newest format, which lists a pack's add-ons. Every earlier one must stay readable.
pub const FORMAT: u64 = 3;
/// What a pack with no add-ons writes.
pub const FORMAT_WITHOUT_ADD_ONS: u64 = 2;

/// How the name of the fact ends that says which of a table's rows have happened.
pub const HAPPENED: &str = ".happened";

/// The byte that starts a value.
pub mod mark {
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
    pub const TEXT_WITH_RECIPE: u8 = 10;
    /// Only with add-ons, whose fields start as their enum's first member.
    pub const FIRST_MEMBER: u8 = 11;
}

/// Where a value came from.
pub mod origin {
    pub const START: u64 = 0;
    pub const PLAYED: u64 = 1;
    /// Only with add-ons: play wrote it, and it is what it started as.
    pub const UNCHANGED: u64 = 2;
}

/// How a world stands with a patch.
pub mod patch {
    pub const DONE: u64 = 0;
    pub const WAITING: u64 = 1;
    /// It was done, and the rules have lacked it since.
    pub const GONE: u64 = 2;
}

/// What lies between a save's magic and its checksum, if both are right.
pub fn contents(save: &[u8]) -> Option<&[u8]> {
    let (sealed, checksum) = save.split_last_chunk()?;
    sealed.strip_prefix(MAGIC).filter(|_| hash::bytes(sealed).to_le_bytes() == *checksum)
}
