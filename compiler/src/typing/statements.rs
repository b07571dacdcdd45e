//! The statements in a block.

use std::borrow::Cow;

use super::Checker;
use super::scope::{Rolls, is_plain};
use super::sets::LoopText;
use crate::diagnostic::Code;
use crate::model::{Field, OutcomeId, TaskId, TaskKind, Type};
use crate::resolve::{Declaration, Happening};
use crate::schema::{Form, Keyword, Line, OtherProperties, Statement};
use crate::source::Span;
use crate::syntax::tree::{Entry, Node};
use crate::typed::{Branch, Expr, Stmt, StmtKind};

const ANY_TASK: &[TaskKind] = &[TaskKind::Event, TaskKind::Action, TaskKind::Routine];

impl Checker<'_> {
    pub(super) fn block<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Stmt> {
        let nodes: Vec<&Node> = nodes.into_iter().collect();
        self.scoped(|this| this.statements(&nodes))
    }

    /// Each part's `let`s stay in scope for the `extend`s after it.
    pub(super) fn extended_block(&mut self, declaration: &Declaration) -> Vec<Stmt> {
        self.scoped(|this| {
            declaration.parts().flat_map(|part| this.statements(&part.children.iter().collect::<Vec<_>>())).collect()
        })
    }

    /// The statements of each part's `then`, or `None` if there is none.
    pub(super) fn then_blocks<'n>(&mut self, parts: impl Iterator<Item = &'n Node>) -> Option<Vec<Stmt>> {
        let mut body: Option<Vec<Stmt>> = None;
        for part in parts {
            let blocks: Vec<&Node> = part.children.iter().filter(|child| child.is(Line::Then.word())).collect();
            if let [first, second, ..] = blocks[..] {
                self.report(Code::Repeated, second.span, "there is already a `then`").label(first.span, "here");
            }
            for block in blocks {
                self.reader.fits(block, Line::Then.form());
                body.get_or_insert_default().extend(self.block(&block.children));
            }
        }
        body
    }

    /// Leaves its `let`s in scope.
    pub(super) fn statements(&mut self, mut nodes: &[&Node]) -> Vec<Stmt> {
        let mut body = Vec::new();
        while let Some(node) = nodes.first() {
            let mut taken = 1;
            if node.is(Statement::If.word()) {
                taken += nodes[1..].iter().take_while(|node| node.is(Statement::ElseIf.word())).count();
                taken += usize::from(nodes.get(taken).is_some_and(|node| node.is(Statement::Else.word())));
            }
            if let Some(kind) = self.statement(&nodes[..taken], &mut body) {
                self.forget_what_it_changes(&kind);
                body.push(Stmt { kind, span: node.span });
            }
            nodes = &nodes[taken..];
        }
        body
    }

    /// `nodes` is one line, or an `if` with its `else`s. What it must work out first goes in `before`.
    fn statement(&mut self, nodes: &[&Node], before: &mut Vec<Stmt>) -> Option<StmtKind> {
        let (node, word) = (nodes[0], Statement::called(&nodes[0].name.text));
        if self.scope.rolls == Rolls::InAPlaystyle && !word.is_some_and(|word| Statement::CHOOSING.contains(&word)) {
            return self.host_call(node).map(StmtKind::Ask);
        }
        let Some(word) = word else {
            self.stray_statement(node);
            return None;
        };
        let node = &*self.with_arguments_spelt_out(node, word.form());
        let mut arguments = || self.reader.fits(node, word.form()).then_some(&node.args);
        Some(match word {
            Statement::Let => self.let_statement(node)?.kind,
            Statement::If => self.branches(nodes),
            Statement::ElseIf | Statement::Else => {
                self.report(Code::Unexpected, node.name.span, format!("this `{}` follows no `if`", word.word()));
                return None;
            }
            Statement::Each => self.each(node)?,
            Statement::Spawn => self.spawn(node)?,
            Statement::Set | Statement::Add => {
                let args = arguments()?;
                self.write([&args[0], &args[1]], word == Statement::Add, before)?
            }
            Statement::Append => {
                let args = arguments()?;
                let (place, item) = self.target_list(&args[0])?;
                StmtKind::Append(place, self.entry_as(&args[1], &item))
            }
            Statement::Remove => {
                arguments()?;
                self.remove(node)?
            }
            Statement::Tag | Statement::Untag => {
                let args = arguments()?;
                let (actor, tag) = (self.entry_as(&args[0], &Type::Actor), self.entry_as(&args[1], &Type::TAG));
                StmtKind::Tag { actor, tag, is_given: word == Statement::Tag }
            }
            Statement::Emit => {
                arguments()?;
                self.emit(node)?
            }
            Statement::Run => {
                let args = arguments()?;
                let task = self.task(&args[0], "routine", &[TaskKind::Routine])?;
                StmtKind::Run(task, self.task_arguments(node, task)?)
            }
            Statement::Stop => {
                arguments()?;
                if !self.scope.may_stop {
                    self.report(Code::Unexpected, node.span, "only a routine or an effect's block can `stop`")
                        .help("use `if` here, or in an event a `require`");
                }
                StmtKind::Stop
            }
            Statement::Apply => {
                arguments()?;
                self.apply(node)?
            }
            Statement::Clear => {
                arguments()?;
                self.clear(node)?
            }
            Statement::Do => {
                let args = arguments()?;
                if self.sends_a_value(node) {
                    return self.row_event(node).map(StmtKind::DoRow);
                }
                let task = self.event_named(&args[0])?;
                StmtKind::Do(task, self.task_arguments(node, task)?)
            }
            Statement::Schedule => {
                arguments()?;
                self.schedule(node)?
            }
            Statement::Cancel => {
                let args = arguments()?;
                let task = self.task(&args[0], "event or routine", ANY_TASK)?;
                StmtKind::Cancel(task, self.properties(node, &self.pack[task].params.fields.clone())?)
            }
            Statement::Despawn => {
                let args = arguments()?;
                self.despawn(&args[0])
            }
            Statement::Say => {
                arguments()?;
                self.say(node)?
            }
            Statement::Decide => {
                arguments()?;
                self.decide(node)?
            }
        })
    }

    fn branches(&mut self, nodes: &[&Node]) -> StmtKind {
        let check = |this: &mut Self| nodes.iter().filter_map(|node| this.branch(node)).collect();
        let stops = |node: &&Node| node.children.last().is_some_and(|last| last.is(Statement::Stop.word()));
        // If each branch stops, what follows knows that no condition held.
        StmtKind::If(if nodes.iter().all(stops) { check(self) } else { self.scoped(check) })
    }

    /// Turns each bare name after a line's own arguments into `name=name`, if all are parameters or `let`s.
    pub(super) fn with_arguments_spelt_out<'n>(&self, node: &'n Node, form: &Form) -> Cow<'n, Node> {
        let bare = node.args.get(form.arguments.len()..).unwrap_or_default();
        let named = |entry: &Entry| Some((entry.name().filter(|name| self.binding(name).is_some())?, entry.clone()));
        match bare.iter().map(named).collect::<Option<Vec<_>>>() {
            Some(mut props) if !props.is_empty() && form.other_properties == OtherProperties::Arguments => {
                props.extend(node.props.iter().cloned());
                props.sort_by_key(|(name, _)| name.span.start);
                Cow::Owned(Node { args: node.args[..form.arguments.len()].into(), props, ..node.clone() })
            }
            _ => Cow::Borrowed(node),
        }
    }

    fn branch(&mut self, node: &Node) -> Option<Branch> {
        if !node.is(Statement::Else.word()) {
            if !(self.reader.fits(node, Statement::If.form()) && self.reader.has_block(node)) {
                return None;
            }
            let (condition, body) = self.alternative(&node.args[0], |this| this.block(&node.children));
            return Some(Branch { condition: Some(condition), body, span: node.span });
        }
        if node.args.first().and_then(Entry::string) == Some("if") {
            self.report(Code::Syntax, node.name.span.to(node.args[0].span), "this takes a hyphen").fix("else-if");
            return None;
        }
        self.reader.fits(node, Statement::Else.form());
        Some(Branch { condition: None, body: self.block(&node.children), span: node.span })
    }

    fn stray_statement(&mut self, node: &Node) {
        let (word, span) = (node.name.text.as_str(), node.name.span);
        if word == Line::Require.word() {
            self.report(Code::Unexpected, span, "a `require` cannot stand here")
                .help("guards come first in an `event` or `action`; elsewhere, use `if` or `when=`");
            return;
        }
        let verb = match self.names.happenings.item(&node.name) {
            Some(Happening::Outcome(_)) => Some("emit"),
            Some(Happening::Task(task)) if self.pack[task].kind == TaskKind::Routine => Some("run"),
            Some(Happening::Task(_)) => Some("do"),
            Some(Happening::Decision(..)) | None => None,
        };
        let diagnostic = self.report(Code::UnknownName, span, format!("`{word}` is not a statement"));
        match (verb, word) {
            (Some(verb), _) => diagnostic.guess(format!("{verb} {word}")),
            (_, "send") => diagnostic.guess("do"),
            (_, "elif" | "elseif" | "elsif") => diagnostic.guess("else-if"),
            (_, "for" | "foreach" | "while" | "repeat") => diagnostic.help("a loop is written `each x in=SET { ... }`"),
            _ if Keyword::called(word).is_some() => {
                diagnostic.help(format!("a `{word}` stands at the top of a file, outside any block"))
            }
            _ => diagnostic.suggest(word, Statement::words().chain([Line::Require.word()])),
        };
        if diagnostic.fix.as_ref().is_some_and(|fix| matches!(fix.replacement.as_str(), "let" | "spawn")) {
            self.reader.doubt(node);
        }
    }

    /// Puts its name in scope. Gives `None` if there is nothing to work out.
    pub(super) fn let_statement(&mut self, node: &Node) -> Option<Stmt> {
        let value = self.let_value(node)?;
        let name = self.reader.new_name(&node.args[0])?;
        if is_plain(&value) {
            self.bind(&name, value);
            return None;
        }
        let variable = self.bind_new(&name, value.ty.clone());
        Some(Stmt { kind: StmtKind::Let(variable, value), span: node.span })
    }

    pub(super) fn let_value(&mut self, node: &Node) -> Option<Expr> {
        let is_whole = self.reader.fits(node, Statement::Let.form());
        Some(match (&node.args.first()?.ty, node.args.get(1).filter(|_| is_whole)) {
            (_, None) => Expr::error(node.span),
            (Some(written), Some(entry)) => {
                let ty = self.written_type(written);
                self.entry_as(entry, &ty)
            }
            (None, Some(entry)) => {
                let ast = self.parse(entry);
                self.expr(&ast, None)
            }
        })
    }

    fn remove(&mut self, node: &Node) -> Option<StmtKind> {
        let (name, list) = (self.reader.new_name(&node.args[0])?, self.reader.required(node, "in", "who.memories")?);
        let (list, item_type) = self.target_list(list)?;
        let condition = self.reader.required(node, "where", "\"x.age > 10\"")?;
        Some(self.scoped(|this| {
            let item = this.bind_new(&name, item_type);
            StmtKind::Remove { item, list, unwanted: this.entry_as(condition, &Type::Bool) }
        }))
    }

    fn each(&mut self, node: &Node) -> Option<StmtKind> {
        if let [_, word, set] = &node.args[..]
            && word.string() == Some("in")
        {
            self.report(Code::Syntax, Span { end: set.span.start, ..word.span }, "`in` takes an `=` here").fix("in=");
            return None;
        }
        if !(self.reader.fits(node, Statement::Each.form()) && self.reader.has_block(node)) {
            return None;
        }
        let (name, set) = (self.reader.new_name(&node.args[0])?, self.reader.required(node, "in", "TAG")?);
        let set = self.parse(set);
        let [filter, order, first] = ["where", "by", "first"].map(|key| node.prop(key).map(|entry| self.parse(entry)));
        let text =
            LoopText { name: &name, set: &set, filter: filter.as_ref(), order: order.as_ref(), first: first.as_ref() };
        self.forget_what_a_loop_changes(&node.children);
        let (over, body) = self.iterate(&text, |this, _| {
            // Sorting tests every item before the first turn.
            if text.order.is_some() {
                this.forget_what_a_loop_changes(&node.children);
            }
            this.block(&node.children)
        });
        Some(StmtKind::Each(over.into(), body))
    }

    fn emit(&mut self, node: &Node) -> Option<StmtKind> {
        let name = self.reader.word(&node.args[0])?;
        let outcome = self.happening(&name, "outcome", |_, happening| match happening {
            Happening::Outcome(outcome) => Some(outcome),
            Happening::Task(_) | Happening::Decision(..) => None,
        })?;
        if outcome <= OutcomeId::FAILED {
            self.report(Code::Unexpected, node.args[0].span, "only Tagalong itself emits this outcome");
        }
        if self.pack.barks.iter().any(|barks| barks.outcome == outcome) {
            self.report(
                Code::WrongType,
                name.span,
                format!("`{}` is a set of barks, which chooses its own line", name.text),
            )
            .help(format!("write `say WHO {}`", name.text));
            return None;
        }
        Some(StmtKind::Emit(outcome, self.all_properties(node, &name.text, &self.pack[outcome].fields.fields.clone())?))
    }

    fn schedule(&mut self, node: &Node) -> Option<StmtKind> {
        let ticks = self.entry_as(&node.args[0], &Type::Int);
        if ticks.constant_number().is_some_and(|ticks| ticks < 1.0) {
            self.report(Code::OutOfBounds, ticks.span, "a schedule is at least 1 tick ahead")
                .help("`do` or `run` acts in this call");
        }
        let task = self.task(&node.args[1], "event or routine", ANY_TASK)?;
        Some(StmtKind::Schedule { ticks, task, arguments: self.task_arguments(node, task)? })
    }

    fn spawn(&mut self, node: &Node) -> Option<StmtKind> {
        self.reader.fits(node, Statement::Spawn.form());
        let name = self.reader.new_name(node.args.first()?)?;
        let like = match node.prop("like") {
            Some(like) => self.entry_as(like, &Type::Actor.optional()),
            None => Expr::none(Type::Actor, node.span),
        };
        Some(StmtKind::Spawn { actor: self.bind_new(&name, Type::Actor), name: name.text, like })
    }

    fn despawn(&mut self, who: &Entry) -> StmtKind {
        let actor = self.entry_as(who, &Type::Actor);
        if actor.index().is_some() {
            self.report(Code::Unexpected, actor.span, "a declared actor cannot be despawned")
                .help("give it a tag such as `gone` instead");
        }
        StmtKind::Despawn(actor)
    }

    fn decide(&mut self, node: &Node) -> Option<StmtKind> {
        let (actor, name) = (self.entry_as(&node.args[0], &Type::Actor), self.reader.word(&node.args[1])?);
        let decision = self.happening(&name, "decision", |_, happening| match happening {
            Happening::Decision(decision, _) => Some(decision),
            Happening::Task(_) | Happening::Outcome(_) => None,
        })?;
        let params = self.pack[decision].params.fields.clone();
        let mut arguments = self.all_properties(node, &name.text, &params[1..])?;
        arguments.insert(0, actor);
        Some(StmtKind::Decide(decision, arguments))
    }

    /// Matches `name=VALUE`s to parameters. Gives `None` if a name is wrong.
    pub(super) fn properties(&mut self, node: &Node, params: &[Field]) -> Option<Vec<Option<Expr>>> {
        let (mut values, mut all_known) = (vec![None; params.len()], true);
        for (name, entry) in &node.props {
            match self.field_index(params, name) {
                Some(index) => values[index] = Some(self.entry_as(entry, &params[index].ty)),
                None => all_known = false,
            }
        }
        all_known.then_some(values)
    }

    pub(super) fn all_properties(&mut self, node: &Node, callee: &str, params: &[Field]) -> Option<Vec<Expr>> {
        let values = self.properties(node, params)?;
        self.complete(callee, params, values, node.span)
    }

    pub(super) fn task_arguments(&mut self, node: &Node, task: TaskId) -> Option<Vec<Expr>> {
        self.all_properties(node, &self.pack[task].named.name.clone(), &self.pack[task].params.fields.clone())
    }
}
