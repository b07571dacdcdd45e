use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde_json::json;
use tagalong_compiler::limits;
use tagalong_files::{PackFiles, Usage, is_read_only, read_argument, rewrite};

use crate::print::Printer;

#[derive(clap::Args)]
pub struct Fmt {
    /// `.kdl` files, or folders of them.
    #[arg(required = true)]
    paths: Vec<PathBuf>,

    /// Change nothing, and fail if a file would change.
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let mut files = Vec::new();
        for path in &self.paths {
            match path.extension() {
                _ if path.is_dir() => files.extend(PackFiles::below(path)?.iter().map(|file| path.join(file))),
                Some(extension) if extension == "kdl" => files.push(path.clone()),
                _ => return Err(Usage(format!("`{}` is neither a `.kdl` file nor a folder", path.display())).into()),
            }
        }
        files.iter().try_fold(true, |all_well, file| Ok(self.format(file, printer)? && all_well))
    }

    fn format(&self, path: &Path, printer: Printer) -> Result<bool> {
        let name = path.display().to_string();
        let text = tagalong_compiler::decode(&read_argument(path, limits::FILE_BYTES)?)
            .map_err(|reason| anyhow!("cannot read `{name}`: {reason}"))?;
        match tagalong_compiler::format(&name, &text) {
            Err(compilation) => printer.diagnostics(&PackFiles::empty(Path::new("")), &compilation).map(|()| false),
            Ok(formatted) if formatted == text => Ok(true),
            Ok(_) if self.check => {
                printer.say(|| format!("{name} is not formatted."), json!({"unformatted": name})).map(|()| false)
            }
            Ok(_) if is_read_only(path) => printer.read_only(path).map(|()| false),
            Ok(formatted) => {
                rewrite(path, &formatted)?;
                printer.say(|| format!("Formatted {name}."), json!({"formatted": name})).map(|()| true)
            }
        }
    }
}
