//! What each function reads, with all that it calls, and how finely it tells the values apart.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use crate::ir::{
    self, Builtin, Comparison, Expr, ExprKind, FunctionId, Part, Program, Set, SlotId, Stmt, StmtKind, Type,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Slot(SlotId),
    Tag(usize),
    AnyTag,
    Now,
    /// `now`, in a comparison that can say when it will next change.
    Foreseen,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Read {
    pub input: Input,
    /// The position of the parameter whose it is, if it is one's.
    pub whose: Option<usize>,
    /// The bits of a number, if all that matters is whether the value is below it.
    pub cut: Option<u64>,
}

pub struct Reads<'a> {
    program: &'a Program,
    known: Vec<Option<Rc<BTreeSet<Read>>>>,
}

/// For a comparison of an unkeyed stat or fact with a constant: the read, and the numbers at which the result changes.
fn cuts(comparison: Comparison, [left, right]: &[Expr; 2]) -> Option<(&Expr, Vec<f64>)> {
    let (read, comparison, limit) = match right.constant() {
        Some(limit) => (left, comparison, limit),
        None => (right, comparison.mirrored(), left.constant()?),
    };
    let is_plain = matches!(&read.kind, ExprKind::Read(place) if place.keys.is_empty());
    let limit = limit.number().filter(|_| is_plain && matches!(read.ty, Type::Int | Type::Number | Type::Enum(_)))?;
    let cuts = match comparison {
        Comparison::Below | Comparison::AtLeast => vec![limit],
        Comparison::AtMost | Comparison::Above => vec![limit.next_up()],
        Comparison::Equal | Comparison::Unequal => vec![limit, limit.next_up()],
    };
    Some((read, cuts))
}

impl<'a> Reads<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, known: vec![None; program.functions.len()] }
    }

    /// The functions that have been asked about, or that those call, and that compare `now` in a foreseeable way.
    pub fn foreseeing(&self) -> Vec<FunctionId> {
        let foresees = |reads: &Rc<BTreeSet<Read>>| reads.iter().any(|read| read.input == Input::Foreseen);
        (0..self.known.len()).filter(|&id| self.known[id].as_ref().is_some_and(foresees)).map(FunctionId).collect()
    }

    pub fn of(&mut self, id: FunctionId) -> Rc<BTreeSet<Read>> {
        if let Some(known) = &self.known[id.0] {
            return known.clone();
        }
        let (program, mut reads, mut counted) = (self.program, BTreeSet::new(), HashSet::<*const Expr>::new());
        let read = |input, owner: Option<&Expr>| {
            let whose = program[id].params.iter().position(|&param| Some(param) == owner.and_then(Expr::local));
            Read { input, whose, cut: None }
        };
        let tag = |tag: Option<&Expr>| {
            tag.map_or(Input::Tag(program.everyone()), |tag| tag.index().map_or(Input::AnyTag, Input::Tag))
        };
        ir::walk(&program[id].body, &mut |part| match part {
            Part::Stmt(Stmt { kind: StmtKind::Each(_, Set::Tag(among), _), .. }) => {
                _ = reads.insert(read(tag(Some(among)), None))
            }
            Part::Stmt(Stmt { kind: StmtKind::Each(_, Set::Everyone, _), .. }) => {
                _ = reads.insert(read(tag(None), None))
            }
            Part::Stmt(_) => {}
            Part::Expr(expr) if counted.contains(&std::ptr::from_ref(expr)) => {}
            Part::Expr(Expr { kind: ExprKind::Compare(comparison, sides), .. }) => {
                if let Some((_, nows)) = ir::slope_in_time(sides) {
                    counted.extend(nows.into_iter().map(std::ptr::from_ref));
                    reads.insert(read(Input::Foreseen, None));
                } else if let Some((compared @ Expr { kind: ExprKind::Read(place), .. }, cuts)) =
                    cuts(*comparison, sides)
                {
                    counted.insert(compared);
                    let whole = read(Input::Slot(place.slot), place.owner.as_ref());
                    reads.extend(cuts.into_iter().map(|cut| Read { cut: Some(cut.to_bits()), ..whole }));
                }
            }
            Part::Expr(expr) => {
                reads.extend(match &expr.kind {
                    ExprKind::Read(place) => Some(read(Input::Slot(place.slot), place.owner.as_ref())),
                    ExprKind::Has(operands) => Some(read(tag(Some(&operands[1])), Some(&operands[0]))),
                    ExprKind::Builtin(Builtin::FirstKeys(slot) | Builtin::HasFirstKey(slot), operands) => {
                        Some(read(Input::Slot(*slot), operands.first().filter(|_| program[*slot].per_actor)))
                    }
                    ExprKind::Builtin(Builtin::Count, among) => Some(read(tag(among.first()), None)),
                    ExprKind::Builtin(Builtin::Now, _) => Some(read(Input::Now, None)),
                    _ => None,
                });
                if let Some((callee, arguments)) = expr.callee() {
                    let passed = |inner: &Read| Read {
                        cut: inner.cut,
                        ..read(inner.input, inner.whose.map(|param| &arguments[param]))
                    };
                    reads.extend(self.of(callee).iter().map(passed));
                }
            }
        });
        self.known[id.0].insert(Rc::new(reads)).clone()
    }
}
