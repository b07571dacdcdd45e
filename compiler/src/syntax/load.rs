//! Gathers a pack's files and the libraries and files that they `use`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::tree::{self, Node};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits;
use crate::schema::Prefix;
use crate::source::{FileId, Sources, Span};

/// Where a pack's files come from. Paths are relative to its folder, with `/` between their parts.
pub trait Files: Sync {
    /// The pack's own `.kdl` files.
    fn roots(&self) -> Vec<String>;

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

#[derive(Default)]
pub struct Loaded {
    /// Every declaration: libraries first, then files from outside the pack, then its own in path order.
    pub nodes: Vec<(Edit, Node)>,
    /// The words of declarations that could not be read, and where each first stands.
    pub doubtful: HashMap<String, Span>,
    pub gap: Gap,
}

/// What a top-level line does to the declaration that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Declare,
    Override,
    Extend,
}

/// What is missing besides declarations whose words are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    /// An `extend` or an `override`.
    Edit,
    /// A file, a library, or the rest of a file.
    Anything,
}

impl Gap {
    /// The kinds of mistake that may only follow from it.
    pub fn explains(self) -> &'static [Code] {
        match self {
            Self::None => &[],
            Self::Edit => &[Code::Missing, Code::TableShape],
            Self::Anything => &[Code::Missing, Code::TableShape, Code::UnknownName, Code::Whose],
        }
    }
}

pub fn load(files: &dyn Files, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Loaded {
    let mut roots = files.roots();
    roots.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    let seen = roots.iter().map(|path| files.identity(path)).collect();
    let mut loader = Loader {
        files,
        sources,
        diagnostics,
        seen,
        libraries: Vec::new(),
        outside: Vec::new(),
        loaded: Loaded::default(),
    };
    let mut own = Vec::new();
    for path in &roots {
        own.extend(loader.file(path, None));
    }
    if roots.is_empty() {
        loader.sources.add("pack.kdl", "", false);
    }
    let nodes = loader.libraries.into_iter().chain(loader.outside).chain(own);
    Loaded { nodes: nodes.filter_map(|node| unwrapped(node, loader.diagnostics)).collect(), ..loader.loaded }
}

/// Takes the `extend` or `override` off a declaration.
fn unwrapped(node: Node, diagnostics: &mut Diagnostics) -> Option<(Edit, Node)> {
    let (edit, word) = match Prefix::called(&node.name.text) {
        Some(prefix @ Prefix::Extend) => (Edit::Extend, prefix.word()),
        Some(prefix @ Prefix::Override) => (Edit::Override, prefix.word()),
        Some(Prefix::Use) | None => return Some((Edit::Declare, node)),
    };
    let span = node.span;
    let inner = node.shifted();
    if inner.is_none() {
        diagnostics
            .add(Code::Missing, span, format!("`{word}` needs a declaration after it"))
            .help(format!("as in `{word} enum role hacker`"));
    }
    Some((edit, inner?))
}

/// Resolves `relative` against the folder of the file `from`.
pub fn join(from: &str, relative: &str) -> String {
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

struct Loader<'a> {
    files: &'a dyn Files,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    seen: HashSet<String>,
    libraries: Vec<Node>,
    outside: Vec<Node>,
    loaded: Loaded,
}

impl Loader<'_> {
    fn file(&mut self, path: &str, used_at: Option<Span>) -> Vec<Node> {
        let text = match self.sources.iter().count() {
            limits::FILES.. if self.loaded.gap == Gap::Anything => return Vec::new(),
            limits::FILES.. => Err(format!("a pack may have at most {} files", limits::FILES)),
            _ => self.files.read(path).and_then(|bytes| decode(&bytes)),
        };
        match text {
            Ok(text) => {
                let file = self.sources.add(path, &text, false);
                self.parse(file)
            }
            Err(reason) => {
                let span = used_at.unwrap_or_else(|| Span::new(self.sources.add(path, "", false), 0, 0));
                self.diagnostics.add(Code::UnreadableFile, span, format!("cannot read `{path}`: {reason}"));
                self.loaded.gap = Gap::Anything;
                Vec::new()
            }
        }
    }

    fn parse(&mut self, file: FileId) -> Vec<Node> {
        let document = tree::parse(file, &self.sources[file].text, self.diagnostics);
        if document.is_cut_short {
            self.loaded.gap = Gap::Anything;
        }
        for words in document.skipped {
            self.loaded.gap = self.loaded.gap.max(match words.first().and_then(|first| Prefix::called(&first.text)) {
                Some(Prefix::Use) => Gap::Anything,
                Some(Prefix::Extend | Prefix::Override) => Gap::Edit,
                None => Gap::None,
            });
            for word in words {
                self.loaded.doubtful.entry(word.text).or_insert(word.span);
            }
        }
        let (uses, nodes): (Vec<Node>, _) = document.nodes.into_iter().partition(|node| node.is(Prefix::Use.word()));
        for node in uses {
            if node.args.is_empty()
                || !node.props.is_empty()
                || node.has_block
                || node.args.iter().any(|arg| arg.ty.is_some() || arg.string().is_none())
            {
                self.diagnostics.add(
                    Code::Unexpected,
                    node.span,
                    "`use` takes a library's name, or a file's path in quotes",
                );
                self.loaded.gap = Gap::Anything;
            }
            for name in node.args.iter().filter_map(tree::Entry::as_typed) {
                self.bring_in(&name);
            }
        }
        nodes
    }

    fn bring_in(&mut self, name: &tree::Name) {
        if name.text.ends_with(".kdl") {
            let path = join(&self.sources[name.span.file].path, &name.text);
            if self.seen.insert(self.files.identity(&path)) {
                let nodes = self.file(&path, Some(name.span));
                self.outside.extend(nodes);
            }
        } else if let Some((_, text)) = tagalong_rules::LIBRARIES.iter().find(|(library, _)| *library == name.text) {
            let path = format!("<{}>", name.text);
            if self.seen.insert(path.clone()) {
                let file = self.sources.add(&path, text, true);
                let nodes = self.parse(file);
                self.libraries.extend(nodes);
            }
        } else {
            let diagnostic = self.diagnostics.add(
                Code::UnknownName,
                name.span,
                format!("there is no library called `{}`", name.text),
            );
            diagnostic.suggest(&name.text, tagalong_rules::LIBRARIES.iter().map(|(library, _)| *library));
            diagnostic.help.get_or_insert("a file's path ends in `.kdl`".into());
            self.loaded.gap = Gap::Anything;
        }
    }
}
