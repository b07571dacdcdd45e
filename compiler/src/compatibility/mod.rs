//! Compares a pack with a released one: which edits would stop old saves from loading, or break a host's calls.

pub mod former_names;
mod hosts;
mod luck;
mod saves;

use std::collections::HashMap;

use tagalong_wit::manifest::Manifest;

use crate::diagnostic::Diagnostics;
use crate::ir::{EnumId, Named, Program};
use crate::source::Span;

pub fn check(old: &Manifest, program: &Program, diagnostics: &mut Diagnostics) {
    let mut comparison = Comparison { old, program, diagnostics, claimed_members: HashMap::new() };
    comparison.saves();
    comparison.luck();
    comparison.hosts();
}

struct Comparison<'a> {
    old: &'a Manifest,
    program: &'a Program,
    diagnostics: &'a mut Diagnostics,
    /// For each member that a saved name leads to, that name.
    claimed_members: HashMap<(EnumId, usize), &'a str>,
}

impl Comparison<'_> {
    /// What is gone has no place of its own.
    fn place(&self, span: Span) -> Span {
        if span == Span::default() { self.program.pack.span } else { span }
    }
}

/// Finds what old names are now, as a load would: a current name comes before a former one.
struct Successors<'a>(HashMap<&'a str, usize>);

impl<'a> Successors<'a> {
    fn among(all: &[&'a Named]) -> Self {
        let former = all.iter().enumerate().flat_map(|(index, named)| named.was.iter().map(move |was| (was, index)));
        let current = all.iter().enumerate().map(|(index, named)| (&named.name, index));
        Self(former.chain(current).map(|(name, index)| (name.as_str(), index)).collect())
    }

    fn of(&self, old: &str) -> Option<usize> {
        self.0.get(old).copied()
    }
}
