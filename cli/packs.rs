//! Opening the pack that a command names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tagalong_compiler::{Options, heading};
use tagalong_files::{PackFiles, Selection, is_bundle};
use tagalong_runtime::Manifest;
use tagalong_session::{Opened, Rules, is_component};

use crate::print::{Printer, summary};

#[derive(clap::Args)]
pub struct AddOns {
    /// Add an add-on: its folder, its one `.kdl` file, or its bundle. Give this once for each.
    #[arg(long, value_name = "ADD-ON")]
    with: Vec<PathBuf>,

    /// The game that the pack is an add-on for, in place of its `game=`.
    #[arg(long, value_name = "PATH")]
    game: Option<PathBuf>,
}

impl AddOns {
    pub fn and(&self, pack: &Path) -> Selection {
        Selection { pack: pack.into(), with: self.with.clone(), game: self.game.clone() }
    }

    /// An older version of the pack. One that is built has its add-ons inside.
    pub fn against(&self, old: &Path, pack: &Path) -> Selection {
        // An add-on's bundle does not lead to its game, but the sources that it is compared with do.
        let game_of_the_pack = || {
            let files = PackFiles::open(&self.and(pack)).ok().filter(|_| is_bundle(old))?;
            Some(files.own().folder.join(heading(files.own())?.game?))
        };
        if is_component(old) {
            old.into()
        } else {
            Selection { game: self.game.clone().or_else(game_of_the_pack), ..self.and(old) }
        }
    }
}

/// A pack's sources, for a command that can be repeated as they change.
#[derive(clap::Args)]
pub struct Sources {
    /// A `.kdl` file, or a folder with a `pack.kdl`.
    pub pack: PathBuf,

    #[command(flatten)]
    pub add_ons: AddOns,

    /// Fail on warnings too.
    #[arg(long)]
    deny_warnings: bool,

    /// Do it again whenever a file changes.
    #[arg(long)]
    watch: bool,
}

impl Sources {
    /// `work` gives the files that it read, and whether all went well.
    pub fn each_time(&self, printer: Printer, work: impl Fn(PackFiles) -> Result<(PackFiles, bool)>) -> Result<bool> {
        loop {
            let (files, went_well) = work(PackFiles::open(&self.add_ons.and(&self.pack))?)?;
            if !self.watch {
                return Ok(went_well);
            }
            printer.remark("Watching for changes; Ctrl-C stops.\n")?;
            files.wait_for_a_change()?;
        }
    }

    /// Prints the diagnostics, and gives whether the pack is fit to go on with.
    pub fn accepts(
        &self,
        files: &PackFiles,
        compilation: &tagalong_compiler::Compilation,
        printer: Printer,
    ) -> Result<bool> {
        printer.diagnostics(files, compilation)?;
        let is_fit = if self.deny_warnings { compilation.diagnostics.is_empty() } else { !compilation.has_errors() };
        if !is_fit {
            printer.remark(&summary(compilation))?;
        }
        Ok(is_fit)
    }
}

/// Loads a built component, or compiles a pack and prints its diagnostics.
pub fn open(packs: &Selection, options: Options, printer: Printer) -> Result<Opened> {
    report(Rules::select(packs, options)?, printer)
}

pub fn report(opened: Opened, printer: Printer) -> Result<Opened> {
    // In JSON, standard output is the command's own, so warnings stay out of it.
    let printer = if opened.compilation.has_errors() { printer } else { Printer::TEXT };
    printer.diagnostics(&opened.files, &opened.compilation)?;
    Ok(opened)
}

/// Of a built component or a pack.
pub fn manifest(packs: &Selection, printer: Printer) -> Result<Manifest> {
    let path = &packs.pack;
    let manifest = if is_component(path) {
        Rules::select(packs, Options::default())?.rules.map(|rules| rules.manifest().clone())
    } else {
        let files = PackFiles::open(packs)?;
        let compilation = tagalong_compiler::compile(&files, Options::default());
        if compilation.has_errors() {
            printer.diagnostics(&files, &compilation)?;
        }
        compilation.output.map(|output| output.manifest)
    };
    manifest.with_context(|| format!("`{}` has errors", path.display()))
}
