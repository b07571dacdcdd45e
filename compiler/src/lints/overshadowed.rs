//! Warns of a threshold that can be skipped, because an earlier one fires in the same change and takes its tag away.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::ranges::{Range, Solver};
use crate::diagnostic::{Code, Diagnostics};
use crate::source::Span;
use crate::typed::{
    Expr, ExprKind, Pack, Part, RuleKind, SetKind, StateId, StmtKind, Threshold, Unit, VariableId, Watched,
};

/// How many later thresholds each is compared with.
const MOST_COMPARED: usize = 100;

/// A constant cell of `reactions`.
#[derive(Clone, Copy)]
struct Change {
    state: StateId,
    size: f64,
    span: Span,
}

#[derive(PartialEq, Eq, Hash)]
enum Input {
    State(StateId),
    Tag(usize),
}

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    let (changes, mut by_tag) = (changes(pack), HashMap::<usize, Vec<usize>>::new());
    for (index, threshold) in pack.thresholds.iter().enumerate() {
        if let Some(Watched::Tag(tag)) = threshold.watched {
            by_tag.entry(tag).or_default().push(index);
        }
    }
    for (index, earlier) in pack.thresholds.iter().enumerate() {
        let Some(&own) = earlier.params.variables.first() else { continue };
        for (tag, removes) in removals(pack, Unit::Threshold(index), own, &mut HashSet::new()) {
            let outer = firing_ranges(pack, earlier);
            for &later in by_tag.get(&tag).into_iter().flatten().filter(|&&later| later > index).take(MOST_COMPARED) {
                let (second, first) = (&pack.thresholds[later].named, &earlier.named.name);
                let inner = firing_ranges(pack, &pack.thresholds[later]);
                let Some(change) = changes.iter().find(|change| leaps(pack, change, &outer, &inner)) else { continue };
                if waits_for(pack, earlier, Unit::Threshold(later)) {
                    continue;
                }
                let (name, state) = (&second.name, &pack[change.state].named.name);
                let message = format!(
                    "`{name}` can be skipped: one change of {:+} to `{state}` crosses both it and `{first}`",
                    change.size
                );
                diagnostics
                    .add(Code::Overshadowed, second.span, message)
                    .label(removes, format!("`{first}` is checked first, and takes the tag away"))
                    .label(change.span, "this change")
                    .help(format!(
                        "move `{name}` above `{first}`, or make `{first}` wait until `{name}` has been seen"
                    ));
            }
        }
    }
}

fn changes(pack: &Pack) -> Vec<Change> {
    let rules =
        pack.tasks.iter().flat_map(|task| &task.rules).chain(pack.outcomes.iter().flat_map(|outcome| &outcome.rules));
    let mut changes = Vec::new();
    for rule in rules {
        let RuleKind::Row(row) = &rule.kind else { continue };
        for (_, cell) in &row.cells {
            changes.extend(cell.value.constant_number().zip(cell.written).map(|(size, span)| Change {
                state: row.changes.state,
                size,
                span,
            }));
        }
    }
    changes
}

/// Each tag that a unit takes from the actor in `whose`, and where.
fn removals(pack: &Pack, unit: Unit, whose: VariableId, seen: &mut HashSet<VariableId>) -> BTreeMap<usize, Span> {
    let mut found = BTreeMap::new();
    if !seen.insert(whose) {
        return found;
    }
    pack.walk(unit, &mut |part| {
        let Part::Stmt(stmt) = part else { return };
        if let StmtKind::Tag { actor, tag, is_given: false } = &stmt.kind
            && actor.variable() == Some(whose)
        {
            found.extend(tag.index().map(|tag| (tag, stmt.span)));
        }
        for (callee, arguments) in pack.callees(part) {
            for (&param, _) in
                pack.params(callee).iter().zip(arguments).filter(|(_, argument)| argument.variable() == Some(whose))
            {
                found.extend(removals(pack, callee, param, seen).into_keys().map(|tag| (tag, stmt.span)));
            }
        }
    });
    found
}

/// For each stat of `self` that a threshold bounds, the values at which it can fire.
fn firing_ranges(pack: &Pack, threshold: &Threshold) -> HashMap<StateId, Range> {
    let (mut solver, mut ranges) = (Solver::new(pack), HashMap::new());
    let ways = solver.ways(&[(&threshold.when, true)]);
    threshold.when.walk(&mut |part| {
        if let Part::Expr(read @ Expr { kind: ExprKind::Read(place), .. }) = part
            && read.ty.is_numeric()
            && place.owner.as_ref().and_then(Expr::variable) == threshold.params.variables.first().copied()
            && let Some(term) = solver.term(read)
            && let Some(each) = ways.iter().map(|way| way.range(&term)).collect::<Option<Vec<_>>>()
            && let Some(range) = each.into_iter().reduce(Range::hull)
        {
            ranges.entry(place.state).or_insert(range);
        }
    });
    ranges
}

/// Whether a change can take a stat from short of the later threshold to where the earlier one fires.
fn leaps(pack: &Pack, change: &Change, earlier: &HashMap<StateId, Range>, later: &HashMap<StateId, Range>) -> bool {
    let (Some(first), Some(second)) = (earlier.get(&change.state), later.get(&change.state)) else { return false };
    let state = &pack[change.state];
    if change.size < 0.0 {
        first.high <= second.high
            && second.high < state.constant_max().unwrap_or(f64::INFINITY)
            && second.high + change.size < first.high
    } else {
        first.low >= second.low
            && second.low > state.constant_min().unwrap_or(f64::NEG_INFINITY)
            && second.low + change.size > first.low
    }
}

/// Whether one threshold's condition reads something that the other writes.
fn waits_for(pack: &Pack, waiting: &Threshold, other: Unit) -> bool {
    let (mut reads, mut seen, mut waits) = (HashSet::new(), HashSet::new(), false);
    waiting.when.walk(&mut |part| note_reads(pack, part, &mut reads, &mut seen));
    pack.walk(other, &mut |part| {
        let Part::Stmt(stmt) = part else { return };
        let written = match &stmt.kind {
            StmtKind::Set(place, _) | StmtKind::Add(place, _) | StmtKind::Remove { list: place, .. } => {
                Some(Input::State(place.state))
            }
            StmtKind::Apply(stack) => Some(Input::State(pack[stack.effect].stacks)),
            StmtKind::Clear(stacks) => Some(Input::State(pack[stacks.effect].stacks)),
            StmtKind::Tag { tag, is_given: true, .. } => tag.index().map(Input::Tag),
            _ => None,
        };
        waits |= written.is_some_and(|written| reads.contains(&written));
    });
    waits
}

fn note_reads(pack: &Pack, part: Part, reads: &mut HashSet<Input>, seen: &mut HashSet<Unit>) {
    reads.extend(match part {
        Part::Expr(Expr { kind: ExprKind::Read(place), .. }) => Some(Input::State(place.state)),
        Part::Expr(Expr { kind: ExprKind::Has(pair), .. }) => pair[1].index().map(Input::Tag),
        Part::Expr(Expr { kind: ExprKind::Stacks(_, stacks), .. }) => Some(Input::State(pack[stacks.effect].stacks)),
        Part::Set(set) => match &set.kind {
            SetKind::Tag(tag) => tag.index().map(Input::Tag),
            SetKind::Keys(state, _) => Some(Input::State(*state)),
            SetKind::Everyone | SetKind::List(_) | SetKind::Range(..) => None,
        },
        Part::Expr(_) | Part::Stmt(_) => None,
    });
    for (callee, _) in pack.callees(part) {
        if seen.insert(callee) {
            pack.walk(callee, &mut |part| note_reads(pack, part, reads, seen));
        }
    }
}
