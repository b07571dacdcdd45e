//! `lines`.

use std::cmp::Reverse;

use tagalong_abi::layout;

use super::Lowerer;
use crate::ir::{Builtin, Expr, ExprKind, Stmt};
use crate::model::{Comparison, Named, Type};
use crate::typed::Line;

impl Lowerer<'_> {
    pub(super) fn lines(&mut self, named: &Named, lines: &[Line]) -> Vec<Stmt> {
        let mut lines: Vec<&Line> = lines.iter().collect();
        lines.sort_by_key(|line| Reverse(line.priority));
        lines.chunk_by(|a, b| a.priority == b.priority).flat_map(|equals| self.choose_line(named, equals)).collect()
    }

    /// Gives whether it is eligible, and its text.
    fn line(&mut self, line: &Line) -> (Expr, Expr) {
        let condition = line.when.as_ref().map_or(Expr::bool(true, line.span), |when| self.expr(when));
        (condition, self.expr(&line.text).after(self.mark("line", line.span)))
    }

    /// Gives one of these lines, if any is eligible.
    fn choose_line(&mut self, named: &Named, lines: &[&Line]) -> Vec<Stmt> {
        if let [only] = lines {
            let (condition, text) = self.line(only);
            return vec![Stmt::when(condition, vec![Stmt::give(text)])];
        }
        let (span, mut body, mut texts) = (lines[0].span, Vec::new(), Vec::new());
        let eligible = self.cell(Expr::empty_list(Type::Int, span), &mut body);
        for (position, line) in lines.iter().enumerate() {
            let (condition, text) = self.line(line);
            body.push(Stmt::when(
                condition,
                vec![eligible.push(Expr::int(layout::pair(line.identity, position as u32), span))],
            ));
            texts.push(text);
        }
        // Behind the wall, what others have said must not sway the choice.
        let speaker = self.frame.is_walled.then(|| self.param(0));
        let used = self.bookkeeping(named.within("lines ", ""), speaker.is_some(), vec![Type::Int]);
        let position = Expr::builtin(
            Builtin::PickLine(used),
            speaker.into_iter().chain([eligible.get()]).collect(),
            Type::Int,
            span,
        );
        let any_eligible =
            eligible.get().apply(Builtin::Length, Type::Int).compare(Comparison::Above, Expr::int(0, span));
        body.push(Stmt::when(
            any_eligible,
            vec![Stmt::give(Expr::new(ExprKind::Select(position.into(), texts), Type::Text, span))],
        ));
        body
    }
}
