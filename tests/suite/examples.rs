//! Packs with the output that their scripts must give.

use serde_json::Value;

use crate::support::{Desk, listed};

/// With every number as a float, so that `81` equals `81.0`.
fn by_value(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(by_value).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, by_value(value))).collect(),
        other => other,
    }
}

#[test]
fn each_gives_its_output_from_source_and_built() {
    for folder in listed("tests/examples") {
        let (desk, at) = (Desk::new(), format!("@tests/examples/{}", folder.file_name().unwrap().display()));
        let expected = std::fs::read_to_string(folder.join("expected.jsonl")).unwrap();
        let expected: Vec<Value> = expected.lines().map(|line| by_value(serde_json::from_str(line).unwrap())).collect();
        desk.run(&format!("build {at} -o built.wasm")).ok();
        for pack in [at.as_str(), "built.wasm"] {
            let found = desk.run(&format!("run {pack} --script {at}/script.jsonl --format json")).lines();
            assert_eq!(found.into_iter().map(by_value).collect::<Vec<_>>(), expected, "{pack} of {at}");
        }
        desk.run(&format!("test {at}")).ok();
    }
}
