//! `def`, `curve` and `lines`, and the signature of everything that an expression can call.

use std::collections::BTreeMap;

use tagalong_abi::{hash, layout};

use super::Checker;
use super::aggregates::pushed;
use super::frame::Rolls;
use super::gather::{Declaration, Declarations};
use super::names::{Callable, Global};
use super::shape::Shape;
use super::types::field;
use crate::diagnostic::Code;
use crate::ir::{Arithmetic, Builtin, Comparison, Constant, Expr, ExprKind, Field, Named, Query, Stmt, Type};
use crate::syntax::expression::parse_template;
use crate::syntax::tree::{Entry, Node};

/// A def's expression, which follows its typed parameters.
fn inline_body<'n>(declaration: &Declaration<'n>) -> Option<&'n Entry> {
    let node = declaration.node;
    node.args[1..].last().filter(|last| last.ty.is_none() && !node.has_block)
}

impl<'a> Checker<'a> {
    pub(super) fn declare_callables<'d>(
        &mut self,
        declarations: &'d Declarations<'a>,
    ) -> Vec<(usize, &'d Declaration<'a>)> {
        let mut declared = Vec::new();
        for declaration in declarations.of(&["def", "view", "value", "curve", "lines", "table"]) {
            let (node, name) = (declaration.node, &declaration.name);
            let (keyword, result) = match declaration.keyword() {
                "curve" => ("curve", Type::Number),
                "lines" => ("lines", Type::Text),
                "def" | "view" => ("def", self.annotation(&node.args[0])),
                "value" => ("value", self.annotation(&node.args[0])),
                _ => ("table", self.annotation(&node.args[0])),
            };
            let is_walled = matches!(keyword, "def" | "lines") && self.flag(node, "pov");
            let is_view = node.is("view");
            self.program.for_players.extend(is_view.then_some(name.span));
            let params = match keyword {
                "curve" => vec![field("x", Type::Number)],
                "table" => self.table_axes(node),
                _ => {
                    let end = node.args.len() - usize::from(keyword == "def" && inline_body(declaration).is_some());
                    self.params_with_self(&node.args[1..end], is_walled || is_view)
                }
            };
            let function = self.reserve(format!("{} `{}`", node.name.text, name.text), name.span, result);
            self.program[function].is_walled = is_walled;
            let named = self.named(declaration);
            if matches!(keyword, "def" | "value") {
                let params = self.add_params(named, params.clone());
                self.program.queries.push(Query { params, run: function });
            }
            self.declare_global(name, Global::Callable(self.callables.len()));
            declared.push((self.callables.len(), declaration));
            self.callables.push(Callable { keyword, function, params });
        }
        declared
    }

    pub(super) fn params_with_self(&mut self, entries: &[Entry], has_self: bool) -> Vec<Field> {
        let writes_self = entries.first().is_some_and(|first| {
            first.string() == Some("self") && first.ty.as_ref().is_some_and(|ty| ty.text == "actor")
        });
        let implied = (has_self && !writes_self).then(|| field("self", Type::Actor));
        self.fields(implied.into_iter().collect(), entries, "parameter")
    }

    pub(super) fn define_def(&mut self, index: usize, declaration: &Declaration) {
        let usage = "def (type)name (type)parameter ... \"EXPRESSION\"";
        self.declaration_shape(declaration, Shape::new(usage).typed().params().props(&["pov"]).block());
        let Callable { function, params, .. } = self.callables[index].clone();
        let result = self.program[function].result.clone();
        // What an `extend` adds comes before the fallback, which is the `else` or the inline expression.
        let (fallbacks, steps): (Vec<&Node>, Vec<&Node>) = declaration.children().partition(|child| child.is("else"));
        self.define(function, &params, Rolls::Barred("a `def`"), |this| {
            let mut body = Vec::new();
            let mut row = Vec::new();
            steps.iter().for_each(|step| this.def_step(step, &result, &mut body, &mut row));
            fallbacks.first().into_iter().for_each(|fallback| body.extend(this.mark("case", fallback.span)));
            for extra in fallbacks.iter().skip(usize::from(inline_body(declaration).is_none())) {
                this.diagnostics.add(Code::Repeated, extra.span, "this `def` already has a fallback");
            }
            if let Some(late) =
                declaration.node.children.iter().skip_while(|child| !child.is("else")).find(|child| !child.is("else"))
            {
                this.diagnostics.add(Code::Unexpected, late.span, "this comes after the `else`, which must be last");
            }
            match (inline_body(declaration), fallbacks.first()) {
                (Some(entry), _) => body.push(Stmt::give(this.entry_as(entry, &result))),
                (None, Some(node)) if this.shape(node, Shape::new("else VALUE").args(1)) => {
                    body.push(Stmt::give(this.entry_as(&node.args[0], &result)))
                }
                (None, None) if steps.iter().all(|step| step.is("case") || step.is("let")) => {
                    let needs = if declaration.node.has_block {
                        "an `else VALUE`, for when no case holds"
                    } else {
                        "an expression in quotes, or a block of cases"
                    };
                    this.diagnostics.add(Code::Missing, declaration.name.span, format!("this `def` needs {needs}"));
                }
                _ => {}
            }
            body
        });
    }

    fn def_step(&mut self, step: &Node, result: &Type, body: &mut Vec<Stmt>, row: &mut Vec<(usize, bool)>) {
        if step.is("let") {
            self.let_statement(step, body);
        } else if !step.is("case") {
            self.stray_child(step, "a `def`", &["case", "else", "let"]);
        } else if self.shape(step, Shape::new("case \"CONDITION\" VALUE").args(2)) {
            let ast = self.parse(&step.args[0]);
            let condition = self.expr_as(&ast, &Type::Bool);
            self.note_in_row("case", &condition, row, false);
            let value = self.scoped(|this| {
                this.assume(&ast, true);
                this.entry_as(&step.args[1], result)
            });
            body.push(Stmt::when(condition, [self.mark("case", step.span), vec![Stmt::give(value)]].concat()));
            self.assume(&ast, false);
        }
    }

    pub(super) fn define_curve(&mut self, index: usize, declaration: &Declaration) {
        self.declaration_shape(declaration, Shape::new("curve NAME { at X Y; ... }").block());
        let mut points = Vec::new();
        for child in declaration.children() {
            if !child.is("at") {
                self.stray_child(child, "a curve", &["at"]);
            } else if self.shape(child, Shape::new("at X Y").args(2)) {
                let [x, y] = [0, 1].map(|position| {
                    self.constant_value(&child.args[position], &Type::Number).as_ref().and_then(Constant::number)
                });
                points.extend(x.zip(y).map(|(x, y)| (x, y, child.span)));
            }
        }
        if declaration.children().next().is_none() {
            self.diagnostics
                .add(Code::Missing, declaration.name.span, "a curve needs a point")
                .help("as in `{ at 0 0.9; at 600 0.4 }`");
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Callable { function, params, .. } = self.callables[index].clone();
        self.define(function, &params, Rolls::default(), |this| {
            let x = this.param(0);
            let flat = |comparison, (at, y, span)| {
                Stmt::when(
                    x.clone().compare(comparison, Expr::number(at, span)),
                    vec![Stmt::give(Expr::number(y, span))],
                )
            };
            let mut body: Vec<Stmt> =
                points.first().map(|&first| flat(Comparison::AtMost, first)).into_iter().collect();
            for &[(x0, y0, earlier), (x1, y1, span)] in points.array_windows() {
                if x0 == x1 {
                    this.diagnostics
                        .add(Code::Repeated, span, format!("the curve has two points at {x0}"))
                        .label(earlier, "the other");
                }
                let difference = |a, b| Expr::number(a, span).arithmetic(Arithmetic::Subtract, Expr::number(b, span));
                let share = x
                    .clone()
                    .arithmetic(Arithmetic::Subtract, Expr::number(x0, span))
                    .arithmetic(Arithmetic::Divide, difference(x1, x0));
                let y = Expr::number(y0, span)
                    .arithmetic(Arithmetic::Add, difference(y1, y0).arithmetic(Arithmetic::Multiply, share));
                body.push(Stmt::when(
                    x.clone().compare(Comparison::Below, Expr::number(x1, span)),
                    vec![Stmt::give(y)],
                ));
            }
            body.extend(points.last().map(|&(_, y, span)| Stmt::give(Expr::number(y, span))));
            body
        });
    }

    pub(super) fn define_lines(&mut self, index: usize, declaration: &Declaration) {
        self.declaration_shape(
            declaration,
            Shape::new("lines NAME (type)parameter ... { line \"...\" }").params().props(&["pov"]).block(),
        );
        let Callable { function, params, .. } = self.callables[index].clone();
        if !declaration.children().any(|line| line.prop("when").is_none()) {
            let help = "add a `line` with no `when=`, so that there is always something to say";
            self.diagnostics.add(Code::Missing, declaration.name.span, "these lines have no fallback").help(help);
        }
        let mut by_priority: BTreeMap<i64, Vec<&Node>> = BTreeMap::new();
        for line in declaration.children() {
            if !line.is("line") {
                self.stray_child(line, "`lines`", &["line"]);
            } else if self
                .shape(line, Shape::new("line \"TEXT\" when=CONDITION priority=N").args(1).props(&["when", "priority"]))
            {
                let priority = line.prop("priority").and_then(|entry| self.constant_int(entry, i64::MIN, "a priority"));
                by_priority.entry(priority.unwrap_or(0)).or_default().push(line);
            }
        }
        let name = self.named(declaration).within("lines ", "");
        self.define(function, &params, Rolls::Allowed(name.within("rolls in ", "")), |this| {
            by_priority.values().rev().flat_map(|lines| this.choose_line(&name, lines)).collect()
        });
    }

    /// Gives one of these lines, if any is eligible.
    fn choose_line(&mut self, name: &Named, lines: &[&Node]) -> Vec<Stmt> {
        let (span, mut body, mut texts) = (lines[0].span, Vec::new(), Vec::new());
        let (eligible, read_eligible) = self.variable(Expr::empty_list(Type::Int, span), &mut body);
        for (position, line) in lines.iter().enumerate() {
            let first_reference = self.outline.references.len();
            let (condition, text) = self.scoped(|this| {
                let condition = line.prop("when").map_or(Expr::bool(true, span), |when| this.assumed(when));
                line.prop("when").into_iter().for_each(|_| this.note_condition("line's condition", &condition));
                let template = parse_template(&line.args[0], this.diagnostics);
                (condition, this.expr_as(&template, &Type::Text).after(this.mark("line", line.span)))
            });
            if lines.len() == 1 {
                return vec![Stmt::when(condition, vec![Stmt::give(text)])];
            }
            // A save knows a line by its text, so adding or moving one does not disturb the others.
            let identity = hash::bytes(self.in_oldest_names(&line.args[0], first_reference).as_bytes()) as u32 >> 1 | 1;
            let token = Expr::int(layout::pair(identity, position as u32), span);
            body.push(Stmt::when(condition, vec![Stmt::assign(eligible, pushed(&read_eligible, token))]));
            texts.push(text);
        }
        // Behind the wall, what others have said must not sway the choice.
        let speaker = self.frame.is_walled.then(|| self.param(0));
        let used = self.bookkeeping(name.clone(), speaker.is_some(), vec![Type::Int]);
        let position = Expr::builtin(
            Builtin::PickLine(used),
            speaker.into_iter().chain([read_eligible.clone()]).collect(),
            Type::Int,
            span,
        );
        let any_eligible =
            read_eligible.apply(Builtin::Length, Type::Int).compare(Comparison::Above, Expr::int(0, span));
        body.push(Stmt::when(
            any_eligible,
            vec![Stmt::give(Expr::new(ExprKind::Select(position.into(), texts), Type::Text, span))],
        ));
        body
    }
}
