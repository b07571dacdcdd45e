//! The knowledge wall: proves that a decision or a `pov` rule uses only what its actor knows.
//!
//! Only a local can be `self`, and only by being the parameter that was passed it. An actor that comes out of a stat,
//! a list, a record or an `if` is therefore someone else, whoever it turns out to be.

use std::collections::HashSet;

use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{
    self, Builtin, Expr, ExprKind, FunctionId, Local, Part, Place, Program, Purpose, Set, SlotId, Stmt, StmtKind,
    TaskId, TaskKind, Type,
};
use crate::source::{Sources, Span};

pub fn check(program: &Program, sources: &Sources, diagnostics: &mut Diagnostics) {
    let mut wall =
        Wall { program, sources, diagnostics, visited: HashSet::new(), path: Vec::new(), root: FunctionId(0) };
    for (index, function) in program.functions.iter().enumerate().filter(|(_, function)| function.is_walled) {
        wall.root = FunctionId(index);
        wall.function(wall.root, function.params.first().copied().into_iter().collect());
    }
}

struct Wall<'a> {
    program: &'a Program,
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    /// A function, the locals that are `self` in it, and whether a decision reached it.
    visited: HashSet<(FunctionId, Vec<Local>, bool)>,
    /// Each call on the way from the root.
    path: Vec<(FunctionId, Span)>,
    root: FunctionId,
}

/// What was done, and how to do without it.
type Breach = (String, String);

const PASS_IT_IN: &str = "pass it in as an argument, or have an ordinary rule copy it into one of the actor's own stats when the actor perceives it";

fn is_self(actor: &Expr, selves: &[Local]) -> bool {
    actor.local().is_some_and(|local| selves.contains(&local))
}

impl Wall<'_> {
    fn function(&mut self, id: FunctionId, selves: Vec<Local>) {
        if !self.visited.insert((id, selves.clone(), self.program[self.root].is_decision)) {
            return;
        }
        let mut breaches = Vec::new();
        ir::walk(&self.program[id].body, &mut |part| {
            breaches.extend(match part {
                Part::Stmt(stmt) => self.statement(stmt, &selves).map(|breach| (stmt.span, breach)),
                Part::Expr(expr) => self.expression(expr, &selves).map(|breach| (expr.span, breach)),
            });
        });
        // A breach marks its whole statement or expression, so nothing inside it need be reported again.
        breaches.sort_by_key(|(span, _)| (span.file, span.start, std::cmp::Reverse(span.end)));
        breaches.dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
        breaches.into_iter().for_each(|(span, breach)| self.report(span, breach));
    }

    fn follow(&mut self, callee: FunctionId, arguments: &[Expr], selves: &[Local], span: Span) {
        let passed =
            self.program[callee].params.iter().zip(arguments).filter(|(_, argument)| is_self(argument, selves));
        self.path.push((callee, span));
        self.function(callee, passed.map(|(&param, _)| param).collect());
        self.path.pop();
    }

    fn expression(&mut self, expr: &Expr, selves: &[Local]) -> Option<Breach> {
        let breach = |what: &str, help: &str| Some((what.into(), help.into()));
        match &expr.kind {
            ExprKind::Read(place) => self.read(place.slot, place.owner.as_ref(), selves),
            ExprKind::Builtin(Builtin::FirstKeys(slot), owner) => self.read(*slot, owner.first(), selves),
            ExprKind::Has(operands) if !is_self(&operands[0], selves) => breach(
                "see another actor's tags",
                "keep a belief such as `stat (bool)seems-hostile by=actor`, and have an ordinary rule write it when the actor sees the other",
            ),
            ExprKind::Builtin(Builtin::Show, shown) if shown[0].ty == Type::Actor && !is_self(&shown[0], selves) => {
                let help = if self.program[self.root].is_decision {
                    "use what the actor calls them, kept in a stat such as `stat (text)knows-as by=actor`"
                } else {
                    "use what the actor calls them, kept in a stat such as `stat (text)knows-as by=actor`; for an id that a player must type, write `handle(...)`"
                };
                breach("put another actor's true name in a text", help)
            }
            ExprKind::Builtin(Builtin::Handle, _) if self.program[self.root].is_decision => breach(
                "call `handle`, which gives an actor's true name",
                "`handle` is for text that a player reads; `emit` the actor, and make the text in a rule on that outcome",
            ),
            ExprKind::Builtin(Builtin::Count, _) => breach("count other actors", PASS_IT_IN),
            ExprKind::Builtin(Builtin::Spawn(_), _) => {
                breach("spawn an actor", "`do` an action with `self=self`, and spawn in that")
            }
            ExprKind::Constant(constant) if constant.names_an_actor() => breach("name an actor", PASS_IT_IN),
            _ => {
                let (callee, arguments) = expr.callee()?;
                let callee_is_own = arguments.first().is_some_and(|first| is_self(first, selves));
                if self.program[callee].is_walled && !callee_is_own {
                    return breach(
                        "look into another actor's mind",
                        "`do` an action with `self=self`; an ordinary rule can then ask the other",
                    );
                }
                self.follow(callee, arguments, selves, expr.span);
                None
            }
        }
    }

    fn read(&self, slot: SlotId, owner: Option<&Expr>, selves: &[Local]) -> Option<Breach> {
        let slot = &self.program[slot];
        let name = &slot.named.name;
        match (slot.purpose, owner) {
            (_, Some(owner)) if is_self(owner, selves) => None,
            (Purpose::Unlocks, _) => Some(("know what is unlocked".into(), PASS_IT_IN.into())),
            (_, None) => Some((format!("read the fact `{name}`"), PASS_IT_IN.into())),
            (_, Some(_)) => {
                let ty = slot.ty.name(self.program);
                let help = format!(
                    "keep a belief such as `stat ({ty})seen-{name} by=actor`, and have an ordinary rule write it when the actor sees or is told; or pass it in as an argument"
                );
                Some((format!("read another actor's `{name}`"), help))
            }
        }
    }

    fn statement(&mut self, stmt: &Stmt, selves: &[Local]) -> Option<Breach> {
        let act = "`do` an action with `self=self`; its guards and rules may then change the world";
        let breach = |what: String, help: &str| Some((what, help.into()));
        match &stmt.kind {
            StmtKind::Write(Place { slot, owner, .. }, _) | StmtKind::Append(Place { slot, owner, .. }, _) => {
                match owner {
                    Some(owner) if is_self(owner, selves) => {
                        // Bounds that read the world would copy it into the actor's own stat.
                        let clamp =
                            self.program[*slot].clamp.filter(|_| self.program[*slot].computed_bounds.is_some())?;
                        self.follow(clamp, &[Expr::error(stmt.span), owner.clone()], selves, stmt.span);
                        None
                    }
                    Some(_) => breach(format!("change another actor's `{}`", self.program[*slot].named.name), act),
                    None => breach(format!("change the fact `{}`", self.program[*slot].named.name), act),
                }
            }
            StmtKind::SetTag(actor, ..) if !is_self(actor, selves) => breach("change another actor's tags".into(), act),
            StmtKind::Despawn(_) => breach("despawn an actor".into(), act),
            StmtKind::Each(_, Set::Tag(_) | Set::Everyone, _) => breach(
                "go through other actors".into(),
                "range over those that the actor knows, such as the keys of `self.trust`, or pass in a list",
            ),
            StmtKind::Schedule(_, task, arguments) if self.program[*task].kind == TaskKind::Routine => {
                self.follow(self.program[*task].run, arguments, selves, stmt.span);
                None
            }
            StmtKind::Queue(task, arguments) | StmtKind::Schedule(_, task, arguments) => {
                self.act(*task, arguments.first(), selves)
            }
            StmtKind::Cancel(task, arguments) if self.program[*task].kind == TaskKind::Routine => {
                let is_own = arguments.iter().flatten().any(|argument| is_self(argument, selves));
                (!is_own).then(|| ("cancel what others scheduled".into(), "give one of its fields as `self`".into()))
            }
            StmtKind::Cancel(task, arguments) => self.act(*task, arguments.first().and_then(Option::as_ref), selves),
            _ => None,
        }
    }

    fn act(&self, task: TaskId, actor: Option<&Expr>, selves: &[Local]) -> Option<Breach> {
        let name = &self.program[self.program[task].params].named.name;
        if self.program[task].kind != TaskKind::Action {
            Some((
                format!("cause the event `{name}`"),
                format!("declare `{name}` as an `action`, and give it `self=self`"),
            ))
        } else {
            let help = "give it `self=self`; to have another act, `do` an action that asks them";
            (!actor.is_some_and(|actor| is_self(actor, selves))).then(|| ("act in another's name".into(), help.into()))
        }
    }

    fn report(&mut self, span: Span, (what, help): Breach) {
        let root = &self.program[self.root];
        let path: Vec<_> =
            self.path.iter().filter(|(callee, _)| !self.program[*callee].name.is_empty()).take(12).collect();
        let names = path.iter().map(|(callee, _)| format!(" → {}", self.program[*callee].name)).collect::<String>();
        let route = if names.is_empty() { String::new() } else { format!(" ({}{names})", root.name) };
        // The mark goes where the designer can edit.
        let is_editable = |span: &Span| *span != Span::default() && !self.sources[span.file].is_library;
        let assembled = path.iter().find(|(callee, _)| self.program[*callee].is_assembled).map(|(_, call)| *call);
        let mark = assembled
            .into_iter()
            .chain([span])
            .chain(path.iter().rev().map(|(_, call)| *call))
            .find(is_editable)
            .unwrap_or(span);

        let diagnostic = self.diagnostics.add(Code::KnowledgeWall, mark, format!("{} cannot {what}{route}", root.name));
        diagnostic.label(root.span, "this sees only what its actor knows").help(help);
        for (callee, call) in path.iter().filter(|(_, call)| *call != mark) {
            diagnostic.label(*call, format!("through {}", self.program[*callee].name));
        }
        if mark != span {
            diagnostic.label(span, "which happens here");
        }
    }
}
