//! The rows and columns of a `table`, `reactions` or `curve`, from its block, its spreadsheet and its `extend`s.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::layout::{Columns, Layout, Rows};
use super::{Declaration, Resolver};
use crate::diagnostic::{Code, counted};
use crate::packs::PackId;
use crate::schema;
use crate::source::Span;
use crate::syntax::tree::{Entry, Name, Node};

#[derive(Default)]
pub struct Grid {
    /// Each by its full name, with its first mention.
    pub rows: IndexMap<String, Name>,
    pub columns: IndexMap<String, Name>,
    /// By row and column position, with a sheet's blank cells.
    pub cells: IndexMap<(usize, usize), Entry>,
    /// For each row, a number for the block or sheet that first has it.
    pub row_blocks: Vec<usize>,
    /// Later mentions of a row or column, in `extend`s.
    pub repeats: Vec<(bool, Name)>,
    /// A row, and its former names.
    pub renames: Vec<(Name, Vec<String>)>,
    /// Some of it is kept with one row to a pair, so a pair that is left out is a blank.
    pub has_pairs: bool,
    /// Something is already reported, so a gap proves nothing.
    pub is_damaged: bool,
    overridden: HashSet<(usize, usize)>,
}

/// One of a declaration's lines, whose block or sheet is being added.
struct Part {
    layout: Layout,
    /// The pack whose name goes before a new row's.
    author: PackId,
    replaces_cells: bool,
}

impl Resolver<'_, '_, '_> {
    /// A curve's block holds no rows, so it is read only for its sheets.
    pub(super) fn grid(&mut self, declaration: &Declaration, layout_of: impl Fn(&Self, &Node) -> Layout) -> Grid {
        let has_rows = declaration.keyword.form().block == schema::Block::Rows;
        let mut parts = Vec::new();
        for line in declaration.parts() {
            let (layout, replaces_cells) = (layout_of(self, line), declaration.replaces_cells(line));
            let (sheet, typed) = (self.sheet_lines(line, &layout), if has_rows { &line.children[..] } else { &[] });
            parts.push((Part { layout, author: declaration.author(line), replaces_cells }, sheet, typed));
        }
        let blocks = || parts.iter().flat_map(|(part, sheet, typed)| [(part, &sheet.nodes[..]), (part, *typed)]);

        let row_names: HashSet<&str> =
            blocks().flat_map(|(_, block)| block).map(|line| line.name.text.as_str()).collect();
        // A row may be called `was`, but its first cell is not another row's name.
        let is_a_rename = |line: &&Node| {
            let names_a_row = line.args.first().and_then(Entry::string).is_some_and(|new| row_names.contains(new));
            declaration.keyword == schema::Keyword::Reactions && line.is("was") && names_a_row
        };

        let mut grid = Grid { is_damaged: parts.iter().any(|(_, sheet, _)| sheet.is_damaged), ..Grid::default() };
        for (number, (part, block)) in blocks().enumerate() {
            let (renames, lines): (Vec<&Node>, Vec<&Node>) = block.iter().partition(is_a_rename);
            if let Some((header, rows)) = lines.split_first() {
                self.add_block(&mut grid, header, rows, part);
            }
            grid.row_blocks.resize(grid.rows.len(), number);
            grid.renames.extend(self.reader.renames(renames.into_iter()));
        }
        grid
    }

    fn add_block(&mut self, grid: &mut Grid, header: &Node, rows: &[&Node], part: &Part) {
        let layout = &part.layout;
        let Some(headings) = header.args.iter().map(Entry::name).collect::<Option<Vec<Name>>>() else {
            let help = "the first line names the columns, after a word for the rows";
            self.reader.report(Code::TableShape, header.span, "this table has no header").help(help);
            grid.is_damaged = true;
            return;
        };
        self.reader.fits(header, &schema::TABLE_ROW);
        let mut whole_rows = Vec::new();
        for &row in rows {
            self.reader.fits(row, if layout.can_rename { &schema::ROW } else { &schema::TABLE_ROW });
            if row.args.len() != headings.len() {
                self.wrong_width(row, header);
                grid.is_damaged = true;
            }
            whole_rows.push((row, row.args.len() == headings.len()));
        }
        match (layout.pair(), &headings[..]) {
            (Some([first, second]), [other, _]) if header.is(first) && other.text == second => {
                self.add_pairs(grid, &whole_rows, false, part)
            }
            (Some([first, second]), [other, _]) if header.is(second) && other.text == first => {
                self.add_pairs(grid, &whole_rows, true, part)
            }
            _ => self.add_rows(grid, headings, &whole_rows, part),
        }
    }

    /// Each row comes with whether it has a cell for each heading.
    fn add_rows(&mut self, grid: &mut Grid, headings: Vec<Name>, rows: &[(&Node, bool)], part: &Part) {
        let (mut seen, mut columns) = (IndexMap::new(), Vec::new());
        for heading in headings {
            columns.push(self.is_new(&mut seen, &heading, "column").then(|| self.position(grid, false, heading, part)));
        }
        grid.is_damaged |= columns.contains(&None);
        seen.clear();
        for &(row, is_whole) in rows {
            if !self.is_new(&mut seen, &row.name, "row") {
                continue;
            }
            let position = self.add_row(grid, row.name.clone(), row, part);
            for (column, entry) in columns.iter().zip(&row.args).filter(|_| is_whole) {
                if let Some(column) = column {
                    self.fill(grid, (position, *column), entry, part);
                }
            }
        }
    }

    fn add_pairs(&mut self, grid: &mut Grid, lines: &[(&Node, bool)], is_column_first: bool, part: &Part) {
        grid.has_pairs = true;
        for (line, _) in lines.iter().filter(|(_, is_whole)| *is_whole) {
            let other = &line.args[0];
            let mut keys = [
                line.name.clone(),
                other.name().unwrap_or_else(|| Name::new(self.reader.sources.text(other.span), other.span)),
            ];
            keys.rotate_left(is_column_first.into());
            let [row, column] = keys;
            let at = (self.add_row(grid, row, line, part), self.position(grid, false, column, part));
            self.fill(grid, at, &line.args[1], part);
        }
    }

    fn add_row(&mut self, grid: &mut Grid, name: Name, line: &Node, part: &Part) -> usize {
        if line.prop("was").is_some() {
            grid.renames.push((name.clone(), self.reader.was(line)));
        }
        self.position(grid, true, name, part)
    }

    fn position(&self, grid: &mut Grid, is_row: bool, name: Name, part: &Part) -> usize {
        let packs = &self.resolved.names.packs;
        let full_name = match (is_row, &part.layout.rows, &part.layout.columns) {
            (true, Rows::New(_), _) => Some(part.layout.new_row(&name, part.author, packs)),
            (true, Rows::Known(names), _) | (false, _, Columns::Named { names, .. }) => names.full_name(&name, packs),
            _ => None,
        };
        let names = if is_row { &mut grid.rows } else { &mut grid.columns };
        let full_name = full_name.unwrap_or_else(|| name.text.clone());
        if let Some(position) = names.get_index_of(&full_name) {
            grid.repeats.push((is_row, name));
            return position;
        }
        names.insert_full(full_name, name).0
    }

    fn fill(&mut self, grid: &mut Grid, at: (usize, usize), entry: &Entry, part: &Part) {
        let Some(first) = grid.filled(at).map(|first| first.span) else {
            grid.cells.insert(at, entry.clone());
            return;
        };
        let is_own = first.file.pack == entry.span.file.pack;
        let can_be_overridden = match is_own {
            true => !grid.overridden.contains(&at) || self.reader.is_library(first),
            false => first.file.pack == PackId::GAME,
        };
        if entry.is_blank() {
            return;
        }
        if self.reader.follows(entry.span, first) || (part.replaces_cells && can_be_overridden) {
            grid.cells.insert(at, entry.clone());
            grid.overridden.extend(part.replaces_cells.then_some(at));
            return;
        }
        let is_anothers = !is_own || (self.reader.is_library(first) && !self.reader.is_library(entry.span));
        let diagnostic =
            self.reader.report(Code::Repeated, entry.span, "this cell is already filled").label(first, "here");
        if is_anothers {
            diagnostic.help("to replace it, write `override` in place of `extend`");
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
    pub fn filled(&self, at: (usize, usize)) -> Option<&Entry> {
        self.cells.get(&at).filter(|entry| !entry.is_blank())
    }

    /// Whether the writer has left it blank, as opposed to having no place for it.
    pub fn is_blank(&self, at: (usize, usize)) -> bool {
        self.cells.get(&at).map_or(self.has_pairs, Entry::is_blank)
    }
}
