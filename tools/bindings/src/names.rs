//! A pack's names and docs, made safe to stand in another language's code.

use std::collections::HashSet;

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// ASCII identifiers in one case (`pascal`, `camel`, `snake` or `shouty`), which differ from each other and from
/// `reserved`. A clash is settled with trailing underscores.
pub fn identifiers(names: Vec<String>, case: &str, reserved: Option<Vec<String>>) -> Vec<String> {
    let mut taken: HashSet<String> = reserved.into_iter().flatten().collect();
    let ascii = |character: char| {
        if character.is_ascii() { character.to_string() } else { format!("-u{:x}-", u32::from(character)) }
    };
    let identifier = |name: &String| {
        let mut words: String = name.chars().map(ascii).collect();
        if !words
            .trim_start_matches(|character: char| !character.is_ascii_alphanumeric())
            .starts_with(|first: char| first.is_ascii_alphabetic())
        {
            words.insert_str(0, "x-");
        }
        let mut identifier = match case {
            "pascal" => words.to_upper_camel_case(),
            "camel" => words.to_lower_camel_case(),
            "shouty" => words.to_shouty_snake_case(),
            _ => words.to_snake_case(),
        };
        while !taken.insert(identifier.clone()) {
            identifier.push('_');
        }
        identifier
    };
    names.iter().map(identifier).collect()
}

/// Split at whatever any language takes for a line's end, without characters that could hide or reorder code.
pub fn doc_lines(doc: Option<String>) -> Vec<String> {
    let is_hidden = |character: char| {
        character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let lines = doc.iter().flat_map(|doc| doc.split_terminator(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']));
    lines.map(|line| line.replace(is_hidden, " ").trim_end().into()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_that_would_clash_are_told_apart() {
        let names = ["max-hp", "max_hp", "type", "zoë", "2nd"].map(String::from).into();
        assert_eq!(
            super::identifiers(names, "snake", Some(vec!["type".into()])),
            ["max_hp", "max_hp_", "type_", "zo_ueb", "x_2nd"]
        );
    }
}
