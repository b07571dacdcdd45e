//! The knowledge wall: proves that a decision or a `pov` rule uses only what its actor knows.
//!
//! Only a variable can be `self`, and only by being the parameter that was passed it. An actor that comes out of a stat,
//! a list, a record or an `if` is therefore someone else, whoever it turns out to be.
//!
//! No match here has a catch-all, so a new statement, expression or effect does not compile until the wall knows it.

use std::collections::HashSet;

use crate::diagnostic::{Code, Diagnostics};
use crate::model::{TaskId, TaskKind, Type};
use crate::schema::Effect;
use crate::source::{Sources, Span};
use crate::typed::{
    Expr, ExprKind, FormulaBody, FormulaId, Pack, Part, Place, Set, SetKind, StateId, Stmt, StmtKind, Unit, VariableId,
};

/// The most of a route that a message names.
const MOST_NAMED: usize = 12;
const PASS_IT_IN: &str = "pass it in as an argument, or have an ordinary rule copy it into one of the actor's own stats when the actor perceives it";
const ACT: &str = "`do` an action with `self=self`; its guards and rules may then change the world";
const CALL_THEM: &str = "use what the actor calls them, kept in a stat such as `stat (text)knows-as by=actor`";

pub fn check(pack: &Pack, sources: &Sources, diagnostics: &mut Diagnostics) {
    let mut visited = HashSet::new();
    for root in pack.units().filter(|&unit| pack.is_walled(unit)) {
        let mut wall = Wall { pack, sources, diagnostics, visited: &mut visited, path: Vec::new(), root };
        wall.unit(root, pack.params(root).first().copied().into_iter().collect());
    }
}

struct Wall<'a> {
    pack: &'a Pack,
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    /// A unit, the parameters that are `self` in it, and whether a decision reached it.
    visited: &'a mut HashSet<(Unit, Vec<VariableId>, bool)>,
    /// Each call on the way from the root.
    path: Vec<(Unit, Span)>,
    root: Unit,
}

/// What was done, and how to do without it.
type Breach = (String, String);

fn breach(what: impl Into<String>, help: impl Into<String>) -> Option<Breach> {
    Some((what.into(), help.into()))
}

fn is_self(actor: &Expr, selves: &[VariableId]) -> bool {
    actor.variable().is_some_and(|variable| selves.contains(&variable))
}

impl Wall<'_> {
    /// A decision chooses what its actor does, where another walled rule only shows or says something.
    fn is_deciding(&self) -> bool {
        matches!(self.root, Unit::Decision(_))
    }

    fn unit(&mut self, unit: Unit, mut selves: Vec<VariableId>) {
        if !self.visited.insert((unit, selves.clone(), self.is_deciding())) {
            return;
        }
        let mut breaches = Vec::new();
        self.pack.walk(unit, &mut |part| {
            let found = match part {
                Part::Stmt(stmt) => self.statement(stmt, &selves),
                Part::Expr(expr) => self.expression(expr, &mut selves),
                Part::Set(set) => self.set(set, &selves),
            };
            breaches.extend(found.map(|breach| (part.span(), breach)));
        });
        // A breach marks its whole statement or expression, so nothing inside it need be reported again.
        breaches.sort_by_key(|(span, _)| (span.file, span.start, std::cmp::Reverse(span.end)));
        breaches.dedup_by(|(inner, _), (outer, _)| outer.contains(*inner));
        for (span, breach) in breaches {
            self.report(span, breach);
        }
    }

    fn call(&mut self, callee: Unit, arguments: &[Expr], selves: &[VariableId], span: Span) -> Option<Breach> {
        if self.pack.is_walled(callee) && !arguments.first().is_some_and(|first| is_self(first, selves)) {
            return breach(
                "look into another actor's mind",
                "`do` an action with `self=self`; an ordinary rule can then ask the other",
            );
        }
        let passed = self.pack.params(callee).iter().zip(arguments).filter(|(_, argument)| is_self(argument, selves));
        self.path.push((callee, span));
        self.unit(callee, passed.map(|(&param, _)| param).collect());
        self.path.pop();
        None
    }

    fn expression(&mut self, expr: &Expr, selves: &mut Vec<VariableId>) -> Option<Breach> {
        use ExprKind::*;
        match &expr.kind {
            Constant(constant) if constant.names_an_actor() => breach("name an actor", PASS_IT_IN),
            Read(place) => self.read(place.state, place.owner.as_ref(), selves),
            Stacks(_, stacks) => self.read(self.pack[stacks.effect].stacks, Some(&stacks.holder), selves),
            Has(pair) if !is_self(&pair[0], selves) => breach(
                "see another actor's tags",
                "keep a belief such as `stat (bool)seems-hostile by=actor`, and have an ordinary rule write it when the actor sees the other",
            ),
            Shown(shown) if shown.ty == Type::Actor && !is_self(shown, selves) => {
                let handle =
                    if self.is_deciding() { "" } else { "; for an id that a player must type, write `handle(...)`" };
                breach("put another actor's true name in a text", format!("{CALL_THEM}{handle}"))
            }
            Size(set) if matches!(set.kind, SetKind::Tag(_) | SetKind::Everyone) => {
                breach("count other actors", PASS_IT_IN)
            }
            Builtin(function, _) => self.effect(function.form().effect),
            Summary(summary) => self.effect(summary.aggregate.form().effect),
            Unlocks => self.effect(Effect::ReadsUnlocks),
            Call(formula, _) if self.names_others_in_parts(*formula) => breach(
                "read the parts of this value, whose `about` has the true names of actors",
                "ask `stacks` and `time-left` about each actor that it knows",
            ),
            Call(formula, arguments) => self.call(Unit::Formula(*formula), arguments, selves, expr.span),
            Maybe(pair, variable) | Tested(pair, variable) => {
                if is_self(&pair[0], selves) {
                    selves.push(variable.id);
                }
                None
            }
            // These know only what their parts do.
            Constant(_) | Variable(_) | Field(..) | Items(_) | Text(_) | Message(..) | Shown(_) | Styled(..)
            | Convert(_) | Not(_) | Negate(_) | And(_) | Or(_) | If(_) | Compare(..) | Arithmetic(..) | Fallback(_)
            | Has(_) | Member(..) | Size(_) => None,
        }
    }

    fn names_others_in_parts(&self, formula: FormulaId) -> bool {
        let FormulaBody::Parts(Expr { kind: ExprKind::Call(value, _), .. }) = &self.pack[formula].body else {
            return false;
        };
        let FormulaBody::Value(value) = &self.pack[*value].body else { return false };
        let effects = value.modifiers.iter().filter_map(|modifier| modifier.effect);
        effects.flat_map(|effect| &self.pack[effect].params.fields[1..]).any(|param| *param.ty.present() == Type::Actor)
    }

    fn effect(&self, effect: Effect) -> Option<Breach> {
        match effect {
            Effect::ReadsUnlocks => breach("know what is unlocked", PASS_IT_IN),
            Effect::ReadsStory => breach("know what has happened in the story", PASS_IT_IN),
            Effect::Names if self.is_deciding() => breach(
                "call `handle`, which gives an actor's true name",
                "`handle` is for text that a player reads; `emit` the actor, and make the text in a rule on that outcome",
            ),
            // Behind the wall, each actor has its own luck.
            Effect::None | Effect::ReadsClock | Effect::Rolls | Effect::Names => None,
        }
    }

    fn set(&self, set: &Set, selves: &[VariableId]) -> Option<Breach> {
        match &set.kind {
            SetKind::Tag(_) | SetKind::Everyone => breach(
                "go through other actors",
                "range over those that the actor knows, such as the keys of `self.trust`, or pass in a list",
            ),
            SetKind::Keys(state, owner) => self.read(*state, owner.as_ref(), selves),
            SetKind::List(_) | SetKind::Range(..) => None,
        }
    }

    fn read(&self, state: StateId, owner: Option<&Expr>, selves: &[VariableId]) -> Option<Breach> {
        let (name, ty) = (&self.pack[state].named.name, &self.pack[state].ty);
        match owner {
            Some(owner) if is_self(owner, selves) => None,
            None => breach(format!("read the fact `{name}`"), PASS_IT_IN),
            Some(_) => breach(
                format!("read another actor's `{name}`"),
                format!(
                    "keep a belief such as `stat ({})seen-{name} by=actor`, and have an ordinary rule write it when the actor sees or is told; or pass it in as an argument",
                    ty.name(&self.pack.types)
                ),
            ),
        }
    }

    fn write(&mut self, place: &Place, selves: &[VariableId], span: Span) -> Option<Breach> {
        let state = &self.pack[place.state];
        match &place.owner {
            None => breach(format!("change the fact `{}`", state.named.name), ACT),
            Some(owner) if !is_self(owner, selves) => {
                breach(format!("change another actor's `{}`", state.named.name), ACT)
            }
            // Bounds that read the world would copy it into the actor's own stat.
            Some(owner) => self.call(Unit::Bounds(place.state), &[Expr::error(span), owner.clone()], selves, span),
        }
    }

    fn statement(&mut self, stmt: &Stmt, selves: &[VariableId]) -> Option<Breach> {
        use StmtKind::*;
        let is_routine = |task: &TaskId| self.pack[*task].kind == TaskKind::Routine;
        match &stmt.kind {
            Set(place, _) | Add(place, _) | Append(place, _) | Remove { list: place, .. } => {
                self.write(place, selves, stmt.span)
            }
            Tag { actor, .. } if !is_self(actor, selves) => breach("change another actor's tags", ACT),
            Apply(stack) if is_self(&stack.arguments[0], selves) => {
                self.call(Unit::Effect(stack.effect), &stack.arguments, selves, stmt.span)
            }
            Clear(stacks) if is_self(&stacks.holder, selves) => None,
            Apply(_) | Clear(_) => breach("change another actor's effects", ACT),
            Spawn { .. } => breach("spawn an actor", "`do` an action with `self=self`, and spawn in that"),
            DoRow(_) => breach("cause a row's event", ACT),
            Say(..) => breach("`say` a bark, which depends on what others have said", ACT),
            Despawn(_) => breach("despawn an actor", ACT),
            Decide(decision, arguments) => self.call(Unit::Decision(*decision), arguments, selves, stmt.span),
            Run(task, arguments) | Schedule { task, arguments, .. } if is_routine(task) => {
                self.call(Unit::Task(*task), arguments, selves, stmt.span)
            }
            Run(task, arguments) | Do(task, arguments) | Schedule { task, arguments, .. } => {
                self.act(*task, arguments.first(), selves)
            }
            Cancel(task, arguments) if !is_routine(task) => {
                self.act(*task, arguments.first().and_then(Option::as_ref), selves)
            }
            Cancel(_, arguments) if !arguments.iter().flatten().any(|argument| is_self(argument, selves)) => {
                breach("cancel what others scheduled", "give one of its fields as `self`")
            }
            Let(..) | If(_) | Each(..) | Stop | Emit(..) | Tag { .. } | Cancel(..) | Ask(_) => None,
        }
    }

    fn act(&self, task: TaskId, actor: Option<&Expr>, selves: &[VariableId]) -> Option<Breach> {
        let name = &self.pack[task].named.name;
        if self.pack[task].kind != TaskKind::Action {
            breach(
                format!("cause the event `{name}`"),
                format!("declare `{name}` as an `action`, and give it `self=self`"),
            )
        } else if actor.is_some_and(|actor| is_self(actor, selves)) {
            None
        } else {
            breach("act in another's name", "give it `self=self`; to have another act, `do` an action that asks them")
        }
    }

    fn report(&mut self, span: Span, (what, help): Breach) {
        let (pack, path) = (self.pack, &self.path[..self.path.len().min(MOST_NAMED)]);
        let (root, root_span) = pack.title(self.root);
        let names: String = path.iter().map(|(callee, _)| format!(" → {}", pack.title(*callee).0)).collect();
        let route = if names.is_empty() { String::new() } else { format!(" ({root}{names})") };

        // The mark goes where the designer can edit. A value is put together from many declarations, so for one it goes on the call.
        let is_value = |unit: Unit| matches!(unit, Unit::Formula(id) if matches!(pack[id].body, FormulaBody::Value(_)));
        let into_a_value = path.iter().find(|(callee, _)| is_value(*callee)).map(|(_, call)| *call);
        let mut places = into_a_value.into_iter().chain([span]).chain(path.iter().rev().map(|(_, call)| *call));
        let mark = places.find(|span| *span != Span::default() && !self.sources[span.file].is_library).unwrap_or(span);

        let diagnostic = self.diagnostics.add(Code::KnowledgeWall, mark, format!("{root} cannot {what}{route}"));
        diagnostic.label(root_span, "this sees only what its actor knows").help(help);
        for (callee, call) in path.iter().filter(|(_, call)| *call != mark) {
            diagnostic.label(*call, format!("through {}", pack.title(*callee).0));
        }
        if mark != span {
            diagnostic.label(span, "which happens here");
        }
    }
}
