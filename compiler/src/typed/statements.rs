//! Typed statements.

use super::{Application, DecisionId, Expr, Loop, Place, Stacks, Variable};
use crate::model::{OutcomeId, TaskId};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Arguments are in the order of their parameters.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// A `let` that only gives another name to a variable or a constant leaves no statement.
    Let(Variable, Expr),
    Set(Place, Expr),
    Add(Place, Expr),
    Append(Place, Expr),
    Remove {
        item: Variable,
        list: Place,
        unwanted: Expr,
    },
    Tag {
        actor: Expr,
        tag: Expr,
        is_given: bool,
    },
    If(Vec<Branch>),
    Each(Box<Loop>, Vec<Stmt>),
    Emit(OutcomeId, Vec<Expr>),
    Run(TaskId, Vec<Expr>),
    Stop,
    Do(TaskId, Vec<Expr>),
    DoRow(RowEvent),
    Schedule {
        ticks: Expr,
        task: TaskId,
        arguments: Vec<Expr>,
    },
    Cancel(TaskId, Vec<Option<Expr>>),
    Spawn {
        actor: Variable,
        name: String,
        like: Expr,
    },
    Despawn(Expr),
    /// The actor who decides is the first argument.
    Decide(DecisionId, Vec<Expr>),
    /// The position of the `barks`. The speaker is the first argument.
    Say(usize, Vec<Expr>),
    Apply(Box<Application>),
    Clear(Box<Stacks>),
    /// In a playstyle, asks the simulator to make a call.
    Ask(HostCall),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// `None` for an `else`.
    pub condition: Option<Expr>,
    pub body: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum HostCall {
    Send(TaskId, Vec<Expr>),
    SendRow(RowEvent),
    Advance(Expr),
    Set(Place, Expr),
    Tag { actor: Expr, tag: Expr, is_given: bool },
}

/// The event of a row of `reactions` that is known only in play.
#[derive(Clone, Debug)]
pub struct RowEvent {
    pub row: Expr,
    /// For each of the table's rows.
    pub events: Vec<TaskId>,
}
