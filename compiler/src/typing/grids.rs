//! What `table` and `reactions` share: finding what their rows, columns and spreadsheet cells name.

use std::collections::HashSet;

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, listing};
use crate::model::{EnumId, Named, Type};
use crate::resolve::{Declaration, Global, Grid};
use crate::syntax::tree::{Entry, Name, Value};
use crate::typed::Expr;

/// What a table's rows or columns are.
#[derive(Clone, Copy)]
pub enum Axis {
    Enum(EnumId),
    Actor,
}

impl Axis {
    pub fn of(ty: &Type) -> Option<Self> {
        match ty {
            Type::Enum(id) => Some(Self::Enum(*id)),
            Type::Actor => Some(Self::Actor),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn sheet_cell(
        &mut self,
        cell: &Entry,
        reading: &Result<Option<Value>, Vec<Diagnostic>>,
        wanted: &Type,
    ) -> Expr {
        let value = match reading {
            Err(problems) => {
                self.reader.diagnostics.extend(problems.clone());
                return Expr::error(cell.span);
            }
            Ok(Some(value)) => value.clone(),
            Ok(None) => {
                let mut name =
                    Name::new(&cell.string().unwrap_or_default().to_lowercase().replace(' ', "-"), cell.span);
                if let Some(axis) = Axis::of(wanted.present()) {
                    name = self.on_axis(axis, &name);
                }
                let is_name = self.names.members.contains_key(&name.text) || self.names.globals.has(&name.text);
                if is_name || name.text == "none" { Value::String(name.text) } else { cell.value.clone() }
            }
        };
        self.entry_as(&Entry { value, in_sheet: None, ..cell.clone() }, wanted)
    }

    /// Finds each row's or column's member or actor. Gives `None` for one that is unknown.
    pub(super) fn resolve_axis(&mut self, axis: Axis, grid: &Grid, are_rows: bool) -> Vec<Option<usize>> {
        let mut resolve = |name: &Name| {
            let name = self.on_axis(axis, name);
            match axis {
                Axis::Enum(id) => self.member(id, &name),
                Axis::Actor => self.actor_named(&name),
            }
        };
        for (_, repeat) in grid.repeats.iter().filter(|(is_row, _)| *is_row == are_rows) {
            resolve(repeat);
        }
        let names = if are_rows { &grid.rows } else { &grid.columns };
        names.iter().map(|(text, &span)| resolve(&Name::new(text, span))).collect()
    }

    fn on_axis(&self, axis: Axis, name: &Name) -> Name {
        match axis {
            Axis::Enum(id) if self.names.member(id, &name.text).is_none() => {
                self.as_declared(name, self.member_names(id))
            }
            Axis::Actor if !self.names.globals.has(&name.text) => {
                self.as_declared(name, self.names.globals.names(|global| matches!(global, Global::Actor(_))))
            }
            _ => name.clone(),
        }
    }

    /// A spreadsheet's names arrive in lower case, so one that is declared otherwise is matched here.
    pub(super) fn as_declared(&self, name: &Name, declared: Vec<String>) -> Name {
        let is_in_sheet = self.reader.sources[name.span.file].cell(name.span.start).is_some();
        let wanted = name.text.replace('_', "-");
        let found =
            declared.into_iter().find(|declared| is_in_sheet && declared.to_lowercase().replace('_', "-") == wanted);
        Name { text: found.unwrap_or_else(|| name.text.clone()), span: name.span }
    }

    /// Reports members that have no row or column.
    pub(super) fn require_all(&mut self, declaration: &Declaration, axis: Axis, found: &[Option<usize>], what: &str) {
        let Axis::Enum(id) = axis else { return };
        let Some(present) = found.iter().copied().collect::<Option<HashSet<usize>>>() else { return };
        let members = self.pack.types[id].members.iter().enumerate();
        let missing: Vec<&Named> =
            members.filter(|(index, _)| !present.contains(index)).map(|(_, member)| member).collect();
        let Some(first) = missing.first() else { return };
        let (keyword, Named { name, span, .. }) = (declaration.keyword.word(), &declaration.named);
        let message =
            format!("`{name}` has no {what} for {}", listing(missing.iter().take(8).map(|member| &member.name)));
        // A designer cannot edit a library, so the mark goes on the member that they added.
        if self.reader.is_library(*span) && !self.reader.is_library(first.span) {
            self.reader
                .report(Code::TableShape, first.span, message)
                .label(*span, "the table")
                .help(format!("add it with `extend {keyword} {name} {{ ... }}`"));
        } else {
            self.reader
                .report(Code::TableShape, *span, message)
                .label(first.span, "declared here")
                .help(format!("add the {what}, or give the table a `default=`"));
        }
    }

    pub(super) fn missing_cell(&mut self, grid: &Grid, row: usize, column: usize) {
        let names = grid.rows.get_index(row).zip(grid.columns.get_index(column));
        let Some(((row, &row_span), (column, &column_span))) = names.filter(|_| !grid.is_damaged) else { return };
        let (mark, other) =
            if self.reader.is_library(row_span) { (column_span, row_span) } else { (row_span, column_span) };
        self.report(Code::TableShape, mark, format!("there is no cell for `{row}` and `{column}`"))
            .label(other, "nothing meets this")
            .help("add it with an `extend`, or give the table a `default=`");
    }
}
