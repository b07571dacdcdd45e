//! Loads a compiled Tagalong pack and plays events through it, within limits on memory and time.
//!
//! A [`Pack`] is cheap to clone and can be shared between threads. Each [`World`] is one game.

mod engine;
mod error;
mod exports;
pub mod fit;
mod floats;
#[cfg(feature = "link")]
mod link;
mod pack;
pub mod packed;
pub mod recording;
pub mod script;
mod shortcut;
mod stack;
pub mod unpack;
mod values;
mod world;

pub use error::{Error, Result};
pub use floats::StandardFloats;
pub use pack::{Options, Pack};
pub use serde_json::{Value, json};
pub use tagalong_abi::limits::SAVE_BYTES;
pub use tagalong_wit::manifest::{self, Manifest};
pub use tagalong_wit::types::Type;
pub use world::{NewActor, Outcome, Place, World};

#[cfg(doctest)]
#[doc = include_str!("../../docs/hosts/rust.md")]
struct Manual;
