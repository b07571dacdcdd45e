//! Events, actions, routines and outcomes, and the rules that run on them or on the clock.

use std::collections::HashMap;

use super::Checker;
use super::frame::Rolls;
use super::gather::{Declaration, Declarations};
use super::names::Message;
use super::reactions::{Reactions, Table};
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{EnumId, Every, Expr, Field, Named, Outcome, OutcomeId, Stmt, StmtKind, Task, TaskId, TaskKind, Type};
use crate::source::Span;
use crate::syntax::tree::Node;

/// Something that runs on an event or outcome.
enum Rule<'r, 'd, 'a> {
    On(&'d Declaration<'a>),
    Row(&'r Reactions<'d, 'a>, usize),
}

/// Each task, with its declaration unless a reaction row implies it.
type Tasks<'d, 'a> = Vec<(TaskId, Option<&'d Declaration<'a>>)>;

impl<'a> Checker<'a> {
    pub(super) fn declare_messages<'d>(
        &mut self,
        declarations: &'d Declarations<'a>,
        tables: &[Table],
    ) -> Tasks<'d, 'a> {
        let refused = [
            ("event", Type::Enum(EnumId::REFUSED_EVENT)),
            ("reason", Type::Enum(EnumId::REFUSED_REASON)),
            ("who", Type::Actor.optional()),
        ];
        for (name, doc, fields) in [
            ("refused", "A guard turned an event down.", &refused[..]),
            ("unlocked", "An unlock was earned.", &[("id", Type::UNLOCK)]),
            (
                "failed",
                "A rule failed while time passed, and was skipped.",
                &[("rule", Type::Text), ("message", Type::Text)],
            ),
        ] {
            self.add_outcome(
                Named::built_in(name, doc),
                fields.iter().map(|(name, ty)| field(name, ty.clone())).collect(),
            );
        }

        let mut tasks = Vec::new();
        for declaration in declarations.of(&["event", "action", "routine", "outcome"]) {
            let (usage, kind) = match declaration.keyword() {
                "event" => ("event NAME (type)parameter ... { ... }", Some(TaskKind::Event)),
                "action" => ("action NAME (type)parameter ... { ... }", Some(TaskKind::Action)),
                "routine" => ("routine NAME (type)parameter ... { ... }", Some(TaskKind::Routine)),
                _ => ("outcome NAME (type)field ...", None),
            };
            self.program.for_players.extend((kind == Some(TaskKind::Action)).then_some(declaration.name.span));
            let shape = Shape::new(usage).params();
            self.declaration_shape(declaration, if kind.is_some() { shape.block() } else { shape });
            let (named, mut fields) = (
                self.named(declaration),
                self.params_with_self(&declaration.node.args[1..], kind == Some(TaskKind::Action)),
            );
            let renames = self.renames(declaration.children().filter(|_| kind.is_some()));
            self.rename_fields(&mut fields, renames);
            match kind {
                Some(kind) => {
                    tasks.push((self.add_task(declaration.keyword(), kind, named, fields), Some(declaration)))
                }
                None => _ = self.add_outcome(named, fields),
            }
            for guard in declaration.children().filter(|child| child.is("require")) {
                if let Some(reason) = guard.prop("else").and_then(|reason| self.new_name(reason)) {
                    self.add_implied_member(EnumId::REFUSED_REASON, &reason, guard);
                }
            }
        }

        self.share_former_names(declarations, tables);
        let later: Vec<&str> =
            declarations.of(&["reactions", "decision"]).map(|declaration| declaration.name.text.as_str()).collect();
        for trigger in tables.iter().flat_map(|table| self.program[table.triggers].members.clone()).collect::<Vec<_>>()
        {
            if self.messages.get(&trigger.name).is_none() && !later.contains(&trigger.name.as_str()) {
                self.outline.add_part("row", &trigger.name, trigger.span, trigger.span);
                tasks.push((self.add_task("event", TaskKind::Event, trigger, Vec::new()), None));
            }
        }
        tasks
    }

    /// A row is renamed with what it reacts to, and with the same row in another table.
    fn share_former_names(&mut self, declarations: &Declarations, tables: &[Table]) {
        let mut former: HashMap<String, Vec<String>> = HashMap::new();
        let subjects = declarations.of(&["event", "action", "outcome", "reactions", "decision"]);
        let mut all: Vec<Named> = subjects.map(|subject| self.named(subject)).collect();
        all.extend(tables.iter().flat_map(|table| self.program[table.triggers].members.clone()));
        for named in all {
            former.entry(named.name).or_default().extend(named.was);
        }
        for table in tables {
            for row in &mut self.program[table.triggers].members {
                row.add_former_names(former[&row.name].clone());
            }
        }
    }

    pub(super) fn add_outcome(&mut self, named: Named, fields: Vec<Field>) -> OutcomeId {
        let params = self.add_params(named.clone(), fields);
        let outcome = self.program.add(Outcome { params, rules: None });
        self.declare_message(&named.name, named.span, Message::Outcome(outcome));
        outcome
    }

    fn add_task(&mut self, keyword: &str, kind: TaskKind, named: Named, fields: Vec<Field>) -> TaskId {
        let is_routine = kind == TaskKind::Routine;
        let run = self.reserve(
            format!("{keyword} `{}`", named.name),
            named.span,
            if is_routine { Type::Nothing } else { Type::Bool },
        );
        let params = self.add_params(named.clone(), fields);
        let task = self.program.add(Task { kind, params, run });
        self.declare_message(&named.name, named.span, Message::Task(task));
        if !is_routine {
            self.add_member(EnumId::REFUSED_EVENT, named);
        }
        task
    }

    pub(super) fn define_messages<'d>(
        &mut self,
        declarations: &'d Declarations<'a>,
        tasks: Tasks,
        tables: &[Reactions<'d, 'a>],
    ) {
        let mut rules: HashMap<Message, Vec<Rule>> = HashMap::new();
        for declaration in declarations.of(&["on", "reactions", "every"]) {
            match declaration.keyword() {
                "every" => self.define_every(declaration),
                "on" => {
                    self.rule_shape(
                        declaration,
                        Shape::new("on EVENT when=CONDITION id=NAME { ... }").props(&["when", "id"]),
                    );
                    let subject = declaration
                        .node
                        .args
                        .first()
                        .and_then(|entry| self.message(entry, "event or outcome", Self::subject));
                    subject
                        .into_iter()
                        .for_each(|subject| rules.entry(subject).or_default().push(Rule::On(declaration)));
                }
                _ => {
                    let Some(reactions) =
                        tables.iter().find(|reactions| std::ptr::eq(reactions.table.declaration, declaration))
                    else {
                        continue;
                    };
                    for (row, trigger) in self.program[reactions.table.triggers].members.clone().into_iter().enumerate()
                    {
                        let entry = crate::syntax::tree::Entry::word(&trigger.name, trigger.span);
                        let subject = self.message(&entry, "event or outcome", Self::subject);
                        subject
                            .into_iter()
                            .for_each(|subject| rules.entry(subject).or_default().push(Rule::Row(reactions, row)));
                    }
                }
            }
        }

        for (task, declaration) in tasks {
            let rules = rules.remove(&Message::Task(task)).unwrap_or_default();
            self.define_task(task, declaration, &rules);
        }
        for outcome in (0..self.program.outcomes.len()).map(OutcomeId) {
            let Some(rules) = rules.remove(&Message::Outcome(outcome)) else { continue };
            let record = self.program[self.program[outcome].params].clone();
            let span = if let Some(Rule::On(first)) = rules.first() { first.node.span } else { record.named.span };
            let function = self.reserve(format!("the rules on `{}`", record.named.name), span, Type::Nothing);
            self.define(function, &record.fields, Rolls::default(), |this| this.run_rules(&rules));
            self.program[outcome].rules = Some(function);
        }

        let failed = self.program[self.program[OutcomeId::FAILED].params].fields.clone();
        let report = self.reserve("failed".into(), Span::default(), Type::Nothing);
        self.define(report, &failed, Rolls::default(), |this| {
            vec![StmtKind::Emit(OutcomeId::FAILED, this.frame.params.clone()).at(Span::default())]
        });
        self.program.report_failure = Some(report);
    }

    /// What a rule attaches to, if rules can run on this.
    fn subject(&self, message: Message) -> Option<Message> {
        match message {
            Message::Task(task) if self.program[task].kind == TaskKind::Routine => None,
            Message::Outcome(OutcomeId::FAILED) => None,
            Message::Decision { outcome, .. } => Some(Message::Outcome(outcome)),
            _ => Some(message),
        }
    }

    fn rule_shape(&mut self, declaration: &Declaration, shape: Shape) {
        let extension = Shape::new("extend on id=NAME { ... }").more_args().props(&["id"]).block();
        self.extendable_shape(declaration, shape.block(), Some(extension));
        self.has_block(declaration.node);
        let subject = declaration.node.args.first().map(|entry| &entry.value);
        for stray in declaration
            .extensions
            .iter()
            .flat_map(|extension| &extension.args)
            .filter(|entry| Some(&entry.value) != subject)
        {
            self.diagnostics
                .add(Code::Unexpected, stray.span, "this differs from the rule with that `id=`")
                .label(declaration.node.span, "the rule");
        }
    }

    fn rule_rolls(&mut self, declaration: &Declaration) -> Rolls {
        match declaration.name.text.as_str() {
            "" => Rolls::NeedsId(declaration.node.span),
            _ => Rolls::Allowed(self.named(declaration).within("rule ", "")),
        }
    }

    /// Each part's `let`s stay in scope for the `extend`s after it.
    pub(super) fn extended_block(&mut self, declaration: &Declaration) -> Vec<Stmt> {
        self.scoped(|this| {
            declaration.parts().flat_map(|part| this.statements(&part.children.iter().collect::<Vec<_>>())).collect()
        })
    }

    fn define_every(&mut self, declaration: &Declaration) {
        self.rule_shape(declaration, Shape::new("every TICKS id=NAME { ... }").props(&["id"]));
        let (node, id) = (declaration.node, &declaration.name.text);
        let period =
            node.args.first().and_then(|entry| self.constant_int(entry, 1, "the number of ticks")).unwrap_or(1);
        let name = if id.is_empty() { format!("every {period}") } else { id.clone() };
        let run = self.reserve(format!("rule `{name}`"), node.span, Type::Nothing);
        let rolls = self.rule_rolls(declaration);
        self.define(run, &[], rolls, |this| {
            [vec![StmtKind::Step.at(node.span)], this.mark("rule", node.span), this.extended_block(declaration)]
                .concat()
        });
        self.program.every.push(Every { name, period, run });
    }

    fn define_task(&mut self, task: TaskId, declaration: Option<&Declaration>, rules: &[Rule]) {
        let Task { kind, params, run } = self.program[task].clone();
        let record = self.program[params].clone();
        let span = record.named.span;
        self.define(run, &record.fields, Rolls::Allowed(record.named.within("event ", "")), |this| {
            let mut body = vec![StmtKind::Step.at(span)];
            let parts = declaration.into_iter().flat_map(Declaration::parts);
            let parts: Vec<Vec<&Node>> =
                parts.map(|part| part.children.iter().filter(|child| !child.is("was")).collect()).collect();
            if kind == TaskKind::Routine {
                body.extend(this.mark("routine", span));
                parts.iter().for_each(|part| body.extend(this.statements(part)));
                return body;
            }
            this.scoped(|this| {
                // Every part's guards, with the `let`s among them, come before any part's statements.
                let parts = parts.iter().map(|part| {
                    let opening: Vec<_> =
                        part.iter().take_while(|child| child.is("require") || child.is("let")).collect();
                    part.split_at(opening.iter().rposition(|child| child.is("require")).map_or(0, |last| last + 1))
                });
                let (openings, rests): (Vec<_>, Vec<_>) = parts.unzip();
                let mut row = Vec::new();
                for node in openings.into_iter().flatten() {
                    if node.is("let") {
                        this.let_statement(node, &mut body)
                    } else {
                        this.guard(node, &record.named.name, kind, &mut body, &mut row)
                    };
                }
                body.extend(this.mark("event", span));
                rests.into_iter().for_each(|rest| body.extend(this.statements(rest)));
            });
            body.extend(this.run_rules(rules));
            body.push(Stmt::give(Expr::bool(true, span)));
            body
        });
    }

    fn guard(
        &mut self,
        node: &Node,
        event: &str,
        kind: TaskKind,
        body: &mut Vec<Stmt>,
        row: &mut Vec<(usize, bool)>,
    ) -> Option<()> {
        self.shape(node, Shape::new("require \"CONDITION\" else=REASON").args(1).props(&["else", "was"]))
            .then_some(())?;
        let (condition, span) = (self.assumed(&node.args[0]), node.span);
        self.note_in_row("guard", &condition, row, true);
        let reason = self.required(node, "else", "too-far")?.string()?;
        let member = |id, name| Some(Expr::member(self.member_index(id, name)?, Type::Enum(id), span));
        let who = if kind == TaskKind::Action {
            self.param(0).retyped(Type::Actor.optional())
        } else {
            Expr::none(Type::Actor, span)
        };
        let refusal = StmtKind::Emit(
            OutcomeId::REFUSED,
            vec![member(EnumId::REFUSED_EVENT, event)?, member(EnumId::REFUSED_REASON, reason)?, who],
        );
        body.push(Stmt::when(
            condition.negated(),
            [self.mark("refusal", span), vec![refusal.at(span), Stmt::give(Expr::bool(false, span))]].concat(),
        ));
        Some(())
    }

    fn run_rules(&mut self, rules: &[Rule]) -> Vec<Stmt> {
        let mut body = Vec::new();
        for rule in rules {
            let (declaration, rolls) = match rule {
                Rule::On(declaration) => (*declaration, self.rule_rolls(declaration)),
                Rule::Row(reactions, _) => (
                    reactions.table.declaration,
                    Rolls::Allowed(self.named(reactions.table.declaration).within("reactions ", "")),
                ),
            };
            body.push(StmtKind::Step.at(declaration.node.span));
            body.extend(self.with_rolls(rolls, |this| {
                this.scoped(|this| match (rule, declaration.node.prop("when")) {
                    (Rule::Row(reactions, row), _) => this.reaction_rule(reactions, *row),
                    (Rule::On(_), None) => {
                        [this.mark("rule", declaration.node.span), this.extended_block(declaration)].concat()
                    }
                    (Rule::On(_), Some(when)) => {
                        let condition = this.assumed(when);
                        this.note_condition("rule's condition", &condition);
                        vec![Stmt::when(
                            condition,
                            [this.mark("rule", declaration.node.span), this.extended_block(declaration)].concat(),
                        )]
                    }
                })
            }));
        }
        body
    }
}
