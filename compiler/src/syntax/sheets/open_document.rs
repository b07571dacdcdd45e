//! `.ods`. It is read here, since the workbook crate gives neither its merged cells nor what its cells show.

use std::io::{Cursor, Read};

use roxmltree::{Document, Node};

use super::workbook::{Tab, choose, without_noise};
use super::{Stored, Unreadable};
use crate::limits;
use crate::syntax::tree::Name;

const MOST_XML_BYTES: u64 = 128 << 20;
/// The most spaces that one `<text:s>` stands for.
const MOST_SPACES: usize = 1000;

pub fn read(bytes: Vec<u8>, wanted: Option<&Name>) -> Result<Tab, Unreadable> {
    let damaged = |error: &dyn std::fmt::Display| format!("it is not a workbook ({error})");
    let (mut archive, mut xml) =
        (zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?, String::new());
    let content = archive.by_name("content.xml").map_err(|error| damaged(&error))?;
    if content.take(MOST_XML_BYTES).read_to_string(&mut xml).map_err(|error| damaged(&error))? as u64 == MOST_XML_BYTES
    {
        return Err(Unreadable::too_large());
    }
    let document = Document::parse(&xml).map_err(|error| damaged(&error))?;
    let hidden = named(document.root(), "table-properties")
        .filter(|properties| attribute(*properties, "display") == Some("false"));
    let hidden_styles: Vec<&str> = hidden.filter_map(|properties| attribute(properties.parent()?, "name")).collect();
    let tables: Vec<Node> = named(document.root(), "table")
        .filter(|table| table.parent().is_some_and(|parent| is(parent, "spreadsheet")))
        .collect();
    let describe = |table: &Node| {
        let is_hidden = attribute(*table, "style-name").is_some_and(|style| hidden_styles.contains(&style));
        (attribute(*table, "name").unwrap_or_default().to_string(), !is_hidden)
    };
    let tabs: Vec<_> = tables.iter().map(describe).collect();
    let chosen = choose(&tabs, wanted)?;

    let (mut tab, mut next_row) = (Tab::named(&tabs[chosen].0, tabs.len()), 0usize);
    for row in named(tables[chosen], "table-row") {
        let rows = next_row..next_row.saturating_add(count(row, "number-rows-repeated"));
        read_row(row, rows.clone(), &mut tab)?;
        next_row = rows.end;
    }
    Ok(tab)
}

fn read_row(row: Node, rows: std::ops::Range<usize>, tab: &mut Tab) -> Result<(), Unreadable> {
    let mut next_column = 0usize;
    for cell in row.children().filter(Node::is_element) {
        let columns = next_column..next_column.saturating_add(count(cell, "number-columns-repeated"));
        next_column = columns.end;
        let (text, stored) = content(cell);
        if !is(cell, "table-cell") || (text.trim().is_empty() && matches!(stored, Stored::Text)) {
            continue;
        }
        let [down, across] = ["number-rows-spanned", "number-columns-spanned"].map(|span| count(cell, span) - 1);
        for (row, column) in rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))) {
            tab.put((row, column), &text, stored.clone())?;
            tab.merges.extend((down + across > 0).then(|| [row..=row + down, column..=column.saturating_add(across)]));
        }
    }
    Ok(())
}

fn content(cell: Node) -> (String, Stored) {
    let text = cell.children().filter(|child| is(*child, "p")).map(paragraph).collect::<Vec<_>>().join("\n");
    let is_error = cell.attributes().any(|found| found.name() == "value-type" && found.value() == "error");
    let number = attribute(cell, "value").and_then(|value| value.parse().ok()).map(without_noise);
    match (attribute(cell, "value-type"), number) {
        _ if is_error => (text, Stored::Error),
        (Some("boolean"), _) => (attribute(cell, "boolean-value").unwrap_or_default().to_uppercase(), Stored::Text),
        // LibreOffice keeps a flag that came from a formula or from Excel as a number that shows as a flag.
        (Some("float"), _) if ["TRUE", "FALSE"].contains(&text.as_str()) => (text, Stored::Text),
        (Some("date" | "time"), _) => (text, Stored::Date(None)),
        (Some("float" | "percentage" | "currency"), Some(number)) => {
            (if text.is_empty() { number.to_string() } else { text }, Stored::Number(number, None))
        }
        (None, _) if attribute(cell, "formula").is_some() && !cell.has_children() => (text, Stored::Uncalculated),
        _ => (text, Stored::Text),
    }
}

fn paragraph(paragraph: Node) -> String {
    let piece = |node: Node| match node.tag_name().name() {
        "s" => " ".repeat(count(node, "c").min(MOST_SPACES)),
        "tab" => "\t".into(),
        "line-break" => "\n".into(),
        _ => node.text().filter(|_| node.is_text()).unwrap_or_default().into(),
    };
    paragraph.descendants().map(piece).collect()
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn named<'a, 'x>(within: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    within.descendants().filter(move |node| is(*node, name))
}

/// In whichever name space.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|found| found.name() == name).map(|found| found.value())
}

fn count(node: Node, name: &str) -> usize {
    attribute(node, name).and_then(|count| count.parse::<usize>().ok()).unwrap_or(1).clamp(1, limits::SHEET_CELLS)
}
