//! Calls: to the built-in functions, to what the pack declares, and to records.

use super::Checker;
use crate::diagnostic::{Code, counted, listing};
use crate::model::{Field, Type};
use crate::resolve::{FormulaId, Global};
use crate::schema::{Aggregate, Effect, Function, Keyword, Typing};
use crate::source::Span;
use crate::syntax::expression::{Ast, Call};
use crate::syntax::tree::Name;
use crate::typed::{Asked, Expr, ExprKind};

type Arguments = [(Option<Name>, Ast)];

/// What other languages call our functions.
const ELSEWHERE: [(&str, &str); 6] =
    [("average", "mean"), ("avg", "mean"), ("len", "count"), ("rand", "random"), ("power", "pow"), ("int", "floor")];

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &Call, hint: Option<&Type>, span: Span) -> Expr {
        let (name, word) = (&call.name, call.name.text.as_str());
        let (function, aggregate) = (Function::called(word), Aggregate::called(word));
        let is_built_in = function.is_some() || aggregate.is_some();
        // A pack may reuse a built-in's name, without changing what its libraries mean by it.
        let is_hidden = is_built_in && (self.reader.is_library(span) || call.source.is_some());

        if let Some(separator) = call.separator.as_ref().filter(|_| aggregate != Some(Aggregate::Join)) {
            return self.fail(Code::Unexpected, separator.span, "only `join` takes `with`");
        }
        if let Some(weight) = call.weight.as_ref().filter(|_| aggregate != Some(Aggregate::Pick)) {
            return self.fail(Code::Unexpected, weight.span, "only `pick` takes `weight`");
        }
        if call.source.is_some() && aggregate.is_none() {
            let diagnostic = self.report(Code::UnknownName, name.span, format!("`{word}` cannot take a `for`"));
            let help = format!("those that can are {}", listing(Aggregate::words()));
            diagnostic.suggest(word, Aggregate::words()).help.get_or_insert(help);
            return Expr::error(span);
        }
        match (self.names.globals.item(name), self.names.types.get(name)) {
            _ if is_hidden => self.built_in(call, hint, span),
            (Some(Global::Formula(id, keyword)), _) => {
                self.global(name);
                self.call_formula(id, keyword, name, &call.arguments, span)
            }
            (_, Some((ty @ Type::Record(id), declared))) => {
                self.reader.outline.refer(name.span, declared);
                let fields = self.arguments(name, &self.pack.types[id].fields.clone(), &call.arguments, span);
                fields.map_or(Expr::error(span), |fields| Expr::new(ExprKind::Items(fields), ty, span))
            }
            (Some(Global::Fact(state)), _) if !is_built_in && !self.pack[state].keys.is_empty() => {
                self.fail(Code::BadExpression, span, format!("keys go in square brackets: `{word}[...]`"))
            }
            (Some(_), _) if function != Some(Function::Now) && call.arguments.is_empty() => self.name(name, hint),
            _ if is_built_in => self.built_in(call, hint, span),
            _ => {
                self.unknown_function(name);
                Expr::error(span)
            }
        }
    }

    fn unknown_function(&mut self, name: &Name) {
        let mut candidates =
            self.names.globals.names(|global| matches!(global, Global::Formula(..) | Global::Unlocks(_)));
        candidates.extend(self.names.types.names(|ty| matches!(ty, Type::Record(_))));
        candidates.extend(Function::words().chain(Aggregate::words()).map(String::from));
        let Some(diagnostic) = self.reader.unknown("function", name, candidates) else { return };
        if let Some((_, ours)) = ELSEWHERE.iter().find(|(theirs, _)| name.text.eq_ignore_ascii_case(theirs)) {
            diagnostic.help(format!("did you mean `{ours}`?")).guess(*ours);
        } else if name.text.eq_ignore_ascii_case("if") {
            diagnostic.help("a choice is written `if c then a else b`").fix = None;
        }
    }

    fn built_in(&mut self, call: &Call, hint: Option<&Type>, span: Span) -> Expr {
        let word = call.name.text.as_str();
        if let Some(label) = call.arguments.iter().find_map(|(label, _)| label.as_ref()) {
            return self.fail(Code::Unexpected, label.span, format!("`{word}` takes its arguments without names"));
        }
        let arguments: Vec<&Ast> = call.arguments.iter().map(|(_, ast)| ast).collect();
        let usage = match (Aggregate::called(word), Function::called(word), &arguments[..]) {
            (Some(aggregate), _, [argument]) => return self.summary(aggregate, call, argument, hint, span),
            (Some(Aggregate::List), ..) => return self.list(arguments.into_iter(), hint, span),
            (_, Some(Function::Stacks), [who, effect]) => return self.ask_of_stacks(Asked::Count, who, effect, span),
            (_, Some(Function::TimeLeft), [who, effect]) => {
                return self.ask_of_stacks(Asked::TimeLeft, who, effect, span);
            }
            (_, Some(Function::Parts), [value]) => return self.parts(value, span),
            (_, Some(function), _) => match self.function_arguments(function, &arguments, hint) {
                Some((values, ty)) => return self.function(function, &call.name, values, ty, span),
                None => function.form().usage,
            },
            (aggregate, None, _) => aggregate.map_or(word, |aggregate| aggregate.form().usage),
        };
        self.fail(Code::Unexpected, span, format!("`{word}` is written `{usage}`"))
    }

    /// Also gives the type of the result, or `None` if there are too few or too many.
    fn function_arguments(
        &mut self,
        function: Function,
        given: &[&Ast],
        hint: Option<&Type>,
    ) -> Option<(Vec<Expr>, Type)> {
        match (&function.form().typing, given) {
            (Typing::Fixed(params, result), _) if params.len() == given.len() => {
                Some((given.iter().zip(*params).map(|(ast, ty)| self.expr_as(ast, ty)).collect(), (*result).clone()))
            }
            (&Typing::Ordered(fewest, most), _) if (fewest..=most).contains(&given.len()) => {
                let hint = hint.filter(|hint| matches!(hint.present(), Type::Enum(_)));
                let mut values = Vec::new();
                for ast in given {
                    let value = self.expr(ast, hint);
                    values.push(self.ordered(value));
                }
                Some(self.unify(values))
            }
            (Typing::Row, [row]) => Some((vec![self.remembered_row(row)], Type::Bool)),
            (typing @ (Typing::KeepsType | Typing::Rounds), [only]) => {
                let value = self.expr(only, None);
                let value = self.numeric(value);
                let is_rounded = matches!(typing, Typing::Rounds) && !value.is_error();
                let ty = if is_rounded { Type::Int } else { value.ty.clone() };
                Some((vec![value], ty))
            }
            _ => None,
        }
    }

    fn function(&mut self, function: Function, name: &Name, mut arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let numbers: Vec<Option<f64>> = arguments.iter().map(Expr::constant_number).collect();
        match (function, &numbers[..]) {
            (Function::Chance, &[Some(chance)]) if !(0.0..=1.0).contains(&chance) => {
                let message = format!("a chance runs from 0 to 1, but this is {chance}");
                let diagnostic = self.report(Code::OutOfBounds, arguments[0].span, message);
                if (1.0..=100.0).contains(&chance) {
                    let share = (chance / 100.0).to_string();
                    diagnostic.help(format!("for {chance}%, write `{share}`")).guess(share);
                }
            }
            (Function::Random, &[Some(low), Some(high)]) if low > high => {
                return self.fail(
                    Code::OutOfBounds,
                    span,
                    format!("the low end, {low}, is above the high end, {high}"),
                );
            }
            _ => {}
        }
        if (function.form().effect == Effect::Rolls && !self.may_roll(name)) || arguments.iter().any(Expr::is_error) {
            return Expr::error(span);
        }
        if matches!(function.form().typing, Typing::Rounds) && arguments[0].ty == Type::Int {
            return arguments.remove(0).at(span);
        }
        Expr::new(ExprKind::Builtin(function, arguments), ty, span)
    }

    pub(super) fn call_formula(
        &mut self,
        id: FormulaId,
        keyword: Keyword,
        name: &Name,
        given: &Arguments,
        span: Span,
    ) -> Expr {
        if keyword == Keyword::Table {
            let message = format!("a table is read with square brackets: `{}[...]`", name.text);
            return self.fail(Code::BadExpression, span, message);
        }
        let is_allowed = keyword != Keyword::Lines || self.may_vary(name);
        match self.arguments(name, &self.pack[id].params.fields.clone(), given, span) {
            Some(arguments) if is_allowed => {
                Expr::new(ExprKind::Call(id, arguments), self.pack[id].result.clone(), span)
            }
            _ => Expr::error(span),
        }
    }

    fn arguments(&mut self, callee: &Name, params: &[Field], given: &Arguments, span: Span) -> Option<Vec<Expr>> {
        let values = self.given_arguments(callee, params, given)?;
        self.complete(&callee.text, params, values, span)
    }

    /// Matches arguments to parameters, by position or by name.
    pub(super) fn given_arguments(
        &mut self,
        callee: &Name,
        params: &[Field],
        given: &Arguments,
    ) -> Option<Vec<Option<Expr>>> {
        let mut values: Vec<Option<Expr>> = vec![None; params.len()];
        let seen: Vec<usize> =
            (0..params.len()).filter(|&index| self.sees(callee.span, &params[index].named)).collect();
        for (position, (label, ast)) in given.iter().enumerate() {
            let by_position = seen.get(position).copied().unwrap_or(params.len());
            let index = label.as_ref().map_or(Some(by_position), |label| self.field_index(params, label))?;
            if index >= params.len() {
                let takes = counted(seen.len(), "argument");
                let message = format!("`{}` takes {takes}, but is given {}", callee.text, given.len());
                self.report(Code::Unexpected, ast.span, message);
                return None;
            }
            if let Some(first) = &values[index] {
                self.report(Code::Repeated, ast.span, format!("`{}` is given twice", params[index].named.name))
                    .label(first.span, "first here");
            }
            values[index] = Some(self.expr_as(ast, &params[index].ty));
        }
        Some(values)
    }

    /// Fills in `none` for each optional parameter that was left out, and reports any other.
    pub(super) fn complete(
        &mut self,
        callee: &str,
        params: &[Field],
        values: Vec<Option<Expr>>,
        span: Span,
    ) -> Option<Vec<Expr>> {
        let or_unseen = |(param, value): (&Field, Option<Expr>)| {
            value.or_else(|| self.starting_value(&param.ty, span).filter(|_| !self.sees(span, &param.named)))
        };
        let values: Vec<Option<Expr>> = params.iter().zip(values).map(or_unseen).collect();
        let is_needed = |param: &Field| !param.ty.is_optional() && param.ty != Type::Unknown;
        let missing: Vec<&Field> = params
            .iter()
            .zip(&values)
            .filter(|(param, value)| value.is_none() && is_needed(param))
            .map(|(param, _)| param)
            .collect();
        if let Some(first) = missing.first() {
            let also = if values.iter().any(Option::is_some) { " also" } else { "" };
            let message = format!("`{callee}`{also} needs {}", listing(missing.iter().map(|param| &param.named.name)));
            let help = format!("give `{}` a value of type `{}`", first.named.name, self.type_name(&first.ty));
            self.report(Code::Missing, span, message).label(first.named.span, "declared here").help(help);
            return None;
        }
        let filled =
            |(param, value): (&Field, Option<Expr>)| value.unwrap_or_else(|| Expr::none(param.ty.clone(), span));
        let values: Vec<Expr> = params.iter().zip(values).map(filled).collect();
        (!values.iter().any(Expr::is_error)).then_some(values)
    }
}
