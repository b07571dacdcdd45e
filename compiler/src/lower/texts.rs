//! Values as text: display texts, messages that can be translated, and the queries that go with them.

use std::collections::BTreeMap;

use tagalong_abi::layout::pair;
use tagalong_abi::message::{CHOOSING, argument_name, kind};

use super::Lowerer;
use super::frame::Luck;
use crate::ir::{Builtin, Expr, ExprKind, FunctionId, Stmt};
use crate::model::{Comparison, EnumId, Field, Named, Type};
use crate::source::Span;
use crate::typed::{self, Displayed, Placeholder, Signature};

fn one_param(name: &str, ty: Type) -> Signature {
    Signature { fields: vec![Field::built_in(name, ty)], variables: Vec::new() }
}

impl Lowerer<'_> {
    pub(super) fn declare_texts(&mut self) {
        let span = Span::default();
        for (&of, texts) in &self.pack.displays {
            let name = format!("display.{}", self.pack.kind_displayed(of).name);
            let params = match of {
                Displayed::Actors => one_param("of", Type::Actor),
                Displayed::Members(id) => one_param("of", Type::Enum(id)),
                Displayed::Effects => one_param("name", Type::Text),
            };
            let run = self.reserve(format!("`{name}`"), span, &Type::Text);
            self.define(run, &params, Luck::None, |this| this.display(of, texts));
            self.add_query(&name, "What players see in place of its name.", &params, run);
            self.displays.insert(of, run);
        }
        if self.program.catalogue.is_some() {
            let params = one_param("tag", Type::Text);
            let choose = self.pure_function(format!("`{CHOOSING}`"), span, &params, |this| {
                this.param(0).apply(Builtin::ChooseLanguage, Type::Text)
            });
            self.add_query(
                CHOOSING,
                "Picks the language of all later text, and gives the tag that it found.",
                &params,
                choose,
            );
            let translate = Expr::builtin(Builtin::Translate, Vec::new(), Type::Int, span);
            self.program.translate = Some(self.pure_function(
                "the translation of a result".into(),
                span,
                &Signature::default(),
                |_| translate,
            ));
        }
    }

    fn display(&mut self, of: Displayed, texts: &BTreeMap<usize, typed::Expr>) -> Vec<Stmt> {
        let (value, span) = (self.param(0), Span::default());
        if of == Displayed::Effects {
            let case = |(&effect, text): (&usize, &typed::Expr)| {
                let is_named =
                    value.clone().compare(Comparison::Equal, Expr::text(&self.pack.effects[effect].named.name, span));
                Stmt::when(is_named, vec![Stmt::give(self.expr(text))])
            };
            return texts.iter().map(case).chain([Stmt::give(value.clone())]).collect();
        }
        let declared = self.axis_length(&value.ty) - usize::from(of == Displayed::Actors);
        let text = |position: usize| match texts.get(&position) {
            Some(text) => self.expr(text),
            None => Expr::text(&self.pack.displayed(of, position).name, span),
        };
        let mut arms: Vec<Expr> = (0..declared).map(text).collect();
        arms.extend((of == Displayed::Actors).then(|| value.clone().apply(Builtin::Show, Type::Text)));
        vec![Stmt::give(Expr::new(ExprKind::Select(self.axis_position(value).into(), arms), Type::Text, span))]
    }

    fn display_of(&self, ty: &Type) -> Option<FunctionId> {
        let of = match *ty {
            Type::Actor => Displayed::Actors,
            Type::ABILITY => Displayed::Members(EnumId::TAG),
            Type::Enum(id) => Displayed::Members(id),
            _ => return None,
        };
        self.displays.get(&of).copied()
    }

    /// A number, flag, member, actor or text, as it appears in a text at `span`.
    pub(super) fn show(&mut self, value: Expr, span: Span) -> Expr {
        match self.display_of(&value.ty).filter(|_| !self.pack.is_verbatim(span)) {
            Some(display) if value.ty == Type::ABILITY => {
                let tag = self.convert(value, &Type::TAG);
                self.call(display, vec![tag], span)
            }
            Some(display) => self.call(display, vec![value], span),
            None if value.ty.is_numeric() => self.numeral(value.apply(Builtin::Show, Type::Text), span),
            None => value.apply(Builtin::Show, Type::Text),
        }
    }

    pub(super) fn numeral(&self, printed: Expr, span: Span) -> Expr {
        let is_translated = self.program.catalogue.is_some() && !self.pack.is_verbatim(span);
        if is_translated { printed.apply(Builtin::Numeral, Type::Text) } else { printed }
    }

    /// The display text of the ability, unlock or effect that a modifier comes from, or else its name.
    pub(super) fn show_source(&mut self, modifier: &typed::Modifier) -> Expr {
        let (pack, is_named) = (self.pack, |named: &Named| named.name == modifier.source);
        let (of, position) = match (modifier.effect, &modifier.holder) {
            (Some(effect), _) => (Displayed::Effects, Some(effect.0)),
            (None, Some(_)) => (Displayed::Members(EnumId::TAG), pack.types.tags().iter().position(is_named)),
            (None, None) => {
                (Displayed::Members(EnumId::UNLOCK), pack.types[EnumId::UNLOCK].members.iter().position(is_named))
            }
        };
        let text = position.and_then(|position| pack.displays.get(&of)?.get(&position));
        text.map_or(Expr::text(&modifier.source, modifier.span), |text| self.expr(text))
    }

    pub(super) fn joined(&mut self, parts: &[typed::Expr], span: Span) -> Expr {
        let texts = Expr::new(ExprKind::Make(self.exprs(parts)), Type::Text.list(), span);
        Expr::builtin(Builtin::Join, vec![texts, Expr::text("", span)], Type::Text, span)
    }

    pub(super) fn message(&mut self, message: usize, parts: &[typed::Expr], span: Span) -> Expr {
        let listed = self
            .program
            .catalogue
            .as_ref()
            .and_then(|all| all.positions[message].map(|position| (position, &all.entries[position])));
        let Some((position, entry)) = listed.filter(|(_, entry)| !entry.is_only_joined) else {
            return self.joined(parts, span);
        };
        let (is_behind_wall, mut arguments) = (entry.is_behind_wall, Vec::new());
        for placeholder in
            self.pack.messages[message].placeholders.iter().filter(|offered| !offered.is_withheld(is_behind_wall))
        {
            self.add_argument(placeholder, &mut arguments);
        }
        let arguments = Expr::new(ExprKind::Make(arguments), Type::Int.list(), span);
        Expr::builtin(Builtin::Message, vec![Expr::int(position as i64, span), arguments], Type::Text, span)
    }

    fn add_argument(&mut self, Placeholder { name, value, root, .. }: &Placeholder, arguments: &mut Vec<Expr>) {
        let (span, present) = (value.span, value.ty.present());
        let root = match root.map(|root| self.frame.variables.get(&root).cloned()) {
            Some(None) => return,
            root => root.flatten().filter(|root| root.ty.is_optional()),
        };
        let kinds: &[u8] = match present {
            Type::Int | Type::Number => &[kind::NUMBER],
            _ if self.display_of(present).is_some() && value.is_path() => &[kind::TEXT, kind::NAME],
            _ => &[kind::TEXT],
        };
        for &kind in kinds {
            // Only what is offered besides the holes can be `none`, and that can be read twice.
            let read = self.expr(value);
            let is_there = root
                .iter()
                .chain([&read])
                .filter(|maybe| maybe.ty.is_optional())
                .map(|maybe| maybe.clone().not_none())
                .collect();
            let given = read.retyped(present.clone());
            let given = match kind {
                kind::NUMBER => self.convert(given, &Type::Number),
                kind::NAME => given.apply(Builtin::Show, Type::Text),
                _ if *present == Type::Text => given,
                _ => self.show(given, span),
            };
            let none = Expr::none(Type::Int, span).retyped(Type::Int);
            let is_there = Expr::all(is_there, span);
            let word = if is_there.constant().is_some_and(|is| is.is_true()) {
                given.retyped(Type::Int)
            } else {
                is_there.choose(given.retyped(Type::Int), none)
            };
            arguments.extend([Expr::int(pair(argument_name(name), kind.into()), span), word]);
        }
    }
}
