//! Checks that a node has the arguments, properties and block that its kind takes, and reads the plain ones.

use super::Checker;
use super::gather::Declaration;
use crate::diagnostic::Code;
use crate::syntax::expression::{KEYWORDS, is_name};
use crate::syntax::tree::{Entry, Name, Node, Value};

#[derive(Clone, Copy)]
pub struct Shape {
    /// How it is written, for messages.
    usage: &'static str,
    args: usize,
    more_args: bool,
    /// From which argument on each has a `(type)`, and for how many.
    typed: (usize, usize),
    props: &'static [&'static str],
    any_props: bool,
    block: bool,
    is_declaration: bool,
}

impl Shape {
    pub const fn new(usage: &'static str) -> Self {
        Self {
            usage,
            args: 0,
            more_args: false,
            typed: (0, 0),
            props: &[],
            any_props: false,
            block: false,
            is_declaration: false,
        }
    }

    pub const fn args(self, args: usize) -> Self {
        Self { args, ..self }
    }

    pub const fn more_args(self) -> Self {
        Self { more_args: true, ..self }
    }

    /// The declared name has a `(type)`.
    pub const fn typed(self) -> Self {
        Self { typed: (0, 1), ..self }
    }

    /// `(type)name`s follow the name.
    pub const fn params(self) -> Self {
        Self { typed: (1 - self.typed.1, usize::MAX), more_args: true, ..self }
    }

    pub const fn props(self, props: &'static [&'static str]) -> Self {
        Self { props, ..self }
    }

    pub const fn any_props(self) -> Self {
        Self { any_props: true, ..self }
    }

    pub const fn block(self) -> Self {
        Self { block: true, ..self }
    }
}

impl Checker<'_> {
    /// Gives whether the node has the arguments that it must.
    pub(super) fn shape(&mut self, node: &Node, shape: Shape) -> bool {
        let (keyword, usage) = (&node.name.text, format!("it is written `{}`", shape.usage));
        let may_be_typed = |index: usize| index >= shape.typed.0 && index - shape.typed.0 < shape.typed.1;
        let stray_types = node.args.iter().enumerate().filter(|(index, _)| !may_be_typed(*index)).map(|(_, arg)| arg);
        for ty in stray_types
            .chain(node.props.iter().map(|(_, entry)| entry))
            .filter_map(|entry| entry.ty.as_ref())
            .chain(&node.ty)
        {
            self.diagnostics.add(Code::Unexpected, ty.span, "no type goes here").help(&usage);
        }
        let extra = node.args.get(shape.args).zip(node.args.last()).filter(|_| !shape.more_args);
        if let Some((first, last)) = extra {
            self.diagnostics
                .add(Code::Unexpected, first.span.to(last.span), format!("this is more than `{keyword}` takes"))
                .help(&usage);
        }
        if let Some(child) = node.children.first().filter(|_| !shape.block) {
            self.diagnostics.add(Code::Unexpected, child.span, format!("`{keyword}` takes no block")).help(&usage);
        }

        let common: &[&str] = if shape.is_declaration { &["was", "allow"] } else { &[] };
        let mut has_stray_prop = false;
        for (index, (key, _)) in node.props.iter().enumerate() {
            let known = shape.props.iter().chain(common).copied();
            if let Some((first, _)) =
                node.props[..index].iter().rev().take(1000).find(|(earlier, _)| earlier.text == key.text)
            {
                self.diagnostics
                    .add(Code::Repeated, key.span, format!("`{}=` is given twice", key.text))
                    .label(first.span, "first here");
            } else if !shape.any_props && !known.clone().any(|known| known == key.text) {
                let diagnostic =
                    self.diagnostics.add(Code::UnknownName, key.span, format!("`{keyword}` takes no `{}=`", key.text));
                if diagnostic.suggest(&key.text, known).fix.is_none() {
                    diagnostic.help(&usage);
                }
                has_stray_prop = true;
            }
        }
        if node.args.len() < shape.args && !has_stray_prop {
            self.diagnostics.add(Code::Missing, node.span, format!("this `{keyword}` is incomplete")).help(&usage);
        }
        node.args.len() >= shape.args && extra.is_none()
    }

    /// Checks a declaration whose `extend`s take only its name and, if it has a block, a block.
    pub(super) fn declaration_shape(&mut self, declaration: &Declaration, shape: Shape) {
        let extension = Shape { block: shape.block, typed: (0, 1), ..Shape::new("extend KIND NAME { ... }").args(1) };
        self.extendable_shape(declaration, shape, shape.block.then_some(extension));
    }

    pub(super) fn extendable_shape(&mut self, declaration: &Declaration, shape: Shape, extension: Option<Shape>) {
        self.shape(declaration.node, Shape { is_declaration: true, args: shape.args.max(1), ..shape });
        for node in &declaration.extensions {
            match extension {
                Some(extension) => _ = self.shape(node, Shape { is_declaration: true, ..extension }),
                None => {
                    let message =
                        format!("there is nothing to add to in `{} {}`", node.name.text, declaration.name.text);
                    self.diagnostics.add(Code::Unexpected, node.span, message).help("`override` replaces it");
                }
            }
        }
    }

    pub(super) fn required<'n>(&mut self, node: &'n Node, key: &str, example: &str) -> Option<&'n Entry> {
        let is_misspelt =
            || crate::diagnostic::nearest(key, node.props.iter().map(|(name, _)| name.text.as_str())).is_some();
        if node.prop(key).is_none() && !is_misspelt() {
            let message = format!("this `{}` needs `{key}=`", node.name.text);
            self.diagnostics.add(Code::Missing, node.span, message).help(format!("as in `{key}={example}`"));
        }
        node.prop(key)
    }

    pub(super) fn stray_child(&mut self, child: &Node, within: &str, allowed: &[&str]) {
        let message = format!("`{}` does not belong in {within}", child.name.text);
        self.diagnostics
            .add(Code::UnknownName, child.name.span, message)
            .suggest(&child.name.text, allowed.iter().copied());
    }

    pub(super) fn word(&mut self, entry: &Entry) -> Option<Name> {
        if entry.string().is_none() {
            self.diagnostics.add(Code::WrongType, entry.span, "a name goes here");
        }
        entry.name()
    }

    pub(super) fn new_name(&mut self, entry: &Entry) -> Option<Name> {
        self.word(entry).filter(|name| self.is_fit_name(name))
    }

    pub(super) fn is_fit_name(&mut self, name: &Name) -> bool {
        let problem = if KEYWORDS.contains(&name.text.as_str()) {
            "it has a meaning in expressions"
        } else if name.text.len() > tagalong_abi::limits::NAME_BYTES / 2 {
            "it is too long"
        } else if !is_name(&name.text) {
            "a name starts with a letter, and has only letters, digits, `_` and single hyphens"
        } else {
            return true;
        };
        self.diagnostics.add(Code::Syntax, name.span, format!("`{}` cannot be a name: {problem}", name.text));
        self.doubtful.insert(name.text.clone());
        false
    }

    /// The names in `"a, b"`.
    pub(super) fn names_in(&mut self, entry: &Entry) -> Vec<Name> {
        let Some(whole) = self.word(entry) else { return Vec::new() };
        let mut start = 0;
        let mut name = |part: &str| {
            let (first, text) = (start + part.len() - part.trim_start().len(), part.trim());
            start += part.len() + 1;
            Name { text: text.into(), span: entry.span_of(first, first + text.len()) }
        };
        whole.text.split(',').map(&mut name).collect()
    }

    pub(super) fn flag(&mut self, node: &Node, key: &str) -> bool {
        match node.prop(key) {
            None => false,
            Some(Entry { value: Value::Bool(flag), .. }) => *flag,
            Some(entry) => {
                self.diagnostics.add(Code::WrongType, entry.span, format!("`{key}=` is `#true` or `#false`"));
                false
            }
        }
    }

    /// Text as it stands, with no expression in it.
    pub(super) fn plain_text(&mut self, entry: &Entry) -> String {
        let Some(text) = entry.string() else {
            let quoted = format!("\"{}\"", self.sources.text(entry.span));
            self.diagnostics.add(Code::WrongType, entry.span, "text goes here, in double quotes").guess(quoted);
            return String::new();
        };
        if let Some(inner) = text
            .strip_prefix('\'')
            .and_then(|text| text.strip_suffix('\''))
            .filter(|_| !entry.is_quoted() && entry.in_sheet.is_none())
        {
            self.diagnostics
                .add(Code::WrongCharacter, entry.span, "KDL text takes double quotes")
                .fix(format!("\"{inner}\""));
        }
        text.into()
    }
}
