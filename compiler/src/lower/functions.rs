//! The built-in functions.

use super::Lowerer;
use crate::ir::{Builtin, Expr, SlotId};
use crate::model::{Arithmetic, Type};
use crate::schema::Function;
use crate::source::Span;
use crate::typed;

impl Lowerer<'_> {
    pub(super) fn function(&mut self, function: Function, arguments: &[typed::Expr], ty: Type, span: Span) -> Expr {
        let mut values = self.exprs(arguments);
        let builtin = match function {
            Function::Min => return balanced(Arithmetic::Min, values),
            Function::Max => return balanced(Arithmetic::Max, values),
            Function::Clamp => {
                let (max, min) = (values.pop(), values.pop());
                return values.remove(0).clamped(min, max);
            }
            Function::Chance => return self.rolled(Builtin::Chance, values, ty, span),
            Function::Random => return self.rolled(Builtin::Random, values, ty, span),
            Function::Unlocked => return self.is_earned(values.remove(0)),
            Function::Happened => {
                return self
                    .happened_flag(values.remove(0))
                    .map_or(Expr::bool(false, span), |flag| self.read(flag, span));
            }
            Function::Hint => return self.hint(values.remove(0)),
            Function::Progress => return self.progress(values.remove(0)),
            Function::Stacks | Function::TimeLeft | Function::Parts => {
                unreachable!("typing makes other expressions of these")
            }
            Function::Abs => Builtin::Abs,
            Function::Floor => Builtin::Floor,
            Function::Ceil => Builtin::Ceil,
            Function::Round => Builtin::Round,
            Function::Whole => Builtin::Whole,
            Function::Sqrt => Builtin::Sqrt,
            Function::Pow => Builtin::Pow,
            Function::Length => Builtin::Characters,
            Function::Contains => Builtin::Contains,
            Function::Handle => Builtin::Handle,
            Function::Now => Builtin::Now,
        };
        Expr::builtin(builtin, values, ty, span)
    }

    pub(super) fn rolled(&mut self, roll: fn(SlotId) -> Builtin, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let (counter, roller) = self.counter();
        Expr::builtin(roll(counter), roller.into_iter().chain(operands).collect(), ty, span)
    }
}

/// Combines one or more values in pairs, so that a long list of arguments stays shallow.
fn balanced(operation: Arithmetic, mut values: Vec<Expr>) -> Expr {
    if values.len() == 1 {
        return values.remove(0);
    }
    let second_half = values.split_off(values.len() / 2);
    balanced(operation, values).arithmetic(operation, balanced(operation, second_half))
}
