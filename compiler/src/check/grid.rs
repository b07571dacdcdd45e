//! The rows and columns of a `table` or `reactions`, from its block, its spreadsheet and its `extend`s.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::Checker;
use super::gather::Declaration;
use crate::diagnostic::{Code, Diagnostic, counted, listing};
use crate::ir::{EnumId, Expr, Type};
use crate::source::Span;
use crate::syntax::tree::{Entry, Name, Node, Value};

#[derive(Default)]
pub struct Grid {
    pub rows: IndexMap<String, Span>,
    pub columns: IndexMap<String, Span>,
    /// By row and column position.
    pub cells: IndexMap<(usize, usize), Entry>,
    /// Later mentions of a row or column, in `extend`s.
    pub repeats: Vec<(bool, Name)>,
    /// A row of `reactions`, and its former names.
    pub renames: Vec<(Name, Vec<String>)>,
    /// Something is already reported, so a gap proves nothing.
    pub is_damaged: bool,
}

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
    pub(super) fn grid(&mut self, declaration: &Declaration) -> Grid {
        let (mut grid, mut blocks) = (Grid::default(), Vec::new());
        for part in declaration.parts() {
            if let Some(from) = part.prop("from") {
                match self.spreadsheet(from, declaration.node.prop("rows").and_then(Entry::string).unwrap_or("trigger"))
                {
                    Some(lines) => blocks.push(Cow::Owned(lines)),
                    None => grid.is_damaged = true,
                }
            }
            blocks.push(Cow::Borrowed(&part.children));
        }
        let can_rename = declaration.keyword() == "reactions";
        let row_names: HashSet<&str> =
            blocks.iter().flat_map(|block| block.iter()).map(|line| line.name.text.as_str()).collect();
        for block in &blocks {
            // A row may be called `was`, but its first cell is not another row's name.
            let (renames, lines): (Vec<&Node>, Vec<&Node>) = block.iter().partition(|line| {
                let names_a_row =
                    || line.args.first().and_then(Entry::string).is_some_and(|new| row_names.contains(new));
                can_rename && line.is("was") && names_a_row()
            });
            self.add_block(&mut grid, &lines, can_rename);
            grid.renames.extend(self.renames(renames.into_iter()));
        }
        grid
    }

    fn spreadsheet(&mut self, from: &Entry, corner: &str) -> Option<Vec<Node>> {
        let name = self.word(from)?;
        let path = crate::load::join(&self.sources[name.span.file].path, &name.text);
        crate::syntax::spreadsheet::read(self.files, &path, corner, name.span, self.sources, self.diagnostics)
    }

    pub(super) fn sheet_cell(
        &mut self,
        cell: &Entry,
        reading: &Result<Option<Value>, Vec<Diagnostic>>,
        wanted: &Type,
    ) -> Expr {
        let spelling =
            Name { text: cell.string().unwrap_or_default().to_lowercase().replace(' ', "-"), span: cell.span };
        let names = match Axis::of(wanted.present()) {
            Some(Axis::Enum(id)) => self.member_names(id),
            Some(Axis::Actor) => self.actor_names_if_needed(&spelling),
            None => Vec::new(),
        };
        let name = self.as_declared(&spelling, names).text;
        let value = match reading {
            Err(problems) => {
                self.diagnostics.extend(problems.clone());
                return Expr::error(cell.span);
            }
            Ok(Some(value)) => value.clone(),
            Ok(None) if self.members.contains_key(&name) || self.globals.get(&name).is_some() || name == "none" => {
                Value::String(name)
            }
            Ok(None) => cell.value.clone(),
        };
        self.entry_as(&Entry { value, in_sheet: None, ..cell.clone() }, wanted)
    }

    fn add_block(&mut self, grid: &mut Grid, lines: &[&Node], can_rename: bool) {
        let Some((header, rows)) = lines.split_first() else { return };
        let mut columns: Vec<Option<usize>> = Vec::new();
        let mut seen: IndexMap<String, Span> = IndexMap::new();
        for entry in &header.args {
            let name = entry.name().filter(|name| self.is_new(&mut seen, name, "column"));
            if entry.string().is_none() {
                let help = "the first line names the columns, after a word for the rows";
                self.diagnostics.add(Code::TableShape, header.span, "this table has no header").help(help);
                grid.is_damaged = true;
                return;
            }
            grid.is_damaged |= name.is_none();
            columns.push(name.map(|name| grid.position(false, name)));
        }

        seen.clear();
        for (index, line) in lines.iter().enumerate() {
            let usage = super::shape::Shape::new("NAME CELL CELL ...").more_args();
            self.shape(line, if can_rename && index > 0 { usage.props(&["was"]) } else { usage });
        }
        for row in rows {
            if !self.is_new(&mut seen, &row.name, "row") {
                continue;
            }
            let position = grid.position(true, row.name.clone());
            if row.prop("was").is_some() {
                grid.renames.push((row.name.clone(), self.was_property(row)));
            }
            if row.args.len() != columns.len() {
                self.wrong_width(row, header);
                grid.is_damaged = true;
                continue;
            }
            for (column, entry) in columns.iter().zip(&row.args).filter_map(|(column, entry)| Some(((*column)?, entry)))
            {
                if let Some(first) = grid.cells.insert((position, column), entry.clone()) {
                    self.diagnostics
                        .add(Code::Repeated, entry.span, "this cell is already filled")
                        .label(first.span, "here");
                }
            }
        }
    }

    fn is_new(&mut self, seen: &mut IndexMap<String, Span>, name: &Name, what: &str) -> bool {
        let first = *seen.entry(name.text.clone()).or_insert(name.span);
        if first != name.span {
            self.diagnostics
                .add(Code::Repeated, name.span, format!("the {what} `{}` appears twice", name.text))
                .label(first, "first here");
        }
        first == name.span
    }

    fn wrong_width(&mut self, row: &Node, header: &Node) {
        let sizes = format!(
            "`{}` has {}, but the header has {}",
            row.name.text,
            counted(row.args.len(), "cell"),
            counted(header.args.len(), "column")
        );
        match (header.args.get(row.args.len()), row.args.get(header.args.len())) {
            (Some(column), _) => {
                self.diagnostics.add(Code::TableShape, row.span, sizes).label(column.span, "no cell for this column")
            }
            (_, extra) => self
                .diagnostics
                .add(Code::TableShape, extra.map_or(row.span, |extra| extra.span), sizes)
                .label(header.span, "the header"),
        };
    }

    /// Finds each row's or column's member or actor. Gives `None` for one that is unknown.
    pub(super) fn resolve_axis(&mut self, axis: Axis, grid: &Grid, are_rows: bool) -> Vec<Option<usize>> {
        let mut resolve = |name: &Name| match axis {
            Axis::Enum(id) => self.member(id, &self.as_declared(name, self.member_names_if_needed(id, name))),
            Axis::Actor => self.actor_named(&self.as_declared(name, self.actor_names_if_needed(name))),
        };
        grid.repeats.iter().filter(|(is_row, _)| *is_row == are_rows).for_each(|(_, name)| _ = resolve(name));
        let names = if are_rows { &grid.rows } else { &grid.columns };
        names.iter().map(|(text, &span)| resolve(&Name { text: text.clone(), span })).collect()
    }

    fn member_names_if_needed(&self, id: EnumId, name: &Name) -> Vec<String> {
        if self.member_index(id, &name.text).is_some() { Vec::new() } else { self.member_names(id) }
    }

    fn actor_names_if_needed(&self, name: &Name) -> Vec<String> {
        if self.globals.get(&name.text).is_some() {
            Vec::new()
        } else {
            self.program.actors.iter().map(|actor| actor.name.clone()).collect()
        }
    }

    /// A spreadsheet's names arrive in lower case, so one that is declared otherwise is matched here.
    pub(super) fn as_declared(&self, name: &Name, declared: Vec<String>) -> Name {
        let is_loose = self.sources[name.span.file].cell(name.span.start).is_some();
        let found = declared
            .into_iter()
            .find(|declared| is_loose && declared.to_lowercase().replace('_', "-") == name.text.replace('_', "-"));
        Name { text: found.unwrap_or_else(|| name.text.clone()), span: name.span }
    }

    /// Reports members that have no row or column.
    pub(super) fn require_all(&mut self, declaration: &Declaration, axis: Axis, found: &[Option<usize>], what: &str) {
        let Axis::Enum(id) = axis else { return };
        let Some(present) = found.iter().copied().collect::<Option<HashSet<usize>>>() else { return };
        let missing: Vec<_> = self.program[id]
            .members
            .iter()
            .enumerate()
            .filter(|(index, _)| !present.contains(index))
            .map(|(_, member)| member)
            .collect();
        let Some(first) = missing.first() else { return };
        let (keyword, name) = (declaration.keyword(), &declaration.name.text);
        let message =
            format!("`{name}` has no {what} for {}", listing(missing.iter().take(8).map(|member| &member.name)));
        // A designer cannot edit a library, so the mark goes on the member that they added.
        let (mark, other, label, help) = if self.is_library(declaration.name.span) && !self.is_library(first.span) {
            (first.span, declaration.name.span, "the table", format!("add it with `extend {keyword} {name} {{ ... }}`"))
        } else {
            (
                declaration.name.span,
                first.span,
                "declared here",
                format!("add the {what}, or give the table a `default=`"),
            )
        };
        self.diagnostics.add(Code::TableShape, mark, message).label(other, label).help(help);
    }

    pub(super) fn missing_cell(&mut self, grid: &Grid, row: usize, column: usize) {
        if let Some(((row, row_span), (column, column_span))) =
            grid.rows.get_index(row).zip(grid.columns.get_index(column)).filter(|_| !grid.is_damaged)
        {
            let (mark, other) =
                if self.is_library(*row_span) { (*column_span, *row_span) } else { (*row_span, *column_span) };
            let help = "add it with an `extend`, or give the table a `default=`";
            self.diagnostics
                .add(Code::TableShape, mark, format!("there is no cell for `{row}` and `{column}`"))
                .label(other, "nothing meets this")
                .help(help);
        }
    }
}

impl Grid {
    fn position(&mut self, is_row: bool, name: Name) -> usize {
        let names = if is_row { &mut self.rows } else { &mut self.columns };
        if let Some(position) = names.get_index_of(&name.text) {
            self.repeats.push((is_row, name));
            return position;
        }
        names.insert_full(name.text, name.span).0
    }
}
