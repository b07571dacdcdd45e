use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use tagalong_files::Output;

use crate::packs;
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Bindings {
    /// A pack, or a built `.wasm`.
    pack: PathBuf,

    #[command(flatten)]
    add_ons: packs::AddOns,

    #[arg(long, value_parser = tagalong_bindings::LANGUAGES)]
    lang: String,

    /// Where to write them [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Bindings {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let code = tagalong_bindings::generate(&packs::manifest(&self.add_ons.and(&self.pack), printer)?, &self.lang)?;
        match &self.output {
            Some(path) => Output::BINDINGS.write(path, code.as_bytes())?,
            None => io::stdout().write_all(code.as_bytes())?,
        }
        Ok(true)
    }
}
