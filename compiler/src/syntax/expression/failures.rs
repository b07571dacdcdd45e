//! What to say when an expression does not parse.

use super::{Builder, Rule};
use crate::diagnostic::Code;
use crate::syntax::spelling::{is_plain_form_certain, number_slip, plain_character};

/// Other languages' spellings, and ours.
const SPELLINGS: [(&str, &str); 15] = [
    ("&&", "and"),
    ("||", "or"),
    ("AND ", "and"),
    ("OR ", "or"),
    ("=>", ">="),
    ("=<", "<="),
    ("<>", "!="),
    ("===", "=="),
    ("!==", "!="),
    ("~=", "!="),
    ("=", "=="),
    ("!", "not "),
    ("#true", "true"),
    ("#false", "false"),
    ("is ", "=="),
];

/// What has no direct spelling, and what to write instead.
const FOREIGN: [(&str, &str); 4] = [
    ("^", "a power is written `pow(x, 2)`"),
    ("**", "a power is written `pow(x, 2)`"),
    ("? ", "a choice is written `if c then a else b`"),
    ("&", "`and` joins conditions, and `'{a}{b}'` joins text"),
];

impl Builder<'_> {
    /// Names the cause of a parse failure from what stands where the parser stopped.
    pub(super) fn explain(&mut self, at: usize, expected: &[Rule]) {
        let (text, entry) = (self.text, self.entry);
        let (before, rest) = text.split_at(text.floor_char_boundary(at));
        let at = before.len();
        let first = rest.chars().next();
        let here = |length: usize| entry.span_of(at, at + length);
        let is_numeric = |character: char| character.is_ascii_digit() || ".,%".contains(character);
        let number_start = before.trim_end_matches(is_numeric).len();
        let number = text[number_start..].split(|character| !is_numeric(character)).next().unwrap_or_default();
        // The parser may have taken the first part of an operator for one of ours.
        let start = before.trim_end_matches(['<', '=', '!', '*']).len();
        let spelling = SPELLINGS.iter().find_map(|&(written, right)| {
            Some((
                written.trim_end(),
                right,
                [start, at].into_iter().find(|&from| {
                    text[from..].starts_with(written) && from + written.len() > at && !text[..from].ends_with('=')
                })?,
            ))
        });

        if text.trim_start().starts_with('=') && !self.wants_text {
            let equals = text.len() - text.trim_start().len();
            self.diagnostics
                .add(Code::BadExpression, entry.span_of(equals, equals + 1), "an expression does not start with `=`")
                .help("drop the `=`")
                .fix("");
        } else if self.wants_text && !text.contains(['\'', '(', '"', '‘']) && !text.trim().is_empty() {
            let message = "text in an expression takes single quotes";
            self.diagnostics.add(Code::NeedsQuotes, entry.span_of(0, text.len()), message).guess(format!("'{text}'"));
        } else if let Some((written, right, from)) = spelling {
            let space = |is_tight: bool| if is_tight && matches!(right, "and" | "or") { " " } else { "" };
            let replacement =
                [space(!text[..from].ends_with(' ')), right, space(!text[from + written.len()..].starts_with(' '))]
                    .concat();
            let diagnostic = self.diagnostics.add(
                Code::BadExpression,
                entry.span_of(from, from + written.len()),
                format!("`{written}` is written `{}` in an expression", right.trim()),
            );
            if written == "is" {
                diagnostic.help("write `==`, or `has` for a tag").guess(replacement)
            } else {
                // `=>` may mean "implies", `~=` "nearly", and `!` binds more tightly than `not`.
                let is_certain = !matches!(written, "=>" | "~=") && (written != "!" || !text.contains("??"));
                diagnostic.help(format!("write `{}`", right.trim())).offer(replacement, is_certain)
            };
        } else if let Some((written, help)) =
            FOREIGN.iter().find(|(written, _)| rest.starts_with(written) || text[start..].starts_with(written))
        {
            self.diagnostics
                .add(
                    Code::BadExpression,
                    here(first.map_or(0, char::len_utf8)),
                    format!("expressions have no `{}`", written.trim()),
                )
                .help(*help);
        } else if let Some(inner) = rest
            .strip_prefix(['‘', '“'])
            .and_then(|rest| rest.rsplit_once(['’', '”']))
            .map(|(inner, _)| inner)
            .filter(|inner| !inner.contains(['‘', '“']))
        {
            self.diagnostics
                .add(Code::WrongCharacter, here(inner.len() + 2 * '‘'.len_utf8()), "these are curly quotes")
                .fix(format!("'{}'", inner.replace('\'', "''")));
        } else if let Some(((what, plain), character)) = first.and_then(plain_character).zip(first) {
            self.diagnostics
                .add(Code::WrongCharacter, here(character.len_utf8()), format!("this is {what}"))
                .help(if plain.trim().is_empty() {
                    "type a plain space, or nothing".into()
                } else {
                    format!("write `{}`", plain.replace('"', "'"))
                })
                .offer(plain.replace('"', "'"), is_plain_form_certain(text, at));
        } else if let Some((message, Some(spelling))) = number_slip(number) {
            self.diagnostics
                .add(Code::BadNumber, entry.span_of(number_start, number_start + number.len()), message)
                .guess(spelling);
        } else if matches!(first, Some('"' | '{')) {
            self.diagnostics
                .add(Code::BadExpression, here(1), "text in an expression takes single quotes")
                .help("as in `'{who.name} leaves'`");
        } else {
            let closers = [
                (Rule::close_quote, "a closing `'`"),
                (Rule::close_brace, "a `}`"),
                (Rule::close, "a `)`"),
                (Rule::close_square, "a `]`"),
                (Rule::then_word, "`then`"),
                (Rule::else_word, "`else`"),
            ];
            let wants_value = expected.contains(&Rule::number)
                || expected.contains(&Rule::expression)
                || expected.contains(&Rule::whole_expression);
            let closer =
                closers.iter().find(|(rule, _)| expected.contains(rule) && !wants_value).map(|(_, closer)| *closer);
            let wanted = closer.unwrap_or(if wants_value { "a value" } else { "an operator" });
            let word = rest.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
            let word = if word.is_empty() { &rest[..first.map_or(0, char::len_utf8)] } else { word };
            let diagnostic = if word.is_empty() {
                self.diagnostics.add(
                    Code::BadExpression,
                    entry.span,
                    format!("this expression ends where it needs {wanted}"),
                )
            } else {
                self.diagnostics.add(
                    Code::BadExpression,
                    here(word.len()),
                    format!("expected {wanted}, but found `{word}`"),
                )
            };
            if text.trim_start().starts_with("NOT ") {
                diagnostic.help("`not` takes small letters");
            } else if before.ends_with('\'') && first.is_some_and(char::is_alphabetic) {
                diagnostic.help("inside single quotes, write an apostrophe twice: `'it''s'`");
            } else if before.ends_with('{') || expected.contains(&Rule::close_brace) {
                diagnostic.help("for a brace that is only text, write `{{`");
            }
        }
    }
}
