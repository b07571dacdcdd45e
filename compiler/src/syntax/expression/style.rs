//! The `{value:style}` holes of a text.

use pest::iterators::Pair;
use tagalong_abi::style::{MOST_DECIMALS, Scale, Style};

use super::{Ast, AstKind, Builder, Rule};
use crate::diagnostic::Code;

impl Builder<'_> {
    pub(super) fn hole(&mut self, hole: Pair<Rule>) -> Ast {
        let written = hole.clone().into_inner().find(|part| part.as_rule() == Rule::style);
        let value = self.only_expression(hole);
        let Some(written) = written else { return value };
        let span = value.span;
        let Some(style) = style_in(written.as_str()[1..].trim()) else {
            let help = format!(
                "write any of `+`, `,` and `.2` (up to {MOST_DECIMALS}), in that order, and then `%` or `short` if wanted; \
                 for a brace that is only text, write `{{{{`"
            );
            self.diagnostics
                .add(Code::BadExpression, self.span(&written), "this is no way to show a number")
                .help(help);
            return Ast::new(AstKind::Error, span);
        };
        Ast::new(AstKind::Styled(value.into(), style), span)
    }
}

fn style_in(mut written: &str) -> Option<Style> {
    let mut takes = |mark: char| written.strip_prefix(mark).map(|rest| written = rest).is_some();
    let (is_signed, is_grouped, has_decimals) = (takes('+'), takes(','), takes('.'));
    let (digits, scale) = written.split_at(written.bytes().take_while(u8::is_ascii_digit).count());
    let decimals = match has_decimals {
        true => Some(digits.parse().ok().filter(|&decimals| decimals <= MOST_DECIMALS)?),
        false if digits.is_empty() => None,
        false => return None,
    };
    let scale = match scale.trim_start() {
        "" => Scale::Plain,
        "%" => Scale::Percent,
        "short" => Scale::Short,
        _ => return None,
    };
    Some(Style { is_signed, is_grouped, decimals, scale })
}
