//! `unlock`, and the built-in ways to ask about one.

use super::Checker;
use super::aggregates::pushed;
use super::frame::Rolls;
use super::gather::{Declaration, Declarations};
use super::names::{Callable, Global};
use super::shape::Shape;
use super::state::clamped;
use super::types::field;
use crate::ir::{
    Arithmetic, Builtin, Comparison, EnumId, Expr, ExprKind, Function, FunctionId, Named, OutcomeId, Place, Purpose,
    Query, Record, Set, Slot, SlotId, Stmt, StmtKind, Type, Watcher,
};
use crate::source::Span;

#[derive(Clone, Default)]
pub struct Unlocks {
    earned: Option<SlotId>,
    /// `hint`, `progress` and the query `unlocks`.
    shared: Vec<FunctionId>,
    progress_of: Vec<FunctionId>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_unlocks(&mut self) {
        let nowhere = Span::default();
        let earned = self.program.add(Slot::new(
            Named::built_in("unlocked", ""),
            Purpose::Unlocks,
            false,
            Type::Bool,
            vec![Type::UNLOCK],
        ));
        let fields = vec![
            field("id", Type::UNLOCK),
            field("unlocked", Type::Bool),
            field("hint", Type::Text),
            field("progress", Type::Number),
        ];
        let status = Type::Record(self.program.add(Record {
            named: Named::built_in("unlock-status", ""),
            fields,
            is_type: true,
        }));
        let earlier = self.types.declare("unlock-status", nowhere, status.clone());
        earlier.into_iter().for_each(|declared| self.clash("unlock-status", declared, Some(nowhere)));

        let shared = [("hint", Type::Text), ("progress", Type::Number), ("unlocks", status.list())]
            .map(|(name, ty)| self.reserve(format!("`{name}`"), nowhere, ty));
        let members = self.program[EnumId::UNLOCK].members.clone();
        let progress_of: Vec<FunctionId> = members
            .iter()
            .map(|unlock| self.reserve(format!("the progress of `{}`", unlock.name), unlock.span, Type::Number))
            .collect();
        shared.iter().chain(&progress_of).for_each(|&function| self.program[function].is_assembled = true);
        self.unlocks = Unlocks { earned: Some(earned), shared: shared.into(), progress_of };

        let earlier = self.globals.declare("unlocks", nowhere, Global::Callable(self.callables.len()));
        earlier.into_iter().for_each(|declared| self.clash("unlocks", declared, Some(nowhere)));
        self.callables.push(Callable { keyword: "def", function: shared[2], params: Vec::new() });
        let params = self.add_params(
            Named::built_in("unlocks", "Each unlock: whether it is earned, its hint, and its progress from 0 to 1."),
            Vec::new(),
        );
        self.program.queries.push(Query { params, run: shared[2] });
    }

    fn earned(&self, unlock: Expr) -> Option<Place> {
        Some(Place { slot: self.unlocks.earned?, owner: None, keys: vec![unlock] })
    }

    /// `unlocked(u)`, `hint(u)` or `progress(u)`.
    pub(super) fn unlock_state(&self, function: &str, unlock: Expr) -> Expr {
        let span = unlock.span;
        match (function, unlock.index()) {
            _ if unlock.ty == Type::Unknown => unlock,
            ("unlocked", _) => self.earned(unlock).map_or(Expr::error(span), |place| self.read(place, span)),
            ("hint", _) => self.call_function(self.unlocks.shared[0], vec![unlock], span),
            (_, Some(index)) => self.call_function(self.unlocks.progress_of[index], Vec::new(), span),
            (_, None) => self.call_function(self.unlocks.shared[1], vec![unlock], span),
        }
    }

    pub(super) fn define_unlocks(&mut self, declarations: &Declarations<'a>) {
        let hints: Vec<Expr> =
            declarations.of(&["unlock"]).enumerate().map(|(index, unlock)| self.define_unlock(index, unlock)).collect();
        let (span, Unlocks { shared, progress_of, .. }) = (Span::default(), self.unlocks.clone());
        let progress = progress_of.iter().map(|&function| self.call_function(function, Vec::new(), span)).collect();
        for (function, arms) in [(shared[0], hints), (shared[1], progress)] {
            let ty = self.program[function].result.clone();
            self.define(function, &[field("", Type::UNLOCK)], Rolls::default(), |this| {
                vec![Stmt::give(Expr::new(ExprKind::Select(this.param(0).into(), arms), ty, span))]
            });
        }

        let status = self.program[shared[2]].result.item().cloned().unwrap_or_default();
        self.define(shared[2], &[], Rolls::default(), |this| {
            let mut body = Vec::new();
            let (list, read_list) = this.variable(Expr::empty_list(status.clone(), span), &mut body);
            let (unlock, id) = this.temporary(Type::UNLOCK, span);
            let fields = [id.clone()]
                .into_iter()
                .chain(["unlocked", "hint", "progress"].map(|function| this.unlock_state(function, id.clone())))
                .collect();
            let add = Stmt::assign(list, pushed(&read_list, Expr::new(ExprKind::Make(fields), status, span)));
            let every_unlock = Set::Range(Expr::int(0, span), Expr::int(progress_of.len() as i64 - 1, span));
            body.extend([StmtKind::Each(unlock, every_unlock, vec![add]).at(span), Stmt::give(read_list)]);
            body
        });
    }

    /// Gives its hint.
    fn define_unlock(&mut self, index: usize, declaration: &Declaration) -> Expr {
        self.declaration_shape(
            declaration,
            Shape::new("unlock NAME when=CONDITION hint=\"TEXT\" { ... }").props(&["when", "hint"]).block(),
        );
        let (node, span, named) = (declaration.node, declaration.name.span, self.named(declaration));
        let (title, id) = (format!("unlock `{}`", named.name), Expr::member(index, Type::UNLOCK, span));
        let is_earned = self.unlock_state("unlocked", id.clone());
        let when = self.required(node, "when", "\"CONDITION\"");
        let condition = self.condition_function(&title, &[], when, Some("unlock's condition"), span);
        let is_due = self.pure_function(title.clone(), span, &[], "", |this| {
            Expr::all(vec![is_earned.clone().negated(), this.call_function(condition, Vec::new(), span)], span)
        });

        let check = self.reserve(title, span, Type::Bool);
        self.define(check, &[], Rolls::Allowed(named.within("unlock ", "")), |this| {
            let mut earn = vec![super::thresholds::answer_if_only_asked(span), StmtKind::Step.at(span)];
            earn.extend(this.earned(id.clone()).map(|place| StmtKind::Write(place, Expr::bool(true, span)).at(span)));
            earn.push(StmtKind::Emit(OutcomeId::UNLOCKED, vec![id]).at(span));
            earn.extend(this.mark("unlock", span));
            earn.extend(this.then_blocks(declaration.parts()));
            earn.push(Stmt::give(Expr::bool(true, span)));
            vec![
                StmtKind::Step.at(span),
                Stmt::when(Expr::all(vec![is_earned.clone().negated(), this.test(condition, span)], span), earn),
            ]
        });
        if let Some(flag) = self.earned(Expr::member(index, Type::UNLOCK, span)) {
            self.program.add(Watcher { named, tag: None, check, is_due, condition, flag, is_once: true });
        }

        // The condition's locals come with its expression.
        let Function { locals, body, .. } = self.program[condition].clone();
        self.define(self.unlocks.progress_of[index], &[], Rolls::default(), |this| {
            this.frame.locals = locals;
            let Some(StmtKind::Return(test)) = body.into_iter().next().map(|stmt| stmt.kind) else { return Vec::new() };
            vec![Stmt::give(is_earned.choose(Expr::number(1.0, span), this.progress(test)))]
        });
        Expr::text(&node.prop("hint").map(|hint| self.plain_text(hint)).unwrap_or_default(), span)
    }

    /// The statements of each part's `then`.
    pub(super) fn then_blocks<'n>(&mut self, parts: impl Iterator<Item = &'n crate::syntax::tree::Node>) -> Vec<Stmt> {
        let mut body = Vec::new();
        for part in parts {
            let blocks: Vec<_> = part.children.iter().filter(|child| child.is("then")).collect();
            if let [first, second, ..] = blocks[..] {
                self.diagnostics
                    .add(crate::diagnostic::Code::Repeated, second.span, "there is already a `then`")
                    .label(first.span, "here");
            }
            for block in blocks {
                self.shape(block, Shape::new("then { ... }").block());
                body.extend(self.block(&block.children));
            }
        }
        body
    }

    fn progress(&mut self, test: Expr) -> Expr {
        let span = test.span;
        let [zero, one] = [0.0, 1.0].map(|number| Expr::number(number, span));
        match test.kind {
            ExprKind::And(parts) if !parts.is_empty() => {
                let count = Expr::number(parts.len() as f64, span);
                self.combined_progress(parts, Arithmetic::Add, zero).arithmetic(Arithmetic::Divide, count)
            }
            ExprKind::Or(parts) => self.combined_progress(parts, Arithmetic::Max, zero),
            ExprKind::Compare(Comparison::AtLeast, sides) if sides[0].ty.is_numeric() => {
                let mut before = Vec::new();
                let [reached, goal] = sides.map(|side| {
                    let side = self.coerce(side, &Type::Number);
                    self.hold(side, &mut before)
                });
                let share = clamped(reached.clone(), Some(zero.clone()), Some(goal.clone()))
                    .arithmetic(Arithmetic::Divide, goal.clone());
                let is_met = reached.compare(Comparison::AtLeast, goal.clone()).choose(one, zero.clone());
                goal.compare(Comparison::Above, zero).choose(share, is_met).after(before)
            }
            kind => Expr { kind, ..test }.choose(one, zero),
        }
    }

    /// Every link counts, even one that an earlier link guards from dividing by zero. Such a link counts as 0.
    fn combined_progress(&mut self, parts: Vec<Expr>, operation: Arithmetic, zero: Expr) -> Expr {
        parts.into_iter().fold(zero, |total, part| {
            let (span, value) = (part.span, self.progress(part));
            let function = Function {
                span,
                locals: self.frame.locals.clone(),
                result: Type::Number,
                body: vec![Stmt::give(value)],
                ..Function::default()
            };
            total.arithmetic(
                operation,
                Expr::builtin(Builtin::Attempt(self.program.add(function)), Vec::new(), Type::Number, span),
            )
        })
    }
}
