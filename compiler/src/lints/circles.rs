//! Unlocks that wait for each other, so that none can ever be earned.

use crate::diagnostic::{Code, Diagnostics, listing};
use crate::schema::Function;
use crate::source::Span;
use crate::typed::{Expr, ExprKind, Pack};

/// An unlock that must come first and is not yet known to be possible, and where it is named.
fn obstacle(pack: &Pack, condition: &Expr, is_possible: &[bool]) -> Option<(usize, Span)> {
    let inside = |part| obstacle(pack, part, is_possible);
    match &condition.kind {
        ExprKind::And(parts) => parts.iter().find_map(inside),
        ExprKind::Or(parts) => parts.iter().map(inside).collect::<Option<Vec<_>>>()?.first().copied(),
        ExprKind::Call(formula, _) => inside(pack.sole_result(*formula)?),
        ExprKind::Builtin(Function::Unlocked, unlock) => {
            unlock[0].index().filter(|&unlock| !is_possible[unlock]).map(|unlock| (unlock, condition.span))
        }
        _ => None,
    }
}

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    let unlocks = &pack.unlocks;
    let waits_for = |unlock: usize, is_possible: &[bool]| obstacle(pack, &unlocks[unlock].when, is_possible);

    let mut is_possible = vec![false; unlocks.len()];
    let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); unlocks.len()];
    let mut to_try: Vec<usize> = (0..unlocks.len()).rev().collect();
    while let Some(unlock) = to_try.pop() {
        match waits_for(unlock, &is_possible) {
            Some((other, _)) => waiting[other].push(unlock),
            None => {
                is_possible[unlock] = true;
                to_try.append(&mut waiting[unlock]);
            }
        }
        // With `or`, another way may have opened than the one that it was waiting on.
        if to_try.is_empty() {
            to_try.extend(
                (0..unlocks.len()).filter(|&unlock| !is_possible[unlock] && waits_for(unlock, &is_possible).is_none()),
            );
        }
    }

    let mut is_seen = is_possible.clone();
    for start in 0..unlocks.len() {
        let (mut path, mut current) = (Vec::new(), start);
        while !std::mem::replace(&mut is_seen[current], true) {
            let Some((next, span)) = waits_for(current, &is_possible) else { break };
            path.push((current, span));
            current = next;
        }
        let circle: Vec<_> = path.into_iter().skip_while(|(unlock, _)| *unlock != current).take(12).collect();
        let Some(((_, first), others)) = circle.split_first() else { continue };
        let names = listing(circle.iter().map(|(unlock, _)| &unlocks[*unlock].named.name));
        let message = if others.is_empty() {
            format!("{names} waits for itself, so it can never be earned")
        } else {
            format!("{names} wait for each other, so none can ever be earned")
        };
        let diagnostic = diagnostics.add(Code::Circle, *first, message);
        others.iter().for_each(|(_, span)| _ = diagnostic.label(*span, "and this waits too"));
    }
}
