use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::texts::Language;
use tagalong_compiler::{Files, Fix, Options, compile};
use tagalong_files::{PackFiles, is_read_only, rewrite};
use tagalong_session::words::counted;

use crate::packs::{self, Sources};
use crate::print::{Printer, summary};

/// Mending one mistake can bring the next to light.
const MOST_ROUNDS: usize = 50;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    sources: Sources,

    /// Apply the fixes that are certain.
    #[arg(long)]
    fix: bool,

    /// Also report edits that would break a released version's saves or hosts. Give it once for each release.
    #[arg(long, value_name = "OLD.wasm")]
    against: Vec<PathBuf>,
}

impl Check {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let old = self
            .against
            .iter()
            .map(|old| packs::manifest(&self.sources.add_ons.against(old, &self.sources.pack), printer))
            .collect::<Result<Vec<_>>>()?;
        self.sources.each_time(printer, |mut files| {
            if self.fix {
                fix(&mut files, printer)?;
            }
            let compilation = compile(&files, Options { check_only: true, against: &old, ..Options::default() });
            let is_fit = self.sources.accepts(&files, &compilation, printer)?;
            if is_fit {
                compilation.texts.languages.iter().try_for_each(|language| report(language, printer))?;
                printer.remark(&summary(&compilation))?;
            }
            Ok((files, is_fit))
        })
    }
}

fn report(language: &Language, printer: Printer) -> Result<()> {
    let Language { tag, translated, missing, changed, unused, .. } = language;
    let also = |count: usize, word: &str| if count > 0 { format!(", {count} {word}") } else { String::new() };
    printer.say(
        || {
            format!(
                "{tag}: {translated} translated, {missing} missing{}{}.",
                also(*changed, "changed"),
                also(*unused, "unused")
            )
        },
        json!({"language": tag, "translated": translated, "missing": missing, "changed": changed, "unused": unused}),
    )
}

fn fix(files: &mut PackFiles, printer: Printer) -> Result<()> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let (original, mut applied, mut barred) = (files.unsaved.clone(), HashSet::new(), HashSet::new());
    for _ in 0..MOST_ROUNDS {
        let compilation = compile(files, Options { check_only: true, ..Options::default() });
        let mut fixes: Vec<&Fix> = compilation
            .diagnostics
            .iter()
            .filter_map(|diagnostic| diagnostic.fix.as_ref())
            .filter(|fix| fix.is_certain)
            .collect();
        fixes.retain(|fix| {
            compilation.sources[fix.span.file].path.ends_with(".kdl")
                && files.may_edit(&compilation.sources, fix.span.file)
        });
        // A fix that is asked for again where it was made did not mend anything, so all begins anew without it.
        let place = |fix: &Fix| {
            (fix.span.file, compilation.sources[fix.span.file].position(fix.span.start), fix.replacement.clone())
        };
        fixes.retain(|fix| !barred.contains(&place(fix)));
        if let Some(repeated) = fixes.iter().map(|fix| place(fix)).find(|place| applied.contains(place)) {
            barred.insert(repeated);
            (files.unsaved, applied, counts) = (original.clone(), HashSet::new(), BTreeMap::new());
            continue;
        }
        fixes.sort_by_key(|fix| std::cmp::Reverse(fix.span));
        if fixes.is_empty() {
            break;
        }
        for in_one_file in fixes.chunk_by(|a, b| a.span.file == b.span.file) {
            let source = &compilation.sources[in_one_file[0].span.file];
            let (mut text, mut untouched) = (source.text.to_string(), usize::MAX);
            for fix in in_one_file {
                if fix.span.end <= untouched && fix.span.start < untouched {
                    text.replace_range(fix.span.start..fix.span.end, &fix.replacement);
                    untouched = fix.span.start;
                    applied.extend((!fix.replacement.is_empty()).then(|| place(fix)));
                    *counts.entry(source.path.clone()).or_default() += 1;
                }
            }
            files.unsaved.insert(files.identity(&source.path), text);
        }
    }
    for (path, count) in counts {
        let text = files.unsaved.remove(&files.identity(&path)).unwrap_or_default();
        let path = files.path(&path);
        if is_read_only(&path) {
            printer.read_only(&path)?;
            continue;
        }
        rewrite(&path, &text)?;
        printer.remark(&format!("Fixed {} in {}.", counted(count, "mistake"), path.display()))?;
    }
    Ok(())
}
