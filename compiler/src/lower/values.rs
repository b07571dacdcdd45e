//! `value`, with the modifiers of abilities and unlocks.

use super::Lowerer;
use super::frame::Cell;
use super::loops::Wanted;
use crate::ir::{Expr, Stmt, StmtKind};
use crate::model::Arithmetic::{self, Add, Divide, Multiply};
use crate::model::Type;
use crate::typed::{AMOUNTS, Formula, Modifier, Value};

/// For each of [`AMOUNTS`]: how amounts are combined, and what their total starts as.
const TOTALS: [(Arithmetic, i64); 3] = [(Add, 0), (Add, 0), (Multiply, 1)];

impl Lowerer<'_> {
    pub(super) fn value(&mut self, value: &Value, formula: &Formula) -> Vec<Stmt> {
        let mut body = Vec::new();
        let (base, [added, percent, times]) = self.modified(value, formula, &mut body);
        let mut result = base.arithmetic(Add, added.get());
        if formula.result == Type::Number {
            let hundred = Expr::number(100.0, formula.named.span);
            result = result.arithmetic(Multiply, hundred.clone().arithmetic(Add, percent.get()));
            result = result.arithmetic(Divide, hundred).arithmetic(Multiply, times.get());
        }
        let [min, max] = [&value.min, &value.max].map(|bound| bound.as_ref().map(|bound| self.expr(bound)));
        body.push(Stmt::give(result.clamped(min, max)));
        body
    }

    /// Gives the base, and the total of each kind of amount.
    pub(super) fn modified(&mut self, value: &Value, formula: &Formula, body: &mut Vec<Stmt>) -> (Expr, [Cell; 3]) {
        let (ty, span) = (&formula.result, formula.named.span);
        let base = value.base.as_ref().map_or(Expr::numeric(0, ty, span), |base| self.held(base, body));
        body.extend(self.mark_with("value", span, vec![("base".into(), base.clone())]));
        let totals = TOTALS.map(|(_, start)| self.cell(Expr::numeric(start, ty, span), body));
        for modifier in &value.modifiers {
            match &modifier.search {
                Some(holders) => {
                    body.extend(self.iterate(holders, Wanted::All, |this, _| vec![this.modifier(modifier, &totals)]))
                }
                None => body.push(self.modifier(modifier, &totals)),
            }
        }
        (base, totals)
    }

    fn modifier(&mut self, modifier: &Modifier, totals: &[Cell; 3]) -> Stmt {
        let (span, mut effects) = (modifier.span, Vec::new());
        let conditions = modifier.in_force.iter().chain(&modifier.when).map(|condition| self.expr(condition)).collect();
        let mut shown: Vec<_> =
            modifier.holder.iter().map(|holder| ("holder".to_string(), self.expr(holder))).collect();
        for (index, amount) in modifier.amounts.iter().enumerate() {
            let Some(amount) = amount else { continue };
            let (amount, total) = (self.held(amount, &mut effects), &totals[index]);
            shown.push((AMOUNTS[index].into(), amount.clone()));
            effects.push(total.set(total.get().at(span).arithmetic(TOTALS[index].0, amount)));
        }
        effects.extend(self.mark_with("modifier", span, shown));
        if modifier.search.is_some() && !modifier.stacks {
            effects.push(StmtKind::Break.at(span));
        }
        Stmt::when(Expr::all(conditions, span), effects)
    }
}
