//! Builds the functions that wake each threshold and unlock when something that it reads is written.

use std::collections::BTreeMap;

use tagalong_abi::layout::pair;

use super::reads::{Input, Read, Reads};
use crate::ir::{
    self, Builtin, Constant, Expr, ExprKind, Function, Local, Place, Program, Purpose, SlotId, Stmt, StmtKind,
    Summaries, Type, WatcherId,
};
use crate::source::Span;

/// A write tests this many conditions in its own code, and only wakes those that are due. With more, the kernel goes
/// through a list.
const MOST_AS_CODE: usize = 16;
const LARGEST_TESTED: u64 = 60;

/// How a watcher reads an input.
struct Reading {
    /// Only of `self`.
    is_own: bool,
    /// The numbers at which it can change, if it only compares the input with constants.
    cuts: Option<Vec<f64>>,
}

type Readers = BTreeMap<WatcherId, Reading>;

/// Also marks the watchers that sleep until a tick, and the functions that say which.
fn readers(program: &mut Program) -> BTreeMap<Input, Readers> {
    let (mut reads, mut readers) = (Reads::new(program), BTreeMap::<Input, Readers>::new());
    let thresholds = program.watchers.len() - program[ir::EnumId::UNLOCK].members.len();
    for (index, watcher) in program.watchers.iter().enumerate() {
        for &Read { input, whose, cut } in
            reads.of(if index < thresholds { watcher.is_due } else { watcher.condition }).iter()
        {
            let inputs = match input {
                // Only its own check changes whether it has fired.
                Input::Slot(slot) if program[slot].purpose == Purpose::Threshold => Vec::new(),
                Input::AnyTag => (0..program.everyone()).map(Input::Tag).collect(),
                input => vec![input],
            };
            for input in inputs {
                let reading = readers.entry(input).or_default().entry(WatcherId(index));
                let reading = reading.or_insert(Reading { is_own: true, cuts: Some(Vec::new()) });
                reading.is_own &= whose.is_some() && watcher.tag.is_some();
                match (&mut reading.cuts, cut) {
                    (Some(cuts), Some(cut)) => cuts.push(f64::from_bits(cut)),
                    _ => reading.cuts = None,
                }
            }
        }
    }
    for function in reads.foreseeing() {
        program[function].foresees = true;
    }
    for id in readers.remove(&Input::Foreseen).unwrap_or_default().into_keys() {
        program[id].sleeps = true;
    }
    readers
}

pub fn add_wakers(program: &mut Program, summaries: &mut Summaries) {
    let readers = readers(program);
    let mut wakers = Wakers { program, summaries, functions: BTreeMap::new() };
    wakers.of_members();
    for (input, watchers) in readers {
        wakers.of_readers(input, watchers);
    }

    let functions = wakers.functions;
    program.tag_changed = vec![None; program.everyone() + 1];
    for (input, function) in functions {
        let function = Some(program.add(function));
        match input {
            Input::Slot(slot) => program[slot].written = function,
            Input::Tag(tag) => program.tag_changed[tag] = function,
            Input::Now => program.ticked = function,
            Input::AnyTag | Input::Foreseen => {}
        }
    }
    summaries.extend(program);
}

struct Wakers<'a> {
    program: &'a mut Program,
    summaries: &'a Summaries,
    /// Each takes the actor whose input it is, and some then take the value that it had.
    functions: BTreeMap<Input, Function>,
}

fn actor() -> Expr {
    Expr::new(ExprKind::Local(Local(0)), Type::Actor, Span::default())
}

fn list(items: impl IntoIterator<Item = Constant>, item: Type) -> Expr {
    Expr::of(Constant::Items(items.into_iter().collect()), item.list(), Span::default())
}

fn item(id: WatcherId, is_own: bool) -> Constant {
    Constant::Int(pair(is_own.into(), id.0 as u32))
}

fn request(builtin: Builtin, operands: impl IntoIterator<Item = Expr>) -> Stmt {
    let operands = operands.into_iter().chain([actor()]).collect();
    StmtKind::Evaluate(Expr::builtin(builtin, operands, Type::Int, Span::default())).at(Span::default())
}

impl Wakers<'_> {
    fn function(&mut self, input: Input) -> &mut Function {
        self.functions.entry(input).or_insert_with(|| Function {
            name: "a waker".into(),
            params: if input == Input::Now { Vec::new() } else { vec![Local(0)] },
            locals: vec![Type::Actor],
            result: Type::Nothing,
            ..Function::default()
        })
    }

    /// One that sleeps must be checked even if it is not due, since only a check sets its alarm.
    fn can_be_tested(&self, id: WatcherId) -> bool {
        let due = self.summaries[self.program[id].is_due];
        !due.loops && !due.may_fail && due.size <= LARGEST_TESTED && !self.program[id].sleeps
    }

    fn wake(&self, id: WatcherId, is_own: bool) -> Stmt {
        let (watcher, span) = (&self.program[id], Span::default());
        let member = watcher.tag.filter(|_| is_own);
        let mut conditions: Vec<Expr> = member.map(|tag| actor().has(tag)).into_iter().collect();
        if member == watcher.tag && self.can_be_tested(id) {
            let arguments = member.map(|_| actor()).into_iter().collect();
            conditions.push(Expr::new(ExprKind::Call(watcher.is_due, arguments), Type::Bool, span));
        }
        Stmt::when(Expr::all(conditions, span), vec![StmtKind::Wake(id, member.map(|_| actor())).at(span)])
    }

    fn wake_all(&self, watchers: Vec<(WatcherId, bool)>) -> Vec<Stmt> {
        if watchers.len() <= MOST_AS_CODE {
            return watchers.into_iter().map(|(id, is_own)| self.wake(id, is_own)).collect();
        }
        vec![request(Builtin::WakeAll, [list(watchers.into_iter().map(|(id, is_own)| item(id, is_own)), Type::Int)])]
    }

    /// Joining a tag wakes its thresholds. Leaving arms them, before anything is tested.
    fn of_members(&mut self) {
        let (mut by_tag, span) = (BTreeMap::<usize, Vec<WatcherId>>::new(), Span::default());
        for (index, watcher) in self.program.watchers.iter().enumerate() {
            watcher.tag.into_iter().for_each(|tag| by_tag.entry(tag).or_default().push(WatcherId(index)));
        }
        for (tag, ids) in by_tag {
            let flags =
                ids.iter().map(|&id| &self.program[id]).filter(|watcher| !watcher.is_once).map(|watcher| &watcher.flag);
            let arm = match flags.clone().count() {
                ..=MOST_AS_CODE => {
                    flags.map(|flag| StmtKind::Write(flag.clone(), Expr::bool(false, span)).at(span)).collect()
                }
                _ => vec![request(
                    Builtin::ArmAll,
                    [list(flags.map(|flag| Constant::Int(flag.slot.0 as i64)), Type::Int)],
                )],
            };
            let joined = (actor().has(tag), self.wake_all(ids.into_iter().map(|id| (id, true)).collect()));
            self.function(Input::Tag(tag)).body.push(StmtKind::If(vec![joined], arm).at(span));
        }
    }

    fn of_readers(&mut self, input: Input, mut watchers: Readers) {
        // A condition that may fail must be checked after every write, as it would fail again.
        let has_cuts = |id: &WatcherId, reading: &Reading| {
            reading.cuts.is_some() && !self.summaries[self.program[*id].is_due].may_fail
        };
        if let Input::Slot(slot) = input
            && watchers.iter().filter(|(id, reading)| has_cuts(id, reading)).count() > MOST_AS_CODE
        {
            let indexed = watchers.extract_if(.., |id, reading| has_cuts(id, reading)).collect();
            self.by_cuts(slot, indexed);
        }
        let rest = self.wake_all(watchers.into_iter().map(|(id, reading)| (id, reading.is_own)).collect());
        self.function(input).body.extend(rest);
    }

    /// Wakes only those with a cut between the old value and the new.
    fn by_cuts(&mut self, slot: SlotId, watchers: Readers) {
        let mut all = Vec::new();
        for (id, Reading { is_own, cuts }) in watchers {
            self.program[id].is_tested_by_kernel = self.can_be_tested(id);
            all.extend(cuts.into_iter().flatten().map(|cut| (cut, item(id, is_own))));
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (cuts, items): (Vec<_>, Vec<_>) = all.into_iter().map(|(cut, item)| (Constant::Number(cut), item)).unzip();

        let (ty, span) = (self.program[slot].ty.clone(), Span::default());
        let place = Place { slot, owner: self.program[slot].per_actor.then(actor), keys: Vec::new() };
        let [old, new] = [ExprKind::Local(Local(1)), ExprKind::Read(place.into())].map(|kind| {
            let value = Expr::new(kind, ty.clone(), span);
            if ty == Type::Number { value } else { value.retyped(Type::Int).apply(Builtin::Widen, Type::Number) }
        });
        let function = self.function(Input::Slot(slot));
        function.params.push(Local(1));
        function.locals.push(ty);
        function.body.push(request(Builtin::WakeBetween, [list(cuts, Type::Number), list(items, Type::Int), old, new]));
    }
}
