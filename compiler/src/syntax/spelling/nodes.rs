//! Slips within one node.

use super::{Speller, is_plain_form_certain, number_slip, plain_character};
use crate::diagnostic::Code;
use crate::schema::{self, Keyword, Line, More, PLAIN_TYPES, Takes};
use crate::syntax::tokens::{Kind, Token, is_newline};
use crate::syntax::tree::is_in_a_name;

/// Whether a line that starts with this word has a condition as its first argument.
fn takes_a_condition(word: &str) -> bool {
    schema::forms().any(|form| form.word == word && form.arguments.first() == Some(&Takes::Condition))
}

impl Speller<'_> {
    /// Reports at most one kind of slip in a node, since the rest may only follow from it.
    pub(super) fn node(&mut self, tokens: &[Token]) {
        let before = self.slips.len();
        for check in [
            Self::characters,
            Self::assignments,
            Self::equals_signs,
            Self::types,
            Self::missing_equals,
            Self::unquoted_expression,
            Self::words,
        ] {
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
            if word.text.starts_with(['“', '„', '«', '‘', '”']) {
                let mut inner = word.text.chars();
                let is_closed = inner.next().and(inner.next_back()).is_some_and(|last| "”“»’\"'".contains(last));
                let slip = self.slip(Code::WrongCharacter, word.start, word.end(), "these are curly quotes");
                if !is_closed {
                    slip.help("text goes between plain double quotes");
                    return;
                }
                slip.fix(format!("\"{}\"", inner.as_str().replace('\\', "\\\\").replace('"', "\\\"")));
                continue;
            }
            if word.text.starts_with('\'') && !(word.text.len() > 1 && word.text.ends_with('\'')) {
                let inner = self.text[word.start + 1..]
                    .split(is_newline)
                    .next()
                    .and_then(|line| line.split_once(['’', '\'']))
                    .map(|(inner, _)| inner);
                quoted_until =
                    inner.map_or(word.start + 1, |inner| self.text.ceil_char_boundary(word.start + inner.len() + 2));
                self.slip(Code::WrongCharacter, word.start, quoted_until, "KDL text takes double quotes")
                    .guess(inner.map_or("\"".into(), |inner| format!("\"{inner}\"")));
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
                    .offer(plain, is_plain_form_certain(word.text, at));
                }
            }
        }
    }

    /// `x = 1` and `x += 1`, with or without a `set`.
    fn assignments(&mut self, tokens: &[Token]) {
        let parts = if matches!(tokens[0].text, "set" | "add") { &tokens[1..] } else { tokens };
        let (place, sign, value) = match parts {
            [place, sign, equals, value @ ..]
                if equals.kind == Kind::Equals && matches!(sign.text, "+" | "-" | "*" | "/") =>
            {
                (place.text, sign.text, value)
            }
            [place, equals, value @ ..]
                if equals.kind == Kind::Equals && place.text.len() > 1 && place.text.ends_with(['+', '-']) =>
            {
                (&place.text[..place.text.len() - 1], &place.text[place.text.len() - 1..], value)
            }
            [place, equals, value @ ..] if equals.kind == Kind::Equals && parts.len() == tokens.len() => {
                (place.text, "", value)
            }
            _ => return,
        };
        let Some((first, last)) = value.first().zip(value.last()).filter(|_| !takes_a_condition(tokens[0].text)) else {
            return;
        };
        let value = &self.text[first.start..last.end()];
        let statement = match sign {
            "" => format!("set {place} {value}"),
            "+" => format!("add {place} {value}"),
            "-" if value.parse::<f64>().is_ok_and(|number| number >= 0.0) => format!("add {place} -{value}"),
            _ => format!("set {place} \"{place} {sign} ({})\"", value.trim_matches('"')),
        };
        self.slip(
            Code::Syntax,
            tokens[0].start,
            last.end(),
            format!("a stat is changed with `set` or `add`, not with `{sign}=`"),
        )
        .guess(statement);
    }

    /// Types and members, as other languages write them.
    fn types(&mut self, tokens: &[Token]) {
        let (keyword, rest) = (tokens[0].text, &tokens[1..]);
        let end = rest
            .iter()
            .position(|token| token.kind == Kind::Equals)
            .map_or(rest.len(), |equals| equals.saturating_sub(1));
        let (head, form) = (&rest[..end], Keyword::called(keyword).map(Keyword::form));
        let is_typed = form.is_some_and(|form| form.is_typed);
        if keyword == "enum" {
            if let Some(odd) = head.iter().skip(1).find(|token| {
                token.kind == Kind::Word
                    && token.text.starts_with(|first: char| first.is_ascii_digit() || "[(".contains(first))
            }) {
                self.slip(
                    Code::Syntax,
                    odd.start,
                    tokens[tokens.len() - 1].end(),
                    "an enum's members are names, with spaces between them",
                )
                .help("as in `enum rank novice adept master`");
            }
            return;
        }
        let is_odd = |(index, token): &(usize, &Token)| match token.kind {
            Kind::Annotation => {
                head.get(index + 1).is_none_or(|name| name.kind == Kind::Annotation)
                    || token.text.trim_matches(['(', ')', ' ']).contains(' ')
            }
            // A def's expression comes last.
            Kind::Word if matches!(keyword, "def" | "view" | "const") && *index > 1 => false,
            Kind::Word => {
                token.text.contains(['(', ')'])
                    || (is_typed && *index == 0 && head.len() > 1 && PLAIN_TYPES.contains(&token.text))
            }
            _ => false,
        };
        if let Some((index, odd)) = head
            .iter()
            .enumerate()
            .find(is_odd)
            .filter(|_| is_typed || form.is_some_and(|form| form.more == More::Parameters))
        {
            let name = head
                .get(index + 1)
                .filter(|_| PLAIN_TYPES.contains(&odd.text.trim_matches(['(', ')'])) && odd.kind == Kind::Word);
            let slip =
                self.slip(Code::Syntax, odd.start, name.unwrap_or(odd).end(), "a typed name is written `(type)name`");
            match name {
                Some(name) => slip.fix(format!("({}){}", odd.text.trim_matches(['(', ')']), name.text)),
                None => slip.help(if is_typed {
                    format!("as in `{keyword} (int)gold`")
                } else {
                    format!("as in `{keyword} give (actor)to (int)amount`")
                }),
            };
        }
    }

    fn missing_equals(&mut self, tokens: &[Token]) {
        // Only on these lines is a bare `min` or `when` sure to be no name or cell.
        let form = Keyword::called(tokens[0].text).map(Keyword::form).or(Line::called(tokens[0].text).map(Line::form));
        let form = form.filter(|form| form.property("when").or(form.property("min")).is_some());
        let is_inside_text = tokens
            .array_windows()
            .any(|[text, next]| text.kind == Kind::Quoted && next.kind == Kind::Word && text.end() == next.start);
        let last_bracket = tokens.iter().rposition(|token| token.kind == Kind::Word && token.text.contains([')', ']']));
        for (index, &[before, name, value]) in tokens.array_windows().enumerate() {
            let is_tight = value.kind == Kind::Quoted
                && name.end() == value.start
                && name.text.chars().all(|character| character.is_alphanumeric() || character == '-');
            let is_in_expression = before.text.contains(['(', '[']) || last_bracket >= Some(index + 2);
            let is_known = index > 0
                && !is_in_expression
                && form.is_some_and(|form| form.property(name.text).is_some())
                && matches!(value.kind, Kind::Word | Kind::Quoted);
            if name.kind == Kind::Word
                && !is_inside_text
                && !matches!(before.kind, Kind::Equals | Kind::Annotation | Kind::Quoted)
                && (is_tight || is_known)
            {
                self.slip(
                    Code::Syntax,
                    name.start,
                    value.start,
                    format!("`{}` takes an `=` before its value", name.text),
                )
                .guess(format!("{}=", name.text));
                return;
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
                // `add hp = 5` may mean `set`.
                .offer(if is_spaced { "" } else { " " }, tokens[0].text != "add");
        }
    }

    /// An expression that needs quotes runs from its argument's start to the next property or the end of the node.
    fn unquoted_expression(&mut self, tokens: &[Token]) {
        let is_operator = |word: &str| {
            matches!(word, "+" | "-" | "*" | "/" | "%" | "<" | ">" | "??" | "&&" | "||" | "!")
                || word.ends_with(['<', '>', '!'])
        };
        let takes_condition = takes_a_condition(tokens[0].text);
        let is_property = |index: usize| {
            let is_equals = |index: usize| tokens.get(index).is_some_and(|token| token.kind == Kind::Equals);
            let is_name =
                tokens[index].text.chars().all(|character| is_in_a_name(character) || "\":".contains(character));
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
                        || (starts_as_number && (token.text.contains(['*', '<', '>']) || token.text.contains("..")))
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
                Kind::Annotation => takes_condition && token.text != "(text)",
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

        // The last word of a `case` is its value.
        let last =
            if tokens[0].text == "case" && evidence + 2 < tokens.len() { last.min(tokens.len() - 2) } else { last };
        let (start, end) = (tokens[first].start, tokens[last.max(first)].end());
        let quoted = format!("\"{}\"", self.text[start..end].replace('"', "'"));
        let is_certain = !self.text[start..end].contains(['"', '\\'])
            && self.text[start..end].matches(['(', '[']).count() == self.text[start..end].matches([')', ']']).count()
            && (runs_on || !is_operation);
        if first == 2 && matches!((tokens[0].text, tokens[first].text), ("set", "+" | "-" | "*" | "/")) {
            let whole = format!("\"{} {}", tokens[1].text.trim_matches('"'), &quoted[1..]);
            self.slip(Code::NeedsQuotes, start, end, "`set` takes the whole new value; `add` changes one by an amount")
                .guess(whole);
            return;
        }
        self.slip(Code::NeedsQuotes, start, end, "this expression needs quotes").offer(quoted, is_certain);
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
            let may_be_decimal = commas.iter().any(|word| {
                word.text
                    .as_bytes()
                    .array_windows()
                    .any(|&[a, b, c]| a.is_ascii_digit() && b == b',' && c.is_ascii_digit())
            });
            let can_fix = !is_list_of_keys && !between.contains('"');
            let slip = self.slip(Code::Syntax, start, end, "no commas here");
            slip.help(if is_list_of_keys {
                "several keys go in quotes: `by=\"actor, topic\"`"
            } else {
                "separate them with spaces"
            });
            if let Some(spaced) = spaced.filter(|_| can_fix) {
                slip.offer(if is_tight { spaced + " " } else { spaced }, !may_be_decimal);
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
                    let Some((message, spelling)) = number_slip(word.text) else {
                        self.odd_number(word);
                        continue;
                    };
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

    /// A word that starts with a digit must be a number that KDL can hold.
    fn odd_number(&mut self, word: &Token) {
        let (plain, start, end) = (word.text.trim_end_matches(',').replace('_', ""), word.start, word.end());
        let digits = plain.trim_start_matches(['+', '-']);
        let unit = digits.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
        if !word.text.trim_start_matches(['+', '-']).starts_with(|first: char| first.is_ascii_digit())
            || ["0x", "0o", "0b"].iter().any(|radix| digits.starts_with(radix))
        {
            return;
        }
        if unit.is_empty() && !digits.contains('.') && plain.parse::<i128>().is_err() {
            self.slip(
                Code::BadNumber,
                start,
                end,
                "this is too large for an `int`, and a `number` this long needs a point",
            )
            .help("where a `number` goes, end it in `.0`");
        } else if plain.parse::<f64>().is_err() && !unit.is_empty() && unit.chars().all(char::is_alphabetic) {
            self.slip(Code::BadNumber, start, end, "a number takes no unit, and a name cannot start with a digit")
                .help("time is counted in ticks, and text goes in double quotes");
        }
    }
}
