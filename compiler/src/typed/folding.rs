//! Works out operations on constants as the tree is built. One that would fail is left to fail when it runs.

use tagalong_abi::decimal;

use super::{Expr, ExprKind, SetKind};
use crate::limits;
use crate::model::{Arithmetic, Constant, Type};
use crate::schema::Function;
use crate::source::Span;

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        match result(&kind) {
            Some(constant) => Self::of(constant, ty, span),
            None => Self { kind, ty, span },
        }
    }
}

fn result(kind: &ExprKind) -> Option<Constant> {
    match kind {
        ExprKind::Items(items) => {
            items.iter().map(|item| item.constant().cloned()).collect::<Option<_>>().map(Constant::Items)
        }
        ExprKind::Field(record, index) => record.constant()?.item(*index),
        ExprKind::Text(parts) if parts.iter().all(|part| part.message().is_none()) => joined(parts),
        ExprKind::Shown(value) if value.ty == Type::Int => {
            Some(Constant::Text((value.constant_number()? as i64).to_string().into()))
        }
        ExprKind::Not(operand) => Some(Constant::flag(!operand.constant()?.is_true())),
        ExprKind::Negate(operand) => match *operand.constant()? {
            Constant::Int(int) => Some(Constant::Int(-int)),
            Constant::Number(number) => Constant::checked_number(-number),
            _ => None,
        },
        ExprKind::If(parts) => {
            let [condition, then, otherwise] = parts.each_ref().map(Expr::constant);
            let (then, otherwise) = (then?, otherwise?);
            Some(if condition?.is_true() { then } else { otherwise }.clone())
        }
        ExprKind::Compare(comparison, sides) => sides[0].constant()?.compare(*comparison, sides[1].constant()?),
        ExprKind::Arithmetic(operation, sides) => sides[0].constant()?.arithmetic(*operation, sides[1].constant()?),
        ExprKind::Size(set) => match &set.kind {
            SetKind::List(list) => list.constant()?.length(),
            SetKind::Range(first, last) => {
                let gap = last.constant()?.arithmetic(Arithmetic::Subtract, first.constant()?)?;
                gap.arithmetic(Arithmetic::Add, &Constant::Int(1))?.arithmetic(Arithmetic::Max, &Constant::Int(0))
            }
            SetKind::Tag(_) | SetKind::Everyone | SetKind::Keys(..) => None,
        },
        ExprKind::Builtin(function, arguments) => {
            called(*function, &arguments.iter().map(Expr::constant).collect::<Option<Vec<_>>>()?)
        }
        _ => None,
    }
}

pub fn joined(parts: &[Expr]) -> Option<Constant> {
    let mut whole = String::new();
    for part in parts {
        let (Constant::Text(text) | Constant::Message(text, _)) = part.constant()? else { return None };
        if whole.len() + text.len() > limits::EXPRESSION_BYTES {
            return None;
        }
        whole.push_str(text);
    }
    Some(Constant::Text(whole.into()))
}

fn called(function: Function, arguments: &[&Constant]) -> Option<Constant> {
    let (&first, others) = arguments.split_first()?;
    let extreme = |operation| others.iter().try_fold(first.clone(), |so_far, next| so_far.arithmetic(operation, next));
    let rounded = |number: f64| Constant::checked_int(Some(number as i64));
    match function {
        Function::Min => extreme(Arithmetic::Min),
        Function::Max => extreme(Arithmetic::Max),
        Function::Clamp => first.arithmetic(Arithmetic::Max, others[0])?.arithmetic(Arithmetic::Min, others[1]),
        Function::Abs => match *first {
            Constant::Int(int) => Some(Constant::Int(int.abs())),
            _ => Some(Constant::Number(first.number()?.abs())),
        },
        Function::Floor => rounded(first.number()?.floor()),
        Function::Ceil => rounded(first.number()?.ceil()),
        Function::Round => rounded(first.number()?.round()),
        Function::Whole => Constant::checked_number(first.number()?.trunc()),
        Function::Sqrt => Constant::checked_number(decimal::tidy_product(first.number()?.sqrt())),
        Function::Pow => {
            Constant::checked_number(decimal::tidy_product(libm::pow(first.number()?, others[0].number()?)))
        }
        Function::Length
        | Function::Contains
        | Function::Handle
        | Function::Chance
        | Function::Random
        | Function::Unlocked
        | Function::Happened
        | Function::Hint
        | Function::Progress
        | Function::Stacks
        | Function::TimeLeft
        | Function::Parts
        | Function::Now => None,
    }
}
