//! `checkpoint`: something that a player can achieve, by which a bench scores it.

use super::Checker;
use super::gather::Declaration;
use super::shape::Shape;
use super::types::field;
use crate::ir::{Named, Query, Type};

impl Checker<'_> {
    pub(super) fn define_checkpoint(&mut self, declaration: &Declaration) {
        self.declaration_shape(declaration, Shape::new("checkpoint NAME when=CONDITION").props(&["when"]));
        let (named, fields) = (self.named(declaration), vec![field("self", Type::Actor)]);
        let when = self.required(declaration.node, "when", "\"CONDITION\"");
        let run = self.condition_function(
            &format!("checkpoint `{}`", named.name),
            &fields,
            when,
            Some("checkpoint"),
            named.span,
        );
        let params = self.add_params(Named::built_in(format!("{}.reached", named.name), &named.doc), fields);
        self.program.queries.push(Query { params, run });
        self.program.checkpoints.push(named);
    }
}
