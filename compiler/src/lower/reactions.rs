//! One row of `reactions`.

use super::Lowerer;
use super::loops::Wanted;
use crate::ir::{Expr, ExprKind, Place, SlotId, Stmt, StmtKind};
use crate::model::{Arithmetic, Comparison, Type};
use crate::typed::{Columns, Row};

impl Lowerer<'_> {
    pub(super) fn reaction(&mut self, row: &Row) -> Vec<Stmt> {
        let (table, span) = (&self.pack.reactions[row.table], row.span);
        self.iterate(&row.among, Wanted::All, |this, item| {
            let (actor, mut body, mut react) = (item.retyped(Type::Actor), Vec::new(), Vec::new());
            let delta = this.delta(row, &actor, &mut body);
            let (delta, place) = (this.hold(delta, &mut body).at(span), this.place(&row.changes));
            this.add_to_place(place, delta.clone(), &mut react);
            let trigger = Expr::member(row.trigger, Type::Enum(table.triggers), span);
            react.push(StmtKind::Emit(table.outcome, vec![actor, trigger, delta.clone()]).at(span));
            let zero = Expr::numeric(0, &delta.ty, span);
            body.push(Stmt::when(delta.compare(Comparison::Unequal, zero), react));
            body
        })
    }

    /// How much one actor likes it.
    fn delta(&mut self, row: &Row, actor: &Expr, before: &mut Vec<Stmt>) -> Expr {
        let (ty, span) = (self.pack[row.changes.state].ty.clone(), row.span);
        let zero = Expr::numeric(0, &ty, span);
        let default = row.default.as_ref().map_or(zero.clone(), |default| self.expr(default));
        let cells: Vec<(usize, Expr)> =
            row.cells.iter().map(|(column, cell)| (*column, self.table_cell(cell, "cell"))).collect();
        let key = match self.pack.reactions[row.table].by {
            Columns::Actors => actor.clone(),
            Columns::Stat(state) => {
                self.read(Place { slot: SlotId(state.0), owner: Some(actor.clone()), keys: Vec::new() }, span)
            }
            Columns::Tags => {
                let total = self.cell(zero, before);
                for (tag, cell) in cells {
                    before.push(Stmt::when(
                        actor.clone().has(tag),
                        vec![total.set(total.get().arithmetic(Arithmetic::Add, cell))],
                    ));
                }
                return total.get();
            }
        };
        let mut arms = vec![default; self.axis_length(&key.ty)];
        for (column, cell) in cells {
            arms[column] = cell;
        }
        // `none` is past every index, so it takes the last arm.
        arms.extend(key.ty.is_optional().then_some(zero));
        Expr::new(ExprKind::Select(self.axis_position(key).into(), arms), ty, span)
    }
}
