//! From text to untyped trees: KDL for declarations, pest for the expressions inside them.

pub mod expression;
pub mod format;
pub mod mending;
pub mod spelling;
pub mod spreadsheet;
pub mod tokens;
pub mod tree;
