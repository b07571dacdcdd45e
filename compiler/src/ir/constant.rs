//! Values known while compiling.

use std::sync::Arc;

use tagalong_abi::decimal;
use tagalong_abi::limits::INT;

use super::{Arithmetic, Builtin, Comparison, Expr, ExprKind, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    None,
    /// Also a `bool`, or an enum member's position.
    Int(i64),
    Number(f64),
    Text(Arc<str>),
    Actor(usize),
    /// A list's items or a record's fields.
    Items(Arc<[Constant]>),
}

impl Constant {
    /// What a stat of this type starts as, unless it must be given a default.
    pub fn zero(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Bool | Type::Int => Self::Int(0),
            Type::Number => Self::Number(0.0),
            Type::Text => Self::Text("".into()),
            Type::List(_) => Self::Items([].into()),
            Type::Optional(_) | Type::Unknown | Type::Nothing => Self::None,
            Type::Actor | Type::Enum(_) | Type::Record(_) => return None,
        })
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn index(&self) -> Option<usize> {
        match *self {
            Self::Int(index) => usize::try_from(index).ok(),
            Self::Actor(index) => Some(index),
            _ => None,
        }
    }

    /// How many plain values it holds, counting no further than `most`.
    pub fn size(&self, most: usize) -> usize {
        let Self::Items(items) = self else { return 1 };
        items.iter().fold(1, |size, item| if size > most { size } else { size + item.size(most - size) })
    }

    pub fn names_an_actor(&self) -> bool {
        matches!(self, Self::Actor(_)) || matches!(self, Self::Items(items) if items.iter().any(Self::names_an_actor))
    }

    fn checked_int(int: Option<i64>) -> Option<Self> {
        int.filter(|int| int.unsigned_abs() <= INT as u64).map(Self::Int)
    }

    fn checked_number(number: f64) -> Option<Self> {
        number.is_finite().then_some(Self::Number(number + 0.0))
    }
}

impl Expr {
    pub fn constant(&self) -> Option<&Constant> {
        if let ExprKind::Constant(constant) = &self.kind { Some(constant) } else { None }
    }

    /// Replaces an operation on constants with its result. One that would fail is left to fail when it runs.
    pub fn folded(self) -> Self {
        match self.result() {
            Some(constant) => Self { kind: ExprKind::Constant(constant), ..self },
            None => self,
        }
    }

    fn result(&self) -> Option<Constant> {
        use Constant::{Int, Items, Number, Text};
        match &self.kind {
            ExprKind::Make(items) => {
                items.iter().map(|item| item.constant().cloned()).collect::<Option<_>>().map(Items)
            }
            ExprKind::Field(record, index) => match record.constant()? {
                Items(fields) => fields.get(*index).cloned(),
                _ => None,
            },
            ExprKind::Not(operand) => Some(Int((*operand.constant()? == Int(0)).into())),
            ExprKind::If(parts) if parts.iter().all(|part| part.constant().is_some()) => {
                parts[if *parts[0].constant()? == Int(0) { 2 } else { 1 }].constant().cloned()
            }
            ExprKind::Compare(comparison, operands) => {
                let ordering = operands[0].constant()?.number()?.partial_cmp(&operands[1].constant()?.number()?)?;
                Some(Int(i64::from(match comparison {
                    Comparison::Equal => ordering.is_eq(),
                    Comparison::Unequal => ordering.is_ne(),
                    Comparison::Below => ordering.is_lt(),
                    Comparison::AtMost => ordering.is_le(),
                    Comparison::Above => ordering.is_gt(),
                    Comparison::AtLeast => ordering.is_ge(),
                })))
            }
            ExprKind::Arithmetic(operation, operands) => match (operands[0].constant()?, operands[1].constant()?) {
                (&Int(a), &Int(b)) => Constant::checked_int(match operation {
                    Arithmetic::Add => a.checked_add(b),
                    Arithmetic::Subtract => a.checked_sub(b),
                    Arithmetic::Multiply => a.checked_mul(b),
                    Arithmetic::Remainder => a.checked_rem(b).map(|remainder| (remainder + b) % b),
                    Arithmetic::Min => Some(a.min(b)),
                    Arithmetic::Max => Some(a.max(b)),
                    Arithmetic::Divide => None,
                }),
                (&Number(a), &Number(b)) => Constant::checked_number(match operation {
                    Arithmetic::Add => decimal::sum(a, b),
                    Arithmetic::Subtract => decimal::sum(a, -b),
                    Arithmetic::Multiply => decimal::tidy_product(a * b),
                    Arithmetic::Divide => decimal::tidy_product(a / b),
                    Arithmetic::Remainder => decimal::remainder(a, b, a % b),
                    Arithmetic::Min => a.min(b),
                    Arithmetic::Max => a.max(b),
                }),
                _ => None,
            },
            ExprKind::Builtin(builtin, operands) => match (builtin, operands.first()?.constant()?) {
                (Builtin::Widen, &Int(int)) => Some(Number(int as f64)),
                (Builtin::Retype, constant) => Some(constant.clone()),
                (Builtin::Negate, &Int(int)) => Some(Int(-int)),
                (Builtin::Negate, &Number(number)) => Constant::checked_number(-number),
                (Builtin::Abs, &Int(int)) => Some(Int(int.abs())),
                (Builtin::Abs, &Number(number)) => Some(Number(number.abs())),
                (Builtin::Floor, &Number(number)) => Constant::checked_int(Some(number.floor() as i64)),
                (Builtin::Ceil, &Number(number)) => Constant::checked_int(Some(number.ceil() as i64)),
                (Builtin::Round, &Number(number)) => Constant::checked_int(Some(number.round() as i64)),
                (Builtin::Whole, &Number(number)) => Constant::checked_number(number.trunc()),
                (Builtin::Sqrt, &Number(number)) => Constant::checked_number(decimal::tidy_product(number.sqrt())),
                (Builtin::Pow, &Number(base)) => {
                    Constant::checked_number(decimal::tidy_product(libm::pow(base, operands[1].constant()?.number()?)))
                }
                (Builtin::Length, Items(items)) => Some(Int(items.len() as i64)),
                (Builtin::Show, &Int(int)) if operands[0].ty == Type::Int => Some(Text(int.to_string().into())),
                (Builtin::Join, Items(parts)) => {
                    let text = |constant: &Constant| if let Text(text) = constant { Some(text.clone()) } else { None };
                    let (parts, separator) =
                        (parts.iter().map(text).collect::<Option<Vec<_>>>()?, text(operands[1].constant()?)?);
                    let bytes: usize = parts.iter().map(|part| part.len() + separator.len()).sum();
                    (bytes <= crate::limits::EXPRESSION_BYTES).then(|| Text(parts.join(&separator).into()))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
