//! Finds the texts that a player can see, and compiles their translations into patterns for the kernel.

mod files;
mod gather;
mod gettext;
mod icu;
mod locales;
mod matching;
mod sets;
mod source;

pub use files::read;
pub use locales::{Locale, Relation};
pub use matching::merged;

use crate::diagnostic::{Code, Diagnostics};
use crate::model::Named;
use crate::source::Sources;
use crate::syntax::files::Files;
use crate::texts::{self, Row, Text, Texts, status};
use crate::typed::Pack;
use gather::Gathered;

/// What a translated pack carries.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// By ascending key.
    pub entries: Vec<Entry>,
    /// For each of the pack's messages, its position among the entries, if a player can see it.
    pub positions: Vec<Option<usize>>,
    /// The source language comes first.
    pub languages: Vec<Language>,
}

#[derive(Debug)]
pub struct Entry {
    /// What a stored text knows it by.
    pub key: u64,
    pub pattern: Vec<u8>,
    /// It has no words and no translation, so joining its parts gives the same.
    pub is_only_joined: bool,
    /// A rule behind the knowledge wall can reach it.
    pub is_behind_wall: bool,
}

#[derive(Debug)]
pub struct Language {
    pub tag: String,
    pub locale: Locale,
    /// One for each entry, empty where it has no translation.
    pub patterns: Vec<Vec<u8>>,
}

pub fn translate(
    pack: &Pack,
    files: &dyn Files,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> (Option<Catalogue>, Texts) {
    let (gathered, of_messages) = gather::gather(pack, diagnostics);
    let entries = gathered.iter().map(|found| found.describe(pack)).collect();
    let mut texts = Texts { entries, languages: Vec::new(), sets: sets::describe(pack, &of_messages, sources) };
    if pack.languages.is_empty() {
        return (None, texts);
    }

    let mut languages = vec![untranslated(&pack.source_language, gathered.len(), diagnostics)];
    for declared in &pack.languages {
        if !is_real(declared, pack, diagnostics) {
            continue;
        }
        let mut report = texts::Language { tag: declared.named.name.clone(), ..Default::default() };
        for request in &declared.files {
            let file = read(files, request, sources, diagnostics);
            report.files.push((request.path.clone(), file.is_some()));
            report.rows.extend(file.into_iter().flat_map(|file| file.rows));
        }
        let mut language = untranslated(&declared.named, gathered.len(), diagnostics);
        fill(&mut language, &mut report, (pack, &gathered, &texts.entries), diagnostics);
        match languages.iter().position(|earlier| earlier.tag.eq_ignore_ascii_case(&language.tag)) {
            Some(position) => languages[position] = language,
            None => languages.push(language),
        }
        texts.languages.push(report);
    }
    (Some(by_key(pack, &gathered, &of_messages, languages)), texts)
}

/// The pseudo-language has no file, and every other needs one.
fn is_real(declared: &crate::typed::Language, pack: &Pack, diagnostics: &mut Diagnostics) -> bool {
    let Named { name, span, .. } = &declared.named;
    let is_pseudo = name == tagalong_abi::message::PSEUDO;
    if is_pseudo && !declared.files.is_empty() {
        diagnostics.add(Code::Unexpected, *span, "the pseudo-language is made from the source, so it has no file");
    } else if !is_pseudo && declared.files.is_empty() && *name != pack.source_language.name {
        diagnostics
            .add(Code::Missing, *span, "this `language` needs `from=`")
            .help(format!("write `from=\"{name}.csv\"`; `tagalong text export` makes that file"));
    }
    !is_pseudo && !declared.files.is_empty()
}

/// Countries' codes that are often written for their languages', and that are no language's.
const COUNTRIES: [(&str, &str); 7] =
    [("jp", "ja"), ("cz", "cs"), ("cn", "zh"), ("dk", "da"), ("gr", "el"), ("ua", "uk"), ("vn", "vi")];

fn untranslated(tag: &Named, entries: usize, diagnostics: &mut Diagnostics) -> Language {
    let locale = Locale::of(&tag.name).unwrap_or_else(|| {
        diagnostics
            .add(Code::Syntax, tag.span, format!("`{}` is not a language tag", tag.name))
            .help("write one such as `pl`, `pt-BR` or `zh-Hant`");
        Locale::default()
    });
    if let Some((_, meant)) = COUNTRIES.iter().find(|(country, _)| *country == tag.name) {
        diagnostics
            .add(Code::Syntax, tag.span, format!("`{}` is a country's code, not a language's", tag.name))
            .help(format!("write `{meant}`"));
    }
    Language { tag: tag.name.clone(), locale, patterns: vec![Vec::new(); entries] }
}

fn fill(
    language: &mut Language,
    report: &mut texts::Language,
    (pack, gathered, texts): (&Pack, &[Gathered], &[Text]),
    diagnostics: &mut Diagnostics,
) {
    let matches = matching::pair(texts, &report.rows);
    let is_filled = |row: &&Row| !row.translation.is_empty();
    for (position, row) in
        matches.iter().enumerate().filter_map(|(position, row)| Some((position, &report.rows[(*row)?])))
    {
        if !is_filled(&row) {
            continue;
        }
        let is_changed = row.status == status::CHANGED || matching::is_outdated(row, &texts[position]);
        // Where an id is only a position, another source may be another text altogether.
        if is_changed && gathered[position].is_known_by_position {
            continue;
        }
        match icu::compile(&row.translation, &gathered[position], pack, &language.locale) {
            Ok(pattern) => {
                language.patterns[position] = pattern;
                report.translated += 1;
                report.changed += usize::from(is_changed);
            }
            // It was right for the old source, so rewording a text never stops a build.
            Err(_) if is_changed => {}
            Err(icu::Flaw { what, help }) => {
                let message = format!("the translation of `{}` {what}", row.id);
                diagnostics.add(Code::BadTranslation, row.span, message).help(help).cell = row.cell;
            }
        }
    }
    report.missing = texts.len() - report.translated;
    let used = matches.iter().flatten().map(|&row| &report.rows[row]).filter(is_filled).count();
    report.unused = report.rows.iter().filter(is_filled).count() - used;
}

fn by_key(
    pack: &Pack,
    gathered: &[Gathered],
    of_messages: &[Option<usize>],
    mut languages: Vec<Language>,
) -> Catalogue {
    let mut order: Vec<usize> = (0..gathered.len()).collect();
    order.sort_by_key(|&position| gathered[position].key);
    let entry = |&position: &usize| {
        let Gathered { key, message, is_behind_wall, .. } = gathered[position];
        let is_translated = languages.iter().any(|language| !language.patterns[position].is_empty());
        let is_only_joined = !is_translated && !source::has_words(&pack.messages[message]);
        Entry { key, pattern: source::pattern(&pack.messages[message]), is_only_joined, is_behind_wall }
    };
    let entries: Vec<Entry> = order.iter().map(entry).collect();
    for language in &mut languages {
        language.patterns = order.iter().map(|&position| std::mem::take(&mut language.patterns[position])).collect();
    }
    let sorted = |position: usize| entries.partition_point(|entry| entry.key < gathered[position].key);
    let positions = of_messages.iter().map(|position| position.map(sorted)).collect();
    Catalogue { entries, positions, languages }
}
