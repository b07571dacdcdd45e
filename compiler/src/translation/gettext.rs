//! Reads a `.po` file. The crates for this give no entry's place in the file, and `polib` panics on a stray quote.

use crate::diagnostic::{Code, Diagnostics};
use crate::source::{FileId, Span};
use crate::texts::{COMMENT, File, Row, status};

/// Which of an entry's texts a quoted line goes on.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Id,
    Source,
    Translation,
    PreviousSource,
    Other,
}

#[derive(Default)]
struct Entry {
    row: Row,
    comments: Vec<String>,
    /// It has had its `msgstr`, so anything but more of that starts the next.
    is_complete: bool,
}

pub fn read(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Option<File> {
    let (mut entries, mut field) = (vec![Entry::default()], Field::Other);
    for whole in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        let start = whole.as_ptr().addr() - text.as_ptr().addr();
        let span = Span::new(file, start, start + whole.len());
        let continues = whole.trim_start_matches(['#', '~', ' ']).starts_with('"') && !whole.starts_with("# ");
        if entries.last()?.is_complete && !continues {
            entries.push(Entry::default());
        }
        if let Err(problem) = entries.last_mut()?.take(whole, span, &mut field) {
            diagnostics.add(Code::Syntax, span, problem);
            return None;
        }
    }
    if entries.last().is_some_and(|last| !last.is_complete && last.row.source.is_some()) {
        diagnostics.add(
            Code::Syntax,
            Span::new(file, text.trim_end().len(), text.trim_end().len()),
            "the last entry has no `msgstr`",
        );
        return None;
    }
    let mut read = File { is_whole: true, ..File::default() };
    for Entry { mut row, comments, .. } in entries.into_iter().filter(|entry| entry.is_complete) {
        if row.id.is_empty() && row.source.as_deref() == Some("") {
            read.header = text[..row.span.end].replace("\r\n", "\n");
            continue;
        }
        row.others.extend((!comments.is_empty()).then(|| (COMMENT.into(), comments.join("\n"))));
        row.translation = row.translation.trim().into();
        read.rows.push(row);
    }
    Some(read)
}

impl Entry {
    fn take(&mut self, whole: &str, span: Span, field: &mut Field) -> Result<(), &'static str> {
        let (line, is_previous) = match whole.split_at_checked(2) {
            Some(("#~", rest)) => {
                self.row.status = status::UNUSED.into();
                (rest.trim_start_matches('|').trim_start(), rest.starts_with('|'))
            }
            Some(("#|", rest)) => (rest.trim_start(), true),
            Some(("#,", flags)) if flags.split(',').any(|flag| flag.trim() == "fuzzy") => {
                self.row.status = status::CHANGED.into();
                return Ok(());
            }
            Some(("#," | "#." | "#:", _)) => return Ok(()),
            _ if let Some(comment) = whole.strip_prefix('#') => {
                self.comments.push(comment.trim().into());
                return Ok(());
            }
            _ => (whole, false),
        };
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        *field = match (keyword.trim(), is_previous) {
            ("", _) if quoted.is_empty() => return Ok(()),
            ("", _) => *field,
            ("msgid", true) => Field::PreviousSource,
            (_, true) => Field::Other,
            ("msgctxt" | "msgid", _) if self.row.source.is_some() => {
                return Err("the entry before this has no `msgstr`");
            }
            ("msgctxt", _) => Field::Id,
            ("msgid", _) => Field::Source,
            ("msgstr", _) if self.row.source.is_some() => Field::Translation,
            ("msgid_plural", _) => {
                return Err("plurals go in the text itself, as `{n, plural, one {...} other {...}}`");
            }
            _ => {
                return Err(
                    "a line here is a comment, or starts with `msgctxt`, `msgid`, `msgstr` or a quote, in that order",
                );
            }
        };
        let text = unquoted(quoted)
            .ok_or("text stands between two quotes, with `\\\"` for a quote and `\\\\` for a backslash")?;
        match field {
            Field::Id => self.row.id += &text,
            Field::Source => *self.row.source.get_or_insert_default() += &text,
            Field::PreviousSource => self.row.previous_source += &text,
            Field::Translation => {
                self.row.span = if self.is_complete { self.row.span.to(span) } else { span };
                self.row.translation += &text;
                self.is_complete = true;
            }
            Field::Other => {}
        }
        Ok(())
    }
}

fn unquoted(quoted: &str) -> Option<String> {
    let (mut characters, mut text) = (quoted.strip_prefix('"')?.strip_suffix('"')?.chars(), String::new());
    while let Some(character) = characters.next() {
        text.push(match character {
            '"' => return None,
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                escaped @ ('"' | '\\' | '\'') => escaped,
                _ => return None,
            },
            plain => plain,
        });
    }
    Some(text)
}
