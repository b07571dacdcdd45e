//! Packs on disk: finding their files, noticing edits, and writing without loss.

mod add_ons;
mod bytes;
pub mod generated;
mod output;
mod pack;

pub use add_ons::{Selection, is_bundle};
pub use bytes::{is_read_only, read_argument, read_at_most, rewrite};
pub use output::{FLAME_GRAPH_START, Output};
pub use pack::PackFiles;

/// The command line is at fault, not the pack.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);
