//! `table`.

use super::Checker;
use super::grids::Axis;
use crate::diagnostic::{Code, counted};
use crate::limits;
use crate::model::{Field, RecordId, Type};
use crate::resolve::{Declaration, FormulaId, Grid};
use crate::schema::Keyword;
use crate::source::Span;
use crate::syntax::expression::Ast;
use crate::syntax::tree::{Entry, Name, Node};
use crate::typed::{Cell, Expr, ExprKind, FormulaBody, Signature, Table};

/// A table that is being read.
struct Reading<'t> {
    declaration: &'t Declaration<'t>,
    grid: &'t Grid,
    ty: &'t Type,
    /// The member or actor of each row.
    rows: Vec<Option<usize>>,
    default_entry: Option<&'t Entry>,
}

/// What fills the gaps in a table of records.
enum Gaps<'t> {
    None,
    /// A plain number or flag is the default of every field.
    EachField(&'t Entry),
    Record(Expr),
}

impl Checker<'_> {
    pub(super) fn table_axes(&mut self, node: &Node) -> Vec<Field> {
        let rows = self.reader.required(node, "rows", "ENUM").map_or(Type::Unknown, |rows| self.axis_type(rows));
        let columns = node.prop("columns").map(|columns| self.axis_type(columns));
        [rows].into_iter().chain(columns).map(|ty| Field::built_in("", ty)).collect()
    }

    fn axis_type(&mut self, entry: &Entry) -> Type {
        let Some(name) = self.reader.word(entry) else { return Type::Unknown };
        match self.written_type(&name) {
            ty @ (Type::Enum(_) | Type::Actor | Type::Unknown) => ty,
            _ => self.fail(Code::WrongType, name.span, "a table's rows and columns are an enum, or `actor`").ty,
        }
    }

    pub(super) fn look_up(&mut self, id: FormulaId, name: &Name, keys: &[Ast], span: Span) -> Expr {
        let params = self.pack[id].params.fields.clone();
        if keys.len() != params.len() {
            let message =
                format!("`{}` takes {}, but has {} here", name.text, counted(params.len(), "key"), keys.len());
            return self.fail(if keys.len() < params.len() { Code::Missing } else { Code::Unexpected }, span, message);
        }
        let keys = keys.iter().zip(&params).map(|(key, param)| self.expr_as(key, &param.ty)).collect();
        Expr::new(ExprKind::Call(id, keys), self.pack[id].result.clone(), span)
    }

    pub(super) fn table(&mut self, declaration: &Declaration, params: &Signature, ty: &Type) -> FormulaBody {
        let axes: Option<Vec<Axis>> = params.fields.iter().map(|param| Axis::of(&param.ty)).collect();
        let (Some(axes), grid, span) = (axes, &self.resolved.tables[&declaration.id], declaration.named.span) else {
            return FormulaBody::Missing;
        };
        if axes.iter().map(|&axis| self.axis_length(axis)).product::<usize>() > limits::TABLE_CELLS {
            self.report(Code::TooLarge, span, format!("a table has at most {} cells", limits::TABLE_CELLS));
            return FormulaBody::Missing;
        }
        let (rows, default_entry) = (self.resolve_axis(axes[0], grid, true), declaration.node.prop("default"));
        let reading = Reading { declaration, grid, ty, rows, default_entry };
        let table = match (ty.present(), axes.get(1)) {
            (Type::Record(record), None) => self.table_of_records(&reading, *record),
            (_, columns) => self.table_of_cells(&reading, columns.copied()),
        };
        if default_entry.is_none() && !grid.is_damaged {
            self.require_all(declaration, axes[0], &reading.rows, "row");
            if grid.rows.is_empty() && axes.iter().any(|axis| matches!(axis, Axis::Actor)) {
                self.report(Code::TableShape, span, format!("`{}` has no rows", declaration.named.name))
                    .help("add some, or give it a `default=`");
            }
        }
        FormulaBody::Table(table.into())
    }

    /// An `actor` axis has one more place, for all who are spawned.
    fn axis_length(&self, axis: Axis) -> usize {
        match axis {
            Axis::Enum(id) => self.pack.types[id].members.len(),
            Axis::Actor => self.declared(&[Keyword::Actor]).count() + 1,
        }
    }

    fn table_of_cells(&mut self, reading: &Reading, column_axis: Option<Axis>) -> Table {
        let Reading { declaration, grid, ty, rows, default_entry } = reading;
        let default = default_entry.map(|entry| self.cell(entry, ty));
        let columns = match column_axis {
            Some(axis) => self.resolve_axis(axis, grid, false),
            None => vec![Some(0); grid.columns.len()],
        };
        if let Some((_, &extra)) = grid.columns.get_index(1).filter(|_| column_axis.is_none()) {
            self.report(Code::TableShape, extra, "this table has one value for each row, so it has one column")
                .help("add `columns=ENUM`, or give the table a record's type");
        } else if grid.columns.is_empty() && !rows.is_empty() && !grid.is_damaged {
            self.report(Code::TableShape, declaration.named.span, "this table's header names no column");
        }

        let mut cells = Vec::new();
        for (row_position, row) in rows.iter().enumerate() {
            for (column_position, column) in columns.iter().enumerate() {
                if let Some(entry) = grid.cells.get(&(row_position, column_position)) {
                    let cell = Cell { value: self.cell(entry, ty), written: Some(entry.span) };
                    cells.extend(row.zip(*column).map(|at| (at, cell)));
                } else if default.is_none() {
                    self.missing_cell(grid, row_position, column_position);
                }
            }
        }
        if let Some(axis) = column_axis.filter(|_| default.is_none() && !grid.is_damaged && !rows.is_empty()) {
            self.require_all(declaration, axis, &columns, "column");
        }
        Table { cells, default, has_records: false }
    }

    fn table_of_records(&mut self, reading: &Reading, record: RecordId) -> Table {
        let gaps = match reading.default_entry {
            None => Gaps::None,
            Some(entry) if entry.string().is_none() => Gaps::EachField(entry),
            Some(entry) => Gaps::Record(self.cell(entry, reading.ty)),
        };
        let mut cells = Vec::new();
        if let Some(columns) = self.field_columns(record, reading.grid) {
            for (position, row) in reading.rows.iter().enumerate() {
                let value = self.record_row(reading, record, &gaps, |field| Some((position, columns[field]?)));
                cells.extend(row.map(|row| ((row, 0), Cell { value, written: Some(reading.grid.rows[position]) })));
            }
        }
        let default = match gaps {
            Gaps::None => None,
            Gaps::EachField(_) => Some(self.record_row(reading, record, &gaps, |_| None)),
            Gaps::Record(default) => Some(default),
        };
        Table { cells, default, has_records: true }
    }

    /// For each of a record's fields, the position of its column. `None` if a column names no field.
    fn field_columns(&mut self, record: RecordId, grid: &Grid) -> Option<Vec<Option<usize>>> {
        let fields = self.pack.types[record].fields.clone();
        let mut columns = vec![None; fields.len()];
        for (position, (text, &span)) in grid.columns.iter().enumerate() {
            let name =
                self.as_declared(&Name::new(text, span), fields.iter().map(|field| field.named.name.clone()).collect());
            columns[self.field_index(&fields, &name)?] = Some(position);
        }
        Some(columns)
    }

    /// `cell_of` gives the row and column that a field would be in.
    fn record_row(
        &mut self,
        reading: &Reading,
        record: RecordId,
        gaps: &Gaps,
        cell_of: impl Fn(usize) -> Option<(usize, usize)>,
    ) -> Expr {
        let (grid, table) = (reading.grid, &reading.declaration.named);
        let mut values = Vec::new();
        for (index, field) in self.pack.types[record].fields.clone().iter().enumerate() {
            let at = cell_of(index);
            values.push(match (at.and_then(|at| grid.cells.get(&at)), gaps) {
                (Some(entry), _) | (None, &Gaps::EachField(entry)) => self.cell(entry, &field.ty),
                (None, Gaps::Record(default)) if !default.ty.is_optional() => {
                    Expr::new(ExprKind::Field(default.clone().into(), index), field.ty.clone(), table.span)
                }
                _ if field.ty.is_optional() => Expr::none(field.ty.clone(), table.span),
                _ => {
                    if let Some((row, column)) = at {
                        self.missing_cell(grid, row, column);
                    } else if !grid.is_damaged {
                        let message = format!("`{}` has no column for `{}`", table.name, field.named.name);
                        self.report(Code::TableShape, table.span, message).label(field.named.span, "this field");
                    }
                    Expr::error(table.span)
                }
            });
        }
        self.coerce(Expr::new(ExprKind::Items(values), Type::Record(record), table.span), reading.ty)
    }
}
