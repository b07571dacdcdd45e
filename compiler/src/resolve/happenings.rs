//! Events, actions, routines and outcomes, those that are declared and those that others imply.

use std::collections::HashMap;

use super::{DecisionId, DeclarationId, Happening, Origin, Reactions, Resolver, SUBJECTS, Task};
use crate::diagnostic::Code;
use crate::model::{EnumId, Named, OutcomeId, TaskId, TaskKind};
use crate::outline::Kind;
use crate::packs::{PackId, SEPARATOR};
use crate::schema::{Keyword, Line};
use crate::syntax::tree::{Entry, Node};

/// In the order of their [`OutcomeId`]s.
const BUILT_IN_OUTCOMES: [&str; 3] = ["refused", "unlocked", "failed"];

impl Resolver<'_, '_, '_> {
    /// The rows that a sheet's words may stand for, and that an add-on means where it writes their names.
    fn known_rows(&mut self) -> Vec<String> {
        let (packs, mut known) = (self.resolved.names.packs.clone(), Vec::new());
        let tables = self.declarations.of(&[Keyword::Reactions]);
        let mut parts: Vec<_> = tables.flat_map(|table| table.parts().map(move |part| (table, part))).collect();
        parts.sort_by_key(|(table, part)| packs.rank(table.author(part)));
        for (_, part) in parts.iter().filter(|(table, part)| table.author(part) == PackId::GAME) {
            known.extend(part.children.iter().skip(1).map(|row| row.name.text.clone()));
        }
        for (table, part) in parts.into_iter().filter(|_| packs.add_ons().next().is_some()) {
            let layout = self.reactions_layout(table, part, &known);
            for block in [&self.sheet_lines(part, &layout).nodes, &part.children] {
                let Some((header, rows)) = block.split_first() else { continue };
                let is_column_first = header.args.first().and_then(Entry::string) == Some(&layout.key);
                let name = |row: &Node| if is_column_first { row.args.first()?.name() } else { Some(row.name.clone()) };
                let new = rows.iter().filter_map(name).filter(|name| !name.text.contains(SEPARATOR));
                known.extend(new.map(|name| layout.new_row(&name, table.author(part), &packs)));
            }
        }
        known
    }

    pub(super) fn reaction_rows(&mut self) {
        let known = self.known_rows();
        for declaration in self.declarations.of(&[Keyword::Reactions]) {
            let mut grid = self.grid(declaration, |this, part| this.reactions_layout(declaration, part, &known));
            let named = &declaration.named;
            let triggers = self.add_enum(named.within("", "-trigger"));
            for (full_name, name) in &grid.rows {
                let is_anothers =
                    name.text.contains(SEPARATOR) && self.resolved.names.meanings(name).any(|full| full == *full_name);
                if !is_anothers || !(known.contains(full_name) || self.is_a_subject(full_name)) {
                    self.reader.is_fit_name(name);
                }
                self.add_member(triggers, Named { name: full_name.clone(), ..self.reader.named(name) });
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

    fn is_a_subject(&self, full_name: &str) -> bool {
        self.declarations.of(SUBJECTS).any(|subject| subject.named.name == full_name)
    }

    pub(super) fn happenings(&mut self) {
        for name in BUILT_IN_OUTCOMES {
            let outcome = self.add_outcome(None);
            self.declare_happening(&Named::built_in(name, ""), Happening::Outcome(outcome));
        }
        self.declared_happenings();
        self.reasons_of_guards();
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
        }
    }

    /// The game's come first, so that an add-on's guard can give one of them.
    fn reasons_of_guards(&mut self) {
        let events = self.declarations.of(&[Keyword::Event, Keyword::Action, Keyword::Routine]);
        let mut parts: Vec<_> =
            events.flat_map(|event| event.parts().map(move |part| (event.author(part), part))).collect();
        parts.sort_by_key(|(author, _)| self.resolved.names.packs.rank(*author));
        for (author, part) in parts {
            for guard in part.children.iter().filter(|child| child.is(Line::Require.word())) {
                if let Some(reason) = guard.prop("else").and_then(|reason| self.reader.new_name(reason)) {
                    self.add_implied_member(EnumId::REFUSED_REASON, &reason, guard, author);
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
            if self.resolved.names.happenings.called(&row.name).is_none() && !still_to_come.contains(&&row.name) {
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
