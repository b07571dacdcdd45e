//! Reads the plain parts of a line, and reports those that its form does not allow.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, nearest};
use crate::model::Named;
use crate::outline::{Kind, Outline};
use crate::packs::{PackId, SEPARATOR};
use crate::schema::{self, Block, Form, Line, More, OtherProperties, Property};
use crate::source::{Sources, Span};
use crate::syntax::expression::is_name;
use crate::syntax::tree::{Entry, Name, Node, Value, normal_form};

/// Suggesting a name costs a pass over all of them, which a flood of mistakes would repeat without end.
const MOST_WITH_SUGGESTIONS: usize = 200;
/// How far back to look for the same property, so that a huge line stays quick.
const MOST_COMPARED: usize = 1000;

pub struct Reader<'s> {
    pub sources: &'s mut Sources,
    pub diagnostics: &'s mut Diagnostics,
    pub outline: &'s mut Outline,
    /// Names that an unreadable line may have declared, and where if that is known. Nothing is blamed for using them.
    pub doubtful: HashMap<String, Span>,
}

impl Reader<'_> {
    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.add(code, span, message)
    }

    pub fn is_library(&self, span: Span) -> bool {
        self.sources[span.file].is_library
    }

    /// Gives whether the line has the arguments that it must.
    pub fn fits(&mut self, node: &Node, form: &Form) -> bool {
        self.fits_with(node, form, &[])
    }

    /// `common` are properties that it takes besides its form's.
    pub fn fits_with(&mut self, node: &Node, form: &Form, common: &[Property]) -> bool {
        let (keyword, usage) = (&node.name.text, || format!("it is written `{}`", form.usage));
        let untyped = node.args.iter().enumerate().filter(|(index, _)| !form.may_be_typed(*index)).map(|(_, arg)| arg);
        let untyped = untyped.chain(node.props.iter().map(|(_, entry)| entry));
        for ty in
            untyped.filter(|entry| !entry.is_marked_as_text()).filter_map(|entry| entry.ty.as_ref()).chain(&node.ty)
        {
            self.report(Code::Unexpected, ty.span, "no type goes here").help(usage());
        }
        let extra = node.args.get(form.arguments.len()).zip(node.args.last()).filter(|_| form.more == More::Nothing);
        if let Some((first, last)) = extra {
            let message = format!("this is more than `{keyword}` takes");
            self.report(Code::Unexpected, first.span.to(last.span), message).help(usage());
        }
        if let Some(child) = node.children.first().filter(|_| form.block == Block::None) {
            self.report(Code::Unexpected, child.span, format!("`{keyword}` takes no block")).help(usage());
        }

        let known = form.properties.iter().chain(common).map(|property| property.name);
        let mut has_stray_property = false;
        for (index, (key, _)) in node.props.iter().enumerate() {
            let mut earlier = node.props[..index].iter().rev().take(MOST_COMPARED);
            if let Some((first, _)) = earlier.find(|(earlier, _)| earlier.text == key.text) {
                self.report(Code::Repeated, key.span, format!("`{}=` is given twice", key.text))
                    .label(first.span, "first here");
            } else if form.other_properties == OtherProperties::None && !known.clone().any(|known| known == key.text) {
                let diagnostic =
                    self.report(Code::UnknownName, key.span, format!("`{keyword}` takes no `{}=`", key.text));
                if diagnostic.suggest(&key.text, known.clone()).fix.is_none() {
                    diagnostic.help(usage());
                }
                has_stray_property = true;
            }
        }
        let is_complete = node.args.len() >= form.arguments.len();
        if !is_complete && !has_stray_property {
            self.report(Code::Missing, node.span, format!("this `{keyword}` is incomplete")).help(usage());
        }
        is_complete && extra.is_none()
    }

    pub fn has_block(&mut self, node: &Node) -> bool {
        if !node.has_block {
            self.report(Code::Missing, node.span, format!("this `{}` has no block", node.name.text))
                .help("put what it does between `{` and `}`, with the `{` on this line");
        }
        node.has_block
    }

    /// Which of its parent's lines a child is. `within` names the parent, for the message if it is none of them.
    pub fn line(&mut self, child: &Node, parent: &Form, within: &str) -> Option<Line> {
        let Block::Lines(lines) = parent.block else { return None };
        let line = Line::among(lines, &child.name.text);
        if line.is_none() {
            self.stray(child, parent.block, within);
        }
        line
    }

    pub fn stray(&mut self, child: &Node, block: Block, within: &str) {
        let message = format!("`{}` does not belong in {within}", child.name.text);
        self.report(Code::UnknownName, child.name.span, message)
            .suggest(&child.name.text, block.forms().iter().map(|form| form.word));
    }

    pub fn required<'n>(&mut self, node: &'n Node, key: &str, example: &str) -> Option<&'n Entry> {
        if !may_have(node, key) {
            let message = format!("this `{}` needs `{key}=`", node.name.text);
            self.report(Code::Missing, node.span, message).help(format!("as in `{key}={example}`"));
        }
        node.prop(key)
    }

    /// Whether the line has this property, or a misspelling of it that is already reported.
    pub fn may_have(&self, node: &Node, key: &str) -> bool {
        may_have(node, key)
    }

    pub fn word(&mut self, entry: &Entry) -> Option<Name> {
        if entry.string().is_none() {
            self.report(Code::WrongType, entry.span, "a name goes here");
        }
        entry.name()
    }

    pub fn new_name(&mut self, entry: &Entry) -> Option<Name> {
        self.word(entry).filter(|name| self.is_fit_name(name))
    }

    pub fn is_fit_name(&mut self, name: &Name) -> bool {
        let problem = if schema::RESERVED.contains(&name.text.as_str()) {
            "it has a meaning in expressions"
        } else if name.text.len() > tagalong_abi::limits::NAME_BYTES / 2 {
            "it is too long"
        } else if !is_name(&name.text) {
            "a name starts with a letter, and has only letters, digits, `_` and single hyphens"
        } else {
            return true;
        };
        self.report(Code::Syntax, name.span, format!("`{}` cannot be a name: {problem}", name.text));
        self.doubt_name(&name.text);
        false
    }

    /// What a name declares. If it is typed in another Unicode form, saves may hold it in that one.
    pub fn named(&self, name: &Name) -> Named {
        let typed = self.sources.text(name.span);
        let was = (typed != name.text && normal_form(typed) == name.text).then(|| typed.to_string());
        Named { name: name.text.clone(), was: was.into_iter().collect(), doc: String::new(), span: name.span }
    }

    /// With the name of the add-on that declares it in front, also of its former names.
    pub fn qualified(&self, pack: PackId, named: Named) -> Named {
        let qualify = |name: &String| self.sources.packs.qualify(pack, name);
        Named { name: qualify(&named.name), was: named.was.iter().map(qualify).collect(), ..named }
    }

    /// Former names belong to the add-on that the present one does.
    pub fn rename(&self, named: &mut Named, former: Vec<String>) {
        let (packs, name) = (&self.sources.packs, named.name.clone());
        named.add_former_names(former.iter().map(|former| packs.qualify(packs.owner(&name), former)));
    }

    /// Whether the add-on of `later` has said that it comes after that of `earlier`.
    pub fn follows(&self, later: Span, earlier: Span) -> bool {
        self.sources.packs.follows(later.file.pack, earlier.file.pack)
    }

    /// The names in `"a, b"`.
    pub fn names_in(&mut self, entry: &Entry) -> Vec<Name> {
        let (mut names, mut start) = (Vec::new(), 0);
        for part in self.word(entry).and(entry.string()).into_iter().flat_map(|whole| whole.split(',')) {
            let (first, text) = (start + part.len() - part.trim_start().len(), part.trim());
            names.push(Name::new(text, entry.span_of(first, first + text.len())));
            start += part.len() + 1;
        }
        names
    }

    /// The former names in a line's `was=`.
    pub fn was(&mut self, line: &Node) -> Vec<String> {
        let written = line.prop("was").map(|entry| self.plain_text(entry));
        written.iter().flat_map(|names| names.split(',')).map(|name| name.trim().into()).collect()
    }

    /// Each `was NEW OLD` among these lines.
    pub fn renames<'n>(&mut self, lines: impl Iterator<Item = &'n Node>) -> Vec<(Name, Vec<String>)> {
        let mut renames = Vec::new();
        for line in lines.filter(|line| line.is(Line::Was.word())) {
            if self.fits(line, Line::Was.form()) {
                let old = self.names_in(&line.args[1]).into_iter().map(|old| old.text).collect();
                renames.extend(self.word(&line.args[0]).map(|new| (new, old)));
            }
        }
        renames
    }

    pub fn flag(&mut self, node: &Node, key: &str) -> bool {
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
    pub fn plain_text(&mut self, entry: &Entry) -> String {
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

    /// Reports a name that is not among `candidates`, unless an earlier mistake explains that.
    pub fn unknown(&mut self, what: &str, name: &Name, candidates: Vec<String>) -> Option<&mut Diagnostic> {
        if let Some(&declared) = self.doubtful.get(&name.text) {
            self.outline.refer(name.span, declared);
            return None;
        }
        let candidates = if self.diagnostics.len() < MOST_WITH_SUGGESTIONS { candidates } else { Vec::new() };
        let (packs, user) = (self.sources.packs.clone(), name.span.file.pack);
        let diagnostic =
            self.report(Code::UnknownName, name.span, format!("there is no {what} called `{}`", name.text));
        diagnostic.suggest(&name.text, candidates.iter().filter_map(|full| packs.spelling(user, full)));
        let prefix = name.text.split(SEPARATOR).next().unwrap_or_default();
        if packs.add_on(user).is_some() && packs.called(prefix).is_some_and(|other| !packs.sees(user, other)) {
            diagnostic
                .help(format!("to use that add-on's names, write `needs {prefix}` in the block of the `pack` line"));
        }
        // `Gold` may be a name that is still to be declared, and not a slip for `gold`.
        if let Some(fix) = &mut diagnostic.fix {
            fix.is_certain = false;
        }
        if diagnostic.fix.is_none()
            && what.starts_with("tag")
            && tagalong_rules::LIBRARIES.iter().any(|(library, _)| *library == name.text)
        {
            diagnostic.help(format!("declare it with `tag {0}`, or see what `use {0}` offers", name.text));
        }
        Some(diagnostic)
    }

    /// Reports a name that is declared at `earlier` too.
    pub fn clash(&mut self, name: &str, span: Span, earlier: Option<Span>) {
        let Some(earlier) = earlier else { return };
        if earlier == Span::default() {
            self.report(Code::Repeated, span, format!("`{name}` is built in, so it needs another name"));
        } else {
            self.report(Code::Repeated, span, format!("`{name}` is declared twice")).label(earlier, "also here");
        }
    }

    pub fn doubt_name(&mut self, name: &str) {
        self.doubtful.entry(name.into()).or_default();
    }

    /// Keeps quiet about the names that a rejected line would have declared.
    pub fn doubt(&mut self, node: &Node) {
        self.doubt_name(&node.name.text);
        for name in node.args.iter().filter_map(Entry::name) {
            self.doubt_name(&name.text);
        }
        for child in &node.children {
            self.doubt_name(&child.name.text);
        }
    }

    /// Adds a member of an enum to the outline.
    pub fn outline_member(&mut self, member: &Named, of: &Named) {
        self.outline.add_part(Kind::Member, member, &of.name).owner = of.span;
    }
}

fn may_have(node: &Node, key: &str) -> bool {
    node.prop(key).is_some() || nearest(key, node.props.iter().map(|(name, _)| name.text.as_str())).is_some()
}
