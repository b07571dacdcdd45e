use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. Unless [`Error::is_fatal`], the world is as it was and the next call works.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Stable and readable, such as `unknown-actor` or `overflow`.
    pub code: String,
    pub message: String,
}

const BAD_COMPONENT: &str = "bad-component";

impl Error {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// The component broke the contract or the sandbox's limits, which one made by Tagalong's compiler does not.
    pub fn is_fatal(&self) -> bool {
        self.code == BAD_COMPONENT
    }

    pub(crate) fn bad_component(message: impl Into<String>) -> Self {
        Self::new(BAD_COMPONENT, message)
    }

    pub(crate) fn from_engine(error: &wasmtime::Error) -> Self {
        Self::bad_component(match error.downcast_ref() {
            Some(wasmtime::Trap::Interrupt) => "the component ran past its time limit".into(),
            _ => format!("the component failed: {}", error.root_cause()),
        })
    }
}
