use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::packs::bare;
use tagalong_compiler::texts::{Gap, Line};
use tagalong_compiler::{FileId, Files, Span, decode};
use tagalong_files::{PackFiles, is_read_only, rewrite};
use tagalong_session::words::counted;

use crate::packs::AddOns;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Ids {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: AddOns,
}

impl Ids {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let Some((files, compilation)) = super::open(&self.add_ons.and(&self.pack), printer)? else { return Ok(false) };
        let mut by_file: BTreeMap<FileId, Vec<&Line>> = BTreeMap::new();
        for line in compilation.texts.sets.iter().flat_map(|set| &set.lines) {
            if line.gap.is_some() && files.may_edit(&compilation.sources, line.span.file) {
                by_file.entry(line.span.file).or_default().push(line);
            }
        }
        if by_file.is_empty() {
            printer.remark("Every line has an id.")?;
        }
        let mut are_all_written = true;
        for (file, lines) in by_file {
            let source = &compilation.sources[file];
            let path = files.path(&source.path);
            let name = path.display().to_string();
            match with_ids(&source.text, &lines).filter(|_| can_be_rewritten(&files, &source.path)) {
                Some(_) if is_read_only(&path) => printer.read_only(&path).map(|()| are_all_written = false)?,
                Some(text) => {
                    rewrite(&path, &text)?;
                    printer.say(
                        || format!("Wrote {} into {name}.", counted(lines.len(), "id")),
                        json!({"ids": lines.len(), "file": name}),
                    )?;
                }
                None => {
                    are_all_written = false;
                    printer.remark(&format!("{name} is left as it is. Type these into its `id` column:"))?;
                    for Line { id, span, .. } in lines {
                        let id = bare(id);
                        let row = source.cell(span.start).map_or(source.line(span.start), |(row, _)| row);
                        printer.say(|| format!("  row {row}: {id}"), json!({"file": name, "row": row, "id": id}))?;
                    }
                }
            }
        }
        Ok(are_all_written)
    }
}

/// A sheet in an older encoding would come back as UTF-8, which its `encoding=` does not name.
fn can_be_rewritten(files: &PackFiles, path: &str) -> bool {
    files.read(path).is_ok_and(|bytes| decode(&bytes).is_ok())
}

fn with_ids(text: &str, lines: &[&Line]) -> Option<String> {
    let mut edits: BTreeMap<Span, String> = BTreeMap::new();
    for Line { id, gap, .. } in lines {
        let id = bare(id);
        match gap.as_ref()? {
            Gap::Text { at, before } => _ = edits.insert(*at, format!("{before}{id}")),
            Gap::Column { row, others, separator } => {
                // Every row moves right together, and the first is the header.
                if edits.is_empty() {
                    let cells = std::iter::once("id").chain(std::iter::repeat(""));
                    edits.extend(others.iter().zip(cells).map(|(start, cell)| (*start, format!("{cell}{separator}"))));
                }
                edits.insert(*row, format!("{id}{separator}"));
            }
            Gap::ByHand => return None,
        }
    }
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        edited += text.get(copied..span.start)?;
        edited += &replacement;
        copied = span.end;
    }
    Some(edited + &text[copied..])
}
