//! Rewrites a program so that it can say why: see [`Trace`].

mod measures;

use crate::instrument::{Instrument, Note, Point, Trace};
use crate::ir::{
    Expr, ExprKind, Field, Function, FunctionId, Local, Named, Outcome, OutcomeId, Place, Program, Purpose, Record,
    Stmt, StmtKind, Task, TaskKind, Type,
};
use crate::source::{Sources, Span};

pub fn add_tracing(program: &mut Program, points: &[Point], sources: &Sources, instrument: Instrument) -> Trace {
    let mut tracer = Tracer { program, points, sources, trace: Trace::default(), locals: Vec::new() };
    let originals = tracer.program.functions.len();
    let report = if instrument == Instrument::Trace {
        tracer.explain_guards();
        tracer.explain_values();
        tracer.explain_watchers();
        Tracer::report_write
    } else {
        tracer.add_sample_query();
        Tracer::report_measured
    };
    for id in (0..originals).map(FunctionId) {
        let function = &mut tracer.program[id];
        let body = std::mem::take(&mut function.body);
        tracer.locals = std::mem::take(&mut function.locals);
        tracer.program[id].body = tracer.rewrite(body, &mut { report });
        tracer.program[id].locals = std::mem::take(&mut tracer.locals);
    }
    tracer.trace
}

struct Tracer<'a> {
    program: &'a mut Program,
    points: &'a [Point],
    sources: &'a Sources,
    trace: Trace,
    /// Those of the function being rewritten.
    locals: Vec<Type>,
}

fn is_guard(stmt: &Stmt) -> bool {
    let refuses = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Emit(OutcomeId::REFUSED, _));
    matches!(&stmt.kind, StmtKind::If(branches, _) if branches.iter().any(|(_, body)| body.iter().any(refuses)))
}

impl Tracer<'_> {
    fn hidden_record(&mut self, fields: Vec<Field>) -> (String, crate::ir::RecordId) {
        let name = format!("#note{}", self.program.records.len());
        (name.clone(), self.program.add(Record { named: Named::built_in(name, ""), fields, is_type: false }))
    }

    fn note(&mut self, note: Note, fields: Vec<(String, Expr)>) -> Stmt {
        let (name, params) = self.hidden_record(
            fields
                .iter()
                .map(|(name, value)| Field { named: Named::built_in(name, ""), ty: value.ty.clone() })
                .collect(),
        );
        self.trace.notes.insert(name, note);
        StmtKind::Emit(
            self.program.add(Outcome { params, rules: None }),
            fields.into_iter().map(|(_, value)| value).collect(),
        )
        .at(Span::default())
    }

    fn hold(&mut self, value: Expr, into: &mut Vec<Stmt>) -> Expr {
        let read = Expr::new(ExprKind::Local(Local(self.locals.len())), value.ty.clone(), value.span);
        into.push(Stmt::assign(Local(self.locals.len()), value));
        self.locals.push(read.ty.clone());
        read
    }

    /// Replaces each statement, in nested blocks too.
    fn rewrite(&mut self, body: Vec<Stmt>, replace: &mut impl FnMut(&mut Self, Stmt) -> Vec<Stmt>) -> Vec<Stmt> {
        let mut rewritten = Vec::new();
        for mut stmt in body {
            let blocks: Vec<&mut Vec<Stmt>> = match &mut stmt.kind {
                StmtKind::If(branches, otherwise) => {
                    branches.iter_mut().map(|(_, body)| body).chain([otherwise]).collect()
                }
                StmtKind::Each(_, _, body) => vec![body],
                _ => Vec::new(),
            };
            blocks.into_iter().for_each(|block| *block = self.rewrite(std::mem::take(block), replace));
            rewritten.extend(replace(self, stmt));
        }
        rewritten
    }

    /// Evaluates a write's operands beforehand, so that its place can be read around it.
    fn hold_operands(&mut self, place: &mut Place, value: &mut Expr) -> Vec<Stmt> {
        let mut body = Vec::new();
        for operand in place.owner.iter_mut().chain(&mut place.keys).chain([value]) {
            *operand = self.hold(operand.clone(), &mut body);
        }
        body
    }

    fn report_write(&mut self, mut stmt: Stmt) -> Vec<Stmt> {
        let (span, is_append) = (stmt.span, matches!(stmt.kind, StmtKind::Append(..)));
        let (StmtKind::Write(place, value) | StmtKind::Append(place, value)) = &mut stmt.kind else {
            return vec![stmt];
        };
        let slot = self.program[place.slot].clone();
        if !matches!(slot.purpose, Purpose::Stat | Purpose::Fact) {
            return vec![stmt];
        }
        let mut body = self.hold_operands(place, value);
        let current = Expr::new(ExprKind::Read(Place::clone(place).into()), slot.ty, span);
        let mut fields: Vec<(String, Expr)> = place.owner.iter().map(|owner| ("actor".into(), owner.clone())).collect();
        fields.extend(place.keys.iter().enumerate().map(|(index, key)| (format!("key{index}"), key.clone())));
        if is_append {
            fields.push(("appended".into(), value.clone()));
        } else {
            fields.extend([("before".into(), self.hold(current.clone(), &mut body)), ("after".into(), current)]);
        }
        body.extend([stmt, self.note(Note::Wrote { state: slot.named.name, span }, fields)]);
        body
    }

    /// Adds a hidden event with the parameters and locals of `model`.
    fn explainer(
        &mut self,
        kind: &'static str,
        name: &str,
        model: FunctionId,
        fields: Vec<Field>,
        build: impl FnOnce(&mut Self, Vec<Stmt>) -> Vec<Stmt>,
    ) {
        let model = self.program[model].clone();
        self.locals = model.locals;
        let body = build(self, model.body);
        let run = self.program.add(Function {
            body,
            locals: std::mem::take(&mut self.locals),
            result: Type::Bool,
            is_walled: false,
            ..model
        });
        let (hidden, params) = self.hidden_record(fields);
        self.program.add(Task { kind: TaskKind::Event, params, run });
        self.trace.explainers.insert((kind, name.into()), hidden);
    }

    /// Evaluates a condition as the rules would, noting each test on the way. Gives how it came out.
    fn explain(&mut self, condition: Expr, into: &mut Vec<Stmt>) -> Expr {
        let (span, goes_on_if) = (condition.span, matches!(condition.kind, ExprKind::And(_)));
        let mut operands = Vec::new();
        let test = match condition.kind {
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let (result, local) = (self.hold(Expr::bool(goes_on_if, span), into), Local(self.locals.len() - 1));
                for part in parts {
                    let mut body = Vec::new();
                    let outcome = self.explain(part, &mut body);
                    body.push(Stmt::assign(local, outcome));
                    into.push(Stmt::when(if goes_on_if { result.clone() } else { result.clone().negated() }, body));
                }
                return result;
            }
            ExprKind::Compare(comparison, sides) => {
                let sides = sides.map(|side| if side.constant().is_some() { side } else { self.hold(side, into) });
                operands.extend(sides.iter().cloned());
                Expr::new(ExprKind::Compare(comparison, sides.into()), Type::Bool, span)
            }
            // `x in (a, b)` names its `x` first.
            ExprKind::Block(body, result) => {
                let named = |stmt: &Stmt| {
                    if let StmtKind::Assign(local, value) = &stmt.kind {
                        Some(Expr { kind: ExprKind::Local(*local), ..value.clone() })
                    } else {
                        None
                    }
                };
                operands.extend(
                    body.first().and_then(named).filter(|operand| operand.span != span && span.contains(operand.span)),
                );
                into.extend(body);
                *result
            }
            kind => Expr { kind, ..condition },
        };
        let holds = self.hold(test, into);
        let is_literal = |operand: &Expr| {
            operand.constant().is_some()
                && (!operand.ty.is_numeric() || self.sources.text(operand.span).parse::<f64>().is_ok())
        };
        let shown = operands
            .into_iter()
            .filter(|operand| !is_literal(operand))
            .map(|operand| (self.sources.text(operand.span).to_string(), operand));
        let fields = [("holds".to_string(), holds.clone())].into_iter().chain(shown).collect();
        into.push(self.note(Note::Tested(span), fields));
        holds
    }

    fn explain_guards(&mut self) {
        for task in self.program.tasks.clone().into_iter().filter(|task| task.kind != TaskKind::Routine) {
            let record = self.program[task.params].clone();
            self.explainer("event", &record.named.name, task.run, record.fields, |this, mut body| {
                body.truncate(body.iter().rposition(is_guard).map_or(0, |last| last + 1));
                let mut explained = Vec::new();
                for stmt in body {
                    match (is_guard(&stmt), stmt.kind) {
                        (true, StmtKind::If(mut branches, _)) => {
                            let (refuses, refusal) = branches.remove(0);
                            let condition = if let ExprKind::Not(condition) = refuses.kind {
                                *condition
                            } else {
                                refuses.negated()
                            };
                            let holds = this.explain(condition, &mut explained);
                            explained.push(Stmt::when(holds.negated(), refusal));
                        }
                        (_, kind) => explained.push(kind.at(stmt.span)),
                    }
                }
                explained
            });
        }
    }

    fn explain_values(&mut self) {
        for query in self.program.queries.clone() {
            let record = self.program[query.params].clone();
            let mut replace = |this: &mut Self, stmt: Stmt| match stmt.kind {
                StmtKind::Mark(point, operands) => vec![this.note(Note::Applied(this.points[point].span), operands)],
                StmtKind::Return(_) => vec![Stmt::give(Expr::bool(false, stmt.span))],
                _ => vec![stmt],
            };
            self.explainer("query", &record.named.name, query.run, record.fields, |this, body| {
                this.rewrite(body, &mut replace)
            });
        }
    }

    fn explain_watchers(&mut self) {
        for watcher in self.program.watchers.clone() {
            let span = watcher.named.span;
            let actor = watcher.tag.map(|_| Expr::new(ExprKind::Local(Local(0)), Type::Actor, span));
            let fields = actor.iter().map(|_| Field { named: Named::built_in("self", ""), ty: Type::Actor }).collect();
            let kind = if self.program[watcher.flag.slot].purpose == Purpose::Unlocks { "unlock" } else { "threshold" };
            self.explainer(kind, &watcher.named.name, watcher.condition, fields, |this, body| {
                let mut explained = Vec::new();
                if let Some(((tag, named), actor)) =
                    watcher.tag.and_then(|tag| Some((tag, this.program.tags().get(tag)?))).zip(actor.clone())
                {
                    explained
                        .push(this.note(Note::Member(named.name.clone()), vec![("member".into(), actor.has(tag))]));
                }
                let fired = Expr::new(ExprKind::Read(watcher.flag.clone().into()), Type::Bool, span);
                explained.push(this.note(Note::Fired, vec![("fired".into(), fired)]));
                if let Some(StmtKind::Return(condition)) = body.into_iter().next().map(|stmt| stmt.kind) {
                    this.explain(condition, &mut explained);
                }
                explained
            });
        }
    }
}
