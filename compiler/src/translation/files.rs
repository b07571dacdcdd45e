//! Reads a translator's file.

use std::collections::HashMap;

use super::gettext;
use crate::diagnostic::{Code, Diagnostics};
use crate::source::Sources;
use crate::syntax::files::{Files, decode};
use crate::syntax::sheets::messages::column_name;
use crate::syntax::sheets::names::plain;
use crate::syntax::sheets::{self, Cell, Request, Sheet, cell_at};
use crate::texts::{COLUMNS, File, Row, status, unshielded};

pub fn read(
    files: &dyn Files,
    request: &Request,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<File> {
    let Request { path, named_at, .. } = request;
    let file = if path.to_lowercase().ends_with(".po") {
        let text = files.read(path).and_then(|bytes| decode(&bytes));
        let text = text
            .map_err(|reason| {
                diagnostics.add(Code::UnreadableFile, *named_at, format!("cannot read `{path}`: {reason}"))
            })
            .ok()?;
        gettext::read(sources.add(path, &text, false), &text, diagnostics)?
    } else {
        rows_of(&sheets::read(files, request, sources, diagnostics)?, request, diagnostics)?
    };
    let mut firsts = HashMap::new();
    for row in file.rows.iter().filter(|row| !row.translation.is_empty() && row.status != status::UNUSED) {
        let first: &Row = firsts.entry((&row.id, &row.source)).or_insert(row);
        if first.translation != row.translation {
            diagnostics
                .add(Code::Repeated, row.span, format!("`{}` is translated twice", row.id))
                .label(first.span, "first here")
                .cell = row.cell;
        }
    }
    Some(file)
}

fn rows_of(sheet: &Sheet, request: &Request, diagnostics: &mut Diagnostics) -> Option<File> {
    let column_of = |header: &[Cell], heading: &str| header.iter().position(|cell| plain(&cell.text) == plain(heading));
    let is_the_header = |row: &Vec<Cell>| ["id", "translation"].iter().all(|heading| column_of(row, heading).is_some());
    let Some(position) = sheet.rows.iter().position(is_the_header) else {
        diagnostics
            .add(
                Code::TableShape,
                request.named_at,
                format!("`{}` has no header with `id` and `translation`", request.path),
            )
            .help("`tagalong text export` writes a file to fill in");
        return None;
    };
    let (header, body) = (&sheet.rows[position], &sheet.rows[position + 1..]);
    let own = COLUMNS.map(|heading| column_of(header, heading));
    let width = body.iter().map(Vec::len).max().unwrap_or(0).max(header.len());
    let heading = |column: usize| {
        Some(cell_at(header, column).text).filter(|text| !text.is_empty()).unwrap_or(column_name(column + 1))
    };
    let others: Vec<(usize, String)> =
        (0..width).filter(|column| !own.contains(&Some(*column))).map(|column| (column, heading(column))).collect();
    let text = |cell: Cell| if sheet.separator.is_some() { unshielded(&cell.text).into() } else { cell.text };

    let mut rows = Vec::new();
    for row in body.iter().filter(|row| !is_the_header(row)) {
        let [id, source, translation, status, previous_source, ..] =
            own.map(|column| column.map(|column| cell_at(row, column)));
        let translation = translation.unwrap_or_default();
        let cell = Some((translation.row, translation.column));
        if let Some(problem) = sheet.entry(&translation).in_sheet.and_then(|meaning| meaning.not_text) {
            diagnostics
                .add(Code::BadCell, translation.span, format!("this cell {}", problem.what))
                .help(problem.help)
                .cell = cell;
        }
        rows.push(Row {
            id: id.map(text).unwrap_or_default(),
            source: source.map(text).filter(|source: &String| !source.is_empty()),
            status: status.map(text).map(|written: String| status::known(&written).into()).unwrap_or_default(),
            previous_source: previous_source.map(text).unwrap_or_default(),
            others: others.iter().map(|(column, heading)| (heading.clone(), text(cell_at(row, *column)))).collect(),
            span: translation.span,
            cell,
            translation: text(translation),
        });
    }
    Some(File { rows, is_whole: sheet.tabs == 1 && position == 0, header: String::new() })
}
