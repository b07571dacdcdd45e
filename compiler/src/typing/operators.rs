//! The binary operators.

use super::Checker;
use super::scope::Rolls;
use super::watchers::IN_A_CONDITION;
use crate::diagnostic::Code;
use crate::model::{Arithmetic, Comparison, Type};
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind, Operator};
use crate::typed::{Asked, Expr, ExprKind, SetKind};

impl Checker<'_> {
    pub(super) fn binary(&mut self, operator: Operator, sides: &[Ast; 2], hint: Option<&Type>, span: Span) -> Expr {
        let [left, right] = sides;
        let test = |kind| Expr::new(kind, Type::Bool, span);
        match operator {
            Operator::And => test(ExprKind::And(self.links(operator, sides))),
            Operator::Or => test(ExprKind::Or(self.links(operator, sides))),
            Operator::Equal => self.comparison(Comparison::Equal, sides, span),
            Operator::Unequal => self.comparison(Comparison::Unequal, sides, span),
            Operator::Below => self.comparison(Comparison::Below, sides, span),
            Operator::AtMost => self.comparison(Comparison::AtMost, sides, span),
            Operator::Above => self.comparison(Comparison::Above, sides, span),
            Operator::AtLeast => self.comparison(Comparison::AtLeast, sides, span),
            Operator::In => self.membership(left, right, span),
            Operator::NotIn => test(ExprKind::Not(self.membership(left, right, span).into())),
            Operator::Has if self.names_an_effect(right) => self.ask_of_stacks(Asked::Any, left, right, span),
            Operator::Has => {
                test(ExprKind::Has([self.expr_as(left, &Type::Actor), self.expr_as(right, &Type::TAG)].into()))
            }
            Operator::NotHas => test(ExprKind::Not(self.binary(Operator::Has, sides, hint, span).into())),
            Operator::Range => {
                self.fail(Code::BadExpression, span, "a range goes only after `in`; `list(a..b)` makes a list of it")
            }
            Operator::Fallback => self.fallback(sides, hint, span),
            Operator::Plus => self.arithmetic(Arithmetic::Add, sides, hint, span),
            Operator::Minus => self.arithmetic(Arithmetic::Subtract, sides, hint, span),
            Operator::Times => self.arithmetic(Arithmetic::Multiply, sides, hint, span),
            Operator::Divide => self.arithmetic(Arithmetic::Divide, sides, None, span),
            Operator::Remainder => self.arithmetic(Arithmetic::Remainder, sides, hint, span),
        }
    }

    fn links(&mut self, operator: Operator, sides: &[Ast; 2]) -> Vec<Expr> {
        let mut links = Vec::new();
        self.scoped(|this| this.add_links(operator, sides, &mut links));
        links
    }

    /// Each link of `a and b and c` is checked knowing how the ones before it came out.
    fn add_links(&mut self, operator: Operator, sides: &[Ast; 2], links: &mut Vec<Expr>) {
        for side in sides {
            match &side.kind {
                AstKind::Binary(inner, sides) if *inner == operator => self.add_links(operator, sides, links),
                _ => {
                    let link = self.expr_as(side, &Type::Bool);
                    self.assume(side, &link, operator == Operator::And);
                    links.push(link);
                }
            }
        }
    }

    /// Whether this can only be an enum member, and so needs the other side's type.
    fn is_bare_member(&self, ast: &Ast) -> bool {
        ast.as_name().is_some_and(|name| {
            self.type_of_name(name).is_none() && !self.names.enums_with(name, &self.pack.types).is_empty()
        })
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

    fn comparison(&mut self, comparison: Comparison, sides: &[Ast; 2], span: Span) -> Expr {
        let (mut left, mut right) = self.both_sides(sides);
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            (left, right) = (self.ordered(left), self.ordered(right));
        }
        let Some(sides) = self.unify_pair(left, right) else { return Expr::error(span) };
        let kind = ExprKind::Compare(comparison, Box::new(sides.into()));
        // An unlock's progress is read off these comparisons, even one between constants.
        let may_be_a_goal = matches!(comparison, Comparison::AtLeast | Comparison::AtMost)
            && self.scope.rolls == Rolls::Barred(IN_A_CONDITION);
        if may_be_a_goal { Expr { kind, ty: Type::Bool, span } } else { Expr::new(kind, Type::Bool, span) }
    }

    /// `None` if the two have no type in common.
    fn compared(&mut self, item: &Expr, comparison: Comparison, other: Expr) -> Option<Expr> {
        let sides = self.unify_pair(item.clone(), other)?;
        Some(Expr::new(ExprKind::Compare(comparison, Box::new(sides.into())), Type::Bool, item.span))
    }

    /// Checks that a value can be compared with `<`.
    pub(super) fn ordered(&mut self, value: Expr) -> Expr {
        match value.ty.present() {
            Type::Int | Type::Number | Type::Enum(_) | Type::Unknown | Type::Nothing if value.ty.is_optional() => {
                self.might_be_none(&value);
                Expr::error(value.span)
            }
            Type::Int | Type::Number | Type::Enum(_) | Type::Unknown => value,
            ty => {
                let message = format!("`{}` has no order: only numbers and enum members do", self.type_name(ty));
                self.fail(Code::WrongType, value.span, message)
            }
        }
    }

    fn arithmetic(&mut self, operation: Arithmetic, sides: &[Ast; 2], hint: Option<&Type>, span: Span) -> Expr {
        let hint = hint.filter(|hint| hint.present().is_numeric());
        let [left, right] = sides.each_ref().map(|side| self.expr(side, hint));
        if left.ty == Type::Text || right.ty == Type::Text {
            let message = "text is not added up; put values inside it, as in `'{a} and {b}'`";
            return self.fail(Code::WrongType, left.span.to(right.span), message);
        }
        let (mut left, right) = (self.numeric(left), self.numeric(right));
        if operation == Arithmetic::Divide {
            left = self.coerce(left, &Type::Number);
        }
        let Some((left, right)) = self.unify_pair(left, right) else { return Expr::error(span) };
        let ty = left.ty.clone();
        Expr::new(ExprKind::Arithmetic(operation, [left, right].into()), ty, span)
    }

    fn fallback(&mut self, [left, right]: &[Ast; 2], hint: Option<&Type>, span: Span) -> Expr {
        let value = self.expr(left, hint);
        let present = value.ty.present().clone();
        let gives_a_hint = matches!(present, Type::Enum(_) | Type::List(_) | Type::Unknown | Type::Text);
        let fallback = self.expr(right, if gives_a_hint { Some(&present) } else { hint });
        if present == Type::Nothing {
            return fallback.at(span);
        }
        let if_present = self.variable(present).read(value.span);
        let Some((_, fallback)) = self.unify_pair(if_present, fallback) else { return Expr::error(span) };
        let ty = fallback.ty.clone();
        Expr::new(ExprKind::Fallback([value, fallback].into()), ty, span)
    }

    fn membership(&mut self, item: &Ast, among: &Ast, span: Span) -> Expr {
        let choices = match &among.kind {
            AstKind::Group(choices) if choices.len() > 1 || self.is_one_value(&choices[0]) => choices,
            AstKind::List(choices) => choices,
            _ => return self.set_membership(item, among, span),
        };
        let item = self.expr(item, None);
        self.tested(item, span, |this, item| {
            let hint = if item.ty == Type::ABILITY { Type::TAG } else { item.ty.clone() };
            let mut tests = Vec::new();
            for choice in choices {
                let choice = this.expr(choice, Some(&hint));
                tests.extend(this.compared(item, Comparison::Equal, choice));
            }
            ExprKind::Or(tests)
        })
    }

    /// In `x in (y)`, `y` may be the only choice, or a set in brackets.
    fn is_one_value(&self, ast: &Ast) -> bool {
        match ast.as_name() {
            Some(name) => self.type_of_name(name).is_none_or(|ty| ty.item().is_none()),
            None => matches!(ast.kind, AstKind::Int(_) | AstKind::Member(..) | AstKind::Template(_)),
        }
    }

    /// Builds a test that reads one value several times.
    fn tested(&mut self, item: Expr, span: Span, test: impl FnOnce(&mut Self, &Expr) -> ExprKind) -> Expr {
        if item.constant().is_some() && !item.ty.is_optional() {
            return Expr::new(test(self, &item), Type::Bool, span);
        }
        let variable = self.variable(item.ty.clone());
        let test = Expr::new(test(self, &variable.read(item.span)), Type::Bool, span);
        Expr::new(ExprKind::Tested([item, test].into(), variable), Type::Bool, span)
    }

    fn set_membership(&mut self, item: &Ast, among: &Ast, span: Span) -> Expr {
        let Some(set) = self.set(among) else { return Expr::error(span) };
        let item = self.expr(item, Some(&set.item));
        match set.kind {
            SetKind::Tag(tag) => {
                Expr::new(ExprKind::Has([self.coerce(item, &Type::Actor), tag].into()), Type::Bool, span)
            }
            SetKind::Range(first, last) => {
                let item = self.ordered(item);
                self.tested(item, span, |this, item| {
                    let ends = [
                        this.compared(item, Comparison::AtLeast, first),
                        this.compared(item, Comparison::AtMost, last),
                    ];
                    ExprKind::And(ends.into_iter().flatten().collect())
                })
            }
            SetKind::Everyone | SetKind::List(_) | SetKind::Keys(..) => {
                let candidate = self.variable(set.item.clone()).read(set.span);
                let Some((_, item)) = self.unify_pair(candidate, item) else { return Expr::error(span) };
                Expr::new(ExprKind::Member(item.into(), set.into()), Type::Bool, span)
            }
        }
    }
}
