//! The IR as text, for `tagalong build --emit ir`. Nothing reads it back.

use std::fmt;

use super::{
    Builtin, Constant, Expr, ExprKind, FunctionId, Place, Program, RecordId, Set, SlotId, Stmt, StmtKind, Type,
};

pub const HEADING: &str = "// The IR of a Tagalong pack.";

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let printer = Printer(self);
        writeln!(formatter, "{HEADING}\npack {} {:?}\n", self.pack.name, self.version)?;
        for line in printer.slots().into_iter().chain(printer.entries()) {
            writeln!(formatter, "{line}")?;
        }
        (0..self.functions.len()).try_for_each(|index| writeln!(formatter, "\n{}", printer.function(FunctionId(index))))
    }
}

struct Printer<'a>(&'a Program);

fn listed(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

fn lower_case(word: impl fmt::Debug) -> String {
    format!("{word:?}").to_lowercase()
}

impl Printer<'_> {
    fn ty(&self, ty: &Type) -> String {
        ty.name(&self.0.types)
    }

    fn name(&self, params: RecordId) -> &str {
        &self.0[params].named.name
    }

    fn slots(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for slot in &self.0.slots {
            let keys =
                listed(slot.per_actor.then_some(&Type::Actor).into_iter().chain(&slot.keys).map(|key| self.ty(key)));
            let (purpose, default) = (lower_case(slot.purpose), self.constant(&slot.default, &slot.ty));
            let mut line = format!("{purpose} <{}>[{keys}]: {} = {default}", slot.named.name, self.ty(&slot.ty));
            line.extend(slot.clamp.map(|clamp| format!(", bounded by f{}", clamp.0)));
            line.extend(slot.written.map(|waker| format!(", wakes by f{}", waker.0)));
            lines.push(line);
        }
        lines
    }

    /// Each function that the kernel calls.
    fn entries(&self) -> Vec<String> {
        let program = self.0;
        let mut all: Vec<(String, Option<FunctionId>)> = Vec::new();
        all.extend(
            program
                .tasks
                .iter()
                .map(|task| (format!("{} {}", task.kind.word(), self.name(task.params)), Some(task.run))),
        );
        all.extend(
            program.outcomes.iter().map(|outcome| (format!("after {}", self.name(outcome.params)), outcome.rules)),
        );
        all.extend(program.queries.iter().map(|query| (format!("query {}", self.name(query.params)), Some(query.run))));
        all.extend(
            program.watchers.iter().map(|watcher| (format!("watcher {}", watcher.named.name), Some(watcher.check))),
        );
        all.extend(program.every.iter().map(|every| (format!("every {}", every.period), Some(every.run))));
        all.extend(program.patches.iter().map(|patch| (format!("patch {}", patch.named.name), Some(patch.run))));
        let tags = program.tags().iter().map(|tag| tag.name.as_str()).chain(["actors"]);
        all.extend(tags.zip(&program.tag_changed).map(|(tag, waker)| (format!("joining or leaving {tag}"), *waker)));
        all.push(("each tick".into(), program.ticked));
        all.into_iter().filter_map(|(what, function)| Some(format!("{what}: f{}", function?.0))).collect()
    }

    fn function(&self, id: FunctionId) -> String {
        let function = &self.0[id];
        let params =
            listed(function.params.iter().map(|param| format!("${}: {}", param.0, self.ty(&function.locals[param.0]))));
        format!(
            "// {}\nf{}({params}): {} {}",
            function.name,
            id.0,
            self.ty(&function.result),
            self.block(&function.body, None)
        )
    }

    fn block(&self, body: &[Stmt], result: Option<&Expr>) -> String {
        let parts: Vec<String> =
            body.iter().map(|stmt| self.statement(stmt)).chain(result.map(|result| self.expr(result))).collect();
        let lines: String = parts.iter().flat_map(|part| part.lines()).map(|line| format!("    {line}\n")).collect();
        if lines.is_empty() { "{}".into() } else { format!("{{\n{lines}}}") }
    }

    fn statement(&self, stmt: &Stmt) -> String {
        let task = |task: &super::TaskId| self.name(self.0[*task].params);
        match &stmt.kind {
            StmtKind::Assign(local, value) => format!("${} = {}", local.0, self.expr(value)),
            StmtKind::Write(place, value) => format!("{} = {}", self.place(place), self.expr(value)),
            StmtKind::Append(place, value) => format!("append {}, {}", self.place(place), self.expr(value)),
            StmtKind::If(branches, otherwise) => {
                let tested = branches
                    .iter()
                    .map(|(condition, body)| format!("if {} {}", self.expr(condition), self.block(body, None)));
                tested
                    .chain((!otherwise.is_empty()).then(|| self.block(otherwise, None)))
                    .collect::<Vec<_>>()
                    .join(" else ")
            }
            StmtKind::Each(item, set, body) => {
                format!("each ${} in {} {}", item.0, self.set(set), self.block(body, None))
            }
            StmtKind::Break => "break".into(),
            StmtKind::Return(value) => format!("return {}", self.expr(value)),
            StmtKind::Evaluate(value) => self.expr(value),
            StmtKind::Step => "step".into(),
            StmtKind::Emit(outcome, fields) => {
                format!("emit {}({})", self.name(self.0[*outcome].params), self.exprs(fields))
            }
            StmtKind::Queue(id, arguments) => format!("queue {}({})", task(id), self.exprs(arguments)),
            StmtKind::Schedule(ticks, id, arguments) => {
                format!("schedule {}({}) in {}", task(id), self.exprs(arguments), self.expr(ticks))
            }
            StmtKind::Cancel(id, arguments) => {
                let arguments =
                    arguments.iter().map(|given| given.as_ref().map_or("_".into(), |given| self.expr(given)));
                format!("cancel {}({})", task(id), listed(arguments))
            }
            StmtKind::SetTag(actor, tag, true) => format!("tag {}", self.exprs([actor, tag])),
            StmtKind::SetTag(actor, tag, false) => format!("untag {}", self.exprs([actor, tag])),
            StmtKind::Despawn(actor) => format!("despawn {}", self.expr(actor)),
            StmtKind::Wake(id, actor) => format!("wake {}({})", self.0[*id].named.name, self.exprs(actor)),
            StmtKind::Mark(point) => format!("mark {}", self.expr(point)),
        }
    }

    fn set(&self, set: &Set) -> String {
        match set {
            Set::Tag(source) | Set::List(source) => self.expr(source),
            Set::Everyone => "actors".into(),
            Set::Range(first, last) => format!("{}..{}", self.expr(first), self.expr(last)),
        }
    }

    fn slot(&self, slot: SlotId) -> String {
        format!("<{}>", self.0[slot].named.name)
    }

    fn place(&self, place: &Place) -> String {
        format!("{}[{}]", self.slot(place.slot), self.exprs(place.operands()))
    }

    fn exprs<'e>(&self, all: impl IntoIterator<Item = &'e Expr>) -> String {
        listed(all.into_iter().map(|expr| self.expr(expr)))
    }

    fn expr(&self, expr: &Expr) -> String {
        let call = |name: &str, operands: &[Expr]| format!("{name}({})", self.exprs(operands));
        match &expr.kind {
            ExprKind::Constant(constant) => self.constant(constant, &expr.ty),
            ExprKind::Local(local) => format!("${}", local.0),
            ExprKind::Read(place) => self.place(place),
            ExprKind::Has(pair) => call("has", &**pair),
            ExprKind::Field(record, index) => format!("{}.{index}", self.expr(record)),
            ExprKind::Make(items) => format!("[{}]", self.exprs(items)),
            ExprKind::Not(operand) => format!("not({})", self.expr(operand)),
            ExprKind::And(parts) => call("and", parts),
            ExprKind::Or(parts) => call("or", parts),
            ExprKind::If(parts) => call("if", &**parts),
            ExprKind::Compare(comparison, sides) => call(&lower_case(comparison), &**sides),
            ExprKind::Arithmetic(operation, sides) => call(&lower_case(operation), &**sides),
            ExprKind::Select(index, arms) => format!("[{}][{}]", self.exprs(arms), self.expr(index)),
            ExprKind::Builtin(builtin, operands) => call(&self.builtin(*builtin, &expr.ty), operands),
            ExprKind::Call(function, arguments) => call(&format!("f{}", function.0), arguments),
            ExprKind::Block(body, result) => self.block(body, Some(result)),
        }
    }

    fn builtin(&self, builtin: Builtin, ty: &Type) -> String {
        match builtin {
            Builtin::Retype => format!("as<{}>", self.ty(ty)),
            Builtin::FirstKeys(slot) => format!("keys{}", self.slot(slot)),
            Builtin::HasFirstKey(slot) => format!("haskey{}", self.slot(slot)),
            Builtin::Chance(slot) => format!("chance{}", self.slot(slot)),
            Builtin::Random(slot) => format!("random{}", self.slot(slot)),
            Builtin::Pick(slot) => format!("pick{}", self.slot(slot)),
            Builtin::PickWeighted(slot) => format!("pickweighted{}", self.slot(slot)),
            Builtin::PickLine(slot) => format!("pickline{}", self.slot(slot)),
            Builtin::Spawn(slot) => format!("spawn{}", self.slot(slot)),
            Builtin::Attempt(function) => format!("attempt<f{}>", function.0),
            plain => lower_case(plain),
        }
    }

    fn constant(&self, constant: &Constant, ty: &Type) -> String {
        match (constant, ty.present()) {
            (Constant::None, _) => "none".into(),
            (Constant::Int(flag), Type::Bool) => (*flag != 0).to_string(),
            (Constant::Int(index), Type::Enum(id)) if let Some(member) = self.0[*id].members.get(*index as usize) => {
                member.name.clone()
            }
            (Constant::Int(int), _) => int.to_string(),
            (Constant::Number(number), _) => format!("{number:?}"),
            (Constant::Text(text) | Constant::Message(text, _), _) => format!("{text:?}"),
            (Constant::Actor(id), _) => self.0.actors[*id].name.clone(),
            (Constant::Items(fields), Type::Record(id)) => {
                format!(
                    "[{}]",
                    listed(
                        fields.iter().zip(&self.0[*id].fields).map(|(value, field)| self.constant(value, &field.ty))
                    )
                )
            }
            (Constant::Items(items), list) => {
                format!("[{}]", listed(items.iter().map(|item| self.constant(item, list.item().unwrap_or(list)))))
            }
        }
    }
}
