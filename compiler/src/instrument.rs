//! What a build for coverage or tracing tells the tool that runs it. An ordinary build has none of this.

use std::collections::HashMap;

use crate::source::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instrument {
    #[default]
    Off,
    /// The query [`COVERAGE_QUERY`] gives a flag for each point: whether any game in this instance has reached it.
    Coverage,
    /// Writes are reported as outcomes, and hidden events explain values and conditions when previewed.
    Trace,
    /// Coverage, and just what a simulation measures: thresholds that fire, writes to bounded stats, and [`SAMPLE_QUERY`].
    Simulation,
    /// Steps are counted for each rule, for [`PROFILE_QUERY`] and [`STEPS_QUERY`].
    Profile,
}

/// What the names of the hidden events and outcomes in a [`Trace`] start with.
pub const NOTE_PREFIX: &str = "#note";
pub const COVERAGE_QUERY: &str = "#coverage";
/// Gives every bounded stat and fact as four numbers: its id, its actor's, its key if that is a member's, and its value.
/// An actor or key that it lacks is -1.
pub const SAMPLE_QUERY: &str = "#sample";

/// Gives four ints for each chain of callers: its parent's position, its last [`Rule`]'s, its calls and its own steps.
/// The first chain is empty, and is its own parent.
pub const PROFILE_QUERY: &str = "#profile";
/// Gives all the steps that have been counted.
pub const STEPS_QUERY: &str = "#steps";

/// A declaration, or one `extend` of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Such as ``routine `heal` ``.
    pub name: String,
    pub span: Span,
}

/// A rule, branch or cell.
#[derive(Clone, Debug)]
pub struct Point {
    pub what: &'static str,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// What each hidden outcome reports.
    pub notes: HashMap<String, Note>,
    /// The hidden event for each kind and name, such as `("threshold", "departure")`. It takes the same parameters.
    pub explainers: HashMap<(&'static str, String), String>,
}

#[derive(Clone, Debug)]
pub enum Note {
    /// Its fields are `actor` for a stat, `key0` and on, `before` and `after`.
    Wrote { state: String, span: Span },
    /// A bounded stat changed. Its fields are the stat's id, and its values before and after.
    Moved,
    /// A threshold fired. Its field is `actor`, if it has one.
    Crossed(String),
    /// Its fields are `holds`, then each operand under its source text.
    Tested(Span),
    /// A value's base or a modifier. Its fields are the amounts, and `holder` if there is one.
    Applied(Span),
    /// Its field `fired` says whether a threshold is waiting to be armed, or an unlock is earned.
    Fired,
    /// Its field `member` says whether the actor has the threshold's tag.
    Member(String),
    /// A line of the set at this position is to be chosen. Its fields are the set's parameters.
    Choosing(usize),
    /// One of its lines was looked at. Its fields are `line`, a position, and `verdict`: one of [`verdict`], or else the
    /// number of its first condition that is false.
    Considered(usize),
    /// One of its lines was said. Its field is `line`.
    Said(usize),
    /// The speaker's cooldown is running.
    Resting(usize),
}

pub mod verdict {
    pub const FITS: i64 = 0;
    pub const SPENT: i64 = -1;
    pub const COOLING: i64 = -2;
    /// A reply mentions an actor who has been despawned.
    pub const ORPHANED: i64 = -3;
}
