//! Slips that KDL rejects without naming the cause, or reads as something else.

mod nodes;

use super::tokens::{Kind, Token, is_newline};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::limits;
use crate::source::{FileId, Span};

/// Gives the places that hold slips, or `None` if braces or quotes do not match.
pub fn check(file: FileId, text: &str, tokens: &[Token], diagnostics: &mut Diagnostics) -> Option<Vec<Span>> {
    let mut speller = Speller { file, text, diagnostics, slips: Vec::new() };
    let mut code = Vec::new();
    let (mut is_continued, mut in_hash_comment) = (false, false);
    for token in tokens.iter().filter(|token| !token.is_comment()) {
        in_hash_comment &= token.kind != Kind::Newline;
        match token.kind {
            _ if in_hash_comment => {}
            Kind::Word if token.text == "--" && code.last().is_none_or(|last: &Token| last.kind == Kind::Newline) => {
                in_hash_comment = true;
                speller.slip(Code::Syntax, token.start, token.end(), "comments start with `//`").fix("//");
            }
            Kind::Word if is_hash_comment(token.text) && code.last().is_some_and(|last| last.kind == Kind::Equals) => {
                speller
                    .slip(Code::Syntax, token.start, token.end(), "text with a `#` needs quotes")
                    .guess(format!("\"{}\"", token.text));
                code.push(Token { kind: Kind::Quoted, ..*token });
            }
            Kind::Word if is_hash_comment(token.text) => {
                in_hash_comment = true;
                let hashes = token.text.len() - token.text.trim_start_matches('#').len();
                speller
                    .slip(Code::Syntax, token.start, token.start + hashes, "comments start with `//`")
                    // `#veteran` may be a tag, written as elsewhere.
                    .offer("//", hashes == token.text.len());
            }
            Kind::Quoted if let Some(spaces) = spaces_after_opening(token.text) => {
                let start = token.start + OPENING.len();
                speller
                    .slip(
                        Code::Syntax,
                        start,
                        start + spaces,
                        "nothing may follow `\"\"\"` on its line, not even a space",
                    )
                    .help("remove the space")
                    .fix("");
                code.push(*token);
            }
            Kind::Quoted => {
                speller.text(token);
                code.push(*token);
            }
            Kind::Continuation => is_continued = true,
            // What `/-` comments out may be on a later line.
            Kind::Newline if code.last().is_some_and(|last| last.kind == Kind::Slashdash) => {}
            Kind::Newline if is_continued => is_continued = false,
            _ => code.push(*token),
        }
    }
    if !speller.is_balanced(&code) {
        return None;
    }
    speller.braces(&code);
    for node in code.split(|token| matches!(token.kind, Kind::Newline | Kind::Semicolon | Kind::Open | Kind::Close)) {
        speller.node(node);
    }
    Some(speller.slips)
}

const OPENING: &str = "\"\"\"";

fn spaces_after_opening(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(OPENING)?;
    let after = rest.trim_start_matches([' ', '\t']);
    (after.len() < rest.len() && after.starts_with(['\r', '\n'])).then(|| rest.len() - after.len())
}

fn is_hash_comment(word: &str) -> bool {
    let keywords = ["true", "false", "null", "none", "inf", "-inf", "nan"];
    word.strip_prefix('#')
        .is_some_and(|rest| !keywords.iter().any(|keyword| rest.trim_end_matches(',').eq_ignore_ascii_case(keyword)))
}

fn is_direction_mark(character: char) -> bool {
    matches!(character, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// What a word processor's character stands for.
pub fn plain_character(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' | '«' | '»' => ("a curly quote", "\""),
        '‘' | '’' => ("a curly quote", "'"),
        '−' | '–' | '—' | '‑' => ("a typographic dash", "-"),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", " "),
        '\u{200b}' | '\u{feff}' | '\u{ad}' => ("an invisible character", ""),
        _ if is_direction_mark(character) => ("an invisible direction mark", ""),
        '×' => ("a multiplication sign", "*"),
        '≤' => ("a mathematical sign", "<="),
        '≥' => ("a mathematical sign", ">="),
        '≠' => ("a mathematical sign", "!="),
        _ => return None,
    })
}

/// Whether the plain form of the character at `at` can mean only what its writer did. `1–5` may be a range, and `1 000` one number.
pub fn is_plain_form_certain(text: &str, at: usize) -> bool {
    let follows_a_word = text[..at].ends_with(|before: char| before.is_alphanumeric() || ")]".contains(before));
    let mut rest = text[at..].chars();
    match rest.next().and_then(plain_character) {
        Some((_, "-")) => !follows_a_word,
        Some((_, " ")) => !(text[..at].ends_with(char::is_numeric) && rest.as_str().starts_with(char::is_numeric)),
        _ => true,
    }
}

/// What is wrong with a number as typed, and its right spelling if there is one.
pub fn number_slip(word: &str) -> Option<(&'static str, Option<String>)> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let sign = &word[..word.len() - digits.len()];
    if !digits.trim_start_matches('.').starts_with(|character: char| character.is_ascii_digit()) {
        return None;
    }
    let parse = |text: &str| text.replace('_', "").parse::<f64>().ok();
    if let Some(percent) = word.strip_suffix('%').and_then(parse) {
        let fraction = format!("{percent}e-2").parse::<f64>().ok()?;
        return Some(("numbers take no `%`: a chance or a share runs from 0 to 1", Some(fraction.to_string())));
    }
    match (parse(word), digits.split_once(',')) {
        (Some(number), _) if number.is_infinite() => Some(("this number is too large: the most is about 1e308", None)),
        (Some(_), _) if digits.starts_with('.') => {
            Some(("a number needs a digit before its point", Some(format!("{sign}0{digits}"))))
        }
        (Some(_), _) if digits.ends_with('.') => {
            Some(("a number needs a digit after its point", Some(format!("{word}0"))))
        }
        (None, Some((whole, rest))) if parse(&word.replace(',', "")).is_some() && !word.ends_with(',') => {
            let is_grouped = whole != "0" && rest.split('.').next()?.split(',').all(|group| group.len() == 3);
            Some(("numbers take no commas", Some(word.replace(',', if is_grouped { "" } else { "." }))))
        }
        _ => None,
    }
}

struct Speller<'a> {
    file: FileId,
    text: &'a str,
    diagnostics: &'a mut Diagnostics,
    slips: Vec<Span>,
}

impl Speller<'_> {
    fn slip(&mut self, code: Code, start: usize, end: usize, message: impl Into<String>) -> &mut Diagnostic {
        let span = Span::new(self.file, start, end);
        self.slips.push(span);
        self.diagnostics.add(code, span, message)
    }

    /// Slips inside quotes.
    fn text(&mut self, token: &Token) {
        let unhashed = token.text.trim_matches('#');
        if unhashed.len() < token.text.len() && unhashed.starts_with(OPENING) && !token.text.contains(is_newline) {
            let hashes = &token.text[..(token.text.len() - unhashed.len()) / 2];
            self.slip(Code::Syntax, token.start, token.end(), "text between `\"\"\"` starts on the next line")
                .fix(format!("{hashes}{}{hashes}", &unhashed[2..unhashed.len() - 2]));
        }
        for (at, mark) in token.text.match_indices(is_direction_mark) {
            let (start, code) = (token.start + at, mark.chars().next().map_or(0, u32::from));
            let message =
                format!("this is an invisible direction mark, U+{code:04X}, which KDL takes only as an escape");
            let slip = self.slip(Code::WrongCharacter, start, start + mark.len(), message);
            if unhashed.len() == token.text.len() {
                slip.fix(format!("\\u{{{code:04X}}}"));
            } else {
                slip.help(format!("raw text has no escapes; drop its `#`s, and write `\\u{{{code:04X}}}`"));
            }
        }
    }

    fn indentation(&self, offset: usize) -> &str {
        let line = self.text[..offset].rsplit(is_newline).next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    fn is_balanced(&mut self, code: &[Token]) -> bool {
        let mut open: Vec<(&Token, usize)> = Vec::new();
        // The first block that a less indented brace closes: most likely the one that lost its own.
        let mut suspect = None;
        let mut indent = 0;
        for (index, token) in code.iter().enumerate() {
            let starts_line = index == 0 || code[index - 1].kind == Kind::Newline;
            if starts_line && token.kind != Kind::Newline {
                indent = self.indentation(token.start).len();
                let allowance = usize::from(token.kind != Kind::Close);
                suspect = suspect
                    .or(open.last().filter(|(_, opened_at)| indent < opened_at + allowance).map(|(brace, _)| *brace));
            }
            match token.kind {
                Kind::Unclosed => {
                    self.unclosed_text(code, index);
                    return false;
                }
                Kind::Open if open.len() == limits::NESTING => {
                    self.slip(
                        Code::TooLarge,
                        token.start,
                        token.end(),
                        format!("blocks nest more than {} deep", limits::NESTING),
                    );
                    return false;
                }
                Kind::Open => open.push((token, indent)),
                Kind::Close if open.pop().is_none() => {
                    self.slip(Code::Unclosed, token.start, token.end(), "this `}` closes nothing")
                        .help("remove it, or add the `{` that it belongs to");
                    return false;
                }
                Kind::Close if open.is_empty() => suspect = None,
                _ => {}
            }
        }
        let Some((outermost, _)) = open.first() else { return true };
        let brace = suspect.unwrap_or(outermost);
        self.slip(Code::Unclosed, brace.start, brace.end(), "this `{` is never closed")
            .help("add a `}` where its block ends");
        false
    }

    fn unclosed_text(&mut self, code: &[Token], index: usize) {
        let token = code[index];
        if token.text.starts_with("/*") {
            self.slip(Code::Unclosed, token.start, token.start + 2, "this comment is never closed")
                .help("end it with `*/`");
        } else if let Some((at, quote)) = token.text.char_indices().find(|(_, character)| "“”".contains(*character))
        {
            self.slip(
                Code::WrongCharacter,
                token.start + at,
                token.start + at + quote.len_utf8(),
                "this is a curly quote",
            )
            .fix("\"");
        } else {
            self.slip(Code::Unclosed, token.start, token.end(), "this `\"` is never closed")
                .help("add a `\"` before the line ends");
        }
    }

    fn braces(&mut self, code: &[Token]) {
        for (index, pair) in code.windows(2).enumerate() {
            let (before, token) = (pair[0], pair[1]);
            if before.kind == Kind::Close && token.kind == Kind::Word {
                let ending =
                    if self.text[..before.start].rsplit_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) {
                        "\r\n"
                    } else {
                        "\n"
                    };
                let replacement = format!("}}{ending}{}{}", self.indentation(before.start), token.text);
                let help = format!("put `{}` on the line after the `}}`", token.text);
                let message = format!("`{}` must start its own line", token.text);
                self.slip(Code::Syntax, before.start, token.end(), message).help(help).fix(replacement);
            } else if before.kind == Kind::Newline && token.kind == Kind::Open {
                let head =
                    code[..index].iter().rfind(|token| token.kind != Kind::Newline).map_or(token.start, Token::end);
                let is_adjacent = self.text[head..token.start].trim().is_empty();
                let slip = self.slip(Code::Syntax, token.start, token.end(), "a `{` cannot start a line");
                slip.help("put it at the end of the line that it belongs to").fix(" {");
                slip.fix.take_if(|_| !is_adjacent);
                slip.fix.iter_mut().for_each(|fix| fix.span.start = head);
                self.slips.push(Span::new(self.file, head.saturating_sub(1), head));
            }
        }
    }
}
