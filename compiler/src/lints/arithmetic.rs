//! Warns of a division by 0, and of a percentage that reaches `chance` by way of a stat or a table.

use super::ranges::{Known, Solver};
use crate::diagnostic::{Code, Diagnostics};
use crate::model::Arithmetic;
use crate::schema::Function;
use crate::typed::{Expr, ExprKind, Pack, Part};

/// A formula may pass 1 a little, on purpose.
const LEAST_PERCENTAGE: f64 = 10.0;

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    for unit in pack.units() {
        pack.walk(unit, &mut |part| match part {
            Part::Expr(Expr { kind: ExprKind::Builtin(Function::Chance, chance), .. }) => {
                percentage(pack, &chance[0], diagnostics)
            }
            Part::Expr(Expr {
                kind: ExprKind::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, sides), ..
            }) if sides[1].constant_number() == Some(0.0) => {
                diagnostics
                    .add(Code::DividesByZero, sides[1].span, "this is 0, so any call that divides by it fails")
                    .help("change it, or test for 0 first and add `allow=divides-by-zero`");
            }
            _ => {}
        });
    }
}

fn percentage(pack: &Pack, chance: &Expr, diagnostics: &mut Diagnostics) {
    let high = Solver::new(pack).range(chance, &Known::default()).high;
    let is_whole = matches!(chance.kind, ExprKind::Convert(_));
    let is_looked_up = matches!(chance.kind, ExprKind::Read(_) | ExprKind::Call(..) | ExprKind::Field(..));
    let problem = match high {
        LEAST_PERCENTAGE..f64::INFINITY if is_whole || is_looked_up => format!("can be {high}"),
        f64::INFINITY if is_whole => "is a whole number".into(),
        _ => return,
    };
    diagnostics
        .add(Code::AlwaysTrue, chance.span, format!("a chance of 1 or more always succeeds, and this {problem}"))
        .help("if it is a percentage, divide it by 100");
}
