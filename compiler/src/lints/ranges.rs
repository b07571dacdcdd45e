//! Whether a condition can hold, given only types and constant bounds.
//!
//! A host may set any stat and give any tag, so nothing else is assumed. "Cannot" is a proof; "can" may be a guess.

use std::collections::HashMap;

use tagalong_abi::decimal;

use crate::model::{Arithmetic, Comparison, Constant, Type};
use crate::schema::{Aggregate, Function};
use crate::typed::{DefStep, Expr, ExprKind, FormulaBody, FormulaId, Pack, SetKind, VariableId};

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
    const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    const NOT_NEGATIVE: Self = Self::new(0.0, f64::INFINITY);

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
    pack: &'a Pack,
    /// What each `let` in scope can be.
    lets: Option<&'a HashMap<VariableId, Range>>,
    /// The variables inside the condition, and the parameters of the `def`s that are being looked into.
    meanings: HashMap<VariableId, Meaning<'a>>,
    effort: usize,
}

#[derive(Clone, Copy)]
enum Meaning<'a> {
    /// It only names another expression.
    Alias(&'a Expr),
    /// A value of its own. The number tells it from what the variable held at other times.
    Fresh(usize, Range),
}

impl Known {
    pub fn range(&self, term: &Term) -> Option<Range> {
        self.ranges.get(term).copied()
    }

    pub fn contradicts(&self, other: &Self) -> bool {
        let are_apart = |a: Range, b: Range| (a.high < b.low || b.high < a.low) && !(a.none && b.none);
        self.ranges.iter().any(|(term, &range)| other.range(term).is_some_and(|other| are_apart(range, other)))
    }
}

impl<'a> Solver<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        Self { pack, lets: None, meanings: HashMap::new(), effort: EFFORT }
    }

    pub fn knowing(self, lets: &'a HashMap<VariableId, Range>) -> Self {
        Self { lets: Some(lets), ..self }
    }

    /// Each way in which all the conditions can come out as paired. None means that they cannot.
    pub fn ways(&mut self, conditions: &[(&'a Expr, bool)]) -> Vec<Known> {
        conditions
            .iter()
            .fold(vec![Known::default()], |ways, &(condition, truth)| self.narrow_all(ways, condition, truth))
    }

    /// What is known wherever a condition holds, if it can hold in only one way.
    pub fn certain_of(&mut self, condition: &'a Expr) -> Known {
        <[Known; 1]>::try_from(self.ways(&[(condition, true)])).map(|[known]| known).unwrap_or_default()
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
                    .and_then(|known| self.compare(known, &sides[1], comparison.mirrored(), &sides[0]))
                    .into_iter()
                    .collect()
            }
            ExprKind::Tested(pair, variable) => {
                self.assign(variable.id, &pair[0], &known);
                self.narrow(known, &pair[1], truth)
            }
            ExprKind::Call(formula, arguments)
                if let Some(result) = self.pack.sole_result(*formula)
                    && !self.is_open(*formula) =>
            {
                let Some(known) = self.settle(known, condition, truth) else { return Vec::new() };
                let params = &self.pack[*formula].params.variables;
                for (&param, argument) in params.iter().zip(arguments) {
                    self.assign(param, argument, &known);
                }
                let ways = self.narrow(known, result, truth);
                self.meanings.retain(|variable, _| !params.contains(variable));
                ways
            }
            _ => self.settle(known, condition, truth).into_iter().collect(),
        }
    }

    /// Whether it is being looked into already, so that its parameters are taken.
    fn is_open(&self, formula: FormulaId) -> bool {
        self.pack[formula].params.variables.iter().any(|param| self.meanings.contains_key(param))
    }

    /// Notes how a test has come out, without looking into it.
    fn settle(&mut self, known: Known, condition: &'a Expr, truth: bool) -> Option<Known> {
        let wanted = f64::from(u8::from(truth));
        self.restrict(known, condition, Comparison::Equal, Range::new(wanted, wanted))
    }

    fn assign(&mut self, variable: VariableId, value: &'a Expr, known: &Known) {
        let meaning = match self.term(value) {
            Some(_) => Meaning::Alias(value),
            None => Meaning::Fresh(self.effort, self.range(value, known)),
        };
        self.meanings.insert(variable, meaning);
    }

    /// Skips what changes no value: names and conversions.
    fn seen_through(&self, expr: &'a Expr) -> &'a Expr {
        match &expr.kind {
            // An ability has another position among the tags.
            ExprKind::Convert(inner) if *inner.ty.present() != Type::ABILITY => self.seen_through(inner),
            ExprKind::Variable(id) if let Some(Meaning::Alias(value)) = self.meanings.get(id) => {
                self.seen_through(value)
            }
            _ => expr,
        }
    }

    pub fn term(&mut self, expr: &'a Expr) -> Option<Term> {
        if self.is_spent() {
            return None;
        }
        let expr = self.seen_through(expr);
        let (head, operands): (String, Vec<&Expr>) = match &expr.kind {
            ExprKind::Constant(constant @ (Constant::Int(_) | Constant::Actor(_))) => {
                (format!("{constant:?}"), Vec::new())
            }
            ExprKind::Variable(id) => match self.meanings.get(id) {
                Some(Meaning::Fresh(number, _)) => (format!("{id:?}{number}"), Vec::new()),
                _ => (format!("{id:?}"), Vec::new()),
            },
            ExprKind::Read(place) => (format!("{:?}", place.state), place.operands().collect()),
            ExprKind::Field(record, index) => (format!("Field{index}"), vec![record]),
            ExprKind::Has(operands) => ("Has".into(), operands.iter().collect()),
            ExprKind::Builtin(
                function @ (Function::Now | Function::Unlocked | Function::Progress | Function::Happened),
                operands,
            ) => (format!("{function:?}"), operands.iter().collect()),
            ExprKind::Size(set) => match &set.kind {
                SetKind::Tag(tag) => ("Members".into(), vec![tag]),
                SetKind::List(list) => ("Length".into(), vec![list]),
                SetKind::Everyone => ("Actors".into(), Vec::new()),
                SetKind::Range(..) | SetKind::Keys(..) => return None,
            },
            // Only `lines` can differ from one call to the next, and they give text.
            ExprKind::Call(formula, arguments) if expr.ty != Type::Text => {
                (format!("{formula:?}"), arguments.iter().collect())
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
                Type::Enum(id) => Range::new(0.0, self.pack.types[*id].members.len() as f64 - 1.0),
                _ => Range::ANY,
            }
        };
        match &expr.kind {
            _ if self.is_spent() => of_type,
            ExprKind::Constant(Constant::None) => Range { none: true, ..Range::EMPTY },
            ExprKind::Constant(constant) => constant
                .number()
                .or(constant.index().map(|id| id as f64))
                .map_or(Range::ANY, |point| Range::new(point, point)),
            ExprKind::Variable(id) => {
                let range = match self.meanings.get(id) {
                    Some(Meaning::Fresh(_, range)) => Some(range),
                    _ => self.lets.and_then(|lets| lets.get(id)),
                };
                range.map_or(of_type, |range| Range { none: range.none && of_type.none, ..*range })
            }
            ExprKind::Read(place) => {
                let state = &self.pack[place.state];
                // Where bounds cross the maximum wins, so a moving one can undercut a constant minimum.
                let low = state.constant_min().filter(|_| !state.has_computed_bounds()).unwrap_or(of_type.low);
                Range { low, high: state.constant_max().unwrap_or(of_type.high), ..of_type }
            }
            ExprKind::If(parts) => self.hull(&parts[1..], known),
            ExprKind::Fallback(pair) if pair[0].ty.present().is_numeric() => {
                Range { none: false, ..self.range(&pair[0], known) }.hull(self.range(&pair[1], known))
            }
            ExprKind::Arithmetic(operation, sides) => {
                combined(*operation, self.range(&sides[0], known), self.range(&sides[1], known))
            }
            ExprKind::Negate(operand) => {
                combined(Arithmetic::Subtract, Range::new(0.0, 0.0), self.range(operand, known))
            }
            ExprKind::Size(_) => Range::NOT_NEGATIVE,
            ExprKind::Summary(summary) if summary.aggregate == Aggregate::Count => Range::NOT_NEGATIVE,
            ExprKind::Builtin(function, arguments) => {
                self.function_range(*function, arguments, known).unwrap_or(of_type)
            }
            ExprKind::Call(formula, _) if expr.ty != Type::Text && !self.is_open(*formula) => {
                self.formula_range(*formula).unwrap_or(of_type)
            }
            _ => of_type,
        }
    }

    fn hull(&mut self, all: impl IntoIterator<Item = &'a Expr>, known: &Known) -> Range {
        all.into_iter().fold(Range::EMPTY, |range, next| range.hull(self.range(next, known)))
    }

    fn function_range(&mut self, function: Function, arguments: &'a [Expr], known: &Known) -> Option<Range> {
        let ranges: Vec<Range> = arguments.iter().map(|argument| self.range(argument, known)).collect();
        match function {
            Function::Min => ranges.into_iter().reduce(|a, b| combined(Arithmetic::Min, a, b)),
            Function::Max => ranges.into_iter().reduce(|a, b| combined(Arithmetic::Max, a, b)),
            Function::Clamp => {
                Some(combined(Arithmetic::Min, combined(Arithmetic::Max, ranges[0], ranges[1]), ranges[2]))
            }
            Function::Floor | Function::Ceil | Function::Round | Function::Whole => {
                Some(Range::new(ranges[0].low.floor(), ranges[0].high.ceil()))
            }
            Function::Random => Some(Range::new(ranges[0].low, ranges[1].high)),
            Function::Progress => Some(Range::new(0.0, 1.0)),
            Function::Abs | Function::Sqrt | Function::Length | Function::Now => Some(Range::NOT_NEGATIVE),
            Function::Pow
            | Function::Contains
            | Function::Handle
            | Function::Chance
            | Function::Unlocked
            | Function::Happened
            | Function::Stacks
            | Function::TimeLeft
            | Function::Parts
            | Function::Hint => None,
        }
    }

    /// What it can give, for any arguments.
    fn formula_range(&mut self, id: FormulaId) -> Option<Range> {
        let known = &Known::default();
        Some(match &self.pack[id].body {
            FormulaBody::Def(def) => {
                let cases = def
                    .steps
                    .iter()
                    .filter_map(|step| if let DefStep::Case { value, .. } = step { Some(value) } else { None });
                self.hull(cases.chain([&def.otherwise]), known)
            }
            FormulaBody::Table(table) => {
                self.hull(table.cells.iter().map(|(_, cell)| &cell.value).chain(&table.default), known)
            }
            FormulaBody::Curve(points) => {
                points.iter().fold(Range::EMPTY, |range, point| range.hull(Range::new(point.y, point.y)))
            }
            FormulaBody::Value(value) => {
                let raised = value
                    .min
                    .iter()
                    .fold(Range::ANY, |range, min| combined(Arithmetic::Max, range, self.range(min, known)));
                value.max.iter().fold(raised, |range, max| combined(Arithmetic::Min, range, self.range(max, known)))
            }
            FormulaBody::Lines(_) | FormulaBody::Parts(_) | FormulaBody::Missing => return None,
        })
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
