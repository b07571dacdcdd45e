//! Makes the messages about a sheet say which cell, and makes one of all those that have one cause.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic, counted};
use crate::source::Sources;

/// So many errors of one shape in one sheet are taken to have one cause, even if they name different things.
const FEWEST_ALIKE: usize = 4;
const MOST_LISTED: usize = 6;

/// `D`, for column 4.
pub fn column_name(column: usize) -> String {
    let places = std::iter::successors(column.checked_sub(1), |place| (place / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    letters.iter().rev().collect()
}

/// `D14`.
pub fn cell_name((row, column): (usize, usize)) -> String {
    format!("{}{row}", column_name(column))
}

/// A message without the names and values that it quotes.
fn shape(diagnostic: &Diagnostic) -> String {
    diagnostic
        .message
        .split('`')
        .step_by(2)
        .collect::<String>()
        .replace(|character: char| character.is_ascii_digit(), "")
}

/// `diagnostics` are in source order.
pub fn gather(mut diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<Diagnostic> {
    let mut alike: HashMap<_, usize> = HashMap::new();
    for diagnostic in &mut diagnostics {
        diagnostic.cell = diagnostic.cell.or(sources[diagnostic.span.file].cell(diagnostic.span.start));
        *alike.entry((diagnostic.span.file, shape(diagnostic))).or_default() += 1;
    }
    let (mut kept, mut firsts) = (Vec::<(Diagnostic, Vec<String>)>::new(), HashMap::new());
    for diagnostic in diagnostics {
        let Some(cell) = diagnostic.cell.filter(|_| !diagnostic.code.is_warning()) else {
            kept.push((diagnostic, Vec::new()));
            continue;
        };
        let (file, shape) = (diagnostic.span.file, shape(&diagnostic));
        let is_one_cause = diagnostic.code == Code::BadCell || alike[&(file, shape.clone())] >= FEWEST_ALIKE;
        let first =
            *firsts.entry((file, if is_one_cause { shape } else { diagnostic.message.clone() })).or_insert(kept.len());
        match kept.get_mut(first) {
            Some((_, others)) => others.push(cell_name(cell)),
            None => kept.push((diagnostic, Vec::new())),
        }
    }
    kept.into_iter().map(|(diagnostic, others)| placed(diagnostic, &others, sources)).collect()
}

fn placed(mut diagnostic: Diagnostic, others: &[String], sources: &Sources) -> Diagnostic {
    let Some((row, column)) = diagnostic.cell else { return diagnostic };
    diagnostic.message += &format!(", in row {row}, column {column} ({})", cell_name((row, column)));
    if let Some(tab) = &sources[diagnostic.span.file].tab {
        diagnostic.message += &format!(" of the sheet `{tab}`");
    }
    if !others.is_empty() {
        let (listed, rest) =
            (others[..others.len().min(MOST_LISTED)].join(", "), if others.len() > MOST_LISTED { ", ..." } else { "" });
        diagnostic.message += &format!("; likewise in {}: {listed}{rest}", counted(others.len(), "more cell"));
    }
    diagnostic
}
