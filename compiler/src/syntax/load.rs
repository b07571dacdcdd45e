//! Gathers the files of a pack and its add-ons, and the libraries and files that they `use`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::files::{Files, decode, join};
use super::heading::{pack_line, relate};
use super::tree::{self, Entry, Name, Node};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits;
use crate::packs::{AddOn, PackId, Packs};
use crate::schema::{Keyword, Prefix};
use crate::source::{FileId, Sources, Span};

#[derive(Default)]
pub struct Loaded {
    /// The game's declarations, and then each add-on's. Within each come its libraries, then files from outside it,
    /// then its own in path order.
    pub nodes: Vec<(Edit, Node)>,
    /// The words of declarations that could not be read, and where each first stands.
    pub doubtful: HashMap<String, Span>,
    pub gap: Gap,
}

/// What a top-level line does to the declaration that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Declare,
    DeclarePrivate,
    Override,
    Extend,
    /// An `override` of a table that gives only rows, and not what they are.
    OverrideCells,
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

/// Gives `None` if the add-ons do not suit the game or each other, since every name would then be in doubt.
pub fn load(files: &dyn Files, sources: &mut Sources, diagnostics: &mut Diagnostics) -> Option<Loaded> {
    let (mut roots, mut names) = (files.roots(), files.add_ons());
    roots.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    names.sort();
    if names.len() > limits::ADD_ONS {
        let message = format!("a game takes at most {} add-ons", limits::ADD_ONS);
        diagnostics.add(Code::TooLarge, Span::new(sources.add("pack.kdl", "", false), 0, 0), message);
        return None;
    }
    let mut packs =
        Packs { all: names.into_iter().map(|name| AddOn { name, ..AddOn::default() }).collect(), ..Packs::default() };
    packs.subject = files.subject().and_then(|name| packs.called(name)).unwrap_or_default();
    sources.packs = Arc::new(packs.clone());

    let mut loader =
        Loader { files, sources, diagnostics, seen: HashSet::new(), own: Own::default(), loaded: Loaded::default() };
    let mut load = |id: PackId| (id, loader.pack(id, roots.iter().filter(|root| packs.owner(root) == id).collect()));
    let mut all: Vec<(PackId, Vec<Node>)> = (0..=packs.all.len() as u16).map(|id| load(PackId(id))).collect();
    if roots.is_empty() {
        loader.sources.add("pack.kdl", "", false);
    }

    let lines: Option<Vec<&Node>> = all.iter().map(|(_, nodes)| pack_line(nodes.iter())).collect();
    let reported = loader.diagnostics.len();
    if let Some(lines) = lines {
        relate(lines[0], &lines[1..], &mut packs, loader.diagnostics);
    }
    if loader.diagnostics.len() > reported {
        return None;
    }
    all.sort_by_key(|(id, _)| packs.rank(*id));
    loader.sources.packs = Arc::new(packs);
    let nodes = all.into_iter().flat_map(|(_, nodes)| nodes).filter_map(|node| unwrapped(node, loader.diagnostics));
    Some(Loaded { nodes: nodes.collect(), ..loader.loaded })
}

/// Takes the `extend`, `override` or `private` off a declaration.
fn unwrapped(node: Node, diagnostics: &mut Diagnostics) -> Option<(Edit, Node)> {
    let (edit, example) = match Prefix::called(&node.name.text) {
        Some(Prefix::Extend) => (Edit::Extend, "enum role hacker"),
        Some(Prefix::Override) => (Edit::Override, "enum role hacker"),
        Some(Prefix::Private) => (Edit::DeclarePrivate, "const (int)limit 3"),
        Some(Prefix::Library) => {
            diagnostics.add(
                Code::Unexpected,
                node.span,
                "`library NAME` is the first line of one of a pack's own files",
            );
            return None;
        }
        Some(Prefix::Use) | None => return Some((Edit::Declare, node)),
    };
    let (span, word) = (node.span, node.name.text.clone());
    let Some(inner) = node.shifted() else {
        diagnostics
            .add(Code::Missing, span, format!("`{word}` needs a declaration after it"))
            .help(format!("as in `{word} {example}`"));
        return None;
    };
    let lacks = |keyword: Keyword, key| inner.is(keyword.word()) && inner.prop(key).is_none();
    let is_of_cells = edit == Edit::Override && (lacks(Keyword::Table, "rows") || lacks(Keyword::Reactions, "by"));
    Some((if is_of_cells { Edit::OverrideCells } else { edit }, inner))
}

/// The name in the `library` line that a file starts with.
fn library_named_in(text: &str) -> Option<&str> {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"))?;
    let mut words = first.split_whitespace();
    words.next().filter(|word| *word == Prefix::Library.word()).and(words.next())
}

struct Loader<'a> {
    files: &'a dyn Files,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    /// Each file's identity or library's name, with the pack that has it.
    seen: HashSet<(PackId, String)>,
    own: Own,
    loaded: Loaded,
}

/// Of the pack that is being read.
#[derive(Default)]
struct Own {
    libraries: Vec<Node>,
    outside: Vec<Node>,
    /// The path and the text of each library that is one of its files, until it is used.
    ejected: IndexMap<String, (String, String)>,
}

impl Loader<'_> {
    fn pack(&mut self, pack: PackId, roots: Vec<&String>) -> Vec<Node> {
        self.seen.extend(roots.iter().map(|path| (pack, self.files.identity(path))));
        let (mut texts, mut nodes) = (Vec::new(), Vec::new());
        for path in roots {
            let text = self.text(path, texts.len());
            match text.as_deref().ok().and_then(library_named_in).map(String::from) {
                Some(name) if !self.own.ejected.contains_key(&name) => {
                    self.own.ejected.insert(name, (path.clone(), text.unwrap_or_default()));
                }
                _ => texts.push((path, text)),
            }
        }
        for (path, text) in texts {
            nodes.extend(self.file(path, text, None));
        }
        while let Some(unused) = self.own.ejected.keys().next().cloned() {
            self.library(&unused, pack);
        }
        let Own { libraries, outside, .. } = std::mem::take(&mut self.own);
        [libraries, outside, nodes].into_iter().flatten().collect()
    }

    /// `waiting` files have been read, but are not yet among the sources.
    fn text(&self, path: &str, waiting: usize) -> Result<String, String> {
        if self.sources.iter().count() + waiting >= limits::FILES {
            return Err(format!("a pack may have at most {} files", limits::FILES));
        }
        self.files.read(path).and_then(|bytes| decode(&bytes))
    }

    fn file(&mut self, path: &str, text: Result<String, String>, used_at: Option<Span>) -> Vec<Node> {
        match text {
            Ok(text) => {
                let file = self.sources.add(path, &text, false);
                used_at.inspect(|_| self.sources.set_outside(file));
                self.parse(file)
            }
            Err(_) if self.loaded.gap == Gap::Anything && self.sources.iter().count() >= limits::FILES => Vec::new(),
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
                Some(Prefix::Use | Prefix::Library) => Gap::Anything,
                Some(Prefix::Extend | Prefix::Override) => Gap::Edit,
                Some(Prefix::Private) | None => Gap::None,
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
            for name in node.args.iter().filter_map(Entry::as_typed) {
                self.bring_in(&name);
            }
        }
        nodes
    }

    fn bring_in(&mut self, name: &Name) {
        let pack = name.span.file.pack;
        if name.text.ends_with(".kdl") {
            let path = join(name.span.file, &name.text, self.sources);
            if self.seen.insert((pack, self.files.identity(&path))) {
                let nodes = self.file(&path, self.text(&path, 0), Some(name.span));
                self.own.outside.extend(nodes);
            }
        } else if !self.library(&name.text, pack) {
            let message = format!("there is no library called `{}`", name.text);
            let diagnostic = self.diagnostics.add(Code::UnknownName, name.span, message);
            diagnostic.suggest(&name.text, tagalong_rules::LIBRARIES.iter().map(|(library, _)| *library));
            diagnostic.help.get_or_insert("a file's path ends in `.kdl`".into());
            self.loaded.gap = Gap::Anything;
        }
    }

    /// An add-on shares a library that the game has, and otherwise gets a copy of its own. Gives whether there is one.
    fn library(&mut self, name: &str, pack: PackId) -> bool {
        let (ejected, label) = (self.own.ejected.shift_remove(name), format!("<{name}>"));
        if ejected.is_none() && [pack, PackId::GAME].iter().any(|&pack| self.seen.contains(&(pack, label.clone()))) {
            return true;
        }
        let built_in = tagalong_rules::LIBRARIES.iter().find(|(library, _)| *library == name);
        let built_in = built_in.map(|(_, text)| (self.sources.packs.qualify(pack, &label), text.to_string()));
        let has_marker = ejected.is_some();
        let Some((path, text)) = ejected.or(built_in) else { return false };
        self.seen.insert((pack, label));
        let file = self.sources.add(&path, &text, true);
        let mut nodes = self.parse(file);
        nodes.retain(|node| !(has_marker && node.is(Prefix::Library.word()) && node.args.len() == 1));
        self.own.libraries.extend(nodes);
        true
    }
}
