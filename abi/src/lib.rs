//! What the compiler, the kernel and hosts must agree on, byte for byte.
#![no_std]

pub mod decimal;
pub mod descriptor;
pub mod hash;
pub mod layout;
pub mod limits;
pub mod message;
pub mod packed;
pub mod save;
pub mod style;
