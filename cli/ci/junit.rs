//! Test results as JUnit XML.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

pub struct Case {
    pub name: String,
    pub file: String,
    pub line: usize,
    /// Why it failed, if it did.
    pub failure: Option<String>,
}

/// XML has no way to write these.
fn writable(text: &str) -> String {
    text.replace(
        |character: char| (character.is_control() && character != '\n') || matches!(character, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

pub fn report(suite: &str, cases: &[Case]) -> io::Result<Vec<u8>> {
    let suite = writable(suite);
    let (tests, failures) =
        (cases.len().to_string(), cases.iter().filter(|case| case.failure.is_some()).count().to_string());
    let totals = [("name", suite.as_str()), ("tests", &tests), ("failures", &failures)];
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attributes(totals).write_inner_content(|writer| {
        let element = writer.create_element("testsuite").with_attributes(totals);
        element
            .write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, &suite, case)))
            .map(drop)
    })?;
    Ok([writer.into_inner(), b"\n".into()].concat())
}

fn write_case(writer: &mut Writer<Vec<u8>>, suite: &str, case: &Case) -> io::Result<()> {
    let (name, file, line) = (writable(&case.name), writable(&case.file), case.line.to_string());
    let element = writer.create_element("testcase").with_attributes([
        ("name", name.as_str()),
        ("classname", suite),
        ("file", &file),
        ("line", &line),
    ]);
    let Some(failure) = case.failure.as_deref().map(writable) else { return element.write_empty().map(drop) };
    element.write_inner_content(|writer| {
        let message = ("message", failure.lines().next().unwrap_or_default());
        writer.create_element("failure").with_attribute(message).write_text_content(BytesText::new(&failure)).map(drop)
    })?;
    Ok(())
}
