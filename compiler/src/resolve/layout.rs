//! What a declaration expects of its rows and columns. That is how its table is found in a writer's sheet.

use std::borrow::Cow;

use super::{Declaration, Resolver};
use crate::model::Type;
use crate::packs::{PackId, Packs, bare};
use crate::schema::Keyword;
use crate::syntax::sheets::names::Vocabulary;
use crate::syntax::tree::{Entry, Name, Node};

pub struct Layout {
    /// The heading that the rows' names may have.
    pub key: String,
    pub rows: Rows,
    pub columns: Columns,
    /// A column called `was` gives its rows' former names.
    pub can_rename: bool,
}

pub enum Rows {
    Known(Vocabulary),
    Numbers,
    /// Each declares its name, unless it is one of these.
    New(Vocabulary),
}

pub enum Columns {
    /// `kind` is what they are, for messages. If they are a second key, it may also head a column of them.
    Named { names: Vocabulary, kind: String, is_a_key: bool },
    /// One value for each row. This heading tells it from other columns.
    One(String),
    /// Only the rows' names matter.
    None,
    /// Their type is unknown, which is reported elsewhere.
    Any,
}

impl Layout {
    /// The full name of a row that is new unless it is declared.
    pub fn new_row(&self, name: &Name, author: PackId, packs: &Packs) -> String {
        let declared = if let Rows::New(names) = &self.rows { names.full_name(name, packs) } else { None };
        declared.unwrap_or_else(|| packs.qualify(author, &name.text))
    }

    /// The two headings that show a table to be kept with one row to a pair.
    pub fn pair(&self) -> Option<[&str; 2]> {
        let Columns::Named { names, kind, is_a_key: true } = &self.columns else { return None };
        Some([self.key.as_str(), kind]).filter(|headings| headings.iter().all(|heading| names.find(heading).is_none()))
    }
}

fn word(entry: Option<&Entry>) -> Name {
    entry.and_then(Entry::name).unwrap_or_default()
}

/// The type in front of a declaration's name, without a `?`.
fn annotation(declaration: &Declaration) -> Name {
    let written = declaration.node.args.first().and_then(|name| name.ty.as_ref());
    written.map(|ty| ty.with_text(ty.text.trim_end_matches('?'))).unwrap_or_default()
}

impl Resolver<'_, '_, '_> {
    pub(super) fn table_layout(&self, table: &Declaration, part: &Node) -> Layout {
        let (key, ty, types) = (word(table.node.prop("rows")), annotation(table), &self.resolved.names.types);
        let record = match types.item(&ty) {
            Some(Type::Record(id)) => self.declarations.of(&[Keyword::Record]).nth(id.0),
            _ => None,
        };
        let columns = match (table.node.prop("columns"), record) {
            (Some(columns), _) => self.columns_of(&word(Some(columns)), &word(Some(columns)), part),
            (None, Some(record)) => {
                let of_part = |part: &Node| -> Vec<String> {
                    let fields = part.args.iter().skip(1).filter_map(Entry::name);
                    fields.map(|field| self.resolved.names.packs.qualify(record.guest(part), &field.text)).collect()
                };
                let names = self.vocabulary(record.parts().flat_map(of_part).collect(), part);
                Columns::Named { names, kind: format!("field of `{}`", ty.text), is_a_key: false }
            }
            (None, None) => Columns::One(bare(&table.named.name).into()),
        };
        let can_rename = matches!(types.item(&key), Some(Type::Enum(_)));
        let are_numbers = key.text == "int" || (key.text == super::BANDS && !types.has(&key));
        let rows =
            if are_numbers { Rows::Numbers } else { Rows::Known(self.values_of(&key, part).unwrap_or_default()) };
        Layout { key: key.text, rows, columns, can_rename }
    }

    /// `known` are the full names of the rows that may be meant, besides what is declared.
    pub(super) fn reactions_layout(&self, table: &Declaration, part: &Node, known: &[String]) -> Layout {
        let by = word(table.node.prop("by"));
        let called = |full: Cow<str>| self.declarations.of(&[Keyword::Stat]).find(|stat| stat.named.name == full);
        let stat =
            self.resolved.names.meanings(&by).find_map(called).filter(|_| !["actor", "tag"].contains(&&by.text[..]));
        let columns = self.columns_of(&stat.map_or(by.clone(), annotation), &by, part);

        let declared = self.declarations.of(super::SUBJECTS).map(|subject| subject.named.name.clone());
        let rows = Rows::New(self.vocabulary(declared.chain(known.iter().cloned()).collect(), part));
        Layout { key: "trigger".into(), rows, columns, can_rename: true }
    }

    fn columns_of(&self, ty: &Name, kind: &Name, part: &Node) -> Columns {
        let named = |names| Columns::Named { names, kind: kind.text.clone(), is_a_key: true };
        self.values_of(ty, part).map_or(Columns::Any, named)
    }

    /// The members of an enum, or the declared actors, as the pack of `line` writes them.
    pub(super) fn values_of(&self, ty: &Name, line: &Node) -> Option<Vocabulary> {
        let names = match self.resolved.names.types.item(ty)? {
            Type::Enum(id) => self.resolved.types[id].members.iter().map(|member| member.name.clone()).collect(),
            Type::Actor => self.declarations.of(&[Keyword::Actor]).map(|actor| actor.named.name.clone()).collect(),
            _ => return None,
        };
        Some(self.vocabulary(names, line))
    }

    pub(super) fn vocabulary(&self, full_names: Vec<String>, line: &Node) -> Vocabulary {
        Vocabulary::seen_by(line.span.file.pack, &self.resolved.names.packs, full_names)
    }
}
