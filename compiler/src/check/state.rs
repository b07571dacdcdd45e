//! Constants, stats and facts.

use super::Checker;
use super::gather::{Declaration, Declarations};
use super::names::Global;
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::{Code, listing};
use crate::ir::{Arithmetic, Constant, Expr, Place, Purpose, Slot, SlotId, Stmt, StmtKind, Type};
use crate::limits;
use crate::syntax::tree::{Entry, Name};

pub struct NamedConstant<'a> {
    name: Name,
    ty: Type,
    entry: Option<&'a Entry>,
    value: Option<Expr>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare_constants(&mut self, declarations: &Declarations<'a>) {
        for declaration in declarations.of(&["const"]) {
            self.declaration_shape(declaration, Shape::new("const (type)name VALUE").args(2).typed());
            self.named(declaration);
            let ty = self.annotation(&declaration.node.args[0]);
            self.declare_global(&declaration.name, Global::Constant(self.constants.len()));
            self.constants.push(NamedConstant {
                name: declaration.name.clone(),
                ty,
                entry: declaration.node.args.get(1),
                value: None,
            });
        }
    }

    /// Works a constant out the first time that it is needed.
    pub(super) fn constant(&mut self, index: usize) -> Expr {
        let NamedConstant { name, ty, entry, value } = &self.constants[index];
        let (span, ty, entry) = (name.span, ty.clone(), *entry);
        if let Some(value) = value {
            return value.clone();
        }
        if let Some(start) = self.constant_chain.iter().position(|&earlier| earlier == index) {
            let circle = listing(self.constant_chain[start..].iter().map(|&index| &self.constants[index].name.text));
            self.diagnostics.add(Code::Circle, span, format!("this constant depends on itself, through {circle}"));
            return Expr::error(span);
        } else if self.constant_chain.len() >= limits::CALL_DEPTH {
            self.diagnostics.add(
                Code::TooLarge,
                span,
                format!("constants use each other more than {} deep", limits::CALL_DEPTH),
            );
            self.constants[index].value = Some(Expr::error(span));
            return Expr::error(span);
        }
        self.constant_chain.push(index);
        let value = entry
            .and_then(|entry| self.constant_value(entry, &ty))
            .map_or(Expr::error(span), |value| Expr::of(value, ty, span));
        self.constant_chain.pop();
        self.constants[index].value = Some(value.clone());
        value
    }

    /// Reads a value that must be known while compiling.
    pub(super) fn constant_value(&mut self, entry: &Entry, ty: &Type) -> Option<Constant> {
        let outer = std::mem::take(&mut self.frame);
        let before = self.diagnostics.len();
        let value = self.cell(entry, ty);
        self.frame = outer;
        if value.ty == Type::Unknown || self.diagnostics.len() > before {
            return None;
        }
        match value.constant() {
            Some(constant) if constant.size(limits::VALUE_SIZE) <= limits::VALUE_SIZE => return Some(constant.clone()),
            Some(_) => self.diagnostics.add(Code::TooLarge, entry.span, "this constant is too large"),
            None => self
                .diagnostics
                .add(Code::NotConstant, entry.span, "this cannot be worked out before the game starts")
                .help("use numbers, members and constants, in sums that neither overflow nor divide by zero; a `def` can compute anything else"),
        };
        None
    }

    /// Reads data: an expression, except that text needs no inner quotes.
    pub(super) fn cell(&mut self, entry: &Entry, ty: &Type) -> Expr {
        let text = entry.string().unwrap_or_default();
        let is_quoted_twice = text.len() > 1
            && text.starts_with('\'')
            && text.ends_with('\'')
            && !text[1..text.len() - 1].replace("''", "").contains('\'');
        let names_text = matches!(self.globals.item(text), Some(Global::Constant(index)) if *self.constants[index].ty.present() == Type::Text && self.constant_chain.last() != Some(&index));
        let is_expression = is_quoted_twice || names_text || (ty.is_optional() && text == "none");
        if *ty.present() == Type::Text && !is_expression {
            return Expr::text(&self.plain_text(entry), entry.span).retyped(ty.clone());
        }
        self.entry_as(entry, ty)
    }

    pub(super) fn constant_int(&mut self, entry: &Entry, least: i64, what: &str) -> Option<i64> {
        let Constant::Int(int) = self.constant_value(entry, &Type::Int)? else { return None };
        if int < least {
            self.diagnostics.add(
                Code::OutOfBounds,
                entry.span,
                format!("{what} must be at least {least}, but this is {int}"),
            );
        }
        Some(int.max(least))
    }

    pub(super) fn declare_slots<'d>(
        &mut self,
        declarations: &'d Declarations<'a>,
    ) -> Vec<(SlotId, &'d Declaration<'a>)> {
        let mut slots = Vec::new();
        for declaration in declarations.of(&["stat", "fact"]) {
            let is_stat = declaration.keyword() == "stat";
            let usage = if is_stat {
                "stat (type)name by=KEY min=N max=N default=N"
            } else {
                "fact (type)name by=KEY min=N max=N default=N"
            };
            self.declaration_shape(declaration, Shape::new(usage).typed().props(&["by", "min", "max", "default"]));
            let ty = self.annotation(&declaration.node.args[0]);
            let keys = declaration.node.prop("by").map(|by| self.key_types(by)).unwrap_or_default();
            let named = self.named(declaration);
            let slot = self.program.add(Slot::new(
                named,
                if is_stat { Purpose::Stat } else { Purpose::Fact },
                is_stat,
                ty,
                keys,
            ));
            if is_stat {
                self.stats.declare(&declaration.name.text, declaration.name.span, slot);
            } else {
                self.declare_global(&declaration.name, Global::Fact(slot));
            }
            slots.push((slot, declaration));
        }
        slots
    }

    fn key_types(&mut self, by: &Entry) -> Vec<Type> {
        let mut keys = Vec::new();
        for name in self.names_in(by) {
            let ty = self.written_type(&name);
            let is_key = matches!(ty, Type::Actor | Type::Int | Type::Enum(_) | Type::Unknown);
            if !is_key {
                self.diagnostics.add(Code::WrongType, name.span, "a key is an enum, `actor` or `int`");
            }
            keys.push(if is_key { ty } else { Type::Unknown });
        }
        if keys.len() > tagalong_abi::limits::KEYS {
            self.diagnostics.add(
                Code::TooLarge,
                by.span,
                format!("a stat has at most {} keys", tagalong_abi::limits::KEYS),
            );
        }
        keys
    }

    pub(super) fn define_slot(&mut self, slot: SlotId, declaration: &Declaration) {
        let (node, ty) = (declaration.node, self.program[slot].ty.clone());
        if let Some(bound) = node.prop("min").or(node.prop("max")) {
            if ty.present().is_numeric() {
                self.define_bounds(slot, declaration);
            } else if ty != Type::Unknown {
                self.diagnostics.add(
                    Code::WrongType,
                    bound.span,
                    format!("only an `int` or `number` has bounds, and this is `{}`", self.type_name(&ty)),
                );
            }
        }
        let default = match node.prop("default") {
            Some(entry) => self.constant_value(entry, &ty).filter(|value| self.is_within_bounds(slot, value, entry)),
            None => self.implied_default(slot, declaration),
        };
        self.program[slot].default = default.unwrap_or(Constant::None);
    }

    fn implied_default(&mut self, slot: SlotId, declaration: &Declaration) -> Option<Constant> {
        let Slot { ty, min, max, .. } = &self.program[slot];
        let nearest_zero = 0f64.max(min.unwrap_or(0.0)).min(max.unwrap_or(f64::MAX));
        let default = match ty {
            Type::Int => Some(Constant::Int(nearest_zero as i64)),
            Type::Number => Some(Constant::Number(nearest_zero)),
            _ => self.zero(ty),
        };
        let is_misspelt =
            crate::diagnostic::nearest("default", declaration.node.props.iter().map(|(key, _)| key.text.as_str()))
                .is_some();
        if default.is_none() && !is_misspelt {
            let (name, ty_name) = (&declaration.name.text, self.type_name(ty));
            let way = if *ty == Type::Actor { "" } else { "give it a `default=`, or " };
            let help = format!("{way}write `({ty_name}?){name}` to start it as `none`");
            self.diagnostics
                .add(Code::Missing, declaration.name.span, format!("`{name}` has no value to start with"))
                .help(help);
        }
        default
    }

    fn zero(&self, ty: &Type) -> Option<Constant> {
        let Type::Record(id) = ty else { return Constant::zero(ty) };
        self.program[*id].fields.iter().map(|field| self.zero(&field.ty)).collect::<Option<_>>().map(Constant::Items)
    }

    fn define_bounds(&mut self, slot: SlotId, declaration: &Declaration) {
        let Slot { ty, keys, per_actor, .. } = self.program[slot].clone();
        // The owner of a fact is the world, which no expression can name.
        let mut params =
            vec![field("", ty.clone()), if per_actor { field("self", Type::Actor) } else { field("", Type::Int) }];
        params.extend(["key", "key2", "key3"].into_iter().zip(keys).map(|(name, ty)| field(name, ty)));
        let (name, span) = (format!("the bounds of `{}`", declaration.name.text), declaration.node.span);
        let clamp = self.pure_function(name, span, &params, "a bound", |this| {
            let first_reference = this.outline.references.len();
            let [min, max] = this.bounds(declaration, ty.present());
            let written = [("min", &min), ("max", &max)]
                .map(|(key, bound)| this.spelling(declaration.node.prop(key).zip(bound.as_ref()), first_reference))
                .join(";");
            let constant = |bound: &Option<Expr>| bound.as_ref()?.constant()?.number();
            let state = &mut this.program[slot];
            (state.min, state.max) = (constant(&min), constant(&max));
            let is_computed = min.is_some() != state.min.is_some() || max.is_some() != state.max.is_some();
            state.computed_bounds = is_computed.then(|| tagalong_abi::hash::bytes(written.as_bytes()));

            let value = this.param(0);
            let clamped = clamped(value.clone().retyped(ty.present().clone()), min, max).retyped(ty.clone());
            if ty.is_optional() { value.clone().not_none().choose(clamped, value) } else { clamped }
        });
        self.program[slot].clamp = Some(clamp);
    }

    /// A bound in a form that no rename, spacing or other declaration changes. Saves hold its hash.
    fn spelling(&self, bound: Option<(&Entry, &Expr)>, first_reference: usize) -> String {
        let Some((entry, value)) = bound else { return String::new() };
        if let Some(number) = value.constant().and_then(Constant::number) {
            return number.to_string();
        }
        self.in_oldest_names(entry, first_reference).replace(char::is_whitespace, "")
    }

    /// An entry's text as it read before any rename. `first_reference` is how many there were before it was checked.
    pub(super) fn in_oldest_names(&self, entry: &Entry, first_reference: usize) -> String {
        let mut written = entry.string().unwrap_or_default().to_string();
        let mut uses: Vec<_> =
            self.outline.references[first_reference..].iter().filter(|(used, _)| entry.span.contains(*used)).collect();
        uses.sort();
        uses.dedup_by_key(|(used, _)| used.start);
        for (used, declared) in uses.into_iter().rev() {
            let Some(oldest) = self.oldest_names.get(declared) else { continue };
            let name = self.sources.text(*used);
            let start =
                written.match_indices(name).map(|(at, _)| at).find(|&at| entry.span_of(at, at).start == used.start);
            if let Some(start) = start {
                written.replace_range(start..start + name.len(), oldest);
            }
        }
        written
    }

    /// Reads `min=` and `max=`.
    pub(super) fn bounds(&mut self, declaration: &Declaration, ty: &Type) -> [Option<Expr>; 2] {
        let [min, max] = ["min", "max"].map(|key| declaration.node.prop(key).map(|entry| self.entry_as(entry, ty)));
        let constant = |bound: &Option<Expr>| Some((bound.as_ref()?.constant()?.number()?, bound.as_ref()?.span));
        match (constant(&min), constant(&max)) {
            (Some((least, min_span)), Some((most, max_span))) if least > most => {
                let message = format!("the minimum, {least}, is above the maximum, {most}");
                self.diagnostics.add(Code::OutOfBounds, min_span, message).label(max_span, "the maximum");
                [None, None]
            }
            _ => [min, max],
        }
    }

    pub(super) fn is_within_bounds(&mut self, slot: SlotId, value: &Constant, entry: &Entry) -> bool {
        let Slot { named, min, max, .. } = &self.program[slot];
        let (side, key, bound, number) = match (value.number(), *min, *max) {
            (Some(number), Some(min), _) if number < min => ("below the minimum", "min", min, number),
            (Some(number), _, Some(max)) if number > max => ("above the maximum", "max", max, number),
            _ => return true,
        };
        let message = format!("{number} is {side} of `{}`, which is {bound}", named.name);
        self.diagnostics
            .add(Code::OutOfBounds, entry.span, message)
            .label(named.span, format!("declared with `{key}={bound}`"));
        false
    }

    /// `place += amount`, evaluating its owner and keys once.
    pub(super) fn add_to_place(&mut self, mut place: Place, amount: Expr, into: &mut Vec<Stmt>) {
        self.hold_place(&mut place, into);
        let (span, current) = (amount.span, self.read(place.clone(), amount.span));
        // The amount may roll or pick a line, but never writes a stat, so reading first is safe.
        into.push(StmtKind::Write(place, current.arithmetic(Arithmetic::Add, amount)).at(span));
    }

    pub(super) fn hold_place(&mut self, place: &mut Place, into: &mut Vec<Stmt>) {
        for operand in place.owner.iter_mut().chain(&mut place.keys) {
            *operand = self.hold(operand.clone(), into);
        }
    }
}

/// Where the bounds cross, the maximum wins.
pub fn clamped(value: Expr, min: Option<Expr>, max: Option<Expr>) -> Expr {
    let raised = min.into_iter().fold(value, |value, min| value.arithmetic(Arithmetic::Max, min));
    max.into_iter().fold(raised, |value, max| value.arithmetic(Arithmetic::Min, max))
}

impl NamedConstant<'_> {
    pub fn ty(&self) -> &Type {
        &self.ty
    }
}
