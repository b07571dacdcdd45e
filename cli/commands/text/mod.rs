//! The commands for writers and translators.

mod export;
mod formats;
mod ids;
mod script;

use anyhow::Result;
use tagalong_compiler::{Compilation, Options, compile};
use tagalong_files::{PackFiles, Selection};

use crate::print::{Printer, summary};

#[derive(clap::Subcommand)]
pub enum Text {
    /// Write every text that a player can see into a file for a translator, keeping the translations in it.
    Export(export::Export),
    /// Write a recording script for each speaker.
    Script(script::Script),
    /// Write an id into each line that has none.
    Ids(ids::Ids),
}

impl Text {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        match self {
            Self::Export(export) => export.run(printer),
            Self::Script(script) => script.run(printer),
            Self::Ids(ids) => ids.run(printer),
        }
    }
}

/// Gives `None` for a pack with errors, once they are printed.
fn open(packs: &Selection, printer: Printer) -> Result<Option<(PackFiles, Compilation)>> {
    let files = PackFiles::open(packs)?;
    let mut compilation = compile(&files, Options { texts_only: true, ..Options::default() });
    if compilation.has_errors() {
        printer.diagnostics(&files, &compilation)?;
        printer.remark(&summary(&compilation))?;
        return Ok(None);
    }
    compilation.texts.keep_to(compilation.sources.packs.subject);
    Ok(Some((files, compilation)))
}
