//! Warns of a percentage that reaches `chance` by way of a stat or a table.

use super::ranges::{Known, Solver};
use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{self, Builtin, Expr, ExprKind, Part, Program};

/// A formula may pass 1 a little, on purpose.
const LEAST_PERCENTAGE: f64 = 10.0;

pub fn check(program: &Program, diagnostics: &mut Diagnostics) {
    for function in &program.functions {
        ir::walk(&function.body, &mut |part| {
            let Part::Expr(Expr { kind: ExprKind::Builtin(Builtin::Chance(_), operands), .. }) = part else { return };
            let Some(chance) = operands.last() else { return };
            let high = Solver::new(program).range(chance, &Known::default()).high;
            let is_whole = matches!(chance.kind, ExprKind::Builtin(Builtin::Widen, _));
            let is_looked_up = matches!(chance.kind, ExprKind::Read(_) | ExprKind::Call(..) | ExprKind::Field(..));
            let problem = match high {
                LEAST_PERCENTAGE..f64::INFINITY if is_whole || is_looked_up => format!("can be {high}"),
                f64::INFINITY if is_whole => "is a whole number".into(),
                _ => return,
            };
            diagnostics
                .add(
                    Code::AlwaysTrue,
                    chance.span,
                    format!("a chance of 1 or more always succeeds, and this {problem}"),
                )
                .help("if it is a percentage, divide it by 100");
        });
    }
}
