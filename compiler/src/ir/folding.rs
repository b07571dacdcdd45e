//! Works out the operations on constants that lowering itself brings in. Typing has done those that designers write.

use super::{Builtin, Constant, Expr, ExprKind};

impl Expr {
    pub fn constant(&self) -> Option<&Constant> {
        if let ExprKind::Constant(constant) = &self.kind { Some(constant) } else { None }
    }

    pub(super) fn folded(self) -> Self {
        match result(&self.kind) {
            Some(constant) => Self { kind: ExprKind::Constant(constant), ..self },
            None => self,
        }
    }
}

fn result(kind: &ExprKind) -> Option<Constant> {
    match kind {
        ExprKind::Make(items) => {
            items.iter().map(|item| item.constant().cloned()).collect::<Option<_>>().map(Constant::Items)
        }
        ExprKind::Not(operand) => Some(Constant::flag(!operand.constant()?.is_true())),
        ExprKind::If(parts) => {
            let [condition, then, otherwise] = parts.each_ref().map(Expr::constant);
            let (then, otherwise) = (then?, otherwise?);
            Some(if condition?.is_true() { then } else { otherwise }.clone())
        }
        ExprKind::Compare(comparison, sides) => sides[0].constant()?.compare(*comparison, sides[1].constant()?),
        ExprKind::Arithmetic(operation, sides) => sides[0].constant()?.arithmetic(*operation, sides[1].constant()?),
        ExprKind::Builtin(Builtin::Retype, operands) => operands[0].constant().cloned(),
        ExprKind::Builtin(Builtin::Widen, operands) => operands[0].constant()?.number().map(Constant::Number),
        _ => None,
    }
}
