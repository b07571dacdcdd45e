//! Making a value fit where it stands, or saying why it cannot.

use super::Checker;
use crate::diagnostic::Code;
use crate::ir::{Arithmetic, Builtin, Constant, Expr, ExprKind, Set, Stmt, StmtKind, Type};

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

    fn convert(&mut self, value: Expr, wanted: &Type) -> Expr {
        let span = value.span;
        if value.ty == *wanted {
            return value;
        }
        match (&value.ty.clone(), wanted) {
            (Type::Int, Type::Number) => value.apply(Builtin::Widen, Type::Number),
            (&Type::ABILITY, &Type::TAG) => {
                let offset = Expr::int(self.program.first_ability() as i64, span);
                value.retyped(Type::Int).arithmetic(Arithmetic::Add, offset).retyped(Type::TAG)
            }
            (Type::Optional(given), Type::Optional(inner)) if **given != Type::Nothing => {
                if value.constant() == Some(&Constant::None) {
                    return Expr::none(wanted.clone(), span);
                } else if value.constant().is_some() {
                    return self.convert(value.retyped((**given).clone()), wanted);
                }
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
        let span = list.span;
        if let Some(Constant::Items(items)) = list.constant() {
            let items =
                items.iter().map(|item| self.convert(Expr::of(item.clone(), given.clone(), span), wanted)).collect();
            return Expr::new(ExprKind::Make(items), wanted.clone().list(), span);
        }
        let mut body = Vec::new();
        let (result, read_result) = self.variable(Expr::empty_list(wanted.clone(), span), &mut body);
        let (item, read_item) = self.temporary(given.clone(), span);
        let pushed = super::aggregates::pushed(&read_result, self.convert(read_item, wanted));
        body.push(StmtKind::Each(item, Set::List(list), vec![Stmt::assign(result, pushed)]).at(span));
        read_result.after(body)
    }

    /// "an `int`".
    fn one_of(&self, ty: &Type) -> String {
        let name = self.type_name(ty);
        format!("{} `{name}`", if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
    }

    /// "`gold / 2` is a `number`".
    pub(super) fn described(&self, value: &Expr) -> String {
        let written =
            Some(self.sources.text(value.span)).filter(|text| (1..=40).contains(&text.len()) && !text.contains('\n'));
        format!("{} is {}", written.map_or("this".into(), |text| format!("`{text}`")), self.one_of(&value.ty))
    }

    fn mismatch(&mut self, value: &Expr, wanted: &Type) {
        if value.ty.is_optional() && value.ty.present().fits(wanted) {
            return self.might_be_none(value);
        }
        let message = format!("{}, but {} is needed here", self.described(value), self.one_of(wanted));
        let written = self.sources.text(value.span).to_string();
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
            (_, Type::Enum(id)) if self.program[*id].members.len() <= 10 => {
                Some(format!("its members are {}", crate::diagnostic::listing(self.member_names(*id))))
            }
            (item, Type::List(wanted)) if item.fits(wanted) => Some(format!("a list of one is `[{written}]`")),
            _ => None,
        };
        self.diagnostics.add(Code::WrongType, value.span, message).help = help;
    }

    pub(super) fn might_be_none(&mut self, value: &Expr) {
        if *value.ty.present() == Type::Nothing {
            self.diagnostics
                .add(Code::MightBeNone, value.span, "`none` cannot stand here")
                .help("only a type with a `?` can be `none`");
            return;
        }
        let written = self.sources.text(value.span);
        let help = if value.local().is_some() {
            format!("give a fallback, `{written} ?? ...`, or test `{written} != none` first")
        } else {
            format!("give a fallback, `{written} ?? ...`, or name it with `let` and test that against `none`")
        };
        let message = format!(
            "{}, so it might be `none`, but {} is needed here",
            self.described(value),
            self.one_of(value.ty.present())
        );
        self.diagnostics.add(Code::MightBeNone, value.span, message).help(help);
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
                let help = [[&ty, &value.ty], [&value.ty, &ty]].iter().any(|pair| matches!(pair, [Type::Text, other] if matches!(other.present(), Type::Enum(_) | Type::Actor))).then(|| "a member's or actor's name takes no single quotes".into());
                self.diagnostics.add(Code::WrongType, value.span, message).label(values[0].span, label).help = help;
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
