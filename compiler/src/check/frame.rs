//! The function being built: its locals, the names in scope, and whether it may roll.

use super::Checker;
use crate::diagnostic::Code;
use crate::ir::{Expr, ExprKind, Field, Function, FunctionId, Local, Named, SlotId, Stmt, Type};
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind, Operator};
use crate::syntax::tree::Name;

#[derive(Clone)]
pub enum Rolls {
    /// Under this rule's name.
    Allowed(Named),
    /// In a playstyle, which has one counter whoever the actor.
    Drawing(String),
    /// In an `on` or `every` with no `id=`.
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
    /// A local or a constant, so it costs nothing to repeat.
    pub value: Expr,
}

#[derive(Default)]
pub struct Frame {
    pub locals: Vec<Type>,
    pub params: Vec<Expr>,
    pub scope: Vec<Binding>,
    pub rolls: Rolls,
    /// Whose rolls these are: the last one's.
    pub rollers: Vec<Expr>,
    pub is_walled: bool,
}

impl Checker<'_> {
    pub(super) fn reserve(&mut self, name: String, span: Span, result: Type) -> FunctionId {
        self.program.add(Function { name, span, result, ..Function::default() })
    }

    /// Builds a reserved function's body, with `params` in scope.
    pub(super) fn define(
        &mut self,
        id: FunctionId,
        params: &[Field],
        rolls: Rolls,
        build: impl FnOnce(&mut Self) -> Vec<Stmt>,
    ) {
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { rolls, is_walled: self.program[id].is_walled, ..Frame::default() },
        );
        for param in params {
            let value = self.temporary(param.ty.clone(), self.program[id].span).1;
            self.frame.params.push(value.clone());
            self.frame.scope.push(Binding { name: param.named.name.clone(), span: param.named.span, value });
        }
        let actors = || self.frame.scope.iter().filter(|param| param.value.ty == Type::Actor);
        let roller = actors().find(|param| param.name == "self").or(actors().next()).map(|param| param.value.clone());
        self.frame.rollers.extend(roller);

        let body = build(self);
        let frame = std::mem::replace(&mut self.frame, outer);
        let function = &mut self.program[id];
        (function.params, function.locals, function.body) =
            ((0..params.len()).map(Local).collect(), frame.locals, body);
    }

    /// Makes a function that gives one value, and may not roll because it is in `place`.
    pub(super) fn pure_function(
        &mut self,
        name: String,
        span: Span,
        params: &[Field],
        place: &'static str,
        build: impl FnOnce(&mut Self) -> Expr,
    ) -> FunctionId {
        let id = self.reserve(name, span, Type::Unknown);
        self.define(id, params, Rolls::Barred(place), |this| {
            let value = build(this);
            this.program[id].result = value.ty.clone();
            vec![Stmt::give(value)]
        });
        id
    }

    pub(super) fn call_function(&self, function: FunctionId, arguments: Vec<Expr>, span: Span) -> Expr {
        Expr::new(ExprKind::Call(function, arguments), self.program[function].result.clone(), span)
    }

    pub(super) fn param(&self, index: usize) -> Expr {
        self.frame.params[index].clone()
    }

    pub(super) fn temporary(&mut self, ty: Type, span: Span) -> (Local, Expr) {
        let local = Local(self.frame.locals.len());
        self.frame.locals.push(ty.clone());
        (local, Expr::new(ExprKind::Local(local), ty, span))
    }

    /// A local that starts as `value` and may be assigned again.
    pub(super) fn variable(&mut self, value: Expr, before: &mut Vec<Stmt>) -> (Local, Expr) {
        let (local, read) = self.temporary(value.ty.clone(), value.span);
        before.push(Stmt::assign(local, value));
        (local, read)
    }

    /// Evaluates `value` once, giving what can be read many times.
    pub(super) fn hold(&mut self, value: Expr, before: &mut Vec<Stmt>) -> Expr {
        if value.local().is_some() || (value.constant().is_some() && !value.ty.is_optional()) {
            value
        } else {
            self.variable(value, before).1
        }
    }

    pub(super) fn bind(&mut self, name: &Name, value: Expr) {
        self.outline.add_part("let", &name.text, name.span, name.span);
        self.frame.scope.push(Binding { name: name.text.clone(), span: name.span, value });
    }

    /// Puts a name such as `self` in scope.
    pub(super) fn bind_implied(&mut self, name: &str, value: Expr) {
        self.frame.scope.push(Binding { name: name.into(), span: Span::default(), value });
    }

    pub(super) fn binding(&self, name: &str) -> Option<&Binding> {
        self.frame.scope.iter().rfind(|binding| binding.name == name)
    }

    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, rollers) = (self.frame.scope.len(), self.frame.rollers.len());
        let result = inside(self);
        self.frame.scope.truncate(scope);
        self.frame.rollers.truncate(rollers);
        result
    }

    pub(super) fn with_rolls<T>(&mut self, rolls: Rolls, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.rolls, rolls);
        let result = inside(self);
        self.frame.rolls = outer;
        result
    }

    /// Drops the `?` from each name that cannot be `none` when `condition` has this `truth`.
    pub(super) fn assume(&mut self, condition: &Ast, truth: bool) {
        match &condition.bare().kind {
            AstKind::Not(inner) => self.assume(inner, !truth),
            AstKind::Binary(operator, sides) if *operator == if truth { Operator::And } else { Operator::Or } => {
                sides.iter().for_each(|side| self.assume(side, truth));
            }
            AstKind::Binary(operator, sides)
                if *operator == if truth { Operator::Unequal } else { Operator::Equal } =>
            {
                let is_none = |side: &Ast| matches!(side.bare().kind, AstKind::None);
                let tested = sides.iter().find_map(Ast::as_name).filter(|_| sides.iter().any(is_none));
                if let Some(binding) = tested.and_then(|name| self.binding(&name.text)).cloned() {
                    let ty = binding.value.ty.present().clone();

                    if binding.value.local().is_some() && ty != Type::Nothing {
                        self.frame.scope.push(Binding { value: binding.value.retyped(ty), ..binding });
                    }
                }
            }
            _ => {}
        }
    }

    /// The counter for a roll here, and the actor who owns it.
    pub(super) fn roll(&mut self, what: &Name) -> Option<(SlotId, Vec<Expr>)> {
        if let Rolls::NeedsId(rule) = self.frame.rolls {
            let help = "add an `id=` to the rule, so that its rolls stay the same when other rules change";
            self.diagnostics
                .add(Code::RollNotAllowed, what.span, "a rule that rolls needs a name")
                .label(rule, "this rule")
                .help(help);
            self.frame.rolls = Rolls::Allowed(Named::default());
        }
        if let Rolls::Drawing(style) = &self.frame.rolls {
            return Some((self.bookkeeping(Named::built_in(style, ""), false, Vec::new()), Vec::new()));
        }
        let Rolls::Allowed(rule) = &self.frame.rolls else {
            self.may_use_state(what);
            return None;
        };
        // Behind the wall, what others have rolled must make no difference.
        let roller = if self.frame.is_walled { self.frame.params.first() } else { self.frame.rollers.last() }.cloned();
        Some((self.bookkeeping(rule.clone(), roller.is_some(), Vec::new()), roller.into_iter().collect()))
    }

    /// Whether a roll or a choice of line may stand here.
    pub(super) fn may_use_state(&mut self, what: &Name) -> bool {
        let Rolls::Barred(place) = self.frame.rolls else { return true };
        let message = format!("`{}` can differ each time, so it cannot stand in {place}", what.text);
        self.diagnostics
            .add(Code::RollNotAllowed, what.span, message)
            .help("use it in an event or rule, and store or pass on the result");
        false
    }
}
