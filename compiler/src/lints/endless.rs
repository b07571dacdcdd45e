//! Warns of rules that set each other off every time, and so without end.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Code, Diagnostics};
use crate::source::Span;
use crate::typed::{Pack, Part, Rule, RuleKind, Stmt, StmtKind, Unit};

/// The most of a chain that a message names.
const MOST_NAMED: usize = 12;

fn of_statements(body: &[Stmt]) -> Vec<(Unit, Span)> {
    let successor = |stmt: &Stmt| match stmt.kind {
        StmtKind::Do(task, _) | StmtKind::Run(task, _) => Some((Unit::Task(task), stmt.span)),
        StmtKind::Emit(outcome, _) => Some((Unit::Listeners(outcome), stmt.span)),
        StmtKind::Decide(decision, _) => Some((Unit::Decision(decision), stmt.span)),
        _ => None,
    };
    let never_stops = |stmt: &&Stmt| {
        let mut stops = false;
        stmt.walk(&mut |part| stops |= matches!(part, Part::Stmt(Stmt { kind: StmtKind::Stop, .. })));
        !stops
    };
    body.iter().take_while(never_stops).filter_map(successor).collect()
}

fn of_rules(pack: &Pack, rules: &[Rule]) -> Vec<(Unit, Span)> {
    let successors = |rule: &Rule| match &rule.kind {
        RuleKind::On { when: None, body } => of_statements(body),
        RuleKind::Row(row) if !pack.reactions[row.table].is_once => vec![(Unit::Rows(row.table), row.span)],
        RuleKind::On { .. } | RuleKind::Row(_) => Vec::new(),
    };
    rules.iter().flat_map(successors).collect()
}

/// What a unit sets off every time that it runs, and where.
fn certain_successors(pack: &Pack, unit: Unit) -> Vec<(Unit, Span)> {
    match unit {
        Unit::Task(id) if pack[id].opening.is_empty() => {
            [of_statements(&pack[id].body), of_rules(pack, &pack[id].rules)].concat()
        }
        Unit::Listeners(id) => of_rules(pack, &pack[id].rules),
        Unit::Rows(table) => of_rules(pack, &pack.reactions[table].rules),
        Unit::Decision(id) => vec![(Unit::Listeners(pack[id].outcome), pack[id].named.span)],
        _ => Vec::new(),
    }
}

/// A unit on the path being followed.
struct Link {
    unit: Unit,
    /// The statement that leads on from it.
    leads_on: Span,
    untried: Vec<(Unit, Span)>,
}

pub fn check(pack: &Pack, diagnostics: &mut Diagnostics) {
    let link = |unit| Link { unit, leads_on: Span::default(), untried: certain_successors(pack, unit) };
    let mut seen = HashSet::new();
    for start in pack.units() {
        if !seen.insert(start) {
            continue;
        }
        let (mut path, mut positions) = (vec![link(start)], HashMap::from([(start, 0)]));
        while let Some(last) = path.last_mut() {
            let Some((next, span)) = last.untried.pop() else {
                positions.remove(&last.unit);
                path.pop();
                continue;
            };
            last.leads_on = span;
            if let Some(&position) = positions.get(&next) {
                report(pack, &path[position..], span, diagnostics);
            } else if seen.insert(next) {
                positions.insert(next, path.len());
                path.push(link(next));
            }
        }
    }
}

fn report(pack: &Pack, circle: &[Link], span: Span, diagnostics: &mut Diagnostics) {
    let circle = &circle[..circle.len().min(MOST_NAMED)];
    let names: Vec<String> = circle.iter().map(|link| pack.title(link.unit).0).collect();
    let message = format!("these set each other off without end: {} → {}", names.join(" → "), names[0]);
    let warning = diagnostics.add(Code::Endless, span, message);
    warning.help(
        "any call that starts this will fail; stop it with a `when=`, an `if` or a guard, or `schedule` the next turn",
    );
    for link in circle.iter().filter(|link| link.leads_on != span) {
        warning.label(link.leads_on, "and this leads back");
    }
}
