//! Whether a condition can hold, given only types and constant bounds.
//!
//! A host may set any stat and give any tag, so nothing else is assumed. "Cannot" is a proof; "can" may be a guess.

use std::collections::HashMap;

use tagalong_abi::decimal;

use super::circles::sole_result;
use crate::ir::{
    self, Arithmetic, Builtin, Comparison, Constant, Expr, ExprKind, Local, Part, Program, Stmt, StmtKind, Type,
};

/// How many expressions one question may visit before the answer is "it can".
const EFFORT: usize = 20_000;

/// The values from `low` to `high`, and perhaps `none`. Members, flags and actors count by position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    none: bool,
}

impl Range {
    const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    const fn new(low: f64, high: f64) -> Self {
        Self { low, high, none: false }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), none: self.none || other.none }
    }

    fn is_empty(self) -> bool {
        self.low > self.high && !self.none
    }

    fn point(self) -> Option<f64> {
        (self.low == self.high && !self.none).then_some(self.low)
    }
}

/// Something that has one value throughout a condition.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Term(String);

/// What is known on one way through a condition.
#[derive(Clone, Default)]
pub struct Known {
    ranges: HashMap<Term, Range>,
    excluded: Vec<(Term, f64)>,
}

pub struct Solver<'a> {
    program: &'a Program,
    /// Locals that only name another expression.
    aliases: HashMap<Local, &'a Expr>,
    effort: usize,
}

impl Known {
    pub fn range(&self, term: &Term) -> Option<Range> {
        self.ranges.get(term).copied()
    }
}

impl<'a> Solver<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, aliases: HashMap::new(), effort: EFFORT }
    }

    /// Each way in which all the conditions can come out as paired. None means that they cannot.
    pub fn ways(&mut self, conditions: &[(&'a Expr, bool)]) -> Vec<Known> {
        conditions
            .iter()
            .fold(vec![Known::default()], |ways, &(condition, truth)| self.narrow_all(ways, condition, truth))
    }

    fn narrow_all(&mut self, ways: Vec<Known>, condition: &'a Expr, truth: bool) -> Vec<Known> {
        let ways: Vec<Known> = ways.into_iter().flat_map(|known| self.narrow(known, condition, truth)).collect();
        if ways.len() > 64 { vec![Known::default()] } else { ways }
    }

    fn is_spent(&mut self) -> bool {
        self.effort = self.effort.saturating_sub(1);
        self.effort == 0
    }

    fn narrow(&mut self, known: Known, condition: &'a Expr, truth: bool) -> Vec<Known> {
        if self.is_spent() {
            return vec![known];
        }
        let condition = self.seen_through(condition);
        match &condition.kind {
            ExprKind::Not(inner) => self.narrow(known, inner, !truth),
            ExprKind::And(parts) | ExprKind::Or(parts) if matches!(condition.kind, ExprKind::And(_)) == truth => {
                parts.iter().fold(vec![known], |ways, part| self.narrow_all(ways, part, truth))
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                parts.iter().flat_map(|part| self.narrow(known.clone(), part, truth)).collect()
            }
            ExprKind::Compare(comparison, sides) => {
                let comparison = if truth { *comparison } else { comparison.opposite() };
                let known = self.compare(known, &sides[0], comparison, &sides[1]);
                known
                    .and_then(|known| self.compare(known, &sides[1], mirrored(comparison), &sides[0]))
                    .into_iter()
                    .collect()
            }
            ExprKind::Call(function, _)
                if sole_result(self.program, *function)
                    .is_some_and(|result| self.apart(|inner| inner.ways(&[(result, truth)]).is_empty())) =>
            {
                Vec::new()
            }
            _ => {
                let wanted = f64::from(u8::from(truth));
                self.restrict(known, condition, Comparison::Equal, Range::new(wanted, wanted)).into_iter().collect()
            }
        }
    }

    /// Looks into another function, whose locals are its own.
    fn apart<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.aliases);
        let result = look(self);
        self.aliases = outer;
        result
    }

    /// Skips what changes no value: names, conversions, and blocks that only name things.
    fn seen_through(&mut self, expr: &'a Expr) -> &'a Expr {
        let alias =
            |stmt: &'a Stmt| if let StmtKind::Assign(local, value) = &stmt.kind { Some((*local, value)) } else { None };
        match &expr.kind {
            ExprKind::Builtin(Builtin::Retype | Builtin::Widen, operands) => self.seen_through(&operands[0]),
            ExprKind::Local(local) => self
                .aliases
                .get(local)
                .copied()
                .filter(|value| self.term(value).is_some())
                .map_or(expr, |value| self.seen_through(value)),
            ExprKind::Block(body, result) if body.iter().all(|stmt| alias(stmt).is_some()) => {
                self.aliases.extend(body.iter().filter_map(alias));
                self.seen_through(result)
            }
            _ => expr,
        }
    }

    pub fn term(&mut self, expr: &'a Expr) -> Option<Term> {
        let expr = self.seen_through(expr);
        let (head, operands): (String, Vec<&Expr>) = match &expr.kind {
            ExprKind::Constant(constant @ (Constant::Int(_) | Constant::Actor(_))) => {
                (format!("{constant:?}"), Vec::new())
            }
            ExprKind::Local(local) => (format!("{local:?}"), Vec::new()),
            ExprKind::Read(place) => (format!("{:?}", place.slot), place.operands().collect()),
            ExprKind::Field(record, index) => (format!("Field{index}"), vec![record]),
            ExprKind::Has(operands) => ("Has".into(), operands.iter().collect()),
            ExprKind::Builtin(builtin @ (Builtin::Now | Builtin::Count | Builtin::Length), operands) => {
                (format!("{builtin:?}"), operands.iter().collect())
            }
            // Only `lines` can differ from one call to the next, and they give text.
            ExprKind::Call(function, arguments) if expr.ty != Type::Text => {
                (format!("{function:?}"), arguments.iter().collect())
            }
            _ => return None,
        };
        let operands =
            operands.into_iter().map(|operand| self.term(operand).map(|term| term.0)).collect::<Option<Vec<_>>>()?;
        Some(Term(format!("{head}({})", operands.join(","))))
    }

    fn compare(&mut self, known: Known, left: &'a Expr, comparison: Comparison, right: &'a Expr) -> Option<Known> {
        if self.term(left).is_some_and(|term| Some(term) == self.term(right)) {
            return matches!(comparison, Comparison::Equal | Comparison::AtMost | Comparison::AtLeast).then_some(known);
        }
        let other = self.range(right, &known);
        self.restrict(known, left, comparison, other)
    }

    fn restrict(&mut self, mut known: Known, expr: &'a Expr, comparison: Comparison, other: Range) -> Option<Known> {
        let (mut range, term) = (self.range(expr, &known), self.term(expr));
        match comparison {
            Comparison::Equal => {
                range = Range {
                    low: range.low.max(other.low),
                    high: range.high.min(other.high),
                    none: range.none && other.none,
                }
            }
            Comparison::Unequal => range.none &= other.low <= other.high,
            Comparison::Below => range.high = range.high.min(other.high.next_down()),
            Comparison::AtMost => range.high = range.high.min(other.high),
            Comparison::Above => range.low = range.low.max(other.low.next_up()),
            Comparison::AtLeast => range.low = range.low.max(other.low),
        }
        let mut excluded: Vec<f64> = other.point().filter(|_| comparison == Comparison::Unequal).into_iter().collect();
        if let Some(term) = &term {
            known.excluded.extend(excluded.iter().map(|&value| (term.clone(), value)));
            excluded = known.excluded.iter().filter(|(of, _)| of == term).map(|(_, value)| *value).collect();
        }
        let is_whole = *self.seen_through(expr).ty.present() != Type::Number;
        loop {
            if is_whole {
                (range.low, range.high) = (range.low.ceil(), range.high.floor());
            }
            match (excluded.contains(&range.low), excluded.contains(&range.high)) {
                _ if range.low > range.high => break,
                (true, _) => range.low = range.low.next_up(),
                (_, true) => range.high = range.high.next_down(),
                _ => break,
            }
        }
        known.ranges.extend(term.map(|term| (term, range)));
        (!range.is_empty()).then_some(known)
    }

    pub fn range(&mut self, expr: &'a Expr, known: &Known) -> Range {
        let expr = self.seen_through(expr);
        if let Some(range) = self.term(expr).and_then(|term| known.range(&term)) {
            return range;
        }
        let of_type = Range {
            none: expr.ty.is_optional(),
            ..match expr.ty.present() {
                Type::Bool => Range::new(0.0, 1.0),
                Type::Enum(id) => Range::new(0.0, self.program[*id].members.len() as f64 - 1.0),
                _ => Range::ANY,
            }
        };
        let nothing = Range::new(f64::INFINITY, f64::NEG_INFINITY);
        match &expr.kind {
            _ if self.is_spent() => of_type,
            ExprKind::Constant(Constant::None) => Range { none: true, ..nothing },
            ExprKind::Constant(constant) => constant
                .number()
                .or(constant.index().map(|id| id as f64))
                .map_or(Range::ANY, |point| Range::new(point, point)),
            ExprKind::Read(place) => {
                let slot = &self.program[place.slot];
                // Where bounds cross the maximum wins, so a moving one can undercut a constant minimum.
                Range {
                    low: slot.min.filter(|_| slot.computed_bounds.is_none()).unwrap_or(of_type.low),
                    high: slot.max.unwrap_or(of_type.high),
                    ..of_type
                }
            }
            ExprKind::If(parts) => self.range(&parts[1], known).hull(self.range(&parts[2], known)),
            ExprKind::Select(_, arms) => arms.iter().fold(nothing, |range, arm| range.hull(self.range(arm, known))),
            ExprKind::Arithmetic(operation, sides) => {
                combined(*operation, self.range(&sides[0], known), self.range(&sides[1], known))
            }
            ExprKind::Builtin(Builtin::Now | Builtin::Count | Builtin::Length | Builtin::Abs | Builtin::Sqrt, _) => {
                Range::new(0.0, f64::INFINITY)
            }
            ExprKind::Builtin(Builtin::Negate, operands) => {
                combined(Arithmetic::Subtract, Range::new(0.0, 0.0), self.range(&operands[0], known))
            }
            ExprKind::Builtin(Builtin::Floor | Builtin::Ceil | Builtin::Round | Builtin::Whole, operands) => {
                let range = self.range(&operands[0], known);
                Range::new(range.low.floor(), range.high.ceil())
            }
            ExprKind::Call(function, _) if expr.ty != Type::Text => {
                let mut results = Vec::new();
                ir::walk(&self.program[*function].body, &mut |part| {
                    results.extend(if let Part::Stmt(Stmt { kind: StmtKind::Return(result), .. }) = part {
                        Some(result)
                    } else {
                        None
                    })
                });
                self.apart(|inner| {
                    results
                        .into_iter()
                        .fold(nothing, |range, result| range.hull(inner.range(result, &Known::default())))
                })
            }
            _ => of_type,
        }
    }
}

fn combined(operation: Arithmetic, a: Range, b: Range) -> Range {
    let apply: fn(f64, f64) -> f64 = match operation {
        Arithmetic::Add => decimal::sum,
        Arithmetic::Subtract => |a, b| decimal::sum(a, -b),
        Arithmetic::Multiply => |a, b| decimal::tidy_product(a * b),
        Arithmetic::Min => f64::min,
        Arithmetic::Max => f64::max,
        Arithmetic::Divide if b.low > 0.0 || b.high < 0.0 => |a, b| decimal::tidy_product(a / b),
        Arithmetic::Remainder if b.low > 0.0 => return Range::new(0.0, b.high),
        Arithmetic::Divide | Arithmetic::Remainder => return Range::ANY,
    };
    let corners = [apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)];
    if corners.iter().any(|corner| corner.is_nan()) {
        return Range::ANY;
    }
    Range::new(corners.into_iter().fold(f64::INFINITY, f64::min), corners.into_iter().fold(f64::NEG_INFINITY, f64::max))
}

/// The same test with its sides swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Below => Comparison::Above,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Above => Comparison::Below,
        Comparison::AtLeast => Comparison::AtMost,
        same => same,
    }
}
