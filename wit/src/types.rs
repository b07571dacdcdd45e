//! A manifest's types, which it writes as the rules do, resolved.

use crate::manifest::{Field, Manifest};

/// Deeper than any type that the compiler accepts, so only a manifest that lies has one.
const MOST_DEPTH: usize = 40;
const MOST_PARTS: usize = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int,
    Number,
    Text,
    Actor,
    /// Its position among the manifest's enums.
    Enum(usize),
    Record(Vec<(String, Type)>),
    Optional(Box<Type>),
    List(Box<Type>),
}

impl Manifest {
    /// Resolves a type such as `role?` or `spot...`. Gives `None` if the manifest does not define it.
    pub fn resolve(&self, written: &str) -> Option<Type> {
        self.resolve_within(written, MOST_DEPTH, &mut { MOST_PARTS })
    }

    pub fn resolve_fields(&self, fields: &[Field]) -> Option<Vec<(String, Type)>> {
        fields.iter().map(|field| Some((field.name.clone(), self.resolve(&field.ty)?))).collect()
    }

    fn resolve_within(&self, written: &str, depth: usize, parts: &mut usize) -> Option<Type> {
        *parts = parts.checked_sub(1)?;
        let mut inner = |written| self.resolve_within(written, depth.checked_sub(1)?, parts);
        if let Some(present) = written.strip_suffix('?') {
            return Some(Type::Optional(inner(present)?.into()));
        }
        if let Some(item) = written.strip_suffix("...") {
            return Some(Type::List(inner(item)?.into()));
        }
        Some(match written {
            "bool" => Type::Bool,
            // `nothing` is what `none` and `[]` hold.
            "int" | "nothing" => Type::Int,
            "none" => Type::Optional(Type::Int.into()),
            "number" => Type::Number,
            "text" => Type::Text,
            "actor" => Type::Actor,
            name => match self.enums.iter().position(|found| found.name == name) {
                Some(position) => Type::Enum(position),
                None => {
                    let fields = &self.records.iter().find(|record| record.name == name)?.fields;
                    Type::Record(
                        fields
                            .iter()
                            .map(|field| Some((field.name.clone(), inner(&field.ty)?)))
                            .collect::<Option<_>>()?,
                    )
                }
            },
        })
    }
}

impl Type {
    /// Without its `?`.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub fn holds_text(&self) -> bool {
        match self {
            Self::Optional(inner) | Self::List(inner) => inner.holds_text(),
            Self::Record(fields) => fields.iter().any(|(_, ty)| ty.holds_text()),
            other => *other == Self::Text,
        }
    }

    /// How many numbers it packs into, if that is always the same.
    pub fn width(&self) -> Option<usize> {
        match self {
            Self::Text | Self::List(_) => None,
            Self::Optional(inner) => inner.width().filter(|_| !matches!(**inner, Self::Record(_))),
            Self::Record(fields) => fields.iter().map(|(_, ty)| ty.width()).sum(),
            _ => Some(1),
        }
    }
}
