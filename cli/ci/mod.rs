//! Reports in the formats that a studio's CI reads.

pub mod github;
pub mod junit;
