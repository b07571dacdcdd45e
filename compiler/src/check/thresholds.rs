//! `threshold`: a condition, a flag that says it has fired, and a check that the kernel calls.

use super::Checker;
use super::frame::Rolls;
use super::gather::Declaration;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{
    Builtin, Comparison, Expr, ExprKind, Field, FunctionId, Local, Place, Purpose, Slot, Stmt, StmtKind, Type, Watcher,
    WatcherId,
};
use crate::source::Span;
use crate::syntax::tree::Entry;

pub const IN_A_CONDITION: &str = "a threshold's or unlock's condition";

/// Stands in a check where it is about to change something.
pub fn answer_if_only_asked(span: Span) -> Stmt {
    let is_asked = Expr::builtin(Builtin::OnlyAsking, Vec::new(), Type::Bool, span);
    Stmt::when(is_asked, vec![Stmt::give(Expr::bool(true, span))])
}

impl Checker<'_> {
    pub(super) fn condition_function(
        &mut self,
        of: &str,
        params: &[Field],
        entry: Option<&Entry>,
        what: Option<&'static str>,
        span: Span,
    ) -> FunctionId {
        self.pure_function(format!("the condition of {of}"), span, params, IN_A_CONDITION, |this| {
            let condition = entry.map_or(Expr::error(span), |entry| this.entry_as(entry, &Type::Bool));
            what.into_iter().for_each(|what| this.note_condition(what, &condition));
            condition
        })
    }

    pub(super) fn test(&self, condition: FunctionId, span: Span) -> Expr {
        self.call_function(condition, self.frame.params.clone(), span)
    }

    pub(super) fn define_threshold(&mut self, declaration: &Declaration) {
        let usage = "threshold NAME for=TAG when=CONDITION { ... }";
        self.declaration_shape(declaration, Shape::new(usage).props(&["for", "when", "rearm", "once"]).block());
        let (node, span, named) = (declaration.node, declaration.name.span, self.named(declaration));
        let tag = node.prop("for").map(|entry| match entry.string() {
            Some("actors") if self.member_index(crate::ir::EnumId::TAG, "actors").is_none() => self.program.everyone(),
            _ => self.tag_named(entry).unwrap_or(0),
        });
        // A misspelt `for=` is one mistake, so `self` is still in scope.
        let has_self = tag.is_some()
            || crate::diagnostic::nearest("for", node.props.iter().map(|(key, _)| key.text.as_str())).is_some();
        let params: Vec<Field> = has_self.then(|| field("self", Type::Actor)).into_iter().collect();
        let is_once = self.flag(node, "once");
        if let Some(rearm) = node.prop("rearm").filter(|_| is_once) {
            self.diagnostics
                .add(Code::Unexpected, rearm.span, "a threshold with `once=#true` is never armed again")
                .help("drop one of the two");
        }

        let title = format!("threshold `{}`", named.name);
        let when = self.required(node, "when", "\"CONDITION\"");
        let condition = self.condition_function(&title, &params, when, Some("threshold's condition"), span);
        let rearm = node
            .prop("rearm")
            .map(|rearm| self.condition_function(&title, &params, Some(rearm), Some("`rearm=`"), span));
        let slot = self.program.add(Slot::new(named.clone(), Purpose::Threshold, has_self, Type::Bool, Vec::new()));
        let flag = |this: &Self| Place { slot, owner: this.frame.params.first().cloned(), keys: Vec::new() };
        let id = WatcherId(self.program.watchers.len());

        let is_due = self.pure_function(title.clone(), span, &params, "", |this| {
            let call = |function| this.call_function(function, this.frame.params.clone(), span);
            let has_fired = this.read(flag(this), span);
            match rearm {
                _ if is_once => Expr::all(vec![has_fired.negated(), call(condition)], span),
                Some(rearm) => has_fired.choose(call(rearm), call(condition)),
                None => has_fired.compare(Comparison::Unequal, call(condition)),
            }
        });

        let check = self.reserve(title, span, Type::Bool);
        self.define(check, &params, Rolls::Allowed(named.within("threshold ", "")), |this| {
            let set_flag = |this: &Self, to| StmtKind::Write(flag(this), Expr::bool(to, span)).at(span);
            let wake = StmtKind::Wake(id, this.frame.params.first().cloned()).at(span);
            let mut fire = vec![answer_if_only_asked(span), StmtKind::Step.at(span), set_flag(this, true)];
            fire.extend(rearm.map(|_| wake.clone()));
            fire.extend(this.mark("threshold", span));
            fire.extend(this.extended_block(declaration));
            fire.push(Stmt::give(Expr::bool(true, span)));

            let arm = match rearm {
                _ if is_once => None,
                Some(rearm) => Some(Stmt::when(
                    this.test(rearm, span),
                    vec![
                        answer_if_only_asked(span),
                        set_flag(this, false),
                        Stmt::when(this.test(condition, span), vec![wake]),
                    ],
                )),
                None => Some(Stmt::when(
                    this.test(condition, span).negated(),
                    vec![answer_if_only_asked(span), set_flag(this, false)],
                )),
            };
            let has_fired = this.read(flag(this), span);
            vec![
                StmtKind::Step.at(span),
                StmtKind::If(
                    vec![(has_fired, arm.into_iter().collect()), (this.test(condition, span), fire)],
                    Vec::new(),
                )
                .at(span),
            ]
        });
        let owner = has_self.then(|| Expr::new(ExprKind::Local(Local(0)), Type::Actor, span));
        self.program.add(Watcher {
            named,
            tag,
            check,
            is_due,
            condition,
            flag: Place { slot, owner, keys: Vec::new() },
            is_once,
        });
    }
}
