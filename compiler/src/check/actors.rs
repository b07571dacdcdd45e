//! Declared actors and what they start with.

use super::Checker;
use super::gather::{Declaration, Declarations};
use super::names::Global;
use super::shape::Shape;
use crate::diagnostic::Code;
use crate::ir::{Constant, InitialValue, SlotId, Type};
use crate::source::Span;
use crate::syntax::expression::AstKind;
use crate::syntax::tree::{Entry, Node};

/// What an actor has been given so far, to notice a repeat.
#[derive(Default)]
struct Given {
    values: Vec<(SlotId, Vec<Constant>, Span)>,
    tags: Vec<(usize, Span)>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_actors(&mut self, declarations: &Declarations<'a>) {
        for declaration in declarations.of(&["actor"]) {
            self.declare_global(&declaration.name, Global::Actor(self.program.actors.len()));
            let named = self.named(declaration);
            self.program.actors.push(named);
        }
    }

    pub(super) fn define_actor(&mut self, actor: usize, declaration: &Declaration) {
        let shape = Shape::new("actor NAME stat=VALUE ... { tags TAG ... }").args(1).any_props().block();
        self.extendable_shape(declaration, shape, Some(shape));
        let mut given = Given::default();
        for part in declaration.parts() {
            for (key, entry) in part.props.iter().filter(|(key, _)| !matches!(key.text.as_str(), "was" | "allow")) {
                if let Some(slot) = self.stat(key).filter(|&slot| self.is_unkeyed(slot, key.span)) {
                    self.initial_value(actor, (slot, Vec::new(), key.span), entry, &mut given);
                }
            }
            for child in &part.children {
                match child.name.text.as_str() {
                    "tags" => self.initial_tags(actor, child, &mut given),
                    "set" => _ = self.initial_entry(actor, child, &mut given),
                    _ => self.stray_child(child, "an actor", &["tags", "set"]),
                }
            }
        }
    }

    pub(super) fn is_unkeyed(&mut self, slot: SlotId, span: Span) -> bool {
        let slot = &self.program[slot];
        if !slot.keys.is_empty() {
            let help = format!("give each entry on a line of its own: `set \"{}[KEY]\" VALUE`", slot.named.name);
            self.diagnostics
                .add(Code::Missing, span, format!("`{}` has a key", slot.named.name))
                .label(slot.named.span, "declared here")
                .help(help);
        }
        slot.keys.is_empty()
    }

    fn initial_tags(&mut self, actor: usize, node: &Node, given: &mut Given) {
        self.shape(node, Shape::new("tags TAG TAG ...").more_args());
        for entry in &node.args {
            let Some(tag) = self.tag_named(entry) else { continue };
            if let Some(&(_, first)) = given.tags.iter().find(|(earlier, _)| *earlier == tag) {
                self.diagnostics.add(Code::Repeated, entry.span, "this tag is given twice").label(first, "first here");
            }
            given.tags.push((tag, entry.span));
            self.program.initial_tags.push((tag, actor));
        }
    }

    /// `set "stock[wood]" 3`.
    fn initial_entry(&mut self, actor: usize, node: &Node, given: &mut Given) -> Option<()> {
        self.shape(node, Shape::new("set \"stat[KEY]\" VALUE").args(2)).then_some(())?;
        let ast = self.parse(&node.args[0]);
        let (base, key_asts) =
            if let AstKind::Index(base, keys) = &ast.kind { (&**base, keys.as_slice()) } else { (&ast, &[][..]) };
        let Some(name) = base.as_name() else {
            if !matches!(ast.kind, AstKind::Error) {
                self.diagnostics.add(
                    Code::Unexpected,
                    ast.span,
                    "one of this actor's stats goes here, as in `\"stock[wood]\"`",
                );
            }
            return None;
        };
        let slot = self.stat(name)?;
        let mut keys = Vec::new();
        for key in self.keys(slot, key_asts, ast.span)? {
            if key.constant().is_none() {
                self.diagnostics.add(
                    Code::NotConstant,
                    key.span,
                    "this key cannot be worked out before the game starts",
                );
            }
            keys.push(key.constant()?.clone());
        }
        self.initial_value(actor, (slot, keys, ast.span), &node.args[1], given);
        Some(())
    }

    fn initial_value(&mut self, actor: usize, place: (SlotId, Vec<Constant>, Span), entry: &Entry, given: &mut Given) {
        let (slot, keys, span) = place.clone();
        if let Some((.., first)) = given
            .values
            .iter()
            .rev()
            .take(1000)
            .find(|(earlier, earlier_keys, _)| *earlier == slot && *earlier_keys == keys)
        {
            self.diagnostics
                .add(Code::Repeated, span, format!("`{}` is given twice", self.program[slot].named.name))
                .label(*first, "first here");
        }
        given.values.push(place);
        let ty = self.program[slot].ty.clone();
        let is_plain_text = *ty.present() == Type::Text && !(ty.is_optional() && entry.string() == Some("none"));
        let value = if is_plain_text {
            Some(Constant::Text(self.plain_text(entry).into()))
        } else {
            self.constant_value(entry, &ty)
        };
        if let Some(value) = value.filter(|value| self.is_within_bounds(slot, value, entry)) {
            self.program.initial_values.push(InitialValue { slot, actor, keys, value });
        }
    }
}
