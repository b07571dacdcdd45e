//! What can be typed at the cursor. It goes by the text of the line, so it works in a file that does not parse.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, Documentation, TextDocumentPositionParams, TextEdit};
use tagalong_compiler::{Span, Symbol, words};

use crate::workspace::Workspace;

const TAGS: &[&str] = &["tag", "ability"];
const EVENTS: &[&str] = &["event", "action", "row"];
const OUTCOMES: &[&str] = &["outcome", "reactions", "decision"];
const IN_EXPRESSIONS: &[&str] = &[
    "let",
    "parameter",
    "actor",
    "fact",
    "const",
    "def",
    "view",
    "value",
    "table",
    "curve",
    "lines",
    "member",
    "tag",
    "ability",
    "unlock",
    "record",
    "enum",
];
const INNER_WORDS: [&str; 14] = [
    "require", "case", "line", "option", "consider", "then", "at", "tags", "was", "opening", "move", "balance",
    "count", "per",
];

enum Wanted<'a> {
    /// Symbols of these kinds, and these words of the language.
    Names(Vec<&'static str>, Vec<&'static str>),
    /// `name=` for each parameter of this event, outcome, routine or decision.
    Arguments(&'a str),
    /// `name=` for each of these properties, and for each stat if they are an actor's.
    Properties(&'static [&'static str], bool),
    /// The members of this enum, or of the type of this stat or parameter.
    Members(&'a str),
    /// What follows this name and a `.`.
    Parts(&'a str),
}

fn properties(keyword: &str) -> Option<&'static [&'static str]> {
    Some(match keyword {
        "stat" | "fact" => &["min", "max", "default", "by", "was"],
        "value" => &["base", "from", "where", "min", "max"],
        "table" => &["rows", "columns", "default", "from"],
        "reactions" => &["by", "changes", "among", "where", "default", "from"],
        "threshold" => &["for", "when", "rearm", "once"],
        "unlock" => &["when", "hint"],
        "ability" => &["stacks"],
        "on" => &["when", "id"],
        "every" => &["id"],
        "each" => &["in", "where", "by", "first"],
        "option" | "move" => &["when", "each", "in"],
        "require" => &["else"],
        "line" => &["when", "priority"],
        "scenario" => &["seed", "seeds", "each", "in"],
        "actor" => &[],
        _ => return None,
    })
}

fn last_name(text: &str) -> &str {
    text.rsplit(|character: char| !character.is_alphanumeric() && !"-_".contains(character)).next().unwrap_or_default()
}

/// `before` is the file up to the word being typed.
fn wanted(before: &str) -> Option<Wanted<'_>> {
    let line = before.rsplit(['\n', '\r']).next()?;
    let (mut is_quoted, mut start) = (false, 0);
    for (at, character) in line.char_indices() {
        match character {
            '"' => is_quoted = !is_quoted,
            '/' if !is_quoted && line[at..].starts_with("//") => return None,
            '{' | '}' | ';' if !is_quoted => start = at + 1,
            '/' if !is_quoted && line[..at].ends_with('*') => start = at + 1,
            _ => {}
        }
    }
    let mut typed: Vec<&str> = line[start..].split_whitespace().collect();
    let is_edit = typed.first().is_some_and(|first| ["extend", "override"].contains(first));
    typed.drain(..usize::from(is_edit));
    let names = |kinds: &[&[&'static str]], words: &[&'static str]| Some(Wanted::Names(kinds.concat(), words.into()));
    let last = typed.last().copied().unwrap_or_default();
    let is_top_level = is_edit || (!line.starts_with([' ', '\t']) && !line[..start].contains('{'));
    match (line.chars().next_back(), &typed[..]) {
        (Some('.'), _) if !line.ends_with("..") => Some(Wanted::Parts(last_name(line.trim_end_matches(['.', '?'])))),
        (Some(':'), _) if line.ends_with("::") => Some(Wanted::Members(last_name(line.trim_end_matches(':')))),
        (Some('('), _) if !is_quoted => {
            names(&[&["enum", "record"]], &["bool", "int", "number", "text", "actor", "tag", "ability", "unlock"])
        }
        _ if ["has", "among=", "for=", "from="].contains(&last) => names(&[TAGS], &[]),
        _ if last == "changes=" || (last == "by=" && typed[0] == "reactions") => names(&[&["stat"]], &[]),
        (Some('='), ["actor", ..]) if !is_quoted => Some(Wanted::Members(last_name(line.trim_end_matches('=')))),
        _ if is_quoted || line.ends_with('=') => in_an_expression(),
        (_, []) if is_top_level => names(
            &[],
            &words::DECLARATIONS
                .map(|(keyword, _)| keyword)
                .into_iter()
                .chain(["use", "extend", "override"])
                .collect::<Vec<_>>(),
        ),
        (_, []) => names(&[&["value"]], &[&words::STATEMENTS[..], &words::SCENARIO_STEPS, &INNER_WORDS].concat()),
        (_, [keyword]) if is_edit => names(
            &[&words::DECLARATIONS
                .map(|(known, _)| known)
                .into_iter()
                .filter(|known| known == keyword)
                .collect::<Vec<_>>()],
            &[],
        ),
        (_, ["use", ..]) => names(&[], &tagalong_rules::LIBRARIES.iter().map(|(name, _)| *name).collect::<Vec<_>>()),
        (_, ["emit"]) => names(&[&["outcome"]], &[]),
        (_, ["expect" | "expect-no" | "count" | "per"]) => names(&[OUTCOMES], &["refused", "unlocked", "failed"]),
        (_, ["on"]) => names(&[EVENTS, OUTCOMES], &["refused", "unlocked"]),
        (_, ["do" | "send" | "preview"]) => names(&[EVENTS], &[]),
        (_, ["run"]) => names(&[&["routine"]], &[]),
        (_, ["cancel"] | ["schedule", _]) => names(&[EVENTS, &["routine"]], &[]),
        (_, ["decide", _]) => names(&[&["decision"]], &[]),
        (_, ["tag" | "untag", _] | ["tags", ..]) => names(&[TAGS], &[]),
        (Some(' '), [keyword, _, ..]) if let Some(known) = properties(keyword) => {
            Some(Wanted::Properties(known, *keyword == "actor"))
        }
        (
            _,
            ["emit" | "expect" | "expect-no" | "do" | "send" | "preview" | "run" | "cancel", name, ..]
            | ["schedule" | "decide", _, name, ..],
        ) => Some(Wanted::Arguments(name)),
        _ => in_an_expression(),
    }
}

fn in_an_expression() -> Option<Wanted<'static>> {
    Some(Wanted::Names(
        IN_EXPRESSIONS.into(),
        [
            &words::IN_EXPRESSIONS[..],
            &words::FUNCTIONS.map(|(name, _)| name),
            &words::AGGREGATES,
            &["self", "now", "actors"],
        ]
        .concat(),
    ))
}

fn item(label: String, symbol: Option<&Symbol>) -> CompletionItem {
    let kind = match symbol.map(|symbol| symbol.kind.as_str()) {
        None => CompletionItemKind::KEYWORD,
        Some("stat" | "field" | "fact") => CompletionItemKind::FIELD,
        Some("member" | "tag" | "ability" | "unlock") => CompletionItemKind::ENUM_MEMBER,
        Some("let" | "parameter" | "actor") => CompletionItemKind::VARIABLE,
        Some("event" | "action" | "outcome" | "row") => CompletionItemKind::EVENT,
        Some("enum" | "record") => CompletionItemKind::CLASS,
        Some(_) => CompletionItemKind::FUNCTION,
    };
    let documentation =
        symbol.filter(|symbol| !symbol.doc.is_empty()).map(|symbol| Documentation::String(symbol.doc.clone()));
    CompletionItem {
        label,
        kind: Some(kind),
        detail: symbol.map(|symbol| symbol.kind.clone()),
        documentation,
        ..CompletionItem::default()
    }
}

impl Workspace {
    pub fn complete(&self, at: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
        let (analysis, cursor) = self.cursor(at)?;
        let (symbols, text) =
            (&analysis.compilation.outline.symbols, &analysis.compilation.sources[cursor.file].text[..cursor.start]);
        let before = text.trim_end_matches(|character: char| character.is_alphanumeric() || "-_".contains(character));
        let is_within = |owner: &Symbol, span: Span| owner.extents.iter().any(|extent| extent.contains(span));
        // The cursor's declaration, and for a rule the event whose parameters it sees.
        let latest = symbols
            .iter()
            .filter(|symbol| {
                symbol.head.file == cursor.file && symbol.head.start <= cursor.start && !symbol.extents.is_empty()
            })
            .max_by_key(|symbol| symbol.head.start);
        let enclosing = symbols.iter().find(|symbol| is_within(symbol, cursor)).or(latest);
        let subject = before
            .rsplit_once("\non ")
            .and_then(|(_, rest)| rest.split_whitespace().next())
            .filter(|_| enclosing.is_some_and(|rule| rule.kind == "on"));
        let owners: Vec<&Symbol> = enclosing
            .into_iter()
            .chain(symbols.iter().filter(|symbol| Some(symbol.name.as_str()) == subject))
            .collect();
        let is_in_scope = |symbol: &&Symbol| {
            !matches!(symbol.kind.as_str(), "let" | "parameter")
                || owners.iter().any(|owner| is_within(owner, symbol.span))
        };

        let sources = &analysis.compilation.sources;
        // The `(type)` that stands before a name where it is declared.
        let type_of = |name: &str| {
            symbols.iter().filter(|symbol| symbol.name == name).filter(is_in_scope).find_map(|symbol| {
                Some(
                    sources[symbol.span.file].text[..symbol.span.start]
                        .strip_suffix(')')?
                        .rsplit_once('(')?
                        .1
                        .trim_end_matches('?'),
                )
            })
        };
        let parts_of = |kind: &str, owner: Option<&str>| {
            let owner = symbols.iter().find(|symbol| {
                matches!(symbol.kind.as_str(), "enum" | "record") && Some(symbol.name.as_str()) == owner
            })?;
            Some(
                symbols
                    .iter()
                    .filter(|symbol| symbol.kind == kind && is_within(owner, symbol.span))
                    .map(|symbol| item(symbol.name.clone(), Some(symbol)))
                    .collect::<Vec<_>>(),
            )
        };
        let all = |kind: &'static str, suffix: &'static str| {
            symbols
                .iter()
                .filter(move |symbol| symbol.kind == kind)
                .map(move |symbol| item(symbol.name.clone() + suffix, Some(symbol)))
        };
        let mut items: Vec<CompletionItem> = match wanted(before)? {
            Wanted::Members(name) => parts_of("member", Some(name))
                .or_else(|| parts_of("member", type_of(name)))
                .unwrap_or_else(|| all("actor", "").chain(all("const", "")).collect()),
            Wanted::Parts(name) => parts_of("field", type_of(name)).unwrap_or_else(|| {
                all("stat", "").chain(all("field", "").filter(|_| type_of(name).is_none() && name != "self")).collect()
            }),
            Wanted::Properties(known, of_actor) => known
                .iter()
                .map(|name| item(format!("{name}="), None))
                .chain(all("stat", "=").filter(|_| of_actor))
                .collect(),
            Wanted::Names(kinds, words) => {
                let named = symbols.iter().filter(|symbol| kinds.contains(&symbol.kind.as_str())).filter(is_in_scope);
                named
                    .map(|symbol| item(symbol.name.clone(), Some(symbol)))
                    .chain(words.into_iter().map(|word| item(word.into(), None)))
                    .collect()
            }
            Wanted::Arguments(name) => {
                let callees: Vec<&Symbol> = symbols
                    .iter()
                    .filter(|symbol| {
                        symbol.name == name
                            && ["event", "action", "routine", "outcome", "decision"].contains(&symbol.kind.as_str())
                    })
                    .collect();
                let parameters = symbols.iter().filter(|symbol| {
                    symbol.extents.is_empty() && callees.iter().any(|callee| callee.head.contains(symbol.span))
                });
                parameters.map(|parameter| item(format!("{}=", parameter.name), Some(parameter))).collect()
            }
        };
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(item.label.clone()));
        // Editors end a word at a hyphen, so each item says what it replaces.
        let replaced = analysis.range(Span { start: before.len(), ..cursor });
        items.iter_mut().for_each(|item| item.text_edit = Some(TextEdit::new(replaced, item.label.clone()).into()));
        Some(items)
    }
}
