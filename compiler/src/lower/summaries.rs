//! `sum(x for x in set)` and its kin.

use super::Lowerer;
use super::frame::Cell;
use super::loops::Wanted;
use crate::ir::{Builtin, Expr, Stmt, StmtKind};
use crate::model::{Arithmetic, Comparison, Type};
use crate::schema::Aggregate;
use crate::source::Span;
use crate::typed::{self, Summary};

fn add_to(total: &Cell, amount: Expr) -> Stmt {
    total.set(total.get().arithmetic(Arithmetic::Add, amount))
}

impl Lowerer<'_> {
    pub(super) fn summary(&mut self, summary: &Summary, ty: &Type, span: Span) -> Expr {
        let (stop, none) = (StmtKind::Break.at(span), Expr::none(ty.clone(), span));
        match summary.aggregate {
            Aggregate::List => self.collect(&summary.over, &summary.value, span),
            Aggregate::Join => {
                let texts = self.collect(&summary.over, &summary.value, span);
                let separator =
                    summary.separator.as_ref().map_or(Expr::text("", span), |separator| self.expr(separator));
                Expr::builtin(Builtin::Join, vec![texts, separator], Type::Text, span)
            }
            Aggregate::Pick if let Some(weight) = &summary.weight => self.weighted_pick(summary, weight, ty, span),
            Aggregate::Pick => {
                let list = self.collect(&summary.over, &summary.value, span);
                self.rolled(Builtin::Pick, vec![list], ty.clone(), span)
            }
            Aggregate::Count | Aggregate::Sum => self.reduce(summary, Expr::numeric(0, ty, span), |_, total, value| {
                vec![add_to(total, value.retyped(ty.clone()))]
            }),
            Aggregate::Any => self.reduce(summary, Expr::bool(false, span), |_, found, value| {
                vec![Stmt::when(value, vec![found.set(Expr::bool(true, span)), stop])]
            }),
            Aggregate::All => self.reduce(summary, Expr::bool(true, span), |_, holds, value| {
                vec![Stmt::when(value.negated(), vec![holds.set(Expr::bool(false, span)), stop])]
            }),
            Aggregate::Best => {
                self.reduce(summary, none, |_, best, value| vec![best.set(value.retyped(ty.clone())), stop])
            }
            Aggregate::Min => {
                self.reduce(summary, none, |this, least, value| this.keep_if(Comparison::Below, least, value))
            }
            Aggregate::Max => {
                self.reduce(summary, none, |this, most, value| this.keep_if(Comparison::Above, most, value))
            }
            Aggregate::Mean => self.mean(summary, span),
        }
    }

    fn weighted_pick(&mut self, summary: &Summary, weight: &typed::Expr, ty: &Type, span: Span) -> Expr {
        let mut body = Vec::new();
        let [values, weights] =
            [summary.value.ty.clone(), Type::Number].map(|item| self.cell(Expr::empty_list(item, span), &mut body));
        body.extend(self.iterate(&summary.over, Wanted::All, |this, _| {
            let mut turn = Vec::new();
            let weight = this.held(weight, &mut turn);
            let enter = vec![values.push(this.expr(&summary.value)), weights.push(weight.clone())];
            turn.push(Stmt::when(weight.compare(Comparison::Above, Expr::number(0.0, span)), enter));
            turn
        }));
        self.rolled(Builtin::PickWeighted, vec![values.get(), weights.get()], ty.clone(), span).after(body)
    }

    /// Runs `step` on a running result and each value.
    fn reduce(
        &mut self,
        summary: &Summary,
        start: Expr,
        step: impl FnOnce(&mut Self, &Cell, Expr) -> Vec<Stmt>,
    ) -> Expr {
        let mut body = Vec::new();
        let result = self.cell(start, &mut body);
        let wanted = if summary.aggregate == Aggregate::Best { Wanted::OnlyTheBest } else { Wanted::All };
        body.extend(self.iterate(&summary.over, wanted, |this, _| {
            let value = this.expr(&summary.value);
            step(this, &result, value)
        }));
        result.get().after(body)
    }

    fn keep_if(&mut self, comparison: Comparison, kept: &Cell, value: Expr) -> Vec<Stmt> {
        let mut body = Vec::new();
        let (value, so_far) = (self.hold(value, &mut body), kept.get());
        let beats = value.clone().compare(comparison, so_far.clone().retyped(value.ty.clone()));
        let (span, keep) = (so_far.span, kept.set(value.retyped(so_far.ty.clone())));
        body.push(Stmt::when(Expr::any(vec![so_far.not_none().negated(), beats], span), vec![keep]));
        body
    }

    fn mean(&mut self, summary: &Summary, span: Span) -> Expr {
        let (zero, mut body) = (Expr::number(0.0, span), Vec::new());
        let [seen, total] = [(); 2].map(|()| self.cell(zero.clone(), &mut body));
        body.extend(self.iterate(&summary.over, Wanted::All, |this, _| {
            vec![add_to(&total, this.expr(&summary.value)), add_to(&seen, Expr::number(1.0, span))]
        }));
        let mean = total.get().arithmetic(Arithmetic::Divide, seen.get()).retyped(Type::Number.optional());
        seen.get().compare(Comparison::Above, zero).choose(mean, Expr::none(Type::Number, span)).after(body)
    }
}
