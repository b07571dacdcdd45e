//! Slips that KDL rejects without naming the cause, or reads as something else.

use super::tokens::{Kind, Token, is_newline};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::limits;
use crate::source::{FileId, Span};

/// How far a file can be trusted.
pub enum Verdict {
    /// Its braces and quotes match. These places hold slips.
    Readable(Vec<Span>),
    Unreadable,
}

pub fn check(file: FileId, text: &str, tokens: &[Token], diagnostics: &mut Diagnostics) -> Verdict {
    let mut speller = Speller { file, text, diagnostics, slips: Vec::new() };
    let mut code = Vec::new();
    let (mut is_continued, mut in_hash_comment) = (false, false);
    for token in tokens.iter().filter(|token| !token.is_comment()) {
        in_hash_comment &= token.kind != Kind::Newline;
        match token.kind {
            _ if in_hash_comment => {}
            Kind::Word if is_hash_comment(token.text) => {
                in_hash_comment = true;
                let hashes = token.text.len() - token.text.trim_start_matches('#').len();
                speller.slip(Code::Syntax, token.start, token.start + hashes, "comments start with `//`").fix("//");
            }
            Kind::Continuation => is_continued = true,
            Kind::Newline if is_continued => is_continued = false,
            _ => code.push(*token),
        }
    }
    if !speller.is_balanced(&code) {
        return Verdict::Unreadable;
    }
    speller.braces(&code);
    for node in code.split(|token| matches!(token.kind, Kind::Newline | Kind::Semicolon | Kind::Open | Kind::Close)) {
        speller.node(node);
    }
    Verdict::Readable(speller.slips)
}

fn is_hash_comment(word: &str) -> bool {
    let keywords = ["true", "false", "null", "none", "inf", "-inf", "nan"];
    word.strip_prefix('#')
        .is_some_and(|rest| !keywords.iter().any(|keyword| rest.trim_end_matches(',').eq_ignore_ascii_case(keyword)))
}

/// What a word processor's character stands for.
pub fn plain_character(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' | '«' | '»' => ("a curly quote", "\""),
        '‘' | '’' => ("a curly quote", "'"),
        '−' | '–' | '—' | '‑' => ("a typographic dash", "-"),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", " "),
        '\u{200b}' | '\u{feff}' | '\u{ad}' => ("an invisible character", ""),
        '×' => ("a multiplication sign", "*"),
        '≤' => ("a mathematical sign", "<="),
        '≥' => ("a mathematical sign", ">="),
        '≠' => ("a mathematical sign", "!="),
        _ => return None,
    })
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
                let replacement = format!("}}\n{}{}", self.indentation(before.start), token.text);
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

    /// Reports at most one kind of slip in a node, since the rest may only follow from it.
    fn node(&mut self, tokens: &[Token]) {
        let before = self.slips.len();
        for check in [Self::characters, Self::equals_signs, Self::unquoted_expression, Self::words] {
            if self.slips.len() == before && !tokens.is_empty() {
                check(self, tokens);
            }
        }
    }

    fn characters(&mut self, tokens: &[Token]) {
        let mut quoted_until = 0;
        for word in tokens.iter().filter(|token| token.kind == Kind::Word) {
            if word.start < quoted_until {
                continue;
            }
            let rest_of_node = &self.text[word.start..tokens.last().map_or(word.end(), Token::end)];
            let is_lone_quote = word.text.starts_with('\'') && !(word.text.len() > 1 && word.text.ends_with('\''));
            if word.text.starts_with(['“', '„', '«', '‘', '”']) || is_lone_quote {
                let opener = word.text.chars().next().map_or(0, char::len_utf8);
                let closers: &[char] =
                    if word.text.starts_with(['‘', '\'']) { &['’', '\''] } else { &['”', '“', '»'] };
                let line = self.text[word.start + opener..].split(is_newline).next().unwrap_or(rest_of_node);
                let message = if is_lone_quote { "KDL text takes double quotes" } else { "these are curly quotes" };
                let inner = line.split_once(closers).map(|(inner, after)| (inner, line.len() - after.len()));
                quoted_until = word.start + opener + inner.map_or(0, |(_, length)| length);
                let replacement = inner.map_or("\"".into(), |(inner, _)| format!("\"{inner}\""));
                let slip = self.slip(Code::WrongCharacter, word.start, quoted_until, message);
                if is_lone_quote {
                    slip.guess(replacement)
                } else {
                    slip.fix(replacement)
                };
                continue;
            }
            for (at, character) in word.text.char_indices() {
                if let Some((what, plain)) = plain_character(character) {
                    let slip = self.slip(
                        Code::WrongCharacter,
                        word.start + at,
                        word.start + at + character.len_utf8(),
                        format!("this is {what}"),
                    );
                    match plain {
                        " " => slip.help("type a plain space"),
                        "" => slip.help("delete it"),
                        _ => slip,
                    }
                    .fix(plain);
                }
            }
        }
    }

    fn equals_signs(&mut self, tokens: &[Token]) {
        let is_assignment = matches!(tokens[0].text, "set" | "add" | "let" | "const");
        let Some(index) = tokens.iter().position(|token| token.kind == Kind::Equals).filter(|&index| index > 1) else {
            return;
        };
        let (before, equals) = (tokens[index - 1], tokens[index]);
        let is_spaced = before.end() < equals.start;
        if is_assignment && (index == 2 || is_spaced) && !before.text.ends_with(['<', '>', '!', '+', '-']) {
            let end = tokens.get(index + 1).map_or(equals.end(), |next| next.start);
            let message = format!("`{}` takes no `=`", tokens[0].text);
            self.slip(Code::Syntax, if is_spaced { equals.start } else { before.end() }, end, message)
                .help("drop the `=`")
                .fix(if is_spaced { "" } else { " " });
        }
    }

    /// An expression that needs quotes runs from its argument's start to the next property or the end of the node.
    fn unquoted_expression(&mut self, tokens: &[Token]) {
        let is_operator = |word: &str| {
            matches!(word, "+" | "-" | "*" | "/" | "%" | "<" | ">" | "??" | "&&" | "||" | "!")
                || word.ends_with(['<', '>', '!'])
        };
        let takes_condition = matches!(tokens[0].text, "if" | "else-if" | "require" | "case" | "check");
        let is_property = |index: usize| {
            let is_equals = |index: usize| tokens.get(index).is_some_and(|token| token.kind == Kind::Equals);
            let is_name =
                tokens[index].text.chars().all(|character| character.is_alphanumeric() || "-_\"".contains(character));
            is_name && is_equals(index + 1) && !is_equals(index + 2) && !(takes_condition && index == 1)
        };
        let is_evidence = |index: usize| {
            let token = tokens[index];
            match token.kind {
                Kind::Word if number_slip(token.text).is_some() => false,
                Kind::Word => {
                    let starts_as_number = token
                        .text
                        .trim_start_matches(['+', '-'])
                        .starts_with(|character: char| character.is_ascii_digit());
                    token.text.contains(['[', ']', '(', ')', '/'])
                        || (starts_as_number && token.text.contains(['*', '<', '>'])
                            || starts_as_number && token.text.contains(".."))
                        || (is_operator(token.text)
                            && (index > 1 || takes_condition)
                            && index + 1 < tokens.len()
                            && token.text != "-")
                        || (token.text == "-"
                            && index + 1 < tokens.len()
                            && index > 2
                            && matches!(tokens[0].text, "set" | "add" | "let"))
                        || (takes_condition && matches!(token.text, "and" | "or" | "not" | "has"))
                }
                Kind::Equals => !is_property(index - 1),
                _ => false,
            }
        };
        let Some(evidence) = (1..tokens.len()).find(|&index| is_evidence(index)) else { return };

        let after_property = (1..evidence).rfind(|&index| is_property(index)).map(|index| index + 2);
        let has_target = matches!(tokens[0].text, "set" | "add" | "let" | "append" | "consider");
        let is_target = has_target && evidence == 1;
        let first = after_property.unwrap_or(match tokens[0].text {
            _ if takes_condition || is_target => 1,
            _ if has_target => 2,
            _ if tokens[evidence].kind == Kind::Equals || is_operator(tokens[evidence].text) => (evidence - 1).max(1),
            _ => evidence,
        });
        let first = first.min(evidence);
        let mut depth = 0;
        let brackets_close = (first..tokens.len()).find(|&index| {
            depth += tokens[index].text.matches(['[', '(']).count() as isize
                - tokens[index].text.matches([']', ')']).count() as isize;
            depth <= 0 && index >= evidence
        });
        let runs_on =
            after_property.is_some() || (takes_condition && tokens[0].text != "case") || (has_target && !is_target);
        let next_property = (evidence + 1..tokens.len()).find(|&index| is_property(index)).unwrap_or(tokens.len());
        let is_operation = tokens[evidence].kind == Kind::Equals || is_operator(tokens[evidence].text);
        let last = if runs_on || is_operation { next_property - 1 } else { brackets_close.unwrap_or(evidence) };

        let (start, end) = (tokens[first].start, tokens[last.max(first)].end());
        let quoted = format!("\"{}\"", self.text[start..end].replace('"', "'"));
        let is_certain = !self.text[start..end].contains(['"', '\\']) && (runs_on || !is_operation);
        let slip = self.slip(Code::NeedsQuotes, start, end, "this expression needs quotes");
        if is_certain {
            slip.fix(quoted)
        } else {
            slip.guess(quoted)
        };
    }

    fn words(&mut self, tokens: &[Token]) {
        let commas: Vec<&Token> = tokens
            .iter()
            .filter(|token| token.kind == Kind::Word && token.text.contains(',') && number_slip(token.text).is_none())
            .collect();
        if let (Some(first), Some(last)) = (commas.first(), commas.last()) {
            let (start, end) =
                (first.start + first.text.find(',').unwrap_or(0), last.start + last.text.rfind(',').unwrap_or(0) + 1);
            let is_list_of_keys = tokens.windows(3).any(|three| three[0].text == "by" && three[2].start == first.start);
            let between = &self.text[start..end];
            let spaced = between.replace(", ", " ").strip_suffix(',').map(|text| text.replace(',', " "));
            let is_tight = !last.text.ends_with(',');
            let can_fix = !is_list_of_keys && !between.contains('"');
            let slip = self.slip(Code::Syntax, start, end, "no commas here");
            slip.help(if is_list_of_keys {
                "several keys go in quotes: `by=\"actor, topic\"`"
            } else {
                "separate them with spaces"
            });
            if let Some(spaced) = spaced.filter(|_| can_fix) {
                slip.fix(if is_tight { spaced + " " } else { spaced });
            }
        }
        for word in tokens.iter().filter(|token| token.kind == Kind::Word) {
            let (start, end) = (word.start, word.end());
            match word.text {
                "true" | "false" => self
                    .slip(Code::Syntax, start, end, format!("KDL writes `#{}`", word.text))
                    .fix(format!("#{}", word.text)),
                "#True" | "#False" | "#TRUE" | "#FALSE" => {
                    self.slip(Code::Syntax, start, end, "this takes small letters").fix(word.text.to_lowercase())
                }
                "null" | "#null" | "#none" => {
                    self.slip(Code::Syntax, start, end, "the empty value is `none`").fix("none")
                }
                "inf" | "-inf" | "nan" | "#inf" | "#-inf" | "#nan" => {
                    self.slip(Code::BadNumber, start, end, "a number must be finite")
                }
                _ => {
                    let Some((message, spelling)) = number_slip(word.text) else { continue };
                    // `percent=25%` means 25, and `1,000` might mean 1.
                    let is_certain = !word.text.contains([',', '%']);
                    let is_percent = self.text[..start].ends_with("percent=");
                    let slip = self.slip(Code::BadNumber, start, end, message);
                    match spelling {
                        Some(_) if is_percent && word.text.ends_with('%') => slip.fix(word.text.trim_end_matches('%')),
                        Some(spelling) if is_certain => slip.fix(spelling),
                        Some(spelling) => slip.guess(spelling),
                        None => slip,
                    }
                }
            };
        }
    }
}
