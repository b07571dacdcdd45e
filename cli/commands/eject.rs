use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tagalong_compiler::packs::bare;
use tagalong_compiler::{Options, compile};
use tagalong_files::{PackFiles, Usage};

use crate::print::Printer;

#[derive(clap::Args)]
pub struct Eject {
    /// A library that the pack has by `use`.
    library: String,

    /// A folder with a `pack.kdl`.
    #[arg(default_value = ".")]
    pack: PathBuf,

    /// The game that an add-on is for, in place of its `game=`.
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
}

impl Eject {
    pub fn run(&self, printer: Printer) -> Result<bool> {
        let Self { library, pack, game } = self;
        let files = PackFiles::open(&tagalong_files::Selection { game: game.clone(), ..pack.as_path().into() })?;
        if !files.own().is_a_folder() {
            return Err(
                Usage(format!("`{}` is one file; put it in a folder as `pack.kdl` first", pack.display())).into()
            );
        }
        let sources = compile(&files, Options { check_only: true, ..Options::default() }).sources;
        let used = sources.iter().filter(|(file, source)| source.is_built_in() && file.pack == sources.packs.subject);
        let used: Vec<&str> = used.map(|(_, source)| bare(&source.path).trim_matches(['<', '>'])).collect();
        let Some(text) = tagalong_compiler::ejected(library).filter(|_| used.contains(&library.as_str())) else {
            let others = if used.is_empty() { "none".into() } else { used.join(", ") };
            return Err(Usage(format!("the pack uses no built-in library `{library}`; it uses {others}")).into());
        };

        let folder = files.own().folder.join("libraries");
        let path = folder.join(format!("{library}.kdl"));
        std::fs::create_dir_all(&folder)
            .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write `{}`", path.display()))?;
        let text = || format!("Wrote {}. `use {library}` now means that file.", path.display());
        printer.say(text, json!({"ejected": path.display().to_string()})).map(|()| true)
    }
}
