//! Stats, facts and fields, as expressions read them and statements write them.

use super::Checker;
use super::expressions::subtraction;
use crate::diagnostic::{Code, counted};
use crate::model::Type;
use crate::resolve::{Global, StateId};
use crate::schema::{Function, Keyword};
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind};
use crate::syntax::tree::{Entry, Name};
use crate::typed::{Expr, ExprKind, Place};

impl Checker<'_> {
    /// After `?.`, a `none` gives `none`.
    pub(super) fn field(&mut self, base: &Ast, name: &Name, keys: &[Ast], span: Span) -> Expr {
        let owner = self.expr(base, None);
        if !(matches!(base.kind, AstKind::Maybe(_)) && owner.ty.is_optional()) {
            return self.field_of(owner, name, keys, span);
        }
        let present = self.variable(owner.ty.present().clone());
        let rest = self.field_of(present.read(owner.span), name, keys, span);
        if rest.is_error() {
            return rest;
        }
        let ty = rest.ty.clone().optional();
        Expr::new(ExprKind::Maybe([owner, rest].into(), present), ty, span)
    }

    fn field_of(&mut self, base: Expr, name: &Name, keys: &[Ast], span: Span) -> Expr {
        match base.ty.clone() {
            Type::Unknown => Expr::error(span),
            Type::Actor => {
                let is_value =
                    |part: &str| self.type_of_name(&name.with_text(part)).is_some() || part.parse::<u64>().is_ok();
                if let Some(spaced) =
                    subtraction(&name.text, |part| self.names.stats.get(&name.with_text(part)).is_some(), is_value)
                        .filter(|_| self.names.stats.get(name).is_none())
                {
                    self.needs_spaces(name, spaced);
                    return Expr::error(span);
                }
                self.stat(name).map_or(Expr::error(span), |state| self.read_keyed(state, Some(base), keys, span))
            }
            Type::Record(_) if !keys.is_empty() => {
                self.fail(Code::WrongType, span, "only a keyed stat or a table takes `[...]`")
            }
            Type::Record(id) => {
                let fields = self.pack.types[id].fields.clone();
                let index = self.field_index(&fields, name);
                index.map_or(Expr::error(span), |index| {
                    self.as_vouched(Expr::new(ExprKind::Field(base.into(), index), fields[index].ty.clone(), span))
                })
            }
            Type::Optional(inner) if matches!(*inner, Type::Actor | Type::Record(_)) => {
                let help = format!(
                    "write `?.{}` to get `none` then, give a fallback with `??`, or test it against `none` first",
                    name.text
                );
                let message =
                    format!("`{}` might be `none`, which has no `.{}`", self.reader.sources.text(base.span), name.text);
                self.report(Code::MightBeNone, base.span, message).help(help);
                Expr::error(span)
            }
            Type::TAG | Type::ABILITY => {
                let set = self.reader.sources.text(base.span).to_string();
                let help = if self.scope.target == Some(span) {
                    format!("change each of them: `each a in={set} {{ ... a.{} ... }}`", name.text)
                } else {
                    format!("go through its actors, as in `count({set})` or `sum(a.{} for a in {set})`", name.text)
                };
                self.report(Code::WrongType, span, format!("`{set}` is a tag: many actors, not one")).help(help);
                Expr::error(span)
            }
            _ => self.fail(
                Code::WrongType,
                base.span,
                format!("{}, which has no `.{}`", self.described(&base), name.text),
            ),
        }
    }

    pub(super) fn indexed(&mut self, base: &Ast, keys: &[Ast], span: Span) -> Expr {
        let declared = base.as_name().and_then(|name| Some((name, self.global(name)?)));
        match (&base.kind, declared) {
            (AstKind::Field(owner, name), _) => self.field(owner, name, keys, span),
            (_, Some((_, Global::Fact(state)))) => self.read_keyed(state, None, keys, span),
            (_, Some((name, Global::Formula(id, Keyword::Table)))) => self.look_up(id, name, keys, span),
            (AstKind::Index(..), _) => {
                self.fail(Code::BadExpression, span, "several keys go in one pair of brackets: `[a, b]`")
            }
            _ => match self.expr(base, None).ty {
                Type::Unknown => Expr::error(span),
                Type::List(_) => {
                    self.fail(Code::WrongType, span, "a list has no keys; `best(...)` gives its first item")
                }
                _ => self.fail(Code::WrongType, span, "only a keyed stat or a table takes `[...]`"),
            },
        }
    }

    pub(super) fn keys(&mut self, state: StateId, given: &[Ast], span: Span) -> Option<Vec<Expr>> {
        let (named, types) = (self.pack[state].named.clone(), self.pack[state].keys.clone());
        if given.len() != types.len() {
            let message =
                format!("`{}` takes {}, but has {} here", named.name, counted(types.len(), "key"), given.len());
            let example: Vec<String> = types.iter().map(|ty| self.type_name(ty).to_uppercase()).collect();
            let help = if types.is_empty() {
                "drop the `[...]`".into()
            } else {
                format!("write `{}[{}]`", named.name, example.join(", "))
            };
            self.report(if given.len() < types.len() { Code::Missing } else { Code::Unexpected }, span, message)
                .label(named.span, "declared here")
                .help(help);
            return None;
        }
        let keys: Vec<Expr> = given.iter().zip(&types).map(|(key, ty)| self.expr_as(key, ty)).collect();
        keys.iter().all(|key| key.ty != Type::Unknown).then_some(keys)
    }

    pub(super) fn read_keyed(&mut self, state: StateId, owner: Option<Expr>, keys: &[Ast], span: Span) -> Expr {
        let Some(keys) = self.keys(state, keys, span) else { return Expr::error(span) };
        self.as_vouched(Expr::new(
            ExprKind::Read(Place { state, owner, keys }.into()),
            self.pack[state].ty.clone(),
            span,
        ))
    }

    pub(super) fn target_expr(&mut self, entry: &Entry) -> Expr {
        let ast = self.parse(entry);
        self.scope.target = Some(ast.bare().span);
        let value = self.expr(&ast, None);
        self.scope.target = None;
        value
    }

    /// The stat or fact that a statement writes to, its type, and where it is written.
    pub(super) fn target(&mut self, entry: &Entry) -> Option<(Place, Type, Span)> {
        let value = self.target_expr(entry);
        let (ty, span) = (value.ty.clone(), value.span);
        Some((self.place_of(value)?, ty, span))
    }

    pub(super) fn place_of(&mut self, value: Expr) -> Option<Place> {
        let why = match value.kind {
            _ if value.is_error() => return None,
            ExprKind::Read(place) => return Some(*place),
            ExprKind::Builtin(Function::Happened, keys) if let Type::Enum(rows) = keys[0].ty => {
                return Some(Place { state: self.pack.happened[&rows], owner: None, keys });
            }
            ExprKind::Field(..) => {
                "only a rule's `set` or `add` changes one field, of a record that a stat or fact holds"
            }
            _ if value.variable().is_some() => {
                "a parameter or `let` never changes; keep what changes in a stat or fact"
            }
            _ => "name a stat, such as `who.stat`, or a fact",
        };
        self.report(Code::WrongType, value.span, "only a stat or a fact can be changed").help(why);
        None
    }

    /// If there is no such place, the value is still checked for mistakes of its own.
    pub(super) fn target_for(&mut self, entry: &Entry, value: &Entry) -> Option<(Place, Type)> {
        let target = self.target(entry);
        if target.is_none() {
            self.entry_as(value, &Type::Unknown);
        }
        target.map(|(place, ty, _)| (place, ty))
    }

    /// Gives the list, and the type of its items.
    pub(super) fn target_list(&mut self, entry: &Entry) -> Option<(Place, Type)> {
        let (place, ty, span) = self.target(entry)?;
        if ty.item().is_none() {
            self.report(Code::WrongType, span, format!("this is `{}`, not a list", self.type_name(&ty)));
        }
        Some((place, ty.item()?.clone()))
    }

    pub(super) fn can_be_added_to(&mut self, ty: &Type, entry: &Entry) -> bool {
        if !ty.is_numeric() {
            let help = if ty.item().is_some() { "`append` adds to a list" } else { "`set` gives it a new value" };
            self.report(
                Code::WrongType,
                entry.span,
                format!("this is `{}`, which cannot be added to", self.type_name(ty)),
            )
            .help(help);
        }
        ty.is_numeric()
    }
}
