//! Warns of rules that are joined up wrongly: misnamed rows, endless chains, and scenes that another cuts off.

use std::collections::{HashMap, HashSet};

use super::circles::sole_result;
use super::ranges::{Range, Solver};
use super::wake::{Input, Reads};
use crate::check::Checked;
use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{self, Expr, ExprKind, FunctionId, Local, Part, Program, SlotId, Stmt, StmtKind, Watcher};
use crate::source::Span;

pub fn check(checked: &Checked, diagnostics: &mut Diagnostics) {
    near_misses(checked, diagnostics);
    endless_chains(&checked.program, diagnostics);
    overshadowed(checked, diagnostics);
}

fn near_misses(checked: &Checked, diagnostics: &mut Diagnostics) {
    let symbols = &checked.outline.symbols;
    let rows: HashSet<&str> = checked
        .program
        .enums
        .iter()
        .filter(|of| of.named.name.ends_with("-trigger"))
        .flat_map(|of| &of.members)
        .map(|row| row.name.as_str())
        .collect();
    let events: Vec<_> = symbols
        .iter()
        .filter(|symbol| matches!(symbol.kind.as_str(), "event" | "action") && !rows.contains(symbol.name.as_str()))
        .collect();
    // `wave-1` and `wave-2` differ on purpose.
    let letters = |name: &str| name.replace(|character: char| character.is_ascii_digit(), "");
    for row in symbols.iter().filter(|symbol| symbol.kind == "row") {
        let (plain, allowed) = (row.name.to_lowercase().replace('_', "-"), if row.name.len() < 12 { 1 } else { 2 });
        let alike = events.iter().filter(|event| event.name.len().abs_diff(plain.len()) <= allowed);
        if let Some(event) = alike.into_iter().find(|event| {
            strsim::osa_distance(&plain, &event.name) <= allowed && letters(&event.name) != letters(&row.name)
        }) {
            let message = format!("this row makes a new event, `{}`, which is nearly `{}`", row.name, event.name);
            diagnostics
                .add(Code::NearMiss, row.span, message)
                .label(event.span, "no row reacts to this")
                .guess(&event.name);
        }
    }
}

/// What a function sets off every time that it runs, and where.
fn certain_successors(program: &Program, function: FunctionId) -> Vec<(FunctionId, Span)> {
    let may_return = |stmt: &&Stmt| {
        let mut found = false;
        stmt.walk(&mut |part| found |= matches!(part, Part::Stmt(Stmt { kind: StmtKind::Return(_), .. })));
        found
    };
    let successor = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Queue(task, _) => Some(program[*task].run),
        StmtKind::Emit(outcome, _) => program[*outcome].rules,
        StmtKind::Evaluate(call) => call.callee().map(|(callee, _)| callee),
        _ => None,
    };
    program[function]
        .body
        .iter()
        .take_while(|stmt| !may_return(stmt))
        .filter_map(|stmt| Some((successor(stmt)?, stmt.span)))
        .collect()
}

fn endless_chains(program: &Program, diagnostics: &mut Diagnostics) {
    let mut is_seen = vec![false; program.functions.len()];
    for start in (0..program.functions.len()).map(FunctionId) {
        if std::mem::replace(&mut is_seen[start.0], true) {
            continue;
        }
        // Each function on the path, the statement that leads on from it, and those still to follow.
        let mut path = vec![(start, Span::default(), certain_successors(program, start))];
        let mut positions = HashMap::from([(start, 0)]);
        while let Some((current, leads_on, rest)) = path.last_mut() {
            let Some((next, span)) = rest.pop() else {
                positions.remove(current);
                path.pop();
                continue;
            };
            *leads_on = span;
            if let Some(&position) = positions.get(&next) {
                let names: Vec<&str> =
                    path[position..].iter().take(12).map(|(function, ..)| program[*function].name.as_str()).collect();
                let warning = diagnostics.add(
                    Code::Endless,
                    span,
                    format!("these set each other off without end: {} → {}", names.join(" → "), names[0]),
                );
                warning.help("any call that starts this will fail; stop it with a `when=`, an `if` or a guard, or `schedule` the next turn");
                path[position..]
                    .iter()
                    .take(12)
                    .filter(|(_, link, _)| *link != span)
                    .for_each(|(_, link, _)| _ = warning.label(*link, "and this leads back"));
            } else if !std::mem::replace(&mut is_seen[next.0], true) {
                positions.insert(next, path.len());
                path.push((next, Span::default(), certain_successors(program, next)));
            }
        }
    }
}

/// Where a function takes `tag` from the actor in `whose`.
fn removal(
    program: &Program,
    function: FunctionId,
    whose: Local,
    tag: usize,
    seen: &mut HashSet<(FunctionId, Local)>,
) -> Option<Span> {
    let mut found = None;
    if seen.insert((function, whose)) {
        ir::walk(&program[function].body, &mut |part| match part {
            Part::Stmt(Stmt { kind: StmtKind::SetTag(actor, taken, false), span })
                if actor.local() == Some(whose) && taken.index() == Some(tag) =>
            {
                found = Some(*span)
            }
            Part::Stmt(Stmt {
                kind: StmtKind::Evaluate(Expr { kind: ExprKind::Call(callee, arguments), .. }),
                span,
            }) => {
                let mut passed = program[*callee]
                    .params
                    .iter()
                    .zip(arguments)
                    .filter(|(_, argument)| argument.local() == Some(whose));
                if passed.any(|(&param, _)| removal(program, *callee, param, tag, seen).is_some()) {
                    found = Some(*span);
                }
            }
            _ => {}
        });
    }
    found
}

/// For each stat of `self` that a threshold bounds, the values at which it can fire.
fn firing_ranges(program: &Program, threshold: &Watcher) -> Vec<(SlotId, Range)> {
    let Some(condition) = sole_result(program, threshold.condition) else { return Vec::new() };
    let (mut solver, mut ranges) = (Solver::new(program), Vec::new());
    let ways = solver.ways(&[(condition, true)]);
    condition.walk(&mut |part| {
        if let Part::Expr(read @ Expr { kind: ExprKind::Read(place), .. }) = part
            && read.ty.is_numeric()
            && place.owner.as_ref().and_then(Expr::local) == Some(Local(0))
            && let Some(term) = solver.term(read)
            && let Some(each) = ways.iter().map(|way| way.range(&term)).collect::<Option<Vec<_>>>()
        {
            ranges.extend(each.into_iter().reduce(Range::hull).map(|range| (place.slot, range)));
        }
    });
    ranges
}

fn overshadowed(checked: &Checked, diagnostics: &mut Diagnostics) {
    let program = &checked.program;
    let mut by_tag: HashMap<usize, Vec<usize>> = HashMap::new();
    program.watchers.iter().enumerate().for_each(|(index, watcher)| {
        watcher.tag.into_iter().for_each(|tag| by_tag.entry(tag).or_default().push(index))
    });
    for (index, earlier) in program.watchers.iter().enumerate().filter(|(_, watcher)| watcher.tag.is_some()) {
        for (&tag, watchers) in &by_tag {
            let Some(removes) = removal(program, earlier.check, Local(0), tag, &mut HashSet::new()) else { continue };
            let outer = firing_ranges(program, earlier);
            for later in
                watchers.iter().filter(|&&later| later > index).take(100).map(|&later| &program.watchers[later])
            {
                let inner = firing_ranges(program, later);
                let Some((slot, size, span)) =
                    leap(checked, &outer, &inner).filter(|_| !waits_for(program, earlier, later))
                else {
                    continue;
                };
                let (name, first) = (&later.named.name, &earlier.named.name);
                let message = format!(
                    "`{name}` can be skipped: one change of {size:+} to `{}` crosses both it and `{first}`",
                    program[slot].named.name
                );
                let warning = diagnostics.add(Code::Overshadowed, later.named.span, message);
                warning
                    .label(removes, format!("`{first}` is checked first, and takes the tag away"))
                    .label(span, "this change");
                warning.help(format!(
                    "move `{name}` above `{first}`, or make `{first}` wait until `{name}` has been seen"
                ));
            }
        }
    }
}

/// Whether one threshold's condition reads something that the other writes.
fn waits_for(program: &Program, waiting: &Watcher, other: &Watcher) -> bool {
    let (reads, mut waits) = (Reads::new(program).of(waiting.condition), false);
    ir::walk(&program[other.check].body, &mut |part| {
        let written = match part {
            Part::Stmt(Stmt { kind: StmtKind::Write(place, _), .. }) => Some(Input::Slot(place.slot)),
            Part::Stmt(Stmt { kind: StmtKind::SetTag(_, tag, true), .. }) => tag.index().map(Input::Tag),
            _ => None,
        };
        waits |= reads.iter().any(|(input, _)| Some(*input) == written);
    });
    waits
}

/// A change that takes a stat from short of the later threshold to where the earlier one fires.
fn leap(checked: &Checked, earlier: &[(SlotId, Range)], later: &[(SlotId, Range)]) -> Option<(SlotId, f64, Span)> {
    checked.changes.iter().copied().find(|&(slot, size, _)| {
        let range = |ranges: &[(SlotId, Range)]| ranges.iter().find(|(of, _)| *of == slot).map(|(_, range)| *range);
        let (Some(first), Some(second), state) = (range(earlier), range(later), &checked.program[slot]) else {
            return false;
        };
        if size < 0.0 {
            first.high <= second.high
                && second.high < state.max.unwrap_or(f64::INFINITY)
                && second.high + size < first.high
        } else {
            first.low >= second.low
                && second.low > state.min.unwrap_or(f64::NEG_INFINITY)
                && second.low + size > first.low
        }
    })
}
