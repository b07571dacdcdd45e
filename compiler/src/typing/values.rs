//! `value`, and the modifiers that abilities and unlocks apply to it.

use std::collections::HashMap;

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Comparison, EnumId, Type};
use crate::resolve::{Declaration, FormulaId, Global};
use crate::schema::{self, Function, Keyword, Line, Statement};
use crate::syntax::tree::{Entry, Node};
use crate::typed::{AMOUNTS, Ability, Expr, ExprKind, FormulaBody, Loop, Modifier, Set, Value};

pub struct ModifierLine<'a> {
    node: &'a Node,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Ability { tag: usize, stacks: bool },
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
    /// Finds the lines of abilities and unlocks that modify each value.
    pub(super) fn modifier_lines(&mut self) -> HashMap<FormulaId, Vec<ModifierLine<'a>>> {
        let mut lines: HashMap<FormulaId, Vec<ModifierLine>> = HashMap::new();
        for declaration in self.declared(&[Keyword::Ability, Keyword::Unlock]) {
            let is_ability = declaration.keyword == Keyword::Ability;
            let of = if is_ability { EnumId::TAG } else { EnumId::UNLOCK };
            let Some(index) = self.names.member(of, &declaration.named.name) else { continue };
            let source = if is_ability {
                self.pack
                    .abilities
                    .push(Ability { tag: index, has_modifiers: declaration.children().next().is_some() });
                Source::Ability { tag: index, stacks: self.reader.flag(declaration.node, "stacks") }
            } else {
                Source::Unlock(index)
            };
            for node in declaration.children().filter(|child| is_ability || !child.is(Line::Then.word())) {
                if let Some(value) = self.modified_value(node) {
                    lines.entry(value).or_default().push(ModifierLine { node, source });
                }
            }
        }
        lines
    }

    fn modified_value(&mut self, node: &Node) -> Option<FormulaId> {
        let Some(Global::Formula(id, Keyword::Value)) = self.global(&node.name) else {
            let values = self.names.globals.names(|global| matches!(global, Global::Formula(_, Keyword::Value)));
            let diagnostic = self.reader.unknown("value", &node.name, values)?;
            if Statement::called(&node.name.text).is_some() {
                diagnostic.help("only modifiers go here; an unlock's statements go in `then { ... }`");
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
        if let Some(param) = self.binding(&name.text).filter(|param| *param.value.ty.present() == Type::Actor).cloned()
        {
            self.reader.outline.refer(name.span, param.span);
            return Holders::Actor(param.value.at(name.span));
        }
        if self.names.member(EnumId::TAG, &name.text).is_none() {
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
                let unlock = Expr::member(unlock, Type::UNLOCK, span);
                modifier.in_force.push(test(ExprKind::Builtin(Function::Unlocked, vec![unlock])));
            }
            Source::Ability { tag, stacks } => {
                let holder = self.holder(&mut modifier, node, value, holders)?;
                self.bind_implied("holder", holder.clone());
                let ability = Expr::member(tag, Type::TAG, span);
                modifier.in_force.push(test(ExprKind::Has([holder.clone().at(span), ability].into())));
                modifier.in_force.extend(value.node.prop("where").map(|filter| self.assumed(filter)));
                (modifier.holder, modifier.stacks) = (Some(holder), stacks);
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

    /// Notes how a modifier finds its holder, and gives the holder.
    fn holder(&mut self, modifier: &mut Modifier, node: &Node, value: &Declaration, holders: &Holders) -> Option<Expr> {
        match holders {
            Holders::Reported => None,
            Holders::Unsaid => {
                let message = format!("`{}` has no `from=`, so no ability can modify it", value.named.name);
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
                Some(Expr { ty: Type::Actor, ..actor.clone() })
            }
            Holders::Tag(among) => {
                let item = self.variable(Type::Actor);
                let holder = item.read(among.span);
                modifier.search =
                    Some(Loop { item, set: Set::of_tag(among.clone()), filter: None, order: None, first: None });
                Some(holder)
            }
        }
    }
}
