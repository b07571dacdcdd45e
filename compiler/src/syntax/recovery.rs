//! Splits a file whose braces or quotes do not match, so that the slip costs only its own declaration.

use super::tokens::{Kind, Token};
use crate::schema::{Keyword, Prefix, Statement, Step};

/// The whole file if all is closed. Otherwise a stretch ends before each unindented line that starts a declaration.
pub fn stretches<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    if is_closed(tokens) {
        return vec![tokens];
    }
    let (mut stretches, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += depth_change(token);
        if starts_a_declaration(tokens, index, depth > 0) {
            // Comments go with the declaration that follows them.
            let comments = tokens[start..index].rchunks_exact(2).take_while(|pair| pair[0].is_comment()).count();
            stretches.push(&tokens[start..index - 2 * comments]);
            (start, depth) = (index - 2 * comments, 0);
        }
    }
    stretches.push(&tokens[start..]);
    stretches
}

fn depth_change(token: &Token) -> isize {
    isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close)
}

fn is_closed(tokens: &[Token]) -> bool {
    let depth = tokens.iter().try_fold(0, |depth, token| {
        Some(depth + depth_change(token)).filter(|&depth| depth >= 0 && token.kind != Kind::Unclosed)
    });
    depth == Some(0)
}

pub fn starts_a_declaration(tokens: &[Token], index: usize, is_in_a_block: bool) -> bool {
    let [.., before, newline, token] = &tokens[..=index] else { return false };
    let is_unindented =
        newline.kind == Kind::Newline && newline.end() == token.start && before.kind != Kind::Continuation;
    let may_be_a_statement =
        is_in_a_block && (Statement::called(token.text).is_some() || Step::called(token.text).is_some());
    is_unindented
        && (Keyword::called(token.text).is_some() || Prefix::called(token.text).is_some())
        && !may_be_a_statement
}
