//! Sets, and the loop behind `each` and every `for`.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Constant, EnumId, Type};
use crate::resolve::{Global, StateId};
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind, Operator};
use crate::syntax::tree::{Entry, Name};
use crate::typed::{Expr, Loop, Set, SetKind};

/// `NAME in SET where FILTER by ORDER first N`.
pub struct LoopText<'t> {
    pub name: &'t Name,
    pub set: &'t Ast,
    pub filter: Option<&'t Ast>,
    pub order: Option<&'t Ast>,
    pub first: Option<&'t Ast>,
}

impl<'t> LoopText<'t> {
    pub fn new(name: &'t Name, set: &'t Ast, filter: Option<&'t Ast>) -> Self {
        Self { name, set, filter, order: None, first: None }
    }
}

/// What a bare name means where a set is wanted.
enum NamedSet {
    Set(Set),
    Reported,
    /// It is better read as an expression.
    Value,
}

impl Checker<'_> {
    pub(super) fn set(&mut self, ast: &Ast) -> Option<Set> {
        let span = ast.span;
        match &ast.bare().kind {
            AstKind::Binary(Operator::Range, ends) => {
                let first = self.expr(&ends[0], None);
                let item = if matches!(first.ty, Type::Enum(_)) { first.ty.clone() } else { Type::Int };
                let kind = SetKind::Range(self.coerce(first, &item), self.expr_as(&ends[1], &item));
                return Some(Set { kind, item, span });
            }
            AstKind::Name(name) if !self.binding(name).is_some_and(|binding| is_set_type(&binding.value.ty)) => {
                match self.named_set(name) {
                    NamedSet::Set(set) => return Some(Set { span, ..set }),
                    NamedSet::Reported => return None,
                    NamedSet::Value => {}
                }
            }
            AstKind::Field(owner, name) => {
                let owner_type = owner.as_name().and_then(|name| self.type_of_name(name));
                let keyed = self.names.stats.item(name).filter(|&state| !self.pack[state].keys.is_empty());
                if let Some(state) = keyed.filter(|_| !matches!(owner_type, Some(Type::Record(_)))) {
                    let owner = self.expr_as(owner, &Type::Actor);
                    self.stat(name);
                    return self.first_keys(state, Some(owner), span);
                }
            }
            _ => {}
        }
        let value = self.expr(ast, None);
        self.value_as_set(value, span)
    }

    fn value_as_set(&mut self, value: Expr, span: Span) -> Option<Set> {
        match value.ty.clone() {
            Type::List(item) => {
                let item = if *item == Type::Nothing { Type::Int } else { (*item).clone() };
                return Some(Set { kind: SetKind::List(value), item, span });
            }
            Type::TAG | Type::ABILITY => return Some(Set::of_tag(self.coerce(value, &Type::TAG))),
            Type::Unknown => {}
            ty if is_set_type(&ty) => self.might_be_none(&value),
            ty => {
                self.report(Code::WrongType, span, format!("this is `{}`, not a set", self.type_name(&ty))).help(
                    "a set is a tag, an enum, a list, a range such as `1..8`, `actors`, or a stat keyed by `actor` or `int`",
                );
            }
        }
        None
    }

    fn named_set(&mut self, name: &Name) -> NamedSet {
        let span = name.span;
        if self.names.member(EnumId::TAG, name).is_some() {
            return NamedSet::Set(Set::of_tag(self.member_expr(EnumId::TAG, name)));
        }
        if let Some((item @ Type::Enum(id), declared)) = self.names.types.get(name) {
            self.reader.outline.refer(span, declared);
            let last = Expr::of(Constant::Int(self.pack.types[id].members.len() as i64 - 1), item.clone(), span);
            return NamedSet::Set(Set { kind: SetKind::Range(Expr::member(0, item.clone(), span), last), item, span });
        }
        match self.names.globals.item(name) {
            Some(Global::Fact(state)) if !self.pack[state].keys.is_empty() => {
                self.global(name);
                self.first_keys(state, None, span).map_or(NamedSet::Reported, NamedSet::Set)
            }
            None if name.text == "actors" => NamedSet::Set(Set { kind: SetKind::Everyone, item: Type::Actor, span }),
            None if self.binding(name).is_none() && !self.names.stats.has(name) => {
                let mut candidates = self.member_names(EnumId::TAG);
                candidates.extend(self.names.types.names(|ty| matches!(ty, Type::Enum(_))));
                candidates.extend(self.names.globals.names(|_| true));
                candidates.extend(self.scope.bindings.iter().map(|binding| binding.name.clone()));
                candidates.push("actors".into());
                self.reader.unknown("tag, enum or list", name, candidates);
                NamedSet::Reported
            }
            _ => NamedSet::Value,
        }
    }

    fn first_keys(&mut self, state: StateId, owner: Option<Expr>, span: Span) -> Option<Set> {
        let item = self.pack[state].keys[0].clone();
        if !self.pack[state].is_sparse() {
            let key = self.type_name(&item);
            let message = format!("`{}` has an entry for every `{key}`", self.pack[state].named.name);
            self.report(Code::WrongType, span, message).help(format!("range over `{key}` instead"));
            return None;
        }
        Some(Set { kind: SetKind::Keys(state, owner), item, span })
    }

    /// Checks a loop, and then `body` with its item in scope.
    pub(super) fn iterate<T>(&mut self, text: &LoopText, body: impl FnOnce(&mut Self, Expr) -> T) -> (Loop, T) {
        let span = text.set.span;
        let set =
            self.set(text.set).unwrap_or(Set { kind: SetKind::List(Expr::error(span)), item: Type::Unknown, span });
        let first = text.first.map(|first| self.expr_as(first, &Type::Int));
        self.scoped(|this| {
            let item = this.bind_new(text.name, set.item.clone());
            let filter = text.filter.map(|filter| this.holding(filter));
            let order = text.order.map(|order| this.expr(order, None));
            let order = order.map(|order| if order.ty == Type::Bool { order } else { this.ordered(order) });
            let narrowed = this.binding(text.name).map_or(item.read(span), |binding| binding.value.clone());
            (Loop { item, set, filter, order, first }, body(this, narrowed))
        })
    }

    /// The loop of an `each=` and an `in=`.
    pub(super) fn iterate_entries<T>(
        &mut self,
        [name, set]: [&Entry; 2],
        filter: Option<&Entry>,
        body: impl FnOnce(&mut Self, &Name) -> T,
    ) -> Option<(Loop, T)> {
        let (name, set) = (self.reader.new_name(name)?, self.parse(set));
        let filter = filter.map(|filter| self.parse(filter));
        Some(self.iterate(&LoopText::new(&name, &set, filter.as_ref()), |this, _| body(this, &name)))
    }
}

fn is_set_type(ty: &Type) -> bool {
    matches!(ty.present(), Type::List(_) | &Type::TAG | &Type::ABILITY | Type::Unknown)
}
