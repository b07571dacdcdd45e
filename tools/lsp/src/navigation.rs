//! Hover, definitions, references and a file's outline.

use lsp_types::{
    DocumentSymbol, Hover, HoverContents, Location, MarkupContent, MarkupKind, SymbolKind, TextDocumentPositionParams,
    Url,
};
use tagalong_compiler::outline::Kind;
use tagalong_compiler::schema::{self, Aggregate, Function, Keyword};
use tagalong_compiler::{Cursor, Span, Spot, Symbol, is_in_a_name};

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
        match (symbol.kind, symbol.ty.as_str()) {
            (Kind::Declared(_), _) => markdown(head.trim(), &symbol.doc),
            (kind, "") => markdown(head.trim(), &format!("{} `{}`", kind.word(), symbol.name)),
            (kind, ty) => markdown(head.trim(), &format!("{} `{}`, of type `{ty}`", kind.word(), symbol.name)),
        }
    }

    fn describe_name(&self, cursor: Span) -> Option<(Span, String)> {
        let (name, declared) = self.name_at(cursor)?;
        let symbol = self.compilation.outline.symbols.iter().find(|symbol| symbol.span == declared)?;
        Some((name, self.describe(symbol)))
    }

    /// A keyword, property or built-in function.
    fn describe_word(&self, place: Span) -> Option<(Span, String)> {
        let text = &self.compilation.sources[place.file].text;
        let (before, after) =
            (text[..place.start].trim_end_matches(is_in_a_name), text[place.start..].trim_start_matches(is_in_a_name));
        let span = Span::new(place.file, before.len(), text.len() - after.len());
        let (word, cursor) = (&text[span.start..span.end], Cursor::after(before));
        let described = match cursor.spot {
            Spot::Comment | Spot::Type => return None,
            _ if cursor.is_in_plain_text(before) => return None,
            Spot::FirstWord => {
                cursor.forms().iter().find(|form| form.word == word).map(|form| markdown(form.usage, form.doc))?
            }
            Spot::Argument(_) if after.starts_with('=') && !cursor.is_quoted => {
                let form = cursor.line.form?;
                let property = form
                    .properties
                    .iter()
                    .chain(&schema::ON_EVERY_DECLARATION)
                    .find(|property| property.name == word)?;
                markdown(form.usage, &format!("`{word}=`: {}", property.doc))
            }
            Spot::Argument(_) | Spot::Value(_) => {
                let forms = Function::called(word)
                    .map(Function::form)
                    .into_iter()
                    .chain(Aggregate::called(word).map(Aggregate::form));
                let meant = forms.filter(|form| after.starts_with('(') || form.usage == word);
                meant
                    .map(|form| markdown(form.usage, form.doc))
                    .reduce(|first, second| format!("{first}\n\n{second}"))?
            }
        };
        Some((span, described))
    }
}

fn markdown(code: &str, text: &str) -> String {
    let fence = "`".repeat(3 + code.matches('`').count());
    format!("{fence}kdl\n{code}\n{fence}\n{text}")
}

impl Workspace {
    pub fn hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let (analysis, cursor) = self.cursor(at)?;
        let (span, value) = analysis.describe_name(cursor).or_else(|| analysis.describe_word(cursor))?;
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: Some(analysis.range(span)) })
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
            let Kind::Declared(keyword) = symbol.kind else { return None };
            let kind = match keyword {
                Keyword::Enum => SymbolKind::ENUM,
                Keyword::Record => SymbolKind::STRUCT,
                Keyword::Stat | Keyword::Fact => SymbolKind::PROPERTY,
                Keyword::Const | Keyword::Table => SymbolKind::CONSTANT,
                Keyword::Actor => SymbolKind::OBJECT,
                Keyword::Event | Keyword::Action | Keyword::Outcome => SymbolKind::EVENT,
                _ => SymbolKind::FUNCTION,
            };
            let (range, selection_range) = (analysis.range(*symbol.extents.first()?), analysis.range(symbol.span));
            #[expect(deprecated, reason = "the field has no default")]
            Some(DocumentSymbol {
                name: symbol.name.clone(),
                detail: Some(keyword.word().into()),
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
