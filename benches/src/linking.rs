//! Linking a game with add-ons on the player's machine, against loading the same combination built.

use anyhow::{Context, Result, anyhow};
use tagalong_compiler::{Bundle, Options, compile};
use tagalong_files::{PackFiles, Selection};
use tagalong_runtime::Pack;

use crate::race::{best_times, ratio};

const ADD_ONS: usize = 10;

fn bundle(selection: &Selection) -> Result<Vec<u8>> {
    let files = PackFiles::open(selection)?;
    let sources = compile(&files, Options::default()).sources;
    Ok(Bundle::of(sources.packs.subject, &files, &sources).map_err(|problem| anyhow!(problem))?.to_bytes()?)
}

/// Copies `add-ons/nyx` under another name.
fn copy_of_nyx(name: &str, folder: &std::path::Path) -> Result<Selection> {
    let original = PackFiles::find(&crate::path("../add-ons/nyx"))?;
    for (_, source) in compile(&original, Options::default()).sources.iter() {
        let Some(path) = source.path.strip_prefix("nyx::") else { continue };
        let text = std::fs::read_to_string(crate::path("../add-ons/nyx").join(path))?;
        let copy = folder.join(name).join(path);
        std::fs::create_dir_all(copy.parent().context("no folder")?)?;
        std::fs::write(
            copy,
            text.replace("pack nyx ", &format!("pack {name} ")).replace("nyx::", &format!("{name}::")),
        )?;
    }
    Ok(Selection { pack: folder.join(name), with: Vec::new(), game: Some(crate::path("../packs/ember")) })
}

pub fn run() -> Result<()> {
    let (folder, game) = (tempfile::tempdir()?, Selection::from(crate::path("../packs/ember").as_path()));
    let copies =
        (0..ADD_ONS).map(|copy| copy_of_nyx(&format!("nyx{copy}"), folder.path())).collect::<Result<Vec<_>>>()?;
    let (bundled, add_ons) = (bundle(&game)?, copies.iter().map(bundle).collect::<Result<Vec<_>>>()?);
    let all = Selection { with: copies.into_iter().map(|copy| copy.pack).collect(), ..game };
    let built =
        compile(&PackFiles::open(&all)?, Options::default()).output.context("the add-ons do not fit")?.component;

    println!("\npacks/ember with ten copies of add-ons/nyx");
    let mut load = || Ok(Pack::new(&built).map(drop)?);
    let mut link = || Ok(Pack::link(&bundled, &add_ons, tagalong_runtime::Options::default()).map(drop)?);
    ratio("loading it built, then linking it", best_times(5, [&mut load, &mut link])?);
    Ok(())
}
