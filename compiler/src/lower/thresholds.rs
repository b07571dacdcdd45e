//! `threshold`: a condition, a flag that says it has fired, and a check that the kernel calls. Also `checkpoint`.

use super::Lowerer;
use super::frame::Luck;
use crate::ir::{Builtin, Expr, ExprKind, FunctionId, Local, Place, Purpose, Slot, Stmt, StmtKind, Watcher, WatcherId};
use crate::model::{Comparison, Type};
use crate::source::Span;
use crate::typed::{self, Checkpoint, Signature, Threshold, Watched};

/// Stands in a check where it is about to change something.
pub fn answer_if_only_asked(span: Span) -> Stmt {
    let is_asked = Expr::builtin(Builtin::OnlyAsking, Vec::new(), Type::Bool, span);
    Stmt::when(is_asked, vec![Stmt::give(Expr::bool(true, span))])
}

impl Lowerer<'_> {
    pub(super) fn condition_function(
        &mut self,
        of: &str,
        span: Span,
        params: &Signature,
        condition: &typed::Expr,
    ) -> FunctionId {
        self.pure_function(format!("the condition of {of}"), span, params, |this| this.expr(condition))
    }

    pub(super) fn threshold(&mut self, threshold: &Threshold) {
        let Threshold { named, watched, params, is_once, .. } = threshold;
        let (title, span) = (format!("threshold `{}`", named.name), named.span);
        let condition = self.condition_function(&title, span, params, &threshold.when);
        let rearm = threshold.rearm.as_ref().map(|rearm| self.condition_function(&title, span, params, rearm));
        let slot =
            self.program.add(Slot::new(named.clone(), Purpose::Threshold, watched.is_some(), Type::Bool, Vec::new()));

        // Each of its functions has `self` as its first local.
        let owner = watched.map(|_| Expr::new(ExprKind::Local(Local(0)), Type::Actor, span));
        let flag = Place { slot, owner: owner.clone(), keys: Vec::new() };
        let test = |function| Expr::new(ExprKind::Call(function, owner.iter().cloned().collect()), Type::Bool, span);
        let set_flag = |to| StmtKind::Write(flag.clone(), Expr::bool(to, span)).at(span);
        let has_fired = self.read(flag.clone(), span);
        let wake = StmtKind::Wake(WatcherId(self.program.watchers.len()), owner.clone()).at(span);

        let is_due = self.pure_function(format!("whether {title} is due"), span, params, |_| match rearm {
            _ if *is_once => Expr::all(vec![has_fired.clone().negated(), test(condition)], span),
            Some(rearm) => has_fired.clone().choose(test(rearm), test(condition)),
            None => has_fired.clone().compare(Comparison::Unequal, test(condition)),
        });
        let disarm = || vec![answer_if_only_asked(span), set_flag(false)];
        let arm = match rearm {
            _ if *is_once => Vec::new(),
            Some(rearm) => vec![Stmt::when(
                test(rearm),
                [disarm(), vec![Stmt::when(test(condition), vec![wake.clone()])]].concat(),
            )],
            None => vec![Stmt::when(test(condition).negated(), disarm())],
        };
        let check = self.reserve(title, span, &Type::Bool);
        self.define(check, params, Luck::Rule(named.within("threshold ", "")), |this| {
            let mut fire = vec![answer_if_only_asked(span), StmtKind::Step.at(span), set_flag(true)];
            fire.extend(rearm.map(|_| wake));
            fire.extend(this.marked_block("threshold", span, &threshold.body));
            fire.push(Stmt::give(Expr::bool(true, span)));
            vec![
                StmtKind::Step.at(span),
                StmtKind::If(vec![(has_fired, arm), (test(condition), fire)], Vec::new()).at(span),
            ]
        });
        let tag = watched.map(|watched| match watched {
            Watched::Tag(tag) => tag,
            Watched::Everyone => self.program.everyone(),
        });
        self.program.add(Watcher {
            named: named.clone(),
            tag,
            check,
            is_due,
            condition,
            flag,
            is_once: *is_once,
            sleeps: false,
            is_tested_by_kernel: false,
        });
    }

    pub(super) fn checkpoint(&mut self, Checkpoint { named, params, when }: &Checkpoint) {
        let run = self.condition_function(&format!("checkpoint `{}`", named.name), named.span, params, when);
        self.add_query(&format!("{}.reached", named.name), &named.doc, params, run);
        self.program.checkpoints.push(named.clone());
    }
}
