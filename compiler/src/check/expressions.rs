//! Checks an expression: literals, names, stats and text. Operators and calls have their own files.

use tagalong_abi::limits::INT;

use super::Checker;
use super::names::Global;
use crate::diagnostic::{Code, counted, listing};
use crate::ir::{Builtin, Constant, EnumId, Expr, ExprKind, Place, SlotId, Type};
use crate::source::Span;
use crate::syntax::expression::{self, Ast, AstKind};
use crate::syntax::tree::{Entry, Name};

impl Checker<'_> {
    pub(super) fn parse(&mut self, entry: &Entry) -> Ast {
        expression::parse(entry, false, self.diagnostics)
    }

    pub(super) fn entry_as(&mut self, entry: &Entry, wanted: &Type) -> Expr {
        if let Some(reading) = entry.in_sheet.as_deref().filter(|_| *wanted.present() != Type::Text) {
            return self.sheet_cell(entry, reading, wanted);
        }
        let ast = expression::parse(entry, *wanted.present() == Type::Text, self.diagnostics);
        self.expr_as(&ast, wanted)
    }

    /// Checks a condition, and from here on assumes that it holds.
    pub(super) fn assumed(&mut self, entry: &Entry) -> Expr {
        let ast = self.parse(entry);
        let condition = self.expr_as(&ast, &Type::Bool);
        self.assume(&ast, true);
        condition
    }

    pub(super) fn expr_as(&mut self, ast: &Ast, wanted: &Type) -> Expr {
        let value = match ast.kind {
            // `1e6` is how people write a large int.
            AstKind::Number(number)
                if *wanted.present() == Type::Int && number.fract() == 0.0 && number.abs() <= INT as f64 =>
            {
                Expr::int(number as i64, ast.span)
            }
            _ => self.expr(ast, Some(wanted)),
        };
        self.coerce(value, wanted)
    }

    /// `hint` helps to find enum members. The result may be of another type.
    pub(super) fn expr(&mut self, ast: &Ast, hint: Option<&Type>) -> Expr {
        let span = ast.span;
        match &ast.kind {
            AstKind::Error => Expr::error(span),
            AstKind::None => Expr::none(Type::Nothing, span),
            AstKind::Bool(flag) => Expr::bool(*flag, span),
            AstKind::Int(int) if int.unsigned_abs() <= INT as u128 => Expr::int(*int as i64, span),
            AstKind::Int(int) if hint.is_none_or(|hint| *hint.present() != Type::Int) => {
                Expr::number(*int as f64, span)
            }
            AstKind::Int(_) => {
                self.diagnostics
                    .add(Code::BadNumber, span, format!("this is too large for an `int`, which stops at {INT}"))
                    .help("a `number` holds it");
                Expr::error(span)
            }
            AstKind::Number(number) => Expr::number(*number + 0.0, span),
            AstKind::Characters(text) => Expr::text(text, span),
            AstKind::Template(parts) => self.template(parts, span),
            AstKind::Name(name) => self.name(name, hint),
            AstKind::Member(of, member) => match self.written_type(of) {
                Type::Enum(id) => self.member_expr(id, member).at(span),
                Type::Unknown => Expr::error(span),
                _ => self.fail(Code::WrongType, of.span, format!("`{}` is not an enum", of.text)),
            },
            AstKind::Field(base, name) => self.field(base, name, &[], span),
            AstKind::Index(base, keys) => self.indexed(base, keys, span),
            AstKind::Maybe(inner) => self.expr(inner, hint),
            AstKind::Call(call) => self.call(call, hint, span),
            AstKind::List(items) => self.list(items.iter(), hint, span),
            AstKind::Group(items) if items.len() == 1 => self.expr(&items[0], hint).at(span),
            AstKind::Group(_) => {
                self.fail(Code::BadExpression, span, "`(a, b)` goes only after `in`; a list is `[a, b]`")
            }
            AstKind::Not(operand) => self.expr_as(operand, &Type::Bool).negated().at(span),
            AstKind::Negate(operand) => {
                let operand = self.expr(operand, hint);
                let operand = self.numeric(operand);
                let ty = operand.ty.clone();
                operand.apply(Builtin::Negate, ty).at(span)
            }
            AstKind::Binary(operator, sides) => self.binary(*operator, sides, hint, span),
            AstKind::If(parts) => self.conditional(parts, hint, span),
        }
    }

    pub(super) fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> Expr {
        self.diagnostics.add(code, span, message);
        Expr::error(span)
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Ast; 3], hint: Option<&Type>, span: Span) -> Expr {
        let test = self.expr_as(condition, &Type::Bool);
        let mut branch = |ast, truth, hint: Option<&Type>| {
            self.scoped(|this| {
                this.assume(condition, truth);
                this.expr(ast, hint)
            })
        };
        let then = branch(then, true, hint);
        let otherwise =
            branch(otherwise, false, hint.or(Some(&then.ty).filter(|ty| matches!(ty.present(), Type::Enum(_)))));
        self.unify_pair(then, otherwise)
            .map_or(Expr::error(span), |(then, otherwise)| test.choose(then, otherwise).at(span))
    }

    pub(super) fn list<'t>(&mut self, items: impl Iterator<Item = &'t Ast>, hint: Option<&Type>, span: Span) -> Expr {
        let mut hint = hint.and_then(|hint| hint.present().item()).cloned();
        let mut values = Vec::new();
        for item in items {
            let value = self.expr(item, hint.as_ref());
            hint = hint.or(Some(value.ty.clone()).filter(|ty| matches!(ty, Type::Enum(id) if *id != EnumId::ABILITY)));
            values.push(value);
        }
        let (values, item) = self.unify(values);
        let depth = std::iter::successors(Some(&item), |ty| ty.present().item()).count();
        if depth > crate::limits::TYPE_DEPTH {
            return self.fail(Code::TooLarge, span, "these lists are nested too deeply");
        }
        let list = Expr::new(ExprKind::Make(values), item.list(), span);
        if list.constant().is_some_and(|list| list.size(crate::limits::VALUE_SIZE) > crate::limits::VALUE_SIZE) {
            return self.fail(Code::TooLarge, span, "this list is too large");
        }
        list
    }

    pub(super) fn template(&mut self, parts: &[Ast], span: Span) -> Expr {
        let mut texts = Vec::new();
        for part in parts {
            let value = self.expr(part, None);
            texts.push(self.shown(value));
        }
        if texts.len() == 1 {
            return texts.remove(0).at(span).retyped(Type::Text);
        }
        let texts = Expr::new(ExprKind::Make(texts), Type::Text.list(), span);
        Expr::builtin(Builtin::Join, vec![texts, Expr::text("", span)], Type::Text, span)
    }

    pub(super) fn shown(&mut self, value: Expr) -> Expr {
        match value.ty {
            Type::Text | Type::Unknown => value,
            Type::Optional(_) => {
                self.might_be_none(&value);
                Expr::error(value.span)
            }
            Type::List(_) => {
                self.fail(Code::WrongType, value.span, "a list is not text; use `join(x for x in ... with ', ')`")
            }
            Type::Record(_) => self.fail(Code::WrongType, value.span, "a record is not text; name one of its fields"),
            _ => value.apply(Builtin::Show, Type::Text),
        }
    }

    fn global_type(&self, global: Global) -> Option<&Type> {
        match global {
            Global::Actor(_) => Some(&Type::Actor),
            Global::Fact(slot) => Some(&self.program[slot].ty).filter(|_| self.program[slot].keys.is_empty()),
            Global::Constant(index) => Some(self.constants[index].ty()),
            Global::Callable(index) => Some(&self.program[self.callables[index].function].result)
                .filter(|_| self.callables[index].params.is_empty()),
        }
    }

    /// The type of the parameter, `let` or declaration that a bare name would mean.
    pub(super) fn type_of_name(&self, name: &str) -> Option<&Type> {
        self.binding(name).map(|binding| &binding.value.ty).or_else(|| self.global_type(self.globals.item(name)?))
    }

    fn name(&mut self, name: &Name, hint: Option<&Type>) -> Expr {
        if let Some(wanted @ Type::Enum(id)) = hint.map(Type::present) {
            let something_else_fits = self.type_of_name(&name.text).is_some_and(|ty| ty.present().fits(wanted));
            if !something_else_fits && self.member_index(*id, &name.text).is_some() {
                return self.member_expr(*id, name);
            }
        }
        if let Some(binding) = self.binding(&name.text).cloned() {
            self.outline.refer(name.span, binding.span);
            return binding.value.at(name.span);
        }
        match self.global(name) {
            Some(Global::Actor(id)) => return Expr::of(Constant::Actor(id), Type::Actor, name.span),
            Some(Global::Constant(index)) => return self.constant(index).at(name.span),
            Some(Global::Fact(slot)) => return self.read_keyed(slot, None, &[], name.span),
            Some(Global::Callable(index)) => return self.call_declared(index, name, &[], name.span),
            None if name.text == "now" => return Expr::builtin(Builtin::Now, Vec::new(), Type::Int, name.span),
            None => {}
        }
        let is_listed = |id: EnumId| {
            !matches!(id, EnumId::REFUSED_EVENT | EnumId::REFUSED_REASON)
                && (id != EnumId::TAG || self.member_index(EnumId::ABILITY, &name.text).is_none())
        };
        let owners: Vec<EnumId> =
            self.members.get(&name.text).into_iter().flatten().map(|&(id, _)| id).filter(|&id| is_listed(id)).collect();
        let wants_other =
            hint.is_some_and(|hint| !matches!(hint.present(), Type::Enum(_))) && self.stats.get(&name.text).is_some();
        match owners[..] {
            _ if hint == Some(&Type::Unknown) && self.stats.get(&name.text).is_none() => {}
            [only] if !wants_other => return self.member_expr(only, name),
            [first, _, ..] if !wants_other => {
                let message = format!(
                    "`{}` is a member of {}",
                    name.text,
                    listing(owners.iter().map(|&id| &self.program[id].named.name))
                );
                let spelt_out = format!("{}::{}", self.program[first].named.name, name.text);
                self.diagnostics
                    .add(Code::Whose, name.span, message)
                    .help(format!("say which, as in `{spelt_out}`"))
                    .guess(spelt_out);
            }
            _ => self.unknown_name(name, hint),
        }
        Expr::error(name.span)
    }

    fn unknown_name(&mut self, name: &Name, hint: Option<&Type>) {
        let text = name.text.as_str();
        let actors: Vec<&str> = self
            .frame
            .scope
            .iter()
            .rev()
            .filter(|binding| binding.value.ty == Type::Actor)
            .map(|binding| binding.name.as_str())
            .collect();
        if text == "self" {
            let help = match actors.first() {
                Some(actor) => format!("name the actor, as in `{actor}`"),
                None => {
                    "`self` is the actor of an `action`, a `decision`, a reaction, or a `threshold` with `for=`".into()
                }
            };
            self.diagnostics.add(Code::Whose, name.span, "there is no `self` here").help(help);
            return;
        }
        if matches!(text, "null" | "nil") {
            self.diagnostics.add(Code::UnknownName, name.span, "the empty value is `none`").fix("none");
            return;
        }
        if self.stats.get(text).is_some() {
            let diagnostic =
                self.diagnostics.add(Code::Whose, name.span, format!("whose `{text}`? Each actor has its own"));
            match actors.iter().find(|actor| **actor == "self").or(actors.first()) {
                Some(actor) => diagnostic.guess(format!("{actor}.{text}")),
                None => diagnostic.help(format!("name the actor, as in `who.{text}`")),
            };
            return;
        }
        let is_value = |part: &str| self.type_of_name(part).is_some() || part == "now" || part.parse::<u64>().is_ok();
        if let Some(spaced) = subtraction(text, is_value, is_value) {
            return self.needs_spaces(name, spaced);
        }

        let mut candidates: Vec<String> =
            self.frame.scope.iter().map(|binding| binding.name.clone()).filter(|name| !name.is_empty()).collect();
        match hint.map(Type::present) {
            Some(Type::Enum(id)) => {
                candidates.retain(|name| self.type_of_name(name).is_some_and(|ty| ty.present().fits(&Type::Enum(*id))));
                candidates.extend(self.member_names(*id));
                self.unknown(&self.program[*id].named.name.clone(), name, candidates);
            }
            _ => {
                candidates.extend(
                    self.globals.names(|_| true).into_iter().chain(["now", "true", "false", "none"].map(String::from)),
                );
                if let Some(diagnostic) = self.unknown("name", name, candidates) {
                    diagnostic.message = format!("nothing here is called `{text}`");
                    if hint.map(Type::present) == Some(&Type::Text) {
                        let or_a_name = diagnostic
                            .fix
                            .take()
                            .map_or(String::new(), |fix| format!("; or did you mean `{}`?", fix.replacement));
                        diagnostic
                            .help(format!("text in an expression takes single quotes: `\"'{text}'\"`{or_a_name}"));
                    } else if diagnostic.fix.is_none() {
                        diagnostic.help = None;
                    }
                }
            }
        }
    }

    fn needs_spaces(&mut self, name: &Name, spaced: String) {
        let is_quoted = self.sources[name.span.file].text[..name.span.start]
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.matches('"').count() % 2 == 1);
        let diagnostic = self.diagnostics.add(
            Code::BadExpression,
            name.span,
            format!("`{}` reads as one name: subtraction takes spaces", name.text),
        );
        if is_quoted {
            diagnostic.guess(spaced)
        } else {
            diagnostic.help(format!("write `{spaced}`, and put the expression in quotes"))
        };
    }

    /// After `?.`, a `none` gives `none`.
    fn field(&mut self, base: &Ast, name: &Name, keys: &[Ast], span: Span) -> Expr {
        let owner = self.expr(base, None);
        if !(matches!(base.kind, AstKind::Maybe(_)) && owner.ty.is_optional()) {
            return self.field_of(owner, name, keys, span);
        }
        let mut before = Vec::new();
        let held = self.hold(owner, &mut before);
        let value = self.field_of(held.clone().retyped(held.ty.present().clone()), name, keys, span);
        let ty = value.ty.clone().optional();
        if ty == Type::Unknown {
            value
        } else {
            held.not_none().choose(value.retyped(ty.clone()), Expr::none(ty, span)).after(before).at(span)
        }
    }

    fn field_of(&mut self, base: Expr, name: &Name, keys: &[Ast], span: Span) -> Expr {
        match base.ty.clone() {
            Type::Unknown => Expr::error(span),
            Type::Actor => {
                let is_value = |part: &str| self.type_of_name(part).is_some() || part.parse::<u64>().is_ok();
                if let Some(spaced) = subtraction(&name.text, |part| self.stats.get(part).is_some(), is_value)
                    .filter(|_| self.stats.get(&name.text).is_none())
                {
                    self.needs_spaces(name, spaced);
                    return Expr::error(span);
                }
                self.stat(name).map_or(Expr::error(span), |slot| self.read_keyed(slot, Some(base), keys, span))
            }
            Type::Record(_) if !keys.is_empty() => {
                self.fail(Code::WrongType, span, "only a keyed stat or a table takes `[...]`")
            }
            Type::Record(id) => {
                let fields = self.program[id].fields.clone();
                let index = self.field_index(&fields, name, "field");
                index.map_or(Expr::error(span), |index| {
                    Expr::new(ExprKind::Field(base.into(), index), fields[index].ty.clone(), span)
                })
            }
            Type::Optional(inner) if matches!(*inner, Type::Actor | Type::Record(_)) => {
                let help = format!(
                    "write `?.{}` to get `none` then, give a fallback with `??`, or test a `let` against `none`",
                    name.text
                );
                let message =
                    format!("`{}` might be `none`, which has no `.{}`", self.sources.text(base.span), name.text);
                self.diagnostics.add(Code::MightBeNone, base.span, message).help(help);
                Expr::error(span)
            }
            Type::TAG | Type::ABILITY => {
                let set = self.sources.text(base.span);
                let help =
                    format!("go through its actors, as in `count({set})` or `sum(a.{} for a in {set})`", name.text);
                self.diagnostics
                    .add(Code::WrongType, span, format!("`{set}` is a tag: many actors, not one"))
                    .help(help);
                Expr::error(span)
            }
            _ => self.fail(
                Code::WrongType,
                base.span,
                format!("{}, which has no `.{}`", self.described(&base), name.text),
            ),
        }
    }

    fn indexed(&mut self, base: &Ast, keys: &[Ast], span: Span) -> Expr {
        let declared = base.as_name().and_then(|name| Some((name, self.global(name)?)));
        match (&base.kind, declared) {
            (AstKind::Field(owner, name), _) => self.field(owner, name, keys, span),
            (_, Some((_, Global::Fact(slot)))) => self.read_keyed(slot, None, keys, span),
            (_, Some((name, Global::Callable(index)))) if self.callables[index].keyword == "table" => {
                self.look_up(index, name, keys, span)
            }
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

    pub(super) fn keys(&mut self, slot: SlotId, given: &[Ast], span: Span) -> Option<Vec<Expr>> {
        let (named, types) = (self.program[slot].named.clone(), self.program[slot].keys.clone());
        if given.len() != types.len() {
            let message =
                format!("`{}` takes {}, but has {} here", named.name, counted(types.len(), "key"), given.len());
            let example: Vec<String> = types.iter().map(|ty| self.type_name(ty).to_uppercase()).collect();
            let help = if types.is_empty() {
                "drop the `[...]`".into()
            } else {
                format!("write `{}[{}]`", named.name, example.join(", "))
            };
            self.diagnostics
                .add(if given.len() < types.len() { Code::Missing } else { Code::Unexpected }, span, message)
                .label(named.span, "declared here")
                .help(help);
            return None;
        }
        let keys: Vec<Expr> = given.iter().zip(&types).map(|(key, ty)| self.expr_as(key, ty)).collect();
        keys.iter().all(|key| key.ty != Type::Unknown).then_some(keys)
    }

    pub(super) fn read_keyed(&mut self, slot: SlotId, owner: Option<Expr>, keys: &[Ast], span: Span) -> Expr {
        self.keys(slot, keys, span).map_or(Expr::error(span), |keys| self.read(Place { slot, owner, keys }, span))
    }

    pub(super) fn read(&self, place: Place, span: Span) -> Expr {
        let ty = self.program[place.slot].ty.clone();
        Expr::new(ExprKind::Read(place.into()), ty, span)
    }

    /// Checks that an expression names a stat or fact, and so can be written to.
    pub(super) fn place(&mut self, value: Expr) -> Option<(Place, Type)> {
        let why = match value.kind {
            _ if value.ty == Type::Unknown => return None,
            ExprKind::Read(place) if self.program[place.slot].purpose != crate::ir::Purpose::Unlocks => {
                return Some((*place, value.ty));
            }
            ExprKind::Field(..) => "a record changes whole: set it to a new one",
            _ if value.local().is_some() => "a parameter or `let` never changes; keep what changes in a stat or fact",
            _ => "name a stat, such as `who.stat`, or a fact",
        };
        self.diagnostics.add(Code::WrongType, value.span, "only a stat or a fact can be changed").help(why);
        None
    }
}

/// `a - b`, if a name is really two values with a tight minus between them.
fn subtraction(name: &str, is_left: impl Fn(&str) -> bool, is_right: impl Fn(&str) -> bool) -> Option<String> {
    let mut splits = name.match_indices('-').map(|(at, _)| (&name[..at], &name[at + 1..]));
    splits.find(|(left, right)| is_left(left) && is_right(right)).map(|(left, right)| format!("{left} - {right}"))
}
