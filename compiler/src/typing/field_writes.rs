//! `set` and `add`. Writing one field of a record is writing the whole record, with that field new.

use super::Checker;
use super::scope::is_plain;
use crate::model::{Arithmetic, Type};
use crate::syntax::tree::Entry;
use crate::typed::{Expr, ExprKind, Place, Stmt, StmtKind};

/// The place that holds a record, and the fields that lead into it, outermost first.
fn as_field_of_a_place(target: &Expr) -> Option<(Place, Vec<usize>)> {
    match &target.kind {
        ExprKind::Read(place) => Some(((**place).clone(), Vec::new())),
        ExprKind::Convert(vouched) => as_field_of_a_place(vouched),
        ExprKind::Field(record, index) => {
            as_field_of_a_place(record).map(|(place, fields)| (place, [fields, vec![*index]].concat()))
        }
        _ => None,
    }
}

impl Checker<'_> {
    /// What must be worked out first goes in `before`.
    pub(super) fn write(
        &mut self,
        [target, value]: [&Entry; 2],
        is_added: bool,
        before: &mut Vec<Stmt>,
    ) -> Option<StmtKind> {
        let written = self.target_expr(target);
        let found = as_field_of_a_place(&written)
            .filter(|_| !written.is_error())
            .or_else(|| self.place_of(written.clone()).map(|place| (place, Vec::new())));
        let Some((mut place, fields)) = found else {
            self.entry_as(value, &Type::Unknown);
            return None;
        };
        if is_added && !self.can_be_added_to(&written.ty, target) {
            return None;
        }
        let value = self.entry_as(value, &written.ty);
        if fields.is_empty() {
            return Some(if is_added { StmtKind::Add(place, value) } else { StmtKind::Set(place, value) });
        }
        // The place is read as well as written, and a key may roll.
        for operand in place.owner.iter_mut().chain(&mut place.keys).filter(|operand| !is_plain(operand)) {
            let (variable, span) = (self.variable(operand.ty.clone()), operand.span);
            let held = std::mem::replace(operand, variable.read(span));
            before.push(Stmt { kind: StmtKind::Let(variable, held), span });
        }
        let whole = Expr::new(ExprKind::Read(place.clone().into()), self.pack[place.state].ty.clone(), written.span);
        Some(StmtKind::Set(place, self.with_field(whole, &fields, value, is_added)))
    }

    fn with_field(&mut self, old: Expr, fields: &[usize], value: Expr, is_added: bool) -> Expr {
        let (ty, span) = (old.ty.clone(), old.span);
        let (Some((&changed, inner)), &Type::Record(id)) = (fields.split_first(), ty.present()) else {
            return if is_added {
                Expr::new(ExprKind::Arithmetic(Arithmetic::Add, [old, value].into()), ty, span)
            } else {
                value
            };
        };
        let record = Expr::new(ExprKind::Convert(old.into()), Type::Record(id), span);
        let field = |(index, ty)| Expr::new(ExprKind::Field(record.clone().into(), index), ty, span);
        let mut items: Vec<Expr> =
            self.pack.types[id].fields.iter().map(|field| field.ty.clone()).enumerate().map(field).collect();
        items[changed] = self.with_field(items[changed].clone(), inner, value, is_added);
        self.coerce(Expr::new(ExprKind::Items(items), Type::Record(id), span), &ty)
    }
}
