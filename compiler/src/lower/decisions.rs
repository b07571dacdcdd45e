//! `decision`: scores each eligible option, keeps the best two, and acts on the winner.

use indexmap::IndexMap;

use super::Lowerer;
use super::frame::{Cell, Luck};
use super::loops::Wanted;
use crate::ir::{Builtin, Expr, ExprKind, Stmt, StmtKind};
use crate::model::{Arithmetic, Comparison, Field, Named, Record, Type};
use crate::typed::{Choice, Decision, Weighing};

/// Its outcome has `who`, `choice` and `reason`, and then a field for each name that candidates have.
const FIXED_FIELDS: usize = 3;

/// One eligible option or candidate, with its considerations worked out.
struct Scored<'a> {
    option: usize,
    candidate: Option<(&'a str, Expr)>,
    /// Each reason and its weight.
    considerations: Vec<(Expr, Expr)>,
    total: Expr,
}

/// The consideration furthest from 0 on one side.
struct Strongest {
    size: Cell,
    reason: Cell,
}

/// How the contest stands so far.
struct Standings<'a> {
    entrants: Cell,
    choice: Cell,
    best: Cell,
    second: Cell,
    in_favour: Strongest,
    against_best: Strongest,
    against_second: Strongest,
    /// The leading candidate under each name.
    candidates: IndexMap<&'a str, Cell>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn declare_decisions(&mut self) {
        for Decision { named, .. } in &self.pack.decisions {
            let run = self.reserve(format!("decision `{}`", named.name), named.span, &Type::Nothing);
            self.program[run].is_walled = true;
            self.decisions.push(run);
        }
    }

    pub(super) fn define_decisions(&mut self) {
        for (index, decision) in self.pack.decisions.iter().enumerate() {
            self.define(self.decisions[index], &decision.params, Luck::None, |this| this.decide(decision));
            self.scores_query(decision);
        }
    }

    /// Runs `weigh` on each eligible option and candidate.
    fn score_options(&mut self, decision: &'a Decision, weigh: impl Fn(Scored<'a>) -> Vec<Stmt>) -> Vec<Stmt> {
        let mut body = self.block(&decision.lets);
        for (index, option) in decision.options.iter().enumerate() {
            body.extend(match &option.candidates {
                None => self.score_option(decision, index, None, &weigh),
                Some((name, over)) => self.iterate(over, Wanted::All, |this, item| {
                    this.score_option(decision, index, Some((name, item)), &weigh)
                }),
            });
        }
        body
    }

    fn score_option(
        &mut self,
        decision: &Decision,
        option: usize,
        candidate: Option<(&'a str, Expr)>,
        weigh: &impl Fn(Scored<'a>) -> Vec<Stmt>,
    ) -> Vec<Stmt> {
        let Choice { when, weighing, span, .. } = &decision.options[option];
        let (condition, mut body, mut considerations) =
            (when.as_ref().map(|when| self.expr(when)), Vec::new(), Vec::new());
        for line in weighing {
            match line {
                Weighing::Let(stmt) => self.statement(stmt, &mut body),
                Weighing::Consider { reason, weight, span } => {
                    considerations.push((
                        Expr::member(*reason, Type::Enum(decision.reasons), *span),
                        self.held(weight, &mut body),
                    ));
                }
            }
        }
        let total = self.cell(Expr::number(0.0, *span), &mut body);
        for (_, weight) in &considerations {
            body.push(total.set(total.get().at(weight.span).arithmetic(Arithmetic::Add, weight.clone())));
        }
        body.extend(weigh(Scored { option, candidate, considerations, total: total.get() }));
        match condition {
            Some(condition) => vec![Stmt::when(condition, body)],
            None => body,
        }
    }

    fn standings(&mut self, decision: &'a Decision, body: &mut Vec<Stmt>) -> Standings<'a> {
        let span = decision.named.span;
        let entrants = self.cell(Expr::int(0, span), body);
        let choice = self.cell(Expr::member(0, Type::Enum(decision.choices), span), body);
        let [best, second] = [(); 2].map(|()| self.cell(Expr::number(0.0, span), body));
        let [in_favour, against_best, against_second] = [(); 3].map(|()| Strongest {
            size: self.cell(Expr::number(0.0, span), body),
            reason: self.cell(Expr::none(Type::Enum(decision.reasons), span), body),
        });
        let mut candidates = IndexMap::new();
        for (name, over) in decision.options.iter().filter_map(|option| option.candidates.as_ref()) {
            candidates.entry(name.as_str()).or_insert_with(|| self.temporary(&over.item.ty, span));
        }
        Standings { entrants, choice, best, second, in_favour, against_best, against_second, candidates }
    }

    fn decide(&mut self, decision: &'a Decision) -> Vec<Stmt> {
        let span = decision.named.span;
        let mut body = vec![StmtKind::Step.at(span)];
        let standings = self.standings(decision, &mut body);
        body.extend(self.score_options(decision, |scored| standings.enter(scored)));

        let mut fields = vec![self.param(0), standings.choice.get(), standings.reason()];
        for (name, kept) in &standings.candidates {
            let has_name =
                |option: &usize| decision.options[*option].candidates.as_ref().is_some_and(|(own, _)| own == name);
            let is_theirs = (0..decision.options.len()).filter(has_name).map(|option| standings.is_chosen(option));
            let ty = kept.get().ty.optional();
            fields.push(
                Expr::any(is_theirs.collect(), span).choose(kept.get().retyped(ty.clone()), Expr::none(ty, span)),
            );
        }
        body.push(StmtKind::Emit(decision.outcome, fields).at(span));

        let mut branches = Vec::new();
        for (index, option) in decision.options.iter().enumerate() {
            if let Some((name, over)) = &option.candidates {
                self.bind(&over.item, standings.candidates[name.as_str()].get());
            }
            branches.push((standings.is_chosen(index), self.act(decision, option)));
        }
        body.push(StmtKind::If(branches, Vec::new()).at(span));
        body
    }

    /// The winner's `then`. Later candidates have had their turn, so its `let`s are worked out again.
    fn act(&mut self, decision: &Decision, option: &Choice) -> Vec<Stmt> {
        let mut body = self.mark("option", option.span);
        let Some(then) = &option.then else { return body };
        for line in &option.weighing {
            if let Weighing::Let(stmt) = line {
                self.statement(stmt, &mut body);
            }
        }
        body.extend(self.with_luck(decision.named.within("decision ", ""), |this| this.block(then)));
        body
    }

    /// The query `NAME.scores`, which lists every eligible option with its considerations.
    fn scores_query(&mut self, decision: &'a Decision) {
        let Named { name, span, .. } = &decision.named;
        let (choices, candidates) =
            (Type::Enum(decision.choices), &self.pack[decision.outcome].fields.fields[FIXED_FIELDS..]);
        let mut record = |suffix: &str, fields| {
            let named = Named::built_in(format!("{name}.{suffix}"), "");
            Type::Record(self.program.types.add_record(Record { named, fields, is_type: true }))
        };
        let weighed =
            vec![Field::built_in("reason", Type::Enum(decision.reasons)), Field::built_in("weight", Type::Number)];
        let consideration = record("consideration", weighed);
        let totals =
            [Field::built_in("score", Type::Number), Field::built_in("considerations", consideration.clone().list())];
        let entry = record("option", [&[Field::built_in("choice", choices.clone())], candidates, &totals].concat());

        let make = |fields: Vec<Expr>, ty: &Type| Expr::new(ExprKind::Make(fields), ty.clone(), *span);
        let run = self.pure_function(format!("the scores of `{name}`"), *span, &decision.params, |this| {
            let mut body = Vec::new();
            let list = this.cell(Expr::empty_list(entry.clone(), *span), &mut body);
            body.extend(this.score_options(decision, |Scored { option, candidate, considerations, total }| {
                let mut fields = vec![Expr::member(option, choices.clone(), *span)];
                fields.extend(candidates.iter().map(|field| match &candidate {
                    Some((name, item)) if *name == field.named.name => item.clone().retyped(field.ty.clone()),
                    _ => Expr::none(field.ty.clone(), *span),
                }));
                let weights =
                    considerations.into_iter().map(|(reason, weight)| make(vec![reason, weight], &consideration));
                fields.extend([total, make(weights.collect(), &consideration.clone().list())]);
                vec![list.push(make(fields, &entry))]
            }));
            list.get().after(body)
        });
        let doc = format!("How `{name}` would score each eligible option now. For debugging.");
        self.add_query(&format!("{name}.scores"), &doc, &decision.params, run);
    }
}

impl Standings<'_> {
    fn enter(&self, Scored { option, candidate, considerations, total }: Scored) -> Vec<Stmt> {
        let Expr { ty: choices, span, .. } = self.choice.get();
        let mut win = vec![
            self.second.set(self.best.get()),
            self.best.set(total.clone()),
            self.against_second.size.set(self.against_best.size.get()),
            self.against_second.reason.set(self.against_best.reason.get()),
        ];
        win.extend(self.in_favour.find(&considerations, Comparison::Above));
        win.extend(self.against_best.find(&considerations, Comparison::Below));
        win.push(self.choice.set(Expr::member(option, choices, span)));
        win.extend(candidate.map(|(name, item)| self.candidates[name].set(item)));

        let mut come_second = vec![self.second.set(total.clone())];
        come_second.extend(self.against_second.find(&considerations, Comparison::Below));
        let takes = |place: i64, rival: &Cell| {
            let is_vacant = self.entrants.get().compare(Comparison::Below, Expr::int(place, span));
            Expr::any(vec![is_vacant, total.clone().compare(Comparison::Above, rival.get())], span)
        };
        vec![
            StmtKind::If(vec![(takes(1, &self.best), win), (takes(2, &self.second), come_second)], Vec::new()).at(span),
            self.entrants.set(self.entrants.get().arithmetic(Arithmetic::Add, Expr::int(1, span))),
        ]
    }

    fn is_chosen(&self, option: usize) -> Expr {
        let Expr { ty: choices, span, .. } = self.choice.get();
        self.choice.get().compare(Comparison::Equal, Expr::member(option, choices, span))
    }

    /// What counted most for the winner, or against the runner-up if that counted more.
    fn reason(&self) -> Expr {
        let objection = self.against_second.size.get().apply(Builtin::Negate, Type::Number);
        let is_stronger = objection.compare(Comparison::Above, self.in_favour.size.get());
        is_stronger.choose(self.against_second.reason.get(), self.in_favour.reason.get())
    }
}

impl Strongest {
    /// The first wins a tie.
    fn find(&self, considerations: &[(Expr, Expr)], side: Comparison) -> Vec<Stmt> {
        let Expr { ty, span, .. } = self.reason.get();
        let mut body = vec![self.size.set(Expr::number(0.0, span)), self.reason.set(Expr::none(ty.clone(), span))];
        for (reason, weight) in considerations {
            let keep = vec![self.size.set(weight.clone()), self.reason.set(reason.clone().retyped(ty.clone()))];
            body.push(Stmt::when(weight.clone().compare(side, self.size.get()), keep));
        }
        body
    }
}
