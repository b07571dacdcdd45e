//! A pack's messages and languages, as the kernel reads them.

use tagalong_abi::descriptor::{self, Slice};
use tagalong_abi::layout::Word;

use super::image::Image;
use crate::translation::{Catalogue, Entry, Language, Relation};

impl Image<'_> {
    /// Gives its address.
    pub fn catalogue(&mut self, catalogue: &Catalogue) -> u32 {
        let keys: Vec<Word> = catalogue.entries.iter().map(|entry| entry.key as Word).collect();
        let sources: Vec<Slice> = catalogue.entries.iter().map(|entry| self.source(entry)).collect();
        let languages: Vec<_> = catalogue.languages.iter().map(|language| self.language(language)).collect();
        let described = descriptor::Catalogue {
            keys: self.words(&keys),
            sources: self.array(&sources),
            languages: self.array(&languages),
        };
        self.array(&[described]).address
    }

    /// A pattern with no holes is the start of the text that the rules hold anyway.
    fn source(&mut self, Entry { key, pattern, .. }: &Entry) -> Slice {
        match std::str::from_utf8(pattern) {
            Ok(_) => Slice { length: pattern.len() as u32, ..self.with_recipe(pattern, *key) },
            Err(_) => self.bytes(pattern),
        }
    }

    fn language(&mut self, Language { tag, locale, patterns }: &Language) -> descriptor::Language {
        let last = patterns.iter().rposition(|pattern| !pattern.is_empty());
        let patterns: Vec<Slice> =
            patterns[..last.map_or(0, |last| last + 1)].iter().map(|pattern| self.bytes(pattern)).collect();
        descriptor::Language {
            tag: self.text(tag),
            patterns: self.array(&patterns),
            cardinals: self.relations(&locale.cardinals),
            ordinals: self.relations(&locale.ordinals),
            decimal_separator: self.text(&locale.decimal_separator),
            group_separator: self.text(&locale.group_separator),
            minus: self.text(&locale.minus),
            plus: self.text(&locale.plus),
            last_group: locale.last_group,
            other_groups: locale.other_groups,
            least_first_group: locale.least_first_group,
        }
    }

    fn relations(&mut self, relations: &[Relation]) -> Slice {
        let describe = |relation: &Relation| descriptor::Relation {
            category: relation.category,
            is_last: relation.is_last.into(),
            operand: relation.operand,
            modulus: relation.modulus,
            is_negated: relation.is_negated.into(),
            ranges: self.array(&relation.ranges),
        };
        let described: Vec<_> = relations.iter().map(describe).collect();
        self.array(&described)
    }
}
