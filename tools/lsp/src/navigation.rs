//! Hover, definitions, references and a file's outline.

use lsp_types::{
    DocumentSymbol, Hover, HoverContents, Location, MarkupContent, MarkupKind, SymbolKind, TextDocumentPositionParams,
    Url,
};
use tagalong_compiler::{Span, Symbol};

use crate::analysis::Analysis;
use crate::workspace::Workspace;

impl Analysis {
    /// The name at the cursor, and where it is declared.
    pub fn name_at(&self, cursor: Span) -> Option<(Span, Span)> {
        let outline = &self.compilation.outline;
        let declarations =
            outline.symbols.iter().filter(|symbol| !symbol.name.is_empty()).map(|symbol| (symbol.span, symbol.span));
        let names = outline.references.iter().copied().chain(declarations);
        names.filter(|(name, _)| name.contains(cursor)).min_by_key(|(name, _)| name.end - name.start)
    }

    pub fn uses(&self, declared: Span) -> Vec<Span> {
        let mut uses: Vec<Span> = self
            .compilation
            .outline
            .references
            .iter()
            .filter(|(_, of)| *of == declared)
            .map(|(used, _)| *used)
            .collect();
        uses.sort();
        uses.dedup();
        uses
    }

    /// Its declaration, which shows its type and range, and its docs.
    fn describe(&self, symbol: &Symbol) -> String {
        let source = &self.compilation.sources[symbol.span.file];
        let line = || {
            source.text[source.line_start(source.line(symbol.span.start)).unwrap_or_default()..]
                .lines()
                .next()
                .unwrap_or_default()
        };
        let head = if symbol.extents.is_empty() { line() } else { self.compilation.sources.text(symbol.head) };
        let fence = "`".repeat(3 + head.matches('`').count());
        let kind = if symbol.extents.is_empty() { format!("{} `{}`", symbol.kind, symbol.name) } else { String::new() };
        format!("{fence}kdl\n{}\n{fence}\n{kind}{}", head.trim(), symbol.doc)
    }
}

impl Workspace {
    pub fn hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let (analysis, cursor) = self.cursor(at)?;
        let (name, declared) = analysis.name_at(cursor)?;
        let symbol = analysis.compilation.outline.symbols.iter().find(|symbol| symbol.span == declared)?;
        let contents =
            HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: analysis.describe(symbol) });
        Some(Hover { contents, range: Some(analysis.range(name)) })
    }

    pub fn definition(&self, at: &TextDocumentPositionParams) -> Option<Location> {
        let (analysis, cursor) = self.cursor(at)?;
        analysis.location(analysis.name_at(cursor)?.1)
    }

    pub fn references(&self, at: &TextDocumentPositionParams, with_declaration: bool) -> Option<Vec<Location>> {
        let (analysis, cursor) = self.cursor(at)?;
        let declared = analysis.name_at(cursor)?.1;
        Some(
            with_declaration
                .then_some(declared)
                .into_iter()
                .chain(analysis.uses(declared))
                .filter_map(|span| analysis.location(span))
                .collect(),
        )
    }

    pub fn symbols(&self, url: &Url) -> Option<Vec<DocumentSymbol>> {
        let analysis = self.analysis(url)?;
        let file = analysis.file(url)?;
        let declared = analysis
            .compilation
            .outline
            .symbols
            .iter()
            .filter(|symbol| symbol.span.file == file && !symbol.name.is_empty());
        let symbols = declared.filter_map(|symbol| {
            let kind = match symbol.kind.as_str() {
                "enum" => SymbolKind::ENUM,
                "record" => SymbolKind::STRUCT,
                "stat" | "fact" => SymbolKind::PROPERTY,
                "const" | "table" => SymbolKind::CONSTANT,
                "actor" => SymbolKind::OBJECT,
                "event" | "action" | "outcome" => SymbolKind::EVENT,
                _ => SymbolKind::FUNCTION,
            };
            let (range, selection_range) = (analysis.range(*symbol.extents.first()?), analysis.range(symbol.span));
            #[expect(deprecated, reason = "the field has no default")]
            Some(DocumentSymbol {
                name: symbol.name.clone(),
                detail: Some(symbol.kind.clone()),
                kind,
                tags: None,
                deprecated: None,
                range,
                selection_range,
                children: None,
            })
        });
        Some(symbols.collect())
    }
}
