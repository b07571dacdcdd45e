//! Lines, barks, and the texts that can be translated.

use tagalong_abi::style::Style;

use super::{Expr, ExprKind, Signature, Variable, VariableId};
use crate::model::{EnumId, Named, OutcomeId, TaskId};
use crate::source::Span;
use crate::syntax::sheets::Request;
use crate::texts::Gap;

#[derive(Debug)]
pub struct Line {
    /// Its doc is the line's note.
    pub id: Named,
    /// A hash by which saves know that it has had its turn.
    pub identity: u32,
    pub text: Expr,
    pub wording: String,
    /// For each parameter that it names: that the two are equal.
    pub criteria: Vec<Expr>,
    pub when: Option<Expr>,
    /// For a bark, how many conditions it has.
    pub priority: i64,
    pub cooldown: i64,
    pub is_once: bool,
    pub reply: Option<Reply>,
    pub span: Span,
    pub gap: Option<Gap>,
}

#[derive(Debug)]
pub struct Reply {
    /// The position of the line that it answers.
    pub to: usize,
    /// An `actor?`.
    pub speaker: Expr,
    pub after: i64,
}

#[derive(Debug)]
pub struct Barks {
    pub named: Named,
    /// `self` comes first.
    pub params: Signature,
    /// Who said the first line, for replies.
    pub opener: Variable,
    pub outcome: OutcomeId,
    pub ids: EnumId,
    pub reply: TaskId,
    pub cooldown: i64,
    pub lines: Vec<Line>,
}

impl Line {
    /// Its criteria, and then each `and` part of its `when=`.
    pub fn conditions(&self) -> Vec<&Expr> {
        fn add<'e>(test: &'e Expr, into: &mut Vec<&'e Expr>) {
            match &test.kind {
                ExprKind::And(parts) => parts.iter().for_each(|part| add(part, into)),
                _ => into.push(test),
            }
        }
        let mut conditions = self.criteria.iter().collect();
        self.when.iter().for_each(|when| add(when, &mut conditions));
        conditions
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let speaker = self.reply.as_ref().map(|reply| &reply.speaker);
        self.criteria.iter().chain(&self.when).chain([&self.text]).chain(speaker)
    }
}

/// A text as it is written. Whether a player can see it is found out later.
#[derive(Debug, Default)]
pub struct Message {
    pub pieces: Vec<Piece>,
    /// Its holes come first, in order.
    pub placeholders: Vec<Placeholder>,
    /// The declaration that it stands in, with its keyword: `def.farewell`.
    pub owner: Named,
    pub span: Span,
}

#[derive(Debug)]
pub enum Piece {
    Words(String),
    /// The position of its placeholder.
    Hole(usize, Option<Style>),
}

#[derive(Debug)]
pub struct Placeholder {
    pub name: String,
    pub value: Expr,
    /// How the rules write it.
    pub written: String,
    /// For one that the source does not use: the variable that it is read from, which may be `none`.
    pub root: Option<VariableId>,
}

#[derive(Debug)]
pub struct Language {
    pub named: Named,
    pub files: Vec<Request>,
}

impl Expr {
    /// Whether it only reads, so that it can be worked out again, or early, and cannot fail.
    pub fn is_path(&self) -> bool {
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => true,
            ExprKind::Field(inner, _) | ExprKind::Convert(inner) => inner.is_path(),
            ExprKind::Read(place) => place.operands().all(Self::is_path),
            _ => false,
        }
    }

    /// The position of the message that this is.
    pub fn message(&self) -> Option<usize> {
        match &self.kind {
            ExprKind::Message(message, _) | ExprKind::Constant(crate::model::Constant::Message(_, message)) => {
                Some(*message)
            }
            _ => None,
        }
    }
}
