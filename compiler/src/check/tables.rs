//! `table`: a function of its row and column.

use std::collections::{HashMap, HashSet};

use super::Checker;
use super::frame::Rolls;
use super::gather::Declaration;
use super::grid::{Axis, Grid};
use super::names::Callable;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::{Code, counted};
use crate::ir::{Arithmetic, Builtin, Expr, ExprKind, Field, RecordId, Stmt, StmtKind, Type};
use crate::limits;
use crate::source::Span;
use crate::syntax::expression::Ast;
use crate::syntax::tree::{Name, Node};

impl Checker<'_> {
    pub(super) fn table_axes(&mut self, node: &Node) -> Vec<Field> {
        let rows = self.required(node, "rows", "ENUM");
        let mut axis = |entry: Option<&crate::syntax::tree::Entry>| {
            let Some(name) = entry.and_then(|entry| self.word(entry)) else { return field("", Type::Unknown) };
            let ty = self.written_type(&name);
            if Axis::of(&ty).is_none() && ty != Type::Unknown {
                return field(
                    "",
                    self.fail(Code::WrongType, name.span, "a table's rows and columns are an enum, or `actor`").ty,
                );
            }
            field("", ty)
        };
        [Some(axis(rows)), node.prop("columns").map(|columns| axis(Some(columns)))].into_iter().flatten().collect()
    }

    pub(super) fn look_up(&mut self, index: usize, name: &Name, keys: &[Ast], span: Span) -> Expr {
        let Callable { function, params, .. } = self.callables[index].clone();
        if keys.len() != params.len() {
            let message =
                format!("`{}` takes {}, but has {} here", name.text, counted(params.len(), "key"), keys.len());
            return self.fail(if keys.len() < params.len() { Code::Missing } else { Code::Unexpected }, span, message);
        }
        let keys = keys.iter().zip(&params).map(|(key, param)| self.expr_as(key, &param.ty)).collect();
        self.call_function(function, keys, span)
    }

    pub(super) fn define_table(&mut self, index: usize, declaration: &Declaration) {
        let shape = Shape::new("table (type)name rows=ENUM columns=ENUM { ... }")
            .typed()
            .props(&["rows", "columns", "default", "from"])
            .block();
        self.extendable_shape(
            declaration,
            shape,
            Some(Shape::new("extend table NAME { ... }").args(1).typed().props(&["from"]).block()),
        );
        let Callable { function, params, .. } = self.callables[index].clone();
        let (grid, ty) = (self.grid(declaration), self.program[function].result.clone());
        let Some(axes) = params.iter().map(|param| Axis::of(&param.ty)).collect::<Option<Vec<Axis>>>() else { return };
        if axes.iter().map(|&axis| self.axis_length(axis)).product::<usize>() > limits::TABLE_CELLS {
            self.diagnostics.add(
                Code::TooLarge,
                declaration.name.span,
                format!("a table has at most {} cells", limits::TABLE_CELLS),
            );
            return;
        }
        self.define(function, &params, Rolls::Barred("a table"), |this| {
            vec![Stmt::give(this.table_body(declaration, &grid, &axes, &ty))]
        });
    }

    /// An `actor` axis has one more place, for all who are spawned.
    pub(super) fn axis_length(&self, axis: Axis) -> usize {
        match axis {
            Axis::Enum(id) => self.program[id].members.len(),
            Axis::Actor => self.program.actors.len() + 1,
        }
    }

    pub(super) fn axis_position(&self, key: Expr) -> Expr {
        let spawned = Expr::int(self.program.actors.len() as i64, key.span);
        if key.ty == Type::Actor {
            key.apply(Builtin::ActorId, Type::Int).arithmetic(Arithmetic::Min, spawned)
        } else {
            key.retyped(Type::Int)
        }
    }

    fn table_body(&mut self, declaration: &Declaration, grid: &Grid, axes: &[Axis], ty: &Type) -> Expr {
        let span = declaration.name.span;
        let record = if let (Type::Record(id), [_]) = (ty.present(), axes) { Some(*id) } else { None };
        let default_entry = declaration.node.prop("default");
        // In a table of records, a plain number or flag is the default of every field.
        let is_for_fields = record.is_some() && default_entry.is_some_and(|entry| entry.string().is_none());
        let default = default_entry.filter(|_| !is_for_fields).map(|entry| self.cell(entry, ty));

        let rows = self.resolve_axis(axes[0], grid, true);
        let mut values: HashMap<(usize, usize), Expr> = HashMap::new();
        if let Some(id) = record {
            let columns = self.field_columns(id, grid);
            for (position, row) in rows.iter().enumerate() {
                let value = self.record_row(declaration, grid, id, Some(position), &columns, default.as_ref());
                values.extend(
                    row.map(|row| ((row, 0), value.retyped(ty.clone()).after(self.mark("row", grid.rows[position])))),
                );
            }
        } else {
            let columns = match axes.get(1) {
                Some(&axis) => self.resolve_axis(axis, grid, false),
                None => vec![Some(0); grid.columns.len()],
            };
            if let Some((_, &extra)) = grid.columns.get_index(1).filter(|_| axes.len() == 1) {
                let help = "add `columns=ENUM`, or give the table a record's type";
                self.diagnostics
                    .add(Code::TableShape, extra, "this table has one value for each row, so it has one column")
                    .help(help);
            } else if grid.columns.is_empty() && !rows.is_empty() && !grid.is_damaged {
                self.diagnostics.add(Code::TableShape, span, "this table's header names no column");
            }
            for (row_position, row) in rows.iter().enumerate() {
                for (column_position, column) in columns.iter().enumerate() {
                    match grid.cells.get(&(row_position, column_position)) {
                        Some(entry) => values.extend(
                            Some(self.cell(entry, ty).after(self.mark("cell", entry.span)))
                                .and_then(|value| Some((row.zip(*column)?, value))),
                        ),
                        None if default_entry.is_none() => self.missing_cell(grid, row_position, column_position),
                        None => {}
                    }
                }
            }
            if let Some(&axis) = axes.get(1).filter(|_| default_entry.is_none() && !grid.is_damaged && !rows.is_empty())
            {
                self.require_all(declaration, axis, &columns, "column");
            }
        }
        if default_entry.is_none() && !grid.is_damaged {
            self.require_all(declaration, axes[0], &rows, "row");
        }

        let default = default.or_else(|| {
            Some(
                self.record_row(declaration, grid, record.filter(|_| is_for_fields)?, None, &[], None)
                    .retyped(ty.clone()),
            )
        });
        let stand_in = values.iter().min_by_key(|(position, _)| **position).map(|(_, value)| value.clone());
        if grid.rows.is_empty()
            && default_entry.is_none()
            && !grid.is_damaged
            && axes.iter().any(|axis| matches!(axis, Axis::Actor))
        {
            self.diagnostics
                .add(Code::TableShape, span, format!("`{}` has no rows", declaration.name.text))
                .help("add some, or give it a `default=`");
        }
        let width = axes.get(1).map_or(1, |&axis| self.axis_length(axis));
        let (mut arms, listed) = (Vec::new(), rows.into_iter().collect::<HashSet<_>>());
        for (row, column) in (0..self.axis_length(axes[0])).flat_map(|row| (0..width).map(move |column| (row, column)))
        {
            let blamed = usize::from(axes.len() == 2 && listed.contains(&Some(row)));
            // The call fails, but its rules wind down first, so they need some value of the right type.
            let fail = || {
                StmtKind::Evaluate(Expr::builtin(Builtin::Unlisted, vec![self.param(blamed)], Type::Int, span)).at(span)
            };
            let unlisted = || stand_in.clone().unwrap_or(Expr::error(span)).after(vec![fail()]);
            arms.push(values.remove(&(row, column)).or_else(|| default.clone()).unwrap_or_else(unlisted));
        }
        let mut position = self.axis_position(self.param(0));
        if axes.len() == 2 {
            position = position
                .arithmetic(Arithmetic::Multiply, Expr::int(width as i64, span))
                .arithmetic(Arithmetic::Add, self.axis_position(self.param(1)));
        }
        Expr::new(ExprKind::Select(position.into(), arms), ty.clone(), span)
    }

    /// For each of a record's fields, the position of its column.
    fn field_columns(&mut self, id: RecordId, grid: &Grid) -> Vec<Option<usize>> {
        let fields = self.program[id].fields.clone();
        let mut columns = vec![None; fields.len()];
        for (position, (text, &span)) in grid.columns.iter().enumerate() {
            let name = self.as_declared(
                &Name { text: text.clone(), span },
                fields.iter().map(|field| field.named.name.clone()).collect(),
            );
            match self.field_index(&fields, &name, "field") {
                Some(index) => columns[index] = Some(position),
                None => return Vec::new(),
            }
        }
        columns
    }

    fn record_row(
        &mut self,
        declaration: &Declaration,
        grid: &Grid,
        id: RecordId,
        row: Option<usize>,
        columns: &[Option<usize>],
        default: Option<&Expr>,
    ) -> Expr {
        let span = declaration.name.span;
        if row.is_some() && columns.is_empty() {
            return Expr::error(span);
        }
        let mut values = Vec::new();
        for (index, field) in self.program[id].fields.clone().iter().enumerate() {
            let cell = row.zip(columns.get(index).copied().flatten());
            let plain_default = declaration.node.prop("default").filter(|_| default.is_none());
            values.push(
                match (
                    cell.and_then(|cell| grid.cells.get(&cell)).or(plain_default),
                    default.filter(|default| !default.ty.is_optional()),
                ) {
                    (Some(entry), _) => self.cell(entry, &field.ty),
                    (None, Some(default)) => {
                        Expr::new(ExprKind::Field(default.clone().into(), index), field.ty.clone(), span)
                    }
                    (None, None) if field.ty.is_optional() => Expr::none(field.ty.clone(), span),
                    (None, None) => {
                        match cell {
                            Some((row, column)) => self.missing_cell(grid, row, column),
                            None if grid.is_damaged => {}
                            None => {
                                let message =
                                    format!("`{}` has no column for `{}`", declaration.name.text, field.named.name);
                                self.diagnostics
                                    .add(Code::TableShape, span, message)
                                    .label(field.named.span, "this field");
                            }
                        }
                        Expr::error(span)
                    }
                },
            );
        }
        Expr::new(ExprKind::Make(values), Type::Record(id), span)
    }
}
