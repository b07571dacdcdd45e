//! Text that can be translated, and the patterns that translate it.
//!
//! Such a text carries its *recipe*, so that it can be told again in any language, also after a load:
//!
//! ```text
//! text     the source as UTF-8 | recipe | the source's length, in 4 bytes | 0xff
//! recipe   how deep it nests, in 1 byte | its message's key, in 8 | arguments
//! argument a hash of its name, in 4 bytes | its kind, in 1 | its length, in 4 | its bytes
//! ```
//!
//! No UTF-8 holds the byte 0xff, so that tells it from plain text. Numbers are little-endian. Saves hold recipes.

use crate::hash;

pub const LAST_BYTE: u8 = 0xff;
/// The source's length, and [`LAST_BYTE`].
pub const TRAILER_BYTES: usize = 5;
/// An argument that nests deeper keeps only its source.
pub const MOST_DEPTH: u8 = 32;
/// The tag of the language that shows what is not translated.
pub const PSEUDO: &str = "pseudo";
/// The query by which a host picks a language.
pub const CHOOSING: &str = "language.choose";

/// The keys that stand for no message.
pub mod key {
    /// Its arguments, one after another.
    pub const JOINED: u64 = 0;
    /// A source that is one number.
    pub const NUMERAL: u64 = 1;
}

/// What an argument holds.
pub mod kind {
    /// It may have a recipe of its own.
    pub const TEXT: u8 = 0;
    /// A float's 8 bytes.
    pub const NUMBER: u8 = 1;
    /// The name of a member, for `select`, where its text is a display text.
    pub const NAME: u8 = 2;
    pub const NONE: u8 = 3;
}

/// A pattern is UTF-8 with these bytes among it, which UTF-8 never holds. All but `POUND` are followed by an
/// argument's name.
pub mod code {
    pub const FIRST: u8 = SHOW;
    pub const SHOW: u8 = 0xf8;
    /// Then a style, in 4 bytes, and the fewest decimals, in 1.
    pub const NUMBER: u8 = 0xf9;
    /// Then arms: the length of them all, and for each a selector in 8 bytes, a length in 4, and a pattern. The last
    /// is `other`. A selector is the hash of a name.
    pub const SELECT: u8 = 0xfa;
    /// Then an offset in 4 bytes, and arms. A selector is a number's bits, or [`super::category_selector`].
    pub const PLURAL: u8 = 0xfb;
    pub const ORDINAL: u8 = 0xfc;
    /// The number that the nearest plural is about.
    pub const POUND: u8 = 0xfd;
}

/// What a plural rule tests, in CLDR's terms.
pub mod operand {
    /// `n`: the number, which is in no range unless it is whole.
    pub const WHOLE: u32 = 0;
    /// `i`.
    pub const INTEGER_PART: u32 = 1;
    /// `v` and `w`, which are alike where no decimal ends in 0.
    pub const DECIMAL_COUNT: u32 = 2;
    /// `f` and `t`.
    pub const DECIMALS: u32 = 3;
    /// `c` and `e`, which are always 0.
    pub const EXPONENT: u32 = 4;
}

/// A NaN, and so no number's bits.
pub const fn category_selector(category: u32) -> u64 {
    u64::MAX - category as u64
}

pub fn argument_name(name: &str) -> u32 {
    hash::bytes(name.as_bytes()) as u32
}

/// The source and the recipe. Plain text has an empty recipe.
pub fn split(text: &[u8]) -> (&[u8], &[u8]) {
    match text.split_last_chunk::<TRAILER_BYTES>() {
        Some((both, &[a, b, c, d, LAST_BYTE])) => {
            both.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize).unwrap_or_default()
        }
        _ => (text, &[]),
    }
}

pub fn trailer(source: &[u8]) -> [u8; TRAILER_BYTES] {
    let [a, b, c, d] = (source.len() as u32).to_le_bytes();
    [a, b, c, d, LAST_BYTE]
}

/// The start of a recipe.
pub const fn heading(depth: u8, key: u64) -> [u8; 9] {
    let [a, b, c, d, e, f, g, h] = key.to_le_bytes();
    [depth, a, b, c, d, e, f, g, h]
}
