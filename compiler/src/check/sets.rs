//! Sets, and the loop behind `each` and every `for`.

use super::Checker;
use super::aggregates::pushed;
use super::names::Global;
use crate::diagnostic::Code;
use crate::ir::{Arithmetic, Builtin, Comparison, EnumId, Expr, Local, Set, SlotId, Stmt, StmtKind, Type};
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind, Operator};
use crate::syntax::tree::Name;

/// `NAME in SET where FILTER by ORDER first N`.
pub struct Loop<'t> {
    pub name: &'t Name,
    pub set: &'t Ast,
    pub filter: Option<&'t Ast>,
    pub order: Option<&'t Ast>,
    pub first: Option<&'t Ast>,
    /// Only the highest scorer matters, so nothing need be sorted.
    pub wants_only_best: bool,
}

impl<'t> Loop<'t> {
    pub fn over(name: &'t Name, set: &'t Ast) -> Self {
        Self { name, set, filter: None, order: None, first: None, wants_only_best: false }
    }
}

impl Checker<'_> {
    /// Gives a set and the type of its items.
    pub(super) fn set(&mut self, ast: &Ast) -> Option<(Set, Type)> {
        let span = ast.span;
        match &ast.bare().kind {
            AstKind::Binary(Operator::Range, ends) => {
                let first = self.expr(&ends[0], None);
                let ty = if matches!(first.ty, Type::Enum(_)) { first.ty.clone() } else { Type::Int };
                return Some((Set::Range(self.coerce(first, &ty), self.expr_as(&ends[1], &ty)), ty));
            }
            AstKind::Name(name) if !self.binding(&name.text).is_some_and(|binding| is_set_type(&binding.value.ty)) => {
                if let Some(set) = self.named_set(name) {
                    return set;
                }
            }
            AstKind::Field(owner, name) => {
                let owner_may_be_actor = owner
                    .as_name()
                    .and_then(|name| self.type_of_name(&name.text))
                    .is_none_or(|ty| !matches!(ty, Type::Record(_)));
                if let Some(slot) = self
                    .stats
                    .item(&name.text)
                    .filter(|&slot| owner_may_be_actor && !self.program[slot].keys.is_empty())
                {
                    let owner = self.expr_as(owner, &Type::Actor);
                    self.stat(name);
                    return self.first_keys(slot, Some(owner), span);
                }
            }
            _ => {}
        }
        let value = self.expr(ast, None);
        match value.ty.clone() {
            Type::List(item) => {
                Some((Set::List(value), if *item == Type::Nothing { Type::Int } else { (*item).clone() }))
            }
            Type::TAG | Type::ABILITY => Some((Set::Tag(self.coerce(value, &Type::TAG)), Type::Actor)),
            Type::Unknown => None,
            ty if is_set_type(&ty) => {
                self.might_be_none(&value);
                None
            }
            ty => {
                let help = "a set is a tag, an enum, a list, a range such as `1..8`, `actors`, or a stat keyed by `actor` or `int`";
                self.diagnostics
                    .add(Code::WrongType, span, format!("this is `{}`, not a set", self.type_name(&ty)))
                    .help(help);
                None
            }
        }
    }

    /// `None` if the name is better read as an expression.
    fn named_set(&mut self, name: &Name) -> Option<Option<(Set, Type)>> {
        let (span, global) = (name.span, self.globals.item(&name.text));
        if self.member_index(EnumId::TAG, &name.text).is_some() {
            return Some(Some((Set::Tag(self.member_expr(EnumId::TAG, name)), Type::Actor)));
        }
        if let Some((ty @ Type::Enum(id), declared)) = self.types.get(&name.text) {
            self.outline.refer(span, declared);
            let last = Expr::int(self.program[id].members.len() as i64 - 1, span).retyped(ty.clone());
            return Some(Some((Set::Range(Expr::member(0, ty.clone(), span), last), ty)));
        }
        match global {
            Some(Global::Fact(slot)) if !self.program[slot].keys.is_empty() => {
                self.global(name);
                Some(self.first_keys(slot, None, span))
            }
            None if name.text == "actors" => Some(Some((Set::Everyone, Type::Actor))),
            None if self.binding(&name.text).is_none() && self.stats.get(&name.text).is_none() => {
                let mut candidates = self.member_names(EnumId::TAG);
                candidates.extend(
                    self.types.names(|ty| matches!(ty, Type::Enum(_))).into_iter().chain(self.globals.names(|_| true)),
                );
                candidates.extend(self.frame.scope.iter().map(|binding| binding.name.clone()).chain(["actors".into()]));
                self.unknown("tag, enum or list", name, candidates);
                Some(None)
            }
            _ => None,
        }
    }

    fn first_keys(&mut self, slot: SlotId, owner: Option<Expr>, span: Span) -> Option<(Set, Type)> {
        let key = self.program[slot].keys[0].clone();
        if !self.program[slot].is_sparse() {
            let message =
                format!("`{}` has an entry for every `{}`", self.program[slot].named.name, self.type_name(&key));
            let help = format!("range over `{}` instead", self.type_name(&key));
            self.diagnostics.add(Code::WrongType, span, message).help(help);
            return None;
        }
        Some((
            Set::List(Expr::builtin(Builtin::FirstKeys(slot), owner.into_iter().collect(), key.clone().list(), span)),
            key,
        ))
    }

    /// Builds a loop around `body`, which is given the item, and whose `Break` ends it.
    pub(super) fn iterate(&mut self, shape: &Loop, body: impl FnOnce(&mut Self, Expr) -> Vec<Stmt>) -> Vec<Stmt> {
        let span = shape.set.span;
        let (mut set, ty) = self.set(shape.set).unwrap_or((Set::Everyone, Type::Unknown));
        let mut before = Vec::new();
        let first = shape.first.map(|first| self.expr_as(first, &Type::Int));
        // Either may roll or fail, so they are worked out in the order written.
        if first.as_ref().is_some_and(|first| first.constant().is_none()) {
            let mut hold = |value| self.hold(value, &mut before);
            set = match set {
                Set::Tag(tag) => Set::Tag(hold(tag)),
                Set::List(list) => Set::List(hold(list)),
                Set::Range(low, high) => Set::Range(hold(low), hold(high)),
                Set::Everyone => Set::Everyone,
            };
        }
        let allowance = first.map(|first| self.variable(first, &mut before));
        let (item, read_item) = self.temporary(ty.clone(), shape.name.span);

        let (filter, score, mut body) = self.scoped(|this| {
            this.bind(shape.name, read_item.clone());
            this.frame.rollers.extend((ty == Type::Actor).then(|| read_item.clone()));
            let filter = shape.filter.map(|filter| this.expr_as(filter, &Type::Bool));
            shape.filter.iter().for_each(|filter| this.assume(filter, true));
            let score = shape.order.map(|order| this.score(order));
            let narrowed = this.binding(&shape.name.text).map_or(read_item.clone(), |binding| binding.value.clone());
            (filter, score, body(this, narrowed))
        });
        let mut before_filter = Vec::new();
        if let Some((left, read_left)) = allowance {
            let is_spent = read_left.clone().compare(Comparison::AtMost, Expr::int(0, span));
            let spend = Stmt::assign(left, read_left.arithmetic(Arithmetic::Subtract, Expr::int(1, span)));
            let stop = Stmt::when(is_spent, vec![StmtKind::Break.at(span)]);
            let untested = if score.is_none() { &mut before_filter } else { &mut body };
            untested.insert(0, stop.clone());
            body.extend([spend, stop]);
        }
        let filtered = |body| filter.into_iter().fold(body, |body, filter| vec![Stmt::when(filter, body)]);
        match score {
            None => before.push(StmtKind::Each(item, set, [before_filter, filtered(body)].concat()).at(span)),
            Some(score) if shape.wants_only_best => {
                let (consider, winner) = self.keep_best(read_item, score, &mut before);
                before.push(StmtKind::Each(item, set, filtered(consider)).at(span));
                before.push(winner(item, body));
            }
            Some(score) => {
                let (items, read_items) = self.variable(Expr::empty_list(ty, span), &mut before);
                let (scores, read_scores) = self.variable(Expr::empty_list(Type::Number, span), &mut before);
                let collect = vec![
                    Stmt::assign(scores, pushed(&read_scores, score)),
                    Stmt::assign(items, pushed(&read_items, read_item)),
                ];
                before.push(StmtKind::Each(item, set, filtered(collect)).at(span));
                let ranked = Expr::builtin(Builtin::Rank, vec![read_items.clone(), read_scores], read_items.ty, span);
                before.push(StmtKind::Each(item, Set::List(ranked), body).at(span));
            }
        }
        before
    }

    fn score(&mut self, order: &Ast) -> Expr {
        let score = self.expr(order, None);
        let score = if score.ty == Type::Bool { score } else { self.ordered(score) };
        let score = if matches!(score.ty, Type::Enum(_) | Type::Bool) { score.retyped(Type::Int) } else { score };
        self.coerce(score, &Type::Number)
    }

    /// Gives the statements that weigh one item, and a way to run a body once on the winner.
    fn keep_best(
        &mut self,
        item: Expr,
        score: Expr,
        before: &mut Vec<Stmt>,
    ) -> (Vec<Stmt>, impl FnOnce(Local, Vec<Stmt>) -> Stmt + use<>) {
        let span = score.span;
        let (found, read_found) = self.variable(Expr::int(0, span), before);
        let (best, read_best) = self.temporary(item.ty.clone(), span);
        let (highest, read_highest) = self.temporary(Type::Number, span);
        let (turn, _) = self.temporary(Type::Int, span);
        let mut consider = Vec::new();
        let score = self.hold(score, &mut consider);
        let is_first = read_found.clone().compare(Comparison::Equal, Expr::int(0, span));
        let is_better = Expr::any(vec![is_first, score.clone().compare(Comparison::Above, read_highest)], span);
        consider.push(Stmt::when(
            is_better,
            vec![Stmt::assign(found, Expr::int(1, span)), Stmt::assign(highest, score), Stmt::assign(best, item)],
        ));
        // A loop of one turn or none, so that the body may `Break`.
        let winner = move |item, body| {
            let body = [vec![Stmt::assign(item, read_best)], body].concat();
            StmtKind::Each(turn, Set::Range(Expr::int(1, span), read_found), body).at(span)
        };
        (consider, winner)
    }

    /// Puts a loop's items in a list.
    pub(super) fn collect(&mut self, shape: &Loop, span: Span, item: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        let (list, _) = self.temporary(Type::Unknown, span);
        let mut read_list = Expr::error(span);
        let statements = self.iterate(shape, |this, current| {
            let value = item(this, current);
            read_list = this.settle_type(list, value.ty.clone().list(), span);
            vec![Stmt::assign(list, pushed(&read_list, value))]
        });
        let empty = Expr::empty_list(read_list.ty.item().cloned().unwrap_or_default(), span);
        read_list.after([vec![Stmt::assign(list, empty)], statements].concat())
    }

    /// Gives a local its type once that is known.
    pub(super) fn settle_type(&mut self, local: Local, ty: Type, span: Span) -> Expr {
        self.frame.locals[local.0] = ty.clone();
        Expr::new(crate::ir::ExprKind::Local(local), ty, span)
    }
}

fn is_set_type(ty: &Type) -> bool {
    matches!(ty.present(), Type::List(_) | &Type::TAG | &Type::ABILITY | Type::Unknown)
}
