//! `decision`.

use std::collections::HashMap;

use super::Checker;
use super::scope::Rolls;
use crate::diagnostic::Code;
use crate::model::{EnumId, Field, Type};
use crate::resolve::{Choices, DecisionId};
use crate::schema::Line;
use crate::source::Span;
use crate::syntax::tree::{Name, Node};
use crate::typed::{Choice, Decision, Weighing};

/// The fields of a decision's outcome and of its scores, which a candidate's name would clash with.
const TAKEN_NAMES: [&str; 5] = ["who", "choice", "reason", "score", "considerations"];

impl Checker<'_> {
    pub(super) fn decision_signatures(&mut self) {
        for of in &self.resolved.decisions {
            let declaration = &self.resolved.declarations[of.declaration];
            let fields = self.parameters(declaration, &declaration.node.args[1..], true);
            let params = self.signature(fields);
            self.pack.decisions.push(Decision {
                named: declaration.named.clone(),
                params,
                outcome: of.outcome,
                choices: of.choices,
                reasons: of.reasons,
                lets: Vec::new(),
                options: Vec::new(),
            });
        }
    }

    pub(super) fn decision_bodies(&mut self) {
        for (index, of) in self.resolved.decisions.iter().enumerate() {
            let (id, declaration) = (DecisionId(index), &self.resolved.declarations[of.declaration]);
            let mut candidates = Vec::new();
            self.within(&self.pack[id].params.clone(), Rolls::Barred("a decision, outside `then`"), |this| {
                let lets = declaration.children().filter(|child| child.is(Line::Let.word()));
                this.pack[id].lets = lets.filter_map(|line| this.let_statement(line)).collect();
                this.pack[id].options =
                    of.options.iter().filter_map(|parts| this.option(parts, of, &mut candidates)).collect();
            });
            let mut fields = vec![
                Field::built_in("who", Type::Actor),
                Field::built_in("choice", Type::Enum(of.choices)),
                Field::built_in("reason", Type::Enum(of.reasons).optional()),
            ];
            fields.extend(candidates.into_iter().map(|(name, ty)| Field::built_in(&name.text, ty.optional())));
            self.pack[of.outcome].fields = self.signature(fields);
        }
    }

    /// `candidates` gathers each name that an `each=` has.
    fn option(&mut self, parts: &[&Node], of: &Choices, candidates: &mut Vec<(Name, Type)>) -> Option<Choice> {
        let (node, reasons) = (parts[0], of.reasons);
        if node.prop("each").or(node.prop("in")).is_none() {
            return Some(self.scoped(|this| this.choice(parts, reasons)));
        }
        let (each, set) = self.reader.required(node, "each", "x").zip(self.reader.required(node, "in", "SET"))?;
        let (over, (name, choice)) =
            self.iterate_entries([each, set], None, |this, name| (name.clone(), this.choice(parts, reasons)))?;
        if TAKEN_NAMES.contains(&name.text.as_str()) {
            self.reader.clash(&name.text, name.span, Some(Span::default()));
        }
        // It names a field of the outcome, so an add-on's is its own unless the decision has one of that name.
        let declaration = &self.resolved.declarations[of.declaration];
        let is_known = candidates.iter().any(|(other, _)| other.text == name.text);
        let is_a_guest =
            !is_known && ![declaration.owner, declaration.node.span.file.pack].contains(&node.span.file.pack);
        let name =
            if is_a_guest { name.with_text(&self.names.packs.qualify(node.span.file.pack, &name.text)) } else { name };
        match candidates.iter().find(|(other, _)| other.text == name.text) {
            None => candidates.push((name.clone(), over.item.ty.clone())),
            Some((first, ty)) if *ty != over.item.ty && ![ty, &over.item.ty].contains(&&Type::Unknown) => {
                self.report(Code::WrongType, name.span, "candidates that share a name must share a type")
                    .label(first.span, "the others");
            }
            Some(_) => {}
        }
        Some(Choice { candidates: Some((name.text, over)), ..choice })
    }

    /// Its `then` sees its candidate, all its `let`s, and what its `when=` proved.
    fn choice(&mut self, parts: &[&Node], reasons: EnumId) -> Choice {
        let when = parts[0].prop("when").map(|when| self.assumed(when));
        let (mut weighing, mut considered) = (Vec::new(), HashMap::new());
        for node in parts.iter().flat_map(|part| &part.children) {
            weighing.extend(match self.reader.line(node, Line::Option.form(), "an option") {
                Some(Line::Let) => self.let_statement(node).map(Weighing::Let),
                Some(Line::Consider) => self.consideration(node, reasons, &mut considered),
                _ => None,
            });
        }
        let then = self.with_rolls(Rolls::Allowed, |this| this.then_blocks(parts.iter().copied()));
        Choice { candidates: None, when, weighing, then, span: parts[0].span }
    }

    fn consideration(
        &mut self,
        node: &Node,
        reasons: EnumId,
        considered: &mut HashMap<usize, Span>,
    ) -> Option<Weighing> {
        let weight =
            self.reader.fits(node, Line::Consider.form()).then(|| self.entry_as(&node.args[1], &Type::Number))?;
        let reason = self.names.member(reasons, &node.args[0].name()?)?;
        if let Some(first) = considered.insert(reason, node.args[0].span) {
            self.report(Code::Repeated, node.args[0].span, "this option considers this twice")
                .label(first, "first here");
        }
        Some(Weighing::Consider { reason, weight, span: node.span })
    }
}
