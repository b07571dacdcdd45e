//! Files that a command writes where the user says.

use std::path::Path;

use anyhow::{Context, Result};

use crate::bytes::write_atomically;
use crate::{Usage, read_at_most};

/// How far into a file its mark may be.
const HEAD_BYTES: usize = 512;

/// A kind of output. It replaces only a file of its own kind, so that a slip in a command cannot destroy rules.
#[derive(Clone, Copy)]
pub struct Output {
    what: &'static str,
    mark: &'static [u8],
}

impl Output {
    pub const SAVE: Self = Self { what: "a save", mark: b"TAGALONG" };
    pub const MODULE: Self = Self { what: "WebAssembly", mark: b"\0asm" };
    pub const BINDINGS: Self = Self { what: "generated bindings", mark: b"`tagalong bindings`. Do not edit." };
    pub const REPORT: Self = Self { what: "a report", mark: b": simulation</title>" };
    pub const FIGURES: Self = Self { what: "a simulation's figures", mark: b"style,figure,name," };

    /// Fails now, before any work is done, if `write` would. Gives whether it would replace anything.
    pub fn check(self, path: &Path) -> Result<bool> {
        let refuse = |problem: &str| Err(Usage(format!("cannot write `{}`: {problem}", path.display())).into());
        if path.is_dir() {
            return refuse("it is a folder");
        }
        if !std::path::absolute(path)?.parent().is_some_and(Path::is_dir) {
            return refuse("its folder does not exist");
        }
        if !path.is_file() {
            return Ok(false);
        }
        let head = read_at_most(path, HEAD_BYTES).with_context(|| format!("cannot read `{}`", path.display()))?;
        if !head.is_empty() && !head.windows(self.mark.len()).any(|window| window == self.mark) {
            return refuse(&format!("that file is not {}, so it is left as it is", self.what));
        }
        Ok(!head.is_empty())
    }

    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check(path).and_then(|_| write_atomically(path, bytes))
    }
}
