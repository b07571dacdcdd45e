//! Finds a sheet's header, below any titles and above the first row of data.

use std::collections::{BTreeMap, HashSet};

use super::layout::{Columns, Layout, Rows};
use crate::diagnostic::nearest;
use crate::syntax::sheets::Cell;
use crate::syntax::sheets::names::plain;

/// How far down a header is looked for.
const LOWEST: usize = 100;

pub enum Guess {
    /// Its position among the sheet's filled rows.
    Sure(usize),
    Unsure(usize),
    /// The data starts here, with nothing above that could head it.
    Missing(usize),
}

fn filled(row: &[Cell]) -> impl Iterator<Item = &Cell> {
    row.iter().filter(|cell| !cell.is_blank())
}

fn is_a_number(cell: &Cell) -> bool {
    let digits = cell.text.trim_start_matches(['+', '-', '−', '–']);
    digits.contains(|character: char| character.is_ascii_digit())
        && (digits.parse::<f64>().is_ok() || digits.chars().all(|next| next.is_ascii_digit() || ".,".contains(next)))
}

fn has_a_number(row: &[Cell]) -> bool {
    filled(row).any(is_a_number)
}

pub fn are_alike(row: &[Cell], other: &[Cell]) -> bool {
    row.iter().map(|cell| &cell.text).eq(other.iter().map(|cell| &cell.text))
}

impl Layout {
    pub fn heads_the_rows(&self, cell: &Cell) -> bool {
        // Further along, `Int` is more likely to be intelligence.
        plain(&cell.text) == plain(&self.key)
            && (cell.column == 1 || !["int", super::BANDS].contains(&self.key.as_str()))
    }

    /// `rows` is not empty.
    pub fn guess_header(&self, rows: &[Vec<Cell>]) -> Guess {
        match self.likeliest_header(rows) {
            // A long sheet may repeat it.
            Guess::Sure(header) => {
                Guess::Sure(rows.iter().position(|row| are_alike(row, &rows[header])).unwrap_or(header))
            }
            guess => guess,
        }
    }

    fn likeliest_header(&self, rows: &[Vec<Cell>]) -> Guess {
        let rows = &rows[..rows.len().min(LOWEST)];
        let first_data = self.first_data_row(rows);
        let above = &rows[..first_data.unwrap_or(rows.len())];
        let with_heading =
            || above.iter().rposition(|row| filled(row).any(|cell| self.heads_the_rows(cell)) && row.len() > 1);
        let wide: Vec<usize> = (0..above.len()).filter(|&index| filled(&above[index]).count() > 1).collect();
        let worded: Vec<usize> = wide.iter().copied().filter(|&index| !has_a_number(&above[index])).collect();
        match (&self.columns, first_data) {
            (Columns::None, _) => self.header_of_names(rows),
            (Columns::Named { .. }, _) => {
                match self.naming_most_columns(above, first_data.is_some()).or_else(with_heading) {
                    Some(header) => Guess::Sure(header),
                    None => Guess::Missing(first_data.or(wide.first().copied()).unwrap_or(0)),
                }
            }
            // Its rows name nothing, and each will say so.
            (Columns::One(_) | Columns::Any, None) => Guess::Sure(wide.first().copied().unwrap_or(0)),
            (Columns::One(_) | Columns::Any, Some(first_data)) => match (with_heading(), &worded[..], above.last()) {
                (Some(header), ..) => Guess::Sure(header),
                (None, &[only], _) if self.may_be_misspelt_data(&above[only], rows) => Guess::Unsure(only),
                (None, &[only], _) if only == wide[0] => Guess::Sure(only),
                // Its corner may be blank.
                (None, [], Some(last)) if wide.is_empty() && last.len() > 1 && !has_a_number(last) => {
                    Guess::Sure(first_data - 1)
                }
                (None, [.., last], _) => Guess::Unsure(*last),
                (None, ..) => Guess::Missing(wide.first().copied().unwrap_or(first_data)),
            },
        }
    }

    /// Whether a row starts with nearly a name that the sheet lacks.
    fn may_be_misspelt_data(&self, row: &[Cell], rows: &[Vec<Cell>]) -> bool {
        let Rows::Known(names) = &self.rows else { return false };
        let listed: HashSet<&String> = rows.iter().flatten().filter_map(|cell| names.find(&cell.text)).collect();
        let absent = names.names.iter().filter(|name| !listed.contains(name));
        nearest(&plain(&row[0].text), absent.map(String::as_str)).is_some()
    }

    /// The first row that has a name in the column that is fullest of them.
    fn first_data_row(&self, rows: &[Vec<Cell>]) -> Option<usize> {
        let names_a_row = |cell: &Cell| match &self.rows {
            Rows::Known(names) => !self.heads_the_rows(cell) && names.find(&cell.text).is_some(),
            Rows::Numbers => is_a_number(cell),
            Rows::New(_) => false,
        };
        let mut by_column: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        // A name that is alone in its row may be a title.
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| filled(row).count() > 1) {
            for cell in filled(row).filter(|cell| names_a_row(cell)) {
                by_column.entry(cell.column).or_default().push(index);
            }
        }
        // In a table of actors by actors that has one row, the header holds as many names as any column.
        by_column.into_values().min_by_key(|found| std::cmp::Reverse((found.len(), found[0]))).map(|found| found[0])
    }

    /// Of those that tie, the last if all are above the data.
    fn naming_most_columns(&self, rows: &[Vec<Cell>], is_above_data: bool) -> Option<usize> {
        let Columns::Named { names, kind, .. } = &self.columns else { return None };
        let score = |row: &Vec<Cell>| {
            let heads_pairs = self.pair().is_some()
                && filled(row).count() > 2
                && filled(row).any(|cell| plain(&cell.text) == plain(kind));
            let named = filled(row).filter_map(|cell| names.find(&cell.text)).collect::<HashSet<_>>().len();
            // A row of pairs names up to three.
            let named = if row.len() > 1 { named + if heads_pairs { 4 } else { 0 } } else { 0 };
            2 * named + usize::from(named > 0 && filled(row).any(|cell| self.heads_the_rows(cell)))
        };
        let mut scores: Vec<usize> = rows.iter().map(score).collect();
        // Numbers below a row that names a column are data, whatever the notes beside them name.
        let first = scores.iter().position(|&score| score > 0)?;
        if let Some(data) = (first + 1..rows.len()).find(|&index| !is_above_data && has_a_number(&rows[index])) {
            scores.truncate(data);
        }
        let best = scores.iter().max().filter(|&&best| best > 0)?;
        if is_above_data {
            scores.iter().rposition(|score| score == best)
        } else {
            scores.iter().position(|score| score == best)
        }
    }

    /// An enum's sheet may hold any names, so only a telling heading shows its header.
    fn header_of_names(&self, rows: &[Vec<Cell>]) -> Guess {
        let mut widths: Vec<usize> = rows.iter().map(|row| filled(row).count()).collect();
        widths.sort_unstable();
        let least_width = widths[widths.len() / 2].min(2);
        let wide = || (0..rows.len()).filter(|&index| filled(&rows[index]).count() >= least_width);
        // A row that holds a number is data, and so is all below it.
        let candidates = || wide().take_while(|&index| !has_a_number(&rows[index]));
        let key = plain(&self.key);
        let headings = [key.clone(), format!("{key}-name"), format!("{key}s"), "name".into(), "id".into()];
        // A list of items may well start with a key.
        let is_telling =
            |cell: &Cell| headings.contains(&plain(&cell.text)) || (least_width > 1 && plain(&cell.text) == "key");
        if let Some(header) = candidates().next().filter(|&first| filled(&rows[first]).any(is_telling)) {
            return Guess::Sure(header);
        }
        match (candidates().collect::<Vec<_>>().as_slice(), wide().count()) {
            ([], _) => Guess::Missing(wide().next().unwrap_or(0)),
            // Words above a column of numbers are a header.
            ([only], 2..) if wide().skip(1).all(|index| has_a_number(&rows[index])) => Guess::Sure(*only),
            ([first, ..], _) => Guess::Unsure(*first),
        }
    }
}
