use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tagalong_files::Usage;
use tagalong_session::scenario::quoted;

use crate::print::Printer;

const STARTER: &str = include_str!("../starter.kdl");

#[derive(clap::Args)]
pub struct New {
    /// The folder to make, whose name is the pack's.
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

impl New {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let (path, folder) = (self.folder.join("pack.kdl"), self.folder.display().to_string());
        if path.exists() {
            return Err(Usage(format!("`{folder}` already holds a pack")).into());
        }
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let name = self.folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_bare =
                tagalong_compiler::is_name(&name) && !["true", "false", "null", "inf", "nan"].contains(&name.as_str());
            File::create_new(&path)?
                .write_all(STARTER.replacen("NAME", &if is_bare { name } else { quoted(&name) }, 1).as_bytes())
        };
        write().with_context(|| format!("cannot write `{}`", path.display()))?;
        // A Windows prompt knows only double quotes, and a name there cannot hold one.
        let folder = if cfg!(windows) { format!("\"{folder}\"").into() } else { shlex::try_quote(&folder)? };
        let text = || format!("Wrote {}. Next:\n  tagalong test {folder}\n  tagalong play {folder}", path.display());
        printer.say(text, json!({"created": path.display().to_string()})).map(|()| true)
    }
}
