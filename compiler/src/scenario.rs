//! Scenarios as steps for a host to play. Their expressions are compiled into hidden queries and events.

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub span: Span,
    /// It is played afresh with each.
    pub seeds: std::ops::Range<u64>,
    /// Plays it afresh for each value of a variable.
    pub each: Option<(Variable, Probe)>,
    pub steps: Vec<Step>,
}

/// The name under which a `let`, `spawn` or loop value is passed to probes.
pub type Variable = String;

/// A hidden query or event, and the variables that it takes.
#[derive(Clone, Debug)]
pub struct Probe {
    pub name: String,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub enum Operand {
    /// Read without a call, so that it can name an actor who is gone.
    Variable(Variable),
    Query(Probe),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub span: Span,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Send {
        event: String,
        arguments: Vec<(String, Operand)>,
        is_preview: bool,
    },
    /// Sends the event that a row of `reactions` is named after.
    SendRow {
        row: Operand,
        is_preview: bool,
    },
    Advance(Operand),
    /// Statements, sent as a hidden event.
    Change(Probe),
    Let(Variable, Operand),
    Spawn {
        variable: Variable,
        name: String,
        like: Option<Operand>,
        stats: Vec<(String, Operand)>,
        tags: Vec<String>,
    },
    Expect {
        outcome: String,
        fields: Vec<(String, Operand)>,
        is_wanted: bool,
    },
    /// `shown` are the sides of a comparison, to print if it fails.
    Check {
        condition: Operand,
        shown: Vec<(Span, Operand)>,
    },
    Each {
        variable: Variable,
        items: Probe,
        steps: Vec<Step>,
    },
}
