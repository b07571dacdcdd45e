//! `curve`.

use super::Lowerer;
use crate::ir::{Expr, Stmt};
use crate::model::Arithmetic::{Add, Divide, Multiply, Subtract};
use crate::model::Comparison;
use crate::typed::Point;

impl Lowerer<'_> {
    pub(super) fn curve(&mut self, points: &[Point]) -> Vec<Stmt> {
        let (x, mut body) = (self.param(0), Vec::new());
        let level = |point: &Point| Stmt::give(Expr::number(point.y, point.span));
        if let Some(first) = points.first() {
            body.push(Stmt::when(
                x.clone().compare(Comparison::AtMost, Expr::number(first.x, first.span)),
                vec![level(first)],
            ));
        }
        for [from, to] in points.array_windows() {
            let number = |number| Expr::number(number, to.span);
            let (width, rise) =
                (number(to.x).arithmetic(Subtract, number(from.x)), number(to.y).arithmetic(Subtract, number(from.y)));
            let share = x.clone().arithmetic(Subtract, number(from.x)).arithmetic(Divide, width);
            let y = number(from.y).arithmetic(Add, rise.arithmetic(Multiply, share));
            body.push(Stmt::when(x.clone().compare(Comparison::Below, number(to.x)), vec![Stmt::give(y)]));
        }
        body.extend(points.last().map(level));
        body
    }
}
