//! The typed tree: a whole pack in the designer's words, with every name resolved and every expression typed.
//!
//! [`crate::typing`] builds it. The lints, the knowledge wall and lowering read it.

mod declarations;
mod effects;
mod expressions;
mod folding;
mod statements;
mod testing;
mod units;

pub use declarations::*;
pub use effects::*;
pub use expressions::*;
pub use statements::*;
pub use testing::*;
pub use units::{Part, Unit};

use std::collections::HashMap;

use crate::model::{EnumId, Named, OutcomeId, TaskId, Type, Types};
pub use crate::resolve::{DecisionId, EffectId, EffectRoutines, FormulaId, Origin, StateId};

#[derive(Debug, Default)]
pub struct Pack {
    pub named: Named,
    pub version: String,
    pub types: Types,
    /// The record that `unlocks` is a list of.
    pub unlock_status: Type,
    pub actors: Vec<Actor>,
    pub abilities: Vec<Ability>,
    pub effects: Vec<Effect>,
    pub constants: Vec<NamedConstant>,
    pub states: Vec<State>,
    pub formulas: Vec<Formula>,
    pub tasks: Vec<Task>,
    pub outcomes: Vec<Outcome>,
    pub reactions: Vec<Reactions>,
    /// For each table whose rows are remembered, by the enum of its rows: the fact that `happened` reads.
    pub happened: HashMap<EnumId, StateId>,
    pub decisions: Vec<Decision>,
    pub every: Vec<Every>,
    pub thresholds: Vec<Threshold>,
    pub unlocks: Vec<Unlock>,
    pub checkpoints: Vec<Checkpoint>,
    pub patches: Vec<Patch>,
    /// What saves may lose, such as `stat old-name`.
    pub retired: Vec<String>,
    pub scenarios: Vec<Scenario>,
    pub playstyles: Vec<Playstyle>,
}

index!(Pack:
    StateId => states: State,
    FormulaId => formulas: Formula,
    EffectId => effects: Effect,
    TaskId => tasks: Task,
    OutcomeId => outcomes: Outcome,
    DecisionId => decisions: Decision
);

impl Pack {
    /// The expression that a `def` gives, if that is all that it does.
    pub fn sole_result(&self, id: FormulaId) -> Option<&Expr> {
        match &self[id].body {
            FormulaBody::Def(def) if def.steps.is_empty() => Some(&def.otherwise),
            _ => None,
        }
    }
}
