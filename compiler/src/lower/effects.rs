//! Changing an effect's stacks: `apply`, `clear`, and the timers that end them.

use std::collections::HashSet;

use super::Lowerer;
use super::frame::{Cell, Luck};
use super::stacks::{Stack, clock, never};
use crate::ir::{Builtin, Expr, ExprKind, FunctionId, Place, SlotId, Stmt, StmtKind};
use crate::model::Arithmetic::{Add, Max, Min, Remainder, Subtract};
use crate::model::Comparison::{Above, AtLeast, Below, Equal, Unequal};
use crate::model::{Field, RecordId, TaskId, Type};
use crate::source::Span;
use crate::typed::{self, Application, EffectId, FormulaBody, Part, Stacks};

/// What all the rules that use one effect share.
#[derive(Clone, Copy)]
pub struct Shared {
    /// The tick for which an actor's timers are set, or 0.
    due: SlotId,
    /// `(holder, arguments..., strength, lasts)`.
    apply: FunctionId,
    /// `(holder)` sets the timers for the next tick at which something is due.
    set_timers: FunctionId,
    /// `(holder)` gives a list of `group`s.
    pub groups: FunctionId,
    pub group: RecordId,
    /// `(holder, tag)`.
    pub grants: FunctionId,
}

impl Lowerer<'_> {
    pub(super) fn declare_effects(&mut self) {
        for (index, effect) in self.pack.effects.iter().enumerate() {
            let (name, span) = (&effect.named.name, effect.named.span);
            // A copy would have no timers.
            self.program[SlotId(effect.stacks.0)].is_inherited = false;
            let (due, group) = (
                self.bookkeeping(effect.named.within("due ", ""), true, Vec::new()),
                self.group_record(EffectId(index)),
            );
            let shared = Shared {
                due,
                apply: self.reserve(format!("effect `{name}`"), span, &Type::Nothing),
                set_timers: self.reserve(format!("the timers of `{name}`"), span, &Type::Nothing),
                groups: self.reserve(format!("the weights of `{name}`"), span, &Type::Record(group).list()),
                group,
                grants: self.reserve(format!("what `{name}` grants"), span, &Type::Bool),
            };
            self.effects.push(shared);
        }
    }

    /// This follows the other routines, and gives the timers their bodies.
    pub(super) fn define_effects(&mut self) {
        let watched = self.watched_effects();
        for id in (0..self.effects.len()).map(EffectId) {
            let (effect, shared) = (&self.pack[id], self.effects[id.0]);
            let (routines, holder) = (effect.routines, &self.pack[effect.routines.due].params);
            let mut params = effect.params.clone();
            params.fields.extend([Type::Number, Type::Int.optional()].map(|ty| Field::built_in("", ty)));
            self.define(shared.apply, &params, Luck::None, |this| this.add_stack(id));
            self.define(shared.set_timers, holder, Luck::None, |this| this.set_timers(id, watched.contains(&id)));
            self.define(self.program[routines.act].run, holder, Luck::None, |this| this.set_off_blocks(id));
            self.define(self.program[routines.due].run, holder, Luck::None, |this| this.drop_ended(id));
            self.define_groups(id);
            self.define_grants(id);
        }
    }

    /// Those that modify a value that a threshold or an unlock reads.
    fn watched_effects(&self) -> HashSet<EffectId> {
        let (pack, mut watched) = (self.pack, HashSet::new());
        let thresholds = pack.thresholds.iter().flat_map(|threshold| threshold.rearm.iter().chain([&threshold.when]));
        pack.walk_through_calls(thresholds.chain(pack.unlocks.iter().map(|unlock| &unlock.when)), &mut |part| {
            if let Part::Expr(typed::Expr { kind: typed::ExprKind::Call(id, _), .. }) = part
                && let FormulaBody::Value(value) = &pack[*id].body
            {
                watched.extend(value.modifiers.iter().filter_map(|modifier| modifier.effect));
            }
        });
        watched
    }

    pub(super) fn due_place(&self, effect: EffectId, holder: &Expr) -> Place {
        Place { slot: self.effects[effect.0].due, owner: Some(holder.clone()), keys: Vec::new() }
    }

    pub(super) fn apply(&mut self, application: &Application, span: Span, body: &mut Vec<Stmt>) {
        let effect = &self.pack[application.effect];
        let mut arguments: Vec<Expr> = application.arguments.iter().map(|argument| self.held(argument, body)).collect();
        let strength = self.held(&application.strength, body);
        let lasts = match (&application.lasts, &effect.lasts) {
            (Some(lasts), _) => self.expr(lasts),
            (None, Some(lasts)) if lasts.constant().is_some() => self.expr(lasts),
            (None, Some(lasts)) => {
                let own = self.pure_function(
                    format!("the life of `{}`", effect.named.name),
                    lasts.span,
                    &effect.params,
                    |this| this.expr(lasts),
                );
                self.call(own, arguments.clone(), span)
            }
            (None, None) => Expr::none(Type::Int, span),
        };
        arguments.extend([strength, lasts]);
        body.push(StmtKind::Evaluate(self.call(self.effects[application.effect.0].apply, arguments, span)).at(span));
    }

    /// Puts a new stack in front of those that have its arguments, and ends those that are then too many.
    fn add_stack(&mut self, id: EffectId) -> Vec<Stmt> {
        let (effect, params) = (&self.pack[id], self.frame.params.clone());
        let (span, [holder, arguments @ .., strength, lasts]) = (effect.named.span, &params[..]) else {
            return Vec::new();
        };
        let (int, ticks) = (|int| Expr::int(int, span), lasts.clone().retyped(Type::Int));
        let is_too_short = Expr::all(vec![lasts.clone().not_none(), ticks.clone().compare(Below, int(1))], span);
        let mut body = vec![StmtKind::Step.at(span), Stmt::when(is_too_short, vec![Self::stop(span)])];
        body.extend(self.mark("effect", span));
        let most = effect.most_stacks.as_ref().map_or(int(1), |most| self.held(most, &mut body));

        let until = lasts
            .clone()
            .not_none()
            .choose(clock(span).arithmetic(Add, ticks).retyped(lasts.ty.clone()), lasts.clone());
        let fields = [arguments, &[strength.clone(), clock(span), until]].concat();
        let new = self.hold(Expr::new(ExprKind::Make(fields), Type::Record(effect.record), span), &mut body);
        let (kept, count) =
            (self.cell(Expr::empty_list(new.ty.clone(), span), &mut body), self.cell(int(0), &mut body));
        let add_once = Stmt::when(count.get().compare(Equal, int(0)), vec![kept.push(new), count.set(int(1))]);
        body.push(self.each_stack(id, holder, |this, stack| {
            let keep = kept.push(stack.whole.clone());
            let is_rival =
                Expr::all(vec![stack.lasts(), stack.has_arguments(arguments.iter().cloned().map(Some))], span);
            let replace = (count.get().compare(AtLeast, most), this.queue_block(effect.routines.end, holder, stack));
            let make_room =
                StmtKind::If(vec![replace], vec![keep.clone(), count.set(count.get().arithmetic(Add, int(1)))]);
            vec![StmtKind::If(vec![(is_rival, vec![add_once.clone(), make_room.at(span)])], vec![keep]).at(span)]
        }));
        body.extend([add_once, StmtKind::Write(self.stacks_place(id, holder), kept.get()).at(span)]);
        body.extend(
            effect.routines.start.map(|start| StmtKind::Queue(start, params[..params.len() - 1].into()).at(span)),
        );
        body.push(self.keep_timers_right(id, holder));
        body
    }

    pub(super) fn clear(&mut self, stacks: &Stacks, span: Span, body: &mut Vec<Stmt>) {
        let (id, (holder, wanted)) = (stacks.effect, self.held_stacks(stacks, body));
        let end = self.pack[id].routines.end;
        let (kept, changed) = self.without(id, &holder, body, |this, stack| {
            (Expr::all(vec![stack.lasts(), stack.has_arguments(wanted)], span), this.queue_block(end, &holder, stack))
        });
        let write = StmtKind::Write(self.stacks_place(id, &holder), kept.get()).at(span);
        body.push(Stmt::when(changed, vec![write, self.keep_timers_right(id, &holder)]));
    }

    /// `unwanted` gives a test of one stack, and what to do if it passes. Gives those left, and whether any went.
    fn without(
        &mut self,
        id: EffectId,
        holder: &Expr,
        body: &mut Vec<Stmt>,
        unwanted: impl FnOnce(&mut Self, &Stack) -> (Expr, Vec<Stmt>),
    ) -> (Cell, Expr) {
        let span = holder.span;
        let kept = self.cell(Expr::empty_list(Type::Record(self.pack[id].record), span), body);
        body.push(self.each_stack(id, holder, |this, stack| {
            vec![StmtKind::If(vec![unwanted(this, stack)], vec![kept.push(stack.whole.clone())]).at(span)]
        }));
        let [before, after] = [self.read(self.stacks_place(id, holder), span), kept.get()]
            .map(|list| list.apply(Builtin::Length, Type::Int));
        (kept, before.compare(Unequal, after))
    }

    fn queue_block(&self, block: Option<TaskId>, holder: &Expr, stack: &Stack) -> Vec<Stmt> {
        let arguments = [holder].into_iter().chain(&stack.arguments).chain([&stack.strength]).cloned().collect();
        block.map(|block| StmtKind::Queue(block, arguments).at(holder.span)).into_iter().collect()
    }

    /// Timers that are still to fire in this tick are left alone, since they set the next ones themselves.
    fn keep_timers_right(&self, id: EffectId, holder: &Expr) -> Stmt {
        let span = holder.span;
        let due = self.read(self.due_place(id, holder), span);
        let may_move = vec![due.clone().compare(Unequal, clock(span)), due.compare(Equal, Expr::int(0, span))];
        let set = self.call(self.effects[id.0].set_timers, vec![holder.clone()], span);
        Stmt::when(Expr::any(may_move, span), vec![StmtKind::Evaluate(set).at(span)])
    }

    fn set_timers(&mut self, id: EffectId, is_watched: bool) -> Vec<Stmt> {
        let (effect, holder, mut body) = (&self.pack[id], self.param(0), Vec::new());
        let (span, int) = (holder.span, |int| Expr::int(int, effect.named.span));
        let next = self.cell(never(span), &mut body);
        body.push(self.each_stack(id, &holder, |this, stack| {
            let by = |tick: Expr| next.set(next.get().arithmetic(Min, tick));
            let mut ticks = vec![by(stack.until.clone())];
            if let Some(period) = effect.period {
                let wait = int(period).arithmetic(Subtract, stack.age().arithmetic(Remainder, int(period)));
                ticks.push(by(clock(span).arithmetic(Add, wait)));
            }
            if let Some(age) = this.fading_age(id, stack).filter(|_| is_watched) {
                let last_whole = stack.since.clone().arithmetic(Add, age.apply(Builtin::Floor, Type::Int));
                ticks.push(Stmt::when(
                    stack.ever_ends(),
                    vec![by(last_whole.arithmetic(Max, clock(span)).arithmetic(Add, int(1)))],
                ));
            }
            vec![Stmt::when(stack.lasts(), ticks)]
        }));
        body.push(Stmt::when(next.get().compare(Equal, never(span)), vec![next.set(int(0))]));

        let (timers, due) = ([effect.routines.act, effect.routines.due], self.due_place(id, &holder));
        let wait = next.get().arithmetic(Subtract, clock(span));
        let mut set: Vec<Stmt> =
            timers.map(|timer| StmtKind::Cancel(timer, vec![Some(holder.clone())]).at(span)).into();
        let schedule = timers.map(|timer| StmtKind::Schedule(wait.clone(), timer, vec![holder.clone()]).at(span));
        set.push(Stmt::when(next.get().compare(Unequal, int(0)), schedule.into()));
        set.push(StmtKind::Write(due.clone(), next.get()).at(span));
        body.push(Stmt::when(next.get().compare(Unequal, self.read(due, span)), set));
        body
    }

    fn set_off_blocks(&mut self, id: EffectId) -> Vec<Stmt> {
        let (effect, holder) = (&self.pack[id], self.param(0));
        let (span, int) = (holder.span, |int| Expr::int(int, effect.named.span));
        let mut body = vec![StmtKind::Step.at(span)];
        if let Some(period) = effect.period {
            body.push(self.each_stack(id, &holder, |this, stack| {
                let is_due = vec![
                    stack.age().compare(Above, int(0)),
                    stack.age().arithmetic(Remainder, int(period)).compare(Equal, int(0)),
                    stack.until.clone().compare(AtLeast, clock(span)),
                ];
                vec![Stmt::when(Expr::all(is_due, span), this.queue_block(effect.routines.pulse, &holder, stack))]
            }));
        }
        if effect.routines.end.is_some() {
            body.push(self.each_stack(id, &holder, |this, stack| {
                let ends_now = stack.until.clone().compare(Equal, clock(span));
                vec![Stmt::when(ends_now, this.queue_block(effect.routines.end, &holder, stack))]
            }));
        }
        body
    }

    fn drop_ended(&mut self, id: EffectId) -> Vec<Stmt> {
        let holder = self.param(0);
        let (span, mut body) = (holder.span, vec![StmtKind::Step.at(holder.span)]);
        let (kept, changed) = self.without(id, &holder, &mut body, |_, stack| (stack.lasts().negated(), Vec::new()));
        body.push(Stmt::when(changed, vec![StmtKind::Write(self.stacks_place(id, &holder), kept.get()).at(span)]));
        body.push(StmtKind::Evaluate(self.call(self.effects[id.0].set_timers, vec![holder], span)).at(span));
        body
    }
}
