//! A world together with its sources: what `play`, `run`, `test` and the workbench share.

mod choices;
pub mod profile;
mod rules;
pub mod save;
pub mod scenario;
mod session;
mod why;
pub mod words;

pub use rules::{Opened, Rules, is_component};
pub use session::{Moment, Session};
pub use why::{Explanation, Question, Reason};
