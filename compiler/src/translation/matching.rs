//! Which row of a translator's file belongs to which text, also after the rules have changed.

use std::collections::HashMap;

use crate::syntax::tree::normal_form;
use crate::texts::{Row, Text, status};

pub fn is_outdated(row: &Row, text: &Text) -> bool {
    row.source.as_ref().is_some_and(|source| normal_form(source) != normal_form(&text.source))
}

fn owner(id: &str) -> &str {
    id.rsplit_once('.').map_or("", |(owner, _)| owner)
}

/// What a row and a text must share, of an id and a source.
type Likeness = for<'a> fn(&'a str, &'a str) -> [&'a str; 2];

/// For each text, the position of its row. An id may be only a position, so the same source counts for more.
pub fn pair(texts: &[Text], rows: &[Row]) -> Vec<Option<usize>> {
    let (mut found, mut is_taken) = (vec![None; texts.len()], vec![false; rows.len()]);
    let likenesses: [Likeness; 4] =
        [|id, source| [id, source], |id, source| [owner(id), source], |_, source| ["", source], |id, _| [id, ""]];
    for likeness in likenesses {
        // Of rows that are alike, one with a translation is taken first, and a later file's before an earlier one's.
        let mut free: Vec<usize> = (0..rows.len()).filter(|&row| !is_taken[row]).collect();
        free.sort_by_key(|&row| !rows[row].translation.is_empty());
        let mut alike: HashMap<[&str; 2], Vec<usize>> = HashMap::new();
        for row in free {
            alike
                .entry(likeness(&rows[row].id, rows[row].source.as_deref().unwrap_or_default()))
                .or_default()
                .push(row);
        }
        for (text, found) in texts.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            *found = alike
                .get_mut(&likeness(&text.id, &text.source))
                .and_then(Vec::pop)
                .inspect(|&row| is_taken[row] = true);
        }
    }
    found
}

/// The rows of a new export: one for each text, and then those with a translator's work in them that have no text.
pub fn merged(texts: &[Text], rows: &[Row]) -> Vec<Row> {
    let matches = pair(texts, rows);
    let renewed = |(text, found): (&Text, &Option<usize>)| {
        let mut row = found.map(|row| rows[row].clone()).unwrap_or_default();
        if row.translation.is_empty() {
            row.status = status::NEW.into();
            // The translator may have typed over the source.
            if is_outdated(&row, text) && row.previous_source.is_empty() {
                row.previous_source = row.source.clone().unwrap_or_default();
            }
        } else if is_outdated(&row, text) {
            // The translation was made for the earliest source, if it has changed twice.
            if row.status != status::CHANGED || row.previous_source.is_empty() {
                row.previous_source = row.source.clone().unwrap_or_default();
            }
            row.status = status::CHANGED.into();
        }
        let is_changed_back = row.status == status::CHANGED && row.previous_source == text.source;
        if is_changed_back || row.status == status::UNUSED || (row.status == status::NEW && !row.translation.is_empty())
        {
            row.status.clear();
        }
        if row.status != status::CHANGED && row.status != status::NEW {
            row.previous_source.clear();
        }
        Row { id: text.id.clone(), source: Some(text.source.clone()), ..row }
    };
    let mut merged: Vec<Row> = texts.iter().zip(&matches).map(renewed).collect();

    let mut is_taken = vec![false; rows.len()];
    matches.iter().flatten().for_each(|&row| is_taken[row] = true);
    let has_work = |row: &Row| !row.translation.is_empty() || row.others.iter().any(|(_, cell)| !cell.is_empty());
    let left = rows.iter().zip(is_taken).filter(|(row, is_taken)| !is_taken && has_work(row));
    merged.extend(left.map(|(row, _)| Row { status: status::UNUSED.into(), ..row.clone() }));
    merged
}
