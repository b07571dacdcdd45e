use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::json;
use tagalong_compiler::{Bundle as Archive, Options, compile};
use tagalong_files::{Output, PackFiles, Usage};

use crate::packs::Sources;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Bundle {
    #[command(flatten)]
    sources: Sources,

    /// Where to write it.
    #[arg(short, long, value_name = "OUT.tagalong")]
    output: PathBuf,
}

impl Bundle {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        if !tagalong_files::is_bundle(&self.output) {
            return Err(Usage(format!("`{}` must end in `.{}`", self.output.display(), Archive::EXTENSION)).into());
        }
        self.sources.each_time(printer, |files| self.write(&files, printer).map(|is_written| (files, is_written)))
    }

    fn write(&self, files: &PackFiles, printer: Printer) -> Result<bool> {
        let compilation = compile(files, Options::default());
        if !self.sources.accepts(files, &compilation, printer)? {
            return Ok(false);
        }
        let bundle = Archive::of(compilation.sources.packs.subject, files, &compilation.sources);
        let (bytes, path) =
            (bundle.map_err(|problem| anyhow!("cannot bundle the pack: {problem}"))?.to_bytes()?, &self.output);
        Output::BUNDLE.write(path, &bytes)?;
        let text = || format!("Wrote {} ({} bytes).", path.display(), bytes.len());
        printer.say(text, json!({"bundled": path.display().to_string(), "bytes": bytes.len()})).map(|()| true)
    }
}
