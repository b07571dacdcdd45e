//! `effect`, with `apply`, `clear` and the questions that rules ask of an actor's stacks.

use super::Checker;
use super::scope::Rolls;
use crate::diagnostic::Code;
use crate::model::{Constant, Field, TaskId, Type};
use crate::resolve::{Declaration, EffectId, StateId, effect_line};
use crate::schema::Line;
use crate::source::Span;
use crate::syntax::expression::{Ast, AstKind};
use crate::syntax::tree::{Entry, Name, Node};
use crate::typed::{Application, Asked, Effect, Expr, ExprKind, Stacks, State, StmtKind, stack_fields};

/// A stack's own fields and the properties of `apply` have these names.
const TAKEN: [&str; 4] = ["strength", "lasts", "since", "until"];
const IN_AN_EFFECT: Rolls = Rolls::Barred("an effect's settings");

impl Checker<'_> {
    pub(super) fn effect_signatures(&mut self) {
        let resolved = self.resolved;
        for effect in &resolved.effects {
            let (declaration, routines) = (&resolved.declarations[effect.declaration], effect.routines);
            let mut fields = self.parameters(declaration, &declaration.node.args[1..], true);
            self.rename_fields(&mut fields, declaration);
            for taken in fields.iter().filter(|field| TAKEN.contains(&field.named.name.as_str())) {
                self.reader.clash(&taken.named.name, taken.named.span, Some(Span::default()));
            }
            let [strength, ..] = stack_fields();
            for block in [routines.start, routines.pulse, routines.end].into_iter().flatten() {
                self.pack[block].params = self.signature(fields.iter().chain([&strength]).cloned().collect());
            }
            for timer in [routines.act, routines.due] {
                self.pack[timer].params = self.signature(fields[..1].into());
            }
            self.pack.types[effect.record].fields = fields[1..].iter().cloned().chain(stack_fields()).collect();

            let (stacks, mut named) = (StateId(self.pack.states.len()), declaration.named.within("", ".stacks"));
            named.doc = format!("The actor's stacks of `{}`.", declaration.named.name);
            let (ty, default) = (Type::Record(effect.record).list(), Constant::Items([].into()));
            self.pack.states.push(State {
                named,
                per_actor: true,
                ty,
                keys: Vec::new(),
                default,
                bounds: None,
                is_grammar: false,
            });
            let params = self.signature(fields);
            self.pack.effects.push(Effect {
                named: declaration.named.clone(),
                params,
                stacks,
                record: effect.record,
                routines,
                lasts: None,
                most_stacks: None,
                falloff: None,
                fades_from: None,
                grants: Vec::new(),
                period: None,
            });
        }
    }

    pub(super) fn effect_bodies(&mut self) {
        let resolved = self.resolved;
        for (index, effect) in resolved.effects.iter().enumerate() {
            let (id, declaration) = (EffectId(index), &resolved.declarations[effect.declaration]);
            let lines = |line: Line| declaration.children().filter(move |child| effect_line(child) == Some(line));
            self.effect_settings(id, declaration, lines(Line::Grants).collect());
            let routines = effect.routines;
            for (line, routine) in
                [(Line::Start, routines.start), (Line::Pulse, routines.pulse), (Line::End, routines.end)]
            {
                if let Some(routine) = routine {
                    self.effect_blocks(routine, line, lines(line).collect());
                }
            }
            let pulses: Vec<&Node> = lines(Line::Pulse).collect();
            if let [first, second, ..] = pulses[..] {
                self.report(Code::Repeated, second.span, "an effect has one `every`").label(first.span, "here");
            }
            let period = pulses.first().and_then(|pulse| pulse.args.first());
            self.pack[id].period = period.and_then(|period| self.constant_int(period, 1, "the number of ticks"));
        }
    }

    fn effect_settings(&mut self, id: EffectId, declaration: &Declaration, grants: Vec<&Node>) {
        let node = declaration.node;
        self.within(&self.pack[id].params.clone(), IN_AN_EFFECT, |this| {
            this.pack[id].lasts = node.prop("lasts").map(|lasts| this.life(lasts));
            this.pack[id].most_stacks = node.prop("stacks").map(|most| this.setting(most, &Type::Int, 1.0, None));
        });
        self.within(&self.pack[id].own_params(), IN_AN_EFFECT, |this| {
            this.pack[id].falloff = node.prop("falloff").map(|falloff| this.setting(falloff, &Type::Number, 0.0, None));
            this.pack[id].fades_from =
                node.prop("fades-from").map(|share| this.setting(share, &Type::Number, 0.0, Some(1.0)));
            this.pack[id].grants = grants.into_iter().filter_map(|line| this.granted(line)).collect();
        });
    }

    /// A `lasts=`, as an `int?`.
    fn life(&mut self, entry: &Entry) -> Expr {
        let ast = self.parse(entry);
        let life = self.expr_as(&ast, &Type::Int.optional());
        if matches!(ast.kind, AstKind::Int(..=0)) {
            self.report(Code::OutOfBounds, entry.span, "a stack lasts at least 1 tick")
                .help("with no `lasts=` it stays until it is cleared");
        }
        life
    }

    fn setting(&mut self, entry: &Entry, ty: &Type, least: f64, most: Option<f64>) -> Expr {
        let value = self.entry_as(entry, ty);
        if let Some(number) =
            value.constant_number().filter(|&number| number < least || most.is_some_and(|most| number > most))
        {
            let allowed = most.map_or(format!("at least {least}"), |most| format!("from {least} to {most}"));
            self.report(Code::OutOfBounds, entry.span, format!("this is {number}, but must be {allowed}"));
        }
        value
    }

    fn granted(&mut self, line: &Node) -> Option<Expr> {
        let ast = self.reader.fits(line, Line::Grants.form()).then(|| self.parse(&line.args[0]))?;
        let ability = self.expr(&ast, Some(&Type::ABILITY));
        let wanted = if ability.ty.is_optional() { Type::ABILITY.optional() } else { Type::ABILITY };
        Some(self.coerce(ability, &wanted))
    }

    fn effect_blocks(&mut self, routine: TaskId, line: Line, blocks: Vec<&Node>) {
        self.within(&self.pack[routine].params.clone(), Rolls::Allowed, |this| {
            this.scope.may_stop = true;
            for block in blocks {
                if this.reader.fits(block, line.form()) && this.reader.has_block(block) {
                    let body = this.block(&block.children);
                    this.pack[routine].body.extend(body);
                }
            }
        });
    }

    pub(super) fn effect_named(&mut self, name: &Name) -> Option<EffectId> {
        let Some((id, declared)) = self.names.effects.get(name) else {
            self.reader.unknown("effect", name, self.names.effects.names(|_| true));
            return None;
        };
        self.reader.outline.refer(name.span, declared);
        Some(id)
    }

    pub(super) fn apply(&mut self, node: &Node) -> Option<StmtKind> {
        let (holder, name) = (self.entry_as(&node.args[0], &Type::Actor), self.reader.word(&node.args[1])?);
        let effect = self.effect_named(&name)?;
        let own = self.pack[effect].own_params().fields;
        let common = [Field::built_in("strength", Type::Number), Field::built_in("lasts", Type::Int.optional())];
        let mut values = self.properties(node, &[&own[..], &common].concat())?;
        let (lasts, strength) = (values.pop()?, values.pop()?.unwrap_or(Expr::number(1.0, node.span)));
        let arguments = [holder].into_iter().chain(self.complete(&name.text, &own, values, node.span)?).collect();
        Some(StmtKind::Apply(Application { effect, arguments, strength, lasts }.into()))
    }

    pub(super) fn clear(&mut self, node: &Node) -> Option<StmtKind> {
        let (holder, name) = (self.entry_as(&node.args[0], &Type::Actor), self.reader.word(&node.args[1])?);
        let effect = self.effect_named(&name)?;
        let arguments = self.properties(node, &self.pack[effect].own_params().fields)?;
        Some(StmtKind::Clear(Stacks { effect, holder, arguments }.into()))
    }

    /// Whether what follows a `has` is an effect, with or without arguments.
    pub(super) fn names_an_effect(&self, ast: &Ast) -> bool {
        let is_a_tag = |name: &Name| self.type_of_name(name).is_some_and(|ty| ty.present().fits(&Type::TAG));
        match &ast.bare().kind {
            AstKind::Name(name) => self.names.effects.has(name) && !is_a_tag(name),
            AstKind::Call(call) => self.names.effects.has(&call.name),
            _ => false,
        }
    }

    pub(super) fn ask_of_stacks(&mut self, asked: Asked, holder: &Ast, effect: &Ast, span: Span) -> Expr {
        let holder = self.expr_as(holder, &Type::Actor);
        let (name, given) = match &effect.bare().kind {
            AstKind::Name(name) => (name, &[][..]),
            AstKind::Call(call) if call.source.is_none() => (&call.name, &call.arguments[..]),
            _ => return self.fail(Code::WrongType, effect.span, "the name of an effect goes here"),
        };
        let stacks = self.effect_named(name).and_then(|effect| {
            let arguments = self.given_arguments(name, &self.pack[effect].own_params().fields, given)?;
            Some(Stacks { effect, holder, arguments })
        });
        let ty = match asked {
            Asked::Any => Type::Bool,
            Asked::Count => Type::Int,
            Asked::TimeLeft => Type::Int.optional(),
        };
        stacks.map_or(Expr::error(span), |stacks| Expr::new(ExprKind::Stacks(asked, stacks.into()), ty, span))
    }
}
