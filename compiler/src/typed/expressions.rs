//! Typed expressions, sets and loops.

use tagalong_abi::style::Style;

use super::{Asked, FormulaId, Stacks, StateId};
use crate::model::{Arithmetic, Comparison, Constant, Type};
use crate::schema::{Aggregate, Function};
use crate::source::Span;

/// A parameter, a `let` or a loop's item. Each in a pack has its own, and its value never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VariableId(pub usize);

#[derive(Clone, Debug)]
pub struct Variable {
    pub id: VariableId,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Whatever can be worked out while compiling is. A mistake leaves one of the type `Unknown`.
    Constant(Constant),
    /// Where a test has shown that it is not `none`, its type has lost its `?`.
    Variable(VariableId),
    Read(Box<Place>),
    Field(Box<Expr>, usize),
    /// `owner?.rest`, where `rest` reads the owner through the variable.
    Maybe(Box<[Expr; 2]>, Variable),
    /// A list's items, or a record's fields.
    Items(Vec<Expr>),
    /// Parts that are all text, joined.
    Text(Vec<Expr>),
    /// The same, where it is the message at this position among the pack's.
    Message(usize, Vec<Expr>),
    /// A number, flag, member or actor as text.
    Shown(Box<Expr>),
    /// A `number` as text, in a style.
    Styled(Box<Expr>, Style),
    /// The same value as this expression's type, which it fits, or which a test against `none` has shown it to have.
    Convert(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<[Expr; 3]>),
    /// Both sides have one type.
    Compare(Comparison, Box<[Expr; 2]>),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    /// `a ?? b`.
    Fallback(Box<[Expr; 2]>),
    /// Actor and tag.
    Has(Box<[Expr; 2]>),
    Stacks(Asked, Box<Stacks>),
    /// `x in (a, b)` or `x in 1..5`: a value, and a test that reads it through the variable.
    Tested(Box<[Expr; 2]>, Variable),
    /// `x in SET`, for a set that must be searched.
    Member(Box<Expr>, Box<Set>),
    /// `count(SET)`.
    Size(Box<Set>),
    Summary(Box<Summary>),
    Builtin(Function, Vec<Expr>),
    Call(FormulaId, Vec<Expr>),
    /// The built-in list `unlocks`.
    Unlocks,
}

/// One cell of a stat or fact.
#[derive(Clone, Debug)]
pub struct Place {
    pub state: StateId,
    /// `None` for a fact.
    pub owner: Option<Expr>,
    pub keys: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Set {
    pub kind: SetKind,
    pub item: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SetKind {
    Tag(Expr),
    Everyone,
    List(Expr),
    /// Ints or enum members, both ends included.
    Range(Expr, Expr),
    /// The first keys that have an entry, of a fact or of one actor's stat.
    Keys(StateId, Option<Expr>),
}

/// `ITEM in SET where FILTER by ORDER first N`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub item: Variable,
    pub set: Set,
    pub filter: Option<Expr>,
    pub order: Option<Expr>,
    pub first: Option<Expr>,
}

/// `sum(VALUE for ...)` and its kin.
#[derive(Clone, Debug)]
pub struct Summary {
    pub aggregate: Aggregate,
    pub over: Loop,
    pub value: Expr,
    pub weight: Option<Expr>,
    pub separator: Option<Expr>,
}

impl Variable {
    pub fn read(&self, span: Span) -> Expr {
        Expr { kind: ExprKind::Variable(self.id), ty: self.ty.clone(), span }
    }
}

impl Set {
    pub fn of_tag(tag: Expr) -> Self {
        Self { span: tag.span, item: Type::Actor, kind: SetKind::Tag(tag) }
    }
}

impl Place {
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        self.owner.iter().chain(&self.keys)
    }
}

impl Expr {
    pub fn of(constant: Constant, ty: Type, span: Span) -> Self {
        Self { kind: ExprKind::Constant(constant), ty, span }
    }

    /// Stands for something that is already reported.
    pub fn error(span: Span) -> Self {
        Self::of(Constant::None, Type::Unknown, span)
    }

    pub fn none(ty: Type, span: Span) -> Self {
        Self::of(Constant::None, ty.optional(), span)
    }

    pub fn bool(flag: bool, span: Span) -> Self {
        Self::of(Constant::flag(flag), Type::Bool, span)
    }

    pub fn int(int: i64, span: Span) -> Self {
        Self::of(Constant::Int(int), Type::Int, span)
    }

    pub fn number(number: f64, span: Span) -> Self {
        Self::of(Constant::Number(number), Type::Number, span)
    }

    pub fn text(text: &str, span: Span) -> Self {
        Self::of(Constant::Text(text.into()), Type::Text, span)
    }

    pub fn member(index: usize, ty: Type, span: Span) -> Self {
        Self::of(Constant::Int(index as i64), ty, span)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.ty == Type::Unknown
    }

    pub fn constant(&self) -> Option<&Constant> {
        if let ExprKind::Constant(constant) = &self.kind { Some(constant) } else { None }
    }

    pub fn constant_number(&self) -> Option<f64> {
        self.constant()?.number()
    }

    /// The position of the member or actor that this is.
    pub fn index(&self) -> Option<usize> {
        self.constant()?.index()
    }

    /// What has been reached and the goal, if this compares an amount with one. `deaths <= 3` is a limit, not a goal.
    pub fn as_goal(&self) -> Option<[&Expr; 2]> {
        let ExprKind::Compare(comparison, sides) = &self.kind else { return None };
        let [left, right] = &**sides;
        let is_a_limit = right.constant().is_some() && left.constant().is_none();
        match comparison {
            Comparison::AtLeast if left.ty.is_numeric() => Some([left, right]),
            Comparison::AtMost if left.ty.is_numeric() && !is_a_limit => Some([right, left]),
            _ => None,
        }
    }

    /// The variable that this is, with or without a `?`.
    pub fn variable(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Variable(id) => Some(*id),
            ExprKind::Convert(inner) if inner.ty.present() == self.ty.present() => inner.variable(),
            _ => None,
        }
    }
}
