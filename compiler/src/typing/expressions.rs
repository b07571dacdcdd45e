//! Checks an expression: literals, names, lists and text. Operators, calls and places have their own files.

use tagalong_abi::limits::INT;

use super::Checker;
use crate::diagnostic::{Code, listing};
use crate::model::{Constant, EnumId, Type};
use crate::resolve::Global;
use crate::schema::Function;
use crate::source::Span;
use crate::syntax::expression::{self, Ast, AstKind};
use crate::syntax::tree::{Entry, Name};
use crate::typed::{Expr, ExprKind};

impl Checker<'_> {
    pub(super) fn parse(&mut self, entry: &Entry) -> Ast {
        expression::parse(entry, false, &self.names.packs, self.reader.diagnostics)
    }

    pub(super) fn entry_as(&mut self, entry: &Entry, wanted: &Type) -> Expr {
        if let Some(meaning) = entry.in_sheet.as_deref().filter(|_| *wanted.present() != Type::Text) {
            return self.sheet_cell(entry, meaning, wanted);
        }
        let ast = expression::parse(entry, *wanted.present() == Type::Text, &self.names.packs, self.reader.diagnostics);
        self.expr_as(&ast, wanted)
    }

    /// Checks a condition, and from here on assumes that it holds.
    pub(super) fn assumed(&mut self, entry: &Entry) -> Expr {
        let ast = self.parse(entry);
        self.holding(&ast)
    }

    pub(super) fn holding(&mut self, ast: &Ast) -> Expr {
        let condition = self.expr_as(ast, &Type::Bool);
        self.assume(ast, &condition, true);
        condition
    }

    /// Checks a condition and what depends on it, and from here on assumes that it does not hold.
    pub(super) fn alternative<T>(&mut self, entry: &Entry, check: impl FnOnce(&mut Self) -> T) -> (Expr, T) {
        let ast = self.parse(entry);
        let checked = self.scoped(|this| (this.holding(&ast), check(this)));
        self.assume(&ast, &checked.0, false);
        checked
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
                self.report(Code::BadNumber, span, format!("this is too large for an `int`, which stops at {INT}"))
                    .help("a `number` holds it");
                Expr::error(span)
            }
            AstKind::Number(number) => Expr::number(*number + 0.0, span),
            AstKind::Characters(text) => Expr::text(text, span),
            AstKind::Template(parts) => self.template(parts, span, false),
            AstKind::Styled(number, style) => {
                let number = self.expr_as(number, &Type::Number);
                Expr::new(ExprKind::Styled(number.into(), *style), Type::Text, span)
            }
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
            AstKind::Not(operand) => {
                Expr::new(ExprKind::Not(self.expr_as(operand, &Type::Bool).into()), Type::Bool, span)
            }
            AstKind::Negate(operand) => {
                let operand = self.expr(operand, hint);
                let operand = self.numeric(operand);
                let ty = operand.ty.clone();
                Expr::new(ExprKind::Negate(operand.into()), ty, span)
            }
            AstKind::Binary(operator, sides) => self.binary(*operator, sides, hint, span),
            AstKind::If(parts) => self.conditional(parts, hint, span),
        }
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Ast; 3], hint: Option<&Type>, span: Span) -> Expr {
        let test = self.expr_as(condition, &Type::Bool);
        let mut branch = |ast, truth, hint: Option<&Type>| {
            self.scoped(|this| {
                this.assume(condition, &test, truth);
                this.expr(ast, hint)
            })
        };
        let then = branch(then, true, hint);
        let otherwise =
            branch(otherwise, false, hint.or(Some(&then.ty).filter(|ty| matches!(ty.present(), Type::Enum(_)))));
        let Some((then, otherwise)) = self.unify_pair(then, otherwise) else { return Expr::error(span) };
        let ty = then.ty.clone();
        Expr::new(ExprKind::If([test, then, otherwise].into()), ty, span)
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
        let list = Expr::new(ExprKind::Items(values), item.list(), span);
        if list.constant().is_some_and(|list| list.size(crate::limits::VALUE_SIZE) > crate::limits::VALUE_SIZE) {
            return self.fail(Code::TooLarge, span, "this list is too large");
        }
        list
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
            _ => {
                let span = value.span;
                Expr::new(ExprKind::Shown(value.into()), Type::Text, span)
            }
        }
    }

    fn global_type(&self, global: Global) -> Option<Type> {
        match global {
            Global::Actor(_) => Some(Type::Actor),
            Global::Fact(state) => self.pack[state].keys.is_empty().then(|| self.pack[state].ty.clone()),
            Global::Constant(index) => Some(self.pack.constants[index].ty.clone()),
            Global::Formula(id, _) => self.pack[id].params.fields.is_empty().then(|| self.pack[id].result.clone()),
            Global::Unlocks(status) => Some(Type::Record(status).list()),
        }
    }

    /// The type of the parameter, `let` or declaration that a bare name would mean.
    pub(super) fn type_of_name(&self, name: &Name) -> Option<Type> {
        match self.binding(name) {
            Some(binding) => Some(binding.value.ty.clone()),
            None => self.global_type(self.names.globals.item(name)?),
        }
    }

    pub(super) fn name(&mut self, name: &Name, hint: Option<&Type>) -> Expr {
        if let Some(wanted @ Type::Enum(id)) = hint.map(Type::present) {
            let something_else_fits = self.type_of_name(name).is_some_and(|ty| ty.present().fits(wanted));
            if !something_else_fits && self.names.member(*id, name).is_some() {
                return self.member_expr(*id, name);
            }
        }
        if let Some(binding) = self.binding(name).cloned() {
            self.reader.outline.refer(name.span, binding.span);
            return binding.value.at(name.span);
        }
        match self.global(name) {
            Some(Global::Actor(id)) => return Expr::of(Constant::Actor(id), Type::Actor, name.span),
            Some(Global::Constant(index)) => return self.read_constant(index).at(name.span),
            Some(Global::Fact(state)) => return self.read_keyed(state, None, &[], name.span),
            Some(Global::Formula(id, keyword)) => return self.call_formula(id, keyword, name, &[], name.span),
            Some(Global::Unlocks(status)) => {
                return Expr::new(ExprKind::Unlocks, Type::Record(status).list(), name.span);
            }
            None if name.text == Function::Now.word() => {
                return Expr::new(ExprKind::Builtin(Function::Now, Vec::new()), Type::Int, name.span);
            }
            None => {}
        }
        let is_listed = |id: EnumId| {
            !matches!(id, EnumId::REFUSED_EVENT | EnumId::REFUSED_REASON)
                && (id != EnumId::TAG || self.names.member(EnumId::ABILITY, name).is_none())
        };
        let mut owners = self.names.enums_with(name, &self.pack.types);
        owners.retain(|&id| is_listed(id));
        let wants_other =
            hint.is_some_and(|hint| !matches!(hint.present(), Type::Enum(_))) && self.names.stats.get(name).is_some();
        match owners[..] {
            _ if hint == Some(&Type::Unknown) && self.names.stats.get(name).is_none() => {}
            [only] if !wants_other => return self.member_expr(only, name),
            [first, _, ..] if !wants_other => {
                let message = format!(
                    "`{}` is a member of {}",
                    name.text,
                    listing(owners.iter().map(|&id| &self.pack.types[id].named.name))
                );
                let spelt_out = format!("{}::{}", self.pack.types[first].named.name, name.text);
                self.report(Code::Whose, name.span, message)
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
            .scope
            .bindings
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
            self.report(Code::Whose, name.span, "there is no `self` here").help(help);
            return;
        }
        if self.names.effects.has(name) {
            self.report(Code::WrongType, name.span, format!("`{text}` is an effect, which does not fit here"))
                .help(format!("rules `apply` it, `clear` it, and ask `who has {text}` or `stacks(who, {text})`"));
            return;
        }
        if matches!(text, "null" | "nil") {
            self.report(Code::UnknownName, name.span, "the empty value is `none`").fix("none");
            return;
        }
        if self.names.stats.get(name).is_some() {
            let diagnostic =
                self.reader.report(Code::Whose, name.span, format!("whose `{text}`? Each actor has its own"));
            match actors.iter().find(|actor| **actor == "self").or(actors.first()) {
                Some(actor) => diagnostic.guess(format!("{actor}.{text}")),
                None => diagnostic.help(format!("name the actor, as in `who.{text}`")),
            };
            return;
        }
        let is_value = |part: &str| {
            self.type_of_name(&name.with_text(part)).is_some() || part == "now" || part.parse::<u64>().is_ok()
        };
        if let Some(spaced) = subtraction(text, is_value, is_value) {
            return self.needs_spaces(name, spaced);
        }

        let mut candidates: Vec<String> =
            self.scope.bindings.iter().map(|binding| binding.name.clone()).filter(|name| !name.is_empty()).collect();
        match hint.map(Type::present) {
            Some(Type::Enum(id)) => {
                candidates.retain(|other| {
                    self.type_of_name(&name.with_text(other)).is_some_and(|ty| ty.present().fits(&Type::Enum(*id)))
                });
                candidates.extend(self.member_names(*id));
                candidates.extend(self.names.effects.names(|_| *id == EnumId::TAG));
                self.reader.unknown(&self.pack.types[*id].named.name.clone(), name, candidates);
            }
            _ => {
                let [yes, no] = if self.is_quoted(name.span) { ["true", "false"] } else { ["#true", "#false"] };
                candidates.extend(
                    self.names.globals.names(|_| true).into_iter().chain(["now", yes, no, "none"].map(String::from)),
                );
                if let Some(diagnostic) = self.reader.unknown("name", name, candidates) {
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

    fn is_quoted(&self, span: Span) -> bool {
        let source = &self.reader.sources[span.file];
        let line_start = source.line_start(source.line(span.start)).unwrap_or_default();
        source.text[line_start..span.start].matches('"').count() % 2 == 1
    }

    pub(super) fn needs_spaces(&mut self, name: &Name, spaced: String) {
        let is_quoted = self.is_quoted(name.span);
        let diagnostic = self.report(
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
}

/// `a - b`, if a name is really two values with a tight minus between them.
pub fn subtraction(name: &str, is_left: impl Fn(&str) -> bool, is_right: impl Fn(&str) -> bool) -> Option<String> {
    let mut splits = name.match_indices('-').map(|(at, _)| (&name[..at], &name[at + 1..]));
    splits.find(|(left, right)| is_left(left) && is_right(right)).map(|(left, right)| format!("{left} - {right}"))
}
