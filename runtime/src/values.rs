//! Between serde's values and the named interface's flat ones.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::exports::{Field, GuestValue};
use crate::{Error, Result, StandardFloats};

/// Deeper than any type that the compiler accepts.
const MAX_DEPTH: usize = 64;

fn bad_argument(message: impl Into<String>) -> Error {
    Error::new("bad-argument", message)
}

pub fn to_json(value: impl Serialize) -> Result<Value> {
    let _floats = StandardFloats::begin();
    serde_json::to_value(value).map_err(|error| bad_argument(error.to_string()))
}

/// A struct or map as fields. `()` is none.
pub fn arguments(value: impl Serialize) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    match to_json(value)? {
        Value::Null => {}
        Value::Object(entries) => entries.into_iter().for_each(|(name, value)| flatten(name, value, &mut fields)),
        other => return Err(bad_argument(format!("arguments go by name, but were given as {other}"))),
    }
    Ok(fields)
}

/// A list's or record's own entry, without its contents.
pub fn head(value: &Value) -> GuestValue {
    match value {
        Value::Null => GuestValue::Nothing,
        Value::Bool(flag) => GuestValue::Boolean(*flag),
        Value::Number(number) => {
            let _floats = StandardFloats::begin();
            number.as_i64().map_or_else(|| GuestValue::Number(number.as_f64().unwrap_or(f64::NAN)), GuestValue::Integer)
        }
        Value::String(text) => GuestValue::Text(text.clone()),
        Value::Array(items) => GuestValue::Items(items.len() as u32),
        Value::Object(entries) => GuestValue::Fields(entries.len() as u32),
    }
}

pub fn flatten(name: String, value: Value, into: &mut Vec<Field>) {
    into.push(Field { name, value: head(&value) });
    match value {
        Value::Array(items) => items.into_iter().for_each(|item| flatten(String::new(), item, into)),
        Value::Object(entries) => entries.into_iter().for_each(|(name, value)| flatten(name, value, into)),
        _ => {}
    }
}

pub fn record(fields: Vec<Field>) -> Result<Map<String, Value>> {
    let mut fields = fields.into_iter();
    std::iter::from_fn(|| (fields.len() > 0).then(|| next(&mut fields, 0))).collect()
}

pub fn answer(fields: Vec<Field>) -> Result<Value> {
    next(&mut fields.into_iter(), 0).map(|(_, value)| value)
}

fn next(fields: &mut std::vec::IntoIter<Field>, depth: usize) -> Result<(String, Value)> {
    let malformed = || Error::bad_component("the component returned a malformed value");
    let Field { name, value } = fields.next().filter(|_| depth <= MAX_DEPTH).ok_or_else(malformed)?;
    let value = match value {
        GuestValue::Nothing => Value::Null,
        GuestValue::Boolean(flag) => flag.into(),
        GuestValue::Integer(int) => int.into(),
        GuestValue::Number(float) => number(float).ok_or_else(malformed)?,
        GuestValue::Text(text) => text.into(),
        GuestValue::Items(count) => (0..count).map(|_| Ok(next(fields, depth + 1)?.1)).collect::<Result<Value>>()?,
        GuestValue::Fields(count) => (0..count).map(|_| next(fields, depth + 1)).collect::<Result<Map<_, _>>>()?.into(),
    };
    Ok((name, value))
}

/// JSON has one kind of number, so 81.0 should equal 81.
pub fn number(number: f64) -> Option<Value> {
    let _floats = StandardFloats::begin();
    // The compiler must not compare it before the mode has changed.
    let number = std::hint::black_box(number);
    if number.fract() == 0.0 && number.abs() <= tagalong_abi::limits::INT as f64 {
        Some((number as i64).into())
    } else {
        serde_json::Number::from_f64(number).map(Value::from)
    }
}
