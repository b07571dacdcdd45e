//! The statements in a block.

use super::Checker;
use super::frame::Rolls;
use super::names::Message;
use super::sets::Loop;
use super::shape::Shape;
use crate::diagnostic::Code;
use crate::ir::{Builtin, Comparison, Expr, Field, Named, OutcomeId, Place, Stmt, StmtKind, TaskId, TaskKind, Type};
use crate::syntax::tree::{Entry, Node};

pub const STATEMENTS: [&str; 19] = [
    "let", "set", "add", "append", "remove", "tag", "untag", "if", "else-if", "else", "each", "emit", "run", "do",
    "schedule", "cancel", "spawn", "despawn", "decide",
];

impl Checker<'_> {
    pub(super) fn block<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Stmt> {
        let nodes: Vec<&Node> = nodes.into_iter().collect();
        self.scoped(|this| this.statements(&nodes))
    }

    /// Leaves its `let`s in scope.
    pub(super) fn statements(&mut self, mut nodes: &[&Node]) -> Vec<Stmt> {
        let mut body = Vec::new();
        while let Some(node) = nodes.first() {
            let mut taken = 1;
            if node.is("if") {
                taken += nodes[1..].iter().take_while(|node| node.is("else-if")).count();
                taken += usize::from(nodes.get(taken).is_some_and(|node| node.is("else")));
                body.push(self.scoped(|this| this.branches(&nodes[..taken])));
            } else {
                self.statement(node, &mut body);
            }
            nodes = &nodes[taken..];
        }
        body
    }

    fn branches(&mut self, nodes: &[&Node]) -> Stmt {
        let (mut branches, mut otherwise, mut row) = (Vec::new(), Vec::new(), Vec::new());
        for node in nodes {
            if node.is("else") && node.args.first().and_then(Entry::string) == Some("if") {
                self.diagnostics
                    .add(Code::Syntax, node.name.span.to(node.args[0].span), "this takes a hyphen")
                    .fix("else-if");
            } else if node.is("else") {
                self.shape(node, Shape::new("else { ... }").block());
                otherwise = [self.mark("branch", node.span), self.block(&node.children)].concat();
            } else if self.shape(node, Shape::new("if \"CONDITION\" { ... }").args(1).block()) && self.has_block(node) {
                let ast = self.parse(&node.args[0]);
                let condition = self.expr_as(&ast, &Type::Bool);
                // A test of constants is a setting.
                if condition.constant().is_none() {
                    self.note_in_row("condition", &condition, &mut row, false);
                }
                let body = self.scoped(|this| {
                    this.assume(&ast, true);
                    [this.mark("branch", node.span), this.block(&node.children)].concat()
                });
                branches.push((condition, body));
                self.assume(&ast, false);
            }
        }
        StmtKind::If(branches, otherwise).at(nodes[0].span)
    }

    pub(super) fn has_block(&mut self, node: &Node) -> bool {
        if !node.has_block {
            let message = format!("this `{}` has no block", node.name.text);
            self.diagnostics
                .add(Code::Missing, node.span, message)
                .help("put what it does between `{` and `}`, with the `{` on this line");
        }
        node.has_block
    }

    fn statement(&mut self, node: &Node, body: &mut Vec<Stmt>) -> Option<()> {
        if matches!(self.frame.rolls, Rolls::Drawing(_))
            && !["let", "each", "else", "else-if"].iter().any(|word| node.is(word))
        {
            return self.move_step(node).map(|step| body.push(step));
        }
        let mut shaped = |shape| self.shape(node, shape).then_some(&node.args);
        let kind = match node.name.text.as_str() {
            "let" => return self.let_statement(node, body),
            "set" => {
                let args = shaped(Shape::new("set PLACE VALUE").args(2))?;
                let (place, ty) = self.place_at(&args[0], &args[1])?;
                StmtKind::Write(place, self.entry_as(&args[1], &ty))
            }
            "add" => {
                let args = shaped(Shape::new("add PLACE AMOUNT").args(2))?;
                let (place, ty) = self.place_at(&args[0], &args[1])?;
                self.can_be_added_to(&ty, &args[0]).then_some(())?;
                let amount = self.entry_as(&args[1], &ty);
                self.add_to_place(place, amount.at(node.span), body);
                return Some(());
            }
            "append" => {
                let args = shaped(Shape::new("append LIST VALUE").args(2))?;
                let (place, item) = self.list_at(&args[0])?;
                StmtKind::Append(place, self.entry_as(&args[1], &item))
            }
            "remove" => return self.remove(node, body),
            "tag" | "untag" => {
                let args = shaped(Shape::new(if node.is("tag") { "tag WHO TAG" } else { "untag WHO TAG" }).args(2))?;
                StmtKind::SetTag(
                    self.entry_as(&args[0], &Type::Actor),
                    self.entry_as(&args[1], &Type::TAG),
                    node.is("tag"),
                )
            }
            "each" => {
                body.extend(self.each(node, |this, _| this.block(&node.children))?);
                return Some(());
            }
            "emit" => {
                let args = shaped(Shape::new("emit OUTCOME field=VALUE ...").args(1).any_props())?;
                let outcome = self.message(&args[0], "outcome", |_, message| {
                    if let Message::Outcome(id) = message { Some(id) } else { None }
                })?;
                if outcome <= OutcomeId::FAILED {
                    self.diagnostics.add(Code::Unexpected, args[0].span, "only Tagalong itself emits this outcome");
                }
                StmtKind::Emit(
                    outcome,
                    self.all_properties(node, &args[0], &self.program[self.program[outcome].params].fields.clone())?,
                )
            }
            "run" => {
                let args = shaped(Shape::new("run ROUTINE name=VALUE ...").args(1).any_props())?;
                let task = self.task(&args[0], "routine", &[TaskKind::Routine])?;
                let arguments = self.all_properties(node, &args[0], &self.task_params(task))?;
                StmtKind::Evaluate(self.call_function(self.program[task].run, arguments, node.span))
            }
            "do" => {
                let args = shaped(Shape::new("do EVENT name=VALUE ...").args(1).any_props())?;
                let task = self.task(&args[0], "event", &[TaskKind::Event, TaskKind::Action])?;
                StmtKind::Queue(task, self.all_properties(node, &args[0], &self.task_params(task))?)
            }
            "schedule" => {
                let args = shaped(Shape::new("schedule TICKS NAME name=VALUE ...").args(2).any_props())?;
                let ticks = self.entry_as(&args[0], &Type::Int);
                if ticks.constant().and_then(|ticks| ticks.number()).is_some_and(|ticks| ticks < 1.0) {
                    self.diagnostics
                        .add(Code::OutOfBounds, ticks.span, "a schedule is at least 1 tick ahead")
                        .help("`do` or `run` acts in this call");
                }
                let task =
                    self.task(&args[1], "event or routine", &[TaskKind::Event, TaskKind::Action, TaskKind::Routine])?;
                StmtKind::Schedule(ticks, task, self.all_properties(node, &args[1], &self.task_params(task))?)
            }
            "cancel" => {
                let args = shaped(Shape::new("cancel NAME name=VALUE ...").args(1).any_props())?;
                let task =
                    self.task(&args[0], "event or routine", &[TaskKind::Event, TaskKind::Action, TaskKind::Routine])?;
                StmtKind::Cancel(task, self.properties(node, &self.task_params(task))?)
            }
            "spawn" => return self.spawn(node, body),
            "despawn" => {
                let args = shaped(Shape::new("despawn WHO").args(1))?;
                let actor = self.entry_as(&args[0], &Type::Actor);
                if actor.index().is_some() {
                    self.diagnostics
                        .add(Code::Unexpected, actor.span, "a declared actor cannot be despawned")
                        .help("give it a tag such as `gone` instead");
                }
                StmtKind::Despawn(actor)
            }
            "decide" => {
                let args = shaped(Shape::new("decide WHO DECISION name=VALUE ...").args(2).any_props())?;
                let actor = self.entry_as(&args[0], &Type::Actor);
                let callable = self.message(&args[1], "decision", |_, message| {
                    if let Message::Decision { callable, .. } = message { Some(callable) } else { None }
                })?;
                let decision = self.callables[callable].clone();
                let arguments = self.all_properties(node, &args[1], &decision.params[1..])?;
                StmtKind::Evaluate(self.call_function(decision.function, [vec![actor], arguments].concat(), node.span))
            }
            _ => {
                self.stray_statement(node);
                return None;
            }
        };
        body.push(kind.at(node.span));
        Some(())
    }

    fn stray_statement(&mut self, node: &Node) {
        let name = &node.name;
        match name.text.as_str() {
            "else" | "else-if" => {
                _ = self.diagnostics.add(Code::Unexpected, name.span, format!("this `{}` follows no `if`", name.text))
            }
            "require" => {
                let help = "guards come first in an `event` or `action`; elsewhere, use `if` or `when=`";
                self.diagnostics.add(Code::Unexpected, name.span, "a `require` cannot stand here").help(help);
            }
            text => {
                let verb = match self.messages.item(text) {
                    Some(Message::Outcome(_)) => Some("emit"),
                    Some(Message::Task(task)) => {
                        Some(if self.program[task].kind == TaskKind::Routine { "run" } else { "do" })
                    }
                    _ => None,
                };
                let diagnostic =
                    self.diagnostics.add(Code::UnknownName, name.span, format!("`{text}` is not a statement"));
                match verb {
                    Some(verb) => diagnostic.guess(format!("{verb} {text}")),
                    None if text == "send" => diagnostic.guess("do"),
                    None if matches!(text, "elif" | "elseif" | "elsif") => diagnostic.guess("else-if"),
                    None if matches!(text, "for" | "foreach" | "while" | "repeat") => {
                        diagnostic.help("a loop is written `each x in=SET { ... }`")
                    }
                    None if super::KEYWORDS.iter().any(|(keyword, _)| *keyword == text) => {
                        diagnostic.help(format!("a `{text}` stands at the top of a file, outside any block"))
                    }
                    None => diagnostic.suggest(text, STATEMENTS.into_iter().chain(["require"])),
                };
                if diagnostic.fix.as_ref().is_some_and(|fix| matches!(fix.replacement.as_str(), "let" | "spawn")) {
                    self.doubt(node);
                }
            }
        }
    }

    pub(super) fn let_statement(&mut self, node: &Node, body: &mut Vec<Stmt>) -> Option<()> {
        let is_whole = self.shape(node, Shape::new("let NAME VALUE").args(2).typed());
        let name = self.new_name(node.args.first()?)?;
        let value = match (&node.args[0].ty, node.args.get(1).filter(|_| is_whole)) {
            (_, None) => Expr::error(node.span),
            (Some(written), Some(entry)) => {
                let ty = self.written_type(written);
                self.entry_as(entry, &ty)
            }
            (None, Some(entry)) => {
                let ast = self.parse(entry);
                self.expr(&ast, None)
            }
        };
        let value = self.hold(value, body);
        self.bind(&name, value);
        Some(())
    }

    /// Finds the place to write. If there is none, the value is still checked for mistakes of its own.
    pub(super) fn place_at(&mut self, entry: &Entry, value: &Entry) -> Option<(Place, Type)> {
        let ast = self.parse(entry);
        let target = self.expr(&ast, None);
        let place = self.place(target);
        if place.is_none() {
            self.entry_as(value, &Type::Unknown);
        }
        place
    }

    pub(super) fn can_be_added_to(&mut self, ty: &Type, entry: &Entry) -> bool {
        if !ty.is_numeric() {
            let help = if ty.item().is_some() { "`append` adds to a list" } else { "`set` gives it a new value" };
            self.diagnostics
                .add(Code::WrongType, entry.span, format!("this is `{}`, which cannot be added to", self.type_name(ty)))
                .help(help);
        }
        ty.is_numeric()
    }

    fn list_at(&mut self, entry: &Entry) -> Option<(Place, Type)> {
        let ast = self.parse(entry);
        let target = self.expr(&ast, None);
        let (place, ty) = self.place(target)?;
        if ty.item().is_none() {
            self.diagnostics.add(Code::WrongType, ast.span, format!("this is `{}`, not a list", self.type_name(&ty)));
        }
        Some((place, ty.item()?.clone()))
    }

    fn remove(&mut self, node: &Node, body: &mut Vec<Stmt>) -> Option<()> {
        self.shape(node, Shape::new("remove x in=LIST where=CONDITION").args(1).props(&["in", "where"]))
            .then_some(())?;
        let (name, list) = (self.new_name(&node.args[0])?, self.required(node, "in", "who.memories")?);
        let ((mut place, item_type), span) = (self.list_at(list)?, node.span);
        let condition = self.required(node, "where", "\"x.age > 10\"")?;
        self.hold_place(&mut place, body);

        let (item, read_item) = self.temporary(item_type.clone(), name.span);
        let unwanted = self.scoped(|this| {
            this.bind(&name, read_item.clone());
            this.frame.rollers.extend((item_type == Type::Actor).then(|| read_item.clone()));
            this.entry_as(condition, &Type::Bool)
        });
        let (kept, read_kept) = self.variable(Expr::empty_list(item_type, span), body);
        let keep =
            Stmt::when(unwanted.negated(), vec![Stmt::assign(kept, super::aggregates::pushed(&read_kept, read_item))]);
        let current = self.read(place.clone(), list.span);
        body.push(StmtKind::Each(item, crate::ir::Set::List(current.clone()), vec![keep]).at(span));
        let [before, after] = [current, read_kept.clone()].map(|list| list.apply(Builtin::Length, Type::Int));
        body.push(Stmt::when(
            before.compare(Comparison::Unequal, after),
            vec![StmtKind::Write(place, read_kept).at(span)],
        ));
        Some(())
    }

    pub(super) fn each(&mut self, node: &Node, body: impl FnOnce(&mut Self, Expr) -> Vec<Stmt>) -> Option<Vec<Stmt>> {
        let shape =
            Shape::new("each x in=SET where=CONDITION { ... }").args(1).props(&["in", "where", "by", "first"]).block();
        if let [_, word, set] = &node.args[..]
            && word.string() == Some("in")
        {
            self.diagnostics
                .add(Code::Syntax, crate::source::Span { end: set.span.start, ..word.span }, "`in` takes an `=` here")
                .fix("in=");
            return None;
        }
        (self.shape(node, shape) && self.has_block(node)).then_some(())?;
        let (name, set) = (self.new_name(&node.args[0])?, self.required(node, "in", "TAG")?);
        let set = self.parse(set);
        let [filter, order, first] = ["where", "by", "first"].map(|key| node.prop(key).map(|entry| self.parse(entry)));
        Some(self.iterate(
            &Loop { filter: filter.as_ref(), order: order.as_ref(), first: first.as_ref(), ..Loop::over(&name, &set) },
            body,
        ))
    }

    fn spawn(&mut self, node: &Node, body: &mut Vec<Stmt>) -> Option<()> {
        self.shape(node, Shape::new("spawn NAME like=ACTOR").args(1).props(&["like"]));
        let (name, span) = (self.new_name(node.args.first()?)?, node.span);
        let like = node
            .prop("like")
            .map_or(Expr::none(Type::Actor, span), |like| self.entry_as(like, &Type::Actor.optional()));
        let counter = self.bookkeeping(Named::built_in(format!("spawn {}", name.text), ""), false, Vec::new());
        let actor = self.hold(
            Expr::builtin(Builtin::Spawn(counter), vec![Expr::text(&name.text, span), like], Type::Actor, span),
            body,
        );
        self.bind(&name, actor);
        Some(())
    }

    pub(super) fn task(&mut self, entry: &Entry, what: &str, kinds: &[TaskKind]) -> Option<TaskId> {
        self.message(entry, what, |this, message| match message {
            Message::Task(task) if kinds.contains(&this.program[task].kind) => Some(task),
            _ => None,
        })
    }

    pub(super) fn task_params(&self, task: TaskId) -> Vec<Field> {
        self.program[self.program[task].params].fields.clone()
    }

    /// Matches `name=VALUE`s to parameters. Gives `None` if a name is wrong.
    fn properties(&mut self, node: &Node, params: &[Field]) -> Option<Vec<Option<Expr>>> {
        let (mut values, mut all_known) = (vec![None; params.len()], true);
        for (name, entry) in &node.props {
            match self.field_index(params, name, "field") {
                Some(index) => values[index] = Some(self.entry_as(entry, &params[index].ty)),
                None => all_known = false,
            }
        }
        all_known.then_some(values)
    }

    pub(super) fn all_properties(&mut self, node: &Node, callee: &Entry, params: &[Field]) -> Option<Vec<Expr>> {
        let values = self.properties(node, params)?;
        self.complete(callee.string().unwrap_or_default(), params, values, node.span)
    }
}
