//! Events, actions, routines and outcomes, those that are declared and those that others imply.

use std::collections::HashMap;

use super::{DecisionId, DeclarationId, Happening, Origin, Reactions, Resolver, SUBJECTS, Task};
use crate::diagnostic::Code;
use crate::model::{EnumId, Named, OutcomeId, TaskId, TaskKind};
use crate::outline::Kind;
use crate::schema::{Keyword, Line};
use crate::syntax::tree::Name;

/// In the order of their [`OutcomeId`]s.
const BUILT_IN_OUTCOMES: [&str; 3] = ["refused", "unlocked", "failed"];

impl Resolver<'_, '_, '_> {
    pub(super) fn reaction_rows(&mut self) {
        for declaration in self.declarations.of(&[Keyword::Reactions]) {
            let (mut grid, named) = (self.grid(declaration, &self.reactions_layout(declaration)), &declaration.named);
            let triggers = self.add_enum(named.within("", "-trigger"));
            for (text, &span) in &grid.rows {
                let name = Name::new(text, span);
                self.reader.is_fit_name(&name);
                self.add_member(triggers, self.reader.named(&name));
            }
            self.rename_members(triggers, std::mem::take(&mut grid.renames));
            self.resolved.lacks_members |=
                grid.rows.is_empty() && grid.is_damaged && declaration.node.prop("from").is_some();
            if grid.rows.is_empty() && !grid.is_damaged && declaration.origin != Origin::Library {
                self.reader
                    .report(Code::Missing, named.span, "this table has no rows")
                    .help("give it a header, then a row for each event");
            }
            // Its outcome is numbered with the other happenings.
            let outcome = OutcomeId::REFUSED;
            self.resolved.reactions.push(Reactions { declaration: declaration.id, grid, triggers, outcome });
        }
    }

    pub(super) fn happenings(&mut self) {
        for name in BUILT_IN_OUTCOMES {
            let outcome = self.add_outcome(None);
            self.declare_happening(&Named::built_in(name, ""), Happening::Outcome(outcome));
        }
        self.declared_happenings();
        self.share_former_names();
        self.events_of_rows();
        for index in 0..self.resolved.decisions.len() {
            let declaration = &self.declarations[self.resolved.decisions[index].declaration];
            let outcome = self.add_outcome(Some(declaration.id));
            self.resolved.decisions[index].outcome = outcome;
            self.declare_happening(&declaration.named, Happening::Decision(DecisionId(index), outcome));
        }
        for index in 0..self.resolved.reactions.len() {
            let declaration = &self.declarations[self.resolved.reactions[index].declaration];
            let outcome = self.add_outcome(Some(declaration.id));
            self.resolved.reactions[index].outcome = outcome;
            self.declare_happening(&declaration.named, Happening::Outcome(outcome));
        }
    }

    fn declared_happenings(&mut self) {
        for declaration in self.declarations.of(&[Keyword::Event, Keyword::Action, Keyword::Routine, Keyword::Outcome])
        {
            let kind = match declaration.keyword {
                Keyword::Event => TaskKind::Event,
                Keyword::Action => TaskKind::Action,
                Keyword::Routine => TaskKind::Routine,
                _ => {
                    let outcome = self.add_outcome(Some(declaration.id));
                    self.declare_happening(&declaration.named, Happening::Outcome(outcome));
                    continue;
                }
            };
            self.add_task(Task { kind, named: declaration.named.clone(), declaration: Some(declaration.id) });
            for guard in declaration.children().filter(|child| child.is(Line::Require.word())) {
                if let Some(reason) = guard.prop("else").and_then(|reason| self.reader.new_name(reason)) {
                    self.add_implied_member(EnumId::REFUSED_REASON, &reason, guard);
                }
            }
        }
    }

    fn rows(&self) -> Vec<Named> {
        self.resolved.reactions.iter().flat_map(|table| self.resolved.types[table.triggers].members.clone()).collect()
    }

    /// A row is renamed with what it reacts to, and with the same row in another table.
    fn share_former_names(&mut self) {
        let mut former: HashMap<String, Vec<String>> = HashMap::new();
        for named in self.declarations.of(SUBJECTS).map(|subject| subject.named.clone()).chain(self.rows()) {
            former.entry(named.name).or_default().extend(named.was);
        }
        for table in &self.resolved.reactions {
            for row in &mut self.resolved.types[table.triggers].members {
                row.add_former_names(former[&row.name].clone());
            }
        }
    }

    /// A row that names nothing makes an event with no parameters.
    fn events_of_rows(&mut self) {
        let still_to_come: Vec<&String> = self
            .declarations
            .of(&[Keyword::Reactions, Keyword::Decision, Keyword::Barks])
            .map(|later| &later.named.name)
            .collect();
        for row in self.rows() {
            if !self.resolved.names.happenings.has(&row.name) && !still_to_come.contains(&&row.name) {
                self.reader.outline.add_part(Kind::Row, &row, "");
                self.add_task(Task { kind: TaskKind::Event, named: row, declaration: None });
            }
        }
    }

    fn add_task(&mut self, task: Task) {
        self.declare_happening(&task.named, Happening::Task(TaskId(self.resolved.tasks.len())));
        if task.kind != TaskKind::Routine {
            self.add_member(EnumId::REFUSED_EVENT, task.named.clone());
        }
        self.resolved.tasks.push(task);
    }

    pub(super) fn add_outcome(&mut self, declaration: Option<DeclarationId>) -> OutcomeId {
        self.resolved.outcomes.push(declaration);
        OutcomeId(self.resolved.outcomes.len() - 1)
    }

    pub(super) fn declare_happening(&mut self, named: &Named, happening: Happening) {
        let earlier = self.resolved.names.happenings.declare(named, happening);
        self.reader.clash(&named.name, named.span, earlier);
    }
}
