use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tagalong_compiler::merged;
use tagalong_compiler::packs::SEPARATOR;
use tagalong_compiler::texts::{Line, Row, Set};
use tagalong_files::{Output, Usage};
use tagalong_session::words::counted;

use super::formats;
use crate::packs::AddOns;
use crate::print::Printer;

const ANYONE: &str = "_anyone";
/// `lines` have no speaker.
const NARRATION: &str = "_lines";

#[derive(clap::Args)]
pub struct Script {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: AddOns,
    /// The folder to write a CSV file in for each speaker.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Add each line's translation into this language.
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

impl Script {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let Some((_, compilation)) = super::open(&self.add_ons.and(&self.pack), printer)? else { return Ok(false) };
        let texts = &compilation.texts;
        let translation = |tag: &String| {
            let language = texts.languages.iter().find(|language| language.tag.eq_ignore_ascii_case(tag));
            language
                .map(|language| merged(&texts.entries, &language.rows))
                .ok_or_else(|| Usage(format!("the pack has no `language {tag}`")))
        };
        let translations = self.language.as_ref().map(translation).transpose()?;

        let mut by_speaker: BTreeMap<&str, Vec<Vec<String>>> = BTreeMap::new();
        for set in &texts.sets {
            for line in &set.lines {
                let speaker = line.speaker.as_deref().unwrap_or(if set.is_barks { ANYONE } else { NARRATION });
                by_speaker.entry(speaker).or_default().push(row(set, line, translations.as_deref()));
            }
        }
        std::fs::create_dir_all(&self.output).with_context(|| format!("cannot make `{}`", self.output.display()))?;
        let path = |speaker: &str| self.output.join(format!("{}.csv", speaker.replace(SEPARATOR, ".")));
        by_speaker.keys().try_for_each(|speaker| Output::SCRIPT.check(&path(speaker)).map(drop))?;
        let headings = ["id", "speaker", "text", "conditions", "note"]
            .into_iter()
            .chain(translations.as_ref().map(|_| "translation"));
        for (speaker, own) in &by_speaker {
            // Every voice must record what anyone may say.
            let shared = by_speaker.get(ANYONE).filter(|_| ![ANYONE, NARRATION].contains(speaker));
            let mut table = vec![headings.clone().map(String::from).collect()];
            table.extend(own.iter().chain(shared.into_iter().flatten()).cloned());
            Output::SCRIPT.write(&path(speaker), &formats::csv(&table)?)?;
            let (name, count) = (path(speaker).display().to_string(), table.len() - 1);
            printer.say(
                || format!("Wrote {name}: {}.", counted(count, "line")),
                json!({"script": name, "lines": count}),
            )?;
        }
        if by_speaker.is_empty() {
            printer.remark("The pack has no lines.")?;
        }
        Ok(true)
    }
}

fn row(set: &Set, line: &Line, translations: Option<&[Row]>) -> Vec<String> {
    let speaker = line.speaker.as_deref().unwrap_or(if set.is_barks { "anyone" } else { "" });
    let answers = line.answers.iter().map(|earlier| format!("in reply to {earlier}"));
    let conditions: Vec<String> = answers.chain(line.conditions.iter().cloned()).collect();
    let translation = translations.map(|rows| line.entry.map_or("", |entry| &rows[entry].translation));
    [&line.id, speaker, &line.text, &conditions.join("; "), &line.note]
        .into_iter()
        .chain(translation)
        .map(String::from)
        .collect()
}
