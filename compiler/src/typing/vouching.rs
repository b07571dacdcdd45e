//! A test against `none` vouches for a stat, fact or field, until something could have changed it.

use super::Checker;
use crate::model::{Comparison, Constant, Type};
use crate::resolve::StateId;
use crate::schema::Statement;
use crate::syntax::tree::{Entry, Node, normal_form};
use crate::typed::{Expr, ExprKind, StmtKind, VariableId};

/// One step of the way to a value. Equal ways lead to the same value, while none of their states is written.
#[derive(Clone, PartialEq)]
enum Step {
    Constant(Constant),
    Variable(VariableId),
    Read(StateId),
    Field(usize),
}

pub struct Vouched {
    /// Empty once it may have changed.
    way: Vec<Step>,
}

/// Gives false if the expression is more than names, stats and fields.
fn trace(expr: &Expr, way: &mut Vec<Step>) -> bool {
    let (step, operands): (Step, Vec<&Expr>) = match &expr.kind {
        ExprKind::Convert(inner) => return trace(inner, way),
        ExprKind::Constant(constant) => (Step::Constant(constant.clone()), Vec::new()),
        ExprKind::Variable(id) => (Step::Variable(*id), Vec::new()),
        ExprKind::Read(place) => (Step::Read(place.state), place.operands().collect()),
        ExprKind::Field(record, index) => (Step::Field(*index), vec![record]),
        _ => return false,
    };
    way.push(step);
    operands.into_iter().all(|operand| trace(operand, way))
}

fn way_to(expr: &Expr) -> Option<Vec<Step>> {
    let mut way = Vec::new();
    trace(expr, &mut way).then_some(way)
}

impl Checker<'_> {
    /// Notes each place that cannot be `none` when `condition` has this `truth`.
    pub(super) fn vouch_for_places(&mut self, condition: &Expr, truth: bool) {
        match (&condition.kind, truth) {
            (ExprKind::Not(inner), _) => self.vouch_for_places(inner, !truth),
            (ExprKind::And(links), true) | (ExprKind::Or(links), false) => {
                links.iter().for_each(|link| self.vouch_for_places(link, truth));
            }
            (ExprKind::Compare(Comparison::Unequal, sides), true)
            | (ExprKind::Compare(Comparison::Equal, sides), false) => {
                if let Some(none) = sides.iter().position(|side| side.constant() == Some(&Constant::None)) {
                    self.scope.vouched.extend(way_to(&sides[1 - none]).map(|way| Vouched { way }));
                }
            }
            _ => {}
        }
    }

    /// Drops the `?` from a place that is vouched for. What a statement writes to keeps it.
    pub(super) fn as_vouched(&self, place: Expr) -> Expr {
        let may_narrow =
            place.ty.is_optional() && *place.ty.present() != Type::Nothing && self.scope.target != Some(place.span);
        let is_vouched = |way| self.scope.vouched.iter().any(|vouched| vouched.way == way);
        if !(may_narrow && !self.scope.vouched.is_empty() && way_to(&place).is_some_and(is_vouched)) {
            return place;
        }
        Expr { ty: place.ty.present().clone(), span: place.span, kind: ExprKind::Convert(place.into()) }
    }

    pub(super) fn forget_states(&mut self, may_have_changed: impl Fn(StateId, &str) -> bool) {
        let states = &self.pack.states;
        let is_stale = |step: &Step| matches!(step, Step::Read(id) if may_have_changed(*id, &states[id.0].named.name));
        for vouched in self.scope.vouched.iter_mut().filter(|vouched| vouched.way.iter().any(is_stale)) {
            vouched.way.clear();
        }
    }

    pub(super) fn forget_what_it_changes(&mut self, statement: &StmtKind) {
        use StmtKind::*;
        match statement {
            Set(place, _) | Add(place, _) | Append(place, _) | Remove { list: place, .. } => {
                self.forget_states(|state, _| state == place.state);
            }
            Run(..) | Decide(..) | Despawn(_) => self.forget_states(|_, _| true),
            // These write no stat or fact, or act later, or are made of statements that have had their own turn.
            Let(..)
            | Tag { .. }
            | If(_)
            | Each(..)
            | Emit(..)
            | Say(..)
            | Stop
            | Do(..)
            | DoRow(_)
            | Schedule { .. }
            | Cancel(..)
            | Spawn { .. }
            | Apply(_)
            | Clear(_)
            | Ask(_) => {}
        }
    }

    /// A loop's later lines come before its earlier ones too. They are not checked yet, so this goes by their words.
    pub(super) fn forget_what_a_loop_changes(&mut self, lines: &[Node]) {
        for line in lines {
            let target = match Statement::called(&line.name.text) {
                Some(Statement::Run | Statement::Decide | Statement::Despawn) => {
                    return self.forget_states(|_, _| true);
                }
                Some(Statement::Set | Statement::Add | Statement::Append) => line.args.first(),
                Some(Statement::Remove) => line.prop("in"),
                _ => None,
            };
            if let Some(target) = target.and_then(Entry::string).map(normal_form) {
                // The keys at its end are only read.
                let target = target
                    .strip_suffix(']')
                    .and_then(|keyed| keyed.rsplit_once('['))
                    .map_or(&*target, |(place, _)| place);
                let is_outside_names = |character: char| character.is_whitespace() || ".[](),?".contains(character);
                self.forget_states(|_, name| target.split(is_outside_names).any(|word| word == name));
            }
            self.forget_what_a_loop_changes(&line.children);
        }
    }
}
