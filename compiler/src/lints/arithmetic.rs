//! Warns of a division by 0, and of a percentage that reaches `chance` by way of a stat or a table.

use super::ranges::{Known, Solver};
use crate::diagnostic::{Code, Diagnostics};
use crate::model::{Arithmetic, Type};
use crate::schema::Function;
use crate::source::Sources;
use crate::typed::{Expr, ExprKind, Pack, Part};

/// A formula may pass 1 a little, on purpose.
const LEAST_PERCENTAGE: f64 = 10.0;

pub fn check(pack: &Pack, sources: &Sources, diagnostics: &mut Diagnostics) {
    for unit in pack.units() {
        let (mut zeros, mut tests_a_setting) = (Vec::new(), false);
        pack.walk(unit, &mut |part| {
            let Part::Expr(expr) = part else { return };
            match &expr.kind {
                ExprKind::Builtin(Function::Chance, chance) => percentage(pack, &chance[0], diagnostics),
                ExprKind::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder, sides)
                    if sides[1].constant_number() == Some(0.0) =>
                {
                    zeros.push(sides[1].span);
                }
                ExprKind::Constant(_) if expr.ty == Type::Bool => {
                    tests_a_setting |= sources.text(expr.span).contains(['<', '>', '='])
                }
                ExprKind::Compare(_, sides) => tests_a_setting |= sides.iter().all(|side| side.constant().is_some()),
                _ => {}
            }
        });
        // A constant of 0 often switches something off, and is tested before it divides.
        for zero in zeros.into_iter().filter(|zero| !tests_a_setting || sources.text(*zero).parse::<f64>().is_ok()) {
            diagnostics
                .add(Code::DividesByZero, zero, "this is 0, so any call that divides by it fails")
                .help("change it, or test for 0 first");
        }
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
