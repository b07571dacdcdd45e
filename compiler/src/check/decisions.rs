//! `decision`: scores each eligible option, keeps the best two, and acts on the winner.

use indexmap::IndexMap;

use super::Checker;
use super::aggregates::pushed;
use super::frame::Rolls;
use super::gather::{Declaration, Declarations};
use super::names::{Callable, Message};
use super::sets::Loop;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{
    Arithmetic, Comparison, EnumId, Expr, ExprKind, Field, Local, Named, Outcome, OutcomeId, Query, Record, Stmt,
    StmtKind, Type,
};
use crate::source::Span;
use crate::syntax::tree::Node;

pub struct Choices<'d, 'a> {
    declaration: &'d Declaration<'a>,
    choices: EnumId,
    reasons: EnumId,
    /// Each option's node, then those that extend it.
    options: Vec<Vec<&'a Node>>,
}

pub struct Decision<'d, 'a> {
    of: Choices<'d, 'a>,
    callable: usize,
    outcome: OutcomeId,
}

/// One eligible option or candidate, with its considerations worked out.
struct Scored {
    option: usize,
    candidate: Option<(String, Expr)>,
    /// Each reason and its weight.
    considerations: Vec<(Expr, Expr)>,
    total: Expr,
}

type Variable = (Local, Expr);

/// The strongest consideration on one side.
struct Strongest {
    size: Variable,
    reason: Variable,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_decision_enums<'d>(&mut self, declarations: &'d Declarations<'a>) -> Vec<Choices<'d, 'a>> {
        declarations.of(&["decision"]).map(|declaration| self.choices(declaration)).collect()
    }

    fn choices<'d>(&mut self, declaration: &'d Declaration<'a>) -> Choices<'d, 'a> {
        self.declaration_shape(
            declaration,
            Shape::new("decision NAME (type)parameter ... { option ... }").params().block(),
        );
        let [choices, reasons] = ["choice", "reason"].map(|suffix| {
            self.add_enum(Named {
                name: format!("{}-{suffix}", declaration.name.text),
                span: declaration.name.span,
                ..Named::default()
            })
        });
        let mut options: Vec<Vec<&Node>> = Vec::new();
        for part in declaration.parts() {
            let inherited = options.len();
            for node in part.children.iter().filter(|child| !child.is("let")) {
                if !node.is("option") {
                    self.stray_child(node, "a decision", &["option", "let"]);
                    continue;
                }
                let Some(name) = node.args.first().and_then(|entry| self.new_name(entry)) else {
                    self.shape(node, Shape::new("option NAME { ... }").args(1).any_props().block());
                    continue;
                };
                match self.add_implied_member(choices, &name, node) {
                    index if index == options.len() => {
                        self.shape(
                            node,
                            Shape::new("option NAME each=x in=SET when=CONDITION { ... }")
                                .args(1)
                                .props(&["when", "each", "in", "was"])
                                .block(),
                        );
                        options.push(vec![node]);
                    }
                    index if index < inherited => {
                        self.shape(node, Shape::new("option NAME { consider ... }").args(1).block());
                        options[index].push(node);
                    }
                    index => self.clash(&name.text, name.span, Some(self.program[choices].members[index].span)),
                }
                for consider in node.children.iter().filter(|child| child.is("consider")) {
                    if let Some(reason) = consider.args.first().and_then(|reason| self.new_name(reason)) {
                        self.add_implied_member(reasons, &reason, consider);
                    }
                }
            }
        }
        let is_sure = |node: &&Node| node.prop("when").is_none() && node.prop("each").is_none() && !node.is("let");
        if !declaration.node.children.iter().any(|node| is_sure(&node))
            && !options.iter().any(|parts| is_sure(&parts[0]))
        {
            let help = "add an option with neither `when=` nor `each=`, so that there is always something to choose";
            self.diagnostics.add(Code::Missing, declaration.name.span, "this decision has no fallback").help(help);
        }
        Choices { declaration, choices, reasons, options }
    }

    pub(super) fn declare_decisions<'d>(&mut self, all: Vec<Choices<'d, 'a>>) -> Vec<Decision<'d, 'a>> {
        let mut decisions = Vec::new();
        for of in all {
            let (declaration, name) = (of.declaration, &of.declaration.name);
            let params = self.params_with_self(&declaration.node.args[1..], true);
            let run = self.reserve(format!("decision `{}`", name.text), name.span, Type::Nothing);
            (self.program[run].is_walled, self.program[run].is_decision) = (true, true);
            let fields = vec![
                field("who", Type::Actor),
                field("choice", Type::Enum(of.choices)),
                field("reason", Type::Enum(of.reasons).optional()),
            ];
            let named = self.named(declaration);
            let record = self.add_params(named, fields);
            let (outcome, callable) = (self.program.add(Outcome { params: record, rules: None }), self.callables.len());
            self.callables.push(Callable { keyword: "decision", function: run, params });
            self.declare_message(&name.text, name.span, Message::Decision { outcome, callable });
            decisions.push(Decision { of, callable, outcome });
        }
        decisions
    }

    pub(super) fn define_decision(&mut self, decision: &Decision) {
        let Callable { function, params, .. } = self.callables[decision.callable].clone();
        let mut candidates = Vec::new();
        self.define(function, &params, Rolls::Barred("a decision, outside `then`"), |this| {
            let (body, fields) = this.decide(decision);
            candidates = fields;
            body
        });
        let record = self.program[decision.outcome].params;
        self.program[record].fields.extend(candidates.clone());
        self.define_scoring(decision, &params, &candidates);
    }

    /// Runs `weigh` on each eligible option and candidate.
    fn score_options(
        &mut self,
        of: &Choices,
        body: &mut Vec<Stmt>,
        mut weigh: impl FnMut(&mut Self, Scored) -> Vec<Stmt>,
    ) {
        of.declaration.children().filter(|child| child.is("let")).for_each(|node| _ = self.let_statement(node, body));
        for (option, parts) in of.options.iter().enumerate() {
            let node = parts[0];
            let mut score = |this: &mut Self, candidate: Option<(String, Expr)>| {
                let condition = node.prop("when").map(|when| this.assumed(when));
                condition.iter().for_each(|condition| this.note_condition("option's condition", condition));
                let mut body = Vec::new();
                let considerations = this.considerations(of, parts, &mut body);
                let (total, read_total) = this.variable(Expr::number(0.0, node.span), &mut body);
                body.extend(considerations.iter().map(|(_, weight)| {
                    Stmt::assign(total, read_total.clone().at(weight.span).arithmetic(Arithmetic::Add, weight.clone()))
                }));
                body.extend(weigh(this, Scored { option, candidate, considerations, total: read_total }));
                condition.into_iter().fold(body, |body, condition| vec![Stmt::when(condition, body)])
            };
            if node.prop("each").is_none() && node.prop("in").is_none() {
                body.extend(self.scoped(|this| score(this, None)));
            } else if let Some((each, set)) = self.required(node, "each", "x").zip(self.required(node, "in", "SET")) {
                let (Some(name), set) = (self.new_name(each), self.parse(set)) else { continue };
                if ["who", "choice", "reason", "score", "considerations"].contains(&name.text.as_str()) {
                    self.clash(&name.text, name.span, Some(Span::default()));
                }
                body.extend(
                    self.iterate(&Loop::over(&name, &set), |this, item| score(this, Some((name.text.clone(), item)))),
                );
            }
        }
    }

    fn considerations(&mut self, of: &Choices, parts: &[&Node], body: &mut Vec<Stmt>) -> Vec<(Expr, Expr)> {
        let (mut considerations, mut seen) = (Vec::new(), IndexMap::new());
        for node in parts.iter().flat_map(|part| &part.children).filter(|child| !child.is("then")) {
            if node.is("let") {
                self.let_statement(node, body);
            } else if !node.is("consider") {
                self.stray_child(node, "an option", &["consider", "then", "let"]);
            } else if self.shape(node, Shape::new("consider REASON WEIGHT").args(2).props(&["was"])) {
                let weight = self.entry_as(&node.args[1], &Type::Number);
                let weight = self.hold(weight, body);
                let Some(reason) = node.args[0].string().and_then(|name| self.member_index(of.reasons, name)) else {
                    continue;
                };
                if let Some(first) = seen.insert(reason, node.args[0].span) {
                    self.diagnostics
                        .add(Code::Repeated, node.args[0].span, "this option considers this twice")
                        .label(first, "first here");
                }
                considerations.push((Expr::member(reason, Type::Enum(of.reasons), node.span), weight));
            }
        }
        considerations
    }

    fn strongest(&mut self, reasons: EnumId, span: Span, body: &mut Vec<Stmt>) -> Strongest {
        Strongest {
            size: self.variable(Expr::number(0.0, span), body),
            reason: self.variable(Expr::none(Type::Enum(reasons), span), body),
        }
    }

    /// Gives the body, and a field for each name that candidates have.
    fn decide(&mut self, decision: &Decision) -> (Vec<Stmt>, Vec<Field>) {
        let (of, span) = (&decision.of, decision.of.declaration.name.span);
        let mut body = vec![StmtKind::Step.at(span)];
        let entrants = self.variable(Expr::int(0, span), &mut body);
        let choice = self.variable(Expr::member(0, Type::Enum(of.choices), span), &mut body);
        let [best, second] = [(); 2].map(|()| self.variable(Expr::number(0.0, span), &mut body));
        let [in_favour, against_best, against_second] = [(); 3].map(|()| self.strongest(of.reasons, span, &mut body));
        let mut candidates: IndexMap<String, (Variable, Span, Vec<usize>)> = IndexMap::new();
        let has_fewer_than = |count| entrants.1.clone().compare(Comparison::Below, Expr::int(count, span));

        self.score_options(of, &mut body, |this, Scored { option, candidate, considerations, total }| {
            let mut win = vec![Stmt::assign(second.0, best.1.clone()), Stmt::assign(best.0, total.clone())];
            win.extend([
                Stmt::assign(against_second.size.0, against_best.size.1.clone()),
                Stmt::assign(against_second.reason.0, against_best.reason.1.clone()),
            ]);
            win.extend(
                [
                    in_favour.find(&considerations, Comparison::Above),
                    against_best.find(&considerations, Comparison::Below),
                ]
                .concat(),
            );
            win.push(Stmt::assign(choice.0, Expr::member(option, choice.1.ty.clone(), span)));
            if let Some((name, item)) = candidate {
                let ((local, kept), first, users) = candidates
                    .entry(name)
                    .or_insert_with(|| (this.temporary(item.ty.clone(), span), item.span, Vec::new()));
                if kept.ty != item.ty && ![&kept.ty, &item.ty].contains(&&Type::Unknown) {
                    this.diagnostics
                        .add(Code::WrongType, item.span, "candidates that share a name must share a type")
                        .label(*first, "the others");
                }
                users.push(option);
                win.push(Stmt::assign(*local, item));
            }
            let come_second =
                [vec![Stmt::assign(second.0, total.clone())], against_second.find(&considerations, Comparison::Below)]
                    .concat();
            let beats = |count, rival: &Variable| {
                Expr::any(vec![has_fewer_than(count), total.clone().compare(Comparison::Above, rival.1.clone())], span)
            };
            let counted = entrants.1.clone().arithmetic(Arithmetic::Add, Expr::int(1, span));
            vec![
                StmtKind::If(vec![(beats(1, &best), win), (beats(2, &second), come_second)], Vec::new()).at(span),
                Stmt::assign(entrants.0, counted),
            ]
        });

        let is_chosen =
            |option| choice.1.clone().compare(Comparison::Equal, Expr::member(option, choice.1.ty.clone(), span));
        let objection = against_second.size.1.apply(crate::ir::Builtin::Negate, Type::Number);
        let reason =
            objection.compare(Comparison::Above, in_favour.size.1).choose(against_second.reason.1, in_favour.reason.1);
        let mut arguments = vec![self.param(0), choice.1.clone(), reason];
        for ((_, kept), _, users) in candidates.values() {
            let is_theirs = Expr::any(users.iter().map(|&option| is_chosen(option)).collect(), span);
            arguments.push(
                is_theirs.choose(kept.clone().retyped(kept.ty.clone().optional()), Expr::none(kept.ty.clone(), span)),
            );
        }
        body.push(StmtKind::Emit(decision.outcome, arguments).at(span));

        let mut branches = Vec::new();
        for (option, parts) in of.options.iter().enumerate() {
            let candidate = candidates.iter().find(|(_, (.., users))| users.contains(&option));
            branches.push((
                is_chosen(option),
                self.scoped(|this| this.act(of, parts, candidate.map(|(_, ((_, kept), ..))| kept.clone()))),
            ));
        }
        body.push(StmtKind::If(branches, Vec::new()).at(span));
        (body, candidates.iter().map(|(name, ((_, kept), ..))| field(name, kept.ty.clone().optional())).collect())
    }

    /// The winner's `then`, which sees its candidate, its `let`s and what its `when=` proved.
    fn act(&mut self, of: &Choices, parts: &[&Node], candidate: Option<Expr>) -> Vec<Stmt> {
        let mut body = self.mark("option", parts[0].span);
        if !parts.iter().flat_map(|part| &part.children).any(|child| child.is("then")) {
            return body;
        }
        if let Some(name) = parts[0].prop("each").and_then(|each| each.name()) {
            self.bind(&name, candidate.unwrap_or(Expr::error(name.span)));
        }
        if let Some(when) = parts[0].prop("when") {
            let ast = self.parse(when);
            self.assume(&ast, true);
        }
        parts
            .iter()
            .flat_map(|part| &part.children)
            .filter(|child| child.is("let"))
            .for_each(|node| _ = self.let_statement(node, &mut body));
        let rolls = Rolls::Allowed(self.named(of.declaration).within("decision ", ""));
        body.extend(self.with_rolls(rolls, |this| this.then_blocks(parts.iter().copied())));
        body
    }

    /// The query `NAME.scores`, which lists every eligible option with its considerations.
    fn define_scoring(&mut self, decision: &Decision, params: &[Field], candidates: &[Field]) {
        let (of, name) = (&decision.of, &decision.of.declaration.name);
        let span = name.span;
        let mut record = |suffix: &str, fields| {
            Type::Record(self.program.add(Record {
                named: Named::built_in(format!("{}.{suffix}", name.text), ""),
                fields,
                is_type: true,
            }))
        };
        let consideration =
            record("consideration", vec![field("reason", Type::Enum(of.reasons)), field("weight", Type::Number)]);
        let totals = vec![field("score", Type::Number), field("considerations", consideration.clone().list())];
        let entry =
            record("option", [vec![field("choice", Type::Enum(of.choices))], candidates.to_vec(), totals].concat());

        let run = self.pure_function(
            format!("the scores of `{}`", name.text),
            span,
            params,
            "a decision, outside `then`",
            |this| {
                let mut body = Vec::new();
                let (list, read_list) = this.variable(Expr::empty_list(entry.clone(), span), &mut body);
                this.score_options(of, &mut body, |_, Scored { option, candidate, considerations, total }| {
                    let mut fields = vec![Expr::member(option, Type::Enum(of.choices), span)];
                    fields.extend(candidates.iter().map(|field| match &candidate {
                        Some((name, item)) if *name == field.named.name => item.clone().retyped(field.ty.clone()),
                        _ => Expr::none(field.ty.clone(), span),
                    }));
                    let weights = considerations.into_iter().map(|(reason, weight)| {
                        Expr::new(ExprKind::Make(vec![reason, weight]), consideration.clone(), span)
                    });
                    fields.extend([
                        total,
                        Expr::new(ExprKind::Make(weights.collect()), consideration.clone().list(), span),
                    ]);
                    vec![Stmt::assign(list, pushed(&read_list, Expr::new(ExprKind::Make(fields), entry.clone(), span)))]
                });
                read_list.after(body)
            },
        );
        let doc = format!("How `{}` would score each eligible option now. For debugging.", name.text);
        let params = self.add_params(Named::built_in(format!("{}.scores", name.text), &doc), params.to_vec());
        self.program.queries.push(Query { params, run });
    }
}

impl Strongest {
    /// Finds the consideration furthest from 0 on one side; the first wins a tie.
    fn find(&self, considerations: &[(Expr, Expr)], side: Comparison) -> Vec<Stmt> {
        let (span, ty) = (self.size.1.span, self.reason.1.ty.clone());
        let mut body = vec![
            Stmt::assign(self.size.0, Expr::number(0.0, span)),
            Stmt::assign(self.reason.0, Expr::none(ty.clone(), span)),
        ];
        for (reason, weight) in considerations {
            let keep = vec![
                Stmt::assign(self.size.0, weight.clone()),
                Stmt::assign(self.reason.0, reason.clone().retyped(ty.clone())),
            ];
            body.push(Stmt::when(weight.clone().compare(side, self.size.1.clone()), keep));
        }
        body
    }
}
