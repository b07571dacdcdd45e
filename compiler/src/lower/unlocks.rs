//! `unlock`, and the built-in ways to ask about one.

use super::Lowerer;
use super::frame::Luck;
use super::thresholds::answer_if_only_asked;
use crate::ir::{Builtin, Expr, ExprKind, FunctionId, Place, Purpose, Set, Slot, SlotId, Stmt, StmtKind, Watcher};
use crate::model::{Arithmetic, Comparison, Field, Named, OutcomeId, Type};
use crate::source::Span;
use crate::typed::{self, Signature, Unit, Unlock};

#[derive(Default)]
pub struct Unlocks {
    earned: SlotId,
    hint: FunctionId,
    progress: FunctionId,
    list: FunctionId,
    progress_of: Vec<FunctionId>,
}

impl Lowerer<'_> {
    pub(super) fn declare_unlocks(&mut self) {
        let earned =
            Slot::new(Named::built_in("unlocked", ""), Purpose::Unlocks, false, Type::Bool, vec![Type::UNLOCK]);
        let titles = (0..self.pack.unlocks.len()).map(|index| self.pack.title(Unit::Progress(index)));
        self.unlocks = Unlocks {
            earned: self.program.add(earned),
            hint: self.reserve("`hint`".into(), Span::default(), &Type::Text),
            progress: self.reserve("`progress`".into(), Span::default(), &Type::Number),
            list: self.reserve("`unlocks`".into(), Span::default(), &self.pack.unlock_status.clone().list()),
            progress_of: titles.map(|(name, span)| self.reserve(name, span, &Type::Number)).collect(),
        };
        let doc = "Each unlock: whether it is earned, its hint, and its progress from 0 to 1.";
        self.add_query("unlocks", doc, &Signature::default(), self.unlocks.list);
    }

    fn earned(&self, unlock: Expr) -> Place {
        Place { slot: self.unlocks.earned, owner: None, keys: vec![unlock] }
    }

    pub(super) fn is_earned(&self, unlock: Expr) -> Expr {
        let span = unlock.span;
        self.read(self.earned(unlock), span)
    }

    pub(super) fn hint(&self, unlock: Expr) -> Expr {
        let span = unlock.span;
        self.call(self.unlocks.hint, vec![unlock], span)
    }

    pub(super) fn progress(&self, unlock: Expr) -> Expr {
        let span = unlock.span;
        match unlock.index() {
            Some(index) => self.call(self.unlocks.progress_of[index], Vec::new(), span),
            None => self.call(self.unlocks.progress, vec![unlock], span),
        }
    }

    pub(super) fn unlock_list(&self, span: Span) -> Expr {
        self.call(self.unlocks.list, Vec::new(), span)
    }

    pub(super) fn define_unlocks(&mut self) {
        let (span, unlocks) = (Span::default(), &self.pack.unlocks);
        for (index, unlock) in unlocks.iter().enumerate() {
            self.unlock(index, unlock);
        }
        let hints = unlocks.iter().map(|unlock| self.expr(&unlock.hint)).collect();
        let progress = self.unlocks.progress_of.iter().map(|&function| self.call(function, Vec::new(), span)).collect();
        let which = Signature { fields: vec![Field::built_in("", Type::UNLOCK)], variables: Vec::new() };
        for (function, arms, ty) in
            [(self.unlocks.hint, hints, Type::Text), (self.unlocks.progress, progress, Type::Number)]
        {
            self.define(function, &which, Luck::None, |this| {
                vec![Stmt::give(Expr::new(ExprKind::Select(this.param(0).into(), arms), ty, span))]
            });
        }

        let status = self.pack.unlock_status.clone();
        self.define(self.unlocks.list, &Signature::default(), Luck::None, |this| {
            let mut body = Vec::new();
            let (list, id) =
                (this.cell(Expr::empty_list(status.clone(), span), &mut body), this.temporary(&Type::UNLOCK, span));
            let fields = vec![id.get(), this.is_earned(id.get()), this.hint(id.get()), this.progress(id.get())];
            let add = list.push(Expr::new(ExprKind::Make(fields), status, span));
            let every_unlock = Set::Range(Expr::int(0, span), Expr::int(unlocks.len() as i64 - 1, span));
            body.extend([StmtKind::Each(id.local, every_unlock, vec![add]).at(span), Stmt::give(list.get())]);
            body
        });
    }

    fn unlock(&mut self, index: usize, Unlock { named, when, then, .. }: &Unlock) {
        let (title, span, no_params) = (format!("unlock `{}`", named.name), named.span, Signature::default());
        let id = Expr::member(index, Type::UNLOCK, span);
        let (flag, is_earned) = (self.earned(id.clone()), self.is_earned(id.clone()));
        let condition = self.condition_function(&title, span, &no_params, when);
        let due = Expr::all(vec![is_earned.clone().negated(), self.call(condition, Vec::new(), span)], span);
        let is_due = self.pure_function(format!("whether {title} is due"), span, &no_params, |_| due.clone());

        let check = self.reserve(title, span, &Type::Bool);
        self.define(check, &no_params, Luck::Rule(named.within("unlock ", "")), |this| {
            let mut earn = vec![
                answer_if_only_asked(span),
                StmtKind::Step.at(span),
                StmtKind::Write(flag.clone(), Expr::bool(true, span)).at(span),
                StmtKind::Emit(OutcomeId::UNLOCKED, vec![id]).at(span),
            ];
            earn.extend(this.marked_block("unlock", span, then));
            earn.push(Stmt::give(Expr::bool(true, span)));
            vec![StmtKind::Step.at(span), Stmt::when(due, earn)]
        });
        self.program.add(Watcher {
            named: named.clone(),
            tag: None,
            check,
            is_due,
            condition,
            flag,
            is_once: true,
            sleeps: false,
            is_tested_by_kernel: false,
        });
        self.define(self.unlocks.progress_of[index], &no_params, Luck::None, |this| {
            vec![Stmt::give(is_earned.choose(Expr::number(1.0, span), this.nearness(when)))]
        });
    }

    /// How near a condition is to holding, from 0 to 1.
    fn nearness(&mut self, test: &typed::Expr) -> Expr {
        let span = test.span;
        match &test.kind {
            typed::ExprKind::And(links) => {
                let count = Expr::number(links.len() as f64, span);
                self.combined_nearness(links, Arithmetic::Add, span).arithmetic(Arithmetic::Divide, count)
            }
            typed::ExprKind::Or(links) => self.combined_nearness(links, Arithmetic::Max, span),
            _ => match test.as_goal() {
                Some([reached, goal]) => self.share_of_goal(reached, goal, span),
                None => self.expr(test).choose(Expr::number(1.0, span), Expr::number(0.0, span)),
            },
        }
    }

    fn share_of_goal(&mut self, reached: &typed::Expr, goal: &typed::Expr, span: Span) -> Expr {
        let ([zero, one], mut before) = ([0.0, 1.0].map(|number| Expr::number(number, span)), Vec::new());
        let [reached, goal] = [reached, goal].map(|side| {
            let side = self.expr(side);
            let side = self.convert(side, &Type::Number);
            self.hold(side, &mut before)
        });
        let share = reached
            .clone()
            .clamped(Some(zero.clone()), Some(goal.clone()))
            .arithmetic(Arithmetic::Divide, goal.clone());
        let is_met = reached.compare(Comparison::AtLeast, goal.clone()).choose(one, zero.clone());
        goal.compare(Comparison::Above, zero).choose(share, is_met).after(before)
    }

    /// Every link counts, even one that an earlier link guards from dividing by zero. Such a link counts as 0.
    fn combined_nearness(&mut self, links: &[typed::Expr], operation: Arithmetic, span: Span) -> Expr {
        let mut total = Expr::number(0.0, span);
        for link in links {
            let name = "a part of an unlock's progress".into();
            let function = self.pure_function(name, link.span, &Signature::default(), |this| this.nearness(link));
            total = total
                .arithmetic(operation, Expr::builtin(Builtin::Attempt(function), Vec::new(), Type::Number, link.span));
        }
        total
    }
}
