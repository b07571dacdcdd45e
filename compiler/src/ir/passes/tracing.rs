//! Makes each write to a stat or fact report itself, as a hidden outcome: see [`Trace`].

use crate::instrument::{NOTE_PREFIX, Note, Trace};
use crate::ir::{Expr, ExprKind, FunctionId, Local, Outcome, Place, Program, Stmt, StmtKind};
use crate::model::{Field, Named, Record, RecordId, Type};
use crate::source::Span;

impl Program {
    /// The parameters of an event or outcome that only tracing knows, and their name.
    pub fn hidden_record(&mut self, fields: Vec<Field>) -> (String, RecordId) {
        let name = format!("{NOTE_PREFIX}{}", self.types.records.len());
        (name.clone(), self.types.add_record(Record { named: Named::built_in(name, ""), fields, is_type: false }))
    }

    /// Adds a hidden outcome, and gives the statement that emits it.
    pub fn note(&mut self, trace: &mut Trace, note: Note, fields: Vec<(String, Expr)>) -> Stmt {
        let (name, params) =
            self.hidden_record(fields.iter().map(|(name, value)| Field::built_in(name, value.ty.clone())).collect());
        trace.notes.insert(name, note);
        let values = fields.into_iter().map(|(_, value)| value).collect();
        StmtKind::Emit(self.add(Outcome { params, rules: None }), values).at(Span::default())
    }
}

pub fn report_writes(program: &mut Program, trace: &mut Trace) {
    Tracer { program, trace, locals: Vec::new() }.rewrite_all(Tracer::report_write);
}

pub struct Tracer<'a> {
    pub program: &'a mut Program,
    pub trace: &'a mut Trace,
    /// Those of the function being rewritten.
    pub locals: Vec<Type>,
}

impl Tracer<'_> {
    pub fn rewrite_all(&mut self, mut replace: impl FnMut(&mut Self, Stmt) -> Vec<Stmt>) {
        for id in (0..self.program.functions.len()).map(FunctionId) {
            let body = std::mem::take(&mut self.program[id].body);
            self.locals = std::mem::take(&mut self.program[id].locals);
            self.program[id].body = self.rewrite(body, &mut replace);
            self.program[id].locals = std::mem::take(&mut self.locals);
        }
    }

    pub fn note(&mut self, note: Note, fields: Vec<(String, Expr)>) -> Stmt {
        self.program.note(self.trace, note, fields)
    }

    pub fn hold(&mut self, value: Expr, into: &mut Vec<Stmt>) -> Expr {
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
    pub fn hold_operands(&mut self, place: &mut Place, value: &mut Expr) -> Vec<Stmt> {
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
        if !slot.is_declared() {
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
}
