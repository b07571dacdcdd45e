//! `sum(x for x in set)` and its kin.

use super::Checker;
use super::sets::Loop;
use crate::diagnostic::Code;
use crate::ir::{Arithmetic, Builtin, Comparison, Constant, Expr, Set, Stmt, StmtKind, Type};
use crate::source::Span;
use crate::syntax::expression::{Ast, Call};
use crate::syntax::tree::Name;

pub const AGGREGATES: [&str; 11] = ["count", "sum", "any", "all", "list", "join", "mean", "min", "max", "best", "pick"];

pub fn pushed(list: &Expr, item: Expr) -> Expr {
    Expr::builtin(Builtin::Push, vec![list.clone(), item], list.ty.clone(), list.span)
}

impl Checker<'_> {
    /// `call` has one argument: the value for each item, or with no `for` the set itself.
    pub(super) fn aggregate(&mut self, call: &Call, argument: &Ast, hint: Option<&Type>, span: Span) -> Expr {
        let function = call.name.text.as_str();
        if function == "count" && call.source.is_none() {
            return self.size(argument, span);
        }
        let unnamed = Name::default();
        let (name, set) = call.source.as_ref().map_or((&unnamed, argument), |(name, set)| (name, set));
        let wants_only_best = function == "best" && call.first.is_none();
        let shape = Loop {
            name,
            set,
            filter: call.filter.as_ref(),
            order: call.order.as_ref(),
            first: call.first.as_ref(),
            wants_only_best,
        };
        let hint = match function {
            "list" => hint.and_then(|hint| hint.present().item()),
            "best" | "pick" | "min" | "max" => hint,
            _ => None,
        };
        let value = |this: &mut Self, item: Expr| {
            if call.source.is_some() { this.expr(argument, hint) } else { item.at(argument.span) }
        };

        match function {
            "list" => self.collect(&shape, span, value),
            "join" => {
                let texts = self.collect(&shape, span, |this, item| {
                    let value = value(this, item);
                    this.shown(value)
                });
                let separator = call
                    .separator
                    .as_ref()
                    .map_or(Expr::text("", span), |separator| self.expr_as(separator, &Type::Text));
                Expr::builtin(Builtin::Join, vec![texts, separator], Type::Text, span)
            }
            "pick" => {
                let list = self.collect(&shape, span, value);
                let ty = list.ty.item().cloned().unwrap_or_default().optional();
                self.rolled(&call.name, Builtin::Pick, vec![list], ty, span)
            }
            _ => self.reduce(function, &shape, span, value),
        }
    }

    fn size(&mut self, set: &Ast, span: Span) -> Expr {
        match self.set(set) {
            None => Expr::error(span),
            Some((Set::Tag(tag), _)) => Expr::builtin(Builtin::Count, vec![tag], Type::Int, span),
            Some((Set::Everyone, _)) => Expr::builtin(Builtin::Count, Vec::new(), Type::Int, span),
            Some((Set::List(list), _)) => Expr::builtin(Builtin::Length, vec![list], Type::Int, span),
            Some((Set::Range(first, last), _)) => {
                let gap = last.retyped(Type::Int).arithmetic(Arithmetic::Subtract, first.retyped(Type::Int));
                gap.arithmetic(Arithmetic::Add, Expr::int(1, span)).arithmetic(Arithmetic::Max, Expr::int(0, span))
            }
        }
    }

    fn reduce(
        &mut self,
        function: &str,
        shape: &Loop,
        span: Span,
        value: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let mut before = Vec::new();
        let (total, _) = self.temporary(Type::Unknown, span);
        let seen = (function == "mean").then(|| self.variable(Expr::number(0.0, span), &mut before));
        let mut start = Expr::error(span);
        let stop = StmtKind::Break.at(span);

        let statements = self.iterate(shape, |this, item| {
            let value = value(this, item);
            let value = match function {
                "count" if value.ty == Type::Bool => value.retyped(Type::Int),
                "count" => Expr::int(1, span),
                "sum" => this.numeric(value),
                "mean" => this.coerce(value, &Type::Number),
                "any" | "all" => this.coerce(value, &Type::Bool),
                "min" | "max" => this.ordered(value),
                _ => value,
            };
            start = match function {
                _ if value.ty == Type::Unknown => return Vec::new(),
                "count" | "sum" | "mean" => Expr::numeric(0, &value.ty, span),
                "any" | "all" => Expr::bool(function == "all", span),
                _ => Expr::none(value.ty.clone(), span),
            };
            let so_far = this.settle_type(total, start.ty.clone(), span);
            let mut body = Vec::new();
            match function {
                "any" => body.push(Stmt::when(value, vec![Stmt::assign(total, Expr::bool(true, span)), stop])),
                "all" => {
                    body.push(Stmt::when(value.negated(), vec![Stmt::assign(total, Expr::bool(false, span)), stop]))
                }
                "best" => body.extend([Stmt::assign(total, value.retyped(so_far.ty)), stop]),
                "min" | "max" => {
                    let value = this.hold(value, &mut body);
                    let comparison = if function == "min" { Comparison::Below } else { Comparison::Above };
                    let beats = value.clone().compare(comparison, so_far.clone().retyped(value.ty.clone()));
                    let keep = Stmt::assign(total, value.retyped(so_far.ty.clone()));
                    body.push(Stmt::when(Expr::any(vec![so_far.not_none().negated(), beats], span), vec![keep]));
                }
                _ => body.push(Stmt::assign(total, so_far.arithmetic(Arithmetic::Add, value))),
            }
            body.extend(seen.clone().map(|(seen, read_seen)| {
                Stmt::assign(seen, read_seen.arithmetic(Arithmetic::Add, Expr::number(1.0, span)))
            }));
            body
        });
        if start.ty == Type::Unknown {
            return start;
        }
        let mut result = self.settle_type(total, start.ty.clone(), span);
        before.push(Stmt::assign(total, start));
        before.extend(statements);
        if let Some((_, seen)) = seen {
            let mean = result.arithmetic(Arithmetic::Divide, seen.clone()).retyped(Type::Number.optional());
            result =
                seen.compare(Comparison::Above, Expr::number(0.0, span)).choose(mean, Expr::none(Type::Number, span));
        }
        result.after(before).at(span)
    }

    pub(super) fn rolled(
        &mut self,
        what: &Name,
        builtin: fn(crate::ir::SlotId) -> Builtin,
        operands: Vec<Expr>,
        ty: Type,
        span: Span,
    ) -> Expr {
        self.roll(what).map_or(Expr::error(span), |(slot, roller)| {
            Expr::builtin(builtin(slot), [roller, operands].concat(), ty, span)
        })
    }

    pub(super) fn chance(&mut self, what: &Name, argument: &Ast, span: Span) -> Expr {
        let probability = self.expr_as(argument, &Type::Number);
        if let Some(number) =
            probability.constant().and_then(Constant::number).filter(|number| !(0.0..=1.0).contains(number))
        {
            let diagnostic = self.diagnostics.add(
                Code::OutOfBounds,
                argument.span,
                format!("a chance runs from 0 to 1, but this is {number}"),
            );
            if (1.0..=100.0).contains(&number) {
                diagnostic
                    .help(format!("for {number}%, write `{}`", number / 100.0))
                    .guess((number / 100.0).to_string());
            }
        }
        self.rolled(what, Builtin::Chance, vec![probability], Type::Bool, span)
    }
}
