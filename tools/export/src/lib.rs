//! A pack imports nothing, so it can be translated whole, for platforms that take only source code.

mod c;
mod translate;
mod unity;

use anyhow::{Context, Result, bail};
use wasmparser::{Parser, Payload};

pub struct Pack<'a> {
    /// In kebab case and ASCII, starting with a letter.
    pub name: &'a str,
    pub version: &'a str,
    pub core: &'a [u8],
    pub manifest_json: &'a str,
    /// The typed bindings, in the export's language.
    pub bindings: &'a str,
}

pub struct File {
    /// Relative, with slashes.
    pub path: String,
    pub contents: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Language {
    C,
    CSharp,
}

const LICENCES: [(&str, &str); 3] = [
    ("LICENSE-APACHE", include_str!("../../../LICENSE-APACHE")),
    ("LICENSE-MIT", include_str!("../../../LICENSE-MIT")),
    ("NOTICES", include_str!("../../../release/NOTICES-pack")),
];

/// The module inside a component that `tagalong build` wrote.
pub fn core_of(component: &[u8]) -> Result<&[u8]> {
    for payload in Parser::new(0).parse_all(component) {
        if let Payload::ModuleSection { unchecked_range, .. } = payload? {
            return component.get(unchecked_range).context("the component is cut short");
        }
    }
    bail!("the component holds no module")
}

pub fn export(pack: &Pack, language: Language) -> Result<Vec<File>> {
    let mut files = match language {
        Language::C => c::files(pack)?,
        Language::CSharp => unity::files(pack)?,
    };
    files.extend(LICENCES.map(|(path, text)| File { path: path.into(), contents: text.into() }));
    Ok(files)
}
