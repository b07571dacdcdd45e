//! One pack as last checked, and its spans as the editor counts them: lines, and UTF-16 units.

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Position, Range, Url};
use tagalong_compiler::{Compilation, Diagnostic, FileId, Source, Span};
use tagalong_files::PackFiles;

pub struct Analysis {
    pub files: PackFiles,
    pub compilation: Compilation,
    /// For each source.
    pub urls: Vec<Option<Url>>,
    /// The pack with its open texts and blocks closed, so that the declaration being typed is in its outline too.
    pub mended: Option<Box<Analysis>>,
}

pub fn position(source: &Source, offset: usize) -> Position {
    let line = source.line(offset);
    let before = source.text.get(source.line_start(line).unwrap_or_default()..offset).unwrap_or_default();
    Position::new(line as u32 - 1, before.encode_utf16().count() as u32)
}

/// The same for every spelling of one path. Editors differ in which characters they escape, and in a drive letter's case.
pub fn canonical(url: &Url) -> Url {
    url.to_file_path().ok().and_then(|path| Url::from_file_path(path).ok()).unwrap_or_else(|| url.clone())
}

/// The editor also opens sheets.
pub fn is_rules(url: &Url) -> bool {
    ![".csv", ".tsv"].iter().any(|ending| url.path().to_lowercase().ends_with(ending))
}

impl Analysis {
    pub fn file(&self, url: &Url) -> Option<FileId> {
        let wanted = canonical(url);
        self.urls
            .iter()
            .position(|known| known.as_ref().is_some_and(|known| canonical(known) == wanted))
            .and_then(|index| self.compilation.sources.iter().nth(index))
            .map(|(file, _)| file)
    }

    /// A place past the end of its line is that end.
    pub fn cursor(&self, file: FileId, at: Position) -> Span {
        let source = &self.compilation.sources[file];
        let (start, mut units) = (source.line_start(at.line as usize + 1).unwrap_or(source.text.len()), 0);
        let before = source.text[start..].chars().take_while(|character| {
            units += character.len_utf16();
            units <= at.character as usize && !matches!(character, '\n' | '\r')
        });
        let offset = start + before.map(char::len_utf8).sum::<usize>();
        Span::new(file, offset, offset)
    }

    pub fn range(&self, span: Span) -> Range {
        let source = &self.compilation.sources[span.file];
        Range::new(position(source, span.start), position(source, span.end))
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.urls.get(span.file.index as usize)?.clone()?, self.range(span)))
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
        let related = diagnostic.labels.iter().filter_map(|(span, text)| {
            Some(DiagnosticRelatedInformation { location: self.location(*span)?, message: text.clone() })
        });
        lsp_types::Diagnostic {
            range: self.range(diagnostic.span),
            severity: Some(if diagnostic.code.is_warning() {
                DiagnosticSeverity::WARNING
            } else {
                DiagnosticSeverity::ERROR
            }),
            code: Some(NumberOrString::String(diagnostic.code.name().into())),
            source: Some("tagalong".into()),
            message: diagnostic
                .help
                .iter()
                .fold(diagnostic.message.clone(), |message, help| format!("{message}\n{help}")),
            related_information: Some(related.collect()),
            ..lsp_types::Diagnostic::default()
        }
    }
}
