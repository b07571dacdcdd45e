//! An ability that an effect grants is worked out when it is asked for, so it cannot be left behind or lost.

use super::Lowerer;
use super::frame::{Luck, unnamed};
use crate::ir::{Expr, ExprKind, Set, Stmt, StmtKind};
use crate::model::{Comparison, Type};
use crate::typed::EffectId;

fn has_joined(actor: Expr, tag: Expr) -> Expr {
    let span = actor.span;
    Expr::new(ExprKind::Has([actor, tag].into()), Type::Bool, span)
}

impl Lowerer<'_> {
    pub(super) fn define_grants(&mut self, id: EffectId) {
        let effect = &self.pack[id];
        let (span, wanted) = (effect.named.span, Type::TAG.optional());
        self.define(self.effects[id.0].grants, &unnamed([Type::Actor, Type::TAG]), Luck::None, |this| {
            vec![this.each_stack(id, &this.param(0), |this, stack| {
                let mut tests = Vec::new();
                for ability in &effect.grants {
                    let ability = this.expr(ability);
                    tests.push(
                        this.convert(ability, &wanted)
                            .compare(Comparison::Equal, this.param(1).retyped(wanted.clone())),
                    );
                }
                let grants = Expr::all(vec![stack.lasts(), Expr::any(tests, span)], span);
                vec![Stmt::when(grants, vec![Stmt::give(Expr::bool(true, span))])]
            })]
        });
    }

    /// `None` if no effect could grant it.
    fn is_granted(&self, actor: &Expr, tag: &Expr) -> Option<Expr> {
        let ask = |id: EffectId| self.call(self.effects[id.0].grants, vec![actor.clone(), tag.clone()], actor.span);
        let questions: Vec<Expr> = self.pack.granters(tag.index()).into_iter().map(ask).collect();
        (!questions.is_empty()).then(|| Expr::any(questions, actor.span))
    }

    pub(super) fn has(&mut self, actor: Expr, tag: Expr) -> Expr {
        if self.pack.granters(tag.index()).is_empty() {
            return has_joined(actor, tag);
        }
        let (span, mut before) = (actor.span, Vec::new());
        let [actor, tag] = [actor, tag].map(|operand| self.hold(operand, &mut before));
        let granted = self.is_granted(&actor, &tag);
        Expr::any([has_joined(actor, tag)].into_iter().chain(granted).collect(), span).after(before)
    }

    /// A tag's members, and then those to whom it is granted.
    pub(super) fn holders(&mut self, tag: Expr) -> Set {
        if self.pack.granters(tag.index()).is_empty() {
            return Set::Tag(tag);
        }
        let (span, mut body) = (tag.span, Vec::new());
        let (tag, actor) = (self.hold(tag, &mut body), self.temporary(&Type::Actor, span));
        let all = self.cell(Expr::empty_list(Type::Actor, span), &mut body);
        body.push(StmtKind::Each(actor.local, Set::Tag(tag.clone()), vec![all.push(actor.get())]).at(span));

        let only_granted =
            [has_joined(actor.get(), tag.clone()).negated()].into_iter().chain(self.is_granted(&actor.get(), &tag));
        let add = Stmt::when(Expr::all(only_granted.collect(), span), vec![all.push(actor.get())]);
        let first_ability = Expr::member(self.pack.types.first_ability(), Type::TAG, span);
        let search = StmtKind::Each(actor.local, Set::Everyone, vec![add]).at(span);
        body.push(Stmt::when(tag.compare(Comparison::AtLeast, first_ability), vec![search]));
        Set::List(all.get().after(body))
    }
}
