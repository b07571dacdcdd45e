//! The name spaces, and what to say when a name is not in one.

use indexmap::IndexMap;

use super::Checker;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{EnumId, Expr, Field, FunctionId, Named, OutcomeId, Purpose, Slot, SlotId, TaskId, Type};
use crate::source::Span;
use crate::syntax::tree::{Entry, Name};

pub struct Namespace<T>(IndexMap<String, (T, Span)>);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T: Clone> Namespace<T> {
    /// Gives where the name is already declared, if it is.
    pub fn declare(&mut self, name: &str, span: Span, item: T) -> Option<Span> {
        let earlier = self.0.get(name).map(|(_, span)| *span);
        self.0.entry(name.into()).or_insert((item, span));
        earlier
    }

    pub fn get(&self, name: &str) -> Option<(T, Span)> {
        self.0.get(name).cloned()
    }

    pub fn item(&self, name: &str) -> Option<T> {
        self.get(name).map(|(item, _)| item)
    }

    pub fn names(&self, fits: impl Fn(&T) -> bool) -> Vec<String> {
        self.0.iter().filter(|(_, (item, _))| fits(item)).map(|(name, _)| name.clone()).collect()
    }
}

/// A name that stands alone in an expression.
#[derive(Clone, Copy)]
pub enum Global {
    Actor(usize),
    Fact(SlotId),
    Constant(usize),
    Callable(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Message {
    Task(TaskId),
    Outcome(OutcomeId),
    Decision { outcome: OutcomeId, callable: usize },
}

#[derive(Clone)]
pub struct Callable {
    pub keyword: &'static str,
    pub function: FunctionId,
    pub params: Vec<Field>,
}

impl Checker<'_> {
    /// Reports a name that is not among `candidates`, unless an earlier mistake explains that.
    pub(super) fn unknown(&mut self, what: &str, name: &Name, candidates: Vec<String>) -> Option<&mut Diagnostic> {
        if self.doubtful.contains(&name.text) {
            return None;
        }
        // Suggesting costs a pass over every name, which a flood of mistakes would repeat without end.
        let candidates = if self.diagnostics.len() < 200 { candidates } else { Vec::new() };
        let diagnostic =
            self.diagnostics.add(Code::UnknownName, name.span, format!("there is no {what} called `{}`", name.text));
        diagnostic.suggest(&name.text, candidates.iter().map(String::as_str));
        // `Gold` may be a name that is still to be declared, and not a slip for `gold`.
        if let Some(fix) = &mut diagnostic.fix {
            fix.is_certain = false;
        }
        if diagnostic.fix.is_none()
            && what.starts_with("tag")
            && tagalong_rules::LIBRARIES.iter().any(|(library, _)| *library == name.text)
        {
            diagnostic.help(format!("declare it with `tag {0}`, or see what `use {0}` offers", name.text));
        }
        Some(diagnostic)
    }

    pub(super) fn clash(&mut self, name: &str, span: Span, earlier: Option<Span>) {
        match earlier {
            None => {}
            Some(earlier) if earlier == Span::default() => {
                _ = self.diagnostics.add(
                    Code::Repeated,
                    span,
                    format!("`{name}` is built in, so it needs another name"),
                )
            }
            Some(earlier) => {
                _ = self
                    .diagnostics
                    .add(Code::Repeated, span, format!("`{name}` is declared twice"))
                    .label(earlier, "also here")
            }
        }
    }

    pub(super) fn declare_global(&mut self, name: &Name, global: Global) {
        let earlier = self.globals.declare(&name.text, name.span, global);
        self.clash(&name.text, name.span, earlier);
    }

    pub(super) fn declare_message(&mut self, name: &str, span: Span, message: Message) {
        let earlier = self.messages.declare(name, span, message);
        self.clash(name, span, earlier);
    }

    pub(super) fn global(&mut self, name: &Name) -> Option<Global> {
        let (global, declared) = self.globals.get(&name.text)?;
        self.outline.refer(name.span, declared);
        Some(global)
    }

    pub(super) fn stat(&mut self, name: &Name) -> Option<SlotId> {
        let Some((slot, declared)) = self.stats.get(&name.text) else {
            let is_fact = matches!(self.globals.item(&name.text), Some(Global::Fact(_)));
            let is_tag = self.member_index(EnumId::TAG, &name.text).is_some();
            if let Some(diagnostic) =
                self.unknown("stat", name, self.stats.names(|_| true)).filter(|_| is_fact || is_tag)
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
        self.outline.refer(name.span, declared);
        Some(slot)
    }

    pub(super) fn member_index(&self, of: EnumId, name: &str) -> Option<usize> {
        self.members.get(name)?.iter().find(|(id, _)| *id == of).map(|&(_, index)| index)
    }

    pub(super) fn member_names(&self, of: EnumId) -> Vec<String> {
        self.program[of].members.iter().map(|member| member.name.clone()).collect()
    }

    pub(super) fn member(&mut self, of: EnumId, name: &Name) -> Option<usize> {
        let Some(index) = self.member_index(of, &name.text) else {
            self.unknown(&self.program[of].named.name.clone(), name, self.member_names(of));
            return None;
        };
        self.outline.refer(name.span, self.program[of].members[index].span);
        Some(index)
    }

    pub(super) fn member_expr(&mut self, of: EnumId, name: &Name) -> Expr {
        self.member(of, name).map_or(Expr::error(name.span), |index| Expr::member(index, Type::Enum(of), name.span))
    }

    pub(super) fn tag_named(&mut self, entry: &Entry) -> Option<usize> {
        let name = self.word(entry)?;
        self.member(EnumId::TAG, &name)
    }

    pub(super) fn actor_named(&mut self, name: &Name) -> Option<usize> {
        if let Some(Global::Actor(id)) = self.global(name) {
            return Some(id);
        }
        self.unknown("actor", name, self.globals.names(|global| matches!(global, Global::Actor(_))));
        None
    }

    /// Finds an event, outcome, routine or decision that `fits`.
    pub(super) fn message<T>(
        &mut self,
        entry: &Entry,
        what: &str,
        fits: impl Fn(&Self, Message) -> Option<T>,
    ) -> Option<T> {
        let name = self.word(entry)?;
        let Some((message, declared)) = self.messages.get(&name.text) else {
            self.unknown(what, &name, self.messages.names(|&message| fits(self, message).is_some()));
            return None;
        };
        self.outline.refer(name.span, declared);
        let found = fits(self, message);
        if found.is_none() {
            let (is, verb) = match message {
                Message::Task(task) if self.program[task].kind == crate::ir::TaskKind::Routine => {
                    ("a routine", "`run` or `schedule`")
                }
                Message::Task(_) => ("an event", "`do` or `schedule`"),
                Message::Outcome(_) => ("an outcome", "`emit`"),
                Message::Decision { .. } => ("a decision", "`decide`"),
            };
            let message = format!("`{}` is {is}, which does not fit here", name.text);
            self.diagnostics
                .add(Code::WrongType, name.span, message)
                .label(declared, "declared here")
                .help(format!("rules reach {is} with {verb}"));
        }
        found
    }

    /// State that a rule needs but no designer declares.
    pub(super) fn bookkeeping(&mut self, named: Named, per_actor: bool, keys: Vec<Type>) -> SlotId {
        let key = (named.name.clone(), per_actor);
        let slot = || Slot::new(named, Purpose::Bookkeeping, per_actor, Type::Int, keys);
        *self.hidden_slots.entry(key).or_insert_with(|| self.program.add(slot()))
    }
}
