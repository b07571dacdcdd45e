//! Checks what the back end takes for granted, so that a slip in lowering or a pass is caught where it is made.

use super::{Expr, ExprKind, Function, Local, Part, Place, Program, RecordId, Stmt, StmtKind, Type, walk};

impl Program {
    /// Each is a fault in the compiler.
    pub(super) fn flaws(&self) -> Vec<String> {
        let mut flaws = Vec::new();
        for function in &self.functions {
            let verifier = Verifier { program: self, function };
            walk(&function.body, &mut |part| {
                let flaw = match part {
                    Part::Stmt(stmt) => verifier.statement(stmt),
                    Part::Expr(expr) => verifier.expression(expr),
                };
                flaws.extend(flaw.err().map(|flaw| format!("in {}: {flaw}", function.name)));
            });
            if breaks_out(&function.body) {
                flaws.push(format!("in {}: a break outside any loop", function.name));
            }
        }
        flaws
    }
}

fn breaks_out(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| match &stmt.kind {
        StmtKind::Break => true,
        StmtKind::If(branches, otherwise) => branches.iter().any(|(_, body)| breaks_out(body)) || breaks_out(otherwise),
        _ => false,
    })
}

type Verdict = Result<(), String>;

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Verifier<'_> {
    fn statement(&self, stmt: &Stmt) -> Verdict {
        let program = self.program;
        match &stmt.kind {
            StmtKind::Assign(local, value) => self.is_a(value, self.local(*local)?),
            StmtKind::Write(place, value) => self.is_a(value, self.place(place)?),
            StmtKind::Append(place, value) => {
                self.is_a(value, self.place(place)?.item().ok_or("an append to no list")?)
            }
            StmtKind::If(branches, _) => {
                branches.iter().try_for_each(|(condition, _)| self.is_a(condition, &Type::Bool))
            }
            StmtKind::Each(item, ..) => self.local(*item).map(drop),
            StmtKind::Return(value) => self.is_a(value, &self.function.result),
            StmtKind::Emit(outcome, fields) => self.are_fields(fields, program[*outcome].params),
            StmtKind::Queue(task, arguments) | StmtKind::Schedule(_, task, arguments) => {
                self.are_fields(arguments, program[*task].params)
            }
            StmtKind::SetTag(actor, tag, _) => self.are([actor, tag], [&Type::Actor, &Type::TAG]),
            StmtKind::Despawn(actor) | StmtKind::Wake(_, Some(actor)) => self.is_a(actor, &Type::Actor),
            StmtKind::Mark(point) if let Some(point) = point.index().filter(|&point| point >= program.points) => {
                Err(format!("there is no point {point}"))
            }
            StmtKind::Break
            | StmtKind::Evaluate(_)
            | StmtKind::Step
            | StmtKind::Cancel(..)
            | StmtKind::Wake(..)
            | StmtKind::Mark(_) => Ok(()),
        }
    }

    fn expression(&self, expr: &Expr) -> Verdict {
        let all = |parts: &[Expr], ty: &Type| parts.iter().try_for_each(|part| self.is_a(part, ty));
        match &expr.kind {
            _ if expr.ty == Type::Unknown => Err("a value of no type".into()),
            ExprKind::Local(local) => self.is_a(expr, self.local(*local)?),
            ExprKind::Read(place) => self.is_a(expr, self.place(place)?),
            ExprKind::Has(pair) => self.are(&**pair, [&Type::Actor, &Type::TAG]),
            ExprKind::Make(items) => match expr.ty.present() {
                Type::Record(id) => self.are_fields(items, *id),
                list => all(items, list.item().ok_or("neither a list nor a record is made")?),
            },
            ExprKind::Not(operand) => self.is_a(operand, &Type::Bool),
            ExprKind::And(parts) | ExprKind::Or(parts) => all(parts, &Type::Bool),
            ExprKind::If(parts) => self.are(&**parts, [&Type::Bool, &expr.ty, &expr.ty]),
            ExprKind::Compare(_, sides) => self.is_a(&sides[1], &sides[0].ty),
            ExprKind::Arithmetic(_, sides) => all(&**sides, &expr.ty),
            ExprKind::Select(_, arms) => all(arms, &expr.ty),
            ExprKind::Call(id, arguments) => {
                let callee = &self.program[*id];
                self.are(arguments, callee.params.iter().map(|param| &callee.locals[param.0]))?;
                self.is_a(expr, &callee.result)
            }
            ExprKind::Block(_, result) => self.is_a(result, &expr.ty),
            ExprKind::Constant(_) | ExprKind::Field(..) | ExprKind::Builtin(..) => Ok(()),
        }
    }

    fn local(&self, local: Local) -> Result<&Type, String> {
        self.function.locals.get(local.0).ok_or_else(|| format!("there is no local {}", local.0))
    }

    fn place(&self, place: &Place) -> Result<&Type, String> {
        let slot = &self.program[place.slot];
        self.are(place.operands(), slot.per_actor.then_some(&Type::Actor).into_iter().chain(&slot.keys))?;
        Ok(&slot.ty)
    }

    fn are_fields(&self, values: &[Expr], record: RecordId) -> Verdict {
        self.are(values, self.program[record].fields.iter().map(|field| &field.ty))
    }

    fn are<'e>(
        &self,
        values: impl IntoIterator<Item = &'e Expr>,
        types: impl IntoIterator<Item = &'e Type>,
    ) -> Verdict {
        let (values, types): (Vec<_>, Vec<_>) = (values.into_iter().collect(), types.into_iter().collect());
        if values.len() != types.len() {
            return Err(format!("{} values stand where {} are needed", values.len(), types.len()));
        }
        values.into_iter().zip(types).try_for_each(|(value, ty)| self.is_a(value, ty))
    }

    fn is_a(&self, value: &Expr, wanted: &Type) -> Verdict {
        if value.ty == *wanted {
            return Ok(());
        }
        let [given, wanted] = [&value.ty, wanted].map(|ty| ty.name(&self.program.types));
        Err(format!("`{given}` stands where `{wanted}` is needed"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;

    #[test]
    fn each_kind_of_flaw_is_found() {
        let span = Span::default();
        let body = vec![
            Stmt::assign(Local(0), Expr::number(1.0, span)),
            Stmt::assign(Local(1), Expr::int(1, span)),
            StmtKind::Evaluate(Expr::new(
                ExprKind::Call(Default::default(), vec![Expr::int(1, span)]),
                Type::Int,
                span,
            ))
            .at(span),
            StmtKind::Break.at(span),
        ];
        let function =
            Function { name: "f".into(), locals: vec![Type::Int], result: Type::Int, body, ..Function::default() };
        let expected = [
            "in f: `number` stands where `int` is needed",
            "in f: there is no local 1",
            "in f: 1 values stand where 0 are needed",
            "in f: a break outside any loop",
        ];
        assert_eq!(Program { functions: vec![function], ..Program::default() }.flaws(), expected);
    }
}
