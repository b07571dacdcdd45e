//! `curve`.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::Type;
use crate::resolve::Declaration;
use crate::schema::{Keyword, Line};
use crate::typed::Point;

impl Checker<'_> {
    pub(super) fn curve(&mut self, declaration: &Declaration) -> Vec<Point> {
        let mut points = Vec::new();
        for line in declaration.children() {
            if self.reader.line(line, Keyword::Curve.form(), "a curve").is_some()
                && self.reader.fits(line, Line::At.form())
            {
                let [x, y] = [0, 1].map(|position| self.constant_value(&line.args[position], &Type::Number)?.number());
                points.extend(x.zip(y).map(|(x, y)| Point { x, y, span: line.span }));
            }
        }
        let sheet = &self.resolved.tables[&declaration.id];
        let xs = self.row_numbers(sheet, &Type::Number);
        for (&(row, column), cell) in &sheet.cells {
            if cell.is_blank() {
                self.missing_cell(sheet, row, column);
            } else if let Some((x, y)) = xs[row].zip(self.constant_value(cell, &Type::Number).and_then(|y| y.number()))
            {
                points.push(Point { x, y, span: sheet.rows[row].span });
            }
        }
        if declaration.children().next().is_none() && sheet.rows.is_empty() && !sheet.is_damaged {
            self.report(Code::Missing, declaration.named.span, "a curve needs a point")
                .help("as in `{ at 0 0.9; at 600 0.4 }`");
        }
        let rank = |point: &Point| self.names.packs.rank(point.span.file.pack);
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(rank(a).cmp(&rank(b))));
        points.dedup_by(|later, earlier| {
            let replaces = later.x == earlier.x && self.reader.follows(later.span, earlier.span);
            *earlier = if replaces { *later } else { *earlier };
            replaces
        });
        for [earlier, later] in points.array_windows() {
            if earlier.x == later.x {
                self.report(Code::Repeated, later.span, format!("the curve has two points at {}", later.x))
                    .label(earlier.span, "the other");
            }
        }
        points
    }
}
