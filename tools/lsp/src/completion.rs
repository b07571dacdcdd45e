//! What can be typed at the cursor: the schema says what kind of thing, and the outline which there are.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, Documentation, TextDocumentPositionParams, TextEdit};
use tagalong_compiler::outline::Kind;
use tagalong_compiler::schema::{self, Aggregate, Block, Form, Function, Keyword, More, OtherProperties, Space, Takes};
use tagalong_compiler::{Code, Cursor, Span, Spot, Symbol, is_in_a_name};

use crate::analysis::is_rules;
use crate::workspace::Workspace;

type Items = Vec<CompletionItem>;

fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_a_name).len()..]
}

fn word(label: impl Into<String>, doc: &str) -> CompletionItem {
    let documentation = (!doc.is_empty()).then(|| Documentation::String(doc.into()));
    CompletionItem {
        label: label.into(),
        kind: Some(CompletionItemKind::KEYWORD),
        documentation,
        ..CompletionItem::default()
    }
}

fn words<'a>(all: impl IntoIterator<Item = &'a str>) -> Items {
    all.into_iter().map(|label| word(label, "")).collect()
}

fn item(symbol: &Symbol, suffix: &str) -> CompletionItem {
    use Keyword::*;
    let kind = match symbol.kind {
        Kind::Declared(Stat | Fact) | Kind::Field => CompletionItemKind::FIELD,
        Kind::Declared(Tag | Ability | Unlock) | Kind::Member => CompletionItemKind::ENUM_MEMBER,
        Kind::Declared(Actor) | Kind::Let | Kind::Parameter => CompletionItemKind::VARIABLE,
        Kind::Declared(Event | Action | Outcome) | Kind::Row => CompletionItemKind::EVENT,
        Kind::Declared(Enum | Record) => CompletionItemKind::CLASS,
        Kind::Declared(_) => CompletionItemKind::FUNCTION,
    };
    CompletionItem {
        kind: Some(kind),
        detail: Some(symbol.kind.word().into()),
        ..word(symbol.name.clone() + suffix, &symbol.doc)
    }
}

impl Workspace {
    pub fn complete(&self, at: &TextDocumentPositionParams) -> Option<Items> {
        let (analysis, place) = self.cursor(at).filter(|_| is_rules(&at.text_document.uri))?;
        let (as_typed, end) =
            self.analysis(&at.text_document.uri).map(|typed| (typed, typed.cursor(place.file, at.position)))?;
        // The outline may be of the mended text, in which the block at the cursor is closed too early.
        let text = &as_typed.compilation.sources[end.file].text[..end.start];
        let before = text.trim_end_matches(is_in_a_name).trim_end_matches('#');
        let mut items = Completer::new(&analysis.compilation.outline.symbols, before, place).items()?;
        let packs = &analysis.compilation.sources.packs;
        items.retain_mut(|item| {
            let spelling = packs.spelling(place.file.pack, &item.label).map(String::from);
            spelling.map(|spelling| item.label = spelling).is_some()
        });
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(item.label.clone()));
        // Editors end a word at a hyphen, so each item says what it replaces.
        let replaced = as_typed.range(Span { start: before.len(), ..end });
        for item in &mut items {
            item.text_edit = Some(TextEdit::new(replaced, item.label.clone()).into());
        }
        Some(items)
    }
}

struct Completer<'a> {
    symbols: &'a [Symbol],
    /// The file up to the word being typed.
    before: &'a str,
    cursor: Cursor<'a>,
    /// The declaration that the cursor is in.
    enclosing: Option<&'a Symbol>,
}

fn is_within(owner: &Symbol, span: Span) -> bool {
    owner.extents.iter().any(|extent| extent.contains(span))
}

impl<'a> Completer<'a> {
    fn new(symbols: &'a [Symbol], before: &'a str, place: Span) -> Self {
        let earlier =
            symbols.iter().filter(|symbol| symbol.head.file == place.file && symbol.head.start <= place.start);
        let latest = earlier.filter(|symbol| !symbol.extents.is_empty()).max_by_key(|symbol| symbol.head.start);
        let enclosing = symbols.iter().find(|symbol| is_within(symbol, place)).or(latest);
        Self { symbols, before, cursor: Cursor::after(before), enclosing }
    }

    fn items(&self) -> Option<Items> {
        let (before, line) = (self.before, &self.cursor.line);
        Some(match self.cursor.spot {
            Spot::Comment => return None,
            _ if self.cursor.is_in_plain_text(before)
                || before.strip_suffix('.').is_some_and(|owner| last_name(owner).parse::<f64>().is_ok()) =>
            {
                return None;
            }
            _ if before.ends_with('.') && !before.ends_with("..") => {
                self.after_a_dot(last_name(before.trim_end_matches(['.', '?'])))
            }
            _ if let Some(owner) = before.strip_suffix("::") => self.members(last_name(owner)),
            Spot::Type => self.taking(Takes::Type),
            Spot::FirstWord => self.first_words(),
            Spot::Argument(0)
                if line.edit.is_some()
                    && let Some(keyword) = Keyword::called(line.words[0]) =>
            {
                self.declared(&[keyword], "")
            }
            Spot::Argument(position) => {
                line.form.map_or_else(|| self.expression(), |form| self.argument(&form, position))
            }
            Spot::Value(name) => match line.form {
                Some(form) if let Some(property) = self.properties(&form).find(|property| property.name == name) => {
                    self.taking(property.takes)
                }
                Some(form) if form.other_properties == OtherProperties::Stats && !self.cursor.is_quoted => {
                    self.members(name)
                }
                _ => self.expression(),
            },
        })
    }

    fn first_words(&self) -> Items {
        let mut items: Items = self.cursor.forms().iter().map(|form| word(form.word, form.doc)).collect();
        items.extend(match self.cursor.block() {
            Some(Block::Modifiers(_)) => self.declared(&[Keyword::Value], ""),
            Some(Block::Rows) if self.cursor.parents[0].words[0] == Keyword::Reactions.word() => {
                self.declared(&[Keyword::Event, Keyword::Action], "")
            }
            Some(Block::Rows) => {
                self.matching("", |kind| matches!(kind, Kind::Member | Kind::Declared(Keyword::Actor)))
            }
            _ => Vec::new(),
        });
        items
    }

    fn properties(&self, form: &Form) -> impl Iterator<Item = &'static schema::Property> {
        let is_a_declaration = self.cursor.parents.is_empty() && Keyword::called(form.word).is_some();
        form.properties.iter().chain(schema::ON_EVERY_DECLARATION.iter().filter(move |_| is_a_declaration))
    }

    fn argument(&self, form: &Form, position: usize) -> Items {
        let mut items = match (form.arguments.get(position), form.more) {
            (Some(&takes), _) => return self.taking(takes),
            _ if self.cursor.is_quoted => return self.expression(),
            (None, More::Many(takes)) => self.taking(takes),
            (None, More::Nothing | More::Parameters) => Vec::new(),
        };
        items.extend(self.properties(form).map(|property| word(format!("{}=", property.name), property.doc)));
        items.extend(match form.other_properties {
            OtherProperties::None => Vec::new(),
            OtherProperties::Stats => self.declared(&[Keyword::Stat], "="),
            OtherProperties::Arguments => {
                self.parameters_of(self.cursor.line.words[form.arguments.len()]).map(|param| item(param, "=")).collect()
            }
        });
        items.retain(|item| {
            item.label.strip_suffix('=').is_none_or(|name| !self.cursor.line.properties.contains(&name))
        });
        items
    }

    fn taking(&self, takes: Takes) -> Items {
        match takes {
            Takes::Expression | Takes::Condition => self.expression(),
            Takes::Text if self.cursor.is_quoted => self.expression(),
            Takes::Text | Takes::NewName => Vec::new(),
            Takes::Flag => words(["#true", "#false"]),
            Takes::Type => [
                self.declared(&[Keyword::Enum, Keyword::Record], ""),
                words(schema::PLAIN_TYPES),
                words(["tag", "ability", "unlock"]),
            ]
            .concat(),
            Takes::Library => words(tagalong_rules::LIBRARIES.iter().map(|(name, _)| *name)),
            Takes::Warning => words(Code::ALL.iter().filter(|code| code.is_warning()).map(|code| code.name())),
            Takes::NameOf(keywords) if keywords.contains(&Keyword::Reactions) => {
                // No rule can run on `failed`.
                let failed = (!keywords.contains(&Keyword::Event)).then_some("failed");
                [self.declared(keywords, ""), words(["refused", "unlocked"].into_iter().chain(failed))].concat()
            }
            Takes::NameOf(keywords) => self.declared(keywords, ""),
        }
    }

    fn expression(&self) -> Items {
        if last_name(self.before.trim_end()) == "has" {
            return self.declared(&[Keyword::Tag, Keyword::Ability, Keyword::Effect], "");
        }
        let mut items = self.matching("", |kind| match kind {
            Kind::Declared(keyword) => {
                matches!(keyword.space(), Space::Bare | Space::Tags | Space::Types | Space::Own(Keyword::Unlock))
            }
            Kind::Member | Kind::Parameter | Kind::Let => true,
            Kind::Field | Kind::Row => false,
        });
        let functions = Function::ALL
            .iter()
            .map(|function| function.form())
            .chain(Aggregate::ALL.iter().map(|aggregate| aggregate.form()));
        items.extend(
            functions.map(|form| CompletionItem { detail: Some(form.usage.into()), ..word(form.word, form.doc) }),
        );
        items.extend(words(schema::RESERVED.into_iter().chain(["self", "actors"])));
        items
    }

    fn after_a_dot(&self, name: &str) -> Items {
        let ty = self.type_of(name);
        match ty.and_then(|ty| self.parts_of(Keyword::Record, ty)) {
            Some(fields) => fields,
            None if ty.is_some() || name == "self" => self.declared(&[Keyword::Stat], ""),
            None => self.matching("", |kind| matches!(kind, Kind::Declared(Keyword::Stat) | Kind::Field)),
        }
    }

    /// The members of this enum, or of the type of this stat or parameter.
    fn members(&self, name: &str) -> Items {
        let members = self.parts_of(Keyword::Enum, name).or_else(|| self.parts_of(Keyword::Enum, self.type_of(name)?));
        members.unwrap_or_else(|| self.declared(&[Keyword::Actor, Keyword::Const], ""))
    }

    fn parts_of(&self, keyword: Keyword, name: &str) -> Option<Items> {
        let owner = self.symbols.iter().find(|symbol| symbol.kind == Kind::Declared(keyword) && symbol.name == name)?;
        Some(self.symbols.iter().filter(|part| part.owner == owner.span).map(|part| item(part, "")).collect())
    }

    fn parameters_of(&self, name: &str) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        let is_a_happening =
            |symbol: &&Symbol| matches!(symbol.kind, Kind::Declared(keyword) if keyword.space() == Space::Happenings);
        let owner =
            self.symbols.iter().filter(is_a_happening).find(|symbol| symbol.name == name).map(|symbol| symbol.span);
        self.symbols.iter().filter(move |symbol| symbol.kind == Kind::Parameter && Some(symbol.owner) == owner)
    }

    /// The latest of that name is the one that is meant.
    fn type_of(&self, name: &str) -> Option<&'a str> {
        let named = self
            .symbols
            .iter()
            .filter(|symbol| symbol.name == name && !symbol.ty.is_empty() && self.is_in_scope(symbol));
        named
            .max_by_key(|symbol| (symbol.kind == Kind::Let, symbol.kind == Kind::Parameter, symbol.span))
            .map(|symbol| symbol.ty.trim_end_matches('?'))
    }

    fn is_in_scope(&self, symbol: &Symbol) -> bool {
        let is_own = self.enclosing.is_some_and(|owner| is_within(owner, symbol.span));
        match symbol.kind {
            Kind::Let => is_own,
            // A rule sees the parameters of what it runs on.
            Kind::Parameter => {
                let top = self.cursor.parents.first().unwrap_or(&self.cursor.line);
                let is_of_subject = |subject| self.parameters_of(subject).any(|param| param.span == symbol.span);
                is_own
                    || matches!(top.words[..], [word, subject, ..] if word == Keyword::On.word() && is_of_subject(subject))
            }
            Kind::Declared(_) | Kind::Member | Kind::Field | Kind::Row => true,
        }
    }

    /// An event that a reaction's row makes counts as one.
    fn declared(&self, keywords: &[Keyword], suffix: &str) -> Items {
        self.matching(suffix, |kind| match kind {
            Kind::Declared(keyword) => keywords.contains(&keyword),
            _ => kind == Kind::Row && keywords.contains(&Keyword::Event),
        })
    }

    fn matching(&self, suffix: &str, is_wanted: impl Fn(Kind) -> bool) -> Items {
        let wanted = self
            .symbols
            .iter()
            .filter(|symbol| is_wanted(symbol.kind) && !symbol.name.is_empty() && self.is_in_scope(symbol));
        wanted.map(|symbol| item(symbol, suffix)).collect()
    }
}
