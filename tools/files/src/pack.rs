use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, Result};
use miette::{GraphicalReportHandler, GraphicalTheme};
use tagalong_compiler::{Diagnostic, FileId, Files, Sources, limits};

use crate::{Usage, read_at_most};

/// When a file was last written, and its size.
type Stamp = Option<(SystemTime, u64)>;

pub struct PackFiles {
    pub folder: PathBuf,
    /// Text that stands in for a file's, by the file's [`Files::identity`].
    pub unsaved: HashMap<String, String>,
    given: PathBuf,
    roots: Vec<String>,
    stamps: Mutex<HashMap<PathBuf, Stamp>>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// How to name a source to the user: as a path from where they stand.
pub fn display(folder: &Path, sources: &Sources, file: FileId) -> String {
    let source = &sources[file];
    if source.is_library { source.path.clone() } else { folder.join(&source.path).display().to_string() }
}

impl PackFiles {
    /// `path` is one `.kdl` file, or a folder with a `pack.kdl`.
    pub fn find(path: &Path) -> Result<Self> {
        let parent = path.parent().unwrap_or(Path::new(""));
        let (folder, roots) = match path.file_name().map(|name| name.to_string_lossy()).filter(|_| path.is_file()) {
            None => (path, Self::in_pack_folder(path)?),
            Some(name) if name == "pack.kdl" => (parent, Self::in_pack_folder(parent)?),
            Some(name) if name.to_lowercase().ends_with(".kdl") => (parent, vec![name.into()]),
            Some(_) => {
                return Err(Usage(format!(
                    "`{}` is not a pack: that is a `.kdl` file, or a folder with a `pack.kdl`",
                    path.display()
                ))
                .into());
            }
        };
        Ok(Self { roots, given: path.into(), ..Self::empty(folder) })
    }

    /// A pack with no files yet.
    pub fn empty(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            unsaved: HashMap::new(),
            given: folder.into(),
            roots: Vec::new(),
            stamps: Mutex::default(),
        }
    }

    /// Adds a file that need not be on disk.
    pub fn add(&mut self, name: &str, text: &str) {
        self.unsaved.insert(self.identity(name), text.into());
        if !self.roots.iter().any(|root| root == name) {
            self.roots.push(name.into());
        }
    }

    fn in_pack_folder(folder: &Path) -> Result<Vec<String>> {
        if !folder.join("pack.kdl").is_file() {
            let problem = if folder.is_dir() { "has no `pack.kdl`" } else { "does not exist" };
            return Err(Usage(format!("`{}` {problem}", folder.display())).into());
        }
        Self::below(folder)
    }

    /// Every `.kdl` file below a folder, in order.
    pub fn below(folder: &Path) -> Result<Vec<String>> {
        let base = folder.join(".");
        // Editors and macOS leave hidden files such as `.#pack.kdl` and `._pack.kdl` about.
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut found = Vec::new();
        for entry in
            walkdir::WalkDir::new(&base).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let entry = match entry {
                Err(error)
                    if error
                        .path()
                        .and_then(Path::file_name)
                        .is_some_and(|name| name.to_string_lossy().starts_with('.')) =>
                {
                    continue;
                }
                entry => entry.with_context(|| format!("cannot list `{}`", folder.display()))?,
            };
            if entry.file_type().is_file()
                && entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("kdl"))
            {
                let parts: Vec<_> =
                    entry.path().strip_prefix(&base)?.iter().map(|part| part.to_string_lossy()).collect();
                found.push(parts.join("/"));
            }
        }
        Ok(found)
    }

    /// Whether a file that was read has been edited since, or the pack has gained or lost one.
    pub fn have_changed(&self) -> bool {
        let is_edited = self.stamps.lock().is_ok_and(|stamps| stamps.iter().any(|(path, then)| stamp(path) != *then));
        is_edited || Self::find(&self.given).is_ok_and(|now| now.roots != self.roots)
    }

    pub fn display(&self, sources: &Sources, file: FileId) -> String {
        display(&self.folder, sources, file)
    }

    /// A diagnostic with its source lines.
    pub fn draw(&self, sources: &Sources, diagnostic: &Diagnostic, has_colour: bool) -> String {
        let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_width(110)
            .with_break_words(false)
            .with_show_related_as_nested(true);
        let mut drawn = String::new();
        match handler.render_report(&mut drawn, &diagnostic.report(sources, &|file| self.display(sources, file))) {
            Ok(()) => drawn,
            Err(_) => diagnostic.message.clone(),
        }
    }
}

impl Files for PackFiles {
    fn roots(&self) -> Vec<String> {
        self.roots.clone()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if let Some(text) = self.unsaved.get(&self.identity(path)) {
            return Ok(text.clone().into());
        }
        let path = self.folder.join(path);
        if let Ok(mut stamps) = self.stamps.lock() {
            stamps.insert(path.clone(), stamp(&path));
        }
        if !path.is_file() {
            return Err("there is no such file".into());
        }
        read_at_most(&path, limits::FILE_BYTES).map_err(|error| error.to_string())
    }

    fn identity(&self, path: &str) -> String {
        let path = self.folder.join(path);
        path.canonicalize().unwrap_or(path).display().to_string()
    }
}
