//! A game's or an add-on's sources as one file to ship: a zip archive, with a list of the pack's own files.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipArchive, ZipWriter};

use crate::limits;
use crate::packs::{PackId, SEPARATOR};
use crate::source::Sources;
use crate::syntax::files::Files;

/// It has a path on each line. The rest of the archive is what those files name.
const ROOTS: &str = "tagalong-bundle-1.txt";

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    roots: Vec<String>,
    files: BTreeMap<String, Vec<u8>>,
    add_ons: Vec<String>,
}

impl Bundle {
    pub const EXTENSION: &str = "tagalong";

    /// Whether a file starts as a bundle does.
    pub fn starts(head: &[u8]) -> bool {
        head.starts_with(b"PK") && head.windows(ROOTS.len()).any(|window| window == ROOTS.as_bytes())
    }

    /// Every file of one pack that a compilation has read.
    pub fn of(pack: PackId, files: &dyn Files, sources: &Sources) -> Result<Self, String> {
        let prefix = sources.packs.add_on(pack).map_or(0, |add_on| add_on.name.len() + SEPARATOR.len());
        let own = files.roots().into_iter().filter(|root| sources.packs.owner(root) == pack);
        let mut bundle = Self { roots: own.map(|root| root[prefix..].into()).collect(), ..Self::default() };
        for (_, source) in sources.iter().filter(|(file, source)| file.pack == pack && !source.is_built_in()) {
            bundle.files.insert(source.path[prefix..].into(), files.read(&source.path)?);
        }
        if bundle.files.values().map(Vec::len).sum::<usize>() > limits::BUNDLE_BYTES {
            return Err(too_large());
        }
        Ok(bundle)
    }

    /// The same files give the same bytes, on any system.
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let (mut archive, roots) = (ZipWriter::new(Cursor::new(Vec::new())), self.roots.join("\n").into_bytes());
        let options = SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Unix);
        for (path, bytes) in [(&ROOTS.to_string(), &roots)].into_iter().chain(&self.files) {
            archive.start_file(path, options)?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    }

    /// Gives what is wrong with it, in a few words.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = || "it is damaged, or is not a Tagalong bundle".to_string();
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
        if archive.len() > 2 * limits::FILES {
            return Err(format!("it has more than {} files", 2 * limits::FILES));
        }
        let (mut files, mut room) = (BTreeMap::new(), limits::BUNDLE_BYTES);
        for index in 0..archive.len() {
            let (mut entry, mut contents) = (archive.by_index(index).map_err(|_| damaged())?, Vec::new());
            entry.by_ref().take(room as u64 + 1).read_to_end(&mut contents).map_err(|_| damaged())?;
            room = room.checked_sub(contents.len()).ok_or_else(too_large)?;
            files.insert(String::from_utf8_lossy(entry.name_raw()).into_owned(), contents);
        }
        let roots = files.remove(ROOTS).and_then(|roots| String::from_utf8(roots).ok()).ok_or_else(damaged)?;
        let mut roots: Vec<String> = roots.lines().take(limits::FILES + 1).map(String::from).collect();
        roots.sort();
        roots.dedup();
        Ok(Self { roots, files, add_ons: Vec::new() })
    }

    /// Adds an add-on to a game.
    pub fn link(&mut self, name: &str, add_on: Self) -> Result<(), String> {
        if self.add_ons.iter().any(|other| other == name) {
            return Err(format!("two add-ons are called `{name}`"));
        }
        if self.files.values().chain(add_on.files.values()).map(Vec::len).sum::<usize>() > limits::BUNDLE_BYTES {
            return Err(format!(
                "with `{name}`, the game and its add-ons hold more than {} MiB",
                limits::BUNDLE_BYTES >> 20
            ));
        }
        let within = |path: String| [name, &path].join(SEPARATOR);
        self.roots.extend(add_on.roots.into_iter().map(within));
        self.files.extend(add_on.files.into_iter().map(|(path, bytes)| (within(path), bytes)));
        self.add_ons.push(name.into());
        Ok(())
    }
}

fn too_large() -> String {
    format!("it holds more than {} MiB", limits::BUNDLE_BYTES >> 20)
}

impl Files for Bundle {
    fn roots(&self) -> Vec<String> {
        self.roots.clone()
    }

    fn add_ons(&self) -> Vec<String> {
        self.add_ons.clone()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.files.get(path).cloned().ok_or_else(|| "there is no such file".into())
    }
}
