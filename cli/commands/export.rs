use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tagalong_compiler::{Options, limits};
use tagalong_export::{Language, Pack};
use tagalong_files::{PackFiles, Usage, generated, read_argument};
use tagalong_runtime::Manifest;
use tagalong_session::is_component;
use tagalong_session::words::counted;

use crate::packs::{self, Sources};
use crate::print::Printer;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    sources: Sources,

    /// `csharp` writes a Unity package; `c` writes a folder for any C or C++ build, and needs wabt's `wasm2c`.
    #[arg(long, value_parser = ["c", "csharp"])]
    lang: String,

    /// The folder to write. Only an earlier export of the same pack is replaced there.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// What to call the package and its symbols [default: the pack's name]
    #[arg(long)]
    name: Option<String>,

    /// Leave out the `///` notes and the names of the files.
    #[arg(long)]
    strip: bool,
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '-')
}

impl Export {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let path = &self.sources.pack;
        if !is_component(path) {
            return self
                .sources
                .each_time(printer, |files| self.compile(&files, printer).map(|is_done| (files, is_done)));
        }
        if self.strip {
            return Err(Usage(format!("`{}` is built already; `--strip` needs its sources", path.display())).into());
        }
        // Loading it also proves that it is valid.
        let manifest = packs::manifest(&self.sources.add_ons.and(path), printer)?;
        let component = read_argument(path, limits::COMPONENT_BYTES)?;
        self.write(&manifest, tagalong_export::core_of(&component)?, printer).map(|()| true)
    }

    fn compile(&self, files: &PackFiles, printer: Printer) -> Result<bool> {
        let compilation = tagalong_compiler::compile(files, Options { strip: self.strip, ..Options::default() });
        let (true, Some(output)) = (self.sources.accepts(files, &compilation, printer)?, &compilation.output) else {
            return Ok(false);
        };
        self.write(&output.manifest, &output.core, printer).map(|()| true)
    }

    fn write(&self, manifest: &Manifest, core: &[u8], printer: Printer) -> Result<()> {
        let name = self.name.as_ref().unwrap_or(&manifest.name);
        if !is_plain(name) {
            let advice = "give a `--name` that starts with a letter, and has only a-z, 0-9 and hyphens";
            return Err(Usage(format!("`{name}` cannot name a package; {advice}")).into());
        }
        let pack = Pack {
            name,
            version: &manifest.version,
            core,
            manifest_json: &serde_json::to_string(manifest)?,
            bindings: &tagalong_bindings::generate(manifest, &self.lang)?,
        };
        let exported = tagalong_export::export(&pack, if self.lang == "c" { Language::C } else { Language::CSharp })?;
        let written: Vec<_> = exported.iter().map(|file| (file.path.as_str(), &file.contents[..])).collect();
        generated::replace(&self.output, &format!("the {} export of `{name}`", self.lang), &written)?;
        let folder = self.output.display().to_string();
        let text = || format!("Wrote {} into {folder}.", counted(written.len(), "file"));
        printer.say(text, json!({"exported": folder, "files": written.len()}))
    }
}
