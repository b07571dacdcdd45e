//! The name spaces.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::EffectId;
use crate::model::{EnumId, Named, OutcomeId, RecordId, TaskId, Type};
use crate::schema::Keyword;
use crate::source::Span;

/// A stat or fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateId(pub usize);

/// A `def`, `view`, `value`, `curve`, `lines` or `table`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FormulaId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecisionId(pub usize);

/// What a name means where it stands alone in an expression.
#[derive(Clone, Copy)]
pub enum Global {
    Actor(usize),
    Fact(StateId),
    Constant(usize),
    Formula(FormulaId, Keyword),
    /// The built-in list of these records.
    Unlocks(RecordId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Happening {
    Task(TaskId),
    Outcome(OutcomeId),
    Decision(DecisionId, OutcomeId),
}

#[derive(Default)]
pub struct Names {
    pub types: Namespace<Type>,
    pub stats: Namespace<StateId>,
    pub globals: Namespace<Global>,
    pub happenings: Namespace<Happening>,
    pub effects: Namespace<EffectId>,
    /// Every enum that has a member of this name, and its position there.
    pub members: HashMap<String, Vec<(EnumId, usize)>>,
}

impl Names {
    pub fn member(&self, of: EnumId, name: &str) -> Option<usize> {
        self.members.get(name)?.iter().find(|(id, _)| *id == of).map(|&(_, index)| index)
    }
}

/// Each name, with what it means and where it is declared.
pub struct Namespace<T>(IndexMap<String, (T, Span)>);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T: Clone> Namespace<T> {
    /// Gives where the name is already declared, if it is.
    pub fn declare(&mut self, named: &Named, item: T) -> Option<Span> {
        let earlier = self.0.get(&named.name).map(|(_, span)| *span);
        self.0.entry(named.name.clone()).or_insert((item, named.span));
        earlier
    }

    pub fn get(&self, name: &str) -> Option<(T, Span)> {
        self.0.get(name).cloned()
    }

    pub fn item(&self, name: &str) -> Option<T> {
        self.get(name).map(|(item, _)| item)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self, fits: impl Fn(&T) -> bool) -> Vec<String> {
        self.0.iter().filter(|(_, (item, _))| fits(item)).map(|(name, _)| name.clone()).collect()
    }
}
