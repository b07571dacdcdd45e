//! Finds a sheet's header, below any titles and above the first row of data.

use std::collections::{BTreeMap, HashSet};

use super::layout::{Columns, Layout, Rows};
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
    let digits = cell.text.trim_start_matches(['+', '-', '−']);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.chars().all(|next| next.is_ascii_digit() || ".,".contains(next))
}

impl Layout {
    pub fn heads_the_rows(&self, cell: &Cell) -> bool {
        plain(&cell.text) == plain(&self.key)
    }

    /// `rows` is not empty.
    pub fn guess_header(&self, rows: &[Vec<Cell>]) -> Guess {
        let rows = &rows[..rows.len().min(LOWEST)];
        let first_data = self.first_data_row(rows);
        let above = &rows[..first_data.unwrap_or(rows.len())];
        let with_heading =
            || above.iter().rposition(|row| filled(row).any(|cell| self.heads_the_rows(cell)) && row.len() > 1);
        let wide: Vec<usize> = (0..above.len()).filter(|&index| filled(&above[index]).count() > 1).collect();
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
            (Columns::One(_) | Columns::Any, Some(first_data)) => match (with_heading(), &wide[..], above.last()) {
                (Some(header), ..) => Guess::Sure(header),
                (None, &[only], _) if !filled(&above[only]).any(is_a_number) => Guess::Sure(only),
                // Its corner may be blank.
                (None, [], Some(last)) if last.len() > 1 && !filled(last).any(is_a_number) => {
                    Guess::Sure(first_data - 1)
                }
                (None, [.., _, last], _) => Guess::Unsure(*last),
                (None, ..) => Guess::Missing(wide.first().copied().unwrap_or(first_data)),
            },
        }
    }

    /// The first row that has a name in the column that is fullest of them.
    fn first_data_row(&self, rows: &[Vec<Cell>]) -> Option<usize> {
        let names_a_row = |row: &[Cell], cell: &Cell| match &self.rows {
            Rows::Known(names) => !self.heads_the_rows(cell) && names.find(&cell.text).is_some(),
            Rows::Numbers => is_a_number(cell) && filled(row).count() > 1,
            Rows::New(_) => false,
        };
        let mut by_column: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, row) in rows.iter().enumerate() {
            for cell in filled(row).filter(|cell| names_a_row(row, cell)) {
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
            if row.len() > 1 { named + if heads_pairs { 4 } else { 0 } } else { 0 }
        };
        let scores: Vec<usize> = rows.iter().map(score).collect();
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
        let candidates = || wide().take_while(|&index| !filled(&rows[index]).any(is_a_number));
        let key = plain(&self.key);
        for heading in [key.clone(), format!("{key}-name"), "name".into(), "id".into(), "key".into(), format!("{key}s")]
        {
            if let Some(header) =
                candidates().take(3).find(|&index| filled(&rows[index]).any(|cell| plain(&cell.text) == heading))
            {
                return Guess::Sure(header);
            }
        }
        match (candidates().collect::<Vec<_>>().as_slice(), wide().count()) {
            ([], _) => Guess::Missing(wide().next().unwrap_or(0)),
            // Words above a column of numbers are a header.
            ([only], 2..) if wide().skip(1).all(|index| filled(&rows[index]).any(is_a_number)) => Guess::Sure(*only),
            ([first, ..], _) => Guess::Unsure(*first),
        }
    }
}
