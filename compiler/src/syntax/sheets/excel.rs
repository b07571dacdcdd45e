//! `.xlsx` and `.xlsm`.

use std::io::Cursor;

use calamine::{Data, Reader as _, SheetType, SheetVisible, Xlsx, XlsxError};

use super::workbook::{Tab, choose, without_noise};
use super::{Stored, Unreadable};
use crate::syntax::tree::Name;

impl From<XlsxError> for Unreadable {
    fn from(error: XlsxError) -> Self {
        format!("it is not a workbook ({error})").into()
    }
}

pub fn read(bytes: Vec<u8>, wanted: Option<&Name>) -> Result<Tab, Unreadable> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let tabs: Vec<_> = worksheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect();
    let (name, _) = &tabs[choose(&tabs, wanted)?];
    let (mut tab, position) =
        (Tab::named(name, tabs.len()), |(row, column): (u32, u32)| (row as usize, column as usize));

    let mut cells = workbook.worksheet_cells_reader(name)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let (text, stored) =
            content(cell.get_value().clone().into(), format.map_or("General", |format| &format.format_code));
        tab.put(position(cell.get_position()), &text, stored)?;
    }
    drop(cells);

    let mut cells = workbook.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && Data::from(cell.value) == Data::Empty {
            tab.put(position(cell.pos), "", Stored::Uncalculated)?;
        }
    }
    drop(cells);

    for merge in workbook.merge_cells_by_sheet_name(name)? {
        let (start, end) = (position(merge.start), position(merge.end));
        tab.merges.push([start.0..=end.0, start.1..=end.1]);
    }
    Ok(tab)
}

fn content(value: Data, format: &str) -> (String, Stored) {
    let number = |number: f64| match shown(number, format) {
        Some(text) => (text, Stored::Number(number, None)),
        None => (number.to_string(), Stored::Number(number, Some(format.into()))),
    };
    match value {
        Data::Float(float) => number(without_noise(float)),
        Data::Int(int) => number(int as f64),
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
            let is_a_time = date.as_f64() < 1.0;
            let (text, plain_format) = match (is_a_time, format) {
                (true, "h:mm") => (format!("{hour}:{minute:02}"), "h:mm"),
                (true, _) => (format!("{hour:02}:{minute:02}"), "hh:mm"),
                (false, _) => (format!("{year}-{month:02}-{day:02}"), "yyyy-mm-dd"),
            };
            (text, Stored::Date((format.replace('\\', "").to_lowercase() != plain_format).then(|| format.into())))
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text, Stored::Date(Some(format.into()))),
        Data::Error(error) => (error.to_string(), Stored::Error),
        Data::Bool(flag) => (flag.to_string().to_uppercase(), Stored::Text),
        Data::String(text) => (text, Stored::Text),
        Data::Empty => (String::new(), Stored::Text),
    }
}

/// A number under a format that shows it alike everywhere, such as `000`, `0.00` or `0%`.
fn shown(number: f64, format: &str) -> Option<String> {
    if format.eq_ignore_ascii_case("general") || format == "@" {
        return Some(number.to_string());
    }
    let (digits, scale, percent) = format.strip_suffix('%').map_or((format, 1.0, ""), |digits| (digits, 100.0, "%"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty()
        || fraction.len() > 15
        || whole.len() > 100
        || whole.chars().chain(fraction.chars()).any(|digit| digit != '0')
    {
        return None;
    }
    // A spreadsheet rounds a half away from 0.
    let unit = 10f64.powi(fraction.len() as i32);
    let rounded = without_noise(number * scale * unit).round() / unit;
    let (sign, width, places) = (if rounded < 0.0 { "-" } else { "" }, digits.len(), fraction.len());
    Some(format!("{sign}{:0width$.places$}{percent}", rounded.abs()))
}
