//! CSV and TSV.
//!
//! A CSV library drops the quotes of `"Run!" she cried`, which Google Sheets writes just so in TSV, and gives no cell's place
//! in the file. Here a cell is quoted only if its closing quote ends it.

use std::collections::HashMap;

use super::meaning::Numerals;
use super::{Cell, Sheet, Unreadable};
use crate::limits;
use crate::source::{FileId, Span};

/// How many rows show what the separator is.
const SAMPLED_ROWS: usize = 200;

pub fn read(file: FileId, text: &str, is_tsv: bool) -> Result<Sheet, Unreadable> {
    // Excel reads a first line such as `sep=|`, and does not show it.
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    let declared = first_line.trim_matches('"').strip_prefix("sep=").and_then(|rest| rest.chars().next());
    let start = if declared.is_some() {
        text.len() - text[first_line.len()..].trim_start_matches(['\r', '\n']).len()
    } else {
        0
    };
    let rows_by = |separator| Rows { file, text, separator, at: start, row: 0 };
    let separator = match declared {
        Some(declared) => declared,
        None if is_tsv && text.contains('\t') => '\t',
        None => ['\t', ';', ',']
            .into_iter()
            .min_by_key(|&separator| std::cmp::Reverse(evenness(rows_by(separator))))
            .unwrap_or(','),
    };

    let (mut rows, mut cells) = (Vec::new(), 0);
    for mut row in rows_by(separator) {
        row.truncate(row.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1));
        cells += row.len();
        if cells > limits::SHEET_CELLS {
            return Err(Unreadable::too_large());
        }
        rows.extend((!row.is_empty()).then_some(row));
    }
    Ok(Sheet { numerals: Numerals::by_column(&rows, Some(separator)), rows, separator: Some(separator), tabs: 1 })
}

/// How many rows have the commonest width, and how many are split at all. The right separator splits every row alike.
fn evenness(rows: Rows) -> (usize, usize) {
    let mut widths: HashMap<usize, usize> = HashMap::new();
    for row in rows.take(SAMPLED_ROWS).filter(|row| row.len() > 1) {
        *widths.entry(row.len()).or_default() += 1;
    }
    (widths.values().copied().max().unwrap_or(0), widths.values().sum())
}

struct Rows<'a> {
    file: FileId,
    text: &'a str,
    separator: char,
    at: usize,
    row: usize,
}

impl Iterator for Rows<'_> {
    type Item = Vec<Cell>;

    fn next(&mut self) -> Option<Vec<Cell>> {
        if self.at >= self.text.len() {
            return None;
        }
        self.row += 1;
        let mut cells = Vec::new();
        loop {
            cells.push(self.cell(cells.len() + 1));
            let rest = &self.text[self.at..];
            self.at += if rest.starts_with("\r\n") { 2 } else { rest.chars().next().map_or(0, char::len_utf8) };
            if !rest.starts_with(self.separator) || cells.len() > limits::SHEET_CELLS {
                return Some(cells);
            }
        }
    }
}

impl Rows<'_> {
    fn ends_a_cell(&self, character: char) -> bool {
        character == self.separator || character == '\r' || character == '\n'
    }

    fn without_padding<'t>(&self, text: &'t str) -> &'t str {
        text.trim_start_matches(|character: char| character.is_whitespace() && !self.ends_a_cell(character))
    }

    /// Reads up to the separator or the line's end.
    fn cell(&mut self, column: usize) -> Cell {
        let rest = self.without_padding(&self.text[self.at..]);
        let (written, after, text) = match self.quoted(rest) {
            Some((inside, after)) => {
                (inside, after, inside.trim().replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n"))
            }
            None => {
                let (bare, after) =
                    rest.split_at(rest.find(|character| self.ends_a_cell(character)).unwrap_or(rest.len()));
                (bare, after, bare.trim().into())
            }
        };
        self.at = self.text.len() - after.len();
        let start = written.trim().as_ptr().addr() - self.text.as_ptr().addr();
        Cell {
            text,
            span: Span::new(self.file, start, start + written.trim().len()),
            row: self.row,
            column,
            ..Cell::default()
        }
    }

    /// What is between a cell's quotes, and what follows the cell.
    fn quoted<'t>(&self, cell: &'t str) -> Option<(&'t str, &'t str)> {
        let (inside, mut end) = (cell.strip_prefix('"')?, 0);
        loop {
            end += inside[end..].find('"')?;
            if !inside[end..].starts_with("\"\"") {
                let after = self.without_padding(&inside[end + 1..]);
                return after
                    .chars()
                    .next()
                    .is_none_or(|next| self.ends_a_cell(next))
                    .then_some((&inside[..end], after));
            }
            end += 2;
        }
    }
}
