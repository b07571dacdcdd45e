//! What the workbook formats share: choosing a sheet, merged cells, and a text for messages to point at.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::meaning::Numerals;
use super::{Cell, Sheet, Stored, Unreadable};
use crate::limits;
use crate::source::{Sources, Span};
use crate::syntax::tree::{Name, normal_form};

/// The most rows that a spreadsheet has.
const LAST_ROW: usize = 1 << 20;

/// One sheet of a workbook. Rows and columns count from 0.
#[derive(Default)]
pub struct Tab {
    pub name: String,
    /// How many its workbook has.
    tabs: usize,
    cells: BTreeMap<(usize, usize), (String, Stored)>,
    text_bytes: usize,
    /// The rows and the columns of each.
    pub merges: Vec<[RangeInclusive<usize>; 2]>,
}

/// The position of the sheet to read, among names that each say whether the sheet is visible.
pub fn choose(tabs: &[(String, bool)], wanted: Option<&Name>) -> Result<usize, Unreadable> {
    let Some(wanted) = wanted else {
        return tabs.iter().position(|(_, is_visible)| *is_visible).ok_or_else(|| "it has no sheet".to_string().into());
    };
    let found =
        tabs.iter().position(|(name, _)| normal_form(name).trim().to_lowercase() == wanted.text.trim().to_lowercase());
    found.ok_or_else(|| Unreadable::NoSuchTab(wanted.clone(), tabs.iter().map(|(name, _)| name.clone()).collect()))
}

/// A spreadsheet shows 15 digits, and so hides the noise in `=100*1.1`.
pub fn without_noise(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

impl Tab {
    pub fn named(name: &str, tabs: usize) -> Self {
        Self { name: name.into(), tabs, ..Self::default() }
    }

    pub fn put(&mut self, at: (usize, usize), text: &str, stored: Stored) -> Result<(), Unreadable> {
        let text = text.trim().replace("\r\n", "\n").replace('\r', "\n");
        self.text_bytes += text.len();
        if !text.is_empty() || !matches!(stored, Stored::Text) {
            self.cells.insert(at, (text, stored));
        }
        let is_too_large =
            self.cells.len() > limits::SHEET_CELLS || self.text_bytes > limits::FILE_BYTES || at.0 > LAST_ROW;
        if is_too_large { Err(Unreadable::too_large()) } else { Ok(()) }
    }

    /// A merged cell holds its value everywhere. One that has a row to itself is a banner, and no part of the table.
    fn fill_merges(&mut self) -> Result<(), Unreadable> {
        let mut filled = 0;
        for [rows, columns] in std::mem::take(&mut self.merges) {
            let corner = (*rows.start(), *columns.start());
            let Some((text, stored)) = self.cells.get(&corner).cloned() else { continue };
            if columns.end() > columns.start() && self.cells.range((corner.0, 0)..(corner.0 + 1, 0)).nth(1).is_none() {
                self.cells.remove(&corner);
                continue;
            }
            for at in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
                filled += 1;
                if filled > limits::SHEET_CELLS {
                    return Err(Unreadable::too_large());
                }
                self.put(at, &text, stored.clone())?;
            }
        }
        Ok(())
    }

    /// Its source is tab-separated text with a line for each row.
    pub fn into_sheet(mut self, path: &str, sources: &mut Sources) -> Result<Sheet, Unreadable> {
        self.fill_merges()?;
        let (file, mut shown, mut rows, mut count) =
            (sources.next_file(path), String::new(), Vec::<Vec<Cell>>::new(), 0);
        for ((row, column), (text, stored)) in self.cells {
            let lines = rows.last().map_or(1, |last| last[0].row);
            if rows.is_empty() || lines <= row {
                shown.extend(std::iter::repeat_n('\n', row + 1 - lines));
                rows.push(Vec::new());
            }
            let Some(cells) = rows.last_mut() else { continue };
            count += column + 1 - cells.len();
            if count > limits::SHEET_CELLS {
                return Err(Unreadable::too_large());
            }
            while cells.len() <= column {
                shown.extend((!cells.is_empty()).then_some('\t'));
                cells.push(Cell {
                    span: Span::new(file, shown.len(), shown.len()),
                    row: row + 1,
                    column: cells.len() + 1,
                    ..Cell::default()
                });
            }
            shown += &text.replace(['\t', '\n'], " ");
            let cell = &mut cells[column];
            (cell.span.end, cell.text, cell.stored) = (shown.len(), text, stored);
        }
        sources.add_tab(path, &self.name, &shown);
        Ok(Sheet { numerals: Numerals::by_column(&rows, None), rows, separator: None, tabs: self.tabs })
    }
}
