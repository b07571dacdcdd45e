//! Finds a declared name, or says why it is not there.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{EnumId, Field, OutcomeId, TaskId, TaskKind, Type};
use crate::resolve::{Global, Happening, StateId};
use crate::syntax::tree::{Entry, Name};
use crate::typed::Expr;

impl Checker<'_> {
    pub(super) fn global(&mut self, name: &Name) -> Option<Global> {
        let (global, declared) = self.names.globals.get(name)?;
        self.reader.outline.refer(name.span, declared);
        if let Global::Formula(id, _) = global {
            self.pack[id].is_read = true;
        }
        Some(global)
    }

    pub(super) fn stat(&mut self, name: &Name) -> Option<StateId> {
        let Some((state, declared)) = self.names.stats.get(name) else {
            let is_fact = matches!(self.names.globals.item(name), Some(Global::Fact(_)));
            let is_tag = self.names.member(EnumId::TAG, name).is_some();
            if let Some(diagnostic) =
                self.reader.unknown("stat", name, self.names.stats.names(|_| true)).filter(|_| is_fact || is_tag)
            {
                let kind = if is_fact {
                    "a fact: it belongs to the world, so it stands alone".into()
                } else {
                    format!("a tag: write `who has {}`", name.text)
                };
                diagnostic.help(format!("`{}` is {kind}", name.text));
            }
            return None;
        };
        self.reader.outline.refer(name.span, declared);
        Some(state)
    }

    pub(super) fn member_names(&self, of: EnumId) -> Vec<String> {
        self.pack.types[of].members.iter().map(|member| member.name.clone()).collect()
    }

    pub(super) fn member(&mut self, of: EnumId, name: &Name) -> Option<usize> {
        let Some(index) = self.names.member(of, name) else {
            self.reader.unknown(&self.pack.types[of].named.name.clone(), name, self.member_names(of));
            return None;
        };
        self.reader.outline.refer(name.span, self.pack.types[of].members[index].span);
        Some(index)
    }

    pub(super) fn member_expr(&mut self, of: EnumId, name: &Name) -> Expr {
        self.member(of, name).map_or(Expr::error(name.span), |index| Expr::member(index, Type::Enum(of), name.span))
    }

    pub(super) fn tag_named(&mut self, entry: &Entry) -> Option<usize> {
        let name = self.reader.word(entry)?;
        self.member(EnumId::TAG, &name)
    }

    pub(super) fn actor_named(&mut self, name: &Name) -> Option<usize> {
        if let Some(Global::Actor(id)) = self.global(name) {
            return Some(id);
        }
        self.reader.unknown("actor", name, self.names.globals.names(|global| matches!(global, Global::Actor(_))));
        None
    }

    pub(super) fn field_index(&mut self, fields: &[Field], name: &Name) -> Option<usize> {
        let index = self.names.meanings(name).find_map(|full| fields.iter().position(|field| field.named.name == full));
        match index {
            Some(index) => self.reader.outline.refer(name.span, fields[index].named.span),
            None => {
                self.reader.unknown("field", name, fields.iter().map(|field| field.named.name.clone()).collect());
            }
        }
        index
    }

    /// Finds an event, outcome, routine or decision that `fits`.
    pub(super) fn happening<T>(
        &mut self,
        name: &Name,
        what: &str,
        fits: impl Fn(&Self, Happening) -> Option<T>,
    ) -> Option<T> {
        let Some((happening, declared)) = self.names.happenings.get(name) else {
            let candidates = self.names.happenings.names(|&happening| fits(self, happening).is_some());
            self.reader.unknown(what, name, candidates);
            return None;
        };
        self.reader.outline.refer(name.span, declared);
        let found = fits(self, happening);
        if found.is_none() {
            let (is, verb) = match happening {
                Happening::Task(task) if self.pack[task].kind == TaskKind::Routine => {
                    ("a routine", "`run` or `schedule`")
                }
                Happening::Task(_) => ("an event", "`do` or `schedule`"),
                Happening::Outcome(_) => ("an outcome", "`emit`"),
                Happening::Decision(..) => ("a decision", "`decide`"),
            };
            self.report(Code::WrongType, name.span, format!("`{}` is {is}, which does not fit here", name.text))
                .label(declared, "declared here")
                .help(format!("rules reach {is} with {verb}"));
        }
        found
    }

    pub(super) fn task(&mut self, entry: &Entry, what: &str, kinds: &[TaskKind]) -> Option<TaskId> {
        let name = self.reader.word(entry)?;
        self.happening(&name, what, |this, happening| match happening {
            Happening::Task(task) if kinds.contains(&this.pack[task].kind) => Some(task),
            _ => None,
        })
    }

    pub(super) fn event_named(&mut self, entry: &Entry) -> Option<TaskId> {
        self.task(entry, "event", &[TaskKind::Event, TaskKind::Action])
    }

    /// Any outcome that a host can get, a decision's too.
    pub(super) fn report_named(&mut self, entry: &Entry) -> Option<OutcomeId> {
        let name = self.reader.word(entry)?;
        self.happening(&name, "outcome", |_, happening| match happening {
            Happening::Outcome(outcome) | Happening::Decision(_, outcome) => Some(outcome),
            Happening::Task(_) => None,
        })
    }

    pub(super) fn type_name(&self, ty: &Type) -> String {
        ty.name(&self.pack.types)
    }
}
