use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use miette::{GraphicalReportHandler, GraphicalTheme};
use notify::Watcher;
use tagalong_compiler::{Diagnostic, FileId, Files, Sources, limits};

use crate::{Usage, read_at_most};

/// Network drives send no events.
const UNPROMPTED_LOOK: Duration = Duration::from_secs(2);
/// An editor's save is often several writes.
const SETTLING: Duration = Duration::from_millis(50);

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

/// The folder of the pack that a `.kdl` file is a part of, unless it has a `pack` line of its own.
fn enclosing_pack(path: &Path) -> Option<PathBuf> {
    path.extension().filter(|extension| extension.eq_ignore_ascii_case("kdl"))?;
    let text = tagalong_compiler::decode(&read_at_most(path, limits::FILE_BYTES).ok()?).unwrap_or_default();
    let find =
        |path: &Path| path.ancestors().skip(1).find(|folder| folder.join("pack.kdl").is_file()).map(PathBuf::from);
    // Messages name files as the user does, where that reaches the folder.
    let as_typed = find(path).filter(|folder| {
        path.canonicalize()
            .is_ok_and(|file| folder.join(".").canonicalize().is_ok_and(|folder| file.starts_with(folder)))
    });
    as_typed.or_else(|| find(&path.canonicalize().ok()?)).filter(|_| !tagalong_compiler::names_a_pack(&text))
}

impl PackFiles {
    /// `path` is a folder with a `pack.kdl`, any file of such a pack, or a `.kdl` file that is a pack by itself.
    pub fn find(path: &Path) -> Result<Self> {
        let whole = enclosing_pack(path).map(|folder| Self::named(&folder)).transpose()?;
        let identity = Self::empty(Path::new("")).identity(&path.to_string_lossy());
        // A hidden file is no part of the pack around it.
        whole
            .filter(|pack| pack.roots.iter().any(|root| pack.identity(root) == identity))
            .map_or_else(|| Self::named(path), Ok)
    }

    /// Only the file or the folder at `path`.
    fn named(path: &Path) -> Result<Self> {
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

    /// Returns once the pack has changed. An editor may remove a file for a moment as it saves, so that is waited out.
    pub fn wait_for_a_change(&self) -> Result<()> {
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Looking at the files must not count as news of them.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = sender.send(());
            }
        })?;
        let read: Vec<PathBuf> = self.stamps.lock().map(|stamps| stamps.keys().cloned().collect()).unwrap_or_default();
        for folder in
            read.iter().filter_map(|path| path.parent()).chain([self.folder.as_path()]).collect::<HashSet<_>>()
        {
            // A folder that cannot be watched is still looked at now and then.
            _ = watcher.watch(&folder.join("."), notify::RecursiveMode::NonRecursive);
        }
        while !self.have_changed() || Self::find(&self.given).is_err() {
            if events.recv_timeout(UNPROMPTED_LOOK).is_ok() {
                std::thread::sleep(SETTLING);
                while events.try_recv().is_ok() {}
            }
        }
        Ok(())
    }

    /// Where a file that the compiler names is on disk.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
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
            // A name that is broken at its hyphen cannot be pasted.
            .with_word_splitter(textwrap::WordSplitter::NoHyphenation)
            .with_word_separator(textwrap::WordSeparator::AsciiSpace)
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
