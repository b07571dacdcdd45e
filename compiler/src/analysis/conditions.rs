//! Warns of conditions that are never or always true.

use super::circles::sole_result;
use super::ranges::{Known, Solver};
use crate::check::{Checked, Condition};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::{Expr, ExprKind, Part, Place, Program, Type};
use crate::source::Sources;

/// How many parts a condition may grow to as its `def`s are written out.
const MOST_OPENED: usize = 200;

/// The condition with each simple `def` written out in it, so that their comparisons meet the others.
/// Within a `def`, `arguments` replace its parameters. `None` means that it cannot be done.
fn opened(program: &Program, expr: &Expr, arguments: Option<&[Expr]>, room: &mut usize) -> Option<Expr> {
    *room = room.checked_sub(1)?;
    let mut open = |part: &Expr| opened(program, part, arguments, room);
    let kind = match &expr.kind {
        ExprKind::Local(local) => return arguments.map_or(Some(expr), |arguments| arguments.get(local.0)).cloned(),
        ExprKind::Constant(_) => return Some(expr.clone()),
        ExprKind::Not(inner) => ExprKind::Not(open(inner)?.into()),
        ExprKind::And(parts) => ExprKind::And(parts.iter().map(open).collect::<Option<_>>()?),
        ExprKind::Or(parts) => ExprKind::Or(parts.iter().map(open).collect::<Option<_>>()?),
        ExprKind::Compare(comparison, sides) => {
            ExprKind::Compare(*comparison, [open(&sides[0])?, open(&sides[1])?].into())
        }
        ExprKind::Has(sides) => ExprKind::Has([open(&sides[0])?, open(&sides[1])?].into()),
        ExprKind::Read(place) if place.keys.is_empty() => ExprKind::Read(
            Place {
                owner: place.owner.as_ref().map_or(Some(None), |owner| open(owner).map(Some))?,
                ..Place::clone(place)
            }
            .into(),
        ),
        ExprKind::Call(function, given)
            if expr.ty == Type::Bool
                && given.iter().all(|argument| argument.local().is_some() || argument.constant().is_some()) =>
        {
            let given: Vec<Expr> = given.iter().map(open).collect::<Option<_>>()?;
            sole_result(program, *function)
                .and_then(|result| opened(program, result, Some(&given), room))
                .map_or(ExprKind::Call(*function, given), |result| result.kind)
        }
        _ => return arguments.is_none().then(|| expr.clone()),
    };
    Some(Expr { kind, ty: expr.ty.clone(), span: expr.span })
}

pub fn check(checked: &Checked, sources: &Sources, diagnostics: &mut Diagnostics) {
    let program = &checked.program;
    for Condition { what, expr, earlier } in &checked.conditions {
        // `#true`, or a constant that switches a rule off, is so on purpose.
        let parts = if let ExprKind::And(parts) | ExprKind::Or(parts) = &expr.kind {
            &parts[..]
        } else {
            std::slice::from_ref(expr)
        };
        let is_switch =
            parts.iter().any(|part| part.constant().is_some() && !sources.text(part.span).contains(['<', '>', '=']));
        if is_switch || sources[expr.span.file].is_library {
            continue;
        }
        let opened = opened(program, expr, None, &mut { MOST_OPENED });
        let expr = opened.as_ref().unwrap_or(expr);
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
            let passed_over = earlier[..count].iter().map(|&(index, truth)| (&checked.conditions[index].expr, truth));
            Solver::new(program).ways(&[(expr, true)].into_iter().chain(passed_over).collect::<Vec<_>>()).is_empty()
        }) {
            let (first, must_hold) = earlier[count - 1];
            let (cause, help) = if must_hold {
                ("can never pass once an earlier one has", "change one of the two")
            } else {
                ("is never reached: whenever it holds, so does an earlier one", "put the narrower one first")
            };
            diagnostics
                .add(Code::NeverTrue, expr.span, format!("this {what} {cause}"))
                .label(checked.conditions[first].expr.span, "this comes first")
                .help(help);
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
