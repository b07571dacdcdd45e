//! `scenario`: steps for the test runner, with each expression compiled to a hidden query.

use super::Checker;
use super::frame::{Frame, Rolls};
use super::gather::Declaration;
use super::names::Message;
use super::sets::Loop;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{
    self, Expr, ExprKind, Field, Function, FunctionId, Local, Named, Part, Query, RecordId, Stmt, Task, TaskKind, Type,
};
use crate::scenario::{Action, Operand, Probe, Scenario, Step, Variable};
use crate::source::Span;
use crate::syntax::tree::{Entry, Name, Node};

pub const STEPS: [&str; 10] =
    ["send", "preview", "advance", "expect", "expect-no", "check", "let", "spawn", "each", "patch"];

fn variable_name(local: Local) -> Variable {
    format!("v{}", local.0)
}

impl Checker<'_> {
    pub(super) fn scenario(&mut self, declaration: &Declaration) -> Option<Scenario> {
        self.declaration_shape(
            declaration,
            Shape::new("scenario \"NAME\" seed=N { ... }").props(&["seed", "seeds", "each", "in"]).block(),
        );
        let node = declaration.node;
        let seed = node.prop("seed").and_then(|seed| self.constant_int(seed, 0, "a seed")).unwrap_or(0) as u64;
        let seeds = seed..seed
            + node.prop("seeds").and_then(|seeds| self.constant_int(seeds, 1, "the number of seeds")).unwrap_or(1)
                as u64;
        self.frame = Frame::default();
        self.frame.rolls = Rolls::Barred("a scenario");
        let mut each = None;
        if node.prop("each").or(node.prop("in")).is_some() {
            let (name, set) = self.required(node, "each", "hero").zip(self.required(node, "in", "\"[a, b]\""))?;
            each = Some(self.loop_variable(name, set, None)?);
        }
        let steps = self.steps(&declaration.children().collect::<Vec<_>>());
        self.frame = Frame::default();
        Some(Scenario { name: declaration.name.text.clone(), span: node.span, seeds, each, steps })
    }

    fn steps(&mut self, nodes: &[&Node]) -> Vec<Step> {
        let mut steps = Vec::new();
        // An `if` and its `else`s make one step.
        for group in nodes.chunk_by(|_, next| next.is("else") || next.is("else-if")) {
            let action = if STEPS.contains(&group[0].name.text.as_str()) && group.len() == 1 {
                self.step(group[0])
            } else {
                self.change(group)
            };
            steps.extend(action.map(|action| Step { span: group[0].span, action }));
        }
        steps
    }

    fn step(&mut self, node: &Node) -> Option<Action> {
        let mut shaped = |shape| self.shape(node, shape).then_some(&node.args);
        Some(match node.name.text.as_str() {
            "send" | "preview" => {
                let args = shaped(Shape::new("send EVENT name=VALUE ...").args(1).any_props())?;
                let task = self.task(&args[0], "event", &[TaskKind::Event, TaskKind::Action])?;
                let (event, params) = (args[0].string()?.to_string(), self.task_params(task));
                let arguments = self.operands(node, &params)?;
                let given = params
                    .iter()
                    .map(|param| node.prop(&param.named.name).map(|_| Expr::bool(true, node.span)))
                    .collect();
                self.complete(&event, &params, given, node.span)?;
                Action::Send { event, arguments, is_preview: node.is("preview") }
            }
            "advance" => {
                let args = shaped(Shape::new("advance TICKS").args(1))?;
                Action::Advance(self.typed_operand(&args[0], &Type::Int))
            }
            "expect" | "expect-no" => {
                let args = shaped(Shape::new("expect OUTCOME field=VALUE ...").args(1).any_props())?;
                let outcome = self.message(&args[0], "outcome", |_, message| match message {
                    Message::Outcome(outcome) | Message::Decision { outcome, .. } => Some(outcome),
                    Message::Task(_) => None,
                })?;
                let fields = self.operands(node, &self.program[self.program[outcome].params].fields.clone())?;
                Action::Expect { outcome: args[0].string()?.into(), fields, is_wanted: node.is("expect") }
            }
            "check" => {
                let args = shaped(Shape::new("check \"CONDITION\"").args(1))?;
                let condition = self.entry_as(&args[0], &Type::Bool);
                let sides = if let ExprKind::Compare(_, sides) = &condition.kind { &sides[..] } else { &[] };
                let shown = sides
                    .iter()
                    .filter(|side| side.constant().is_none())
                    .map(|side| (side.span, self.operand(side.clone())))
                    .collect();
                let ast = self.parse(&args[0]);
                self.assume(&ast, true);
                Action::Check { condition: self.operand(condition), shown }
            }
            "let" => {
                let mut before = Vec::new();
                self.let_statement(node, &mut before)?;
                let binding = self.frame.scope.pop()?;
                let value = self.operand(binding.value.clone().after(before));
                Action::Let(
                    self.new_variable(&Name { text: binding.name, span: binding.span }, binding.value.ty),
                    value,
                )
            }
            "spawn" => self.spawn_step(node)?,
            "patch" => {
                let args = shaped(Shape::new("patch NAME").args(1))?;
                let name = self.word(&args[0])?;
                let Some(patch) = self.program.patches.iter().find(|patch| patch.named.name == name.text) else {
                    let names = self.program.patches.iter().map(|patch| patch.named.name.clone()).collect();
                    self.unknown("patch", &name, names);
                    return None;
                };
                self.outline.refer(name.span, patch.named.span);
                let run = ir::StmtKind::Evaluate(self.call_function(patch.run, Vec::new(), node.span)).at(node.span);
                self.hidden_event(vec![run], node.span)
            }
            _ => {
                shaped(Shape::new("each x in=SET where=CONDITION { ... }").args(1).props(&["in", "where"]).block())?;
                let set = self.required(node, "in", "\"1..5\"")?;
                self.scoped(|this| {
                    let (variable, items) = this.loop_variable(&node.args[0], set, node.prop("where"))?;
                    Some(Action::Each { variable, items, steps: this.steps(&node.children.iter().collect::<Vec<_>>()) })
                })?
            }
        })
    }

    fn spawn_step(&mut self, node: &Node) -> Option<Action> {
        self.shape(
            node,
            Shape::new("spawn NAME like=ACTOR stat=VALUE ... { tags TAG ... }").args(1).any_props().block(),
        )
        .then_some(())?;
        let name = self.new_name(&node.args[0])?;
        let like = node.prop("like").map(|like| self.typed_operand(like, &Type::Actor));
        let (mut stats, mut tags) = (Vec::new(), Vec::new());
        for (key, entry) in node.props.iter().filter(|(key, _)| key.text != "like") {
            if let Some(slot) = self.stat(key).filter(|&slot| self.is_unkeyed(slot, key.span)) {
                let value = self.cell(entry, &self.program[slot].ty.clone());
                stats.push((key.text.clone(), self.operand(value)));
            }
        }
        for child in &node.children {
            if !child.is("tags") {
                self.stray_child(child, "a `spawn`", &["tags"]);
            } else if self.shape(child, Shape::new("tags TAG TAG ...").more_args()) {
                tags.extend(
                    child
                        .args
                        .iter()
                        .filter(|entry| self.tag_named(entry).is_some())
                        .filter_map(|entry| Some(entry.string()?.into())),
                );
            }
        }
        Some(Action::Spawn { variable: self.new_variable(&name, Type::Actor), name: name.text, like, stats, tags })
    }

    fn change(&mut self, nodes: &[&Node]) -> Option<Action> {
        let name = &nodes[0].name;
        if !super::STATEMENTS.contains(&name.text.as_str()) {
            let message = format!("`{}` does not belong in a scenario", name.text);
            self.diagnostics
                .add(Code::UnknownName, name.span, message)
                .suggest(&name.text, STEPS.into_iter().chain(super::STATEMENTS));
            return None;
        }
        let body = self.block(nodes.iter().copied());
        Some(self.hidden_event(body, name.span))
    }

    fn hidden_event(&mut self, mut body: Vec<Stmt>, span: Span) -> Action {
        body.push(Stmt::give(Expr::bool(true, span)));
        let (probe, params, run) = self.probe(body, Type::Bool, span);
        self.program.add(Task { kind: TaskKind::Event, params, run });
        Action::Change(probe)
    }

    fn new_variable(&mut self, name: &Name, ty: Type) -> Variable {
        let (local, value) = self.temporary(ty, name.span);
        self.frame.params.push(value.clone());
        self.bind(name, value);
        variable_name(local)
    }

    fn loop_variable(&mut self, name: &Entry, set: &Entry, filter: Option<&Entry>) -> Option<(Variable, Probe)> {
        let (name, set, filter) = (self.new_name(name)?, self.parse(set), filter.map(|filter| self.parse(filter)));
        let items =
            self.collect(&Loop { filter: filter.as_ref(), ..Loop::over(&name, &set) }, set.span, |_, item| item);
        let ty = items.ty.item().cloned().unwrap_or_default();
        let items = self.query(items);
        Some((self.new_variable(&name, ty), items))
    }

    fn operands(&mut self, node: &Node, fields: &[Field]) -> Option<Vec<(String, Operand)>> {
        let mut operand = |(name, entry): &(Name, Entry)| {
            let index = self.field_index(fields, name, "field")?;
            Some((name.text.clone(), self.typed_operand(entry, &fields[index].ty)))
        };
        node.props.iter().map(&mut operand).collect::<Vec<_>>().into_iter().collect()
    }

    fn typed_operand(&mut self, entry: &Entry, ty: &Type) -> Operand {
        let value = self.entry_as(entry, ty);
        self.operand(value)
    }

    fn operand(&mut self, value: Expr) -> Operand {
        match value.local() {
            Some(local) => Operand::Variable(variable_name(local)),
            None => Operand::Query(self.query(value)),
        }
    }

    fn query(&mut self, value: Expr) -> Probe {
        let (ty, span) = (value.ty.clone(), value.span);
        let (probe, params, run) = self.probe(vec![Stmt::give(value)], ty, span);
        self.program.queries.push(Query { params, run });
        probe
    }

    /// Makes a function of the scenario's variables that `body` uses.
    fn probe(&mut self, body: Vec<Stmt>, result: Type, span: Span) -> (Probe, RecordId, FunctionId) {
        let mut params = Vec::new();
        ir::walk(&body, &mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Local(local), .. }) = part
                && !params.contains(local)
                && self.frame.params.iter().any(|variable| variable.local() == Some(*local))
            {
                params.push(*local);
            }
        });
        let probe = Probe {
            name: format!("#{}", self.program.functions.len()),
            variables: params.iter().copied().map(variable_name).collect(),
        };
        let fields =
            params.iter().map(|&local| field(&variable_name(local), self.frame.locals[local.0].clone())).collect();
        let record = self.add_params(Named::built_in(&probe.name, ""), fields);
        let function = Function {
            name: "a scenario".into(),
            span,
            params,
            locals: self.frame.locals.clone(),
            result,
            body,
            ..Function::default()
        };
        (probe, record, self.program.add(function))
    }
}
