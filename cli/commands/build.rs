use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::Options;
use tagalong_files::{Output, PackFiles};

use crate::packs::Sources;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    sources: Sources,

    /// Where to write it.
    #[arg(short, long, value_name = "OUT.wasm")]
    output: PathBuf,

    /// Write the bare core module, for runtimes that load no components.
    #[arg(long)]
    core: bool,
}

impl Build {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        self.sources.each_time(printer, |files| self.build(&files, printer).map(|is_built| (files, is_built)))
    }

    fn build(&self, files: &PackFiles, printer: Printer) -> Result<bool> {
        let compilation = tagalong_compiler::compile(files, Options::default());
        let (true, Some(output)) = (self.sources.accepts(files, &compilation, printer)?, &compilation.output) else {
            return Ok(false);
        };
        let bytes = if self.core { &output.core } else { &output.component };
        Output::MODULE.write(&self.output, bytes)?;
        let text = || format!("Wrote {} ({} bytes).", self.output.display(), bytes.len());
        printer.say(text, json!({"built": self.output.display().to_string(), "bytes": bytes.len()}))?;
        Ok(true)
    }
}
