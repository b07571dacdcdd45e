//! The workflow commands by which GitHub Actions marks a line in a pull request.

use std::fmt;

use tagalong_compiler::Position;

pub struct Annotation<'a> {
    /// `error` or `warning`.
    pub severity: &'a str,
    pub file: &'a str,
    pub position: Position,
    pub title: &'a str,
    pub message: &'a str,
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { severity, position: Position { line, column }, .. } = self;
        let path = self.file.replace('\\', "/");
        let (file, title, message) =
            (property(path.trim_start_matches("./")), property(self.title), escaped(self.message));
        write!(formatter, "::{severity} file={file},line={line},col={column},title={title}::{message}")
    }
}

/// A pack's own text must not reach the runner as a command: a line that starts with `::`, or `##[` anywhere.
pub fn without_commands(text: &str) -> String {
    let line =
        |line: &str| if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line.into() };
    text.split_inclusive(['\n', '\r']).map(line).collect::<String>().replace("##[", "## [")
}
