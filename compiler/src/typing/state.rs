//! `stat` and `fact`.

use tagalong_abi::hash;
use tagalong_abi::limits::KEYS;

use super::Checker;
use super::scope::Rolls;
use crate::diagnostic::Code;
use crate::model::{Constant, Field, Type};
use crate::packs::PackId;
use crate::resolve::{STATES, StateId};
use crate::schema::Keyword;
use crate::syntax::tree::{Entry, Node};
use crate::typed::{Bounds, Expr, State};

impl Checker<'_> {
    pub(super) fn state_types(&mut self) {
        for declaration in self.declared(STATES) {
            let state = State {
                named: declaration.named.clone(),
                per_actor: declaration.keyword == Keyword::Stat,
                ty: self.annotation(&declaration.node.args[0]),
                keys: declaration.node.prop("by").map(|by| self.key_types(by)).unwrap_or_default(),
                default: Constant::None,
                bounds: None,
                is_grammar: self.reader.flag(declaration.node, "grammar"),
            };
            let can_be_selected = matches!(state.ty.present(), Type::Enum(_) | Type::Bool | Type::Text | Type::Unknown);
            if state.is_grammar && !(can_be_selected && state.per_actor && state.keys.is_empty()) {
                self.report(
                    Code::WrongType,
                    state.named.span,
                    "`grammar=` is for a stat with no keys, of an enum, `bool` or `text`",
                );
            }
            self.pack.states.push(state);
        }
    }

    fn key_types(&mut self, by: &Entry) -> Vec<Type> {
        let mut keys = Vec::new();
        for name in self.reader.names_in(by) {
            keys.push(match self.written_type(&name) {
                ty @ (Type::Actor | Type::Int | Type::Enum(_) | Type::Unknown) => ty,
                _ => self.fail(Code::WrongType, name.span, "a key is an enum, `actor` or `int`").ty,
            });
        }
        if keys.len() > KEYS {
            self.report(Code::TooLarge, by.span, format!("a stat has at most {KEYS} keys"));
        }
        keys
    }

    pub(super) fn state_bodies(&mut self) {
        for (index, declaration) in self.declared(STATES).enumerate() {
            let (id, node) = (StateId(index), declaration.node);
            let ty = self.pack[id].ty.clone();
            if let Some(bound) = node.prop("min").or(node.prop("max")) {
                if ty.present().is_numeric() {
                    self.pack[id].bounds = Some(self.state_bounds(id, node));
                } else if ty != Type::Unknown {
                    let message =
                        format!("only an `int` or `number` has bounds, and this is `{}`", self.type_name(&ty));
                    self.report(Code::WrongType, bound.span, message);
                }
            }
            let default = match node.prop("default") {
                Some(entry) => self.constant_value(entry, &ty).filter(|value| self.is_within_bounds(id, value, entry)),
                None => self.implied_default(id, node),
            };
            self.pack[id].default = default.unwrap_or(Constant::None);
        }
    }

    fn implied_default(&mut self, id: StateId, node: &Node) -> Option<Constant> {
        let state = &self.pack[id];
        let nearest_zero = 0f64.max(state.constant_min().unwrap_or(0.0)).min(state.constant_max().unwrap_or(f64::MAX));
        let default = match &state.ty {
            Type::Int => Some(Constant::Int(nearest_zero as i64)),
            Type::Number => Some(Constant::Number(nearest_zero)),
            ty => self.zero(ty),
        };
        if default.is_none() && !self.reader.may_have(node, "default") {
            let (name, ty) = (&state.named.name, self.type_name(&state.ty));
            let way = if state.ty == Type::Actor { "" } else { "give it a `default=`, or " };
            self.reader
                .report(Code::Missing, state.named.span, format!("`{name}` has no value to start with"))
                .help(format!("{way}write `({ty}?){name}` to start it as `none`"));
        }
        default
    }

    fn zero(&self, ty: &Type) -> Option<Constant> {
        let Type::Record(id) = ty else { return Constant::zero(ty) };
        let of_field = |field: &Field| match self.names.packs.owner(&field.named.name) {
            PackId::GAME => self.zero(&field.ty),
            _ => self.starting_constant(&field.ty),
        };
        self.pack.types[*id].fields.iter().map(of_field).collect::<Option<_>>().map(Constant::Items)
    }

    fn state_bounds(&mut self, id: StateId, node: &Node) -> Bounds {
        let State { ty, keys, per_actor, .. } = &self.pack[id];
        // The owner of a fact is the world, which no expression can name.
        let owner = if *per_actor { Field::built_in("self", Type::Actor) } else { Field::built_in("", Type::Int) };
        let keys = ["key", "key2", "key3"].into_iter().zip(keys).map(|(name, ty)| Field::built_in(name, ty.clone()));
        let (fields, ty) =
            ([Field::built_in("", ty.clone()), owner].into_iter().chain(keys).collect(), ty.present().clone());
        let (params, first_reference) = (self.signature(fields), self.reader.outline.references.len());
        let [min, max] = self.within(&params, Rolls::Barred("a bound"), |this| this.bounds(node, &ty));

        let (mut spellings, mut mentions, mut is_computed) = (Vec::new(), Vec::new(), false);
        for (key, bound) in [("min", &min), ("max", &max)] {
            spellings.push(match (node.prop(key), bound.as_ref().map(Expr::constant_number)) {
                (Some(entry), Some(None)) => {
                    is_computed = true;
                    mentions.extend(self.mentioned(entry, first_reference));
                    self.in_oldest_names(entry, first_reference).replace(char::is_whitespace, "")
                }
                (_, Some(Some(number))) => number.to_string(),
                _ => String::new(),
            });
        }
        let computed = is_computed.then(|| hash::bytes(spellings.join(";").as_bytes()));
        Bounds { params, min, max, computed, mentions, span: node.span }
    }

    /// Reads `min=` and `max=`.
    pub(super) fn bounds(&mut self, node: &Node, ty: &Type) -> [Option<Expr>; 2] {
        let [min, max] = ["min", "max"].map(|key| node.prop(key).map(|entry| self.entry_as(entry, ty)));
        if let (Some(min), Some(max)) = (&min, &max)
            && let (Some(least), Some(most)) = (min.constant_number(), max.constant_number())
            && least > most
        {
            self.report(Code::OutOfBounds, min.span, format!("the minimum, {least}, is above the maximum, {most}"))
                .label(max.span, "the maximum");
            return [None, None];
        }
        [min, max]
    }

    pub(super) fn is_within_bounds(&mut self, id: StateId, value: &Constant, entry: &Entry) -> bool {
        let state = &self.pack[id];
        let (side, key, bound, number) = match (value.number(), state.constant_min(), state.constant_max()) {
            (Some(number), Some(min), _) if number < min => ("below the minimum", "min", min, number),
            (Some(number), _, Some(max)) if number > max => ("above the maximum", "max", max, number),
            _ => return true,
        };
        self.reader
            .report(
                Code::OutOfBounds,
                entry.span,
                format!("{number} is {side} of `{}`, which is {bound}", state.named.name),
            )
            .label(state.named.span, format!("declared with `{key}={bound}`"));
        false
    }
}
