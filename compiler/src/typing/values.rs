//! `value`, and the modifiers that abilities, effects and unlocks apply to it.

use std::collections::HashMap;

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Comparison, EnumId, Type};
use crate::resolve::{Declaration, EffectId, FormulaId, Global, effect_line};
use crate::schema::{self, Function, Keyword, Line, Statement};
use crate::syntax::tree::{Entry, Node};
use crate::typed::{AMOUNTS, Ability, Asked, Expr, ExprKind, FormulaBody, Loop, Modifier, Set, Stacks, Value};

pub struct ModifierLine<'a> {
    node: &'a Node,
    source: Source,
    source_name: &'a str,
}

#[derive(Clone, Copy)]
enum Source {
    Ability { tag: usize, stacks: bool },
    Effect(EffectId),
    Unlock(usize),
}

/// Whose abilities count.
enum Holders {
    /// There is no `from=`.
    Unsaid,
    Reported,
    Tag(Expr),
    Actor(Expr),
}

impl<'a> Checker<'a> {
    /// Finds the lines of abilities, effects and unlocks that modify each value.
    pub(super) fn modifier_lines(&mut self) -> HashMap<FormulaId, Vec<ModifierLine<'a>>> {
        let mut lines: HashMap<FormulaId, Vec<ModifierLine>> = HashMap::new();
        for declaration in self.declared(&[Keyword::Ability, Keyword::Effect, Keyword::Unlock]) {
            let Some(source) = self.modifier_source(declaration) else { continue };
            let is_a_modifier = |child: &&Node| match source {
                Source::Ability { .. } => true,
                Source::Effect(_) => effect_line(child).is_none(),
                Source::Unlock(_) => !child.is(Line::Then.word()),
            };
            for node in declaration.children().filter(is_a_modifier) {
                let Some(value) = self.modified_value(node, source) else { continue };
                lines.entry(value).or_default().push(ModifierLine {
                    node,
                    source,
                    source_name: &declaration.named.name,
                });
                if matches!(source, Source::Effect(_)) {
                    self.parts_of(value);
                }
            }
        }
        lines
    }

    fn modifier_source(&mut self, declaration: &Declaration) -> Option<Source> {
        let name = &declaration.named.name;
        Some(match declaration.keyword {
            Keyword::Ability => {
                let tag = self.names.member_called(EnumId::TAG, name)?;
                self.pack.abilities.push(Ability { tag, has_modifiers: declaration.children().next().is_some() });
                Source::Ability { tag, stacks: self.reader.flag(declaration.node, "stacks") }
            }
            Keyword::Effect => Source::Effect(self.names.effects.called(name)?),
            _ => Source::Unlock(self.names.member_called(EnumId::UNLOCK, name)?),
        })
    }

    fn modified_value(&mut self, node: &Node, source: Source) -> Option<FormulaId> {
        let Some(Global::Formula(id, Keyword::Value)) = self.global(&node.name) else {
            let values = self.names.globals.names(|global| matches!(global, Global::Formula(_, Keyword::Value)));
            let diagnostic = self.reader.unknown("value", &node.name, values)?;
            if Statement::called(&node.name.text).is_some() {
                diagnostic.help(match source {
                    Source::Effect(_) => {
                        "an effect's statements go in `start { ... }`, `every N { ... }` or `end { ... }`"
                    }
                    _ => "only modifiers go here; an unlock's statements go in `then { ... }`",
                });
            }
            return None;
        };
        let reported = self.reader.diagnostics.len();
        self.reader.fits(node, &schema::MODIFIER);
        if AMOUNTS.iter().all(|key| node.prop(key).is_none()) && self.reader.diagnostics.len() == reported {
            self.report(Code::Missing, node.span, "this modifier changes nothing")
                .help("give it `add=`, `percent=` or `times=`");
        }
        Some(id)
    }

    pub(super) fn value(&mut self, declaration: &Declaration, ty: &Type, lines: &[ModifierLine]) -> FormulaBody {
        let node = declaration.node;
        if !ty.is_numeric() {
            if *ty != Type::Unknown {
                self.report(Code::WrongType, declaration.named.span, "a `value` is an `int` or a `number`")
                    .help("a `def` can be of any type");
            }
            return FormulaBody::Missing;
        }
        let base = node.prop("base").map(|base| self.entry_as(base, ty));
        let holders = node.prop("from").map_or(Holders::Unsaid, |from| self.holders(from));
        match (node.prop("where"), &holders) {
            (None, _) => {}
            (Some(filter), Holders::Unsaid) => {
                self.report(Code::Unexpected, filter.span, "`where=` narrows `from=`, which this value lacks");
            }
            // It is checked even if no ability modifies the value.
            (Some(filter), _) => self.scoped(|this| {
                let holder = this.variable(Type::Actor).read(filter.span);
                this.bind_implied("holder", holder);
                this.entry_as(filter, &Type::Bool);
            }),
        }
        let modifiers = lines
            .iter()
            .filter_map(|line| self.scoped(|this| this.modifier(line, declaration, ty, &holders)))
            .collect();
        let [min, max] = self.bounds(node, ty);
        FormulaBody::Value(Value { base, modifiers, min, max }.into())
    }

    fn holders(&mut self, from: &Entry) -> Holders {
        let Some(name) = self.reader.word(from) else { return Holders::Reported };
        if let Some(param) = self.binding(&name).filter(|param| *param.value.ty.present() == Type::Actor).cloned() {
            self.reader.outline.refer(name.span, param.span);
            return Holders::Actor(param.value.at(name.span));
        }
        if self.names.member(EnumId::TAG, &name).is_none() {
            let params = self.scope.bindings.iter().map(|param| param.name.clone());
            let candidates = params.chain(self.member_names(EnumId::TAG)).collect();
            self.reader.unknown("tag or actor parameter", &name, candidates);
            return Holders::Reported;
        }
        Holders::Tag(self.member_expr(EnumId::TAG, &name))
    }

    fn modifier(&mut self, line: &ModifierLine, value: &Declaration, ty: &Type, holders: &Holders) -> Option<Modifier> {
        let (node, span) = (line.node, line.node.span);
        let mut modifier = Modifier {
            source: line.source_name.into(),
            effect: None,
            search: None,
            stacks: false,
            holder: None,
            in_force: Vec::new(),
            when: None,
            amounts: [None, None, None],
            span,
        };
        let test = |kind| Expr::new(kind, Type::Bool, span);
        match line.source {
            Source::Unlock(unlock) => {
                if let Some(reaches) = node.prop("reaches") {
                    self.report(
                        Code::Unexpected,
                        reaches.span,
                        "an unlock has no holder, so it applies to everyone already",
                    );
                }
                let unlock = Expr::member(unlock, Type::UNLOCK, span);
                modifier.in_force.push(test(ExprKind::Builtin(Function::Unlocked, vec![unlock])));
            }
            Source::Ability { tag, stacks } => {
                let holder = self.holder(&mut modifier, node, value, holders)?;
                let ability = Expr::member(tag, Type::TAG, span);
                self.hold_by(
                    &mut modifier,
                    holder.clone(),
                    test(ExprKind::Has([holder.at(span), ability].into())),
                    value,
                );
                modifier.stacks = stacks;
            }
            Source::Effect(effect) => {
                let (holder, params) =
                    (self.holder(&mut modifier, node, value, holders)?, self.pack[effect].own_params());
                let stacks =
                    Stacks { effect, holder: holder.clone().at(span), arguments: vec![None; params.fields.len()] };
                self.hold_by(&mut modifier, holder, test(ExprKind::Stacks(Asked::Any, stacks.into())), value);
                self.bind_params(&params);
                (modifier.effect, modifier.stacks) = (Some(effect), true);
            }
        }
        modifier.when = node.prop("when").map(|when| self.assumed(when));
        modifier.amounts = AMOUNTS.map(|key| {
            let entry = node.prop(key)?;
            if key == "add" || *ty == Type::Number {
                return Some(self.entry_as(entry, ty));
            }
            let message = format!("`{key}=` needs a `number` value, but `{}` is an `int`", value.named.name);
            self.report(Code::WrongType, entry.span, message)
                .label(value.named.span, "declared here")
                .help("declare it `(number)`, or use `add=`");
            None
        });
        Some(modifier)
    }

    /// Puts `holder` in scope, and makes the modifier depend on what it `holds` and on the value's `where=`.
    fn hold_by(&mut self, modifier: &mut Modifier, holder: Expr, holds: Expr, value: &Declaration) {
        self.bind_implied("holder", holder.clone());
        modifier.in_force.push(holds);
        modifier.in_force.extend(value.node.prop("where").map(|filter| self.assumed(filter)));
        modifier.holder = Some(holder);
    }

    /// Notes how a modifier finds its holder, and gives the holder.
    fn holder(&mut self, modifier: &mut Modifier, node: &Node, value: &Declaration, holders: &Holders) -> Option<Expr> {
        match holders {
            Holders::Reported => None,
            Holders::Unsaid => {
                let message = format!("`{}` has no `from=`, so no ability or effect can modify it", value.named.name);
                self.report(Code::Missing, node.name.span, message)
                    .label(value.named.span, "declared here")
                    .help("say whose abilities count: `from=TAG`, or `from=` an actor parameter");
                None
            }
            Holders::Actor(actor) => {
                if actor.ty.is_optional() {
                    let sides = [actor.clone(), Expr::none(Type::Actor, actor.span)];
                    modifier.in_force.push(Expr::new(
                        ExprKind::Compare(Comparison::Unequal, sides.into()),
                        Type::Bool,
                        actor.span,
                    ));
                }
                let actor = Expr { ty: Type::Actor, ..actor.clone() };
                let Some(reaches) = node.prop("reaches") else { return Some(actor) };
                let among = Expr::member(self.tag_named(reaches)?, Type::TAG, reaches.span);
                modifier.in_force.push(Expr::new(
                    ExprKind::Has([actor, among.clone()].into()),
                    Type::Bool,
                    reaches.span,
                ));
                Some(self.search_among(modifier, &among))
            }
            Holders::Tag(among) => {
                if let Some(reaches) = node.prop("reaches") {
                    let message = format!("`{}` is not one actor's value, so it has nobody to reach", value.named.name);
                    self.report(Code::Unexpected, reaches.span, message)
                        .label(among.span, "every member of this counts already")
                        .help("drop `reaches=`, or give the value `from=` an actor parameter");
                }
                Some(self.search_among(modifier, among))
            }
        }
    }

    fn search_among(&mut self, modifier: &mut Modifier, tag: &Expr) -> Expr {
        let item = self.variable(Type::Actor);
        let holder = item.read(tag.span);
        modifier.search = Some(Loop { item, set: Set::of_tag(tag.clone()), filter: None, order: None, first: None });
        holder
    }
}
