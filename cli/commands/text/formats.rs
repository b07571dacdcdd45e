//! The files that translators and voice directors open.

use anyhow::Result;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook};
use tagalong_compiler::texts::{shielded, status};

use super::export::Entry;

/// The header, and then the rows.
pub type Table = Vec<Vec<String>>;

pub fn csv(table: &Table) -> Result<Vec<u8>> {
    // Without a byte-order mark, Excel does not take it for UTF-8.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for row in table {
        writer.write_record(row.iter().map(|cell| shielded(cell)))?;
    }
    Ok(writer.into_inner()?)
}

pub fn workbook(table: &Table, language: &str) -> Result<Vec<u8>> {
    const WIDTHS: [f64; 8] = [28.0, 50.0, 50.0, 10.0, 30.0, 40.0, 40.0, 24.0];
    let mut workbook = Workbook::new();
    // With today's date in it, an export would differ from the last even if no text did.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    // The format `@` keeps what a translator types from becoming a formula or a date.
    let as_text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let heading = as_text.clone().set_bold();
    let sheet = workbook.add_worksheet().set_name(&language[..language.len().min(31)])?.set_freeze_panes(1, 0)?;
    for (column, width) in (0..).zip(WIDTHS) {
        sheet.set_column_width(column, width)?.set_column_format(column, &as_text)?;
    }
    for (row, cells) in (0..).zip(table) {
        for (column, cell) in (0..).zip(cells) {
            sheet.write_string_with_format(row, column, cell, if row == 0 { &heading } else { &as_text })?;
        }
    }
    Ok(workbook.save_to_buffer()?)
}

fn quoted(text: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    format!("\"{}\"", escapes.iter().fold(text.to_string(), |text, (plain, escaped)| text.replace(plain, escaped)))
}

/// `header` is that of the file being replaced, or empty.
pub fn gettext(entries: &[Entry], language: &str, header: &str) -> String {
    let fields = [
        "Project-Id-Version: ",
        "PO-Revision-Date: ",
        "Last-Translator: ",
        "Language-Team: ",
        &format!("Language: {}", language.replace('-', "_")),
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
    ];
    let new_header = || {
        fields.iter().fold("msgid \"\"\nmsgstr \"\"".into(), |header: String, field| {
            header + "\n" + &quoted(&format!("{field}\n"))
        })
    };
    let mut lines = vec![if header.is_empty() { new_header() } else { header.into() }];
    for Entry { row, text, place } in entries {
        lines.push(String::new());
        let mut comment = |mark: &str, text: &str| {
            lines.extend(text.split(['\n', '\r']).filter(|line| !line.is_empty()).map(|line| format!("{mark} {line}")));
        };
        row.others.iter().for_each(|(_, cell)| comment("#", cell));
        text.iter().flat_map(|text| [&text.context, &text.placeholders]).for_each(|advice| comment("#.", advice));
        comment("#:", place);
        if row.status == status::CHANGED {
            comment("#,", "fuzzy");
            lines.extend(
                (!row.previous_source.is_empty()).then(|| format!("#| msgid {}", quoted(&row.previous_source))),
            );
        }
        let obsolete = if text.is_none() { "#~ " } else { "" };
        let source = row.source.as_deref().unwrap_or_default();
        for (keyword, value) in [("msgctxt", row.id.as_str()), ("msgid", source), ("msgstr", &row.translation)] {
            lines.push(format!("{obsolete}{keyword} {}", quoted(value)));
        }
    }
    lines.join("\n") + "\n"
}
