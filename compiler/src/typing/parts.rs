//! `parts`: what makes up a value, for a tooltip.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::{Named, Record, Type};
use crate::resolve::FormulaId;
use crate::schema::Keyword;
use crate::source::Span;
use crate::syntax::expression::Ast;
use crate::typed::{Expr, ExprKind, Formula, FormulaBody, part_fields};

/// No declaration can have a name with a dot.
pub const PART: &str = "value.part";

impl Checker<'_> {
    /// A pack has this record only if it has a use for it.
    pub(super) fn part_record(&mut self) -> Type {
        Type::Record(*self.part_record.get_or_insert_with(|| {
            let named = Named::built_in(PART, "One of the things that make up a value.");
            self.pack.types.add_record(Record { named, fields: part_fields().into(), is_type: true })
        }))
    }

    /// The query `VALUE.parts`, which is added when it is first needed.
    pub(super) fn parts_of(&mut self, value: FormulaId) -> FormulaId {
        let next = FormulaId(self.pack.formulas.len());
        let id = *self.parts.entry(value).or_insert(next);
        if id == next {
            let result = self.part_record().list();
            let Formula { named, origin, params, result: ty, .. } = &self.pack[value];
            let arguments = (0..params.fields.len()).map(|index| params.variable(index).read(named.span)).collect();
            self.pack.formulas.push(Formula {
                named: Named { doc: format!("What makes up `{}`.", named.name), ..named.within("", ".parts") },
                origin: *origin,
                word: "query",
                params: params.clone(),
                result,
                is_walled: false,
                for_players: false,
                is_private: self.pack[value].is_private,
                is_read: true,
                body: FormulaBody::Parts(Expr::new(ExprKind::Call(value, arguments), ty.clone(), named.span)),
            });
        }
        id
    }

    pub(super) fn parts(&mut self, call: &Ast, span: Span) -> Expr {
        let value = self.expr(call, None);
        match value.kind {
            ExprKind::Call(id, arguments) if self.pack[id].word == Keyword::Value.word() => {
                let parts = self.parts_of(id);
                Expr::new(ExprKind::Call(parts, arguments), self.pack[parts].result.clone(), span)
            }
            _ if value.is_error() => Expr::error(span),
            _ => self.fail(Code::WrongType, call.span, "only a `value` has parts, as in `parts(mood(who))`"),
        }
    }
}
