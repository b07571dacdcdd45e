//! The call graph: no recursion, and bounded depth and work.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostics};
use crate::limits;
use crate::source::Span;
use crate::typed::{FormulaBody, Pack, Part, Unit};

/// The most of a circle that a message names.
const MOST_NAMED: usize = 12;

pub fn are_sound(pack: &Pack, diagnostics: &mut Diagnostics) -> bool {
    let reported = diagnostics.len();
    let mut search = Search { pack, diagnostics, costs: HashMap::new(), path: Vec::new() };
    for unit in pack.units() {
        search.visit(unit);
    }
    diagnostics.len() == reported
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Statements and expressions, as if every call were written out.
    size: u64,
    depth: usize,
}

struct Search<'a> {
    pack: &'a Pack,
    diagnostics: &'a mut Diagnostics,
    /// `None` while a unit is on the path.
    costs: HashMap<Unit, Option<Cost>>,
    /// Each open unit, and where it calls the next.
    path: Vec<(Unit, Span)>,
}

impl Search<'_> {
    fn visit(&mut self, unit: Unit) -> Cost {
        if let Some(&known) = self.costs.get(&unit) {
            return known.unwrap_or_else(|| self.report_circle(unit));
        }
        self.costs.insert(unit, None);
        let (pack, mut cost, mut calls) = (self.pack, Cost::default(), Vec::new());
        pack.walk(unit, &mut |part| {
            cost.size += match part {
                Part::Stmt(_) => 1,
                Part::Expr(expr) => expr.constant().is_none().into(),
                Part::Set(_) => 0,
            };
            calls.extend(pack.callees(part).into_iter().map(|(callee, _)| (callee, part.span())));
        });
        for (callee, span) in calls {
            self.path.push((unit, span));
            let inner = self.visit(callee);
            self.path.pop();
            cost = Cost { size: cost.size.saturating_add(inner.size), depth: cost.depth.max(inner.depth + 1) };
        }
        let too_deep = (cost.depth > limits::CALL_DEPTH).then_some("calls through too long a chain of others");
        // Each step of a scenario is a call of its own.
        let is_too_large = cost.size > limits::STRAIGHT_LINE_WORK && !matches!(unit, Unit::Scenario(_));
        if let Some(problem) = too_deep.or(is_too_large.then_some("does too much work in one call")) {
            let (title, span) = pack.title(unit);
            self.diagnostics
                .add(Code::TooLarge, span, format!("{title} {problem}"))
                .help("name a repeated result with `let`, or store it in a stat");
            cost = Cost::default();
        }
        // Choosing a line spends steps, so it is not work that its caller does without a loop.
        if matches!(unit, Unit::Barks(_))
            || matches!(unit, Unit::Formula(id) if matches!(pack[id].body, FormulaBody::Lines(_)))
        {
            cost.size = 1;
        }
        self.costs.insert(unit, Some(cost));
        cost
    }

    fn report_circle(&mut self, start: Unit) -> Cost {
        let circle: Vec<_> = self.path.iter().skip_while(|(unit, _)| *unit != start).take(MOST_NAMED).collect();
        let names: Vec<String> = circle.iter().map(|(unit, _)| self.pack.title(*unit).0).collect();
        let message = match &names[..] {
            [only] => format!("{only} calls itself"),
            _ => format!("these call each other in a circle: {}", names.join(" → ")),
        };
        let diagnostic = self.diagnostics.add(Code::Circle, circle[0].1, message);
        diagnostic.help("a rule cannot call itself; loop with `each` or `for`, or `schedule` it for later");
        for (_, call) in &circle[1..] {
            diagnostic.label(*call, "and then here");
        }
        Cost::default()
    }
}
