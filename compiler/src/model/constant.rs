//! Values known while compiling. An operation that would fail gives `None`, and is left to fail when it runs.

use std::sync::Arc;

use tagalong_abi::decimal;
use tagalong_abi::limits::INT;

use super::{Arithmetic, Comparison, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    None,
    /// Also a `bool`, or an enum member's position.
    Int(i64),
    Number(f64),
    Text(Arc<str>),
    /// Text that a translator may be given, with its number among the pack's messages.
    Message(Arc<str>, usize),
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

    pub fn flag(flag: bool) -> Self {
        Self::Int(flag.into())
    }

    pub fn is_true(&self) -> bool {
        *self != Self::Int(0)
    }

    pub fn item(&self, index: usize) -> Option<Self> {
        if let Self::Items(items) = self { items.get(index).cloned() } else { None }
    }

    pub fn length(&self) -> Option<Self> {
        if let Self::Items(items) = self { Some(Self::Int(items.len() as i64)) } else { None }
    }

    pub fn checked_int(int: Option<i64>) -> Option<Self> {
        int.filter(|int| int.unsigned_abs() <= INT as u64).map(Self::Int)
    }

    pub fn checked_number(number: f64) -> Option<Self> {
        number.is_finite().then_some(Self::Number(number + 0.0))
    }

    pub fn compare(&self, comparison: Comparison, other: &Self) -> Option<Self> {
        let ordering = self.number()?.partial_cmp(&other.number()?)?;
        Some(Self::flag(match comparison {
            Comparison::Equal => ordering.is_eq(),
            Comparison::Unequal => ordering.is_ne(),
            Comparison::Below => ordering.is_lt(),
            Comparison::AtMost => ordering.is_le(),
            Comparison::Above => ordering.is_gt(),
            Comparison::AtLeast => ordering.is_ge(),
        }))
    }

    pub fn arithmetic(&self, operation: Arithmetic, other: &Self) -> Option<Self> {
        match (self, other) {
            (&Self::Int(a), &Self::Int(b)) => Self::checked_int(match operation {
                Arithmetic::Add => a.checked_add(b),
                Arithmetic::Subtract => a.checked_sub(b),
                Arithmetic::Multiply => a.checked_mul(b),
                Arithmetic::Remainder => a.checked_rem(b).map(|remainder| (remainder + b) % b),
                Arithmetic::Min => Some(a.min(b)),
                Arithmetic::Max => Some(a.max(b)),
                Arithmetic::Divide => None,
            }),
            (&Self::Number(a), &Self::Number(b)) => Self::checked_number(match operation {
                Arithmetic::Add => decimal::sum(a, b),
                Arithmetic::Subtract => decimal::sum(a, -b),
                Arithmetic::Multiply => decimal::tidy_product(a * b),
                Arithmetic::Divide => decimal::tidy_product(a / b),
                Arithmetic::Remainder => decimal::remainder(a, b, a % b),
                Arithmetic::Min => a.min(b),
                Arithmetic::Max => a.max(b),
            }),
            _ => None,
        }
    }
}
