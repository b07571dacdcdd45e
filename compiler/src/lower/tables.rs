//! `table`: a choice among its cells, by row and column.

use std::collections::{BTreeMap, HashSet};

use super::Lowerer;
use crate::ir::{Builtin, Expr, ExprKind, Set, Stmt, StmtKind};
use crate::model::{Arithmetic, Comparison, Constant, Type};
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
            let failure = if blamed.ty == Type::Int { Builtin::MissingRow } else { Builtin::Unlisted };
            let fail = Expr::builtin(failure, vec![blamed.clone()], Type::Int, span);
            stand_in.clone().after(vec![StmtKind::Evaluate(fail).at(span)])
        };

        let (width, mut arms) = (keys.get(1).map_or(1, |column| self.axis_length(&column.ty)), Vec::new());
        let mut body = Vec::new();
        let (height, mut position) = if keys[0].ty.is_numeric() {
            // Bands with no `default=` cover every number, and so need no row for those that they lack.
            let has_gaps = keys[0].ty == Type::Int || table.is_default_written;
            (
                table.row_numbers.len() + usize::from(has_gaps),
                self.numbered_row(&keys[0], &table.row_numbers, has_gaps, &mut body),
            )
        } else {
            (self.axis_length(&keys[0].ty), self.axis_position(keys[0].clone()))
        };
        for row in 0..height {
            for column in 0..width {
                arms.push(cells.remove(&(row, column)).or_else(|| default.clone()).unwrap_or_else(|| unlisted(row)));
            }
        }
        if let Some(column) = keys.get(1) {
            let row_start = position.arithmetic(Arithmetic::Multiply, Expr::int(width as i64, span));
            position = row_start.arithmetic(Arithmetic::Add, self.axis_position(column.clone()));
        }
        body.push(Stmt::give(Expr::new(ExprKind::Select(position.into(), arms), ty, span)));
        body
    }

    /// The position of the row for a key. With `has_gaps`, a key that has none gets the position after the last.
    fn numbered_row(&mut self, key: &Expr, numbers: &[f64], has_gaps: bool, body: &mut Vec<Stmt>) -> Expr {
        let (span, is_exact) = (key.span, key.ty == Type::Int);
        let int = |int: usize| Expr::int(int as i64, span);
        let constant = |number: f64| if is_exact { Expr::int(number as i64, span) } else { Expr::number(number, span) };
        let (Some(&lowest), Some(&highest)) = (numbers.first(), numbers.last()) else { return int(0) };
        let is_covered = key.clone().compare(Comparison::AtLeast, constant(lowest));
        if is_exact && highest - lowest + 1.0 == numbers.len() as f64 {
            let is_within =
                Expr::all(vec![is_covered, key.clone().compare(Comparison::AtMost, constant(highest))], span);
            return is_within
                .choose(key.clone().arithmetic(Arithmetic::Subtract, constant(lowest)), int(numbers.len()));
        }

        // A binary search for the last row that starts at or below the key.
        let (row, turn) = (self.cell(int(0), body), self.temporary(&Type::Int, span));
        let start_of = |row: Expr| {
            Expr::new(
                ExprKind::Select(row.into(), numbers.iter().copied().map(constant).collect()),
                key.ty.clone(),
                span,
            )
        };
        let strides: Vec<Expr> = (0..=numbers.len().ilog2()).rev().map(|power| int(1 << power)).collect();
        let turns = Set::Range(int(0), int(strides.len() - 1));
        let stride = Expr::new(ExprKind::Select(turn.get().into(), strides), Type::Int, span);
        let mut search = Vec::new();
        let further = self.hold(
            row.get().arithmetic(Arithmetic::Add, stride).arithmetic(Arithmetic::Min, int(numbers.len() - 1)),
            &mut search,
        );
        search.push(Stmt::when(
            start_of(further.clone()).compare(Comparison::AtMost, key.clone()),
            vec![row.set(further)],
        ));
        body.push(StmtKind::Each(turn.local, turns, search).at(span));
        let is_found = if is_exact { start_of(row.get()).compare(Comparison::Equal, key.clone()) } else { is_covered };
        if has_gaps { is_found.choose(row.get(), int(numbers.len())) } else { row.get() }
    }
}
