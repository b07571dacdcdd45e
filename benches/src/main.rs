//! Tagalong beside its peers, and against its own size. `docs/performance.md` gives the method.
//! With arguments, only the parts that they name are run.

mod barks;
mod campaigns;
mod crowds;
mod decision;
mod effects;
mod frame;
mod guild;
mod linking;
mod party;
mod peers;
mod race;
mod scaling;
mod shipped;
mod stream;
mod studio;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tagalong_compiler::Options;
use tagalong_session::Rules;

/// Events in one packed call.
const BATCH: usize = 1024;

type Part = (&'static str, fn() -> Result<()>);

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn rules(relative: &str, options: Options) -> Result<Rules> {
    let opened = Rules::open(&path(relative), options)?;
    opened.rules.with_context(|| format!("{relative} has errors: {:?}", opened.compilation.diagnostics))
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let [first, path] = &wanted[..]
        && first == studio::LOAD_ONLY
    {
        return studio::load_only(path);
    }
    let parts: [Part; 17] = [
        ("party", party::batched),
        ("single", party::single),
        ("no-jit", party::without_a_jit),
        ("guild", guild::run),
        ("decision", decision::run),
        ("effects", effects::run),
        ("barks", barks::run),
        ("campaigns", campaigns::run),
        ("frame", frame::run),
        ("studio", studio::run),
        ("linking", linking::run),
        ("crowds", crowds::run),
        ("fantasy", shipped::fantasy),
        ("island", shipped::island),
        ("scaling", scaling::events),
        ("saves", scaling::saves),
        ("compiling", scaling::compiling),
    ];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
        .try_for_each(|(_, run)| run())
}
