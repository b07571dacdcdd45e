//! `event`, `action`, `routine` and `outcome`.

use super::Checker;
use super::reactions::Header;
use super::rules::Subject;
use super::scope::Rolls;
use crate::model::{EnumId, Field, Named, OutcomeId, TaskId, TaskKind, Type};
use crate::resolve::{Declaration, Happening};
use crate::schema::{Keyword, Line};
use crate::syntax::tree::Node;
use crate::typed::{Opening, Outcome, Task};

/// In the order of their [`OutcomeId`]s.
fn built_in_outcomes() -> [(Named, Vec<Field>); 3] {
    let refused = vec![
        Field::built_in("event", Type::Enum(EnumId::REFUSED_EVENT)),
        Field::built_in("reason", Type::Enum(EnumId::REFUSED_REASON)),
        Field::built_in("who", Type::Actor.optional()),
    ];
    let failed = vec![Field::built_in("rule", Type::Text), Field::built_in("message", Type::Text)];
    [
        (Named::built_in("refused", "A guard turned an event down."), refused),
        (Named::built_in("unlocked", "An unlock was earned."), vec![Field::built_in("id", Type::UNLOCK)]),
        (Named::built_in("failed", "A rule failed while time passed, and was skipped."), failed),
    ]
}

impl Checker<'_> {
    pub(super) fn happening_signatures(&mut self) {
        let resolved = self.resolved;
        for task in &resolved.tasks {
            let mut fields = Vec::new();
            if let Some(declaration) = task.declaration.map(|id| &resolved.declarations[id]) {
                fields = self.parameters(declaration, &declaration.node.args[1..], task.kind == TaskKind::Action);
                self.rename_fields(&mut fields, declaration);
            }
            let params = self.signature(fields);
            self.pack.tasks.push(Task {
                named: task.named.clone(),
                kind: task.kind,
                is_implied: task.declaration.is_none(),
                params,
                opening: Vec::new(),
                body: Vec::new(),
                rules: Vec::new(),
            });
        }
        for (named, fields) in built_in_outcomes() {
            self.add_outcome(named, fields, false);
        }
        for declaration in resolved.outcomes.iter().flatten().map(|&id| &resolved.declarations[id]) {
            // A decision, `barks` and a `reactions` table fill in the fields of their own outcomes.
            let is_declared = declaration.keyword == Keyword::Outcome;
            let entries = if is_declared { &declaration.node.args[1..] } else { &[] };
            let fields = self.parameters(declaration, entries, false);
            self.add_outcome(declaration.named.clone(), fields, is_declared);
        }
    }

    fn add_outcome(&mut self, named: Named, fields: Vec<Field>, is_declared: bool) {
        let fields = self.signature(fields);
        self.pack.outcomes.push(Outcome { named, is_declared, fields, rules: Vec::new() });
    }

    pub(super) fn happening_bodies(&mut self, tables: &[Header]) {
        let (resolved, mut rules) = (self.resolved, self.rules_by_subject(tables));
        for (index, task) in resolved.tasks.iter().enumerate() {
            let id = TaskId(index);
            let rules = rules.remove(&Subject::Happening(Happening::Task(id))).unwrap_or_default();
            self.within(&self.pack[id].params.clone(), Rolls::Allowed, |this| {
                if let Some(declaration) = task.declaration {
                    this.scoped(|this| this.task_body(id, &resolved.declarations[declaration]));
                }
                this.pack[id].rules = this.rules(&rules);
            });
        }
        for index in 0..self.pack.reactions.len() {
            let table = &self.pack.reactions[index];
            let (params, rules) =
                (table.params.clone(), rules.remove(&Subject::Rows(table.triggers)).unwrap_or_default());
            self.pack.reactions[index].rules = self.within(&params, Rolls::Allowed, |this| this.rules(&rules));
        }
        for id in (0..self.pack.outcomes.len()).map(OutcomeId) {
            if let Some(rules) = rules.remove(&Subject::Happening(Happening::Outcome(id))) {
                self.pack[id].rules =
                    self.within(&self.pack[id].fields.clone(), Rolls::Allowed, |this| this.rules(&rules));
            }
        }
    }

    /// Every part's guards, with the `let`s among them, come before any part's statements.
    fn task_body(&mut self, id: TaskId, declaration: &Declaration) {
        let is_guard = |line: &&Node| line.is(Line::Require.word()) && declaration.keyword != Keyword::Routine;
        let mut rests = Vec::new();
        self.scope.may_stop = declaration.keyword == Keyword::Routine;
        for part in declaration.parts() {
            let mut lines: Vec<&Node> = part.children.iter().filter(|line| !line.is(Line::Was.word())).collect();
            let leading = lines.iter().take_while(|line| is_guard(line) || line.is(Line::Let.word())).count();
            let opening_length = lines[..leading].iter().rposition(is_guard).map_or(0, |last| last + 1);
            rests.push(lines.split_off(opening_length));
            for line in lines {
                let checked =
                    if is_guard(&line) { self.guard(line) } else { self.let_statement(line).map(Opening::Let) };
                self.pack[id].opening.extend(checked);
            }
        }
        self.pack[id].body = rests.iter().flat_map(|rest| self.statements(rest)).collect();
    }

    fn guard(&mut self, node: &Node) -> Option<Opening> {
        let condition = self.reader.fits(node, Line::Require.form()).then(|| self.assumed(&node.args[0]))?;
        let reason = self.reader.required(node, "else", "too-far")?.name()?;
        let reason = self.names.member(EnumId::REFUSED_REASON, &reason)?;
        Some(Opening::Guard { condition, reason, span: node.span })
    }
}
