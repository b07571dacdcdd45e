//! Spending steps, and knowing which rule spent them.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use tagalong_abi::descriptor::{self, Slice};
use tagalong_abi::layout::register;
use wasm_encoder::ValType;

use super::Module;
use super::ops::Op;
use super::writer::{Label, Writer, half_at};
use crate::instrument::Rule;
use crate::ir::{FunctionId, Stmt};
use crate::source::Span;

#[derive(Default)]
pub struct Spenders {
    pub rules: IndexSet<Rule>,
    /// Each line that spends steps, and the position of its rule.
    sites: BTreeMap<u32, usize>,
}

impl Module<'_> {
    /// The declaration around a place. A sheet's row and what the compiler makes go by their function.
    fn rule_at(&mut self, span: Span, function: FunctionId) -> usize {
        let (all, function) = (&self.program.rules, &self.program[function]);
        let around = |span: Span| {
            let before =
                &all[..all.partition_point(|rule| (rule.span.file, rule.span.start) <= (span.file, span.start))];
            before.last().filter(|rule| rule.span.contains(span) && span != Span::default()).cloned()
        };
        let rule = around(span).or_else(|| around(function.span));
        self.spenders
            .rules
            .insert_full(rule.unwrap_or_else(|| Rule { name: function.name.clone(), span: function.span }))
            .0
    }

    pub(super) fn describe_spenders(&mut self) -> Slice {
        let sites = std::mem::take(&mut self.spenders.sites);
        let describe = |(site, rule): (u32, usize)| {
            let Rule { name, span } = self.spenders.rules[rule].clone();
            descriptor::Spender { site, rule_site: self.site(span), name: self.image.text(&name) }
        };
        let described: Vec<_> = sites.into_iter().map(describe).collect();
        self.image.array(&described)
    }
}

impl Writer<'_, '_> {
    /// Spends the steps that `following` costs. If there are too few, jumps to where `leave` says.
    pub fn step(&mut self, following: &[Stmt], span: Span, is_a_turn: bool, leave: impl FnOnce(&mut Self) -> Label) {
        let (cost, site) = (self.module.work.steps(following), self.module.site(span));
        let rule = self.module.rule_at(span, self.frame.function);
        self.module.spenders.sites.extend((site != 0).then_some((site, rule)));
        if self.program.is_profiled {
            self.int(rule);
            self.int(!is_a_turn);
            self.op(Op::ProfileSpend);
            self.code().drop();
        }

        let steps = self.borrow(ValType::I32);
        self.code().i32_const(0).i32_const(0).i32_load(half_at(register::STEPS)).i32_const(cost as i32).i32_sub();
        self.code().local_tee(steps).i32_store(half_at(register::STEPS)).local_get(steps).i32_const(0).i32_lt_s();
        self.release([steps]);
        self.open_if();
        self.int(site);
        self.op(Op::MoreSteps);
        self.code().i64_eqz();
        self.open_if();
        let exit = leave(self);
        self.jump(exit);
        self.close();
        self.close();
    }

    /// In a build for profiling, tells the kernel when a function that spends steps begins and ends.
    pub fn profiled(&mut self, function: FunctionId, write: impl FnOnce(&mut Self)) {
        if !(self.program.is_profiled && self.module.summaries[function].spends) {
            return write(self);
        }
        let rule = self.module.rule_at(self.program[function].span, function);
        self.int(rule);
        self.op(Op::ProfileEnter);
        let outer = self.stash(ValType::I64);
        write(self);
        self.code().local_get(outer);
        self.op(Op::ProfileLeave);
        self.code().drop();
        self.release([outer]);
    }
}
