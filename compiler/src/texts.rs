//! What tools are told of a pack's words: the texts that a player can see, their translations, and its lines.

use std::sync::Arc;

use crate::packs::PackId;
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Texts {
    /// Empty unless the pack has a language, or is compiled for an export.
    pub entries: Vec<Text>,
    pub languages: Vec<Language>,
    /// Each `lines`, and then each `barks`.
    pub sets: Vec<Set>,
}

impl Texts {
    /// Leaves out the other packs' texts, lines and translations.
    pub fn keep_to(&mut self, pack: PackId) {
        let is_own = |span: Span| span.file.pack == pack;
        let kept: Vec<usize> = (0..self.entries.len()).filter(|&entry| is_own(self.entries[entry].span)).collect();
        self.entries.retain(|text| is_own(text.span));
        for language in &mut self.languages {
            language.rows.retain(|row| is_own(row.span));
        }
        for set in &mut self.sets {
            set.lines.retain(|line| is_own(line.span));
            set.lines
                .iter_mut()
                .for_each(|line| line.entry = line.entry.and_then(|entry| kept.binary_search(&entry).ok()));
        }
    }
}

/// One thing to translate.
#[derive(Clone, Debug)]
pub struct Text {
    pub id: String,
    /// In ICU MessageFormat.
    pub source: String,
    pub context: String,
    /// Each placeholder that a translation may use, and what it holds.
    pub placeholders: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub tag: String,
    /// The path of each of its files, and whether that could be read.
    pub files: Vec<(String, bool)>,
    pub rows: Vec<Row>,
    pub translated: usize,
    pub missing: usize,
    /// Of the translated texts, those whose source has changed since.
    pub changed: usize,
    pub unused: usize,
}

#[derive(Clone, Debug, Default)]
pub struct File {
    pub rows: Vec<Row>,
    /// It holds nothing else, such as another sheet or a title.
    pub is_whole: bool,
    /// That of a `.po` file, with its comments, as it is written.
    pub header: String,
}

/// A row of a translator's file.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub id: String,
    /// `None` if the file has no such column.
    pub source: Option<String>,
    pub translation: String,
    pub status: String,
    pub previous_source: String,
    /// What the translator has added: each heading, and its cell.
    pub others: Vec<(String, String)>,
    /// Of the translation.
    pub span: Span,
    pub cell: Option<(usize, usize)>,
}

/// The headings of a translator's sheet.
pub const COLUMNS: [&str; 8] =
    ["id", "source", "translation", "status", "previous source", "context", "placeholders", "where"];
/// The heading under which a `.po` file's own comments are kept.
pub const COMMENT: &str = "comment";

pub mod status {
    pub const NEW: &str = "new";
    pub const CHANGED: &str = "changed";
    pub const UNUSED: &str = "unused";

    /// One of these in its usual case, or else a translator's own word.
    pub(crate) fn known(written: &str) -> &str {
        [NEW, CHANGED, UNUSED].into_iter().find(|known| known.eq_ignore_ascii_case(written)).unwrap_or(written)
    }
}

/// A `lines` or a `barks`.
#[derive(Clone, Debug)]
pub struct Set {
    pub name: String,
    pub is_barks: bool,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub id: String,
    /// As it is written.
    pub text: String,
    /// Its position among [`Texts::entries`].
    pub entry: Option<usize>,
    /// The declared actor who alone says it.
    pub speaker: Option<String>,
    /// Its criteria, and then the parts of its `when=`, as they are written.
    pub conditions: Vec<String>,
    /// Its priority, or how many criteria it has.
    pub rank: i64,
    /// The id of the line that it answers.
    pub answers: Option<String>,
    pub note: String,
    pub span: Span,
    pub gap: Option<Gap>,
}

/// Where the id of a line that has none can be written.
#[derive(Clone, Debug)]
pub enum Gap {
    Text {
        at: Span,
        before: String,
    },
    /// Its sheet needs a new first column. These are the starts of its row, and of each row from the header on.
    Column {
        row: Span,
        others: Arc<[Span]>,
        separator: String,
    },
    /// It is in a workbook.
    ByHand,
}

/// A spreadsheet would take a CSV cell that starts with one of these for a formula.
fn looks_like_a_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

/// A cell for a CSV file that a spreadsheet will open as text.
pub fn shielded(cell: &str) -> String {
    format!("{}{cell}", if looks_like_a_formula(cell) { "'" } else { "" })
}

pub(crate) fn unshielded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_a_formula(rest)).unwrap_or(cell)
}
