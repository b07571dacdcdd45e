//! `threshold`, `unlock` and `checkpoint`: the declarations that watch a condition.

use super::Checker;
use super::scope::Rolls;
use crate::diagnostic::Code;
use crate::model::{EnumId, Field, Type};
use crate::resolve::Declaration;
use crate::syntax::tree::Entry;
use crate::typed::{Checkpoint, Expr, Signature, Threshold, Unlock, Watched};

pub const IN_A_CONDITION: &str = "a threshold's or unlock's condition";

impl Checker<'_> {
    fn watched_condition(&mut self, params: &Signature, entry: &Entry) -> Expr {
        self.within(params, Rolls::Barred(IN_A_CONDITION), |this| this.entry_as(entry, &Type::Bool))
    }

    fn required_condition(&mut self, params: &Signature, declaration: &Declaration) -> Expr {
        let when = self.reader.required(declaration.node, "when", "\"CONDITION\"");
        when.map_or(Expr::error(declaration.named.span), |when| self.watched_condition(params, when))
    }

    pub(super) fn threshold(&mut self, declaration: &Declaration) {
        let node = declaration.node;
        let watched = node.prop("for").and_then(|entry| match entry.string() {
            Some("actors") if entry.name().is_some_and(|name| self.names.member(EnumId::TAG, &name).is_none()) => {
                Some(Watched::Everyone)
            }
            _ => self.tag_named(entry).map(Watched::Tag),
        });
        // A misspelt `for=` is one mistake, so `self` is still in scope.
        let own = self.reader.may_have(node, "for").then(|| Field::built_in("self", Type::Actor));
        let params = self.signature(own.into_iter().collect());
        let is_once = self.reader.flag(node, "once");
        if let Some(rearm) = node.prop("rearm").filter(|_| is_once) {
            self.report(Code::Unexpected, rearm.span, "a threshold with `once=#true` is never armed again")
                .help("drop one of the two");
        }
        let when = self.required_condition(&params, declaration);
        let rearm = node.prop("rearm").map(|rearm| self.watched_condition(&params, rearm));
        let body = self.within(&params, Rolls::Allowed, |this| this.extended_block(declaration));
        self.pack.thresholds.push(Threshold {
            named: declaration.named.clone(),
            watched,
            params,
            when,
            rearm,
            is_once,
            body,
        });
    }

    pub(super) fn unlock(&mut self, declaration: &Declaration) {
        let when = self.required_condition(&Signature::default(), declaration);
        let then = self.within(&Signature::default(), Rolls::Allowed, |this| this.then_blocks(declaration.parts()));
        let hint = declaration.node.prop("hint").map(|hint| self.data_text(hint));
        let hint = hint.unwrap_or(Expr::text("", declaration.named.span));
        self.pack.unlocks.push(Unlock { named: declaration.named.clone(), when, hint, then: then.unwrap_or_default() });
    }

    pub(super) fn checkpoint(&mut self, declaration: &Declaration) {
        let params = self.signature(vec![Field::built_in("self", Type::Actor)]);
        let when = self.required_condition(&params, declaration);
        self.pack.checkpoints.push(Checkpoint { named: declaration.named.clone(), params, when });
    }
}
