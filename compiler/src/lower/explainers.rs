//! The hidden events behind `why`. Previewed, each notes how a guard, a query or a watched condition comes out.

use super::events::luck_of;
use super::frame::Luck;
use super::{Lowerer, Marking};
use crate::instrument::Note;
use crate::ir::{Expr, ExprKind, Stmt, Task, Watcher};
use crate::model::{Named, TaskKind, Type};
use crate::source::Span;
use crate::typed::{self, Formula, FormulaBody, Signature};

impl Lowerer<'_> {
    pub(super) fn explainers(&mut self) {
        let pack = self.pack;
        for (event, task) in pack.tasks.iter().filter(|task| task.kind != TaskKind::Routine).enumerate() {
            self.explainer("event", &task.named, &task.params, luck_of(task), |this| {
                this.opening(task, event, Self::explain)
            });
        }
        self.marking = Marking::Notes;
        for formula in &pack.formulas {
            self.explain_formula(formula);
        }
        self.marking = Marking::Nothing;
        // The compiler's own queries have nothing to note.
        for query in self.program.queries.clone() {
            let record = self.program[query.params].clone();
            if record.named.span == Span::default() && !record.named.name.starts_with('#') {
                let params = Signature { fields: record.fields, variables: Vec::new() };
                self.explainer("query", &record.named, &params, Luck::None, |_| Vec::new());
            }
        }
        let no_params = Signature::default();
        let thresholds = pack.thresholds.iter().map(|threshold| ("threshold", &threshold.params, &threshold.when));
        let unlocks = pack.unlocks.iter().map(|unlock| ("unlock", &no_params, &unlock.when));
        for (watcher, (kind, params, when)) in self.program.watchers.clone().iter().zip(thresholds.chain(unlocks)) {
            self.explainer(kind, &watcher.named, params, Luck::None, |this| this.explain_watcher(watcher, when));
        }
    }

    fn explainer(
        &mut self,
        kind: &'static str,
        named: &Named,
        params: &Signature,
        luck: Luck,
        build: impl FnOnce(&mut Self) -> Vec<Stmt>,
    ) {
        let run = self.reserve(format!("the explanation of `{}`", named.name), named.span, &Type::Bool);
        self.define(run, params, luck, build);
        let (hidden, params) = self.program.hidden_record(params.fields.clone());
        self.program.add(Task { kind: TaskKind::Event, params, run });
        self.trace.explainers.insert((kind, named.name.clone()), hidden);
    }

    fn explain_formula(&mut self, formula: &Formula) {
        match &formula.body {
            FormulaBody::Def(def) => self.explainer("query", &formula.named, &formula.params, Luck::None, |this| {
                this.def(def, |_, answer| Expr::bool(false, answer.span))
            }),
            FormulaBody::Value(value) => self.explainer("query", &formula.named, &formula.params, Luck::None, |this| {
                let mut body = Vec::new();
                this.modified(value, formula, &mut body);
                body
            }),
            FormulaBody::Parts(_) => {
                self.explainer("query", &formula.named, &formula.params, Luck::None, |_| Vec::new())
            }
            FormulaBody::Curve(_) | FormulaBody::Lines(_) | FormulaBody::Table(_) | FormulaBody::Missing => {}
        }
    }

    fn explain_watcher(&mut self, watcher: &Watcher, when: &typed::Expr) -> Vec<Stmt> {
        let mut body = Vec::new();
        if let Some((tag, named)) = watcher.tag.and_then(|tag| Some((tag, self.pack.types.tags().get(tag)?))) {
            let fields = vec![("member".into(), self.param(0).has(tag))];
            body.push(self.program.note(&mut self.trace, Note::Member(named.name.clone()), fields));
        }
        let fields = vec![("fired".into(), self.read(watcher.flag.clone(), watcher.named.span))];
        body.push(self.program.note(&mut self.trace, Note::Fired, fields));
        self.explain(when, &mut body);
        body
    }

    /// Evaluates a condition as the rules would, noting each test on the way. Gives how it came out.
    fn explain(&mut self, condition: &typed::Expr, into: &mut Vec<Stmt>) -> Expr {
        let (test, operands) = match &condition.kind {
            typed::ExprKind::And(links) => return self.explain_links(links, true, condition.span, into),
            typed::ExprKind::Or(links) => return self.explain_links(links, false, condition.span, into),
            typed::ExprKind::Compare(comparison, sides) => {
                let sides = sides.each_ref().map(|side| self.held(side, into));
                (
                    Expr::new(ExprKind::Compare(*comparison, sides.clone().into()), Type::Bool, condition.span),
                    sides.into(),
                )
            }
            typed::ExprKind::Tested(pair, variable) => {
                let item = self.held(&pair[0], into);
                self.bind(variable, item.clone());
                (self.expr(&pair[1]), vec![item])
            }
            typed::ExprKind::Member(item, set) => {
                let item = self.held(item, into);
                (self.search(item.clone(), set, into), vec![item])
            }
            _ => (self.expr(condition), Vec::new()),
        };
        let holds = self.hold(test, into);
        let mut fields = vec![("holds".to_string(), holds.clone())];
        for operand in operands {
            let written = self.sources.text(operand.span);
            let is_literal = written == "none"
                || (operand.constant().is_some() && (!operand.ty.is_numeric() || written.parse::<f64>().is_ok()));
            fields.extend((!is_literal).then(|| (written.to_string(), operand)));
        }
        into.push(self.program.note(&mut self.trace, Note::Tested(condition.span), fields));
        holds
    }

    /// The next link is tried only while they come out as `goes_on_if`.
    fn explain_links(&mut self, links: &[typed::Expr], goes_on_if: bool, span: Span, into: &mut Vec<Stmt>) -> Expr {
        let result = self.cell(Expr::bool(goes_on_if, span), into);
        for link in links {
            let mut body = Vec::new();
            let outcome = self.explain(link, &mut body);
            body.push(result.set(outcome));
            into.push(Stmt::when(if goes_on_if { result.get() } else { result.get().negated() }, body));
        }
        result.get()
    }
}
