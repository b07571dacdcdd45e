//! Warns of conditions that are never or always true.

use super::ranges::{Known, Solver};
use crate::check::{Checked, Condition};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::{Expr, ExprKind, Part, Program};
use crate::source::Sources;

pub fn check(checked: &Checked, sources: &Sources, diagnostics: &mut Diagnostics) {
    let program = &checked.program;
    for Condition { what, expr, earlier } in &checked.conditions {
        // `#true`, or a constant that switches a rule off, is so on purpose.
        let is_switch = expr.constant().is_some() && !sources.text(expr.span).contains(['<', '>', '=']);
        if is_switch || sources[expr.span.file].is_library {
            continue;
        }
        let can_be = |truth| !Solver::new(program).ways(&[(expr, truth)]).is_empty();
        if *what == "checkpoint" && !can_be(true) {
            state_ranges(
                program,
                expr,
                sources,
                diagnostics.add(Code::OutOfBounds, expr.span, "no player can ever reach this checkpoint"),
            );
        } else if !can_be(true) {
            state_ranges(
                program,
                expr,
                sources,
                diagnostics.add(Code::NeverTrue, expr.span, format!("this {what} is never true")),
            );
        } else if !can_be(false) {
            state_ranges(
                program,
                expr,
                sources,
                diagnostics.add(Code::AlwaysTrue, expr.span, format!("this {what} is always true")),
            );
        } else if let Some(count) = (1..=earlier.len()).find(|&count| {
            let passed_over = earlier[..count].iter().map(|&index| (&checked.conditions[index].expr, false));
            Solver::new(program).ways(&[(expr, true)].into_iter().chain(passed_over).collect::<Vec<_>>()).is_empty()
        }) {
            let warning = diagnostics.add(
                Code::NeverTrue,
                expr.span,
                format!("this {what} is never reached: whenever it holds, so does an earlier one"),
            );
            warning
                .label(checked.conditions[earlier[count - 1]].expr.span, "this comes first")
                .help("put the narrower case first");
        }
    }
}

fn state_ranges(program: &Program, condition: &Expr, sources: &Sources, warning: &mut Diagnostic) {
    let mut statements: Vec<String> = Vec::new();
    condition.walk(&mut |part| {
        let Part::Expr(Expr { kind: ExprKind::Compare(_, sides), .. }) = part else { return };
        for side in sides.iter().filter(|side| side.constant().is_none() && side.ty.is_numeric()) {
            let (range, name) = (Solver::new(program).range(side, &Known::default()), sources.text(side.span));
            let statement = match (range.low.is_finite(), range.high.is_finite()) {
                (true, true) => format!("`{name}` runs from {} to {}", range.low, range.high),
                (true, false) => format!("`{name}` is at least {}", range.low),
                (false, true) => format!("`{name}` is at most {}", range.high),
                (false, false) => continue,
            };
            if !statements.contains(&statement) && statements.len() < 4 {
                statements.push(statement);
                if let ExprKind::Read(place) = &side.kind {
                    warning.label(program[place.slot].named.span, "its bounds are here");
                }
            }
        }
    });
    if !statements.is_empty() {
        warning.message += &format!(": {}", statements.join(", and "));
    }
    let is_never = warning.code != Code::AlwaysTrue;
    warning.help(match (statements.is_empty(), is_never) {
        (true, true) => "its parts cannot all hold at once; perhaps an `and` should be an `or`",
        (true, false) => "one of its parts must hold; perhaps an `or` should be an `and`",
        (false, _) => "change the condition or the bounds",
    });
}
