//! `lines`, and what a bark has in common with them.

use std::collections::{HashMap, HashSet};

use tagalong_abi::hash;

use super::Checker;
use crate::diagnostic::Code;
use crate::model::Type;
use crate::resolve::{Declaration, Spoken, default_id};
use crate::syntax::expression::{AstKind, parse_template};
use crate::typed::{Expr, Line};

/// A default id ends in the hash of its wording, so writing it into the file changes nothing that saves hold.
fn identity_of(id: &str) -> u32 {
    let ending = id.rsplit_once('-').map(|(_, ending)| ending).filter(|ending| ending.len() == 8);
    let wording =
        ending.and_then(|ending| u32::from_str_radix(ending, 16).ok()).filter(|hash| hash % 2 == 1 && hash >> 31 == 0);
    wording.unwrap_or_else(|| hash::bytes(id.as_bytes()) as u32 >> 1 | 1)
}

impl Checker<'_> {
    pub(super) fn lines(&mut self, declaration: &Declaration) -> Vec<Line> {
        let written = &self.resolved.spoken[&declaration.id];
        if written.iter().all(|line| line.node.prop("when").is_some())
            && declaration.children().count() <= written.len()
        {
            self.report(Code::Missing, declaration.named.span, "these lines have no fallback")
                .help("add a `line` with no `when=`, so that there is always something to say");
        }
        let (mut wordings, taken): (HashMap<_, _>, HashSet<_>) =
            (HashMap::new(), written.iter().map(|line| &line.id.name).collect());
        let check = |spoken: &Spoken| {
            let priority =
                spoken.node.prop("priority").and_then(|entry| self.constant_int(entry, i64::MIN, "a priority"));
            let mut line = self.scoped(|this| this.line(spoken));
            while spoken.id.name.is_empty() && taken.contains(&line.id.name) {
                let id = default_id(&declaration.named, line.identity, wordings.entry(spoken.author).or_default());
                line.id.name = self.names.packs.qualify(spoken.author, &id);
            }
            Line { priority: priority.unwrap_or(0), ..line }
        };
        written.iter().map(check).collect()
    }

    /// Its `when=` and its text.
    pub(super) fn line(&mut self, spoken: &Spoken) -> Line {
        let (entry, first_reference) = (spoken.text(), self.reader.outline.references.len());
        let when = spoken.node.prop("when").map(|when| self.assumed(when));
        let template =
            self.is_text_cell(entry).then(|| parse_template(entry, &self.names.packs, self.reader.diagnostics));
        let text = match template.as_ref().map(|template| &template.kind) {
            Some(AstKind::Template(parts)) => self.template(parts, entry.span, true),
            _ => Expr::error(entry.span),
        };
        // Without an id a save knows a line by its text, so adding or moving one does not disturb the others.
        let identity = match spoken.id.oldest() {
            "" => hash::bytes(self.in_oldest_names(entry, first_reference).as_bytes()) as u32 >> 1 | 1,
            id => identity_of(id),
        };
        Line {
            id: spoken.id.clone(),
            identity,
            text: self.coerce(text, &Type::Text),
            wording: entry.string().unwrap_or_default().into(),
            criteria: Vec::new(),
            when,
            priority: 0,
            cooldown: 0,
            is_once: false,
            reply: None,
            span: spoken.node.span,
            gap: spoken.gap.clone(),
        }
    }
}
