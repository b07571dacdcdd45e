//! Quick fixes, renaming and formatting.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Position, Range, TextDocumentPositionParams, TextEdit, Url,
    WorkspaceEdit,
};
use tagalong_compiler::{Files, Options, Sources, Span, compile, is_name, schema};

use crate::analysis::{Analysis, is_rules, position};
use crate::workspace::Workspace;

impl Analysis {
    fn edit(&self, spans: &[Span], text: &str) -> WorkspaceEdit {
        let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
        for location in spans.iter().filter_map(|span| self.location(*span)) {
            changes.entry(location.uri).or_default().push(TextEdit::new(location.range, text.into()));
        }
        WorkspaceEdit::new(changes)
    }
}

impl Workspace {
    pub fn quick_fixes(&self, url: &Url, range: Range) -> Option<Vec<CodeActionOrCommand>> {
        let analysis = self.analysis(url)?;
        let file = analysis.file(url)?;
        let near = analysis.compilation.diagnostics.iter().filter(|diagnostic| {
            let marked = analysis.range(diagnostic.span);
            diagnostic.span.file == file && marked.start <= range.end && range.start <= marked.end
        });
        let actions = near.filter_map(|diagnostic| {
            let fix = diagnostic.fix.as_ref()?;
            Some(CodeActionOrCommand::CodeAction(CodeAction {
                title: if fix.replacement.trim().is_empty() {
                    if fix.replacement.is_empty() { "Remove this" } else { "Write a plain space" }.into()
                } else {
                    format!("Write `{}`", fix.replacement.trim())
                },
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![analysis.diagnostic(diagnostic)]),
                edit: Some(analysis.edit(&[fix.span], &fix.replacement)),
                is_preferred: Some(fix.is_certain),
                ..CodeAction::default()
            }))
        });
        Some(actions.collect())
    }

    pub fn renamable(&self, at: &TextDocumentPositionParams) -> Option<Range> {
        let (analysis, cursor) = self.cursor(at)?;
        Some(analysis.range(analysis.name_at(cursor)?.0))
    }

    /// Refuses unless the pack would mean the same afterwards.
    pub fn rename(&self, at: &TextDocumentPositionParams, new_name: &str) -> Result<WorkspaceEdit> {
        ensure!(is_name(new_name) && !schema::RESERVED.contains(&new_name), "`{new_name}` cannot be a name");
        let (analysis, cursor) = self.cursor(at).context("this file is in no pack")?;
        let (sources, declared) =
            (&analysis.compilation.sources, analysis.name_at(cursor).context("there is no name here")?.1);
        ensure!(
            self.analysis(&at.text_document.uri).is_some_and(|whole| !whole.compilation.has_errors()),
            "mend the pack's errors first, so that no use of the name is missed"
        );
        let old_name = sources.text(declared);
        ensure!(
            sources.packs.concerns(declared.file.pack),
            "`{old_name}` belongs to another pack, which an add-on cannot change"
        );
        let mut spans: Vec<Span> = [declared]
            .into_iter()
            .chain(analysis.uses(declared))
            .filter(|span| sources.text(*span) == old_name || !sources[span.file].path.ends_with(".kdl"))
            .collect();
        spans.sort();
        if let Some(fixed) = spans.iter().map(|span| &sources[span.file]).find(|source| !source.path.ends_with(".kdl"))
        {
            bail!("`{old_name}` stands in {}, which cannot be edited from here", fixed.path);
        }

        let mut files = self.files(self.root(analysis).context("this file is in no pack")?);
        for in_one_file in spans.chunk_by(|a, b| a.file == b.file) {
            let source = &sources[in_one_file[0].file];
            let mut text = source.text.to_string();
            in_one_file.iter().rev().for_each(|span| text.replace_range(span.start..span.end, new_name));
            files.unsaved.insert(files.identity(&source.path), text);
        }
        let renamed = compile(&files, Options { check_only: true, ..Options::default() });
        if let Some(error) = renamed.diagnostics.iter().find(|diagnostic| !diagnostic.code.is_warning()) {
            bail!("that would break the pack: {}", error.message);
        }
        let targets = |references: &[(Span, Span)], sources: &Sources| {
            references
                .iter()
                .map(|(_, declared)| (declared.file, sources[declared.file].line(declared.start)))
                .collect::<Vec<_>>()
        };
        ensure!(
            targets(&renamed.outline.references, &renamed.sources)
                == targets(&analysis.compilation.outline.references, sources),
            "`{new_name}` would hide, or be hidden by, another name"
        );
        Ok(analysis.edit(&spans, new_name))
    }

    pub fn format(&self, url: &Url) -> Option<Vec<TextEdit>> {
        let (text, mut sources) = (self.documents.get(url).filter(|_| is_rules(url))?, Sources::default());
        let formatted = tagalong_compiler::format(url.path(), text).ok()?;
        let file = sources.add("", text, false);
        let whole = Range::new(Position::new(0, 0), position(&sources[file], text.len()));
        Some((formatted != *text).then(|| TextEdit::new(whole, formatted)).into_iter().collect())
    }
}
