//! `scenario`: steps for the test runner, with each expression compiled to a hidden query.

use indexmap::IndexMap;

use super::Lowerer;
use super::frame::Luck;
use crate::ir::{Expr, FunctionId, Stmt, StmtKind, Task};
use crate::model::{Field, Named, TaskKind, Type};
use crate::scenario::{self, Action, Operand, Probe, Scenario, Step};
use crate::source::Span;
use crate::typed::{self, ExprKind, Loop, Part, Signature, StepKind, Variable, VariableId};

/// The `let`s, spawned actors and loop items that the test runner holds so far.
#[derive(Default)]
struct Held(IndexMap<VariableId, Type>);

fn name_of(variable: VariableId) -> scenario::Variable {
    format!("v{}", variable.0)
}

impl Held {
    fn add(&mut self, variable: &Variable) -> scenario::Variable {
        self.0.insert(variable.id, variable.ty.clone());
        name_of(variable.id)
    }

    /// Those that some code reads, as its parameters.
    fn used_by<'t>(&self, walk: impl FnOnce(&mut dyn FnMut(Part<'t>))) -> Signature {
        let mut used = IndexMap::new();
        walk(&mut |part| {
            if let Part::Expr(typed::Expr { kind: ExprKind::Variable(id), .. }) = part {
                used.extend(self.0.get(id).map(|ty| (*id, Field::built_in(&name_of(*id), ty.clone()))));
            }
        });
        Signature { variables: used.keys().copied().collect(), fields: used.into_values().collect() }
    }
}

fn probe(function: FunctionId, params: &Signature) -> Probe {
    Probe { name: format!("#{}", function.0), variables: params.variables.iter().copied().map(name_of).collect() }
}

impl Lowerer<'_> {
    pub(super) fn scenario(&mut self, scenario: &typed::Scenario) -> Scenario {
        let mut held = Held::default();
        let each = scenario.each.as_ref().map(|over| self.loop_items(over, &mut held));
        let steps = self.steps(&scenario.steps, &mut held);
        Scenario { name: scenario.name.clone(), span: scenario.span, seeds: scenario.seeds.clone(), each, steps }
    }

    fn steps(&mut self, steps: &[typed::Step], held: &mut Held) -> Vec<Step> {
        steps.iter().map(|step| Step { span: step.span, action: self.action(step, held) }).collect()
    }

    fn action(&mut self, step: &typed::Step, held: &mut Held) -> Action {
        match &step.kind {
            StepKind::Send { event, arguments, is_preview } => Action::Send {
                event: event.clone(),
                arguments: self.operands(arguments, held),
                is_preview: *is_preview,
            },
            StepKind::SendRow { row, is_preview } => {
                Action::SendRow { row: self.operand(row, held), is_preview: *is_preview }
            }
            StepKind::Advance(ticks) => Action::Advance(self.operand(ticks, held)),
            StepKind::Expect { outcome, fields, is_wanted } => {
                Action::Expect { outcome: outcome.clone(), fields: self.operands(fields, held), is_wanted: *is_wanted }
            }
            StepKind::Check(condition) => {
                let sides = if let ExprKind::Compare(_, sides) = &condition.kind { &sides[..] } else { &[] };
                let computed = sides.iter().filter(|side| side.constant().is_none());
                let shown = computed.map(|side| (side.span, self.operand(side, held))).collect();
                Action::Check { condition: self.operand(condition, held), shown }
            }
            StepKind::Let(variable, value) => {
                let value = self.operand(value, held);
                Action::Let(held.add(variable), value)
            }
            StepKind::Spawn { actor, name, like, stats, tags } => {
                let (like, stats) = (like.as_ref().map(|like| self.operand(like, held)), self.operands(stats, held));
                Action::Spawn { variable: held.add(actor), name: name.clone(), like, stats, tags: tags.clone() }
            }
            StepKind::Each(over, steps) => {
                let (variable, items) = self.loop_items(over, held);
                Action::Each { variable, items, steps: self.steps(steps, held) }
            }
            StepKind::Patch(index) => {
                let run = StmtKind::Evaluate(self.call(self.program.patches[*index].run, Vec::new(), step.span));
                self.hidden_event(&Signature::default(), step.span, |_| vec![run.at(step.span)])
            }
            StepKind::Change(body) => {
                let params = held.used_by(|visit| body.iter().for_each(|stmt| stmt.walk(visit)));
                self.hidden_event(&params, step.span, |this| this.block(body))
            }
        }
    }

    fn hidden_event(&mut self, params: &Signature, span: Span, build: impl FnOnce(&mut Self) -> Vec<Stmt>) -> Action {
        let run = self.reserve("a scenario".into(), span, &Type::Bool);
        self.define(run, params, Luck::None, |this| [build(this), vec![Stmt::give(Expr::bool(true, span))]].concat());
        let probe = probe(run, params);
        let params = self.add_params(Named::built_in(&probe.name, ""), params.fields.clone());
        self.program.add(Task { kind: TaskKind::Event, params, run });
        Action::Change(probe)
    }

    fn hidden_query(&mut self, params: &Signature, span: Span, build: impl FnOnce(&mut Self) -> Expr) -> Probe {
        let run = self.pure_function("a scenario".into(), span, params, build);
        let probe = probe(run, params);
        self.add_query(&probe.name, "", params, run);
        probe
    }

    fn loop_items(&mut self, over: &Loop, held: &mut Held) -> (scenario::Variable, Probe) {
        let (params, span) = (held.used_by(|visit| over.walk(visit)), over.set.span);
        let items = self.hidden_query(&params, span, |this| this.collect(over, &over.item.read(span), span));
        (held.add(&over.item), items)
    }

    fn operands(&mut self, values: &[(String, typed::Expr)], held: &Held) -> Vec<(String, Operand)> {
        values.iter().map(|(name, value)| (name.clone(), self.operand(value, held))).collect()
    }

    fn operand(&mut self, value: &typed::Expr, held: &Held) -> Operand {
        match value.variable() {
            Some(variable) => Operand::Variable(name_of(variable)),
            None => Operand::Query(
                self.hidden_query(&held.used_by(|visit| value.walk(visit)), value.span, |this| this.expr(value)),
            ),
        }
    }
}
