//! Warns of conditions that are never or always true, by themselves or after the tests that come before them.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::ranges::{Known, Range, Solver};
use crate::diagnostic::{Code, Diagnostics};
use crate::schema::{Effect, Function};
use crate::source::Sources;
use crate::typed::{
    Branch, Decision, DefStep, Expr, ExprKind, FormulaBody, FormulaId, Line, Opening, Pack, Part, Rule, RuleKind, Stmt,
    StmtKind, Task, VariableId, Weighing,
};

/// How many of the latest tests a condition is compared with.
const MOST_COMPARED: usize = 16;
/// How many ranges one warning states.
const MOST_STATED: usize = 4;

/// A test that must have come out one way for the rules to get this far.
#[derive(Clone, Copy)]
struct Passed<'a> {
    test: &'a Expr,
    held: bool,
}

struct Checker<'a> {
    pack: &'a Pack,
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    lets: HashMap<VariableId, Range>,
}

pub fn check(pack: &Pack, sources: &Sources, diagnostics: &mut Diagnostics) {
    let mut checker = Checker { pack, sources, diagnostics, lets: HashMap::new() };
    for formula in &pack.formulas {
        checker.formula(&formula.body);
    }
    for task in &pack.tasks {
        checker.task(task);
    }
    for outcome in &pack.outcomes {
        checker.rules(&outcome.rules, &[]);
    }
    for table in &pack.reactions {
        checker.rules(&table.rules, &[]);
    }
    for decision in &pack.decisions {
        checker.decision(decision);
    }
    for when in pack.barks.iter().flat_map(|barks| &barks.lines).filter_map(|line| line.when.as_ref()) {
        checker.condition("line's condition", when, &[]);
    }
    for threshold in &pack.thresholds {
        checker.condition("threshold's condition", &threshold.when, &[]);
        if let Some(rearm) = &threshold.rearm {
            checker.condition("`rearm=`", rearm, &[]);
        }
        checker.block(&threshold.body, &[Passed { test: &threshold.when, held: true }]);
    }
    for unlock in &pack.unlocks {
        checker.condition("unlock's condition", &unlock.when, &[]);
        checker.block(&unlock.then, &[]);
    }
    for checkpoint in &pack.checkpoints {
        checker.condition("checkpoint", &checkpoint.when, &[]);
    }
    let moves = pack.playstyles.iter().flat_map(|playstyle| &playstyle.moves).map(|choice| &choice.body);
    for body in
        pack.every.iter().map(|every| &every.body).chain(pack.patches.iter().map(|patch| &patch.body)).chain(moves)
    {
        checker.block(body, &[]);
    }
}

fn note<'a>(passed: &mut Vec<Passed<'a>>, test: &'a Expr, held: bool) {
    if passed.len() == MOST_COMPARED {
        passed.remove(0);
    }
    passed.push(Passed { test, held });
}

/// Whether a statement leaves the world as it is for the statements after it.
fn changes_nothing(stmt: &Stmt) -> bool {
    let mut is_pure = true;
    stmt.walk(&mut |part| {
        if let Part::Stmt(stmt) = part {
            use StmtKind::*;
            is_pure &= matches!(
                stmt.kind,
                Let(..) | If(_) | Each(..) | Emit(..) | Do(..) | Schedule { .. } | Cancel(..) | Ask(_)
            );
        }
    });
    is_pure
}

/// Whether a test reads only parameters and `let`s, and so comes out the same whatever changes.
fn is_lasting(passed: &Passed) -> bool {
    let mut is_lasting = true;
    passed.test.walk(&mut |part| {
        is_lasting &= match part {
            Part::Expr(Expr { kind: ExprKind::Builtin(function, _), .. }) => {
                function.form().effect == Effect::None || *function == Function::Now
            }
            Part::Expr(expr) => !matches!(
                expr.kind,
                ExprKind::Read(_) | ExprKind::Has(_) | ExprKind::Stacks(..) | ExprKind::Call(..) | ExprKind::Unlocks
            ),
            Part::Set(_) | Part::Stmt(_) => false,
        };
    });
    is_lasting
}

impl<'a> Checker<'a> {
    fn formula(&mut self, body: &'a FormulaBody) {
        match body {
            FormulaBody::Def(def) => {
                let mut passed = Vec::new();
                for step in &def.steps {
                    match step {
                        DefStep::Let(stmt) => self.statement(stmt, &mut passed),
                        DefStep::Case { condition, .. } => {
                            self.condition("case", condition, &passed);
                            note(&mut passed, condition, false);
                        }
                    }
                }
            }
            FormulaBody::Value(value) => {
                for when in value.modifiers.iter().filter_map(|modifier| modifier.when.as_ref()) {
                    self.condition("modifier's condition", when, &[]);
                }
            }
            FormulaBody::Lines(lines) => self.lines(lines),
            FormulaBody::Curve(_) | FormulaBody::Table(_) | FormulaBody::Parts(_) | FormulaBody::Missing => {}
        }
    }

    fn lines(&mut self, lines: &'a [Line]) {
        let mut lines: Vec<&Line> = lines.iter().collect();
        lines.sort_by_key(|line| Reverse(line.priority));
        let (mut outranking, mut always_eligible) = (Vec::<(&Expr, Known)>::new(), None::<&Line>);
        for equals in lines.chunk_by(|a, b| a.priority == b.priority) {
            let mut checked = Vec::new();
            for line in equals {
                if let Some(higher) = always_eligible {
                    self.diagnostics
                        .add(Code::NeverTrue, line.span, "this line is never said: another always outranks it")
                        .label(higher.span, "this has a higher priority, and no `when=`")
                        .help("give this line a higher `priority=`, or the other a `when=`");
                } else if let Some(when) = &line.when {
                    // Most lines are for another speaker or place, and leaving those out spares the solver.
                    let known = Solver::new(self.pack).certain_of(when);
                    let rivals = outranking[outranking.len().saturating_sub(MOST_COMPARED)..].iter();
                    let rivals = rivals.filter(|(_, other)| !known.contradicts(other));
                    let passed: Vec<_> = rivals.map(|&(test, _)| Passed { test, held: false }).collect();
                    self.condition("line's condition", when, &passed);
                    checked.push((when, known));
                }
            }
            always_eligible = always_eligible.or(equals.iter().find(|line| line.when.is_none()).copied());
            outranking.extend(checked);
        }
    }

    fn task(&mut self, task: &'a Task) {
        let mut passed = Vec::new();
        for line in &task.opening {
            match line {
                Opening::Let(stmt) => self.statement(stmt, &mut passed),
                Opening::Guard { condition, .. } => {
                    self.condition("guard", condition, &passed);
                    note(&mut passed, condition, true);
                }
            }
        }
        self.block(&task.body, &passed);
        passed.retain(is_lasting);
        self.rules(&task.rules, &passed);
    }

    fn rules(&mut self, rules: &'a [Rule], passed: &[Passed<'a>]) {
        for rule in rules {
            if let RuleKind::On { when, body } = &rule.kind {
                let passed = self.given("rule's condition", when, passed);
                self.block(body, &passed);
            }
        }
    }

    fn decision(&mut self, decision: &'a Decision) {
        self.block(&decision.lets, &[]);
        for option in &decision.options {
            let mut passed = self.given("option's condition", &option.when, &[]);
            for line in &option.weighing {
                if let Weighing::Let(stmt) = line {
                    self.statement(stmt, &mut passed);
                }
            }
            self.block(option.then.as_deref().unwrap_or_default(), &passed);
        }
    }

    /// Checks a `when=`, and gives what is known where it holds.
    fn given(&mut self, what: &str, when: &'a Option<Expr>, passed: &[Passed<'a>]) -> Vec<Passed<'a>> {
        let mut passed = passed.to_vec();
        if let Some(when) = when {
            self.condition(what, when, &passed);
            note(&mut passed, when, true);
        }
        passed
    }

    fn block(&mut self, body: &'a [Stmt], passed: &[Passed<'a>]) {
        let mut passed = passed.to_vec();
        for stmt in body {
            self.statement(stmt, &mut passed);
        }
    }

    fn statement(&mut self, stmt: &'a Stmt, passed: &mut Vec<Passed<'a>>) {
        match &stmt.kind {
            StmtKind::Let(variable, value) => {
                let range = Solver::new(self.pack).knowing(&self.lets).range(value, &Known::default());
                self.lets.insert(variable.id, range);
            }
            StmtKind::If(branches) => self.branches(branches, passed.clone()),
            _ => {}
        }
        if !passed.is_empty() && !changes_nothing(stmt) {
            passed.retain(is_lasting);
        }
        // A later turn sees what an earlier one changed.
        if let StmtKind::Each(_, body) = &stmt.kind {
            self.block(body, passed);
        }
    }

    fn branches(&mut self, branches: &'a [Branch], mut passed: Vec<Passed<'a>>) {
        for Branch { condition, body, .. } in branches {
            // A test of constants is a setting.
            if condition.as_ref().is_some_and(|condition| condition.constant().is_some()) {
                self.block(body, &passed);
                continue;
            }
            let inside = self.given("condition", condition, &passed);
            self.block(body, &inside);
            if let Some(condition) = condition {
                note(&mut passed, condition, false);
            }
        }
    }

    fn is_possible(&self, condition: &Expr, truth: bool, passed: &[Passed]) -> bool {
        let tests: Vec<_> =
            [(condition, truth)].into_iter().chain(passed.iter().map(|passed| (passed.test, passed.held))).collect();
        !Solver::new(self.pack).knowing(&self.lets).ways(&tests).is_empty()
    }

    /// `#true`, or a constant that switches a rule off, is so on purpose.
    fn is_a_switch(&self, condition: &Expr) -> bool {
        let is_switch =
            |part: &Expr| part.constant().is_some() && !self.sources.text(part.span).contains(['<', '>', '=']);
        let is_a_chance_of_nothing = |[roll, limit]: &[Expr; 2]| {
            matches!(roll.kind, ExprKind::Builtin(Function::Random, _))
                && limit.constant_number() == Some(0.0)
                && self.sources.text(limit.span) != "0"
        };
        match &condition.kind {
            ExprKind::Compare(_, sides) => is_a_chance_of_nothing(sides),
            ExprKind::And(parts) | ExprKind::Or(parts) => parts.iter().any(is_switch),
            _ => is_switch(condition),
        }
    }

    fn condition(&mut self, what: &str, condition: &Expr, passed: &[Passed]) {
        if self.is_a_switch(condition) || self.sources[condition.span.file].is_library {
            return;
        }
        if !self.is_possible(condition, true, &[]) {
            return match what {
                "checkpoint" => {
                    self.warn(Code::OutOfBounds, condition, "no player can ever reach this checkpoint".into())
                }
                _ => self.warn(Code::NeverTrue, condition, format!("this {what} is never true")),
            };
        }
        // A table of rolls may well end in `else-if "roll <= 100"`, so what a `let` can be is left out here.
        if Solver::new(self.pack).ways(&[(condition, false)]).is_empty() {
            return self.warn(Code::AlwaysTrue, condition, format!("this {what} is always true"));
        }
        // What a setting switches off is left alone.
        if passed.iter().any(|passed| self.is_a_switch(passed.test)) || self.is_possible(condition, true, passed) {
            return;
        }
        let Some(last) = (0..passed.len()).find(|&last| !self.is_possible(condition, true, &passed[..=last])) else {
            return;
        };
        // If the earlier tests rule each other out, that is reported where it happens.
        if !self.is_possible(passed[last].test, passed[last].held, &passed[..last]) {
            return;
        }
        let (cause, help) = match (passed[last].held, what) {
            (true, "guard") => ("can never pass once an earlier one has", "change one of the two"),
            (true, _) => ("is never true here: an earlier test rules it out", "change one of the two"),
            (false, "line's condition") => (
                "never counts: whenever it holds, a line of higher priority is eligible",
                "give the narrower line the higher `priority=`",
            ),
            (false, _) => ("is never reached: whenever it holds, so does an earlier one", "put the narrower one first"),
        };
        self.diagnostics
            .add(Code::NeverTrue, condition.span, format!("this {what} {cause}"))
            .label(passed[last].test.span, "this comes first")
            .help(help);
    }

    /// Says what the compared values can be.
    fn warn(&mut self, code: Code, condition: &Expr, message: String) {
        let (mut sides, mut statements) = (Vec::new(), Vec::<String>::new());
        compared(self.pack, condition, &mut sides, &mut HashSet::new());
        let warning = self.diagnostics.add(code, condition.span, message);
        for side in sides {
            let range = Solver::new(self.pack).knowing(&self.lets).range(side, &Known::default());
            let name = self.sources.text(side.span);
            let statement = match (range.low.is_finite(), range.high.is_finite()) {
                (true, true) => format!("`{name}` runs from {} to {}", range.low, range.high),
                (true, false) => format!("`{name}` is at least {}", range.low),
                (false, true) => format!("`{name}` is at most {}", range.high),
                (false, false) => continue,
            };
            if !statements.contains(&statement) && statements.len() < MOST_STATED {
                statements.push(statement);
                if let ExprKind::Read(place) = &side.kind {
                    warning.label(self.pack[place.state].named.span, "its bounds are here");
                }
            }
        }
        if !statements.is_empty() {
            warning.message += &format!(": {}", statements.join(", and "));
        }
        warning.help(match (statements.is_empty(), code) {
            (true, Code::AlwaysTrue) => "one of its parts must hold; perhaps an `or` should be an `and`",
            (true, _) => "its parts cannot all hold at once; perhaps an `and` should be an `or`",
            (false, _) => "change the condition or the bounds",
        });
    }
}

/// The numbers that a condition compares, also in the simple `def`s that it calls.
fn compared<'a>(pack: &'a Pack, condition: &'a Expr, sides: &mut Vec<&'a Expr>, seen: &mut HashSet<FormulaId>) {
    condition.walk(&mut |part| {
        let Part::Expr(expr) = part else { return };
        let values = match &expr.kind {
            ExprKind::Compare(_, pair) => &pair[..],
            ExprKind::Tested(pair, _) => &pair[..1],
            ExprKind::Call(formula, _)
                if let Some(result) = pack.sole_result(*formula)
                    && seen.insert(*formula) =>
            {
                return compared(pack, result, sides, seen);
            }
            _ => &[],
        };
        sides.extend(values.iter().filter(|side| side.constant().is_none() && side.ty.is_numeric()));
    });
}
