//! How a cell's words become a name.

use std::collections::{HashMap, HashSet};

use crate::syntax::tree::{is_in_a_name, normal_form};

/// `Don't pay (toll)` is `dont-pay-toll`.
pub fn plain(text: &str) -> String {
    let lower = normal_form(&text.to_lowercase());
    let words = lower.split(|character: char| character.is_whitespace() || "_-–—‑".contains(character));
    let words = words.map(|word| word.replace(|character| !is_in_a_name(character), ""));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// With only its case and its spaces changed. Saves in format 1 know a sheet's row by this.
pub fn hyphenated(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}

/// The declared names that a cell may mean.
#[derive(Default)]
pub struct Vocabulary {
    pub names: Vec<String>,
    exact: HashSet<String>,
    by_plain_form: HashMap<String, String>,
}

impl FromIterator<String> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Self {
        let names: Vec<String> = names.into_iter().collect();
        let by_plain_form = names.iter().rev().map(|name| (plain(name), name.clone())).collect();
        Self { exact: names.iter().cloned().collect(), by_plain_form, names }
    }
}

impl Vocabulary {
    /// The closest spelling wins.
    pub fn find(&self, text: &str) -> Option<&String> {
        let exactly = |name: &str| self.exact.get(&normal_form(name));
        exactly(text)
            .or_else(|| exactly(&hyphenated(text)))
            .or_else(|| exactly(&plain(text)))
            .or_else(|| self.by_plain_form.get(&plain(text)))
    }

    pub fn name_for(&self, text: &str) -> String {
        self.find(text).cloned().unwrap_or_else(|| plain(text))
    }
}
