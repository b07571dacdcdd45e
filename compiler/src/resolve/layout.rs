//! What a declaration expects of its rows and columns. That is how its table is found in a writer's sheet.

use super::{Declaration, Resolver};
use crate::model::Type;
use crate::schema::Keyword;
use crate::syntax::sheets::names::Vocabulary;
use crate::syntax::tree::Entry;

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
    /// The two headings that show a table to be kept with one row to a pair.
    pub fn pair(&self) -> Option<[&str; 2]> {
        let Columns::Named { names, kind, is_a_key: true } = &self.columns else { return None };
        Some([self.key.as_str(), kind]).filter(|headings| headings.iter().all(|heading| names.find(heading).is_none()))
    }
}

fn word(entry: Option<&Entry>) -> String {
    entry.and_then(Entry::name).unwrap_or_default().text
}

/// The type in front of a declaration's name, without a `?`.
fn annotation(declaration: &Declaration) -> String {
    let written = declaration.node.args.first().and_then(|name| name.ty.as_ref());
    written.map_or("", |ty| ty.text.trim_end_matches('?')).into()
}

impl Resolver<'_, '_, '_> {
    pub(super) fn table_layout(&self, table: &Declaration) -> Layout {
        let (key, ty) = (word(table.node.prop("rows")), annotation(table));
        let record = self.declarations.of(&[Keyword::Record]).find(|record| record.named.name == ty);
        let columns = match (table.node.prop("columns"), record) {
            (Some(columns), _) => self.columns_of(&word(Some(columns)), &word(Some(columns))),
            (None, Some(record)) => {
                let fields = record.parts().flat_map(|part| part.args.iter().skip(1)).filter_map(Entry::name);
                Columns::Named {
                    names: fields.map(|field| field.text).collect(),
                    kind: format!("field of `{ty}`"),
                    is_a_key: false,
                }
            }
            (None, None) => Columns::One(table.named.name.clone()),
        };
        let can_rename = matches!(self.resolved.names.types.item(&key), Some(Type::Enum(_)));
        let are_numbers = key == "int" || (key == super::BANDS && !self.resolved.names.types.has(&key));
        let rows = if are_numbers { Rows::Numbers } else { Rows::Known(self.values_of(&key).unwrap_or_default()) };
        Layout { key, rows, columns, can_rename }
    }

    pub(super) fn reactions_layout(&self, table: &Declaration) -> Layout {
        let by = word(table.node.prop("by"));
        let stat = self
            .declarations
            .of(&[Keyword::Stat])
            .find(|stat| stat.named.name == by && !["actor", "tag"].contains(&by.as_str()));
        let columns = self.columns_of(&stat.map_or(by.clone(), annotation), &by);
        let declared = self.declarations.of(super::SUBJECTS).map(|subject| subject.named.name.clone());
        let typed = self
            .declarations
            .of(&[Keyword::Reactions])
            .flat_map(Declaration::parts)
            .flat_map(|part| part.children.iter().skip(1));
        let rows = Rows::New(declared.chain(typed.map(|row| row.name.text.clone())).collect());
        Layout { key: "trigger".into(), rows, columns, can_rename: true }
    }

    fn columns_of(&self, ty: &str, kind: &str) -> Columns {
        self.values_of(ty).map_or(Columns::Any, |names| Columns::Named { names, kind: kind.into(), is_a_key: true })
    }

    /// The members of an enum, or the declared actors.
    pub(super) fn values_of(&self, ty: &str) -> Option<Vocabulary> {
        match self.resolved.names.types.item(ty)? {
            Type::Enum(id) => Some(self.resolved.types[id].members.iter().map(|member| member.name.clone()).collect()),
            Type::Actor => {
                Some(self.declarations.of(&[Keyword::Actor]).map(|actor| actor.named.name.clone()).collect())
            }
            _ => None,
        }
    }
}
