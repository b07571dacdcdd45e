//! Effects, and what rules ask of them.

use std::collections::HashSet;

use super::{EffectId, EffectRoutines, Expr, ExprKind, FormulaId, Pack, Part, Signature, StateId, Unit};
use crate::model::{Field, Named, RecordId, Type};

/// Its modifiers are with the values that they adjust.
#[derive(Debug)]
pub struct Effect {
    pub named: Named,
    /// `self`, and then its own parameters.
    pub params: Signature,
    /// The list of an actor's stacks. Those that have the same arguments stand together, newest first.
    pub stacks: StateId,
    /// Its own parameters, and then [`stack_fields`].
    pub record: RecordId,
    pub routines: EffectRoutines,
    pub lasts: Option<Expr>,
    pub most_stacks: Option<Expr>,
    pub falloff: Option<Expr>,
    pub fades_from: Option<Expr>,
    /// Each is an `ability` or an `ability?`.
    pub grants: Vec<Expr>,
    /// The ticks between the runs of its `every`.
    pub period: Option<i64>,
}

/// The stacks of one actor that have some arguments.
#[derive(Clone, Debug)]
pub struct Stacks {
    pub effect: EffectId,
    pub holder: Expr,
    /// For each of the effect's own parameters; `None` matches any.
    pub arguments: Vec<Option<Expr>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    Any,
    Count,
    TimeLeft,
}

/// An `apply`.
#[derive(Clone, Debug)]
pub struct Application {
    pub effect: EffectId,
    /// The holder comes first.
    pub arguments: Vec<Expr>,
    pub strength: Expr,
    /// An `int?`, if it overrides the effect's.
    pub lasts: Option<Expr>,
}

pub fn stack_fields() -> [Field; 3] {
    [("strength", Type::Number), ("since", Type::Int), ("until", Type::Int.optional())]
        .map(|(name, ty)| Field::built_in(name, ty))
}

/// Those of `value.part`.
pub fn part_fields() -> [Field; 8] {
    [
        ("source", Type::Text),
        ("about", Type::Text),
        ("holder", Type::Actor.optional()),
        ("add", Type::Number),
        ("percent", Type::Number),
        ("times", Type::Number),
        ("stacks", Type::Int),
        ("time-left", Type::Int.optional()),
    ]
    .map(|(name, ty)| Field::built_in(name, ty))
}

impl Effect {
    /// Its parameters without `self`.
    pub fn own_params(&self) -> Signature {
        Signature { fields: self.params.fields[1..].into(), variables: self.params.variables[1..].into() }
    }

    /// What is worked out each time that its stacks are read.
    pub fn fixed_settings(&self) -> impl Iterator<Item = &Expr> {
        self.falloff.iter().chain(&self.fades_from).chain(&self.grants)
    }

    /// Whether it could grant the ability at this position among the abilities.
    pub fn may_grant(&self, ability: usize) -> bool {
        self.grants.iter().any(|granted| granted.index().is_none_or(|index| index == ability))
    }
}

impl Stacks {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        [&self.holder].into_iter().chain(self.arguments.iter().flatten())
    }
}

impl Pack {
    /// Visits everything in these expressions, and in each formula that they lead to.
    pub fn walk_through_calls<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Expr>,
        visit: &mut dyn FnMut(Part<'a>),
    ) {
        let mut parts = Vec::new();
        roots.into_iter().for_each(|root| root.walk(&mut |part| parts.push(part)));
        let mut seen = HashSet::<FormulaId>::new();
        while let Some(part) = parts.pop() {
            visit(part);
            if let Part::Expr(Expr { kind: ExprKind::Call(id, _), .. }) = part
                && seen.insert(*id)
            {
                self.walk(Unit::Formula(*id), &mut |part| parts.push(part));
            }
        }
    }

    /// The effects that could grant a tag. With `None`, which stands for a tag known only in play, all that grant any.
    pub fn granters(&self, tag: Option<usize>) -> Vec<EffectId> {
        let could = |effect: &Effect| match tag {
            Some(tag) => tag.checked_sub(self.types.first_ability()).is_some_and(|ability| effect.may_grant(ability)),
            None => !effect.grants.is_empty(),
        };
        (0..self.effects.len()).map(EffectId).filter(|&id| could(&self[id])).collect()
    }
}
