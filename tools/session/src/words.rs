//! Values, calls and outcomes as a designer would write them.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value};
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Outcome, Place};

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

pub fn place(place: &Place) -> String {
    let keys = if place.key.is_empty() { String::new() } else { value(&place.key.clone().into()) };
    format!("{}{}{keys}", place.actor.as_ref().map_or(String::new(), |actor| format!("{actor}.")), place.name)
}

pub fn call(call: &Call) -> String {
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
        Call::Language(tag) => format!("language {tag}"),
        Call::Save => "save".into(),
        Call::Start(seed) => format!("start {seed}"),
        Call::Run(calls) => format!("{} packed", counted(calls.len(), "number")),
        Call::Load(_) | Call::LoadDroppingMissing(_) => "load".into(),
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

/// An event or query with its parameters: `give (actor)to (item)what`.
pub fn signature(signature: &tagalong_runtime::manifest::Signature) -> String {
    let gives = signature.gives.as_ref().map_or(String::new(), |ty| format!("({ty})"));
    signature.fields.iter().fold(gives + &signature.name, |text, field| format!("{text} ({}){}", field.ty, field.name))
}
