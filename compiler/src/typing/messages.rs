//! Text with holes, and what a translation of it may use.

use super::Checker;
use super::scope::{IN_A_TABLE, Rolls};
use crate::model::{Constant, Named, Type};
use crate::packs::bare;
use crate::resolve::{Declaration, StateId};
use crate::schema::Keyword;
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind};
use crate::syntax::tree::{Entry, Node};
use crate::typed::{Expr, ExprKind, Message, Part, Piece, Place, Placeholder, State, joined};

/// ICU allows no hyphen or colon in a name.
fn placeholder_name(name: &str) -> String {
    bare(name).replace('-', "_")
}

/// `who_name` for `who.name`.
fn path_name(ast: &Ast) -> Option<String> {
    match &ast.bare().kind {
        AstKind::Name(name) => Some(placeholder_name(&name.text)),
        AstKind::Field(base, name) => Some(format!("{}_{}", path_name(base)?, placeholder_name(&name.text))),
        AstKind::Maybe(inner) | AstKind::Styled(inner, _) => path_name(inner),
        _ => None,
    }
}

fn can_be_shown(ty: &Type) -> bool {
    matches!(ty.present(), Type::Bool | Type::Int | Type::Number | Type::Text | Type::Actor | Type::Enum(_))
}

/// Whether a language could want it otherwise: it has words, or puts things in an order.
fn is_worth_translating(parts: &[Ast]) -> bool {
    let words =
        || parts.iter().filter_map(|part| if let AstKind::Characters(words) = &part.kind { Some(words) } else { None });
    let holes = parts.len() - words().count();
    words().any(|words| words.contains(char::is_alphabetic) || (holes > 1 && words.contains(|next| next != '\n')))
}

impl Checker<'_> {
    pub(super) fn prepare_messages(&mut self, is_exporting: bool) {
        let mut owners = Vec::new();
        for declaration in self.resolved.declarations.all() {
            let Declaration { keyword, named, node, .. } = declaration;
            let may_be_verbatim = keyword.form().property("translate").is_some() && node.prop("translate").is_some();
            if may_be_verbatim && !self.reader.flag(node, "translate") {
                self.pack.verbatim.extend(declaration.parts().map(Node::extent));
            }
            // A rule with no `id=` goes by what it runs on.
            let subject = node.args.first().map_or("", |subject| self.reader.sources.text(subject.span));
            let named =
                if named.name.is_empty() { &Named::built_in(subject.replace(['"', ' '], ""), "") } else { named };
            let owner = Named { doc: named.doc.clone(), ..named.within(&format!("{}.", keyword.word()), "") };
            // The texts that an add-on puts in another pack's declaration are counted by themselves.
            for part in declaration.parts() {
                let pack = if declaration.named.name.is_empty() { declaration.owner } else { declaration.guest(part) };
                owners.push((part.extent(), self.reader.qualified(pack, owner.clone())));
            }
        }
        owners.sort_by_key(|(extent, _)| *extent);
        self.owners = (is_exporting || self.declared(&[Keyword::Language]).next().is_some()).then_some(owners);
    }

    fn add_message(&mut self, message: Message) -> Option<usize> {
        let (owners, span) = (self.owners.as_ref()?, message.span);
        let earlier =
            &owners[..owners.partition_point(|(extent, _)| (extent.file, extent.start) <= (span.file, span.start))];
        let owner = earlier.last().filter(|(extent, _)| extent.contains(span)).map(|(_, owner)| owner.clone());
        self.pack.messages.push(Message { owner: owner.unwrap_or(Named::built_in("sheet", "")), ..message });
        Some(self.pack.messages.len() - 1)
    }

    /// Text with no holes.
    pub(super) fn words(&mut self, words: &str, span: Span) -> Expr {
        match self.add_message(Message { pieces: vec![Piece::Words(words.into())], span, ..Message::default() }) {
            Some(message) => Expr::of(Constant::Message(words.into(), message), Type::Text, span),
            None => Expr::text(words, span),
        }
    }

    /// Text where only data can go.
    pub(super) fn data_text(&mut self, entry: &Entry) -> Expr {
        let text = self.reader.plain_text(entry);
        if text.contains(char::is_alphabetic) { self.words(&text, entry.span) } else { Expr::text(&text, entry.span) }
    }

    /// A line is a message whatever it holds.
    pub(super) fn template(&mut self, parts: &[Ast], span: Span, is_a_line: bool) -> Expr {
        let values: Vec<Expr> = parts.iter().map(|part| self.expr(part, None)).collect();
        let mut texts: Vec<Expr> = values.iter().map(|value| self.shown(value.clone())).collect();
        let is_message = self.owners.is_some() && (is_a_line || is_worth_translating(parts));
        let has_holes = parts.iter().any(|part| !matches!(part.kind, AstKind::Characters(_)));
        let must_be_constant = self.scope.rolls == Rolls::default() && self.owners.is_some() && texts.len() > 1;
        if (must_be_constant || (is_message && !has_holes && !self.has_more_to_offer(is_a_line)))
            && let Some(Constant::Text(whole)) = joined(&texts)
        {
            return self.words(&whole, span);
        }
        if is_message && !texts.iter().any(Expr::is_error) {
            let message = self.message(parts, values, span);
            if let Some(message) = self.add_message(message) {
                return Expr { kind: ExprKind::Message(message, texts), ty: Type::Text, span };
            }
        }
        if texts.len() == 1 {
            return Expr { ty: Type::Text, ..texts.remove(0).at(span) };
        }
        Expr::new(ExprKind::Text(texts), Type::Text, span)
    }

    /// Whether a language could need the parameters to word a text that has no holes, as Polish does for "I won".
    fn has_more_to_offer(&self, is_a_line: bool) -> bool {
        let mut parameters = self.scope.bindings.iter().filter(|binding| binding.is_parameter);
        if is_a_line {
            return parameters.any(|parameter| can_be_shown(&parameter.value.ty));
        }
        self.scope.rolls != Rolls::Barred(IN_A_TABLE)
            && self.pack.states.iter().any(|state| state.is_grammar)
            && parameters.any(|parameter| *parameter.value.ty.present() == Type::Actor)
    }

    fn message(&self, parts: &[Ast], values: Vec<Expr>, span: Span) -> Message {
        let mut message = Message { span, ..Message::default() };
        for (part, value) in parts.iter().zip(values) {
            match (&part.kind, message.pieces.last_mut()) {
                (AstKind::Characters(more), Some(Piece::Words(words))) => words.push_str(more),
                (AstKind::Characters(words), _) => message.pieces.push(Piece::Words(words.clone())),
                _ => self.add_hole(part, value, &mut message),
            }
        }
        // An actor in a hole comes before a parameter that it hides.
        let mut mentioned = Vec::new();
        for hole in &message.placeholders {
            hole.value
                .walk(&mut |part| mentioned.extend(if let Part::Expr(expr) = part { expr.variable() } else { None }));
        }
        let owners: Vec<Placeholder> = message.placeholders.iter().filter_map(|hole| self.actor_in(hole)).collect();
        for owner in &owners {
            self.offer_grammar(owner, &mut message);
        }
        let bindings = || self.scope.bindings.iter().filter(|binding| !binding.name.is_empty());
        let in_holes = bindings().filter(|binding| binding.value.variable().is_some_and(|id| mentioned.contains(&id)));
        for binding in in_holes.chain(bindings().filter(|binding| binding.is_parameter)) {
            let (name, root) = (placeholder_name(&binding.name), binding.value.variable());
            let offered =
                Placeholder { name, value: binding.value.clone().at(span), written: binding.name.clone(), root };
            self.offer_grammar(&offered, &mut message);
            offer(offered, &mut message);
        }
        message
    }

    fn add_hole(&self, hole: &Ast, value: Expr, message: &mut Message) {
        let (value, style) = match value.kind {
            ExprKind::Styled(number, style) => (*number, Some(style)),
            _ => (value, None),
        };
        // A styled `int` is still counted in whole numbers.
        let value = match value.kind {
            ExprKind::Convert(int) if int.ty == Type::Int && style.is_some() => *int,
            _ => value,
        };
        let (written, known) = (self.reader.sources.text(value.span).to_string(), &mut message.placeholders);
        let position = known.iter().position(|earlier| earlier.written == written && value.is_path());
        message.pieces.push(Piece::Hole(position.unwrap_or(known.len()), style));
        if position.is_none() {
            let is_free = |name: &String| known.iter().all(|earlier| earlier.name != *name);
            let numbered = || (1..=known.len() + 1).map(|number| format!("value{number}")).find(is_free);
            let name = path_name(hole).filter(is_free).or_else(numbered).unwrap_or_default();
            known.push(Placeholder { name, value, written, root: None });
        }
    }

    /// The actor that a hole shows, or whose stat it shows.
    fn actor_in(&self, hole: &Placeholder) -> Option<Placeholder> {
        let (name, value) = match &hole.value.kind {
            _ if hole.value.ty == Type::Actor => (hole.name.as_str(), &hole.value),
            ExprKind::Read(place) => {
                let stat = placeholder_name(&self.pack[place.state].named.name);
                (hole.name.strip_suffix(&stat)?.strip_suffix('_')?, place.owner.as_ref()?)
            }
            _ => return None,
        };
        let written = self.reader.sources.text(value.span).into();
        value.is_path().then(|| Placeholder { name: name.into(), value: value.clone(), written, root: None })
    }

    fn offer_grammar(&self, actor: &Placeholder, message: &mut Message) {
        let is_offered = |(_, state): &(usize, &State)| state.is_grammar && *actor.value.ty.present() == Type::Actor;
        for (index, state) in self.pack.states.iter().enumerate().filter(is_offered) {
            let owner = Expr { ty: Type::Actor, ..actor.value.clone() };
            let place = Place { state: StateId(index), owner: Some(owner), keys: Vec::new() };
            let placeholder = Placeholder {
                name: format!("{}_{}", actor.name, placeholder_name(&state.named.name)),
                value: Expr::new(ExprKind::Read(place.into()), state.ty.clone(), message.span),
                written: format!("{}.{}", actor.written, state.named.name),
                root: actor.root,
            };
            offer(placeholder, message);
        }
    }
}

fn offer(placeholder: Placeholder, message: &mut Message) {
    if can_be_shown(&placeholder.value.ty) && message.placeholders.iter().all(|known| known.name != placeholder.name) {
        message.placeholders.push(placeholder);
    }
}
