//! The names in scope, and what may be done there.

use std::collections::HashMap;

use super::Checker;
use super::vouching::Vouched;
use crate::diagnostic::Code;
use crate::model::{Field, Type};
use crate::outline::Kind;
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind, Operator};
use crate::syntax::tree::Name;
use crate::typed::{Expr, ExprKind, Signature, Variable, VariableId};

pub const IN_A_TABLE: &str = "a table";

#[derive(Clone, Copy, PartialEq)]
pub enum Rolls {
    Allowed,
    /// In a playstyle, where statements are calls to make.
    InAPlaystyle,
    /// In the `on` or `every` at this place, which has no `id=`.
    NeedsId(Span),
    /// In this kind of place.
    Barred(&'static str),
}

impl Default for Rolls {
    fn default() -> Self {
        Self::Barred("a constant")
    }
}

#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub span: Span,
    /// A variable or a constant.
    pub value: Expr,
    pub is_parameter: bool,
}

#[derive(Default)]
pub struct Scope {
    /// Outermost first.
    pub bindings: Vec<Binding>,
    /// For each name, its positions among the bindings.
    positions: HashMap<String, Vec<usize>>,
    pub vouched: Vec<Vouched>,
    pub rolls: Rolls,
    /// It is in a routine.
    pub may_stop: bool,
    /// The place that the statement being checked writes to.
    pub target: Option<Span>,
}

impl Scope {
    fn push(&mut self, binding: Binding) {
        self.positions.entry(binding.name.clone()).or_default().push(self.bindings.len());
        self.bindings.push(binding);
    }

    fn truncate(&mut self, length: usize) {
        for binding in self.bindings.drain(length..) {
            self.positions.get_mut(&binding.name).and_then(Vec::pop);
        }
    }
}

impl Checker<'_> {
    pub(super) fn variable(&mut self, ty: Type) -> Variable {
        self.variable_count += 1;
        Variable { id: VariableId(self.variable_count), ty }
    }

    pub(super) fn signature(&mut self, fields: Vec<Field>) -> Signature {
        let variables = fields.iter().map(|field| self.variable(field.ty.clone()).id).collect();
        Signature { fields, variables }
    }

    /// Checks something in a scope that holds only these parameters.
    pub(super) fn within<T>(&mut self, params: &Signature, rolls: Rolls, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, Scope { rolls, ..Scope::default() });
        self.bind_params(params);
        let result = check(self);
        self.scope = outer;
        result
    }

    pub(super) fn bind_params(&mut self, params: &Signature) {
        for (position, Field { named, .. }) in params.fields.iter().enumerate() {
            let value = params.variable(position).read(named.span);
            self.scope.push(Binding { name: named.name.clone(), span: named.span, value, is_parameter: true });
        }
    }

    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (bindings, vouched) = (self.scope.bindings.len(), self.scope.vouched.len());
        let result = check(self);
        self.scope.truncate(bindings);
        self.scope.vouched.truncate(vouched);
        result
    }

    pub(super) fn with_rolls<T>(&mut self, rolls: Rolls, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.rolls, rolls);
        let result = check(self);
        self.scope.rolls = outer;
        result
    }

    pub(super) fn bind(&mut self, name: &Name, value: Expr) {
        if name.span != Span::default() {
            let (named, ty) = (self.reader.named(name), self.type_name(&value.ty));
            self.reader.outline.add_part(Kind::Let, &named, &ty);
        }
        self.scope.push(Binding { name: name.text.clone(), span: name.span, value, is_parameter: false });
    }

    pub(super) fn bind_new(&mut self, name: &Name, ty: Type) -> Variable {
        let variable = self.variable(ty);
        self.bind(name, variable.read(name.span));
        variable
    }

    /// Puts a name such as `self` in scope.
    pub(super) fn bind_implied(&mut self, name: &str, value: Expr) {
        self.bind(&Name::new(name, Span::default()), value);
    }

    /// A `let` in one add-on's `extend` is not there for a stranger's.
    pub(super) fn binding(&self, name: &Name) -> Option<&Binding> {
        let positions = self.names.meanings(name).filter_map(|full| self.scope.positions.get(&*full));
        let mut bindings = positions.flat_map(|all| all.iter().rev()).map(|&position| &self.scope.bindings[position]);
        bindings
            .find(|binding| binding.is_parameter || self.names.packs.sees(name.span.file.pack, binding.span.file.pack))
    }

    /// Such as `self`.
    pub(super) fn implied(&self, name: &str) -> Option<&Binding> {
        self.scope.positions.get(name)?.last().map(|&position| &self.scope.bindings[position])
    }

    /// Drops the `?` from whatever cannot be `none` when a condition has this `truth`.
    pub(super) fn assume(&mut self, written: &Ast, checked: &Expr, truth: bool) {
        self.vouch_for_names(written, truth);
        self.vouch_for_places(checked, truth);
    }

    fn vouch_for_names(&mut self, condition: &Ast, truth: bool) {
        let (both, differs) = if truth { (Operator::And, Operator::Unequal) } else { (Operator::Or, Operator::Equal) };
        match &condition.bare().kind {
            AstKind::Not(inner) => self.vouch_for_names(inner, !truth),
            AstKind::Binary(operator, sides) if *operator == both => {
                sides.iter().for_each(|side| self.vouch_for_names(side, truth));
            }
            AstKind::Binary(operator, sides) if *operator == differs => {
                let is_none = |side: &Ast| matches!(side.bare().kind, AstKind::None);
                if let Some(name) = sides.iter().find_map(Ast::as_name).filter(|_| sides.iter().any(is_none)) {
                    self.vouch_for(name);
                }
            }
            _ => {}
        }
    }

    fn vouch_for(&mut self, name: &Name) {
        let Some(binding) = self.binding(name).cloned() else { return };
        let ty = binding.value.ty.present().clone();
        if let Some(id) = binding.value.variable().filter(|_| ty != Type::Nothing) {
            let value = Expr { kind: ExprKind::Variable(id), ty, span: binding.value.span };
            self.scope.push(Binding { value, ..binding });
        }
    }

    /// Whether `chance`, `random` or `pick` may stand here.
    pub(super) fn may_roll(&mut self, what: &Name) -> bool {
        if let Rolls::NeedsId(rule) = self.scope.rolls {
            self.report(Code::RollNotAllowed, what.span, "a rule that rolls needs a name")
                .label(rule, "this rule")
                .help("add an `id=` to the rule, so that its rolls stay the same when other rules change");
            self.scope.rolls = Rolls::Allowed;
        }
        self.may_vary(what)
    }

    /// Whether a roll or a choice of line may stand here.
    pub(super) fn may_vary(&mut self, what: &Name) -> bool {
        let Rolls::Barred(place) = self.scope.rolls else { return true };
        let message = format!("`{}` can differ each time, so it cannot stand in {place}", what.text);
        self.report(Code::RollNotAllowed, what.span, message)
            .help("use it in an event or rule, and store or pass on the result");
        false
    }
}

/// Whether a `let` of this needs no variable of its own.
pub fn is_plain(value: &Expr) -> bool {
    value.variable().is_some() || (value.constant().is_some() && !value.ty.is_optional())
}
