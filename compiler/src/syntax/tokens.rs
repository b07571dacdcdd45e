//! Splits KDL into tokens without judging them. The kdl crate does the parsing; this serves what it cannot:
//! naming the cause of a slip, guarding its recursion, and formatting around comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Anything unquoted, legal or not.
    Word,
    Quoted,
    /// `(type)` in front of a name.
    Annotation,
    Equals,
    Open,
    Close,
    Semicolon,
    Newline,
    /// A backslash that carries a node on to the next line.
    Continuation,
    LineComment,
    BlockComment,
    /// `/-`, which comments out what follows it.
    Slashdash,
    /// A string or block comment that never ends.
    Unclosed,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, Kind::LineComment | Kind::BlockComment)
    }
}

pub fn is_newline(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{b}' | '\u{c}' | '\u{2028}' | '\u{2029}')
}

/// KDL's spaces, but for the no-break ones, which are mostly pasted in by accident and may group a number's digits.
fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_newline(character) && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(is_space);
        let Some(first) = rest.chars().next() else { return tokens };
        let (kind, length) = next_token(rest, first);
        tokens.push(Token { kind, text: &rest[..length], start: text.len() - rest.len() });
        rest = &rest[length..];
    }
}

fn line_length(text: &str) -> usize {
    text.find(is_newline).unwrap_or(text.len())
}

fn next_token(text: &str, first: char) -> (Kind, usize) {
    let or_unclosed = |kind, length: Option<usize>| {
        length.map_or_else(|| (Kind::Unclosed, line_length(text)), |length| (kind, length))
    };
    match first {
        '{' => (Kind::Open, 1),
        '}' => (Kind::Close, 1),
        ';' => (Kind::Semicolon, 1),
        '=' => (Kind::Equals, 1),
        '\\' => (Kind::Continuation, 1),
        '\r' if text.starts_with("\r\n") => (Kind::Newline, 2),
        _ if is_newline(first) => (Kind::Newline, first.len_utf8()),
        '/' if text.starts_with("//") => (Kind::LineComment, line_length(text)),
        '/' if text.starts_with("/*") => {
            block_comment_length(text).map_or((Kind::Unclosed, text.len()), |length| (Kind::BlockComment, length))
        }
        '/' if text.starts_with("/-") => (Kind::Slashdash, 2),
        '"' => or_unclosed(Kind::Quoted, string_length(text, 0)),
        '#' => match text.len() - text.trim_start_matches('#').len() {
            hashes if text[hashes..].starts_with('"') => or_unclosed(Kind::Quoted, string_length(text, hashes)),
            hashes => (Kind::Word, hashes + word_length(&text[hashes..])),
        },
        '(' => match text[1..].find(|character| matches!(character, '(' | ')' | '{' | ';') || is_newline(character)) {
            Some(end) if text[1 + end..].starts_with(')') => (Kind::Annotation, end + 2),
            _ => (Kind::Word, word_length(text)),
        },
        _ => (Kind::Word, curly_length(text, first).unwrap_or_else(|| word_length(text))),
    }
}

/// Text in a word processor's quotes is one word, so that it is one mistake.
fn curly_length(text: &str, opener: char) -> Option<usize> {
    let closers: [&[char]; 2] = match opener {
        '“' | '„' | '«' | '”' => [&['”', '“', '»'], &['"']],
        '‘' => [&['’'], &['\'']],
        _ => return None,
    };
    let end = text.floor_char_boundary(crate::limits::EXPRESSION_BYTES);
    let line = &text[..line_length(&text[..end])];
    let ends_word = |&end: &usize| {
        end > opener.len_utf8() && (end == line.len() || line[end..].starts_with([' ', '\t', ';', '}', ',']))
    };
    closers
        .into_iter()
        .find_map(|closers| line.match_indices(closers).map(|(at, closer)| at + closer.len()).find(ends_word))
}

fn word_length(text: &str) -> usize {
    let ends_word = |&(at, character): &(usize, char)| {
        matches!(character, '{' | '}' | ';' | '=' | '"' | '\\')
            || is_space(character)
            || is_newline(character)
            || (character == '/' && matches!(text.as_bytes().get(at + 1), Some(b'/' | b'*')))
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0, 0);
    loop {
        match bytes.get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

fn string_length(text: &str, hashes: usize) -> Option<usize> {
    let quotes = if text[hashes..].starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    let mut rest = &text[hashes + quotes.len()..];
    loop {
        let mut characters = rest.chars();
        match characters.next()? {
            '"' if rest.strip_prefix(quotes).is_some_and(|after| after.starts_with(&text[..hashes])) => {
                return Some(text.len() - rest.len() + quotes.len() + hashes);
            }
            '\\' if hashes == 0 && characters.next()?.is_whitespace() => {
                characters = characters.as_str().trim_start().chars()
            }
            character if quotes.len() == 1 && is_newline(character) => return None,
            _ => {}
        }
        rest = characters.as_str();
    }
}
