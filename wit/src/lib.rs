//! The contract between a compiled pack and its host.

pub mod manifest;

/// The WIT source of the world that every pack exports.
pub const WORLD: &str = include_str!("../pack.wit");
