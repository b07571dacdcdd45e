//! What bindings carry of their pack, so that a host can find their names in a later one.

use serde_json::{Value, json};
use tagalong_wit::manifest::Manifest;

/// The manifest's hash, a space, and its names and types as JSON, all in printable ASCII.
pub fn of(manifest: &Manifest) -> String {
    let Manifest { name, enums, records, actors, state, events, outcomes, queries, .. } = manifest.clone();
    let mut kept =
        json!(Manifest { name, enums, records, actors, state, events, outcomes, queries, ..Manifest::default() });
    drop_details(&mut kept);
    let in_ascii = |character: char| match character {
        ' '..='~' => character.to_string(),
        _ => character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    format!("{} {kept}", manifest.hash).chars().map(in_ascii).collect()
}

/// An edit to a doc or a bound should not change the interface.
fn drop_details(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|key, _| !["doc", "min", "max", "for_players"].contains(&key.as_str()));
            entries.values_mut().for_each(drop_details);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_details),
        _ => {}
    }
}

/// Splits ASCII text into the insides of string literals, each of which holds `length` characters of it.
pub fn pieces(text: &str, length: usize) -> Vec<String> {
    let escaped = |piece: &[u8]| String::from_utf8_lossy(piece).replace('\\', "\\\\").replace('"', "\\\"");
    text.as_bytes().chunks(length).map(escaped).collect()
}
