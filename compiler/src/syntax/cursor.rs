//! Where a place in a file stands in the grammar, for editors. It reads only what comes before, however broken.

use super::recovery::starts_a_declaration;
use super::tokens::{Kind, Token, tokenize};
use crate::schema::{self, Block, Form, Keyword, Prefix, Takes};

pub struct Cursor<'a> {
    /// The lines whose blocks are open, outermost first.
    pub parents: Vec<OpenLine<'a>>,
    pub line: OpenLine<'a>,
    pub spot: Spot<'a>,
    pub is_quoted: bool,
}

/// As much of a line as has been typed.
#[derive(Default)]
pub struct OpenLine<'a> {
    /// It starts with `extend` or `override`, which is not among its words.
    pub edit: Option<Prefix>,
    /// Its first word, and then its arguments.
    pub words: Vec<&'a str>,
    pub properties: Vec<&'a str>,
    pub form: Option<Form>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot<'a> {
    Comment,
    FirstWord,
    /// Inside the brackets before a name.
    Type,
    /// At this argument, or at a property's name.
    Argument(usize),
    /// After the `=` of this property.
    Value(&'a str),
}

impl<'a> Cursor<'a> {
    /// `before` is the file up to the start of the word at the cursor.
    pub fn after(before: &'a str) -> Self {
        let tokens = tokenize(before);
        let is_unfinished = |last: &&Token| {
            last.end() == before.len() && matches!(last.kind, Kind::Word | Kind::Unclosed | Kind::LineComment)
        };
        let unfinished = tokens.last().filter(is_unfinished);
        let mut cursor =
            Self { parents: Vec::new(), line: OpenLine::default(), spot: Spot::FirstWord, is_quoted: false };
        for index in 0..tokens.len() - usize::from(unfinished.is_some()) {
            // A block that lost its `}` ends where the next declaration starts.
            if starts_a_declaration(&tokens, index, true) {
                cursor.parents.clear();
            }
            cursor.take(&tokens[index], index > 0 && tokens[index - 1].kind == Kind::Continuation);
        }
        match unfinished {
            Some(token) if token.text.starts_with('/') => cursor.spot = Spot::Comment,
            Some(token) if token.text == "(" => cursor.spot = Spot::Type,
            Some(token) => cursor.is_quoted = token.kind == Kind::Unclosed,
            None if cursor.spot == Spot::FirstWord && before.ends_with('\n') => cursor.parents.clear(),
            None => {}
        }
        cursor
    }

    fn take(&mut self, token: &Token<'a>, is_continued: bool) {
        match (token.kind, self.spot) {
            (Kind::Newline, _) if is_continued => return,
            (Kind::Newline | Kind::Semicolon, _) => self.line = OpenLine::default(),
            (Kind::Open, _) => self.parents.push(std::mem::take(&mut self.line)),
            (Kind::Close, _) => {
                self.parents.pop();
                self.line = OpenLine::default();
            }
            (Kind::Equals, Spot::Argument(1..)) if let Some(name) = self.line.words.pop() => {
                self.line.properties.push(name);
                self.spot = Spot::Value(name);
                return;
            }
            (Kind::Word | Kind::Quoted | Kind::Unclosed, Spot::Value(_)) => {}
            (Kind::Word, Spot::FirstWord) => match Prefix::called(token.text).filter(|_| self.parents.is_empty()) {
                Some(edit @ (Prefix::Extend | Prefix::Override)) => self.line.edit = Some(edit),
                Some(Prefix::Private) => {}
                Some(Prefix::Use | Prefix::Library) | None => {
                    (self.line.form, self.line.words) = (self.form_of(token.text), vec![token.text])
                }
            },
            (Kind::Word | Kind::Quoted | Kind::Unclosed, _) => self.line.words.push(token.text),
            _ => return,
        }
        self.spot = self.line.words.len().checked_sub(1).map_or(Spot::FirstWord, Spot::Argument);
    }

    /// Whether it is between quotes that hold no expression, and outside any `{hole}` there.
    pub fn is_in_plain_text(&self, before: &str) -> bool {
        let takes = self.line.form.and_then(|form| match self.spot {
            Spot::Argument(position) => {
                form.arguments.get(position).copied().or((form.word == Prefix::Use.word()).then_some(Takes::Text))
            }
            Spot::Value(name) => form.property(name).map(|property| property.takes),
            Spot::Comment | Spot::FirstWord | Spot::Type => None,
        });
        let is_text = takes == Some(Takes::Text)
            || before.rsplit('"').next().is_some_and(|inside| inside.matches('\'').count() % 2 == 1);
        self.is_quoted && is_text && before.rfind('{') <= before.rfind(['}', '"'])
    }

    /// What the innermost open block holds, or `None` at the top of the file.
    pub fn block(&self) -> Option<Block> {
        let (parent, others) = self.parents.split_last()?;
        let block = parent.form.map_or(Block::None, |form| form.block);
        // In a playstyle's move, an `if` or an `each` holds more of the same.
        let is_in_a_move = others.iter().any(|line| line.form.is_some_and(|form| form.block == Block::HostCalls));
        Some(if is_in_a_move && block != Block::None { Block::HostCalls } else { block })
    }

    /// The lines that can start here.
    pub fn forms(&self) -> Vec<&'static Form> {
        let prefixes = Prefix::ALL.iter().filter(|_| self.line.edit.is_none()).map(|prefix| prefix.form());
        self.block()
            .map_or_else(|| Keyword::ALL.iter().map(|keyword| keyword.form()).chain(prefixes).collect(), Block::forms)
    }

    fn form_of(&self, word: &str) -> Option<Form> {
        match (self.forms().into_iter().find(|form| form.word == word), self.block()) {
            (Some(form), _) if self.line.edit == Some(Prefix::Extend) => form.extension_form(),
            (Some(form), _) => Some(*form),
            (None, Some(Block::Modifiers(_))) => Some(schema::MODIFIER),
            (None, Some(Block::Rows)) => Some(schema::TABLE_ROW),
            (None, _) => None,
        }
    }
}
