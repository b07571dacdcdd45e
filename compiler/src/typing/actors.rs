//! `actor`: who is there from the start, and what they start with.

use std::collections::HashMap;

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Constant, Type};
use crate::resolve::{Declaration, StateId};
use crate::schema::{Keyword, Line, ON_EVERY_DECLARATION};
use crate::source::Span;
use crate::syntax::expression::AstKind;
use crate::syntax::tree::{Entry, Name, Node};
use crate::typed::Actor;

/// An actor being read, and where it was given each thing, to notice a repeat.
struct Given {
    actor: Actor,
    values: HashMap<(StateId, Vec<Option<u64>>), Span>,
    tags: HashMap<usize, Span>,
}

impl Checker<'_> {
    pub(super) fn actor(&mut self, declaration: &Declaration) {
        let actor = Actor { named: declaration.named.clone(), values: Vec::new(), tags: Vec::new() };
        let mut given = Given { actor, values: HashMap::new(), tags: HashMap::new() };
        for part in declaration.parts() {
            for (key, entry) in &part.props {
                if ON_EVERY_DECLARATION.iter().all(|common| common.name != key.text)
                    && let Some(state) = self.unkeyed_stat(key)
                {
                    self.initial_value(state, Vec::new(), key.span, entry, &mut given);
                }
            }
            for child in &part.children {
                match self.reader.line(child, Keyword::Actor.form(), "an actor") {
                    Some(Line::Tags) => self.initial_tags(child, &mut given),
                    Some(line) if self.reader.fits(child, line.form()) => self.initial_entry(child, &mut given),
                    _ => {}
                }
            }
        }
        self.pack.actors.push(given.actor);
    }

    pub(super) fn unkeyed_stat(&mut self, name: &Name) -> Option<StateId> {
        let id = self.stat(name)?;
        if self.pack[id].keys.is_empty() {
            return Some(id);
        }
        self.reader
            .report(Code::Missing, name.span, format!("`{}` has a key", name.text))
            .label(self.pack[id].named.span, "declared here")
            .help(format!("give each entry on a line of its own: `set \"{}[KEY]\" VALUE`", name.text));
        None
    }

    fn initial_tags(&mut self, node: &Node, given: &mut Given) {
        self.reader.fits(node, Line::Tags.form());
        for entry in &node.args {
            let Some(tag) = self.tag_named(entry) else { continue };
            let first = *given.tags.entry(tag).or_insert(entry.span);
            if first == entry.span {
                given.actor.tags.push(tag);
            } else if first.file.pack == entry.span.file.pack {
                self.report(Code::Repeated, entry.span, "this tag is given twice").label(first, "first here");
            }
        }
    }

    /// `set "stock[wood]" 3`.
    fn initial_entry(&mut self, node: &Node, given: &mut Given) {
        let ast = self.parse(&node.args[0]);
        let (base, keys) = match &ast.kind {
            AstKind::Error => return,
            AstKind::Index(base, keys) => (&**base, keys.as_slice()),
            _ => (&ast, &[][..]),
        };
        let Some(name) = base.as_name() else {
            self.report(Code::Unexpected, ast.span, "one of this actor's stats goes here, as in `\"stock[wood]\"`");
            return;
        };
        let Some(state) = self.stat(name) else { return };
        let Some(keys) = self.keys(state, keys, ast.span) else { return };
        if let Some(computed) = keys.iter().find(|key| key.constant().is_none()) {
            self.report(Code::NotConstant, computed.span, "this key cannot be worked out before the game starts");
            return;
        }
        let keys = keys.iter().filter_map(|key| key.constant().cloned()).collect();
        self.initial_value(state, keys, ast.span, &node.args[1], given);
    }

    fn initial_value(&mut self, state: StateId, keys: Vec<Constant>, span: Span, entry: &Entry, given: &mut Given) {
        let as_number = |key: &Constant| key.number().or(key.index().map(|actor| actor as f64)).map(f64::to_bits);
        let place = |keys: &[Constant]| keys.iter().map(as_number).collect::<Vec<_>>();
        let first = given.values.insert((state, place(&keys)), span).unwrap_or(span);
        if self.reader.follows(span, first) {
            given.actor.values.retain(|(other, at, _)| *other != state || place(at) != place(&keys));
        } else if first != span {
            let message = format!("`{}` is given twice", self.pack[state].named.name);
            let diagnostic = self.report(Code::Repeated, span, message).label(first, "first here");
            if first.file.pack != span.file.pack {
                diagnostic
                    .help("to change it, `set` it in a rule, or `override` the actor and give all of its line again");
            }
        }
        let ty = self.pack[state].ty.clone();
        let is_plain_text = *ty.present() == Type::Text && !(ty.is_optional() && entry.string() == Some("none"));
        let value =
            if is_plain_text { self.data_text(entry).constant().cloned() } else { self.constant_value(entry, &ty) };
        if let Some(value) = value.filter(|value| self.is_within_bounds(state, value, entry)) {
            given.actor.values.push((state, keys, value));
        }
    }
}
