//! Finds each declaration, with its `override` and `extend`s.

use std::collections::HashMap;

use super::Checker;
use crate::diagnostic::{Code, Diagnostics};
use crate::outline::Symbol;
use crate::source::Span;
use crate::syntax::tree::{Name, Node};

/// Each declaration's keyword, and the name space that it declares in.
pub const KEYWORDS: [(&str, &str); 30] = [
    ("pack", "pack"),
    ("enum", "type"),
    ("record", "type"),
    ("stat", "stat"),
    ("tag", "tag"),
    ("ability", "tag"),
    ("actor", "name"),
    ("fact", "name"),
    ("const", "name"),
    ("def", "name"),
    ("view", "name"),
    ("value", "name"),
    ("table", "name"),
    ("curve", "name"),
    ("lines", "name"),
    ("event", "event"),
    ("action", "event"),
    ("routine", "event"),
    ("outcome", "event"),
    ("reactions", "event"),
    ("decision", "event"),
    ("threshold", "threshold"),
    ("unlock", "unlock"),
    ("on", "rule"),
    ("every", "rule"),
    ("scenario", "scenario"),
    ("playstyle", "playstyle"),
    ("checkpoint", "checkpoint"),
    ("patch", "patch"),
    ("retired", "retired"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    Declare,
    Override,
    Extend,
}

pub struct Declaration<'a> {
    pub node: &'a Node,
    pub extensions: Vec<&'a Node>,
    /// A rule's is its `id=`, or empty.
    pub name: Name,
    pub doc: &'a str,
    /// What it overrides, whose former names it keeps.
    pub replaced: Vec<&'a Node>,
}

impl<'a> Declaration<'a> {
    pub fn keyword(&self) -> &'a str {
        &self.node.name.text
    }

    pub fn parts(&self) -> impl Iterator<Item = &'a Node> {
        std::iter::once(self.node).chain(self.extensions.iter().copied())
    }

    pub fn children(&self) -> impl Iterator<Item = &'a Node> {
        self.parts().flat_map(|part| &part.children)
    }
}

pub struct Declarations<'a>(Vec<Declaration<'a>>);

impl<'a> Declarations<'a> {
    pub fn of(&self, keywords: &[&str]) -> impl Iterator<Item = &Declaration<'a>> {
        self.0.iter().filter(|declaration| keywords.contains(&declaration.keyword()))
    }
}

pub fn unwrap_edits(nodes: Vec<Node>, diagnostics: &mut Diagnostics) -> Vec<(Edit, Node)> {
    let mut unwrap = |node: Node| {
        let edit = match node.name.text.as_str() {
            "extend" => Edit::Extend,
            "override" => Edit::Override,
            _ => return Some((Edit::Declare, node)),
        };
        let (span, word) = (node.span, node.name.text.clone());
        let inner = node.shifted();
        if inner.is_none() {
            diagnostics
                .add(Code::Missing, span, format!("`{word}` needs a declaration after it"))
                .help(format!("as in `{word} enum role hacker`"));
        }
        Some((edit, inner?))
    };
    nodes.into_iter().filter_map(&mut unwrap).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn gather(&mut self, nodes: &'a [(Edit, Node)]) -> Declarations<'a> {
        let mut declarations: Vec<Declaration> = Vec::new();
        let mut positions: HashMap<(&str, String), usize> = HashMap::new();
        for phase in [Edit::Declare, Edit::Override, Edit::Extend] {
            for (_, node) in nodes.iter().filter(|(edit, _)| *edit == phase) {
                let Some((space, name)) = self.identify(node, phase) else { continue };
                let key = (space, if space == "pack" { String::new() } else { name.text.clone() });
                let is_anonymous = name.text.is_empty() && space != "scenario";
                match (
                    phase,
                    positions.get(&key).filter(|_| !is_anonymous).map(|&position| &mut declarations[position]),
                ) {
                    (Edit::Declare, None) => {
                        positions.insert(key, declarations.len());
                        declarations.push(Declaration {
                            node,
                            extensions: Vec::new(),
                            name,
                            doc: &node.doc,
                            replaced: Vec::new(),
                        });
                    }
                    (Edit::Declare, Some(first)) => self.repeated_declaration(first, node, &name),
                    (_, Some(declaration)) => self.edit(declaration, phase, node, name),
                    (_, None) => {
                        let alike = declarations.iter().filter(|declaration| {
                            declaration.keyword() == node.name.text && !declaration.name.text.is_empty()
                        });
                        self.unknown(
                            &node.name.text,
                            &name,
                            alike.map(|declaration| declaration.name.text.clone()).collect(),
                        );
                        self.doubt(node);
                    }
                }
            }
        }
        declarations.iter().for_each(|declaration| self.outline_declaration(declaration));
        Declarations(declarations)
    }

    fn identify(&mut self, node: &Node, phase: Edit) -> Option<(&'static str, Name)> {
        let Some(&(keyword, space)) = KEYWORDS.iter().find(|(keyword, _)| node.is(keyword)) else {
            let diagnostic = self.diagnostics.add(
                Code::UnknownName,
                node.name.span,
                format!("`{}` does not start a declaration", node.name.text),
            );
            if super::STATEMENTS.contains(&node.name.text.as_str()) {
                diagnostic.help("a statement goes inside an event, rule, routine or threshold");
            } else {
                diagnostic.suggest(
                    &node.name.text,
                    KEYWORDS.iter().map(|(keyword, _)| *keyword).chain(["use", "extend", "override"]),
                );
                self.doubtful.extend(diagnostic.fix.iter().map(|fix| fix.replacement.clone()));
            }
            self.doubt(node);
            return None;
        };
        let entry = if space == "rule" { node.prop("id") } else { node.args.first() };
        let name = match (keyword, entry) {
            ("retired", _) | ("on" | "every", None) if phase == Edit::Declare => {
                Some(Name { text: String::new(), span: node.name.span })
            }
            ("scenario" | "pack", Some(entry)) => self.word(entry),
            (_, Some(entry)) => self.new_name(entry),
            (_, None) => {
                let needs = if space == "rule" { "the `id=` of the rule to change" } else { "a name" };
                self.diagnostics.add(Code::Missing, node.span, format!("`{keyword}` needs {needs}"));
                None
            }
        };
        if name.is_none() {
            self.doubt(node);
        }
        Some((space, name?))
    }

    /// Keeps quiet about the names that a rejected declaration would have declared.
    pub(super) fn doubt(&mut self, node: &Node) {
        self.doubtful.insert(node.name.text.clone());
        self.doubtful.extend(node.args.iter().filter_map(|arg| arg.string().map(String::from)));
        self.doubtful.extend(node.children.iter().map(|child| child.name.text.clone()));
    }

    fn repeated_declaration(&mut self, first: &Declaration, node: &Node, name: &Name) {
        let keyword = &node.name.text;
        let message = if keyword == "pack" {
            "a pack is named once".into()
        } else {
            format!("`{}` is declared twice", name.text)
        };
        let diagnostic = self.diagnostics.add(Code::Repeated, name.span, message);
        diagnostic.label(first.name.span, format!("first as this `{}`", first.keyword()));
        if first.keyword() == keyword && !matches!(keyword.as_str(), "pack" | "scenario") {
            diagnostic.help(format!("to replace it write `override {keyword}`; to add to it, `extend {keyword}`"));
        }
        self.doubt(node);
    }

    fn edit(&mut self, declaration: &mut Declaration<'a>, edit: Edit, node: &'a Node, name: Name) {
        if edit == Edit::Override && !declaration.replaced.is_empty() && !self.is_library(declaration.name.span) {
            let message = format!("`{}` is overridden twice", name.text);
            self.diagnostics.add(Code::Repeated, name.span, message).label(declaration.name.span, "first here");
        } else if edit == Edit::Override {
            self.outline.refer(declaration.name.span, name.span);
            let doc = if node.doc.is_empty() { declaration.doc } else { &node.doc };
            let replaced = [&declaration.replaced[..], &[declaration.node]].concat();
            *declaration = Declaration { node, extensions: Vec::new(), name, doc, replaced };
        } else if declaration.keyword() == node.name.text {
            self.outline.refer(name.span, declaration.name.span);
            declaration.extensions.push(node);
        } else {
            let message =
                format!("`{}` is declared with `{}`, not `{}`", name.text, declaration.keyword(), node.name.text);
            self.diagnostics
                .add(Code::Unexpected, node.name.span, message)
                .label(declaration.name.span, "here")
                .guess(declaration.keyword());
        }
    }

    fn outline_declaration(&mut self, declaration: &Declaration) {
        let mut allowed = Vec::new();
        for entry in declaration.parts().filter_map(|part| part.prop("allow")) {
            let warnings = Code::ALL.iter().filter(|code| code.is_warning()).map(|code| code.name());
            for name in self.names_in(entry) {
                if !warnings.clone().any(|warning| warning == name.text) {
                    self.unknown("warning", &name, warnings.clone().map(String::from).collect());
                }
                allowed.push(name.text);
            }
        }
        self.outline.symbols.push(Symbol {
            kind: declaration.keyword().into(),
            name: declaration.name.text.clone(),
            span: declaration.name.span,
            doc: declaration.doc.into(),
            head: declaration.node.span,
            extents: declaration.parts().map(|part| Span { end: part.end.max(part.span.end), ..part.span }).collect(),
            allowed,
        });
    }
}
