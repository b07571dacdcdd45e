//! `table`: a choice among its cells, by row and column.

use std::collections::{BTreeMap, HashSet};

use super::Lowerer;
use crate::ir::{Builtin, Expr, ExprKind, Stmt, StmtKind};
use crate::model::{Arithmetic, Constant, Type};
use crate::typed::{Cell, Formula, Table};

impl Lowerer<'_> {
    /// An `actor` axis has one more place, for all who are spawned.
    pub(super) fn axis_length(&self, axis: &Type) -> usize {
        match axis.present() {
            Type::Enum(id) => self.pack.types[*id].members.len(),
            _ => self.pack.actors.len() + 1,
        }
    }

    pub(super) fn axis_position(&self, key: Expr) -> Expr {
        if key.ty != Type::Actor {
            return key.retyped(Type::Int);
        }
        let spawned = Expr::int(self.pack.actors.len() as i64, key.span);
        key.apply(Builtin::ActorId, Type::Int).arithmetic(Arithmetic::Min, spawned)
    }

    pub(super) fn table_cell(&mut self, cell: &Cell, what: &'static str) -> Expr {
        let value = self.expr(&cell.value);
        value.after(cell.written.map(|span| self.mark(what, span)).unwrap_or_default())
    }

    pub(super) fn table(&mut self, table: &Table, formula: &Formula) -> Vec<Stmt> {
        let (span, keys, ty) = (formula.named.span, self.frame.params.clone(), formula.result.clone());
        let what = if table.has_records { "row" } else { "cell" };
        let mut cells: BTreeMap<_, Expr> =
            table.cells.iter().map(|(at, cell)| (*at, self.table_cell(cell, what))).collect();
        let default = table.default.as_ref().map(|default| self.expr(default));
        let listed_rows: HashSet<usize> = cells.keys().map(|&(row, _)| row).collect();
        // A call for an actor who is not listed fails, but its rules wind down first, so they need a value of the right type.
        let stand_in = cells.values().next().cloned().unwrap_or(Expr::of(Constant::None, ty.clone(), span));
        let unlisted = |row: usize| {
            let blamed = keys.get(1).filter(|_| listed_rows.contains(&row)).unwrap_or(&keys[0]);
            let fail = Expr::builtin(Builtin::Unlisted, vec![blamed.clone()], Type::Int, span);
            stand_in.clone().after(vec![StmtKind::Evaluate(fail).at(span)])
        };

        let (width, mut arms) = (keys.get(1).map_or(1, |column| self.axis_length(&column.ty)), Vec::new());
        for row in 0..self.axis_length(&keys[0].ty) {
            for column in 0..width {
                arms.push(cells.remove(&(row, column)).or_else(|| default.clone()).unwrap_or_else(|| unlisted(row)));
            }
        }
        let mut position = self.axis_position(keys[0].clone());
        if let Some(column) = keys.get(1) {
            let row_start = position.arithmetic(Arithmetic::Multiply, Expr::int(width as i64, span));
            position = row_start.arithmetic(Arithmetic::Add, self.axis_position(column.clone()));
        }
        vec![Stmt::give(Expr::new(ExprKind::Select(position.into(), arms), ty, span))]
    }
}
