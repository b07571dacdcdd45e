//! Packs on disk: finding their files, noticing edits, and writing without loss.

mod bytes;
mod pack;

pub use bytes::{read_argument, read_at_most, rewrite, write_atomically};
pub use pack::{PackFiles, display};

/// The command line is at fault, not the pack.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);
