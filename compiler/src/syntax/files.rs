//! Where a pack's files come from, and the paths between them.

use std::collections::BTreeMap;

use crate::limits;
use crate::packs::SEPARATOR;
use crate::source::{FileId, Sources};

/// Where a pack's files come from. Paths are relative to its folder, with `/` between their parts.
pub trait Files: Sync {
    /// The pack's own `.kdl` files, and those of its add-ons.
    fn roots(&self) -> Vec<String>;

    /// The name of each add-on. The paths of its files start with that name and `::`.
    fn add_ons(&self) -> Vec<String> {
        Vec::new()
    }

    /// The add-on that is being worked on, if it is not the game.
    fn subject(&self) -> Option<&str> {
        None
    }

    /// A file's bytes, or the reason in a few words. It may stop reading once past [`limits::FILE_BYTES`].
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;

    /// The same for every path that reaches one file.
    fn identity(&self, path: &str) -> String {
        path.into()
    }
}

/// Files held in memory. Each `.kdl` outside a `..` folder belongs to the pack.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub BTreeMap<String, Vec<u8>>);

impl MemoryFiles {
    /// A pack of one file, `pack.kdl`.
    pub fn single(text: &str) -> Self {
        Self([("pack.kdl".into(), text.into())].into())
    }
}

impl Files for MemoryFiles {
    fn roots(&self) -> Vec<String> {
        self.0.keys().filter(|path| path.ends_with(".kdl") && !path.starts_with("../")).cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0.get(path).cloned().ok_or_else(|| "there is no such file".into())
    }
}

/// Lets no add-on read a file outside itself.
pub struct Confined<'a> {
    files: &'a dyn Files,
    add_ons: Vec<String>,
}

impl<'a> Confined<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, add_ons: files.add_ons() }
    }

    fn leads_outside(&self, path: &str) -> bool {
        let own = path.split_once(SEPARATOR).filter(|(prefix, _)| self.add_ons.iter().any(|name| name == prefix));
        // Windows drops the dots and spaces at the end of a name, and takes a colon for a drive.
        let is_odd = |part: &str| part.trim_end_matches(['.', ' ']).is_empty() || part.contains(':');
        own.is_some_and(|(_, own)| own.split(['/', '\\']).any(is_odd))
    }
}

impl Files for Confined<'_> {
    fn roots(&self) -> Vec<String> {
        self.files.roots()
    }

    fn add_ons(&self) -> Vec<String> {
        self.add_ons.clone()
    }

    fn subject(&self) -> Option<&str> {
        self.files.subject()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if self.leads_outside(path) { Err(OUTSIDE.into()) } else { self.files.read(path) }
    }

    fn identity(&self, path: &str) -> String {
        if self.leads_outside(path) { path.into() } else { self.files.identity(path) }
    }
}

/// Why a file cannot be read.
pub const OUTSIDE: &str = "an add-on reads no file outside itself";

/// Resolves `relative` against the folder of the file `from`, within that file's add-on.
pub fn join(from: FileId, relative: &str, sources: &Sources) -> String {
    let path = &sources[from].path;
    match path.split_once(SEPARATOR).filter(|_| sources.packs.add_on(from.pack).is_some()) {
        Some((add_on, own)) => [add_on, &normal_path(own, relative)].join(SEPARATOR),
        None => normal_path(path, relative),
    }
}

/// A place on the author's machine, which may be given from its root.
pub fn beside(from: &str, place: &str) -> String {
    if std::path::Path::new(place).is_absolute() { place.into() } else { normal_path(from, place) }
}

fn normal_path(from: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(format!("it is larger than {} MiB", limits::FILE_BYTES >> 20));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        Err("it is not UTF-8 text; save it as UTF-8".into())
    } else {
        Ok(text.into())
    }
}
