//! Making a value fit where it stands, or saying why it cannot.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Constant, Type};
use crate::typed::{Expr, ExprKind};

impl Checker<'_> {
    pub(super) fn coerce(&mut self, value: Expr, wanted: &Type) -> Expr {
        if value.ty == Type::Unknown || *wanted == Type::Unknown {
            return Expr::error(value.span);
        }
        if value.ty.fits(wanted) {
            return self.convert(value, wanted);
        }
        self.mismatch(&value, wanted);
        Expr::error(value.span)
    }

    fn convert(&self, value: Expr, wanted: &Type) -> Expr {
        let span = value.span;
        match value.constant() {
            _ if value.ty == *wanted => value,
            Some(constant) => Expr::of(self.convert_constant(constant, &value.ty, wanted), wanted.clone(), span),
            None => Expr::new(ExprKind::Convert(value.into()), wanted.clone(), span),
        }
    }

    fn convert_constant(&self, constant: &Constant, given: &Type, wanted: &Type) -> Constant {
        match (constant, given.present(), wanted.present()) {
            (&Constant::Int(int), Type::Int, Type::Number) => Constant::Number(int as f64),
            (&Constant::Int(ability), &Type::ABILITY, &Type::TAG) => {
                Constant::Int(ability + self.pack.types.first_ability() as i64)
            }
            (Constant::Items(items), Type::List(given), Type::List(wanted)) if given != wanted => {
                Constant::Items(items.iter().map(|item| self.convert_constant(item, given, wanted)).collect())
            }
            _ => constant.clone(),
        }
    }

    /// "an `int`".
    fn one_of(&self, ty: &Type) -> String {
        let name = self.type_name(ty);
        format!("{} `{name}`", if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
    }

    /// "`gold / 2` is a `number`".
    pub(super) fn described(&self, value: &Expr) -> String {
        let written = Some(self.reader.sources.text(value.span))
            .filter(|text| (1..=40).contains(&text.len()) && !text.contains('\n'));
        format!("{} is {}", written.map_or("this".into(), |text| format!("`{text}`")), self.one_of(&value.ty))
    }

    fn mismatch(&mut self, value: &Expr, wanted: &Type) {
        if value.ty.is_optional() && value.ty.present().fits(wanted) {
            return self.might_be_none(value);
        }
        let message = format!("{}, but {} is needed here", self.described(value), self.one_of(wanted));
        let written = self.reader.sources.text(value.span).to_string();
        let help = match (value.ty.present(), wanted.present()) {
            (Type::Number, Type::Int) if written.parse::<f64>().is_ok() => {
                Some("write a whole number, or declare what takes it as `(number)`".into())
            }
            (Type::Number, Type::Int) => {
                Some("`floor(...)`, `ceil(...)` or `round(...)` makes a `number` an `int`".into())
            }
            (Type::Int | Type::Number, Type::Bool) => Some(format!("compare it, as in `{written} > 0`")),
            (Type::Bool, Type::Int | Type::Number) => Some(format!("write `if {written} then 1 else 0`")),
            (&Type::TAG | &Type::ABILITY, Type::Bool) => Some(format!("to test for a tag, write `who has {written}`")),
            (Type::Text, Type::Enum(_) | Type::Actor) => Some("names take no single quotes".into()),
            (Type::Int | Type::Number | Type::Bool | Type::Enum(_) | Type::Actor, Type::Text) => {
                Some(format!("to make text of it, write `'{{{written}}}'`"))
            }
            (_, Type::Enum(id)) if self.pack.types[*id].members.len() <= 10 => {
                Some(format!("its members are {}", crate::diagnostic::listing(self.member_names(*id))))
            }
            (item, Type::List(wanted)) if item.fits(wanted) => Some(format!("a list of one is `[{written}]`")),
            _ => None,
        };
        self.report(Code::WrongType, value.span, message).help = help;
    }

    pub(super) fn might_be_none(&mut self, value: &Expr) {
        if *value.ty.present() == Type::Nothing {
            self.report(Code::MightBeNone, value.span, "`none` cannot stand here")
                .help("only a type with a `?` can be `none`");
            return;
        }
        let written = self.reader.sources.text(value.span);
        let help = if value.variable().is_some() {
            format!("give a fallback, `{written} ?? ...`, or test `{written} != none` first")
        } else {
            format!("give a fallback, `{written} ?? ...`, or name it with `let` and test that against `none`")
        };
        let message = format!(
            "{}, so it might be `none`, but {} is needed here",
            self.described(value),
            self.one_of(value.ty.present())
        );
        self.report(Code::MightBeNone, value.span, message).help(help);
    }

    /// Checks that a value is an `int` or a `number`.
    pub(super) fn numeric(&mut self, value: Expr) -> Expr {
        match value.ty.present() {
            ty if ty.is_numeric() && value.ty.is_optional() => self.coerce(value.clone(), ty),
            ty if ty.is_numeric() => value,
            _ => self.coerce(value, &Type::Number),
        }
    }

    /// Brings values to the one type that they all fit, and gives it.
    pub(super) fn unify(&mut self, values: Vec<Expr>) -> (Vec<Expr>, Type) {
        let mut ty = Type::Nothing;
        for value in &values {
            ty = ty.common(&value.ty).unwrap_or_else(|| {
                let message = format!("{}, which does not go with {}", self.described(value), self.one_of(&ty));
                let label = format!("this is {}", self.one_of(&values[0].ty));
                let is_name = |ty: &Type| matches!(ty.present(), Type::Enum(_) | Type::Actor);
                let quotes_a_name =
                    (ty == Type::Text && is_name(&value.ty)) || (value.ty == Type::Text && is_name(&ty));
                let help = quotes_a_name.then(|| "a member's or actor's name takes no single quotes".into());
                self.report(Code::WrongType, value.span, message).label(values[0].span, label).help = help;
                Type::Unknown
            });
        }
        (values.into_iter().map(|value| self.coerce(value, &ty)).collect(), ty)
    }

    pub(super) fn unify_pair(&mut self, left: Expr, right: Expr) -> Option<(Expr, Expr)> {
        let (values, ty) = self.unify(vec![left, right]);
        let [left, right] = values.try_into().ok().filter(|_| ty != Type::Unknown)?;
        Some((left, right))
    }
}
