//! The name spaces.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::EffectId;
use crate::model::{EnumId, Named, OutcomeId, RecordId, TaskId, Type, Types};
use crate::packs::Packs;
use crate::schema::Keyword;
use crate::source::Span;
use crate::syntax::tree::Name;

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
    pub packs: Arc<Packs>,
    pub types: Namespace<Type>,
    pub stats: Namespace<StateId>,
    pub globals: Namespace<Global>,
    pub happenings: Namespace<Happening>,
    pub effects: Namespace<EffectId>,
    /// For each full name, every enum that has such a member, and its position there.
    pub members: HashMap<String, Vec<(EnumId, usize)>>,
}

impl Names {
    pub fn new(packs: &Arc<Packs>) -> Self {
        Self {
            packs: packs.clone(),
            types: Namespace::new(packs),
            stats: Namespace::new(packs),
            globals: Namespace::new(packs),
            happenings: Namespace::new(packs),
            effects: Namespace::new(packs),
            members: HashMap::new(),
        }
    }

    /// The full names that a name may stand for where it is written, the likeliest first.
    pub fn meanings<'n>(&self, name: &'n Name) -> impl Iterator<Item = Cow<'n, str>> + use<'n> {
        self.packs.meanings(name.span.file.pack, &name.text)
    }

    pub fn member(&self, of: EnumId, name: &Name) -> Option<usize> {
        self.meanings(name).find_map(|full| self.member_called(of, &full))
    }

    pub fn member_called(&self, of: EnumId, full_name: &str) -> Option<usize> {
        self.members.get(full_name)?.iter().find(|(id, _)| *id == of).map(|&(_, index)| index)
    }

    /// Every enum with a member that a name could mean.
    pub fn enums_with(&self, name: &Name, types: &Types) -> Vec<EnumId> {
        let all = self.meanings(name).filter_map(|full| self.members.get(&*full)).flatten().map(|&(id, _)| id);
        let mut seen = HashSet::new();
        all.filter(|&id| {
            self.packs.sees(name.span.file.pack, self.packs.owner(&types[id].named.name)) && seen.insert(id)
        })
        .collect()
    }
}

/// Each full name, with what it means and where it is declared.
pub struct Namespace<T> {
    declared: IndexMap<String, (T, Span)>,
    packs: Arc<Packs>,
}

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self::new(&Arc::default())
    }
}

impl<T> Namespace<T> {
    fn new(packs: &Arc<Packs>) -> Self {
        Self { declared: IndexMap::new(), packs: packs.clone() }
    }
}

impl<T: Clone> Namespace<T> {
    /// Gives where the name is already declared, if it is.
    pub fn declare(&mut self, named: &Named, item: T) -> Option<Span> {
        let earlier = self.declared.get(&named.name).map(|(_, span)| *span);
        self.declared.entry(named.name.clone()).or_insert((item, named.span));
        earlier
    }

    pub fn get(&self, name: &Name) -> Option<(T, Span)> {
        self.packs.meanings(name.span.file.pack, &name.text).find_map(|full| self.declared.get(&*full)).cloned()
    }

    pub fn item(&self, name: &Name) -> Option<T> {
        self.get(name).map(|(item, _)| item)
    }

    pub fn has(&self, name: &Name) -> bool {
        self.get(name).is_some()
    }

    pub fn called(&self, full_name: &str) -> Option<T> {
        self.declared.get(full_name).map(|(item, _)| item.clone())
    }

    pub fn names(&self, fits: impl Fn(&T) -> bool) -> Vec<String> {
        self.declared.iter().filter(|(_, (item, _))| fits(item)).map(|(name, _)| name.clone()).collect()
    }
}
