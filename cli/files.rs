//! Packs on disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tagalong_compiler::{Compilation, FileId, Files, Options, Output, Sources, limits};
use tagalong_runtime::Pack;

use crate::print::{Printer, Usage};

pub struct PackFiles {
    pub folder: PathBuf,
    roots: Vec<String>,
}

impl PackFiles {
    /// `path` is one `.kdl` file, or a folder with a `pack.kdl`.
    pub fn find(path: &Path) -> Result<Self> {
        let (Some(name), true) = (path.file_name().map(|name| name.to_string_lossy()), path.is_file()) else {
            return Self::in_folder(path);
        };
        let folder = path.parent().unwrap_or(Path::new(""));
        if !name.ends_with(".kdl") {
            return Err(Usage(format!(
                "`{}` is not a pack: that is a `.kdl` file, or a folder with a `pack.kdl`",
                path.display()
            ))
            .into());
        }
        if name == "pack.kdl" {
            Self::in_folder(folder)
        } else {
            Ok(Self { folder: folder.into(), roots: vec![name.into()] })
        }
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        if !folder.join("pack.kdl").is_file() {
            let problem = if folder.is_dir() { "has no `pack.kdl`" } else { "does not exist" };
            return Err(Usage(format!("`{}` {problem}", folder.display())).into());
        }
        let base = folder.join(".");
        // Editors and macOS leave hidden files such as `.#pack.kdl` and `._pack.kdl` about.
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut roots = Vec::new();
        for entry in walkdir::WalkDir::new(&base).follow_links(true).into_iter().filter_entry(is_visible) {
            let entry = entry.with_context(|| format!("cannot list `{}`", folder.display()))?;
            if entry.file_type().is_file() && entry.path().extension().is_some_and(|extension| extension == "kdl") {
                let parts: Vec<_> =
                    entry.path().strip_prefix(&base)?.iter().map(|part| part.to_string_lossy()).collect();
                roots.push(parts.join("/"));
            }
        }
        Ok(Self { folder: folder.into(), roots })
    }

    /// How to name a source to the user: as a path from where they stand.
    pub fn display(&self, sources: &Sources, file: FileId) -> String {
        let source = &sources[file];
        if source.is_library { source.path.clone() } else { self.folder.join(&source.path).display().to_string() }
    }

    /// Compiles, and prints the diagnostics.
    pub fn compile(&self, options: Options, printer: Printer) -> Result<Compilation> {
        let compilation = tagalong_compiler::compile(self, options);
        printer.diagnostics(self, &compilation)?;
        Ok(compilation)
    }
}

impl Files for PackFiles {
    fn roots(&self) -> Vec<String> {
        self.roots.clone()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let path = self.folder.join(path);
        if !path.is_file() {
            return Err("there is no such file".into());
        }
        read_at_most(&path, limits::FILE_BYTES).map_err(|error| error.to_string())
    }

    fn identity(&self, path: &str) -> String {
        self.folder.join(path).canonicalize().map_or_else(|_| path.into(), |path| path.display().to_string())
    }
}

/// Stops one byte past `limit`, so that the caller can tell that the file is too large.
pub fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file that the user named.
pub fn read_argument(path: &Path, limit: usize) -> Result<Vec<u8>> {
    read_at_most(path, limit).map_err(|error| Usage(format!("cannot read `{}`: {error}", path.display())).into())
}

/// Whoever reads `path` sees the old file or the new one, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let existing = target.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(target, bytes);
        }
        let folder = target.parent().unwrap_or(&target);
        let mut file = tempfile::Builder::new().prefix(".tagalong-").make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        existing.map(|existing| file.as_file().set_permissions(existing.permissions())).transpose()?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

pub fn is_component(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wasm")
}

/// Loads a built component, or compiles a pack. Gives `None` if it has errors, which are printed.
pub fn load(path: &Path, printer: Printer) -> Result<Option<Pack>> {
    if is_component(path) {
        let bytes = read_argument(path, tagalong_runtime::Options::default().component_bytes)?;
        return Ok(Some(Pack::new(&bytes).with_context(|| format!("cannot load `{}`", path.display()))?));
    }
    let files = PackFiles::find(path)?;
    let compilation = tagalong_compiler::compile(&files, Options::default());
    // In JSON, standard output has a line for each line of script, so warnings stay out of it.
    let printer = if compilation.has_errors() { printer } else { Printer::TEXT };
    printer.diagnostics(&files, &compilation)?;
    Ok(compilation.output.map(|Output { component, .. }| Pack::new(&component)).transpose()?)
}
