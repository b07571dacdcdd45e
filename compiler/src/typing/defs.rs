//! `def` and `view`.

use super::Checker;
use crate::diagnostic::Code;
use crate::model::Type;
use crate::resolve::Declaration;
use crate::schema::{Keyword, Line};
use crate::syntax::tree::{Entry, Node};
use crate::typed::{Def, DefStep, Expr};

/// A def's expression, which follows its typed parameters.
pub fn inline_body(node: &Node) -> Option<&Entry> {
    node.args[1..].last().filter(|last| (last.ty.is_none() || last.is_marked_as_text()) && !node.has_block)
}

fn is_else(line: &&Node) -> bool {
    line.is(Line::Otherwise.word())
}

impl Checker<'_> {
    pub(super) fn def(&mut self, declaration: &Declaration, result: &Type) -> Def {
        // What an `extend` adds comes before the fallback, which is the `else` or the inline expression.
        let (fallbacks, lines): (Vec<&Node>, Vec<&Node>) = declaration.children().partition(is_else);
        let steps = lines.iter().filter_map(|line| self.def_step(line, result)).collect();
        let (node, inline) = (declaration.node, inline_body(declaration.node));
        for extra in fallbacks.iter().skip(usize::from(inline.is_none())) {
            self.report(Code::Repeated, extra.span, "this `def` already has a fallback");
        }
        if let Some(late) = node.children.iter().skip_while(|line| !is_else(line)).find(|line| !is_else(line)) {
            self.report(Code::Unexpected, late.span, "this comes after the `else`, which must be last");
        }

        let span = declaration.named.span;
        let otherwise = match (inline, fallbacks.first()) {
            (Some(entry), _) => self.entry_as(entry, result),
            (None, Some(line)) if self.reader.fits(line, Line::Otherwise.form()) => {
                self.entry_as(&line.args[0], result)
            }
            // Any other line may be a slip for `else`, and is reported already.
            (None, None) if lines.iter().all(|line| line.is(Line::Case.word()) || line.is(Line::Let.word())) => {
                let needs = if node.has_block {
                    "an `else VALUE`, for when no case holds"
                } else {
                    "an expression in quotes, or a block of cases"
                };
                self.fail(Code::Missing, span, format!("this `def` needs {needs}"))
            }
            _ => Expr::error(span),
        };
        Def { steps, otherwise, otherwise_line: fallbacks.first().map(|line| line.span) }
    }

    fn def_step(&mut self, line: &Node, result: &Type) -> Option<DefStep> {
        if self.reader.line(line, Keyword::Def.form(), "a `def`")? == Line::Let {
            return self.let_statement(line).map(DefStep::Let);
        }
        self.reader.fits(line, Line::Case.form()).then(|| {
            let (condition, value) = self.alternative(&line.args[0], |this| this.entry_as(&line.args[1], result));
            DefStep::Case { condition, value, span: line.span }
        })
    }
}
