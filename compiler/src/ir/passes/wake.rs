//! Works out what each threshold and unlock reads, and builds the functions that wake it when that is written.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::ir::{
    self, Builtin, Expr, ExprKind, Function, FunctionId, Local, Part, Program, Purpose, Set, SlotId, Stmt, StmtKind,
    Summaries, Type, WatcherId,
};
use crate::source::Span;

/// A write tests this many conditions on the spot, and only wakes those that are due. With more, a loop of writes
/// would repeat too much work.
const MOST_TESTED: usize = 16;
const LARGEST_TESTED: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Input {
    Slot(SlotId),
    Tag(usize),
    AnyTag,
    Now,
}

/// An input, and the position of the parameter whose it is, if it is one's.
type Read = (Input, Option<usize>);

struct Reads<'a> {
    program: &'a Program,
    known: Vec<Option<Rc<BTreeSet<Read>>>>,
}

impl<'a> Reads<'a> {
    fn new(program: &'a Program) -> Self {
        Self { program, known: vec![None; program.functions.len()] }
    }

    fn of(&mut self, id: FunctionId) -> Rc<BTreeSet<Read>> {
        if let Some(known) = &self.known[id.0] {
            return known.clone();
        }
        let (program, mut reads) = (self.program, BTreeSet::new());
        let whose = |owner: Option<&Expr>| {
            program[id].params.iter().position(|&param| Some(param) == owner.and_then(Expr::local))
        };
        let tag = |tag: Option<&Expr>| {
            tag.map_or(Input::Tag(program.everyone()), |tag| tag.index().map_or(Input::AnyTag, Input::Tag))
        };
        ir::walk(&program[id].body, &mut |part| match part {
            Part::Stmt(Stmt { kind: StmtKind::Each(_, Set::Tag(among), _), .. }) => {
                _ = reads.insert((tag(Some(among)), None))
            }
            Part::Stmt(Stmt { kind: StmtKind::Each(_, Set::Everyone, _), .. }) => _ = reads.insert((tag(None), None)),
            Part::Stmt(_) => {}
            Part::Expr(expr) => {
                reads.extend(match &expr.kind {
                    ExprKind::Read(place) => Some((Input::Slot(place.slot), whose(place.owner.as_ref()))),
                    ExprKind::Has(operands) => Some((tag(Some(&operands[1])), whose(Some(&operands[0])))),
                    ExprKind::Builtin(Builtin::FirstKeys(slot), owner) => {
                        Some((Input::Slot(*slot), whose(owner.first())))
                    }
                    ExprKind::Builtin(Builtin::Count, among) => Some((tag(among.first()), None)),
                    ExprKind::Builtin(Builtin::Now, _) => Some((Input::Now, None)),
                    _ => None,
                });
                if let Some((callee, arguments)) = expr.callee() {
                    reads.extend(
                        self.of(callee)
                            .iter()
                            .map(|&(input, param)| (input, whose(param.map(|param| &arguments[param])))),
                    );
                }
            }
        });
        self.known[id.0].insert(Rc::new(reads)).clone()
    }
}

/// For each input, its watchers, and whether each reads it only of `self`.
type Readers = BTreeMap<Input, BTreeMap<WatcherId, bool>>;

fn readers(program: &Program) -> Readers {
    let (mut reads, mut readers) = (Reads::new(program), Readers::new());
    let thresholds = program.watchers.len() - program[ir::EnumId::UNLOCK].members.len();
    for (index, watcher) in program.watchers.iter().enumerate() {
        for &(input, whose) in reads.of(if index < thresholds { watcher.is_due } else { watcher.condition }).iter() {
            let inputs = match input {
                // Only its own check changes whether it has fired.
                Input::Slot(slot) if program[slot].purpose == Purpose::Threshold => Vec::new(),
                Input::AnyTag => (0..program.everyone()).map(Input::Tag).collect(),
                input => vec![input],
            };
            for input in inputs {
                *readers.entry(input).or_default().entry(WatcherId(index)).or_insert(true) &= whose.is_some();
            }
        }
    }
    readers
}

pub fn add_wakers(program: &mut Program, summaries: &mut Summaries) {
    let mut bodies: BTreeMap<Input, Vec<Stmt>> = BTreeMap::new();
    let span = Span::default();
    let actor = Expr::new(ExprKind::Local(Local(0)), Type::Actor, span);
    let wake = |id: WatcherId, is_for_actor: bool, may_test: bool| {
        let (watcher, due) = (&program[id], summaries[program[id].is_due]);
        let member = watcher.tag.filter(|_| is_for_actor);
        let mut conditions: Vec<Expr> = member.map(|tag| actor.clone().has(tag)).into_iter().collect();
        if may_test && member == watcher.tag && !due.loops && !due.may_fail && due.size <= LARGEST_TESTED {
            conditions.push(Expr::new(
                ExprKind::Call(watcher.is_due, member.map(|_| actor.clone()).into_iter().collect()),
                Type::Bool,
                span,
            ));
        }
        Stmt::when(Expr::all(conditions, span), vec![StmtKind::Wake(id, member.map(|_| actor.clone())).at(span)])
    };

    // Leaving a tag arms its thresholds before anything is tested.
    for (index, watcher) in program.watchers.iter().enumerate() {
        let Some(tag) = watcher.tag else { continue };
        let arm = (!watcher.is_once).then(|| StmtKind::Write(watcher.flag.clone(), Expr::bool(false, span)).at(span));
        let joined = (actor.clone().has(tag), vec![wake(WatcherId(index), true, true)]);
        bodies.entry(Input::Tag(tag)).or_default().push(StmtKind::If(vec![joined], arm.into_iter().collect()).at(span));
    }
    for (input, watchers) in readers(program) {
        let may_test = watchers.len() <= MOST_TESTED;
        bodies.entry(input).or_default().extend(watchers.into_iter().map(|(id, is_own)| wake(id, is_own, may_test)));
    }

    program.tag_changed = vec![None; program.everyone() + 1];
    for (input, body) in bodies {
        let params = if input == Input::Now { Vec::new() } else { vec![Local(0)] };
        let function = Some(program.add(Function {
            name: "a waker".into(),
            params,
            locals: vec![Type::Actor],
            result: Type::Nothing,
            body,
            ..Function::default()
        }));
        match input {
            Input::Slot(slot) => program[slot].written = function,
            Input::Tag(tag) => program.tag_changed[tag] = function,
            Input::Now => program.ticked = function,
            Input::AnyTag => {}
        }
    }
    summaries.extend(program);
}
