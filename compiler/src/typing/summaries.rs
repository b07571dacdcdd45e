//! `sum(x for x in set)` and its kin.

use super::Checker;
use super::sets::LoopText;
use crate::model::Type;
use crate::schema::{Aggregate, Effect};
use crate::source::Span;
use crate::syntax::expression::{Ast, Call};
use crate::syntax::tree::Name;
use crate::typed::{Expr, ExprKind, Summary};

impl Checker<'_> {
    /// `argument` is the value for each item, or with no `for` the set itself.
    pub(super) fn summary(
        &mut self,
        aggregate: Aggregate,
        call: &Call,
        argument: &Ast,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        if aggregate == Aggregate::Count && call.source.is_none() {
            return self
                .set(argument)
                .map_or(Expr::error(span), |set| Expr::new(ExprKind::Size(set.into()), Type::Int, span));
        }
        let unnamed = Name::default();
        let (name, set) = call.source.as_ref().map_or((&unnamed, argument), |(name, set)| (name, set));
        let text = LoopText {
            name,
            set,
            filter: call.filter.as_ref(),
            order: call.order.as_ref(),
            first: call.first.as_ref(),
        };
        let hint = match aggregate {
            Aggregate::List => hint.and_then(|hint| hint.present().item()),
            Aggregate::Best | Aggregate::Pick | Aggregate::Min | Aggregate::Max => hint,
            _ => None,
        };
        let (over, ((value, ty), weight)) = self.iterate(&text, |this, item| {
            let value = if call.source.is_some() { this.expr(argument, hint) } else { item.at(argument.span) };
            (this.summarised(aggregate, value), call.weight.as_ref().map(|weight| this.expr_as(weight, &Type::Number)))
        });
        let separator = call.separator.as_ref().map(|separator| self.expr_as(separator, &Type::Text));
        if (aggregate.form().effect == Effect::Rolls && !self.may_roll(&call.name)) || value.is_error() {
            return Expr::error(span);
        }
        Expr::new(ExprKind::Summary(Summary { aggregate, over, value, weight, separator }.into()), ty, span)
    }

    /// Checks the value for one item, and gives the type of the whole.
    fn summarised(&mut self, aggregate: Aggregate, value: Expr) -> (Expr, Type) {
        let value = match aggregate {
            // Any other value is only there to be counted.
            Aggregate::Count if value.ty != Type::Bool => Expr::int(1, value.span),
            Aggregate::Sum => self.numeric(value),
            Aggregate::Mean => self.coerce(value, &Type::Number),
            Aggregate::Any | Aggregate::All => self.coerce(value, &Type::Bool),
            Aggregate::Min | Aggregate::Max => self.ordered(value),
            Aggregate::Join => self.shown(value),
            Aggregate::Count | Aggregate::List | Aggregate::Best | Aggregate::Pick => value,
        };
        let item = value.ty.clone();
        let ty = match aggregate {
            Aggregate::Count => Type::Int,
            Aggregate::Sum | Aggregate::Any | Aggregate::All | Aggregate::Join => item,
            Aggregate::List => item.list(),
            Aggregate::Mean | Aggregate::Min | Aggregate::Max | Aggregate::Best | Aggregate::Pick => item.optional(),
        };
        (value, ty)
    }
}
