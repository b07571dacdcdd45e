//! The libraries that `use NAME` brings in. Each `.kdl` file beside `src/` is one.

/// Each library's name and text, in alphabetical order.
pub const LIBRARIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));
