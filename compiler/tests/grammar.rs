//! The editor's grammar knows the words of the schema, and no others.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;

use tagalong_compiler::schema;

#[test]
fn the_editor_colours_each_keyword() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../editors/vscode/tagalong.tmLanguage.json");
    let grammar: serde_json::Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let starts = grammar["repository"]["node"]["patterns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pattern| pattern["begin"].as_str().unwrap());
    let is_words =
        |group: &&str| group.chars().all(|character| character.is_ascii_lowercase() || "|-".contains(character));
    let groups =
        starts.flat_map(|start| start.split('(').filter_map(|rest| Some(rest.split_once(')')?.0)).filter(is_words));
    let coloured: BTreeSet<&str> = groups.flat_map(|group| group.split('|')).filter(|word| !word.is_empty()).collect();
    assert_eq!(coloured, schema::forms().map(|form| form.word).collect());
}
