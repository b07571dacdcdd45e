//! `patch`: statements that mend a save made before they existed.

use super::Checker;
use super::frame::Rolls;
use super::gather::Declaration;
use super::shape::Shape;
use crate::ir::{Patch, StmtKind, Type};

impl Checker<'_> {
    pub(super) fn define_patch(&mut self, declaration: &Declaration) {
        self.declaration_shape(declaration, Shape::new("patch NAME { ... }").block());
        self.has_block(declaration.node);
        let (named, span) = (self.named(declaration), declaration.name.span);
        let run = self.reserve(format!("patch `{}`", named.name), span, Type::Nothing);
        self.define(run, &[], Rolls::Allowed(named.within("patch ", "")), |this| {
            [vec![StmtKind::Step.at(span)], this.mark("patch", span), this.extended_block(declaration)].concat()
        });
        self.program.patches.push(Patch { named, run });
    }
}
