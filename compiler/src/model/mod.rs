//! What every phase means by a name, a type, a value and an operation.

mod constant;
mod named;
mod operations;
mod types;

pub use constant::Constant;
pub use named::Named;
pub use operations::{Arithmetic, Comparison};
pub use types::{Enum, EnumId, Field, Record, RecordId, Type, Types};

/// An event, action or routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TaskId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Event,
    Action,
    Routine,
}

impl TaskKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Action => "action",
            Self::Routine => "routine",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OutcomeId(pub usize);

impl OutcomeId {
    pub const REFUSED: Self = Self(0);
    pub const UNLOCKED: Self = Self(1);
    pub const FAILED: Self = Self(2);
}
