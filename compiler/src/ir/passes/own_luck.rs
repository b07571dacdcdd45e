//! Gives each actor its own rolls and lines behind the knowledge wall.
//!
//! One routine or `lines` may be reached from both sides of the wall, so which side it is on is known only as it runs.
//! Each counter that a walled function can reach gets a twin that every actor has, and the walled function tells the
//! kernel whose wall it is.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::ir::{
    self, Builtin, Expr, ExprKind, Function, FunctionId, Local, Part, Program, Slot, SlotId, Stmt, StmtKind, TaskKind,
    Type,
};

/// What one function does itself.
#[derive(Default)]
struct Doings {
    /// The functions that it calls, and the routines that it schedules.
    leads_to: Vec<FunctionId>,
    counters: Vec<SlotId>,
}

fn doings(program: &Program, function: &Function) -> Doings {
    let mut doings = Doings::default();
    ir::walk(&function.body, &mut |part| match part {
        Part::Stmt(Stmt { kind: StmtKind::Schedule(_, task, _), .. }) if program[*task].kind == TaskKind::Routine => {
            doings.leads_to.push(program[*task].run);
        }
        Part::Expr(Expr {
            kind:
                ExprKind::Builtin(
                    Builtin::Chance(slot)
                    | Builtin::Random(slot)
                    | Builtin::Pick(slot)
                    | Builtin::PickWeighted(slot)
                    | Builtin::PickLine(slot),
                    _,
                ),
            ..
        }) => doings.counters.push(*slot),
        Part::Expr(expr) => doings.leads_to.extend(expr.callee().map(|(callee, _)| callee)),
        Part::Stmt(_) => {}
    });
    doings
}

pub fn separate(program: &mut Program) {
    let all: Vec<Doings> = program.functions.iter().map(|function| doings(program, function)).collect();
    let walled: Vec<FunctionId> = (0..all.len()).map(FunctionId).filter(|&id| program[id].is_walled).collect();

    // A walled function's own draws are its actor's already.
    let (mut reached, mut waiting) = (HashSet::<FunctionId>::from_iter(walled.clone()), walled.clone());
    let (mut shared, mut callers) = (BTreeSet::new(), HashMap::<FunctionId, Vec<FunctionId>>::new());
    let mut drawing = Vec::new();
    while let Some(id) = waiting.pop() {
        if !program[id].is_walled && !all[id.0].counters.is_empty() {
            shared.extend(all[id.0].counters.iter().copied());
            drawing.push(id);
        }
        for &next in &all[id.0].leads_to {
            callers.entry(next).or_default().push(id);
            if reached.insert(next) {
                waiting.push(next);
            }
        }
    }
    add_twins(program, shared);

    let mut leads_to_a_draw = HashSet::new();
    while let Some(id) = drawing.pop() {
        if leads_to_a_draw.insert(id) {
            drawing.extend(callers.remove(&id).unwrap_or_default());
        }
    }
    for id in walled.into_iter().filter(|id| leads_to_a_draw.contains(id)) {
        announce_wall(program, id);
    }
}

/// A rule may have one counter for the world and one for each actor. Behind the wall they are the same.
fn add_twins(program: &mut Program, shared: BTreeSet<SlotId>) {
    let mut twins: HashMap<String, SlotId> = HashMap::new();
    for id in shared {
        let original = program[id].clone();
        let named = original.named.within("", ir::BEHIND_THE_WALL);
        let twin =
            twins.entry(named.name.clone()).or_insert_with(|| program.add(Slot { named, per_actor: true, ..original }));
        program[id].behind_wall = Some(*twin);
    }
}

/// Moves the body to a function of its own, so that every way out of it passes the end of the wall.
fn announce_wall(program: &mut Program, id: FunctionId) {
    let inner = program.add(program[id].clone());
    let function = &mut program[id];
    let (span, result) = (function.span, function.result.clone());
    let (outer_wall, answer) = (Local(function.locals.len()), Local(function.locals.len() + 1));
    function.locals.extend([Type::Actor, result.clone()]);

    let read = |local: Local| Expr::new(ExprKind::Local(local), function.locals[local.0].clone(), span);
    let arguments: Vec<Expr> = function.params.iter().copied().map(read).collect();
    let stand_behind = |actor: Expr| actor.apply(Builtin::StandBehindWall, Type::Actor);
    function.body = vec![
        Stmt::assign(outer_wall, stand_behind(arguments[0].clone())),
        Stmt::assign(answer, Expr::new(ExprKind::Call(inner, arguments), result, span)),
        StmtKind::Evaluate(stand_behind(read(outer_wall))).at(span),
        Stmt::give(read(answer)),
    ];
}
