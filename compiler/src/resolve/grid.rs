//! The rows and columns of a `table` or `reactions`, from its block, its spreadsheet and its `extend`s.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Declaration, Resolver};
use crate::diagnostic::{Code, counted};
use crate::schema::{self, Keyword};
use crate::source::Span;
use crate::syntax::tree::{Entry, Name, Node};
use crate::syntax::{load, spreadsheet};

#[derive(Default)]
pub struct Grid {
    pub rows: IndexMap<String, Span>,
    pub columns: IndexMap<String, Span>,
    /// By row and column position.
    pub cells: IndexMap<(usize, usize), Entry>,
    /// For each row, a number for the block or sheet that first has it.
    pub row_blocks: Vec<usize>,
    /// Later mentions of a row or column, in `extend`s.
    pub repeats: Vec<(bool, Name)>,
    /// A row of `reactions`, and its former names.
    pub renames: Vec<(Name, Vec<String>)>,
    /// Something is already reported, so a gap proves nothing.
    pub is_damaged: bool,
}

impl Resolver<'_, '_, '_> {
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
        let can_rename = declaration.keyword == Keyword::Reactions;
        let row_names: HashSet<&str> =
            blocks.iter().flat_map(|block| block.iter()).map(|line| line.name.text.as_str()).collect();
        for (number, block) in blocks.iter().enumerate() {
            // A row may be called `was`, but its first cell is not another row's name.
            let (renames, lines): (Vec<&Node>, Vec<&Node>) = block.iter().partition(|line| {
                let names_a_row =
                    || line.args.first().and_then(Entry::string).is_some_and(|new| row_names.contains(new));
                can_rename && line.is("was") && names_a_row()
            });
            self.add_block(&mut grid, &lines, can_rename);
            grid.row_blocks.resize(grid.rows.len(), number);
            grid.renames.extend(self.reader.renames(renames.into_iter()));
        }
        grid
    }

    fn spreadsheet(&mut self, from: &Entry, corner: &str) -> Option<Vec<Node>> {
        let name = self.reader.word(from).and(from.as_typed())?;
        let path = load::join(&self.reader.sources[name.span.file].path, &name.text);
        spreadsheet::read(self.files, &path, corner, name.span, self.reader.sources, self.reader.diagnostics)
    }

    fn add_block(&mut self, grid: &mut Grid, lines: &[&Node], can_rename: bool) {
        let Some((header, rows)) = lines.split_first() else { return };
        let mut columns: Vec<Option<usize>> = Vec::new();
        let mut seen: IndexMap<String, Span> = IndexMap::new();
        for entry in &header.args {
            let name = entry.name().filter(|name| self.is_new(&mut seen, name, "column"));
            if entry.string().is_none() {
                let help = "the first line names the columns, after a word for the rows";
                self.reader.report(Code::TableShape, header.span, "this table has no header").help(help);
                grid.is_damaged = true;
                return;
            }
            grid.is_damaged |= name.is_none();
            columns.push(name.map(|name| grid.position(false, name)));
        }

        seen.clear();
        for (index, line) in lines.iter().enumerate() {
            self.reader.fits(line, if can_rename && index > 0 { &schema::ROW } else { &schema::TABLE_ROW });
        }
        for row in rows {
            if !self.is_new(&mut seen, &row.name, "row") {
                continue;
            }
            let position = grid.position(true, row.name.clone());
            if row.prop("was").is_some() {
                grid.renames.push((row.name.clone(), self.reader.was(row)));
            }
            if row.args.len() != columns.len() {
                self.wrong_width(row, header);
                grid.is_damaged = true;
                continue;
            }
            for (column, entry) in columns.iter().zip(&row.args).filter_map(|(column, entry)| Some(((*column)?, entry)))
            {
                if let Some(first) = grid.cells.insert((position, column), entry.clone()) {
                    self.reader
                        .report(Code::Repeated, entry.span, "this cell is already filled")
                        .label(first.span, "here");
                }
            }
        }
    }

    fn is_new(&mut self, seen: &mut IndexMap<String, Span>, name: &Name, what: &str) -> bool {
        let first = *seen.entry(name.text.clone()).or_insert(name.span);
        if first != name.span {
            self.reader
                .report(Code::Repeated, name.span, format!("the {what} `{}` appears twice", name.text))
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
                self.reader.report(Code::TableShape, row.span, sizes).label(column.span, "no cell for this column")
            }
            (_, extra) => self
                .reader
                .report(Code::TableShape, extra.map_or(row.span, |extra| extra.span), sizes)
                .label(header.span, "the header"),
        };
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
