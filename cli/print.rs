//! What the commands print, for people or as JSON Lines.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Result;
use miette::{GraphicalReportHandler, GraphicalTheme};
use serde::Serialize;
use serde_json::{Map, Value, json};
use tagalong_compiler::{Compilation, Diagnostic, Sources};
use tagalong_runtime::Outcome;
use tagalong_runtime::script::{Answer, Call};

use crate::files::PackFiles;

/// More would scroll the first, which is the one to mend, out of sight.
const MOST_DRAWN: usize = 100;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// The command line is at fault, not the pack.
#[derive(Debug)]
pub struct Usage(pub String);

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

#[derive(Clone, Copy)]
pub struct Printer {
    pub format: Format,
}

impl Printer {
    pub const TEXT: Self = Self { format: Format::Text };

    /// Prints whichever the format calls for.
    pub fn say(self, text: impl FnOnce() -> String, json: impl Serialize) -> Result<()> {
        let line = if self.format == Format::Json { to_json(&json) } else { printable(&text()) };
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    /// Prints only for people.
    pub fn remark(self, text: &str) -> Result<()> {
        if self.format == Format::Text { self.say(|| text.into(), ()) } else { Ok(()) }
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
        let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(110)
            .with_break_words(false)
            .with_show_related_as_nested(true);
        for diagnostic in diagnostics.iter().take(MOST_DRAWN) {
            let mut drawn = String::new();
            handler.render_report(&mut drawn, &diagnostic.report(sources, &|file| files.display(sources, file)))?;
            writeln!(io::stderr(), "{drawn}")?;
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

/// Prints numbers as JavaScript does, and so as the rules do.
struct JavaScriptNumbers;

impl serde_json::ser::Formatter for JavaScriptNumbers {
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, number: f64) -> io::Result<()> {
        writer.write_all(ryu_js::Buffer::new().format(number).as_bytes())
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, JavaScriptNumbers));
    written.ok().and_then(|()| String::from_utf8(bytes).ok()).unwrap_or_default()
}

/// A value as a designer would write it.
pub fn value(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text)
            if !text.is_empty()
                && text.chars().all(|character| character.is_alphanumeric() || "-_#".contains(character)) =>
        {
            text.clone()
        }
        Value::Array(items) => format!("[{}]", items.iter().map(self::value).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => format!("({})", fields(entries).trim_start()),
        other => to_json(other),
    }
}

/// ` a=1 b=2`, leaving out what is `none`.
pub fn fields(fields: &Map<String, Value>) -> String {
    fields
        .iter()
        .filter(|(_, field)| !field.is_null())
        .map(|(name, field)| format!(" {name}={}", value(field)))
        .collect()
}

pub fn outcome(outcome: &Outcome) -> String {
    format!("{}{}", outcome.name, fields(&outcome.args))
}

pub fn call(call: &Call) -> String {
    let place = |place: &tagalong_runtime::Place| {
        let keys = if place.key.is_empty() { String::new() } else { value(&place.key.clone().into()) };
        format!("{}{}{keys}", place.actor.as_ref().map_or(String::new(), |actor| format!("{actor}.")), place.name)
    };
    match call {
        Call::Send(name, args) => format!("{name}{}", fields(args)),
        Call::Preview(name, args) => format!("preview {name}{}", fields(args)),
        Call::Query(name, args) => format!("{name}{}?", fields(args)),
        Call::Advance(ticks) => format!("advance {ticks}"),
        Call::Get(at) => format!("{}?", place(at)),
        Call::Set(at, to) => format!("set {} {}", place(at), value(to)),
        Call::Spawn(actor) => format!("spawn {}{}", actor.name, fields(&actor.stats)),
        Call::Actors(tag) => format!("{}?", tag.as_deref().unwrap_or("actors")),
        Call::Digest => "digest?".into(),
        Call::Save => "save".into(),
        Call::Load(_) => "load".into(),
        Call::Despawn(actor) => format!("despawn {actor}"),
        Call::Tag { tag, actor } => format!("tag {actor} {tag}"),
        Call::Untag { tag, actor } => format!("untag {actor} {tag}"),
    }
}

/// Its lines, each indented.
pub fn answer(answer: &Answer) -> Vec<String> {
    let lines: Vec<String> = match answer {
        Answer::Outcomes(outcomes) => outcomes.iter().map(outcome).collect(),
        Answer::Value(Value::String(text)) => text.lines().map(String::from).collect(),
        Answer::Value(Value::Array(items)) if items.first().is_some_and(Value::is_object) => {
            items.iter().filter_map(Value::as_object).map(|record| fields(record).trim_start().into()).collect()
        }
        Answer::Value(other) => vec![value(other)],
        Answer::Error(error) => vec![format!("error: {error}")],
    };
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
