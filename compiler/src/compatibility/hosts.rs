//! The edits that would break a host's calls.

use std::collections::HashSet;

use tagalong_wit::manifest::{Field, Signature};

use super::Comparison;
use crate::diagnostic::Code;
use crate::ir::{EnumId, Purpose, Record, TaskKind, Type};
use crate::model;
use crate::source::Span;

impl Comparison<'_> {
    pub(super) fn hosts(&mut self) {
        let (old, program) = (self.old, self.program);
        let events = program
            .tasks
            .iter()
            .filter(|task| task.kind != TaskKind::Routine)
            .map(|task| (&program[task.params], None));
        self.signatures("event", &old.events, events.collect());
        self.signatures(
            "outcome",
            &old.outcomes,
            program.outcomes.iter().map(|outcome| (&program[outcome.params], None)).collect(),
        );
        self.signatures(
            "query",
            &old.queries,
            program.queries.iter().map(|query| (&program[query.params], Some(&program[query.run].result))).collect(),
        );

        let state = program
            .slots
            .iter()
            .filter(|slot| matches!(slot.purpose, Purpose::Stat | Purpose::Fact))
            .map(|slot| &slot.named);
        let members = program.types.enums.iter().skip(EnumId::REFUSED_REASON.0 + 1).flat_map(|of| &of.members);
        let old_events: HashSet<&String> = old.events.iter().map(|event| &event.name).collect();
        let old_names: HashSet<&String> = old
            .state
            .iter()
            .map(|state| &state.name)
            .chain([&old.actors, &old.tags].into_iter().flatten().map(|item| &item.name))
            // A renamed row is reported as its event.
            .chain(old.enums.iter().flat_map(|of| &of.members).filter(|member| !old_events.contains(member)))
            .collect();
        for named in state.chain(&program.actors).chain(program.tags()).chain(members) {
            if let Some(was) =
                named.was.iter().find(|was| old_names.contains(was)).filter(|_| !old_names.contains(&named.name))
            {
                self.breaks_hosts(named.span, format!("a host that names `{was}` must now say `{}`", named.name));
            }
        }
    }

    fn signatures(&mut self, what: &str, old: &[Signature], new: Vec<(&Record, Option<&Type>)>) {
        for before in old {
            let name = &before.name;
            let Some(&(now, gives)) = new.iter().find(|(record, _)| record.named.name == *name) else {
                let renamed = new.iter().map(|(record, _)| &record.named).find(|now| now.was.contains(name));
                let renamed = renamed.map(|now| now.span);
                self.breaks_hosts(
                    renamed.unwrap_or_default(),
                    format!("a host may use the {what} `{name}`, which is gone"),
                );
                continue;
            };
            let is_same = |old: &Field, new: &model::Field| {
                new.named.name == old.name
                    && (new.ty.name(&self.program.types) == old.ty
                        || (what != "outcome" && new.ty.present().name(&self.program.types) == old.ty))
            };
            let lost = before.fields.iter().find(|old| !now.fields.iter().any(|new| is_same(old, new)));
            let added = now.fields.iter().find(|new| {
                what != "outcome" && !new.ty.is_optional() && before.fields.iter().all(|old| old.name != new.named.name)
            });
            match (lost, added) {
                (Some(lost), _) => self.breaks_hosts(
                    now.named.span,
                    format!("a host expects the {what} `{name}` to have `({}){}`", lost.ty, lost.name),
                ),
                (_, Some(added)) => self.breaks_hosts(
                    added.named.span,
                    format!(
                        "a host does not pass `{}` to the {what} `{name}`; a `?` would let it be left out",
                        added.named.name
                    ),
                ),
                _ if before.gives != gives.map(|ty| ty.name(&self.program.types)) => {
                    self.breaks_hosts(
                        now.named.span,
                        format!(
                            "a host expects the {what} `{name}` to give `{}`",
                            before.gives.as_deref().unwrap_or_default()
                        ),
                    );
                }
                _ => {}
            }
        }
    }

    fn breaks_hosts(&mut self, span: Span, message: String) {
        self.diagnostics
            .add(Code::BreaksHosts, self.place(span), message)
            .help("keep the old form, or change the game's code in the same release");
    }
}
