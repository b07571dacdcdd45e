//! Calls: to the built-in functions, to what the pack declares, and to records.

use super::Checker;
use super::aggregates::AGGREGATES;
use super::names::Global;
use super::state::clamped;
use crate::diagnostic::{Code, counted, listing};
use crate::ir::{Arithmetic, Builtin, Expr, ExprKind, Field, Type};
use crate::source::Span;
use crate::syntax::expression::{Ast, Call};
use crate::syntax::tree::Name;

/// Each plain function, and how it is written.
pub const FUNCTIONS: [(&str, &str); 18] = [
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("abs", "abs(x)"),
    ("clamp", "clamp(x, low, high)"),
    ("floor", "floor(x)"),
    ("ceil", "ceil(x)"),
    ("round", "round(x)"),
    ("whole", "whole(x)"),
    ("sqrt", "sqrt(x)"),
    ("pow", "pow(x, power)"),
    ("length", "length(text)"),
    ("contains", "contains(text, part)"),
    ("handle", "handle(actor)"),
    ("chance", "chance(p)"),
    ("random", "random(low, high)"),
    ("unlocked", "unlocked(u)"),
    ("hint", "hint(u)"),
    ("progress", "progress(u)"),
];

type Arguments = [(Option<Name>, Ast)];

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &Call, hint: Option<&Type>, span: Span) -> Expr {
        let (name, function) = (&call.name, call.name.text.as_str());
        let usage = FUNCTIONS.iter().find(|(known, _)| *known == function).map(|(_, usage)| *usage);
        let is_built_in = usage.is_some() || AGGREGATES.contains(&function) || function == "now";
        // A pack may reuse a built-in's name, without changing what its libraries mean by it.
        let is_hidden = is_built_in && (self.is_library(span) || call.source.is_some());

        if let Some(separator) = call.separator.as_ref().filter(|_| function != "join") {
            return self.fail(Code::Unexpected, separator.span, "only `join` takes `with`");
        }
        if call.source.is_some() && !AGGREGATES.contains(&function) {
            let diagnostic =
                self.diagnostics.add(Code::UnknownName, name.span, format!("`{function}` cannot take a `for`"));
            diagnostic
                .suggest(function, AGGREGATES)
                .help
                .get_or_insert(format!("those that can are {}", listing(AGGREGATES)));
            return Expr::error(span);
        }
        match (self.globals.item(function), self.types.get(function)) {
            (Some(Global::Callable(index)), _) if !is_hidden => {
                self.global(name);
                return self.call_declared(index, name, &call.arguments, span);
            }
            (_, Some((ty @ Type::Record(id), declared))) if !is_hidden => {
                self.outline.refer(name.span, declared);
                let fields = self.arguments(name, &self.program[id].fields.clone(), &call.arguments, span);
                return fields.map_or(Expr::error(span), |fields| Expr::new(ExprKind::Make(fields), ty, span));
            }
            (Some(Global::Fact(slot)), _) if !is_built_in && !self.program[slot].keys.is_empty() => {
                return self.fail(Code::BadExpression, span, format!("keys go in square brackets: `{function}[...]`"));
            }
            (Some(_), _) if !is_hidden && function != "now" && call.arguments.is_empty() => {
                return self.expr(&Ast::new(crate::syntax::expression::AstKind::Name(name.clone()), span), hint);
            }
            _ if !is_built_in => {
                let mut candidates = self.globals.names(|global| matches!(global, Global::Callable(_)));
                candidates.extend(self.types.names(|ty| matches!(ty, Type::Record(_))));
                candidates.extend(FUNCTIONS.iter().map(|(name, _)| *name).chain(AGGREGATES).map(String::from));
                let elsewhere = [
                    ("average", "mean"),
                    ("avg", "mean"),
                    ("len", "count"),
                    ("rand", "random"),
                    ("power", "pow"),
                    ("int", "floor"),
                ];
                let ours = elsewhere.iter().find(|(theirs, _)| function.eq_ignore_ascii_case(theirs));
                match (self.unknown("function", name, candidates), ours) {
                    (Some(diagnostic), Some((_, ours))) => {
                        _ = diagnostic.help(format!("did you mean `{ours}`?")).guess(*ours)
                    }
                    (Some(diagnostic), _) if function.eq_ignore_ascii_case("if") => {
                        diagnostic.help("a choice is written `if c then a else b`").fix = None
                    }
                    _ => {}
                }
                return Expr::error(span);
            }
            _ => {}
        }

        if let Some(label) = call.arguments.iter().find_map(|(label, _)| label.as_ref()) {
            return self.fail(Code::Unexpected, label.span, format!("`{function}` takes its arguments without names"));
        }
        let arguments: Vec<&Ast> = call.arguments.iter().map(|(_, ast)| ast).collect();
        match arguments[..] {
            [argument] if AGGREGATES.contains(&function) => self.aggregate(call, argument, hint, span),
            _ if function == "list" => self.list(arguments.into_iter(), hint, span),
            _ => self.plain_function(name, &arguments, hint, span).unwrap_or_else(|| {
                let usage = usage.map_or(format!("{function}(x for x in SET)"), String::from);
                self.fail(Code::Unexpected, span, format!("`{function}` is written `{usage}`"))
            }),
        }
    }

    /// `None` if it has the wrong number of arguments.
    fn plain_function(&mut self, name: &Name, arguments: &[&Ast], hint: Option<&Type>, span: Span) -> Option<Expr> {
        let function = name.text.as_str();
        let result = match (function, arguments) {
            ("now", []) => Expr::builtin(Builtin::Now, Vec::new(), Type::Int, span),
            ("min" | "max", [_, _, ..]) | ("clamp", [_, _, _]) => {
                let hint = hint.filter(|hint| matches!(hint.present(), Type::Enum(_)));
                let values = arguments.iter().map(|ast| {
                    let value = self.expr(ast, hint);
                    self.ordered(value)
                });
                let values = values.collect();
                let mut values = self.unify(values).0.into_iter();
                let (first, operation) =
                    (values.next()?, if function == "min" { Arithmetic::Min } else { Arithmetic::Max });
                if function == "clamp" {
                    clamped(first, values.next(), values.next())
                } else {
                    balanced(operation, std::iter::once(first).chain(values).collect())?
                }
            }
            ("abs" | "floor" | "ceil" | "round", [argument]) => {
                let value = self.expr(argument, None);
                let value = self.numeric(value);
                match (function, value.ty.clone()) {
                    ("abs", ty) => value.apply(Builtin::Abs, ty),
                    ("floor", Type::Number) => value.apply(Builtin::Floor, Type::Int),
                    ("ceil", Type::Number) => value.apply(Builtin::Ceil, Type::Int),
                    ("round", Type::Number) => value.apply(Builtin::Round, Type::Int),
                    _ => value,
                }
            }
            ("whole", [argument]) => self.expr_as(argument, &Type::Number).apply(Builtin::Whole, Type::Number),
            ("sqrt", [argument]) => self.expr_as(argument, &Type::Number).apply(Builtin::Sqrt, Type::Number),
            ("pow", [_, _]) => Expr::builtin(
                Builtin::Pow,
                arguments.iter().map(|ast| self.expr_as(ast, &Type::Number)).collect(),
                Type::Number,
                span,
            ),
            ("length", [text]) => self.expr_as(text, &Type::Text).apply(Builtin::Characters, Type::Int).at(span),
            ("contains", [_, _]) => Expr::builtin(
                Builtin::Contains,
                arguments.iter().map(|ast| self.expr_as(ast, &Type::Text)).collect(),
                Type::Bool,
                span,
            ),
            ("handle", [actor]) => self.expr_as(actor, &Type::Actor).apply(Builtin::Handle, Type::Text),
            ("chance", [argument]) => self.chance(name, argument, span),
            ("random", [_, _]) => {
                let ends: Vec<Expr> = arguments.iter().map(|ast| self.expr_as(ast, &Type::Int)).collect();
                if let [Some(low), Some(high)] = [&ends[0], &ends[1]].map(|end| end.constant()?.number())
                    && low > high
                {
                    return Some(self.fail(
                        Code::OutOfBounds,
                        span,
                        format!("the low end, {low}, is above the high end, {high}"),
                    ));
                }
                self.rolled(name, Builtin::Random, ends, Type::Int, span)
            }
            ("unlocked" | "hint" | "progress", [argument]) => {
                let unlock = self.expr_as(argument, &Type::UNLOCK);
                self.unlock_state(function, unlock.at(span))
            }
            _ => return None,
        };
        Some(result.at(span))
    }

    pub(super) fn call_declared(&mut self, index: usize, name: &Name, arguments: &Arguments, span: Span) -> Expr {
        let callable = self.callables[index].clone();
        if callable.keyword == "table" {
            return self.fail(
                Code::BadExpression,
                span,
                format!("a table is read with square brackets: `{}[...]`", name.text),
            );
        }
        let is_allowed = callable.keyword != "lines" || self.may_use_state(name);
        let arguments = self.arguments(name, &callable.params, arguments, span).filter(|_| is_allowed);
        arguments.map_or(Expr::error(span), |arguments| self.call_function(callable.function, arguments, span))
    }

    fn arguments(&mut self, callee: &Name, params: &[Field], given: &Arguments, span: Span) -> Option<Vec<Expr>> {
        let mut values: Vec<Option<Expr>> = vec![None; params.len()];
        for (position, (label, ast)) in given.iter().enumerate() {
            let index = label.as_ref().map_or(Some(position), |label| self.field_index(params, label, "field"))?;
            if index >= params.len() {
                let message = format!(
                    "`{}` takes {}, but is given {}",
                    callee.text,
                    counted(params.len(), "argument"),
                    given.len()
                );
                self.diagnostics.add(Code::Unexpected, ast.span, message);
                return None;
            }
            if let Some(first) = &values[index] {
                self.diagnostics
                    .add(Code::Repeated, ast.span, format!("`{}` is given twice", params[index].named.name))
                    .label(first.span, "first here");
            }
            values[index] = Some(self.expr_as(ast, &params[index].ty));
        }
        self.complete(&callee.text, params, values, span)
    }

    /// Fills in `none` for each optional parameter that was left out, and reports any other.
    pub(super) fn complete(
        &mut self,
        callee: &str,
        params: &[Field],
        values: Vec<Option<Expr>>,
        span: Span,
    ) -> Option<Vec<Expr>> {
        let pairs = || params.iter().zip(&values);
        let missing: Vec<&Field> = pairs()
            .filter(|(param, value)| value.is_none() && !param.ty.is_optional() && param.ty != Type::Unknown)
            .map(|(param, _)| param)
            .collect();
        if let Some(first) = missing.first() {
            let ty = self.type_name(&first.ty);
            let message = format!("`{callee}` also needs {}", listing(missing.iter().map(|param| &param.named.name)));
            let message = if values.iter().all(Option::is_none) { message.replace(" also ", " ") } else { message };
            self.diagnostics
                .add(Code::Missing, span, message)
                .label(first.named.span, "declared here")
                .help(format!("give `{}` a value of type `{ty}`", first.named.name));
            return None;
        }
        let values: Vec<Expr> = params
            .iter()
            .zip(values)
            .map(|(param, value)| value.unwrap_or_else(|| Expr::none(param.ty.clone(), span)))
            .collect();
        values.iter().all(|value| value.ty != Type::Unknown).then_some(values)
    }
}

/// Combines in pairs, so that a long list of arguments stays shallow.
fn balanced(operation: Arithmetic, mut values: Vec<Expr>) -> Option<Expr> {
    if values.len() < 2 {
        return values.pop();
    }
    let second_half = values.split_off(values.len() / 2);
    Some(balanced(operation, values)?.arithmetic(operation, balanced(operation, second_half)?))
}
