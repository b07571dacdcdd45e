//! `scenario`.

use std::borrow::Cow;

use super::Checker;
use super::scope::Rolls;
use crate::model::{Field, Type};
use crate::resolve::Declaration;
use crate::schema::{self, Block, Line, Statement};
use crate::syntax::tree::{Entry, Node};
use crate::typed::{Expr, Scenario, Signature, Step, StepKind};

impl Checker<'_> {
    pub(super) fn scenario(&mut self, declaration: &Declaration) {
        let node = declaration.node;
        let first_seed = node.prop("seed").and_then(|seed| self.constant_int(seed, 0, "a seed")).unwrap_or(0) as u64;
        let seeds =
            node.prop("seeds").and_then(|seeds| self.constant_int(seeds, 1, "the number of seeds")).unwrap_or(1) as u64;
        let checked = self.within(&Signature::default(), Rolls::Barred("a scenario"), |this| {
            if node.prop("each").or(node.prop("in")).is_none() {
                return Some((None, this.steps(declaration.children())));
            }
            let (name, set) =
                this.reader.required(node, "each", "hero").zip(this.reader.required(node, "in", "\"[a, b]\""))?;
            let (each, steps) =
                this.iterate_entries([name, set], None, |this, _| this.steps(declaration.children()))?;
            Some((Some(each), steps))
        });
        if let Some((each, steps)) = checked {
            let (name, seeds) = (declaration.named.name.clone(), first_seed..first_seed + seeds);
            self.pack.scenarios.push(Scenario { name, span: node.span, seeds, each, steps });
        }
    }

    fn steps<'n>(&mut self, nodes: impl Iterator<Item = &'n Node>) -> Vec<Step> {
        let (nodes, mut steps): (Vec<&Node>, _) = (nodes.collect(), Vec::new());
        self.forget_states(|_, _| true);
        // An `if` and its `else`s make one step.
        for group in nodes.chunk_by(|_, next| next.is(Statement::Else.word()) || next.is(Statement::ElseIf.word())) {
            let word = &group[0].name.text;
            let kind = match schema::Step::called(word) {
                Some(step) if group.len() == 1 => self.step(step, group[0]),
                _ if Statement::called(word).is_some() => Some(StepKind::Change(self.block(group.iter().copied()))),
                _ => {
                    self.reader.stray(group[0], Block::Steps, "a scenario");
                    None
                }
            };
            // Any call may set off rules.
            if !matches!(kind, Some(StepKind::Check(_) | StepKind::Let(..) | StepKind::Expect { .. })) {
                self.forget_states(|_, _| true);
            }
            steps.extend(kind.map(|kind| Step { kind, span: group[0].span }));
        }
        steps
    }

    fn step(&mut self, step: schema::Step, node: &Node) -> Option<StepKind> {
        use schema::Step::*;
        let node = &*self.with_arguments_spelt_out(node, step.form());
        if step != Let && !self.reader.fits(node, step.form()) {
            return None;
        }
        Some(match step {
            Send | Preview if self.sends_a_value(node) => {
                StepKind::SendRow { row: self.row_event(node)?.row, is_preview: step == Preview }
            }
            Send | Preview => {
                let task = self.event_named(&node.args[0])?;
                let (event, params) = (self.pack[task].named.name.clone(), self.pack[task].params.fields.clone());
                let arguments = self.named_values(node, &params)?;
                let given = |param: &Field| node.prop(&param.named.name).map(|_| Expr::bool(true, node.span));
                self.complete(&event, &params, params.iter().map(given).collect(), node.span)?;
                StepKind::Send { event, arguments, is_preview: step == Preview }
            }
            Advance => StepKind::Advance(self.entry_as(&node.args[0], &Type::Int)),
            Expect | ExpectNo => {
                let outcome = self.report_named(&node.args[0])?;
                let fields = self.named_values(node, &self.pack[outcome].fields.fields.clone())?;
                StepKind::Expect { outcome: self.pack[outcome].named.name.clone(), fields, is_wanted: step == Expect }
            }
            Check => StepKind::Check(self.assumed(&node.args[0])),
            Let => {
                let value = self.let_value(node)?;
                let name = self.reader.new_name(&node.args[0])?;
                StepKind::Let(self.bind_new(&name, value.ty.clone()), value)
            }
            Spawn => self.spawn_step(node)?,
            Each => {
                let entries = [&node.args[0], self.reader.required(node, "in", "\"1..5\"")?];
                let (over, steps) =
                    self.iterate_entries(entries, node.prop("where"), |this, _| this.steps(node.children.iter()))?;
                StepKind::Each(over.into(), steps)
            }
            Patch => StepKind::Patch(self.patch_named(&node.args[0])?),
        })
    }

    fn patch_named(&mut self, entry: &Entry) -> Option<usize> {
        let name = self.reader.word(entry)?;
        let called = |full: Cow<str>| self.pack.patches.iter().position(|patch| patch.named.name == full);
        let Some(index) = self.names.meanings(&name).find_map(called) else {
            self.reader.unknown(
                "patch",
                &name,
                self.pack.patches.iter().map(|patch| patch.named.name.clone()).collect(),
            );
            return None;
        };
        self.reader.outline.refer(name.span, self.pack.patches[index].named.span);
        Some(index)
    }

    fn spawn_step(&mut self, node: &Node) -> Option<StepKind> {
        let name = self.reader.new_name(&node.args[0])?;
        let like = node.prop("like").map(|like| self.entry_as(like, &Type::Actor));
        let (mut stats, mut tags) = (Vec::new(), Vec::new());
        for (key, entry) in node.props.iter().filter(|(key, _)| key.text != "like") {
            if let Some(state) = self.unkeyed_stat(key) {
                stats.push((self.pack[state].named.name.clone(), self.cell(entry, &self.pack[state].ty.clone())));
            }
        }
        for child in &node.children {
            if self.reader.line(child, schema::Step::Spawn.form(), "a `spawn`").is_some()
                && self.reader.fits(child, Line::Tags.form())
            {
                for entry in &child.args {
                    tags.extend(self.tag_named(entry).map(|tag| self.pack.types.tags()[tag].name.clone()));
                }
            }
        }
        Some(StepKind::Spawn { actor: self.bind_new(&name, Type::Actor), name: name.text, like, stats, tags })
    }

    /// The `name=VALUE`s of a line, in the order written.
    fn named_values(&mut self, node: &Node, fields: &[Field]) -> Option<Vec<(String, Expr)>> {
        let mut values = Vec::new();
        for (name, entry) in &node.props {
            if let Some(index) = self.field_index(fields, name) {
                values.push((fields[index].named.name.clone(), self.entry_as(entry, &fields[index].ty)));
            }
        }
        (values.len() == node.props.len()).then_some(values)
    }
}
