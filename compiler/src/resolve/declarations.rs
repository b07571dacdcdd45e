//! Finds each declaration, with its `override` and its `extend`s.

use std::collections::HashMap;

use super::Reader;
use crate::diagnostic::Code;
use crate::model::Named;
use crate::outline::{Kind, Symbol};
use crate::packs::{PackId, bare};
use crate::schema::{Keyword, ON_EVERY_DECLARATION, Prefix, Space, Statement};
use crate::source::{FileId, Span};
use crate::syntax::expression::is_full_name;
use crate::syntax::load::Edit;
use crate::syntax::tree::{Name, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclarationId(usize);

/// Where a declaration comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Library,
    Pack,
    /// The pack has replaced another with it.
    Override,
}

pub struct Declaration<'a> {
    pub id: DeclarationId,
    pub keyword: Keyword,
    /// A rule's name is its `id=`, or empty.
    pub named: Named,
    pub origin: Origin,
    /// The pack that first declared it.
    pub owner: PackId,
    pub is_private: bool,
    pub node: &'a Node,
    pub extensions: Vec<&'a Node>,
    /// Those of its extensions that are written as an `override` of cells.
    replacing: Vec<Span>,
    is_overridden: bool,
}

impl<'a> Declaration<'a> {
    /// Its own line, and then each `extend` of it.
    pub fn parts(&self) -> impl Iterator<Item = &'a Node> + Clone {
        std::iter::once(self.node).chain(self.extensions.iter().copied())
    }

    /// The pack whose name goes before the rows and lines that one of its parts declares. An `override` stands in for
    /// the owner, so that the names that it repeats stay what they were.
    pub fn author(&self, part: &Node) -> PackId {
        if part.span == self.node.span { self.owner } else { part.span.file.pack }
    }

    /// The same for members and fields, which have an add-on's name only inside another pack's declaration.
    pub fn guest(&self, part: &Node) -> PackId {
        Some(self.author(part)).filter(|&author| author != self.owner).unwrap_or(PackId::GAME)
    }

    pub fn replaces_cells(&self, part: &Node) -> bool {
        self.replacing.contains(&part.span)
    }

    pub fn children(&self) -> impl Iterator<Item = &'a Node> + Clone {
        self.parts().flat_map(|part| &part.children)
    }
}

/// In source order.
#[derive(Default)]
pub struct Declarations<'a>(Vec<Declaration<'a>>);

impl<'a> std::ops::Index<DeclarationId> for Declarations<'a> {
    type Output = Declaration<'a>;

    fn index(&self, id: DeclarationId) -> &Declaration<'a> {
        &self.0[id.0]
    }
}

impl<'a> Declarations<'a> {
    pub fn all(&self) -> &[Declaration<'a>] {
        &self.0
    }

    pub fn of(&self, keywords: &[Keyword]) -> impl Iterator<Item = &Declaration<'a>> {
        self.0.iter().filter(|declaration| keywords.contains(&declaration.keyword))
    }

    pub(super) fn gather(nodes: &'a [(Edit, Node)], reader: &mut Reader) -> Self {
        let mut gatherer = Gatherer { reader, found: Vec::new(), positions: HashMap::new() };
        let mut in_order: Vec<&(Edit, Node)> = nodes.iter().collect();
        let packs = gatherer.reader.sources.packs.clone();
        in_order.sort_by_key(|(edit, node)| match edit {
            Edit::Declare | Edit::DeclarePrivate => (0, 0, false),
            Edit::Override => (1, 0, false),
            Edit::Extend | Edit::OverrideCells => (2, packs.rank(node.span.file.pack), *edit == Edit::OverrideCells),
        });
        for (edit, node) in in_order {
            gatherer.take(node, *edit);
        }
        let Gatherer { reader, mut found, .. } = gatherer;
        for declaration in &mut found {
            check_form(declaration, reader);
            outline(declaration, reader);
        }
        Self(found)
    }
}

struct Gatherer<'r, 's, 'a> {
    reader: &'r mut Reader<'s>,
    found: Vec<Declaration<'a>>,
    positions: HashMap<(Space, String), usize>,
}

impl<'a> Gatherer<'_, '_, 'a> {
    fn take(&mut self, node: &'a Node, edit: Edit) {
        let Some((keyword, name)) = self.identify(node, edit) else { return self.reader.doubt(node) };
        if matches!(edit, Edit::Declare | Edit::DeclarePrivate) {
            return self.declare(keyword, node, &name, edit == Edit::DeclarePrivate);
        }
        let mut meanings = self.reader.sources.packs.meanings(name.span.file.pack, &name.text);
        let position = match keyword {
            Keyword::Pack => {
                self.positions.get(&(keyword.space(), String::new())).filter(|_| node.span.file.pack == PackId::GAME)
            }
            _ => meanings.find_map(|full| self.positions.get(&(keyword.space(), full.into()))),
        };
        match position.copied() {
            Some(position) if edit == Edit::Override => self.replace(position, keyword, node, &name),
            Some(position) => self.extend(position, keyword, node, &name, edit),
            None => {
                let alike = self.found.iter().filter(|other| other.keyword == keyword && !other.named.name.is_empty());
                self.reader.unknown(keyword.word(), &name, alike.map(|other| other.named.name.clone()).collect());
                self.reader.doubt(node);
            }
        }
    }

    fn declare(&mut self, keyword: Keyword, node: &'a Node, name: &Name, is_private: bool) {
        let (pack, packs) = (node.span.file.pack, &self.reader.sources.packs);
        let key = match keyword {
            Keyword::Pack => packs.add_on(pack).map(|add_on| add_on.name.clone()).unwrap_or_default(),
            _ => packs.qualify(pack, &name.text),
        };
        let is_anonymous = name.text.is_empty() && keyword != Keyword::Scenario;
        if let Some(&first) = self.positions.get(&(keyword.space(), key.clone())).filter(|_| !is_anonymous) {
            return self.repeated(first, keyword, node, name);
        }
        if key != name.text && !matches!(keyword.space(), Space::Own(_) | Space::Rules) {
            self.warn_of_hiding(keyword, name);
        }
        self.positions.insert((keyword.space(), key), self.found.len());
        let declaration = self.declaration(DeclarationId(self.found.len()), keyword, node, name);
        self.found.push(Declaration { is_private, ..declaration });
    }

    /// It is no error, since a game's next version may take a name that an add-on already has.
    fn warn_of_hiding(&mut self, keyword: Keyword, name: &Name) {
        let hidden = self.positions.get(&(keyword.space(), name.text.clone())).map(|&position| &self.found[position]);
        let Some(hidden) = hidden.filter(|hidden| !hidden.is_private) else { return };
        self.reader
            .report(Code::NearMiss, name.span, format!("this is a new `{}`, which hides the game's", name.text))
            .label(hidden.named.span, "the game's")
            .help("to change the game's, write `override` or `extend` in front; otherwise choose another name");
    }

    fn declaration(&mut self, id: DeclarationId, keyword: Keyword, node: &'a Node, name: &Name) -> Declaration<'a> {
        let mut named = Named { doc: node.doc.clone(), ..self.reader.named(name) };
        named.was.splice(..0, self.reader.was(node));
        let (owner, origin) =
            (node.span.file.pack, if self.reader.is_library(name.span) { Origin::Library } else { Origin::Pack });
        Declaration {
            id,
            keyword,
            named: if matches!(keyword, Keyword::Pack | Keyword::Language) {
                named
            } else {
                self.reader.qualified(owner, named)
            },
            origin,
            owner,
            is_private: false,
            node,
            extensions: Vec::new(),
            replacing: Vec::new(),
            is_overridden: false,
        }
    }

    fn identify(&mut self, node: &Node, edit: Edit) -> Option<(Keyword, Name)> {
        let Some(keyword) = Keyword::called(&node.name.text) else {
            self.unknown_keyword(&node.name);
            return None;
        };
        let is_rule = keyword.space() == Space::Rules;
        let entry = if is_rule { node.prop("id") } else { node.args.first() };
        let is_new = matches!(edit, Edit::Declare | Edit::DeclarePrivate);
        let is_anonymous =
            is_new && (matches!(keyword, Keyword::Retired | Keyword::Display) || (is_rule && entry.is_none()));
        let name = match entry {
            _ if is_anonymous => Name::new("", node.name.span),
            Some(entry) if matches!(keyword, Keyword::Scenario | Keyword::Pack | Keyword::Language) => {
                self.reader.word(entry)?
            }
            Some(entry) if !is_new && entry.string().is_some_and(is_full_name) => self.reader.word(entry)?,
            Some(entry) => self.reader.new_name(entry)?,
            None => {
                let needs = if is_rule { "the `id=` of the rule to change" } else { "a name" };
                self.reader.report(Code::Missing, node.span, format!("`{}` needs {needs}", keyword.word()));
                return None;
            }
        };
        Some((keyword, name))
    }

    fn unknown_keyword(&mut self, word: &Name) {
        let message = format!("`{}` does not start a declaration", word.text);
        let diagnostic = self.reader.report(Code::UnknownName, word.span, message);
        if Statement::called(&word.text).is_some() {
            diagnostic.help("a statement goes inside an event, rule, routine or threshold");
        } else if let Some(meant) = diagnostic.suggest(&word.text, Keyword::words().chain(Prefix::words())).fix.clone()
        {
            self.reader.doubt_name(&meant.replacement);
        }
    }

    fn repeated(&mut self, first: usize, keyword: Keyword, node: &Node, name: &Name) {
        let (first, word) = (&self.found[first], keyword.word());
        let message = match keyword {
            Keyword::Pack => "a pack is named once".into(),
            _ => format!("`{}` is declared twice", name.text),
        };
        let diagnostic = self.reader.report(Code::Repeated, name.span, message);
        diagnostic.label(first.named.span, format!("first as this `{}`", first.keyword.word()));
        if first.keyword == keyword && !matches!(keyword, Keyword::Pack | Keyword::Scenario) {
            diagnostic.help(match keyword.form().extension_form() {
                Some(_) => format!("to replace it write `override {word}`; to add to it, `extend {word}`"),
                None => format!("to replace it write `override {word}`"),
            });
        }
        self.reader.doubt(node);
    }

    fn replace(&mut self, position: usize, keyword: Keyword, node: &'a Node, name: &Name) {
        let mut new = self.declaration(DeclarationId(position), keyword, node, name);
        let old = &self.found[position];
        let (earlier, later) = (old.node.span.file, node.span.file);
        if old.is_private && !self.reader.sources.are_one_unit(later, earlier) {
            return self.reader.outline.refer(name.span, old.named.span);
        }
        if later.pack != old.owner && [keyword, old.keyword].iter().any(|keyword| keyword.space() == Space::Types) {
            self.reader
                .report(Code::Unexpected, name.span, format!("an add-on cannot replace the type `{}`", name.text))
                .help("`extend` adds to it");
            return;
        }
        if later.pack != old.owner && saved_shape(keyword, node) != saved_shape(old.keyword, old.node) {
            self.reader
                .report(Code::Unexpected, name.span, format!("an add-on cannot change how `{}` is saved", name.text))
                .label(old.named.span, "it must keep this kind, type, `by=` and whether it has `for=`");
            return;
        }
        let sources = &self.reader.sources;
        let is_built_in = |file: FileId| bare(&sources[file].path).starts_with('<');
        // Two add-ons that use one library each bring its overrides.
        if earlier != later && is_built_in(later) && bare(&sources[earlier].path) == bare(&sources[later].path) {
            return self.reader.outline.refer(name.span, old.named.span);
        }
        let may_replace = match earlier.pack == later.pack {
            true => old.origin == Origin::Library,
            false => earlier.pack == old.owner || self.reader.follows(node.span, old.node.span),
        };
        if old.is_overridden && !may_replace {
            self.reader
                .report(Code::Repeated, name.span, format!("`{}` is overridden twice", bare(&name.text)))
                .label(old.named.span, "first here");
            return;
        }
        self.reader.outline.refer(old.named.span, name.span);
        // Saves and hosts know it by the same names as before.
        let own_former_names = std::mem::replace(&mut new.named.was, old.named.was.clone());
        new.named.add_former_names(own_former_names);
        if new.named.doc.is_empty() {
            new.named.doc.clone_from(&old.named.doc);
        }
        if new.origin == Origin::Pack {
            new.origin = Origin::Override;
        }
        if keyword != Keyword::Pack {
            new.named.name.clone_from(&old.named.name);
        }
        self.found[position] = Declaration { is_overridden: true, owner: old.owner, is_private: old.is_private, ..new };
    }

    fn extend(&mut self, position: usize, keyword: Keyword, node: &'a Node, name: &Name, edit: Edit) {
        let declaration = &mut self.found[position];
        if declaration.keyword == keyword {
            self.reader.outline.refer(name.span, declaration.named.span);
            let former = self.reader.was(node);
            self.reader.rename(&mut declaration.named, former);
            declaration.replacing.extend((edit == Edit::OverrideCells).then_some(node.span));
            declaration.extensions.push(node);
        } else {
            let declared_with = declaration.keyword.word();
            let message = format!("`{}` is declared with `{declared_with}`, not `{}`", name.text, keyword.word());
            self.reader
                .report(Code::Unexpected, node.name.span, message)
                .label(declaration.named.span, "here")
                .guess(declared_with);
        }
    }
}

/// What a save's values depend on. A game must still be able to read them once an add-on has gone.
fn saved_shape(keyword: Keyword, node: &Node) -> Option<(Keyword, Option<&str>, Option<String>)> {
    let ty = node.args.first().and_then(|name| name.ty.as_ref()).map(|ty| bare(&ty.text));
    match keyword {
        Keyword::Stat | Keyword::Fact => {
            Some((keyword, ty, node.prop("by").and_then(|by| by.string()).map(|by| by.replace(' ', ""))))
        }
        Keyword::Threshold => Some((keyword, None, node.prop("for").map(|_| String::new()))),
        _ => None,
    }
}

fn check_form(declaration: &Declaration, reader: &mut Reader) {
    let form = declaration.keyword.form();
    let common = if declaration.keyword == Keyword::Retired { &[] } else { &ON_EVERY_DECLARATION[..] };
    reader.fits_with(declaration.node, form, common);
    for node in &declaration.extensions {
        match form.extension_form() {
            Some(extension) => {
                reader.fits_with(node, &extension, common);
            }
            None => {
                let message = format!("there is nothing to add to in `{} {}`", form.word, declaration.named.name);
                reader.report(Code::Unexpected, node.span, message).help("`override` replaces it");
            }
        }
    }
}

fn outline(declaration: &Declaration, reader: &mut Reader) {
    let warnings = || Code::ALL.iter().filter(|code| code.is_warning()).map(|code| code.name());
    let mut allowed = Vec::new();
    for entry in declaration.parts().filter_map(|part| part.prop("allow")) {
        for name in reader.names_in(entry) {
            if !warnings().any(|warning| warning == name.text) {
                reader.unknown("warning", &name, warnings().map(String::from).collect());
            }
            allowed.push(name.text);
        }
    }
    let written_type = declaration.node.args.first().and_then(|first| first.ty.as_ref());
    let ty = match declaration.keyword {
        Keyword::Actor => "actor",
        _ => written_type.map_or("", |ty| &ty.text),
    };
    reader.outline.symbols.push(Symbol {
        doc: declaration.named.doc.clone(),
        head: declaration.node.span,
        extents: declaration.parts().map(Node::extent).collect(),
        allowed,
        is_private: declaration.is_private,
        ..Symbol::new(Kind::Declared(declaration.keyword), &declaration.named, ty)
    });
}
