//! The text of a pack's files, and places in it.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        Self { file, start, end }
    }

    /// From the start of this to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        if self.file == other.file { Self { end: other.end.max(self.end), ..self } } else { self }
    }

    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Relative to the pack's folder, with `/` between its parts.
    pub path: String,
    pub text: Arc<str>,
    /// Built into the compiler.
    pub is_library: bool,
    /// For a workbook: the name of the sheet that was read.
    pub tab: Option<String>,
    line_starts: Vec<usize>,
    /// For a spreadsheet: where each cell starts, and its row and column.
    cells: Vec<(usize, usize, usize)>,
}

/// A line and column, counted from 1, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn line_start(&self, line: usize) -> Option<usize> {
        self.line_starts.get(line.checked_sub(1)?).copied()
    }

    /// The row and column at an offset, in a spreadsheet.
    pub fn cell(&self, offset: usize) -> Option<(usize, usize)> {
        self.cells[..self.cells.partition_point(|&(start, ..)| start <= offset)]
            .last()
            .map(|&(_, row, column)| (row, column))
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line(offset);
        let before = self.text.get(self.line_starts[line - 1]..offset).unwrap_or_default();
        Position { line, column: before.chars().count() + 1 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, path: &str, text: &str, is_library: bool) -> FileId {
        let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let line_starts = std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect();
        self.0.push(Source {
            path: path.into(),
            text: text.into(),
            is_library,
            tab: None,
            line_starts,
            cells: Vec::new(),
        });
        FileId(self.0.len() as u32 - 1)
    }

    /// The id that the next file to be added gets.
    pub(crate) fn next_file(&self) -> FileId {
        FileId(self.0.len() as u32)
    }

    pub(crate) fn add_tab(&mut self, path: &str, tab: &str, text: &str) {
        let file = self.add(path, text, false);
        self.0[file.0 as usize].tab = Some(tab.into());
    }

    pub(crate) fn set_cells(&mut self, file: FileId, cells: Vec<(usize, usize, usize)>) {
        self.0[file.0 as usize].cells = cells;
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        self.0.iter().enumerate().map(|(index, source)| (FileId(index as u32), source))
    }

    pub fn text(&self, span: Span) -> &str {
        self[span.file].text.get(span.start..span.end).unwrap_or_default()
    }
}

impl std::ops::Index<FileId> for Sources {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }
}
