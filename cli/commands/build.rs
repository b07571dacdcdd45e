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
    #[arg(short, long, value_name = "OUT.wasm", required_unless_present = "emit")]
    output: Option<PathBuf>,

    /// Write the bare core module, for runtimes that load no components.
    #[arg(long)]
    core: bool,

    /// Leave out the `///` notes and the names of the files, which may hold spoilers.
    #[arg(long)]
    strip: bool,

    /// Write this instead of WebAssembly. Without `--output`, it is printed.
    #[arg(long, conflicts_with = "core")]
    emit: Option<Emit>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// The compiler's intermediate representation, as text.
    Ir,
}

impl Build {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        self.sources.each_time(printer, |files| self.build(&files, printer).map(|is_built| (files, is_built)))
    }

    fn build(&self, files: &PackFiles, printer: Printer) -> Result<bool> {
        let compilation = tagalong_compiler::compile(
            files,
            Options { with_ir: self.emit.is_some(), strip: self.strip, ..Options::default() },
        );
        let (true, Some(output)) = (self.sources.accepts(files, &compilation, printer)?, &compilation.output) else {
            return Ok(false);
        };
        let Some(path) = &self.output else {
            return printer.say(|| output.ir.trim_end().into(), json!({"ir": output.ir})).map(|()| true);
        };
        let (kind, bytes) = match self.emit {
            Some(Emit::Ir) => (Output::IR, output.ir.as_bytes()),
            None if self.core => (Output::MODULE, &output.core[..]),
            None => (Output::MODULE, &output.component[..]),
        };
        kind.write(path, bytes)?;
        let text = || format!("Wrote {} ({} bytes).", path.display(), bytes.len());
        printer.say(text, json!({"built": path.display().to_string(), "bytes": bytes.len()}))?;
        Ok(true)
    }
}
