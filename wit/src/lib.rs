//! The contract between a compiled pack and its host.

pub mod manifest;
pub mod types;

/// The WIT source of the world that every pack exports.
pub const WORLD: &str = include_str!("../pack.wit");
