//! Turns a value into the same value of a type that it fits.

use super::Lowerer;
use crate::ir::{Builtin, Expr, Set, StmtKind};
use crate::model::{Arithmetic, Type};

impl Lowerer<'_> {
    pub(super) fn convert(&mut self, value: Expr, wanted: &Type) -> Expr {
        let span = value.span;
        match (&value.ty.clone(), wanted) {
            (given, _) if given == wanted => value,
            (Type::Int, Type::Number) => value.apply(Builtin::Widen, Type::Number),
            (&Type::ABILITY, &Type::TAG) => {
                let offset = Expr::int(self.pack.types.first_ability() as i64, span);
                value.retyped(Type::Int).arithmetic(Arithmetic::Add, offset).retyped(Type::TAG)
            }
            (Type::Optional(given), Type::Optional(inner)) if **given != Type::Nothing => {
                let mut before = Vec::new();
                let held = self.hold(value, &mut before);
                let converted = self.convert(held.clone().retyped((**given).clone()), inner).retyped(wanted.clone());
                held.not_none().choose(converted, Expr::none(wanted.clone(), span)).after(before)
            }
            (given, Type::Optional(inner)) if !given.is_optional() => {
                self.convert(value, inner).retyped(wanted.clone())
            }
            (Type::List(given), Type::List(item)) if **given != Type::Nothing => self.convert_items(value, given, item),
            _ => value.retyped(wanted.clone()),
        }
    }

    fn convert_items(&mut self, list: Expr, given: &Type, wanted: &Type) -> Expr {
        let (span, mut body) = (list.span, Vec::new());
        let (result, item) =
            (self.cell(Expr::empty_list(wanted.clone(), span), &mut body), self.temporary(given, span));
        let push = result.push(self.convert(item.get(), wanted));
        body.push(StmtKind::Each(item.local, Set::List(list), vec![push]).at(span));
        result.get().after(body)
    }
}
