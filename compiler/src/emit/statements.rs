//! Statements: control flow, loops, and what rules hand to the kernel.

use tagalong_abi::layout::{NONE, WORD, high, register, row, world};
use wasm_encoder::ValType;

use super::ops::Op;
use super::writer::{Label, Writer, half_at, word_at};
use crate::ir::{Expr, Local, OutcomeId, Set, Stmt, StmtKind, Type};
use crate::source::Span;

impl Writer<'_, '_> {
    pub fn block(&mut self, body: &[Stmt]) {
        for (index, stmt) in body.iter().enumerate() {
            self.statement(stmt, &body[index + 1..]);
        }
    }

    fn statement(&mut self, stmt: &Stmt, following: &[Stmt]) {
        let span = stmt.span;
        match &stmt.kind {
            StmtKind::Assign(local, value) => {
                self.value(value);
                let local = self.local(*local);
                self.code().local_set(local);
            }
            StmtKind::Write(place, value) => self.write(place, value, false, span),
            StmtKind::Append(place, item) => self.write(place, item, true, span),
            StmtKind::If(branches, otherwise) => self.branches(branches, otherwise),
            StmtKind::Each(item, set, body) => self.each(*item, set, body, span),
            StmtKind::Break => self.loops.last().copied().into_iter().for_each(|end| self.jump(end)),
            StmtKind::Return(value) => {
                self.value(value);
                self.jump(self.frame.exit);
            }
            StmtKind::Step => self.step(following, span, false, |this| {
                this.zero(this.result_type());
                this.frame.exit
            }),
            StmtKind::Emit(outcome, arguments) => self.emit(*outcome, arguments, span),
            StmtKind::Mark(point) => {
                let flags = self.module.layout.points;
                self.value(point);
                self.code().i32_wrap_i64().i32_const(WORD as i32).i32_mul().i64_const(1).i64_store(word_at(flags));
            }
            _ => {
                self.request(stmt);
                self.code().drop();
            }
        }
    }

    /// A statement that is one call, which leaves a value to drop.
    fn request(&mut self, stmt: &Stmt) {
        let span = stmt.span;
        let op = match &stmt.kind {
            StmtKind::Queue(task, arguments) => {
                let entry = self.module.entry(Some(self.program[*task].run));
                self.int(entry);
                self.make(arguments.iter().map(Some), span);
                Op::Enqueue
            }
            StmtKind::Schedule(ticks, task, arguments) => {
                self.value(ticks);
                self.int(self.module.task_positions[task]);
                self.make(arguments.iter().map(Some), span);
                Op::Schedule
            }
            StmtKind::Cancel(task, arguments) => {
                self.int(self.module.task_positions[task]);
                self.int(
                    arguments.iter().rev().fold(0i64, |given, argument| given << 1 | i64::from(argument.is_some())),
                );
                self.make(arguments.iter().map(Option::as_ref), span);
                Op::Cancel
            }
            StmtKind::SetTag(actor, tag, wanted) => {
                self.words([actor, tag]);
                self.int(i64::from(*wanted));
                Op::SetTag
            }
            StmtKind::Despawn(actor) => {
                self.value(actor);
                Op::Despawn
            }
            StmtKind::Wake(watcher, actor) => {
                self.int(watcher.0);
                match actor {
                    Some(actor) => self.value(actor),
                    None => self.int(NONE),
                }
                return self.op(Op::Wake);
            }
            StmtKind::Evaluate(value) => return self.value(value),
            _ => return self.int(0),
        };
        self.op_at(op, span);
    }

    fn branches(&mut self, branches: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt]) {
        if let ([(condition, body)], []) = (branches, otherwise) {
            let end = self.open(None);
            self.branch(condition, false, end);
            self.block(body);
            return self.close();
        }
        let end = self.open(None);
        for (condition, body) in branches {
            let next = self.open(None);
            self.branch(condition, false, next);
            self.block(body);
            self.jump(end);
            self.close();
        }
        self.block(otherwise);
        self.close();
    }

    /// `next` leaves the loop by its label, or else pushes the next item.
    fn repeat(&mut self, item: Local, body: &[Stmt], span: Span, next: impl FnOnce(&mut Self, Label)) {
        let end = self.open(None);
        let again = self.open_loop();
        next(self, end);
        let item = self.local(item);
        self.code().local_set(item);
        self.step(body, span, true, |_| end);
        self.loops.push(end);
        self.block(body);
        self.loops.pop();
        self.jump(again);
        self.close();
        self.close();
    }

    fn each(&mut self, item: Local, set: &Set, body: &[Stmt], span: Span) {
        let tag = match set {
            Set::Range(first, last) => return self.each_in_range(item, first, last, body, span),
            Set::List(list) => {
                self.value(list);
                return self.each_in_list(item, body, span);
            }
            Set::Tag(tag) => Some(tag),
            Set::Everyone => None,
        };
        if !self.module.summaries.of_block(body).retags && tag.is_none_or(|tag| tag.index().is_some()) {
            return self.each_member(
                item,
                tag.and_then(Expr::index).unwrap_or(self.program.everyone()) as u32,
                body,
                span,
            );
        }
        match tag {
            Some(tag) => self.value(tag),
            None => self.int(self.program.everyone()),
        }
        self.op_at(Op::Members, span);
        self.each_in_list(item, body, span);
    }

    fn each_in_range(&mut self, item: Local, first: &Expr, last: &Expr, body: &[Stmt], span: Span) {
        self.words([first, last]);
        let (last, next) = (self.stash(ValType::I64), self.stash(ValType::I64));
        self.repeat(item, body, span, |this, end| {
            this.code().local_get(next).local_get(last).i64_gt_s();
            this.jump_if(end);
            this.code().local_get(next).local_get(next).i64_const(1).i64_add().local_set(next);
        });
        self.release([next, last]);
    }

    /// Takes the list from the stack. Its word is its own cursor: the length falls as the address rises.
    fn each_in_list(&mut self, item: Local, body: &[Stmt], span: Span) {
        let rest = self.stash(ValType::I64);
        self.repeat(item, body, span, |this, end| {
            this.code().local_get(rest).i64_const(1 << 32).i64_lt_u();
            this.jump_if(end);
            this.code().local_get(rest).i32_wrap_i64();
            this.load(this.local_type(item), 0);
            this.code().local_get(rest).i64_const(i64::from(WORD) - (1 << 32)).i64_add().local_set(rest);
        });
        self.release([rest]);
    }

    /// Follows the tag's links, which the body leaves alone.
    fn each_member(&mut self, item: Local, tag: u32, body: &[Stmt], span: Span) {
        self.code().i32_const(0).i32_load(half_at(world::TAGS + tag * world::TAG_SIZE + world::TAG_ENDS));
        let next = self.stash(ValType::I32);
        self.repeat(item, body, span, |this, end| {
            this.code().local_get(next).i32_eqz();
            this.jump_if(end);
            this.code().local_get(next).i64_load(word_at(row::ACTOR));
            this.code()
                .local_get(next)
                .i32_load(half_at(row::TAGS + tag * row::TAG_SIZE + row::TAG_LINKS))
                .local_set(next);
        });
        self.release([next]);
    }

    fn emit(&mut self, outcome: OutcomeId, arguments: &[Expr], span: Span) {
        let locals = self.stash_values(arguments);
        let id = Expr::int(outcome.0 as i64, span);
        let fields: Vec<(&Expr, u32)> =
            [(&id, 0)].into_iter().chain(arguments.iter().zip(locals.iter().copied())).collect();
        // Each run of plain fields is written inline; the kernel packs the others.
        for run in fields.chunk_by(|a, b| !a.0.ty.owns_memory() && !b.0.ty.owns_memory()) {
            if let [(field, local)] = run
                && field.ty.owns_memory()
            {
                self.type_ref(&field.ty);
                self.code().local_get(*local);
                self.op_at(Op::Put, span);
                self.code().drop();
                continue;
            }
            let bytes = run.len() as u32 * WORD;
            let address = self.reserve(register::OUTPUT_NEXT, register::OUTPUT_END, bytes, |this| {
                this.int(bytes);
                this.site(span);
                this.op(Op::GrowOutput);
            });
            for (index, (field, local)) in run.iter().enumerate() {
                self.code().local_get(address);
                self.packed(field, *local);
                self.code().f64_store(word_at(index as u32 * WORD));
            }
            self.release([address]);
        }

        if let Some(rules) = self.program[outcome].rules {
            let entry = self.module.entry(Some(rules));
            self.int(entry);
            self.make(arguments.iter().map(|_| None), span);
            let record = self.stash(ValType::I64);
            for (index, (argument, &local)) in arguments.iter().zip(&locals).enumerate() {
                self.code().local_get(record).i32_wrap_i64().local_get(local);
                self.pack_word(&argument.ty);
                self.code().i64_store(word_at(index as u32 * WORD));
            }
            self.code().local_get(record);
            self.op(Op::Enqueue);
            self.code().drop();
            self.release([record]);
        }
        self.release(locals);
    }

    /// Pushes a plain value as the packed format has it.
    fn packed(&mut self, field: &Expr, local: u32) {
        if let Some(constant) = field.constant() {
            let word = self.module.image.word(constant);
            let number = constant.number().unwrap_or(if word == NONE { f64::NAN } else { high(word).into() });
            self.code().f64_const(number.into());
            return;
        }
        let mut code = self.code();
        code.local_get(local);
        match field.ty.present() {
            Type::Number if field.ty.is_optional() => code.f64_reinterpret_i64(),
            Type::Number => code.f64_const(0.0.into()).f64_add(),
            Type::Actor => code.i64_const(32).i64_shr_u().f64_convert_i64_s(),
            _ => code.f64_convert_i64_s(),
        };
        if field.ty.is_optional() {
            code.f64_const(f64::NAN.into()).local_get(local).i64_const(NONE).i64_ne().select();
        }
    }
}
