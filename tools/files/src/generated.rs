//! A folder of generated files. A list in it says which they are, so that writing it again touches no others.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result};

use crate::Usage;
use crate::bytes::write_atomically;

const LIST: &str = ".tagalong-files";

fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Writes each file by its relative path, and removes those of the last time that are no longer wanted.
pub fn replace(folder: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    let list = folder.join(LIST);
    let listed = if list.exists() { fs::read_to_string(&list)? } else { String::new() };
    let earlier: Vec<_> = listed.lines().filter(|path| stays_inside(path)).collect();
    let wanted: Vec<_> = files.iter().map(|(path, _)| *path).collect();
    if let Some(path) = wanted.iter().find(|path| !earlier.contains(path) && folder.join(path).exists()) {
        let path = folder.join(path);
        return Err(Usage(format!("`{}` was not written by Tagalong, so nothing is replaced", path.display())).into());
    }

    let write = |path: &Path, contents: &[u8]| {
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).with_context(|| format!("cannot make the folder `{}`", parent.display()))?;
        // An engine rebuilds whatever has a new date.
        if fs::read(path).is_ok_and(|there| there == contents) { Ok(()) } else { write_atomically(path, contents) }
    };
    // If the work is cut short, the list must already own all that was written.
    write(&list, [&earlier[..], &wanted[..]].concat().join("\n").as_bytes())?;
    for (path, contents) in files {
        write(&folder.join(path), contents)?;
    }
    for path in earlier.iter().filter(|path| !wanted.contains(path)).map(|path| folder.join(path)) {
        if path.is_file() {
            fs::remove_file(&path).with_context(|| format!("cannot remove `{}`", path.display()))?;
        }
    }
    write(&list, (wanted.join("\n") + "\n").as_bytes())
}
