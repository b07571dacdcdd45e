//! The open documents, and the packs that they belong to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use lsp_types::{PublishDiagnosticsParams, TextDocumentPositionParams, Url};
use tagalong_compiler::{Code, Files, Options, Source, Span, compile};
use tagalong_files::PackFiles;
use tempfile::TempDir;

use crate::analysis::{Analysis, canonical, is_rules};

/// For each file.
const MOST_SHOWN: usize = 500;

#[derive(Default)]
pub struct Workspace {
    pub is_stale: bool,
    /// The editor's text for each open file.
    pub documents: BTreeMap<Url, String>,
    /// By the pack's folder, or its one file.
    packs: BTreeMap<PathBuf, Analysis>,
    /// What each file last showed, by its [`canonical`] URL.
    published: HashMap<Url, Vec<lsp_types::Diagnostic>>,
    /// Files whose diagnostics are sent even if they are the same.
    edited: Vec<Url>,
    /// Copies of the built-in libraries, for "go to definition".
    libraries: Option<TempDir>,
}

fn identity(path: &Path) -> String {
    PackFiles::empty(Path::new("")).identity(&path.to_string_lossy())
}

impl Workspace {
    /// No text means that it is closed.
    pub fn edit(&mut self, url: Url, text: Option<String>) {
        self.is_stale = true;
        self.edited.push(url.clone());
        match text {
            Some(text) => self.documents.insert(url, text),
            None => self.documents.remove(&url),
        };
    }

    pub fn analysis(&self, url: &Url) -> Option<&Analysis> {
        self.packs.values().find(|analysis| analysis.file(url).is_some())
    }

    pub fn cursor(&self, at: &TextDocumentPositionParams) -> Option<(&Analysis, Span)> {
        let analysis = self.analysis(&at.text_document.uri)?;
        let analysis = analysis.mended.as_deref().unwrap_or(analysis);
        Some((analysis, analysis.cursor(analysis.file(&at.text_document.uri)?, at.position)))
    }

    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.is_stale) && !self.packs.values().any(|analysis| analysis.files.have_changed()) {
            return;
        }
        self.packs.clear();
        let path_of = |url: &Url| Some((url.to_file_path().ok()?, url.clone()));
        let folder_of =
            |path: &Path| path.ancestors().skip(1).find(|folder| folder.join("pack.kdl").is_file()).map(PathBuf::from);
        let mut open: Vec<(PathBuf, Url)> = self.documents.keys().filter_map(path_of).collect();
        // A file outside any pack's folder may be one that an open pack uses.
        open.sort_by_key(|(path, _)| folder_of(path).is_none());
        for (path, url) in open {
            let is_library = self.libraries.as_ref().is_some_and(|folder| path.starts_with(folder));
            // A sheet by itself is no pack.
            let root = folder_of(&path).or(is_rules(&url).then(|| path.clone()));
            if let Some(root) = root.filter(|_| self.analysis(&url).is_none() && !is_library) {
                let mut analysis = self.analyse(self.files(&root));
                if analysis.compilation.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::Unclosed) {
                    let mut files = self.files(&root);
                    for (_, text) in files.unsaved.iter_mut().filter(|(path, _)| path.ends_with(".kdl")) {
                        *text = tagalong_compiler::close_what_is_open(text);
                    }
                    analysis.mended = Some(self.analyse(files).into());
                }
                self.packs.entry(root).or_insert(analysis);
            }
        }
    }

    /// A pack's files, with the editor's text for those that are open.
    pub fn files(&self, root: &Path) -> PackFiles {
        let mut files = PackFiles::find(root).unwrap_or_else(|_| PackFiles::empty(root.parent().unwrap_or(root)));
        for (url, text) in &self.documents {
            let Ok(path) = url.to_file_path() else { continue };
            files.unsaved.insert(identity(&path), text.clone());
            let is_own = path.starts_with(root) && !path.exists() && is_rules(url);
            if let Some(name) = path.strip_prefix(&files.own().folder).ok().filter(|_| is_own) {
                files.add(&files.own_name(&name.to_string_lossy().replace('\\', "/")), text);
            }
        }
        files
    }

    pub fn root(&self, of: &Analysis) -> Option<&Path> {
        self.packs.iter().find(|(_, analysis)| std::ptr::eq(*analysis, of)).map(|(root, _)| root.as_path())
    }

    fn analyse(&mut self, files: PackFiles) -> Analysis {
        let compilation = compile(&files, Options { check_only: true, ..Options::default() });
        let open: HashMap<String, Url> =
            self.documents.keys().filter_map(|url| Some((identity(&url.to_file_path().ok()?), url.clone()))).collect();
        let urls = compilation.sources.iter().map(|(_, source)| {
            let identity = files.identity(&source.path);
            if source.is_built_in() {
                self.library(source)
            } else {
                open.get(&identity).cloned().or_else(|| Url::from_file_path(identity).ok())
            }
        });
        let urls = urls.collect();
        Analysis { files, compilation, urls, mended: None }
    }

    fn library(&mut self, source: &Source) -> Option<Url> {
        if self.libraries.is_none() {
            self.libraries = TempDir::with_prefix("tagalong-libraries-").ok();
        }
        let path = self
            .libraries
            .as_ref()?
            .path()
            .join(tagalong_compiler::packs::bare(&source.path).trim_matches(['<', '>']))
            .with_extension("kdl");
        if !path.exists() {
            std::fs::write(&path, &*source.text).ok()?;
        }
        Url::from_file_path(path).ok()
    }

    /// For each file that was edited, or whose diagnostics have changed.
    pub fn take_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        self.refresh();
        let mut current: HashMap<Url, Vec<lsp_types::Diagnostic>> = HashMap::new();
        for analysis in self.packs.values() {
            for diagnostic in &analysis.compilation.diagnostics {
                let Some(location) = analysis.location(diagnostic.span) else { continue };
                let (shown, diagnostic) =
                    (current.entry(canonical(&location.uri)).or_default(), analysis.diagnostic(diagnostic));
                if shown.len() < MOST_SHOWN && !shown.contains(&diagnostic) {
                    shown.push(diagnostic);
                }
            }
        }
        let differing =
            current.keys().chain(self.published.keys()).filter(|url| current.get(url) != self.published.get(url));
        let edited = self.edited.drain(..).map(|url| (canonical(&url), url));
        // One message for each file, under the editor's own spelling if it has one.
        let mut spellings: BTreeMap<Url, Url> = differing.map(|url| (url.clone(), url.clone())).chain(edited).collect();
        for open in self.documents.keys() {
            spellings.entry(canonical(open)).and_modify(|spelling| *spelling = open.clone());
        }
        self.published = current;
        let shown = |url: &Url| self.published.get(url).cloned().unwrap_or_default();
        spellings
            .into_iter()
            .map(|(url, spelling)| PublishDiagnosticsParams::new(spelling, shown(&url), None))
            .collect()
    }
}
