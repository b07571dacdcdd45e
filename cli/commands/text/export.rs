use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::texts::{COLUMNS, File, Language, Row, Text, status};
use tagalong_compiler::{Sources, merged, read_translation};
use tagalong_files::{Output, PackFiles, Usage};
use tagalong_session::words::counted;

use super::formats::{self, Table};
use crate::packs::AddOns;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Export {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: AddOns,
    /// The translator's language, such as `pl` or `pt-BR`.
    #[arg(long, value_name = "TAG")]
    language: String,
    /// A `.csv`, `.xlsx` or `.po` file.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

/// A row to write, and its text unless that is gone.
pub struct Entry<'a> {
    pub row: Row,
    pub text: Option<&'a Text>,
    pub place: String,
}

impl Export {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let (path, name) = (&self.output, self.output.display());
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !["csv", "xlsx", "po"].contains(&extension.as_str()) {
            return Err(Usage(format!("`{name}` must end in `.csv`, `.xlsx` or `.po`")).into());
        }
        if !tagalong_compiler::is_language_tag(&self.language) {
            return Err(Usage(format!("`{}` is not a language tag such as `pl` or `pt-BR`", self.language)).into());
        }
        let does_exist = Output::TRANSLATION.check(path)?;
        let Some((files, compilation)) = super::open(&self.add_ons.and(&self.pack), printer)? else { return Ok(false) };
        let texts = &compilation.texts;
        let (declared, others): (Vec<&Language>, _) =
            texts.languages.iter().partition(|language| language.tag.eq_ignore_ascii_case(&self.language));
        let is_the_output = |(own, _): &(String, bool)| files.path(own).canonicalize().ok() == path.canonicalize().ok();
        let earlier = if does_exist {
            if let Some(Language { tag, .. }) = others.iter().find(|other| other.files.iter().any(is_the_output)) {
                return Err(Usage(format!("`{name}` is the pack's file for `{tag}`, so it is left as it is")).into());
            }
            earlier_export(path, printer)?
        } else {
            let declared = declared.first();
            let mut named = declared.iter().flat_map(|language| &language.files);
            if let Some((unread, _)) = named.find(|(own, is_read)| !is_read && files.path(own).exists()) {
                let problem = format!("the translations in `{unread}` cannot be read; `tagalong check` says why");
                return Err(Usage(problem).into());
            }
            File { rows: declared.map(|language| language.rows.clone()).unwrap_or_default(), ..File::default() }
        };

        let entry = |(position, row)| {
            let text = texts.entries.get(position);
            Entry { row, text, place: text.map(|text| place(text, &compilation.sources)).unwrap_or_default() }
        };
        let entries: Vec<Entry> = merged(&texts.entries, &earlier.rows).into_iter().enumerate().map(entry).collect();
        let bytes = match extension.as_str() {
            "po" => formats::gettext(&entries, &self.language, &earlier.header).into_bytes(),
            "xlsx" => formats::workbook(&table(&entries), &self.language)?,
            _ => formats::csv(&table(&entries))?,
        };
        Output::TRANSLATION.write(path, &bytes)?;

        let count = |status: &str| entries.iter().filter(|entry| entry.row.status == status).count();
        let (total, [new, changed, unused]) =
            (texts.entries.len(), [status::NEW, status::CHANGED, status::UNUSED].map(count));
        printer.say(
            || format!("Wrote {name}: {}, {new} new, {changed} changed, {unused} unused.", counted(total, "text")),
            json!({"exported": name.to_string(), "texts": total, "new": new, "changed": changed, "unused": unused}),
        )?;
        Ok(true)
    }
}

/// Only a file whose every word can be written back is replaced.
fn earlier_export(path: &Path, printer: Printer) -> Result<File> {
    let files = PackFiles::empty(path.parent().unwrap_or(Path::new("")));
    let refuse = |problem: &str| {
        Usage(format!("cannot write `{}`: {problem}, so it is left as it is; export to a new name", path.display()))
            .into()
    };
    match read_translation(&files, &path.file_name().unwrap_or_default().to_string_lossy()) {
        Ok(file) if file.is_whole => Ok(file),
        Ok(_) => Err(refuse("it holds more than the table of texts")),
        Err(compilation) => {
            printer.diagnostics(&files, &compilation).and(Err(refuse("it cannot be read as a translation")))
        }
    }
}

/// From the pack's folder, so that the file is the same on every machine.
fn place(text: &Text, sources: &Sources) -> String {
    let source = &sources[text.span.file];
    format!("{}:{}", source.path, source.line(text.span.start))
}

fn table(entries: &[Entry]) -> Table {
    // A translator may have two columns with one heading.
    let widest = entries.iter().map(|entry| &entry.row.others).max_by_key(|others| others.len());
    let added: Vec<&String> = widest.into_iter().flatten().map(|(heading, _)| heading).collect();
    let mut rows = vec![COLUMNS.map(String::from).into_iter().chain(added.iter().copied().cloned()).collect()];
    for Entry { row, text, place } in entries {
        let [context, placeholders] = text.map_or(["", ""], |text| [&text.context, &text.placeholders]);
        let source = row.source.as_deref().unwrap_or_default();
        let own = [&row.id, source, &row.translation, &row.status, &row.previous_source, context, placeholders, place];
        let others = added.iter().enumerate().map(|(position, heading)| {
            let mut alike = row.others.get(position).into_iter().chain(&row.others);
            alike.find(|(own, _)| own == *heading).map_or("", |(_, cell)| cell)
        });
        rows.push(own.into_iter().chain(others).map(String::from).collect());
    }
    rows
}
