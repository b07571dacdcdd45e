//! What the commands print, for people or as JSON Lines.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use tagalong_compiler::{Compilation, Diagnostic, Sources};
use tagalong_files::{PackFiles, Usage};
use tagalong_session::words::{counted, to_json};

use crate::ci::github::{self, Annotation};

/// More would scroll the first, which is the one to mend, out of sight.
const MOST_DRAWN: usize = 100;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// Text, and an annotation for GitHub Actions at each mistake or failure.
    Github,
}

#[derive(Clone, Copy)]
pub struct Printer {
    pub format: Format,
}

impl Printer {
    pub const TEXT: Self = Self { format: Format::Text };

    /// Prints whichever the format calls for.
    pub fn say(self, text: impl FnOnce() -> String, json: impl Serialize) -> Result<()> {
        let line = if self.format == Format::Json { to_json(&json) } else { self.inert(printable(&text())) };
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    fn inert(self, text: String) -> String {
        if self.format == Format::Github { github::without_commands(&text) } else { text }
    }

    /// Prints only for GitHub.
    pub fn annotate(self, annotation: &Annotation) -> Result<()> {
        if self.format == Format::Github {
            writeln!(io::stdout(), "{}", printable(&annotation.to_string()))?;
        }
        Ok(())
    }

    /// Prints only for people.
    pub fn remark(self, text: &str) -> Result<()> {
        if self.format == Format::Json { Ok(()) } else { self.say(|| text.into(), ()) }
    }

    pub fn read_only(self, path: &Path) -> Result<()> {
        let name = path.display().to_string();
        self.say(|| format!("{name} is read-only, so it is left as it is."), json!({"read-only": name}))
    }

    pub fn fatal(self, error: &anyhow::Error) -> ExitCode {
        let is_usage = error.is::<Usage>();
        let code = error
            .downcast_ref::<tagalong_runtime::Error>()
            .map_or(if is_usage { "usage" } else { "failed" }, |error| &error.code);
        if self.format == Format::Json {
            drop(self.say(String::new, json!({"error": {"code": code, "message": format!("{error:#}")}})));
        } else if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            drop(writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}"))));
        }
        ExitCode::from(if is_usage { 2 } else { 1 })
    }

    pub fn diagnostics(self, files: &PackFiles, compilation: &Compilation) -> Result<()> {
        let Compilation { sources, diagnostics, .. } = compilation;
        if self.format == Format::Json {
            return diagnostics
                .iter()
                .try_for_each(|diagnostic| self.say(String::new, diagnostic_json(files, sources, diagnostic)));
        }
        let has_colour = io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none()
            && anstyle_query::windows::enable_ansi_colors() != Some(false);
        for diagnostic in diagnostics.iter().take(MOST_DRAWN) {
            writeln!(io::stderr(), "{}", self.inert(files.draw(sources, diagnostic, has_colour)))?;
            let Diagnostic { code, span, message, help, .. } = diagnostic;
            self.annotate(&Annotation {
                severity: diagnostic.severity(),
                file: &files.display(sources, span.file),
                position: sources[span.file].position(span.start),
                title: code.name(),
                message: &help.iter().fold(message.clone(), |message, help| format!("{message}\n{help}")),
            })?;
        }
        if diagnostics.len() > MOST_DRAWN {
            writeln!(io::stderr(), "... and {} more", diagnostics.len() - MOST_DRAWN)?;
        }
        Ok(())
    }
}

fn diagnostic_json(files: &PackFiles, sources: &Sources, diagnostic: &Diagnostic) -> Value {
    let position = sources[diagnostic.span.file].position(diagnostic.span.start);
    json!({
        "severity": diagnostic.severity(),
        "code": diagnostic.code.name(),
        "file": files.display(sources, diagnostic.span.file),
        "line": position.line,
        "column": position.column,
        "message": diagnostic.message,
        "help": diagnostic.help,
    })
}

/// A pack's text must not be able to send escape codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

pub fn summary(compilation: &Compilation) -> String {
    let warnings = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.code.is_warning()).count();
    match (compilation.diagnostics.len() - warnings, warnings) {
        (0, 0) => "No mistakes found.".into(),
        (0, _) => format!("{}.", counted(warnings, "warning")),
        (errors, _) => format!("{}. `tagalong explain CODE` says more about a kind.", counted(errors, "error")),
    }
}
