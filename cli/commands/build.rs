use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::Options;

use crate::files::{PackFiles, write_atomically};
use crate::print::{Printer, Usage};

#[derive(clap::Args)]
pub struct Build {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pack: PathBuf,

    /// Where to write it.
    #[arg(short, long, value_name = "OUT.wasm")]
    output: PathBuf,

    /// Write the bare core module, for runtimes that load no components.
    #[arg(long)]
    core: bool,
}

impl Build {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let files = PackFiles::find(&self.pack)?;
        let compilation = files.compile(Options::default(), printer)?;
        let Some(output) = &compilation.output else {
            return printer.remark(&super::check::summary(&compilation)).map(|()| false);
        };
        let target = self.output.canonicalize().ok();
        if target.is_some()
            && compilation
                .sources
                .iter()
                .any(|(_, source)| files.folder.join(&source.path).canonicalize().ok() == target)
        {
            return Err(Usage(format!(
                "`{}` is one of the pack's own files; choose another output",
                self.output.display()
            ))
            .into());
        }
        let bytes = if self.core { &output.core } else { &output.component };
        write_atomically(&self.output, bytes)?;
        let text = || format!("Wrote {} ({} bytes).", self.output.display(), bytes.len());
        printer.say(text, json!({"built": self.output.display().to_string(), "bytes": bytes.len()}))?;
        Ok(true)
    }
}
