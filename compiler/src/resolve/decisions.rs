//! The options and considerations of each `decision`, which are the members of two enums.

use super::{Declaration, DeclarationId, Resolver};
use crate::diagnostic::Code;
use crate::model::{EnumId, Named, OutcomeId};
use crate::schema::{Form, Keyword, Line, OtherProperties};
use crate::syntax::tree::Node;

pub struct Choices<'a> {
    pub declaration: DeclarationId,
    pub outcome: OutcomeId,
    pub choices: EnumId,
    pub reasons: EnumId,
    /// Each option's line, then those that add to it.
    pub options: Vec<Vec<&'a Node>>,
}

/// An option in an `extend` that only adds to one that is there already.
const ADDITION: Form = Form { usage: "option NAME { consider ... }", properties: &[], ..*Line::Option.form() };
const NAMELESS: Form = Form { usage: "option NAME { ... }", ..*Line::Option.form() }.others(OtherProperties::Arguments);

impl<'a> Resolver<'_, '_, 'a> {
    pub(super) fn decision_choices(&mut self) {
        for declaration in self.declarations.of(&[Keyword::Decision]) {
            let choices = self.choices(declaration);
            self.resolved.decisions.push(choices);
        }
    }

    fn choices(&mut self, declaration: &Declaration<'a>) -> Choices<'a> {
        let Named { name, span, .. } = &declaration.named;
        let [choices, reasons] = ["choice", "reason"]
            .map(|suffix| self.add_enum(Named { name: format!("{name}-{suffix}"), span: *span, ..Named::default() }));
        let mut options: Vec<Vec<&Node>> = Vec::new();
        for part in declaration.parts() {
            let inherited = options.len();
            for node in &part.children {
                if self.reader.line(node, Keyword::Decision.form(), "a decision") != Some(Line::Option) {
                    continue;
                }
                let Some(name) = node.args.first().and_then(|entry| self.reader.new_name(entry)) else {
                    self.reader.fits(node, &NAMELESS);
                    continue;
                };
                let index = self.add_implied_member(choices, &name, node, declaration.guest(part));
                if index == options.len() {
                    self.reader.fits(node, Line::Option.form());
                    options.push(vec![node]);
                } else if index < inherited {
                    self.reader.fits(node, &ADDITION);
                    options[index].push(node);
                } else {
                    self.reader.clash(&name.text, name.span, Some(self.resolved.types[choices].members[index].span));
                }
                for consider in node.children.iter().filter(|child| child.is(Line::Consider.word())) {
                    if let Some(reason) = consider.args.first().and_then(|reason| self.reader.new_name(reason)) {
                        self.add_implied_member(reasons, &reason, consider, declaration.guest(part));
                    }
                }
            }
        }

        let is_sure = |node: &Node| node.prop("when").or(node.prop("each")).is_none() && !node.is(Line::Let.word());
        if !declaration.node.children.iter().any(is_sure) && !options.iter().any(|parts| is_sure(parts[0])) {
            self.reader
                .report(Code::Missing, *span, "this decision has no fallback")
                .help("add an option with neither `when=` nor `each=`, so that there is always something to choose");
        }
        // Its outcome is numbered with the other happenings.
        Choices { declaration: declaration.id, outcome: OutcomeId::REFUSED, choices, reasons, options }
    }
}
