//! The language's grammar: every keyword, property and built-in function.
//!
//! Checking, spelling hints, completion, hover and the editor's grammar all read it from here.

/// Declares an enum of words, each with its entry in the schema.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident: $entry:ty { $($variant:ident => $value:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn form(self) -> &'static $entry {
                match self {
                    $(Self::$variant => {
                        const ENTRY: &$entry = &$value;
                        ENTRY
                    })*
                }
            }

            pub const fn word(self) -> &'static str {
                self.form().word
            }

            pub fn called(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.word() == word)
            }

            pub fn words() -> impl Iterator<Item = &'static str> + Clone {
                Self::ALL.iter().map(|known| known.word())
            }
        }
    };
}

mod declarations;
mod form;
mod functions;
mod lines;
mod statements;

pub use declarations::{Keyword, ON_EVERY_DECLARATION, Prefix, READING, Space};
pub use form::{Block, Extension, Form, More, OtherProperties, Property, Takes};
pub use functions::{Aggregate, Effect, Function, FunctionForm, Typing};
pub use lines::{Line, MODIFIER, ROW, TABLE_ROW};
pub use statements::{HostCall, Statement, Step};

/// The words that no declaration can take as its name.
pub const RESERVED: [&str; 13] =
    ["if", "then", "else", "and", "or", "not", "in", "has", "for", "where", "true", "false", "none"];

/// The words of a summary that mean something only there.
pub const CLAUSES: [&str; 4] = ["by", "first", "weight", "with"];

pub const PLAIN_TYPES: [&str; 5] = ["bool", "int", "number", "text", "actor"];

/// Every form that a line can have.
pub fn forms() -> impl Iterator<Item = &'static Form> {
    let declarations = Keyword::ALL.iter().map(|word| word.form()).chain(Prefix::ALL.iter().map(|word| word.form()));
    let statements = Statement::ALL.iter().map(|word| word.form()).chain(Step::ALL.iter().map(|word| word.form()));
    declarations.chain(statements).chain(Line::ALL.iter().map(|word| word.form()))
}
