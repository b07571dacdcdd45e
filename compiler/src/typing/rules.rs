//! `on`, `every` and `patch`: statements that run by themselves.

use std::collections::HashMap;

use super::Checker;
use super::reactions::Header;
use super::scope::Rolls;
use crate::diagnostic::Code;
use crate::instrument;
use crate::model::{EnumId, OutcomeId, TaskKind};
use crate::resolve::{Declaration, Happening};
use crate::schema::{Keyword, Space};
use crate::syntax::tree::{Name, Node};
use crate::typed::{Every, Patch, Rule, RuleKind, Signature};

/// A rule that is still to be checked, since it needs its subject's parameters.
pub enum Waiting<'t> {
    On(&'t Declaration<'t>),
    Row(&'t Header<'t>, usize),
}

/// What a rule runs on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Happening(Happening),
    /// Each row of the table that has this enum of rows.
    Rows(EnumId),
}

fn rolls_of(rule: &Declaration) -> Rolls {
    if rule.named.name.is_empty() { Rolls::NeedsId(rule.node.span) } else { Rolls::Allowed }
}

impl<'a> Checker<'a> {
    /// In the order in which they run.
    pub(super) fn rules_by_subject<'t>(&mut self, tables: &'t [Header<'t>]) -> HashMap<Subject, Vec<Waiting<'t>>>
    where
        'a: 't,
    {
        let mut rules: HashMap<Subject, Vec<Waiting>> = HashMap::new();
        for declaration in self.declared(&[Keyword::On, Keyword::Reactions]) {
            if declaration.keyword == Keyword::On {
                self.rule_lines(declaration);
                let name = declaration.node.args.first().and_then(|entry| self.reader.word(entry));
                if let Some(subject) = name.and_then(|name| self.rows_named(&name).or_else(|| self.subject(&name))) {
                    rules.entry(subject).or_default().push(Waiting::On(declaration));
                }
            } else if let Some(table) = tables.iter().find(|table| table.declaration.id == declaration.id) {
                for (row, name) in table.grid.rows.values().enumerate() {
                    if let Some(subject) = self.subject(name) {
                        rules.entry(subject).or_default().push(Waiting::Row(table, row));
                    }
                }
            }
        }
        rules
    }

    /// Lets a profile, and a call that runs out of steps, name the declaration that a line is in.
    pub(super) fn list_rules(&mut self) {
        for declaration in self.resolved.declarations.all() {
            let (word, subject) = (declaration.keyword.word(), declaration.node.args.first());
            let name = match declaration.named.name.as_str() {
                "" => format!("`{word} {}`", subject.map_or("", |subject| self.reader.sources.text(subject.span))),
                name if declaration.keyword.space() == Space::Rules => format!("rule `{name}`"),
                name => format!("{word} `{name}`"),
            };
            let rule = |part: &Node| instrument::Rule { name: name.clone(), span: part.extent() };
            self.pack.rules.extend(declaration.parts().map(rule));
        }
        self.pack.rules.sort_by_key(|rule| rule.span);
    }

    /// An event of the same name comes first.
    fn rows_named(&mut self, name: &Name) -> Option<Subject> {
        let (ty, declared) = self.names.types.get(name).filter(|_| !self.names.happenings.has(name))?;
        let rows = self.rows_in(&ty)?;
        self.reader.outline.refer(name.span, declared);
        Some(Subject::Rows(rows))
    }

    fn subject(&mut self, name: &Name) -> Option<Subject> {
        self.happening(name, "event or outcome", |this, happening| match happening {
            Happening::Task(task) if this.pack[task].kind == TaskKind::Routine => None,
            Happening::Outcome(OutcomeId::FAILED) => None,
            Happening::Decision(_, outcome) => Some(Happening::Outcome(outcome)),
            Happening::Task(_) | Happening::Outcome(_) => Some(happening),
        })
        .map(Subject::Happening)
    }

    /// An `extend` may repeat what the rule runs on, but not change it.
    fn rule_lines(&mut self, declaration: &Declaration) {
        self.reader.has_block(declaration.node);
        let subject = declaration.node.args.first().map(|entry| &entry.value);
        for entry in declaration.extensions.iter().flat_map(|extension| &extension.args) {
            if Some(&entry.value) != subject {
                self.report(Code::Unexpected, entry.span, "this differs from the rule with that `id=`")
                    .label(declaration.node.span, "the rule");
            }
        }
    }

    /// Checks the rules on the event or outcome whose parameters are in scope.
    pub(super) fn rules(&mut self, waiting: &[Waiting]) -> Vec<Rule> {
        waiting.iter().filter_map(|rule| self.scoped(|this| this.rule(rule))).collect()
    }

    fn rule(&mut self, waiting: &Waiting) -> Option<Rule> {
        let (declaration, kind) = match *waiting {
            Waiting::Row(table, row) => (table.declaration, RuleKind::Row(self.reaction_row(table, row)?.into())),
            Waiting::On(declaration) => self.with_rolls(rolls_of(declaration), |this| {
                let when = declaration.node.prop("when").map(|when| this.assumed(when));
                (declaration, RuleKind::On { when, body: this.extended_block(declaration) })
            }),
        };
        Some(Rule { named: declaration.named.clone(), kind, span: declaration.node.span })
    }

    pub(super) fn every(&mut self, declaration: &Declaration) {
        self.rule_lines(declaration);
        let node = declaration.node;
        let period =
            node.args.first().and_then(|entry| self.constant_int(entry, 1, "the number of ticks")).unwrap_or(1);
        let body = self.within(&Signature::default(), rolls_of(declaration), |this| this.extended_block(declaration));
        self.pack.every.push(Every { named: declaration.named.clone(), period, body, span: node.span });
    }

    pub(super) fn patch(&mut self, declaration: &Declaration) {
        self.reader.has_block(declaration.node);
        let body = self.within(&Signature::default(), Rolls::Allowed, |this| this.extended_block(declaration));
        self.pack.patches.push(Patch { named: declaration.named.clone(), body });
    }
}
