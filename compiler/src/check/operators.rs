//! The binary operators.

use super::Checker;
use super::frame::Rolls;
use super::thresholds::IN_A_CONDITION;
use crate::diagnostic::Code;
use crate::ir::{Arithmetic, Comparison, Expr, ExprKind, Set, Stmt, StmtKind, Type};
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind, Operator};

impl Checker<'_> {
    pub(super) fn binary(&mut self, operator: Operator, sides: &[Ast; 2], hint: Option<&Type>, span: Span) -> Expr {
        let [left, right] = sides;
        match operator {
            Operator::And | Operator::Or => {
                let mut conditions = Vec::new();
                self.scoped(|this| this.chain(operator, sides, &mut conditions));
                if operator == Operator::And { Expr::all(conditions, span) } else { Expr::any(conditions, span) }
            }
            Operator::Equal => self.comparison(Comparison::Equal, sides),
            Operator::Unequal => self.comparison(Comparison::Unequal, sides),
            Operator::Below => self.comparison(Comparison::Below, sides),
            Operator::AtMost => self.comparison(Comparison::AtMost, sides),
            Operator::Above => self.comparison(Comparison::Above, sides),
            Operator::AtLeast => self.comparison(Comparison::AtLeast, sides),
            Operator::In => self.membership(left, right, span),
            Operator::NotIn => self.membership(left, right, span).negated(),
            Operator::Has => {
                let operands = [self.expr_as(left, &Type::Actor), self.expr_as(right, &Type::TAG)];
                Expr::new(ExprKind::Has(operands.into()), Type::Bool, span)
            }
            Operator::Range => {
                self.fail(Code::BadExpression, span, "a range goes only after `in`; `list(a..b)` makes a list of it")
            }
            Operator::Fallback => self.fallback(left, right, hint),
            Operator::Plus => self.sum(Arithmetic::Add, sides, hint),
            Operator::Minus => self.sum(Arithmetic::Subtract, sides, hint),
            Operator::Times => self.sum(Arithmetic::Multiply, sides, hint),
            Operator::Divide => self.sum(Arithmetic::Divide, sides, None),
            Operator::Remainder => self.sum(Arithmetic::Remainder, sides, hint),
        }
        .at(span)
    }

    /// Each link of `a and b and c` is checked knowing how the ones before it came out.
    fn chain(&mut self, operator: Operator, sides: &[Ast; 2], conditions: &mut Vec<Expr>) {
        for side in sides {
            match &side.kind {
                AstKind::Binary(inner, sides) if *inner == operator => self.chain(operator, sides, conditions),
                _ => {
                    conditions.push(self.expr_as(side, &Type::Bool));
                    self.assume(side, operator == Operator::And);
                }
            }
        }
    }

    /// Whether this can only be an enum member, and so needs the other side's type.
    fn is_bare_member(&self, ast: &Ast) -> bool {
        ast.as_name()
            .is_some_and(|name| self.type_of_name(&name.text).is_none() && self.members.contains_key(&name.text))
    }

    fn both_sides(&mut self, [left, right]: &[Ast; 2]) -> (Expr, Expr) {
        let member_hint = |ty: &Type| match ty.present() {
            &Type::ABILITY => Some(Type::TAG),
            Type::Enum(_) | Type::List(_) | Type::Unknown | Type::Text => Some(ty.clone()),
            _ => None,
        };
        if self.is_bare_member(left) && !self.is_bare_member(right) {
            let right = self.expr(right, None);
            (self.expr(left, member_hint(&right.ty).as_ref()), right)
        } else {
            let left = self.expr(left, None);
            let right = self.expr(right, member_hint(&left.ty).as_ref());
            (left, right)
        }
    }

    fn comparison(&mut self, comparison: Comparison, sides: &[Ast; 2]) -> Expr {
        let (left, right) = self.both_sides(sides);
        let span = left.span;
        let (left, right) = if matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            (left, right)
        } else {
            (self.ordered(left), self.ordered(right))
        };
        match self.unify_pair(left, right) {
            // An unlock's progress is read off its comparisons, even one between constants.
            Some((left, right))
                if comparison == Comparison::AtLeast && matches!(self.frame.rolls, Rolls::Barred(IN_A_CONDITION)) =>
            {
                Expr { kind: ExprKind::Compare(comparison, [left, right].into()), ty: Type::Bool, span }
            }
            pair => pair.map_or(Expr::error(span), |(left, right)| left.compare(comparison, right)),
        }
    }

    /// Checks that a value can be compared with `<`.
    pub(super) fn ordered(&mut self, value: Expr) -> Expr {
        match value.ty.present() {
            Type::Int | Type::Number | Type::Enum(_) | Type::Unknown | Type::Nothing if value.ty.is_optional() => {
                self.might_be_none(&value);
                Expr::error(value.span)
            }
            Type::Int | Type::Number | Type::Enum(_) | Type::Unknown => value,
            ty => self.fail(
                Code::WrongType,
                value.span,
                format!("`{}` has no order: only numbers and enum members do", self.type_name(ty)),
            ),
        }
    }

    fn sum(&mut self, operation: Arithmetic, sides: &[Ast; 2], hint: Option<&Type>) -> Expr {
        let hint = hint.filter(|hint| hint.present().is_numeric());
        let [left, right] = sides.each_ref().map(|side| self.expr(side, hint));
        if left.ty == Type::Text || right.ty == Type::Text {
            return self.fail(
                Code::WrongType,
                left.span.to(right.span),
                "text is not added up; put values inside it, as in `'{a} and {b}'`",
            );
        }
        let (mut left, right) = (self.numeric(left), self.numeric(right));
        let span = left.span;
        if operation == Arithmetic::Divide {
            left = self.coerce(left, &Type::Number);
        }
        self.unify_pair(left, right).map_or(Expr::error(span), |(left, right)| left.arithmetic(operation, right))
    }

    fn fallback(&mut self, left: &Ast, right: &Ast, hint: Option<&Type>) -> Expr {
        let value = self.expr(left, hint);
        let own_hint = Some(value.ty.present().clone())
            .filter(|ty| matches!(ty, Type::Enum(_) | Type::List(_) | Type::Unknown | Type::Text));
        let fallback = self.expr(right, own_hint.as_ref().or(hint));
        let (span, ty) = (value.span, value.ty.clone());
        if *ty.present() == Type::Nothing {
            return fallback;
        }
        let mut before = Vec::new();
        let held = self.hold(value.retyped(ty.clone().optional()), &mut before);
        let branches = self.unify_pair(held.clone().retyped(ty.present().clone()), fallback);
        branches
            .map_or(Expr::error(span), |(present, fallback)| held.not_none().choose(present, fallback).after(before))
    }

    fn membership(&mut self, item: &Ast, among: &Ast, span: Span) -> Expr {
        let mut before = Vec::new();
        let is_set = |this: &Self, ast: &Ast| {
            ast.as_name().is_some_and(|name| this.type_of_name(&name.text).is_some_and(|ty| ty.item().is_some()))
                || matches!(ast.kind, AstKind::Binary(Operator::Range, _))
        };
        let choices = match &among.kind {
            AstKind::Group(choices)
                if choices.len() > 1
                    || (choices[0].as_name().is_some() && !is_set(self, &choices[0]))
                    || matches!(choices[0].kind, AstKind::Int(_) | AstKind::Member(..) | AstKind::Template(_)) =>
            {
                choices
            }
            AstKind::List(choices) => choices,
            _ => return self.set_membership(item, among, span),
        };
        let item = self.expr(item, None);
        let held = self.hold(item, &mut before);
        let hint = if held.ty == Type::ABILITY { Type::TAG } else { held.ty.clone() };
        let mut tests = Vec::new();
        for choice in choices {
            let choice = self.expr(choice, Some(&hint));
            tests.extend(
                self.unify_pair(held.clone(), choice).map(|(item, choice)| item.compare(Comparison::Equal, choice)),
            );
        }
        Expr::any(tests, span).after(before)
    }

    fn set_membership(&mut self, item: &Ast, among: &Ast, span: Span) -> Expr {
        let Some((set, ty)) = self.set(among) else { return Expr::error(span) };
        let item = self.expr(item, Some(&ty));
        let mut before = Vec::new();
        let test = match set {
            Set::Tag(tag) => Expr::new(ExprKind::Has([self.coerce(item, &Type::Actor), tag].into()), Type::Bool, span),
            Set::Range(first, last) => {
                let item = self.ordered(item);
                let held = self.hold(item, &mut before);
                let ends = [(first, Comparison::AtLeast), (last, Comparison::AtMost)];
                let tests = ends.into_iter().filter_map(|(end, side)| {
                    self.unify_pair(held.clone(), end).map(|(item, end)| item.compare(side, end))
                });
                Expr::all(tests.collect(), span)
            }
            set => {
                let held = self.hold(item, &mut before);
                let (found, read_found) = self.variable(Expr::bool(false, span), &mut before);
                let (candidate, read_candidate) = self.temporary(ty, among.span);
                let Some((candidate_value, held)) = self.unify_pair(read_candidate, held) else {
                    return Expr::error(span);
                };
                let stop = vec![Stmt::assign(found, Expr::bool(true, span)), StmtKind::Break.at(span)];
                before.push(
                    StmtKind::Each(
                        candidate,
                        set,
                        vec![Stmt::when(held.compare(Comparison::Equal, candidate_value), stop)],
                    )
                    .at(span),
                );
                read_found
            }
        };
        test.after(before)
    }
}
