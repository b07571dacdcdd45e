//! Makes a half-typed file readable, for editors.

use super::tokens::{Kind, tokenize};

/// Closes each open text at its line's end, and open blocks before the next line that is not indented.
/// It adds only to the ends of lines, so every line and column stays where it was.
pub fn close_what_is_open(text: &str) -> String {
    let tokens = tokenize(text);
    let (mut additions, mut depth, mut code_end) = (Vec::new(), 0usize, 0);
    for (index, token) in
        tokens.iter().enumerate().filter(|(_, token)| !token.is_comment() && token.kind != Kind::Newline)
    {
        let is_unindented =
            index > 0 && tokens[index - 1].kind == Kind::Newline && tokens[index - 1].end() == token.start;
        if is_unindented && token.kind != Kind::Close {
            additions.push((code_end, " }".repeat(std::mem::take(&mut depth))));
        }
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            Kind::Unclosed => {
                additions.push((token.end(), if token.text.starts_with("/*") { "*/" } else { "\"" }.into()))
            }
            _ => {}
        }
        code_end = token.end();
    }
    additions.push((code_end, " }".repeat(depth)));
    let (mut mended, mut copied) = (String::new(), 0);
    for (at, addition) in additions {
        mended.extend([&text[std::mem::replace(&mut copied, at)..at], &addition]);
    }
    mended + &text[copied..]
}
