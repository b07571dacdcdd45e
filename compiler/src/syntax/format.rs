//! Lays a file out in the one standard way. It changes only spaces within lines, so comments stay, and so do the line
//! numbers that a compiled pack carries.

use unicode_width::UnicodeWidthStr;

use super::tokens::{Kind, Token, tokenize};
use crate::schema::Prefix;

const INDENT: &str = "    ";

struct Line<'a> {
    depth: usize,
    /// Each `name=value` or `(type)name` is one.
    cells: Vec<String>,
    /// With the space before it, which is often there to line comments up.
    comment: &'a str,
    ending: &'a str,
    /// The top-level declaration that it is a table row of.
    row_of: Option<usize>,
}

/// `text` must parse.
pub fn format(text: &str) -> String {
    let tokens = tokenize(text);
    let (mut lines, mut depth, mut table, mut is_continued) = (Vec::new(), 0usize, None, false);
    for tokens in tokens.split_inclusive(|token| token.kind == Kind::Newline) {
        let code = &tokens[..tokens
            .iter()
            .position(|token| matches!(token.kind, Kind::LineComment | Kind::Newline))
            .unwrap_or(tokens.len())];
        if depth == 0 && !is_continued {
            let keyword = code.iter().map(|token| token.text).find(|word| {
                !matches!(Prefix::called(word), Some(Prefix::Extend | Prefix::Override | Prefix::Private))
            });
            table = matches!(keyword, Some("table" | "reactions" | "curve")).then_some(lines.len());
        }
        let continues = code.iter().any(|token| token.kind == Kind::Continuation);
        let is_row = depth == 1
            && !is_continued
            && !code.is_empty()
            && code[0].text != "was"
            && code.iter().all(|token| {
                matches!(token.kind, Kind::Word | Kind::Quoted | Kind::Equals) && !token.text.contains('\n')
            });
        let comment = tokens.get(code.len()).filter(|token| token.kind == Kind::LineComment);
        lines.push(Line {
            depth: depth.saturating_sub(code.iter().take_while(|token| token.kind == Kind::Close).count())
                + usize::from(is_continued),
            cells: cells(code),
            comment: comment
                .map_or("", |comment| text[code.last().map_or(comment.start, Token::end)..comment.end()].trim_end()),
            ending: tokens.last().filter(|token| token.kind == Kind::Newline).map_or("", |token| token.text),
            row_of: table.filter(|_| is_row),
        });
        let count = |kind| code.iter().filter(|token| token.kind == kind).count();
        (depth, is_continued) = ((depth + count(Kind::Open)).saturating_sub(count(Kind::Close)), continues);
    }

    let mut rows: Vec<&mut Line> = lines.iter_mut().filter(|line| line.row_of.is_some()).collect();
    rows.chunk_by_mut(|a, b| a.row_of == b.row_of).for_each(align);
    let mut formatted = String::new();
    for line in &lines {
        let code = line.cells.join(if line.row_of.is_some() { "  " } else { " " });
        let gap =
            if code.is_empty() || line.comment.is_empty() || line.comment.starts_with([' ', '\t']) { "" } else { " " };
        let content = [code.trim_end_matches(' '), gap, line.comment].concat();
        formatted += &[&INDENT.repeat(if content.is_empty() { 0 } else { line.depth }), &content, line.ending].concat();
    }
    let ending = lines.first().map(|line| line.ending).filter(|ending| *ending == "\r\n").unwrap_or("\n");
    let body = formatted.trim_end_matches(['\r', '\n']);
    if body.is_empty() { String::new() } else { [body, ending].concat() }
}

fn cells(code: &[Token]) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for (index, token) in code.iter().enumerate() {
        let joins = index.checked_sub(1).map(|before| code[before].kind).is_some_and(|before| {
            matches!(
                (before, token.kind),
                (Kind::Annotation | Kind::Equals | Kind::Slashdash, _)
                    | (_, Kind::Equals | Kind::Semicolon)
                    | (Kind::Open, Kind::Close)
            )
        });
        match cells.last_mut().filter(|_| joins) {
            Some(cell) => cell.push_str(token.text),
            None if token.kind == Kind::Annotation && !token.text.contains(['"', '/']) => {
                cells.push(token.text.replace([' ', '\t'], ""))
            }
            None => cells.push(token.text.into()),
        }
    }
    cells
}

/// Columns of numbers line up on the right, and others on the left.
fn align(rows: &mut [&mut Line]) {
    let columns = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    for column in 0..columns {
        let cells = || rows.iter().filter_map(|row| row.cells.get(column));
        let width = cells().map(|cell| cell.width()).filter(|&width| width <= 200).max().unwrap_or(0);
        let is_numeric = column > 0 && cells().any(|cell| cell.replace('_', "").parse::<f64>().is_ok());
        for cell in rows.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            cell.insert_str(if is_numeric { 0 } else { cell.len() }, &padding);
        }
    }
}
