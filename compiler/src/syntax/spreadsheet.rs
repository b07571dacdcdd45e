//! A table's header and rows from a spreadsheet, as people really save them.

use std::io::Cursor;

use calamine::{Data, Reader as _};

use super::load::{Files, decode};
use super::tree::{Entry, Name, Node, Value};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits;
use crate::source::{FileId, Sources, Span};

struct Cell {
    text: String,
    span: Span,
    /// As the spreadsheet counts them, from 1.
    row: usize,
    column: usize,
}

/// Gives the header and rows as if they had been typed in the table's block. `corner` may head the rows' names.
pub fn read(
    files: &dyn Files,
    path: &str,
    corner: &str,
    named_at: Span,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Node>> {
    let is_workbook = path.to_lowercase().ends_with(".xlsx");
    let text = files.read(path).and_then(|bytes| match path.to_lowercase().rsplit('.').next() {
        Some("xlsx") => first_sheet(bytes),
        Some("xls" | "ods" | "numbers") => Err("save it as `.xlsx` or CSV".into()),
        _ => decode(&bytes).map(|text| padding_inside_quotes(&text)),
    });
    let text = text
        .inspect_err(|reason| {
            _ = diagnostics.add(Code::UnreadableFile, named_at, format!("cannot read `{path}`: {reason}"))
        })
        .ok()?;
    let file = sources.add(path, &text, false);

    // The separator is whichever splits off the most cells: decimal commas never outnumber the semicolons between them.
    let separators: &[u8] = if is_workbook { b"\t" } else { b",;\t" };
    let filled = |rows: &[Vec<Cell>]| rows.iter().map(|row| row.len().saturating_sub(1)).sum::<usize>();
    let splits = separators.iter().map(|&separator| (separator, split(file, &text, separator)));
    let (separator, rows) =
        splits.max_by_key(|(_, rows)| (rows.iter().filter(|row| row.len() > 1).count(), filled(rows)))?;
    if filled(&rows) > limits::TABLE_CELLS * 2 {
        diagnostics.add(Code::TooLarge, named_at, format!("a table has at most {} cells", limits::TABLE_CELLS));
        return None;
    }
    let before = diagnostics.len();
    sources.set_cells(file, rows.iter().flatten().map(|cell| (cell.span.start, cell.row, cell.column)).collect());
    let shows = |mark: char| {
        rows.iter().flatten().any(|cell| {
            cell.text.trim_start_matches(['+', '-']).split_once(mark).is_some_and(|(whole, rest)| {
                [whole, rest].iter().all(|part| part.parse::<u64>().is_ok()) && (rest.len() != 3 || whole == "0")
            })
        })
    };
    let decimal_mark = match (separator == b';' || shows(','), shows('.')) {
        (true, false) => Some(','),
        (false, _) => Some('.'),
        (true, true) => None,
    };
    let nodes = Sheet { decimal_mark, is_workbook, diagnostics }.nodes(&rows, corner, named_at);
    nodes.filter(|_| diagnostics.len() == before)
}

/// As tab-separated text with a line for each row, so that messages can show and point at it.
fn first_sheet(bytes: Vec<u8>) -> Result<String, String> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("it is larger than {} MiB", limits::FILE_BYTES >> 20));
    }
    let mut workbook =
        calamine::Xlsx::new(Cursor::new(bytes)).map_err(|error| format!("it is not a workbook ({error})"))?;
    let visible = workbook.sheets_metadata().iter().find(|sheet| sheet.visible == calamine::SheetVisible::Visible);
    let name = visible.ok_or("it has no sheet")?.name.clone();
    let mut cells = workbook.worksheet_cells_reader(&name).map_err(|error| error.to_string())?;
    let (mut text, mut at) = (String::new(), (0, 0));
    while let Some(cell) = cells.next_cell().map_err(|error| error.to_string())? {
        let shown = match Data::from(cell.get_value().clone()) {
            Data::Empty => continue,
            Data::DateTime(date) => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}")
            }
            value => value.to_string(),
        };
        let (row, column) = cell.get_position();
        if row > 1 << 20 || column > 1 << 14 || text.len() > limits::FILE_BYTES {
            return Err("its first sheet is too large".into());
        }
        text.extend(std::iter::repeat_n('\n', row.saturating_sub(at.0) as usize));
        text.extend(std::iter::repeat_n('\t', column.saturating_sub(if row > at.0 { 0 } else { at.1 }) as usize));
        text += &if shown.contains(['\t', '\n', '"']) { format!("\"{}\"", shown.replace('"', "\"\"")) } else { shown };
        at = (row, column);
    }
    Ok(text)
}

/// Turns `a, "b, c"` into `a," b, c"`, since a quote counts only at the very start of a cell.
fn padding_inside_quotes(text: &str) -> String {
    let mut parts: Vec<String> = text.split('"').map(String::from).collect();
    for outside in (0..parts.len() - 1).step_by(2) {
        let bare = parts[outside].trim_end_matches(' ');
        if bare.ends_with([',', ';', '\t', '\n']) {
            let length = bare.len();
            let padding = parts[outside].split_off(length);
            parts[outside + 1].insert_str(0, &padding);
        }
    }
    parts.join("\"")
}

/// The rows that have anything in them, without their trailing empty cells.
fn split(file: FileId, text: &str, separator: u8) -> Vec<Vec<Cell>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut rows, mut line, mut counted_to) = (Vec::new(), 1, 0);
    for record in reader.records().map_while(Result::ok) {
        let start = text.floor_char_boundary(record.position().map_or(0, |position| position.byte() as usize));
        let mut at = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        line += text[counted_to.min(at)..at].replace("\r\n", "\n").matches(['\n', '\r']).count();
        let mut row = Vec::new();
        for (index, field) in record.iter().enumerate() {
            let quotes = if text[at..].starts_with('"') { field.matches('"').count() + 2 } else { 0 };
            let end = text.ceil_char_boundary(at + field.len() + quotes);
            let content = field.trim();
            let content = content
                .strip_prefix('"')
                .and_then(|inner| inner.strip_suffix('"'))
                .filter(|_| quotes == 0)
                .unwrap_or(content);
            let first = text[at..end].find(content).map_or(at, |offset| at + offset);
            let span =
                Span::new(file, first, if text[first..].starts_with(content) { first + content.len() } else { end });
            row.push(Cell { text: content.replace("\r\n", "\n"), span, row: line, column: index + 1 });
            (counted_to, at) = (end, text.ceil_char_boundary(end + 1));
        }
        row.truncate(row.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1));
        rows.extend((!row.is_empty()).then_some(row));
    }
    rows
}

struct Sheet<'a> {
    /// `None` if its cells use both.
    decimal_mark: Option<char>,
    is_workbook: bool,
    diagnostics: &'a mut Diagnostics,
}

fn name(cell: &Cell) -> Name {
    Name::new(&cell.text.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-"), cell.span)
}

impl Sheet<'_> {
    fn nodes(&mut self, rows: &[Vec<Cell>], corner: &str, named_at: Span) -> Option<Vec<Node>> {
        let filled = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.text.is_empty()).count();
        // Titles above the header are narrower than the table. The header's own corner may be blank.
        let mut widths: Vec<usize> = rows.iter().map(Vec::len).collect();
        widths.sort_unstable();
        let usual = widths.get(widths.len() / 2).copied().unwrap_or(0).max(2);
        let is_header = |row: &Vec<Cell>| {
            row.len() >= usual && (filled(row) > 1 || (usual == 2 && row[0].text.is_empty())) && row[0].text != "sep="
        };
        let is_corner = |cell: &Cell| name(cell).text.replace('_', "-") == corner.to_lowercase().replace('_', "-");
        let start = rows
            .iter()
            .position(|row| is_header(row) && row.iter().any(is_corner))
            .or_else(|| rows.iter().position(is_header));
        let Some((header, body)) = rows[start.unwrap_or(rows.len())..].split_first() else {
            self.diagnostics
                .add(Code::TableShape, named_at, "this spreadsheet has no table in it")
                .help("it needs a header, and rows of at least two cells");
            return None;
        };

        if let Some(number) = header.iter().find(|cell| cell.text.parse::<f64>().is_ok()) {
            self.reject(
                number,
                "holds a number where a heading belongs",
                "the header needs a cell above every column, the rows' names included",
            );
            return None;
        }
        let is_used = |&index: &usize| {
            body.iter().chain([header]).any(|row| row.get(index).is_some_and(|cell| !cell.text.is_empty()))
        };
        let mut columns: Vec<usize> =
            (0..body.iter().map(Vec::len).max().unwrap_or(0).max(header.len())).filter(is_used).collect();
        let is_blank = |column: usize| header.get(column).is_none_or(|cell| cell.text.is_empty());
        let named = columns
            .iter()
            .position(|&column| header.get(column).is_some_and(is_corner))
            .filter(|_| !is_blank(columns[0]));
        let key = columns.remove(named.unwrap_or(0));
        if let Some(stray) = columns
            .iter()
            .filter(|&&column| is_blank(column))
            .find_map(|&column| body.iter().find_map(|row| row.get(column).filter(|cell| !cell.text.is_empty())))
        {
            self.reject(stray, "has no heading above it", "name its column, or move it above the header");
            return None;
        }
        let mut nodes =
            vec![self.node(header, key, &columns, |_, cell| Some(Entry::word(&name(cell).text, cell.span)))];
        for row in body {
            if filled(row) == 1 && columns.len() > 1 {
                self.reject(
                    &row[row.len() - 1],
                    "stands alone in its row",
                    "fill the row in; a note goes above the header",
                );
            } else if self.filled(row, key).is_some() {
                nodes.push(self.node(row, key, &columns, Self::entry));
            }
        }
        Some(nodes)
    }

    fn node(
        &mut self,
        row: &[Cell],
        key: usize,
        columns: &[usize],
        entry: impl Fn(&mut Self, &Cell) -> Option<Entry>,
    ) -> Node {
        let span = row[0].span.to(row[row.len() - 1].span);
        let args =
            columns.iter().filter_map(|&column| self.filled(row, column).and_then(|cell| entry(self, cell))).collect();
        Node { name: row.get(key).map(name).unwrap_or_default(), args, span, ..Node::default() }
    }

    fn filled<'r>(&mut self, row: &'r [Cell], index: usize) -> Option<&'r Cell> {
        let last = row.last()?;
        let cell = row.get(index).filter(|cell| !cell.text.is_empty());
        if cell.is_none() {
            let span = row.get(index).map_or(Span { start: last.span.end, ..last.span }, |cell| cell.span);
            self.reject(
                &Cell { text: String::new(), span, row: last.row, column: index + 1 },
                "is empty",
                "fill it in: a number that has no effect is 0",
            );
        }
        cell
    }

    fn reject(&mut self, cell: &Cell, problem: &str, help: &str) {
        let message = format!("the cell in {} {problem}", cell_name(cell.row, cell.column));
        self.diagnostics.add(Code::BadCell, cell.span, message).help(help);
    }

    /// Keeps the cell's text, and beside it what it would mean as anything but text.
    fn entry(&mut self, cell: &Cell) -> Option<Entry> {
        if cell.text.starts_with('#')
            && !cell.text.contains(|character: char| character.is_lowercase() || character == ' ')
            && (cell.text.ends_with(['!', '?']) || cell.text == "#N/A" || cell.text.starts_with("###"))
        {
            self.reject(
                cell,
                &format!("holds the spreadsheet error `{}`", cell.text),
                "mend its formula, and save the sheet again",
            );
            return None;
        }
        let reading = self.reading(&cell.text).map_err(|(problem, help)| {
            let mut deferred = Diagnostics::default();
            Sheet { diagnostics: &mut deferred, ..*self }.reject(cell, &problem, help);
            deferred.into_sorted()
        });
        Some(Entry { in_sheet: Some(Box::new(reading)), ..Entry::word(&cell.text, cell.span) })
    }

    /// `None` if it is neither a number nor a flag.
    fn reading(&self, text: &str) -> Result<Option<Value>, (String, &'static str)> {
        let plain = text.replace(['−', '–'], "-");
        let digits = plain.trim_start_matches(['+', '-']);
        if let Ok(flag) = text.trim_start_matches('#').to_lowercase().parse() {
            return Ok(Some(Value::Bool(flag)));
        }
        if is_date(&plain) {
            return Err((
                format!("holds `{text}`, which looks like a date"),
                "the spreadsheet may have converted it; format the cell as a number and type it again",
            ));
        }
        if let Some(percent) =
            plain.strip_suffix('%').filter(|number| number.trim().replace(',', ".").parse::<f64>().is_ok())
        {
            return Err((
                format!("holds `{text}`, which could mean {} or a hundredth of that", percent.trim()),
                "format the cell as a plain number",
            ));
        }
        let is_numeric = digits.chars().all(|character| character.is_ascii_digit() || ".,".contains(character));
        let may_group = |mark: char| {
            digits.split_once(mark).is_some_and(|(whole, rest)| {
                let group = rest.split(['.', ',']).next().unwrap_or_default();
                (1..=3).contains(&whole.len())
                    && whole != "0"
                    && group.len() == 3
                    && (self.decimal_mark != Some(mark) || (mark == ',' && rest == "000"))
            })
        };
        if is_numeric && (may_group(',') || (may_group('.') && !self.is_workbook)) {
            return Err((
                format!("holds `{text}`, where the mark could be a decimal point or could group thousands"),
                "write it without grouping, or with another number of decimals",
            ));
        }
        // `(3)` and `3-5` would read as sums, and mean something else to their writer.
        let is_expression = text.starts_with('[')
            || (text.contains(char::is_alphabetic)
                && !text.starts_with(['=', '#'])
                && !["n/a", "err:"].iter().any(|error| text.to_lowercase().starts_with(error)));
        match (plain.parse(), plain.replace(',', ".").parse::<f64>()) {
            (Ok(int), _) => Ok(Some(Value::Int(int))),
            (_, Ok(number)) if number.is_finite() => Ok(Some(Value::Number(number))),
            _ if is_expression => Ok(None),
            _ => Err((
                format!("holds `{text}`, which is not a plain number or a name"),
                "write a number as digits alone, with `-` in front if it is negative",
            )),
        }
    }
}

/// `2024-03-01`, `1/3/2024`, `3-Jan`, `Jan-24`, `12:30`; and `1/2`, which a spreadsheet also takes for one.
fn is_date(text: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let day = text.split([' ', 'T']).next().filter(|_| text.contains(':')).unwrap_or(text);
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| MONTHS.contains(&part.to_lowercase().as_str());
    [('-', 3), ('/', 2), ('.', 3), (':', 2)].into_iter().any(|(separator, least)| {
        let parts: Vec<&str> = day.split(separator).collect();
        let are_dates =
            parts.iter().all(|part| is_number(part) || is_month(part)) && parts.iter().any(|part| is_number(part));
        are_dates && (parts.len() >= least || (parts.len() > 1 && parts.iter().any(|part| is_month(part))))
    })
}

/// `row 3, column 2 (B3)`.
pub fn cell_name(row: usize, column: usize) -> String {
    let places = std::iter::successors(column.checked_sub(1), |place| (place / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    format!("row {row}, column {column} ({}{row})", String::from_iter(letters.iter().rev()))
}
