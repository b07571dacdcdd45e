//! `playstyle`: how a kind of player behaves, compiled to a hidden event that draws its next move.

use tagalong_abi::packed;

use super::Checker;
use super::frame::Rolls;
use super::gather::Declaration;
use super::names::Message;
use super::sets::Loop;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{
    Arithmetic, Builtin, Comparison, Constant, Expr, Named, Outcome, Place, Stmt, StmtKind, Task, TaskKind, Type,
};
use crate::playstyle::{Balance, CALL_PREFIX, Pattern, Playstyle};
use crate::source::Span;
use crate::syntax::tree::{Name, Node};

/// What a move may hold. The first five become calls; the rest choose them.
const STEPS: [&str; 10] = ["send", "advance", "set", "tag", "untag", "let", "each", "if", "else-if", "else"];
const DEFAULT_STEPS: i64 = 100;
const DEFAULT_RUNS: i64 = 200;
/// A preview forgets its rolls, so each step starts its counter this far past the last one's.
const ROLLS_PER_STEP: i64 = 1 << 24;

impl Checker<'_> {
    pub(super) fn playstyle(&mut self, declaration: &Declaration) -> Playstyle {
        self.declaration_shape(declaration, Shape::new("playstyle NAME steps=N { ... }").props(&["steps"]).block());
        let (named, span) = (self.named(declaration), declaration.name.span);
        let steps = declaration.node.prop("steps").and_then(|steps| self.constant_int(steps, 1, "the number of steps"));
        let (mut openings, mut moves, mut balances) = (Vec::new(), Vec::new(), Vec::new());
        for child in declaration.children() {
            match child.name.text.as_str() {
                "opening" if self.shape(child, Shape::new("opening { ... }").block()) => {
                    openings.extend(&child.children)
                }
                "opening" => {}
                "move" => moves.push(child),
                "balance" => balances.extend(self.balance(child)),
                _ => self.stray_child(child, "a playstyle", &["opening", "move", "balance"]),
            }
        }
        if declaration.children().all(|child| child.is("opening") || child.is("balance")) {
            self.diagnostics
                .add(Code::Missing, span, "this playstyle has no moves")
                .help("as in `move weight=3 { send EVENT }`");
        }

        let (event, fields) = (format!("#playstyle {}", named.name), vec![field("step", Type::Int)]);
        let run = self.reserve(format!("playstyle `{}`", named.name), span, Type::Bool);
        self.define(run, &fields, Rolls::Drawing(event.clone()), |this| {
            this.frame.scope.clear();
            let (step, slot) = (this.param(0), this.bookkeeping(Named::built_in(&event, ""), false, Vec::new()));
            let first_roll = step.clone().arithmetic(Arithmetic::Multiply, Expr::int(ROLLS_PER_STEP, span));
            let opening = (step.compare(Comparison::Equal, Expr::int(0, span)), this.block(openings));
            // Running off the end gives false, as a refusal does, so no threshold is checked.
            vec![
                StmtKind::Write(Place { slot, owner: None, keys: Vec::new() }, first_roll).at(span),
                StmtKind::If(vec![opening], this.draw(&moves, span)).at(span),
            ]
        });
        let params = self.add_params(Named::built_in(&event, ""), fields);
        self.program.add(Task { kind: TaskKind::Event, params, run });
        Playstyle { name: named.name, doc: named.doc, event, steps: steps.unwrap_or(DEFAULT_STEPS) as u64, balances }
    }

    /// Picks one of the moves that are open, by weight.
    fn draw(&mut self, moves: &[&Node], span: Span) -> Vec<Stmt> {
        let Some((counter, _)) = self.roll(&Name::default()) else { return Vec::new() };
        let (mut body, mut total, mut shares) = (Vec::new(), Expr::int(0, span), Vec::new());
        for node in moves {
            let Some((weight, steps)) = self.scoped(|this| this.weigh(node, &mut body)) else { continue };
            total = self.hold(total.arithmetic(Arithmetic::Add, weight), &mut body);
            shares.push((total.clone(), steps));
        }
        let mut choose = Vec::new();
        let drawn = self.hold(
            Expr::builtin(Builtin::Random(counter), vec![Expr::int(1, span), total.clone()], Type::Int, span),
            &mut choose,
        );
        let branches = shares.into_iter().map(|(end, steps)| (drawn.clone().compare(Comparison::AtMost, end), steps));
        choose.push(StmtKind::If(branches.collect(), Vec::new()).at(span));
        body.push(Stmt::when(total.compare(Comparison::Above, Expr::int(0, span)), choose));
        body
    }

    /// Gives a move's weight, which is 0 while it is not open, and its steps.
    fn weigh(&mut self, node: &Node, before: &mut Vec<Stmt>) -> Option<(Expr, Vec<Stmt>)> {
        let shape = Shape::new("move weight=N when=CONDITION each=x in=SET { ... }")
            .props(&["weight", "when", "each", "in"])
            .block();
        (self.shape(node, shape) && self.has_block(node)).then_some(())?;
        let (span, zero) = (node.span, Expr::int(0, node.span));
        let weight = node
            .prop("weight")
            .map_or(Expr::int(1, span), |weight| self.entry_as(weight, &Type::Int))
            .arithmetic(Arithmetic::Max, zero.clone());
        let (is_open, mut steps) = if node.prop("each").or(node.prop("in")).is_some() {
            let (name, set) = self.required(node, "each", "who").zip(self.required(node, "in", "TAG"))?;
            let (name, set, filter) =
                (self.new_name(name)?, self.parse(set), node.prop("when").map(|when| self.parse(when)));
            let candidates =
                self.collect(&Loop { filter: filter.as_ref(), ..Loop::over(&name, &set) }, span, |_, item| item);
            let (candidates, mut pick) = (self.hold(candidates, before), Vec::new());
            let (ty, counter) = (candidates.ty.item().cloned().unwrap_or_default(), self.roll(&name)?.0);
            let picked =
                self.hold(Expr::builtin(Builtin::Pick(counter), vec![candidates.clone()], ty, span), &mut pick);
            self.bind_implied(&name.text, picked);
            (candidates.apply(Builtin::Length, Type::Int).compare(Comparison::Above, zero.clone()), pick)
        } else {
            (node.prop("when").map_or(Expr::bool(true, span), |when| self.assumed(when)), Vec::new())
        };
        steps.extend(self.block(&node.children));
        Some((is_open.choose(weight, zero), steps))
    }

    /// In a move, gives the statement that asks for a call, or `None` after reporting a mistake.
    pub(super) fn move_step(&mut self, node: &Node) -> Option<Stmt> {
        let (span, int) = (node.span, |code: i64| Expr::int(code, node.span));
        let mut shaped = |shape| self.shape(node, shape).then_some(&node.args);
        let call = match node.name.text.as_str() {
            "send" => {
                let args = shaped(Shape::new("send EVENT name=VALUE ...").args(1).any_props())?;
                let task = self.task(&args[0], "event", &[TaskKind::Event, TaskKind::Action])?;
                let id =
                    self.program.tasks[..task.0].iter().filter(|earlier| earlier.kind != TaskKind::Routine).count();
                [vec![int(id as i64)], self.all_properties(node, &args[0], &self.task_params(task))?].concat()
            }
            "advance" => {
                let args = shaped(Shape::new("advance TICKS").args(1))?;
                vec![int(packed::ADVANCE.into()), self.entry_as(&args[0], &Type::Int)]
            }
            "set" => {
                let args = shaped(Shape::new("set PLACE VALUE").args(2))?;
                let (place, ty) = self.place_at(&args[0], &args[1])?;
                [int(packed::SET.into()), int(place.slot.0 as i64)]
                    .into_iter()
                    .chain(place.operands().cloned())
                    .chain([self.entry_as(&args[1], &ty)])
                    .collect()
            }
            "tag" | "untag" => {
                let args = shaped(Shape::new("tag WHO TAG").args(2))?;
                let code = if node.is("tag") { packed::TAG } else { packed::UNTAG };
                vec![int(code.into()), self.entry_as(&args[1], &Type::TAG), self.entry_as(&args[0], &Type::Actor)]
            }
            _ => {
                self.stray_child(node, "a playstyle's move", &STEPS);
                return None;
            }
        };
        let fields = call.iter().enumerate().map(|(index, part)| field(&index.to_string(), part.ty.clone())).collect();
        let params =
            self.add_params(Named::built_in(format!("{CALL_PREFIX}{}", self.program.outcomes.len()), ""), fields);
        Some(StmtKind::Emit(self.program.add(Outcome { params, rules: None }), call).at(span))
    }

    fn balance(&mut self, node: &Node) -> Option<Balance> {
        let usage = "balance \"NAME\" above=N below=N runs=N { count OUTCOME; per OUTCOME }";
        self.shape(node, Shape::new(usage).args(1).props(&["above", "below", "runs"]).block()).then_some(())?;
        let [above, below] =
            ["above", "below"].map(|key| self.constant_value(node.prop(key)?, &Type::Number)?.number());
        let runs = node.prop("runs").and_then(|runs| self.constant_int(runs, 1, "the number of runs"));
        let before = self.diagnostics.len();
        let mut parts: [(&str, Option<&Node>); 2] = [("count", None), ("per", None)];
        for child in &node.children {
            match parts.iter_mut().find(|(word, _)| child.is(word)) {
                Some((word, Some(first))) => {
                    _ = self
                        .diagnostics
                        .add(Code::Repeated, child.span, format!("there is already a `{word}`"))
                        .label(first.span, "here")
                }
                Some((_, vacant)) => *vacant = Some(child),
                None => self.stray_child(child, "a `balance`", &["count", "per"]),
            }
        }
        if self.diagnostics.len() == before
            && (parts[0].1.is_none() || node.props.iter().all(|(key, _)| key.text == "runs"))
        {
            self.diagnostics
                .add(Code::Missing, node.span, "a `balance` needs something to `count`, and `above=` or `below=`")
                .help(format!("it is written `{usage}`"));
        }
        let [count, per] = parts.map(|(_, part)| self.pattern(part?));
        Some(Balance {
            name: self.plain_text(&node.args[0]),
            span: node.span,
            runs: runs.unwrap_or(DEFAULT_RUNS) as u64,
            count: count?,
            per,
            above,
            below,
        })
    }

    fn pattern(&mut self, node: &Node) -> Option<Pattern> {
        self.shape(node, Shape::new("count OUTCOME field=VALUE ...").args(1).any_props()).then_some(())?;
        let outcome = self.message(&node.args[0], "outcome", |_, message| match message {
            Message::Outcome(outcome) | Message::Decision { outcome, .. } => Some(outcome),
            Message::Task(_) => None,
        })?;
        let declared = self.program[self.program[outcome].params].fields.clone();
        let mut fields = Vec::new();
        for (name, entry) in &node.props {
            let index = self.field_index(&declared, name, "field")?;
            if declared[index].ty.owns_memory() {
                self.diagnostics.add(Code::WrongType, name.span, "a `balance` cannot match text, lists or records");
                return None;
            }
            fields.push((
                index,
                match self.constant_value(entry, &declared[index].ty)? {
                    Constant::Actor(id) => id as f64,
                    other => other.number().unwrap_or(f64::NAN),
                },
            ));
        }
        Some(Pattern { outcome: outcome.0, fields })
    }
}
