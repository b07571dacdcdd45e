//! The edits that could stop a save from loading. Whatever the kernel's loader refuses must be foreseen here.

use std::collections::{HashMap, HashSet};

use tagalong_wit::manifest::{Field, Item, StateKind};

use super::{Comparison, Successors};
use crate::diagnostic::{Code, nearest};
use crate::ir::{EnumId, Named, Purpose, Record, Slot, Type};
use crate::source::Span;

/// Deeper than any type that the compiler accepts, so only a manifest that lies reaches it.
const MOST_DEPTH: usize = 64;

/// What follows a table's name in the fact that remembers its rows.
const HAPPENED: &str = ".happened";

/// A kind of thing that saves hold by name.
struct Kind<'k> {
    /// As `retired` spells it.
    word: &'k str,
    /// What `retired` puts before a member's or field's name.
    owner: String,
    /// Where to report one that is gone.
    within: Span,
}

impl<'k> Kind<'k> {
    fn declared(word: &'k str) -> Self {
        Self { word, owner: String::new(), within: Span::default() }
    }
}

fn names(items: &[Item]) -> Vec<&str> {
    items.iter().map(|item| item.name.as_str()).collect()
}

/// Splits `T?` or `T...` into `T` and the suffix.
fn unwrapped(ty: &str) -> (&str, &str) {
    ["...", "?"].into_iter().find_map(|suffix| Some((ty.strip_suffix(suffix)?, suffix))).unwrap_or((ty, ""))
}

impl<'a> Comparison<'a> {
    pub(super) fn saves(&mut self) {
        let (old, program) = (self.old, self.program);
        if program.pack.name != old.name && !program.pack.was.contains(&old.name) {
            self.diagnostics
                .add(Code::BreaksSaves, program.pack.span, format!("old saves belong to the pack `{}`", old.name))
                .help(format!("if this is the same pack, add `was=\"{}\"`", old.name));
        }
        for (word, before, now) in [
            ("actor", &old.actors, &program.actors[..]),
            ("tag", &old.tags, program.tags()),
            ("unlock", &old.unlocks, &program[EnumId::UNLOCK].members),
        ] {
            self.find_all(&Kind::declared(word), &names(before), &now.iter().collect::<Vec<_>>());
        }
        self.thresholds();
        self.state("stat", StateKind::Stat, Purpose::Stat);
        self.state("fact", StateKind::Fact, Purpose::Fact);
        self.unrecorded_stories();
        self.timers();
        self.patches();
    }

    fn slots(&self, purpose: Purpose) -> (Vec<&'a Slot>, Vec<&'a Named>) {
        self.program.slots.iter().filter(|slot| slot.purpose == purpose).map(|slot| (slot, &slot.named)).unzip()
    }

    fn thresholds(&mut self) {
        let (before, (slots, among)) = (&self.old.thresholds, self.slots(Purpose::Threshold));
        let old_names: Vec<&str> = before.iter().map(|threshold| threshold.name.as_str()).collect();
        for (before, found) in before.iter().zip(self.find_all(&Kind::declared("threshold"), &old_names, &among)) {
            if let Some(now) = found.map(|index| slots[index]).filter(|now| now.per_actor != before.for_actors) {
                let was = if before.for_actors { "had a `for=`" } else { "had no `for=`" };
                self.changed_type("threshold", &before.name, was, now.named.span);
            }
        }
    }

    fn state(&mut self, word: &str, kind: StateKind, purpose: Purpose) {
        let before: Vec<_> = self.old.state.iter().filter(|state| state.kind == kind).collect();
        let old_names: Vec<&str> = before.iter().map(|state| state.name.as_str()).collect();
        let (slots, among) = self.slots(purpose);
        for (state, found) in before.into_iter().zip(self.find_all(&Kind::declared(word), &old_names, &among)) {
            let Some(slot) = found.map(|index| slots[index]) else { continue };
            let mut fits = state.keys.len() == slot.keys.len();
            if fits {
                // A misfit does not end the search, since `retired` excuses it but not a member lost elsewhere.
                for (old, new) in state.keys.iter().zip(&slot.keys).chain([(&state.ty, &slot.ty)]) {
                    fits &= self.holds(old, new, 0);
                }
            }
            if !fits {
                let keys =
                    if state.keys.is_empty() { String::new() } else { format!(" by `{}`", state.keys.join(", ")) };
                self.changed_type(word, &state.name, &format!("was `{}`{keys}", state.ty), slot.named.span);
            }
        }
    }

    /// A table that was played without its fact has left no trace of its rows in saves.
    fn unrecorded_stories(&mut self) {
        let old = self.old;
        for fact in self.slots(Purpose::Fact).1 {
            let names = || fact.was.iter().chain([&fact.name]);
            let mut tables = names().filter_map(|name| name.strip_suffix(HAPPENED));
            let played = tables.find(|table| old.members(&format!("{table}-trigger")).is_some());
            if let Some(table) =
                played.filter(|_| old.state.iter().all(|state| names().all(|name| *name != state.name)))
            {
                self.diagnostics
                    .add(
                        Code::UnrecordedStory,
                        self.place(fact.span),
                        format!("old saves do not say which rows of `{table}` have happened"),
                    )
                    .help(
                        "they load as if none had; a `patch` can `set \"happened(ROW)\" #true` from what they do hold",
                    );
            }
        }
    }

    fn timers(&mut self) {
        let (old, program) = (self.old, self.program);
        let tasks: Vec<&Record> = program.tasks.iter().map(|task| &program[task.params]).collect();
        let among: Vec<&Named> = tasks.iter().map(|task| &task.named).collect();
        let old_names: Vec<&str> = old.scheduled.iter().map(|task| task.name.as_str()).collect();
        for (before, found) in old.scheduled.iter().zip(self.find_all(&Kind::declared("event"), &old_names, &among)) {
            let Some(now) = found.map(|index| tasks[index]) else { continue };
            if !self.holds_fields(&before.fields, now, 0) {
                self.changed_type("event", &before.name, "may be scheduled with other parameters", now.named.span);
            }
        }
    }

    /// A patch may go without a word, unless a new one could be the same under another name.
    fn patches(&mut self) {
        let among: Vec<&Named> = self.program.patches.iter().map(|patch| &patch.named).collect();
        let (old_names, successors) = (names(&self.old.patches), Successors::among(&among));
        let kept: HashSet<usize> = old_names.iter().filter_map(|name| successors.of(name)).collect();
        if kept.len() < among.len() {
            self.find_all(&Kind::declared("patch"), &old_names, &among);
        }
    }

    fn is_retired(&self, word: &str, name: &str) -> bool {
        self.program.retired.contains(&format!("{word} {name}"))
    }

    /// Finds what each old name is now. Reports those that are lost, and any two that have become one.
    fn find_all(&mut self, kind: &Kind, old_names: &[&str], among: &[&'a Named]) -> Vec<Option<usize>> {
        let successors = Successors::among(among);
        let found: Vec<Option<usize>> = old_names.iter().map(|name| successors.of(name)).collect();
        let mut claimed: HashMap<usize, &str> = HashMap::new();
        for (name, index) in old_names.iter().zip(&found).filter_map(|(name, found)| Some((name, (*found)?))) {
            if let Some(other) = claimed.insert(index, name) {
                self.merged(kind.word, other, name, among[index]);
            }
        }
        let unclaimed = among.iter().enumerate().filter(|(index, _)| !claimed.contains_key(index));
        let new: Vec<&Named> = unclaimed.map(|(_, named)| *named).collect();
        for (name, _) in old_names.iter().zip(&found).filter(|(_, found)| found.is_none()) {
            self.lost(kind, name, &new);
        }
        found
    }

    fn merged(&mut self, word: &str, first: &str, second: &str, now: &Named) {
        let message = format!("old saves may hold both the {word} `{first}` and `{second}`, which are now one");
        self.diagnostics
            .add(Code::BreaksSaves, self.place(now.span), message)
            .help("rename one to something that old saves never held, and retire the other");
    }

    /// `new` are the things that it may have been renamed to.
    fn lost(&mut self, Kind { word, owner, within }: &Kind, name: &str, new: &[&Named]) {
        if self.is_retired(word, &format!("{owner}{name}")) {
            return;
        }
        if let Some(table) = name.strip_suffix(HAPPENED) {
            self.diagnostics
                .add(Code::BreaksSaves, self.place(*within), format!("old saves hold the fact `{name}`, which is gone"))
                .help(format!(
                    "keep `once=#true` on `{table}` or a `happened` of its rows, or give a renamed table `was=`; \
                     to drop it, write `retired fact {name}`"
                ));
            return;
        }
        if let Some((effect, part)) = name.split_once('.').filter(|_| owner.is_empty()) {
            // An effect's timers go with its stacks.
            if let Some((_, word)) = [("stacks", "effect"), ("reply", "barks")].into_iter().find(|(of, _)| *of == part)
            {
                self.diagnostics
                    .add(
                        Code::BreaksSaves,
                        self.place(*within),
                        format!("old saves may hold the {word} `{effect}`, which is gone"),
                    )
                    .help(format!(
                        "if it was renamed, add `was=\"{effect}\"`; to drop it, write `retired {word} {effect}`"
                    ));
            }
            return;
        }
        let new: Vec<&Named> = new.iter().copied().filter(|named| !named.name.contains('.')).collect();
        let near = nearest(name, new.iter().map(|named| named.name.as_str()));
        let likely = new.iter().find(|named| Some(named.name.as_str()) == near || new.len() == 1);
        let new_name = likely.map_or("NEW-NAME", |named| &named.name);
        let is_on_its_own_line = owner.is_empty() || ["-choice::", "-reason::"].iter().any(|end| owner.ends_with(end));
        let rename = if is_on_its_own_line {
            format!("add `was=\"{name}\"` to `{new_name}`")
        } else if owner.ends_with("-trigger::") {
            format!("add `{{ was {new_name} {name} }}`, or put `{name}` in the sheet's `was` column")
        } else {
            format!("add `{{ was {new_name} {name} }}`")
        };
        let span = self.place(likely.map_or(*within, |named| named.span));
        self.diagnostics
            .add(Code::BreaksSaves, span, format!("old saves may hold the {word} `{owner}{name}`, which is gone"))
            .help(format!("if it was renamed, {rename}; to drop it, write `retired {word} {owner}{name}`"));
    }

    fn changed_type(&mut self, word: &str, name: &str, was: &str, span: Span) {
        if !self.is_retired(word, name) {
            let help = format!("change it back, or write `retired {word} {name}` to drop what was saved");
            self.diagnostics.add(Code::BreaksSaves, span, format!("in old saves the {word} `{name}` {was}")).help(help);
        }
    }

    /// Whether `new` can hold every saved value of the old type. Lost members and fields are reported on the way.
    fn holds(&mut self, old: &'a str, new: &'a Type, depth: usize) -> bool {
        match (unwrapped(old), new) {
            _ if depth > MOST_DEPTH => false,
            ((inner, "?"), Type::Optional(new)) | ((inner, "..."), Type::List(new)) => {
                self.holds(inner, new, depth + 1)
            }
            (_, Type::Optional(new)) => self.holds(old, new, depth + 1),
            ((inner, "?"), _) => {
                self.holds(inner, new, depth + 1);
                false
            }
            ((old, ""), Type::Enum(id)) => {
                let Some(members) = self.old.members(old) else { return false };
                self.members(members, *id);
                true
            }
            ((old, ""), Type::Record(id)) => {
                let Some(record) = self.old.records.iter().find(|record| record.name == old) else { return false };
                self.holds_fields(&record.fields, &self.program[*id], depth + 1)
            }
            _ => old == new.name(&self.program.types) || (old == "int" && *new == Type::Number),
        }
    }

    fn members(&mut self, before: &'a [String], id: EnumId) {
        let now = &self.program[id];
        let kind = match id {
            EnumId::TAG | EnumId::ABILITY => Kind::declared("tag"),
            EnumId::UNLOCK => Kind::declared("unlock"),
            _ => Kind { word: "member", owner: format!("{}::", now.named.name), within: now.named.span },
        };
        let old_names: Vec<&str> = before.iter().map(String::as_str).collect();
        let found = self.find_all(&kind, &old_names, &now.members.iter().collect::<Vec<_>>());
        // Two stats of different old enums may have this one now.
        for (&name, index) in old_names.iter().zip(found).filter_map(|(name, found)| Some((name, found?))) {
            let other = *self.claimed_members.entry((id, index)).or_insert(name);
            if other != name {
                self.merged(kind.word, other, name, &now.members[index]);
            }
        }
    }

    fn holds_fields(&mut self, old: &'a [Field], new: &'a Record, depth: usize) -> bool {
        let kind = Kind { word: "field", owner: format!("{}.", new.named.name), within: new.named.span };
        let among: Vec<&Named> = new.fields.iter().map(|field| &field.named).collect();
        let found = self.find_all(&kind, &old.iter().map(|field| field.name.as_str()).collect::<Vec<_>>(), &among);
        let mut fits = true;
        for (index, field) in new.fields.iter().enumerate() {
            fits &= match found.iter().position(|&found| found == Some(index)) {
                Some(position) => self.holds(&old[position].ty, &field.ty, depth),
                None => self.has_default(&field.ty),
            };
        }
        fits
    }

    fn has_default(&self, ty: &Type) -> bool {
        match ty {
            Type::Enum(_) | Type::Actor => false,
            Type::Record(id) => self.program[*id].fields.iter().all(|field| self.has_default(&field.ty)),
            _ => true,
        }
    }
}
