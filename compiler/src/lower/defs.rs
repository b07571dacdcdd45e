//! `def` and `view`.

use super::Lowerer;
use crate::ir::{Expr, Stmt};
use crate::typed::{self, Def, DefStep};

impl Lowerer<'_> {
    /// `answer` lowers what it gives.
    pub(super) fn def(&mut self, def: &Def, answer: fn(&mut Self, &typed::Expr) -> Expr) -> Vec<Stmt> {
        let mut body = Vec::new();
        for step in &def.steps {
            match step {
                DefStep::Let(stmt) => self.statement(stmt, &mut body),
                DefStep::Case { condition, value, span } => {
                    let (condition, mut then) = (self.expr(condition), self.mark("case", *span));
                    then.push(Stmt::give(answer(self, value)));
                    body.push(Stmt::when(condition, then));
                }
            }
        }
        if let Some(line) = def.otherwise_line {
            body.extend(self.mark("case", line));
        }
        body.push(Stmt::give(answer(self, &def.otherwise)));
        body
    }
}
