use std::path::PathBuf;

use anyhow::Result;
use tagalong_compiler::{Compilation, Options};

use crate::files::PackFiles;
use crate::print::{Printer, counted};

#[derive(clap::Args)]
pub struct Check {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,
}

impl Check {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let compilation =
            PackFiles::find(&self.pack)?.compile(Options { check_only: true, ..Options::default() }, printer)?;
        printer.remark(&summary(&compilation))?;
        Ok(!compilation.has_errors())
    }
}

pub fn summary(compilation: &Compilation) -> String {
    let warnings = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.code.is_warning()).count();
    match (compilation.diagnostics.len() - warnings, warnings) {
        (0, 0) => "No mistakes found.".into(),
        (0, _) => format!("{}.", counted(warnings, "warning")),
        (errors, _) => format!("{}.", counted(errors, "error")),
    }
}
