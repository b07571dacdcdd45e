//! `barks` and `say`.

use super::Checker;
use super::scope::Rolls;
use crate::diagnostic::Code;
use crate::model::{Comparison, Field, Type};
use crate::resolve::{Happening, Spoken};
use crate::schema;
use crate::source::Span;
use crate::syntax::tree::Node;
use crate::typed::{Barks, Expr, ExprKind, Line, Reply, Signature, StmtKind, Variable};

/// What a line's own properties are called. `self` is a parameter too.
fn is_a_setting(name: &str) -> bool {
    name != "self" && schema::Line::Bark.form().property(name).is_some()
}

impl Checker<'_> {
    pub(super) fn bark_signatures(&mut self) {
        let resolved = self.resolved;
        for barks in &resolved.barks {
            let declaration = &resolved.declarations[barks.declaration];
            let mut fields = self.parameters(declaration, &declaration.node.args[1..], true);
            self.rename_fields(&mut fields, declaration);
            for taken in fields.iter().filter(|field| is_a_setting(&field.named.name)) {
                self.reader.clash(&taken.named.name, taken.named.span, Some(Span::default()));
            }
            let said = [("who", Type::Actor), ("line", Type::Enum(barks.ids)), ("text", Type::Text)];
            self.pack[barks.outcome].fields = self.signature(said.map(|(name, ty)| Field::built_in(name, ty)).into());

            // Each parameter may be `none` here, so that a reply outlives an actor whom it does not mention.
            let mut kept = vec![fields[0].clone()];
            kept.extend(fields[1..].iter().map(|field| Field { ty: field.ty.clone().optional(), ..field.clone() }));
            kept.extend([
                Field::built_in("reply.opener", Type::Actor.optional()),
                Field::built_in("reply.line", Type::Int),
            ]);
            self.pack[barks.reply].params = self.signature(kept);

            let (params, opener) = (self.signature(fields), self.variable(Type::Actor.optional()));
            self.pack.barks.push(Barks {
                named: declaration.named.clone(),
                params,
                opener,
                outcome: barks.outcome,
                ids: barks.ids,
                reply: barks.reply,
                cooldown: 0,
                lines: Vec::new(),
            });
        }
    }

    pub(super) fn bark_bodies(&mut self) {
        let resolved = self.resolved;
        for (index, barks) in resolved.barks.iter().enumerate() {
            let (params, opener) = (self.pack.barks[index].params.clone(), self.pack.barks[index].opener.clone());
            self.pack.barks[index].cooldown = self.cooldown(resolved.declarations[barks.declaration].node);
            let check = |spoken| self.within(&params, Rolls::Allowed, |this| this.bark(spoken, &params, &opener));
            let lines = resolved.spoken[&barks.declaration].iter().map(check).collect();
            self.pack.barks[index].lines = lines;
        }
    }

    fn cooldown(&mut self, node: &Node) -> i64 {
        node.prop("cooldown").and_then(|ticks| self.constant_int(ticks, 0, "a cooldown")).unwrap_or(0)
    }

    fn bark(&mut self, spoken: &Spoken, params: &Signature, opener: &Variable) -> Line {
        let node = &spoken.node;
        let (criteria, reply) = match node.is(schema::Line::Reply.word()) {
            true => (Vec::new(), Some(self.reply(spoken, opener))),
            false => (self.criteria(node, params), None),
        };
        let (cooldown, is_once) = (self.cooldown(node), self.reader.flag(node, "once"));
        let line = Line { criteria, reply, cooldown, is_once, ..self.line(spoken) };
        Line { priority: line.conditions().len() as i64, ..line }
    }

    fn criteria(&mut self, node: &Node, params: &Signature) -> Vec<Expr> {
        let mut criteria = Vec::new();
        for (name, entry) in node.props.iter().filter(|(name, _)| !is_a_setting(&name.text)) {
            let Some(position) = params.fields.iter().position(|param| param.named.name == name.text) else {
                let settings = schema::Line::Bark.form().properties.iter().map(|setting| setting.name);
                let known = settings.chain(params.fields[1..].iter().map(|param| param.named.name.as_str()));
                let diagnostic =
                    self.report(Code::UnknownName, name.span, format!("this `line` takes no `{}=`", name.text));
                match name.text.as_str() {
                    "speaker" | "who" => diagnostic.help("the speaker is `self`, as in `self=mira`"),
                    _ => diagnostic.suggest(&name.text, known),
                };
                continue;
            };
            if entry.in_sheet.is_none() {
                self.reader.outline.refer(name.span, params.fields[position].named.span);
            }
            let param = params.variable(position).read(name.span);
            let value = self.cell(entry, &param.ty);
            let test = ExprKind::Compare(Comparison::Equal, [param, value].into());
            criteria.push(Expr::new(test, Type::Bool, name.span.to(entry.span)));
        }
        criteria
    }

    fn reply(&mut self, spoken: &Spoken, opener: &Variable) -> Reply {
        if self.implied("opener").is_none() {
            self.bind_implied("opener", opener.read(spoken.node.span));
        }
        let after = spoken.node.prop("after").and_then(|ticks| self.constant_int(ticks, 1, "the number of ticks"));
        let speaker = self.entry_as(&spoken.node.args[0], &Type::Actor.optional());
        Reply { to: spoken.answers.unwrap_or_default(), speaker, after: after.unwrap_or(1) }
    }

    pub(super) fn say(&mut self, node: &Node) -> Option<StmtKind> {
        let (speaker, name) = (self.entry_as(&node.args[0], &Type::Actor), self.reader.word(&node.args[1])?);
        let index = self.happening(&name, "set of barks", |this, happening| {
            this.pack.barks.iter().position(|barks| happening == Happening::Outcome(barks.outcome))
        })?;
        let params = self.pack.barks[index].params.fields.clone();
        let mut arguments = self.all_properties(node, &name.text, &params[1..])?;
        arguments.insert(0, speaker);
        Some(StmtKind::Say(index, arguments))
    }
}
