//! The call graph: no recursion, bounded depth and work, and what each function may do.

use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{self, Arithmetic, Builtin, Expr, ExprKind, FunctionId, Part, Program, Stmt, StmtKind};
use crate::limits;
use crate::source::Span;

/// Each counts what the function's callees do too.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// Statements and expressions, as if every call were inlined. A constant counts only as a branch of a `Select`.
    pub size: u64,
    depth: usize,
    pub loops: bool,
    pub may_fail: bool,
    /// It gives or takes a tag, or spawns.
    pub retags: bool,
    /// Another function calls this one. Not inherited from callees.
    pub is_called: bool,
}

pub struct Summaries(Vec<Summary>);

impl std::ops::Index<FunctionId> for Summaries {
    type Output = Summary;

    fn index(&self, function: FunctionId) -> &Summary {
        &self.0[function.0]
    }
}

impl Summary {
    fn include(&mut self, other: &Self) {
        self.size = self.size.saturating_add(other.size);
        self.depth = self.depth.max(other.depth + 1);
        self.loops |= other.loops;
        self.may_fail |= other.may_fail;
        self.retags |= other.retags;
    }

    fn note(&mut self, part: Part) {
        self.size += match part {
            Part::Expr(Expr { kind: ExprKind::Constant(_), .. }) => 0,
            Part::Expr(Expr { kind: ExprKind::Select(_, arms), .. })
                if arms.iter().any(|arm| arm.constant().is_none()) =>
            {
                arms.len() as u64
            }
            _ => 1,
        };
        match part {
            Part::Stmt(stmt) => {
                self.loops |= matches!(stmt.kind, StmtKind::Each(..));
                self.retags |= matches!(stmt.kind, StmtKind::SetTag(..));
            }
            Part::Expr(expr) => {
                self.retags |= matches!(expr.kind, ExprKind::Builtin(Builtin::Spawn(_), _));
                self.may_fail |= may_fail(expr);
                self.loops |= matches!(expr.kind, ExprKind::Builtin(Builtin::Characters | Builtin::Contains, _));
            }
        }
    }
}

fn may_fail(expr: &Expr) -> bool {
    use Builtin::*;
    match &expr.kind {
        ExprKind::Arithmetic(operation, _) => !matches!(operation, Arithmetic::Min | Arithmetic::Max),
        ExprKind::Builtin(builtin, _) => {
            !matches!(builtin, Retype | OnlyAsking | Widen | Negate | Abs | Whole | Now | ActorId | Count | Length)
        }
        ExprKind::Make(_) => true,
        _ => false,
    }
}

impl Summaries {
    /// Reports circles, and chains of calls that are too long.
    pub fn of(program: &Program, diagnostics: &mut Diagnostics) -> Self {
        let mut search = Search {
            program,
            diagnostics,
            states: vec![State::Unseen; program.functions.len()],
            path: Vec::new(),
            called: Vec::new(),
        };
        let mut summaries: Vec<Summary> =
            (0..program.functions.len()).map(|index| search.visit(FunctionId(index))).collect();
        let implied = program.slots.iter().filter_map(|slot| slot.clamp);
        search.called.into_iter().chain(implied).for_each(|function| summaries[function.0].is_called = true);
        Self(summaries)
    }

    /// Takes in functions that were added later, and call only earlier ones.
    pub fn extend(&mut self, program: &Program) {
        for function in &program.functions[self.0.len()..] {
            self.0.push(Summary { is_called: true, ..self.of_block(&function.body) });
        }
    }

    pub fn of_block(&self, body: &[Stmt]) -> Summary {
        let mut summary = Summary::default();
        ir::walk(body, &mut |part| {
            summary.note(part);
            if let Part::Expr(expr) = part {
                expr.callee().into_iter().for_each(|(callee, _)| summary.include(&self[callee]));
            }
        });
        summary
    }
}

#[derive(Clone)]
enum State {
    Unseen,
    Open,
    Done(Summary),
}

struct Search<'a> {
    program: &'a Program,
    diagnostics: &'a mut Diagnostics,
    states: Vec<State>,
    /// Each open function, and where it calls the next.
    path: Vec<(FunctionId, Span)>,
    called: Vec<FunctionId>,
}

impl Search<'_> {
    fn visit(&mut self, id: FunctionId) -> Summary {
        match self.states[id.0] {
            State::Done(summary) => return summary,
            State::Open => {
                self.circle(id);
                return Summary::default();
            }
            State::Unseen => self.states[id.0] = State::Open,
        }
        let function = &self.program[id];
        let (mut summary, mut calls) = (Summary::default(), Vec::new());
        ir::walk(&function.body, &mut |part| {
            summary.note(part);
            if let Part::Expr(expr) = part {
                calls.extend(expr.callee().map(|(callee, _)| (callee, expr.span)));
            }
        });
        for (callee, span) in calls {
            self.called.push(callee);
            self.path.push((id, span));
            summary.include(&self.visit(callee));
            self.path.pop();
        }
        if summary.depth > limits::CALL_DEPTH || summary.size > limits::STRAIGHT_LINE_WORK {
            let problem = if summary.depth > limits::CALL_DEPTH {
                "calls through too long a chain of others"
            } else {
                "does too much work in one call"
            };
            self.diagnostics
                .add(Code::TooLarge, function.span, format!("{} {problem}", function.name))
                .help("name a repeated result with `let`, or store it in a stat");
            summary = Summary::default();
        }
        self.states[id.0] = State::Done(summary);
        summary
    }

    fn circle(&mut self, start: FunctionId) {
        let circle: Vec<_> = self
            .path
            .iter()
            .skip_while(|(function, _)| *function != start)
            .filter(|(_, span)| *span != Span::default())
            .collect();
        let Some(((_, first_call), others)) = circle.split_first() else { return };
        let names: Vec<&str> = circle
            .iter()
            .map(|(function, _)| self.program[*function].name.as_str())
            .filter(|name| !name.is_empty())
            .take(12)
            .collect();
        let message = match names[..] {
            [only] => format!("{only} calls itself"),
            _ => format!("these call each other in a circle: {}", names.join(" → ")),
        };
        let diagnostic = self.diagnostics.add(Code::Circle, *first_call, message);
        diagnostic.help("a rule cannot call itself; loop with `each` or `for`, or `schedule` it for later");
        others.iter().take(12).for_each(|(_, call)| _ = diagnostic.label(*call, "and then here"));
    }
}
