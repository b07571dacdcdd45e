//! `lines`.

use tagalong_abi::hash;

use super::Checker;
use crate::diagnostic::Code;
use crate::model::Type;
use crate::resolve::Declaration;
use crate::schema::{self, Keyword};
use crate::syntax::expression::parse_template;
use crate::syntax::tree::Node;
use crate::typed::Line;

impl Checker<'_> {
    pub(super) fn lines(&mut self, declaration: &Declaration) -> Vec<Line> {
        if declaration.children().all(|line| line.prop("when").is_some()) {
            self.report(Code::Missing, declaration.named.span, "these lines have no fallback")
                .help("add a `line` with no `when=`, so that there is always something to say");
        }
        declaration.children().filter_map(|node| self.scoped(|this| this.line(node))).collect()
    }

    fn line(&mut self, node: &Node) -> Option<Line> {
        self.reader.line(node, Keyword::Lines.form(), "`lines`")?;
        if !self.reader.fits(node, schema::Line::Spoken.form()) {
            return None;
        }
        let priority = node.prop("priority").and_then(|entry| self.constant_int(entry, i64::MIN, "a priority"));
        let first_reference = self.reader.outline.references.len();
        let when = node.prop("when").map(|when| self.assumed(when));
        let template = parse_template(&node.args[0], self.reader.diagnostics);
        let text = self.expr_as(&template, &Type::Text);
        // A save knows a line by its text, so adding or moving one does not disturb the others.
        let identity = hash::bytes(self.in_oldest_names(&node.args[0], first_reference).as_bytes()) as u32 >> 1 | 1;
        Some(Line { text, when, priority: priority.unwrap_or(0), identity, span: node.span })
    }
}
