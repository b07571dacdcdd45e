//! `value`, and the modifiers that abilities and unlocks apply to it.

use std::collections::HashMap;

use super::Checker;
use super::frame::Rolls;
use super::gather::{Declaration, Declarations};
use super::names::{Callable, Global};
use super::shape::Shape;
use super::state::clamped;
use crate::diagnostic::Code;
use crate::ir::{Arithmetic, EnumId, Expr, Local, Set, Stmt, StmtKind, Type};
use crate::syntax::tree::{Entry, Node};

pub struct Modifier<'a> {
    node: &'a Node,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Ability { tag: usize, stacks: bool },
    Unlock(usize),
}

/// Whose abilities count.
#[derive(Clone)]
enum Holders {
    Tag(Expr),
    Actor(Expr),
}

/// The running `add`, `percent` and `times`.
type Totals = [(&'static str, Arithmetic, Local, Expr); 3];

impl<'a> Checker<'a> {
    /// The modifiers of each value, by its position among the callables.
    pub(super) fn modifiers(&mut self, declarations: &Declarations<'a>) -> HashMap<usize, Vec<Modifier<'a>>> {
        let mut modifiers: HashMap<usize, Vec<Modifier>> = HashMap::new();
        for declaration in declarations.of(&["ability", "unlock"]) {
            let (is_ability, name) = (declaration.keyword() == "ability", &declaration.name.text);
            let source = if is_ability {
                self.declaration_shape(
                    declaration,
                    Shape::new("ability NAME { VALUE add=N }").props(&["stacks"]).block(),
                );
                let stacks = self.flag(declaration.node, "stacks");
                self.idle_abilities.extend(declaration.children().next().is_none().then_some(declaration.name.span));
                self.member_index(EnumId::TAG, name).map(|tag| Source::Ability { tag, stacks })
            } else {
                self.member_index(EnumId::UNLOCK, name).map(Source::Unlock)
            };
            for node in declaration.children().filter(|child| is_ability || !child.is("then")) {
                if let Some((value, source)) = self.modified_value(node).zip(source) {
                    modifiers.entry(value).or_default().push(Modifier { node, source });
                }
            }
        }
        modifiers
    }

    fn modified_value(&mut self, node: &Node) -> Option<usize> {
        let is_value = |this: &Self, global: &Global| matches!(global, Global::Callable(index) if this.callables[*index].keyword == "value");
        let Some(Global::Callable(index)) = self.global(&node.name).filter(|global| is_value(self, global)) else {
            let is_statement = super::STATEMENTS.contains(&node.name.text.as_str());
            if let Some(diagnostic) = self
                .unknown("value", &node.name, self.globals.names(|global| is_value(self, global)))
                .filter(|_| is_statement)
            {
                diagnostic.help("only modifiers go here; an unlock's statements go in `then { ... }`");
            }
            return None;
        };
        let before = self.diagnostics.len();
        self.shape(
            node,
            Shape::new("VALUE add=N percent=N times=N when=CONDITION").props(&["add", "percent", "times", "when"]),
        );
        if node.props.iter().all(|(key, _)| key.text == "when") && self.diagnostics.len() == before {
            self.diagnostics
                .add(Code::Missing, node.span, "this modifier changes nothing")
                .help("give it `add=`, `percent=` or `times=`");
        }
        Some(index)
    }

    pub(super) fn define_value(&mut self, index: usize, declaration: &Declaration, modifiers: &[Modifier]) {
        let usage = "value (type)name (type)parameter ... base=N from=TAG min=N max=N";
        self.declaration_shape(
            declaration,
            Shape::new(usage).typed().params().props(&["base", "from", "where", "min", "max"]),
        );
        let Callable { function, params, .. } = self.callables[index].clone();
        let (node, span, ty) = (declaration.node, declaration.name.span, self.program[function].result.clone());
        self.program[function].is_assembled = true;
        if !ty.is_numeric() {
            if ty != Type::Unknown {
                self.diagnostics
                    .add(Code::WrongType, span, "a `value` is an `int` or a `number`")
                    .help("a `def` can be of any type");
            }
            return;
        }
        self.define(function, &params, Rolls::Barred("a `value`"), |this| {
            let mut body = Vec::new();
            let base = node.prop("base").map_or(Expr::numeric(0, &ty, span), |base| this.entry_as(base, &ty));
            let base = this.hold(base, &mut body);
            body.extend(this.mark_with("value", span, vec![("base".into(), base.clone())]));
            let totals: Totals =
                [("add", Arithmetic::Add, 0), ("percent", Arithmetic::Add, 0), ("times", Arithmetic::Multiply, 1)].map(
                    |(key, operation, start)| {
                        let (local, read) = this.variable(Expr::numeric(start, &ty, span), &mut body);
                        (key, operation, local, read)
                    },
                );
            let holders = node.prop("from").map(|from| this.holders(from));
            match (node.prop("where"), &holders) {
                (Some(filter), None) => {
                    _ = this.diagnostics.add(
                        Code::Unexpected,
                        filter.span,
                        "`where=` narrows `from=`, which this value lacks",
                    )
                }
                (Some(filter), Some(_)) => this.scoped(|this| {
                    let holder = this.temporary(Type::Actor, span).1;
                    this.bind_implied("holder", holder);
                    this.entry_as(filter, &Type::Bool);
                }),
                _ => {}
            }
            for modifier in modifiers {
                body.extend(this.scoped(|this| this.apply(modifier, declaration, holders.clone(), &totals)));
            }

            let [added, percent, times] = totals.map(|(.., read)| read);
            let mut value = base.arithmetic(Arithmetic::Add, added);
            if ty == Type::Number {
                let hundred = Expr::number(100.0, span);
                value = value.arithmetic(Arithmetic::Multiply, hundred.clone().arithmetic(Arithmetic::Add, percent));
                value = value.arithmetic(Arithmetic::Divide, hundred).arithmetic(Arithmetic::Multiply, times);
            }
            let [min, max] = this.bounds(declaration, &ty);
            body.push(Stmt::give(clamped(value, min, max)));
            body
        });
    }

    fn holders(&mut self, from: &Entry) -> Option<Holders> {
        let name = self.word(from)?;
        if let Some(param) = self.binding(&name.text).filter(|param| *param.value.ty.present() == Type::Actor).cloned()
        {
            self.outline.refer(name.span, param.span);
            return Some(Holders::Actor(param.value.at(name.span)));
        }
        if self.member_index(EnumId::TAG, &name.text).is_none() {
            let params = self.frame.scope.iter().map(|param| param.name.clone());
            self.unknown("tag or actor parameter", &name, params.chain(self.member_names(EnumId::TAG)).collect());
            return None;
        }
        Some(Holders::Tag(self.member_expr(EnumId::TAG, &name)))
    }

    /// `holders` is `None` without `from=`, and `Some(None)` if that is wrong.
    fn apply(
        &mut self,
        modifier: &Modifier,
        value: &Declaration,
        holders: Option<Option<Holders>>,
        totals: &Totals,
    ) -> Option<Stmt> {
        let (node, span) = (modifier.node, modifier.node.span);
        let (mut conditions, mut turn) = (Vec::new(), None);
        match (modifier.source, holders) {
            (Source::Unlock(unlock), _) => {
                conditions.push(self.unlock_state("unlocked", Expr::member(unlock, Type::UNLOCK, span)))
            }
            (_, Some(None)) => return None,
            (_, None) => {
                let message = format!("`{}` has no `from=`, so no ability can modify it", value.name.text);
                let help = "say whose abilities count: `from=TAG`, or `from=` an actor parameter";
                self.diagnostics
                    .add(Code::Missing, node.name.span, message)
                    .label(value.name.span, "declared here")
                    .help(help);
                return None;
            }
            (Source::Ability { tag, stacks }, Some(Some(holders))) => {
                let holder = match holders {
                    Holders::Actor(actor) => {
                        conditions.extend(actor.ty.is_optional().then(|| actor.clone().not_none()));
                        actor.retyped(Type::Actor)
                    }
                    Holders::Tag(among) => {
                        let (local, holder) = self.temporary(Type::Actor, among.span);
                        turn = Some((local, among, stacks));
                        holder
                    }
                };
                self.bind_implied("holder", holder.clone());
                conditions.push(holder.at(span).has(tag));
                conditions.extend(value.node.prop("where").map(|filter| self.assumed(filter)));
            }
        }
        let when = node.prop("when").map(|when| self.assumed(when));
        when.iter().for_each(|when| self.note_condition("modifier's condition", when));
        conditions.extend(when);

        let mut effects = Vec::new();
        let holder = self.binding("holder").filter(|_| matches!(modifier.source, Source::Ability { .. }));
        let mut operands: Vec<(String, Expr)> =
            holder.map(|holder| ("holder".into(), holder.value.clone())).into_iter().collect();
        for (key, operation, total, so_far) in totals {
            let Some(entry) = node.prop(key) else { continue };
            if *key != "add" && so_far.ty == Type::Int {
                let message = format!("`{key}=` needs a `number` value, but `{}` is an `int`", value.name.text);
                self.diagnostics
                    .add(Code::WrongType, entry.span, message)
                    .label(value.name.span, "declared here")
                    .help("declare it `(number)`, or use `add=`");
            } else {
                let amount = self.entry_as(entry, &so_far.ty);
                let amount = self.hold(amount, &mut effects);
                operands.push((key.to_string(), amount.clone()));
                effects.push(Stmt::assign(*total, so_far.clone().at(span).arithmetic(*operation, amount)));
            }
        }
        effects.extend(self.mark_with("modifier", span, operands));
        effects.extend(turn.as_ref().filter(|(.., stacks)| !stacks).map(|_| StmtKind::Break.at(span)));
        let applied = Stmt::when(Expr::all(conditions, span), effects);
        Some(match turn {
            Some((holder, among, _)) => StmtKind::Each(holder, Set::Tag(among.clone()), vec![applied]).at(among.span),
            None => applied,
        })
    }
}
