//! How a cell's words become a name.

use std::collections::{HashMap, HashSet};

use crate::packs::{PackId, Packs, SEPARATOR};
use crate::syntax::tree::{Name, is_in_a_name, normal_form};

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
    /// The full names that an add-on's names stand for.
    declared: HashSet<String>,
}

impl FromIterator<String> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Self {
        let names: Vec<String> = names.into_iter().collect();
        let by_plain_form = names.iter().rev().map(|name| (plain(name), name.clone())).collect();
        Self { exact: names.iter().cloned().collect(), by_plain_form, names, declared: HashSet::new() }
    }
}

impl Vocabulary {
    /// These full names, as one pack's files write them.
    pub fn seen_by(user: PackId, packs: &Packs, full_names: Vec<String>) -> Self {
        let seen: Self = full_names.iter().filter_map(|name| packs.spelling(user, name)).map(String::from).collect();
        Self { declared: full_names.into_iter().filter(|_| user != PackId::GAME).collect(), ..seen }
    }

    /// What an add-on means by a name, if it is one of these.
    pub fn full_name(&self, name: &Name, packs: &Packs) -> Option<String> {
        packs.meanings(name.span.file.pack, &name.text).find(|full| self.declared.contains(&**full)).map(String::from)
    }

    /// The closest spelling wins.
    pub fn find(&self, text: &str) -> Option<&String> {
        let exactly = |name: &str| self.exact.get(&normal_form(name));
        exactly(text)
            .or_else(|| exactly(&hyphenated(text)))
            .or_else(|| exactly(&plain(text)))
            .or_else(|| self.by_plain_form.get(&plain(text)))
    }

    pub fn name_for(&self, text: &str) -> String {
        self.find(text).cloned().unwrap_or_else(|| if text.contains(SEPARATOR) { text.into() } else { plain(text) })
    }
}
