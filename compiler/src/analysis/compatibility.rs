//! Compares a pack with a released one: which edits would stop old saves from loading, or break a host's calls.

use tagalong_wit::manifest::{Field, Manifest, Signature, StateKind};

use crate::diagnostic::{Code, Diagnostics, nearest};
use crate::ir::{EnumId, Named, Program, Purpose, Record, TaskKind, Type};
use crate::source::Span;

pub fn check(old: &Manifest, program: &Program, diagnostics: &mut Diagnostics) {
    let mut comparison = Comparison { old, program, diagnostics };
    comparison.saves();
    comparison.hosts();
}

struct Comparison<'a> {
    old: &'a Manifest,
    program: &'a Program,
    diagnostics: &'a mut Diagnostics,
}

/// What an old name is now, as a load would find it.
fn successor<'n, T>(
    items: impl IntoIterator<Item = T> + Clone,
    named: impl Fn(&T) -> &'n Named,
    old: &str,
) -> Option<T> {
    items
        .clone()
        .into_iter()
        .find(|item| named(item).name == old)
        .or_else(|| items.into_iter().find(|item| named(item).was.iter().any(|was| was == old)))
}

/// Splits `T?` or `T...` into `T` and the suffix.
fn unwrapped(ty: &str) -> (&str, &str) {
    ["...", "?"].into_iter().find_map(|suffix| Some((ty.strip_suffix(suffix)?, suffix))).unwrap_or((ty, ""))
}

impl<'a> Comparison<'a> {
    fn place(&self, span: Span) -> Span {
        if span == Span::default() { self.program.pack.span } else { span }
    }

    fn is_retired(&self, what: &str, name: &str) -> bool {
        self.program.retired.contains(&format!("{what} {name}"))
    }

    /// Finds something that saves hold by name, or reports its loss. `retired_as` is how `retired` spells it.
    fn find(
        &mut self,
        what: &str,
        name: &str,
        retired_as: &str,
        among: &[&'a Named],
        old_names: &[&str],
        within: Span,
    ) -> Option<usize> {
        let found = successor(0..among.len(), |&index| among[index], name);
        let renamed =
            found.map(|index| among[index]).filter(|now| now.name != name && !matches!(what, "member" | "event"));
        if let Some(now) = renamed
            && let Some(other) = [&now.name]
                .into_iter()
                .chain(now.was.iter().take_while(|was| *was != name))
                .find(|other| old_names.contains(&other.as_str()))
        {
            let message = format!("old saves may hold both the {what} `{name}` and `{other}`, which are now one");
            self.diagnostics
                .add(Code::BreaksSaves, now.span, message)
                .help("rename one to something that old saves never held, and retire the other");
        }
        if found.is_none() && !self.is_retired(what, retired_as) {
            let new: Vec<&Named> = among
                .iter()
                .copied()
                .filter(|named| !old_names.contains(&named.name.as_str()) && named.was.is_empty())
                .collect();
            let near = nearest(name, new.iter().map(|named| named.name.as_str()));
            let likely = new.iter().find(|named| Some(named.name.as_str()) == near || new.len() == 1);
            let new_name = likely.map_or("NEW-NAME", |named| &named.name);
            let rename = if matches!(what, "member" | "field") {
                format!("add `{{ was {new_name} {name} }}`")
            } else {
                format!("add `was=\"{name}\"` to `{new_name}`")
            };
            let span = self.place(likely.map_or(within, |named| named.span));
            let error = self.diagnostics.add(
                Code::BreaksSaves,
                span,
                format!("old saves may hold the {what} `{retired_as}`, which is gone"),
            );
            error.help(format!("if it was renamed, {rename}; to drop it, write `retired {what} {retired_as}`"));
        }
        found
    }

    fn find_all(&mut self, what: &str, old_names: &[&str], among: &[&'a Named]) -> Vec<Option<usize>> {
        old_names.iter().map(|name| self.find(what, name, name, among, old_names, Span::default())).collect()
    }

    fn saves(&mut self) {
        let (old, program) = (self.old, self.program);
        if program.pack.name != old.name && !program.pack.was.contains(&old.name) {
            let error = self.diagnostics.add(
                Code::BreaksSaves,
                program.pack.span,
                format!("old saves belong to the pack `{}`", old.name),
            );
            error.help(format!("if this is the same pack, add `was=\"{}\"`", old.name));
        }
        let slots = |purpose| program.slots.iter().filter(move |slot| slot.purpose == purpose);
        let lists = [
            ("actor", &old.actors, program.actors.iter().collect::<Vec<_>>()),
            ("tag", &old.tags, program.tags().iter().collect()),
            ("unlock", &old.unlocks, program[EnumId::UNLOCK].members.iter().collect()),
        ];
        for (what, items, among) in lists {
            self.find_all(what, &items.iter().map(|item| item.name.as_str()).collect::<Vec<_>>(), &among);
        }

        let thresholds: Vec<_> = slots(Purpose::Threshold).collect();
        let found = self.find_all(
            "threshold",
            &old.thresholds.iter().map(|threshold| threshold.name.as_str()).collect::<Vec<_>>(),
            &thresholds.iter().map(|slot| &slot.named).collect::<Vec<_>>(),
        );
        for (before, now) in
            old.thresholds.iter().zip(found).filter_map(|(before, found)| Some((before, thresholds[found?])))
        {
            if before.for_actors != now.per_actor {
                let was = if before.for_actors { "had a `for=`" } else { "had no `for=`" };
                self.changed_type("threshold", &before.name, was, now.named.span);
            }
        }

        for (what, kind, purpose) in
            [("stat", StateKind::Stat, Purpose::Stat), ("fact", StateKind::Fact, Purpose::Fact)]
        {
            let (before, now): (Vec<_>, Vec<_>) =
                (old.state.iter().filter(|state| state.kind == kind).collect(), slots(purpose).collect());
            let found = self.find_all(
                what,
                &before.iter().map(|state| state.name.as_str()).collect::<Vec<_>>(),
                &now.iter().map(|slot| &slot.named).collect::<Vec<_>>(),
            );
            for (state, slot) in before.into_iter().zip(found).filter_map(|(state, found)| Some((state, now[found?]))) {
                let keys_fit = state.keys.len() == slot.keys.len()
                    && state.keys.iter().zip(&slot.keys).all(|(old, new)| self.holds(old, new, 0));
                if !(keys_fit && self.holds(&state.ty, &slot.ty, 0)) {
                    let keys =
                        if state.keys.is_empty() { String::new() } else { format!(" by `{}`", state.keys.join(", ")) };
                    self.changed_type(what, &state.name, &format!("was `{}`{keys}", state.ty), slot.named.span);
                }
            }
        }

        let tasks: Vec<&Record> = program.tasks.iter().map(|task| &program[task.params]).collect();
        let found = self.find_all(
            "event",
            &old.scheduled.iter().map(|task| task.name.as_str()).collect::<Vec<_>>(),
            &tasks.iter().map(|task| &task.named).collect::<Vec<_>>(),
        );
        for (before, now) in old.scheduled.iter().zip(found).filter_map(|(before, found)| Some((before, tasks[found?])))
        {
            if !self.holds_fields(&before.fields, now, 0) {
                self.changed_type("event", &before.name, "may be scheduled with other parameters", now.named.span);
            }
        }
    }

    fn changed_type(&mut self, what: &str, name: &str, was: &str, span: Span) {
        if !self.is_retired(what, name) {
            let help = format!("change it back, or write `retired {what} {name}` to drop what was saved");
            self.diagnostics.add(Code::BreaksSaves, span, format!("in old saves the {what} `{name}` {was}")).help(help);
        }
    }

    /// Whether `new` can hold every saved value of the old type. Lost members and fields are reported on the way.
    fn holds(&mut self, old: &str, new: &'a Type, depth: usize) -> bool {
        match (unwrapped(old), new) {
            _ if depth > 64 => false,
            ((inner, "?"), Type::Optional(new)) | ((inner, "..."), Type::List(new)) => {
                self.holds(inner, new, depth + 1)
            }
            (_, Type::Optional(new)) => self.holds(old, new, depth + 1),
            ((old, ""), Type::Enum(id)) if *id <= EnumId::UNLOCK => {
                old == self.program[*id].named.name || (old, *id) == ("ability", EnumId::TAG)
            }
            ((old, ""), Type::Enum(id)) => self.old.members(old).is_some_and(|members| {
                let (now, old_names) = (&self.program[*id], members.iter().map(String::as_str).collect::<Vec<_>>());
                for member in members {
                    self.find(
                        "member",
                        member,
                        &format!("{}::{member}", now.named.name),
                        &now.members.iter().collect::<Vec<_>>(),
                        &old_names,
                        now.named.span,
                    );
                }
                true
            }),
            ((old, ""), Type::Record(id)) => self
                .old
                .records
                .iter()
                .find(|record| record.name == old)
                .is_some_and(|record| self.holds_fields(&record.fields, &self.program[*id], depth + 1)),
            _ => old == new.name(self.program) || (old == "int" && *new == Type::Number),
        }
    }

    fn holds_fields(&mut self, old: &[Field], new: &'a Record, depth: usize) -> bool {
        let (among, old_names): (Vec<&Named>, Vec<&str>) = (
            new.fields.iter().map(|field| &field.named).collect(),
            old.iter().map(|field| field.name.as_str()).collect(),
        );
        let found: Vec<_> = old
            .iter()
            .map(|field| {
                self.find(
                    "field",
                    &field.name,
                    &format!("{}.{}", new.named.name, field.name),
                    &among,
                    &old_names,
                    new.named.span,
                )
            })
            .collect();
        new.fields.iter().enumerate().all(|(index, field)| match found.iter().position(|&found| found == Some(index)) {
            Some(position) => self.holds(&old[position].ty, &field.ty, depth),
            None => self.has_default(&field.ty),
        })
    }

    fn has_default(&self, ty: &Type) -> bool {
        match ty {
            Type::Enum(_) | Type::Actor => false,
            Type::Record(id) => self.program[*id].fields.iter().all(|field| self.has_default(&field.ty)),
            _ => true,
        }
    }

    fn hosts(&mut self) {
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
        let members = program.enums.iter().skip(EnumId::REFUSED_REASON.0 + 1).flat_map(|of| &of.members);
        let old_names: Vec<&String> = old
            .state
            .iter()
            .map(|state| &state.name)
            .chain([&old.actors, &old.tags].into_iter().flatten().map(|item| &item.name))
            .chain(old.enums.iter().flat_map(|of| &of.members))
            .collect();
        for named in state.chain(&program.actors).chain(program.tags()).chain(members) {
            if let Some(was) =
                named.was.iter().find(|was| old_names.contains(was)).filter(|_| !old_names.contains(&&named.name))
            {
                self.breaks_hosts(named.span, format!("a host that names `{was}` must now say `{}`", named.name));
            }
        }
    }

    fn signatures(&mut self, what: &str, old: &[Signature], new: Vec<(&Record, Option<&Type>)>) {
        for before in old {
            let name = &before.name;
            let Some(&(now, gives)) = new.iter().find(|(record, _)| record.named.name == *name) else {
                let renamed = successor(&new, |(record, _)| &record.named, name).map(|(record, _)| record.named.span);
                self.breaks_hosts(
                    renamed.unwrap_or_default(),
                    format!("a host may use the {what} `{name}`, which is gone"),
                );
                continue;
            };
            let is_same = |old: &Field, new: &crate::ir::Field| {
                new.named.name == old.name
                    && (new.ty.name(self.program) == old.ty
                        || (what != "outcome" && new.ty.present().name(self.program) == old.ty))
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
                _ if before.gives != gives.map(|ty| ty.name(self.program)) => {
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
