use std::sync::Arc;

use super::Named;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EnumId(pub usize);

impl EnumId {
    /// Tags, then abilities.
    pub const TAG: Self = Self(0);
    pub const ABILITY: Self = Self(1);
    pub const UNLOCK: Self = Self(2);
    pub const REFUSED_EVENT: Self = Self(3);
    pub const REFUSED_REASON: Self = Self(4);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub usize);

#[derive(Clone, Debug, Default)]
pub struct Enum {
    pub named: Named,
    pub members: Vec<Named>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub named: Named,
    pub fields: Vec<Field>,
    /// False for the parameters of an event, outcome or query.
    pub is_type: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub named: Named,
    pub ty: Type,
}

impl Field {
    pub fn built_in(name: &str, ty: Type) -> Self {
        Self { named: Named::built_in(name, ""), ty }
    }
}

/// A pack's enums and records.
#[derive(Clone, Debug, Default)]
pub struct Types {
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
}

impl Types {
    /// Tags, then abilities.
    pub fn tags(&self) -> &[Named] {
        &self[EnumId::TAG].members
    }

    pub fn first_ability(&self) -> usize {
        self.tags().len() - self[EnumId::ABILITY].members.len()
    }

    pub fn add_record(&mut self, record: Record) -> RecordId {
        self.records.push(record);
        RecordId(self.records.len() - 1)
    }
}

index!(Types: EnumId => enums: Enum, RecordId => records: Record);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of something already reported. It fits anywhere, so one mistake gives one message.
    #[default]
    Unknown,
    /// What `[]` and `none` hold.
    Nothing,
    Bool,
    Int,
    Number,
    Text,
    Actor,
    Enum(EnumId),
    Record(RecordId),
    Optional(Arc<Type>),
    List(Arc<Type>),
}

impl Type {
    pub const TAG: Self = Self::Enum(EnumId::TAG);
    pub const ABILITY: Self = Self::Enum(EnumId::ABILITY);
    pub const UNLOCK: Self = Self::Enum(EnumId::UNLOCK);

    pub fn optional(self) -> Self {
        if matches!(self, Self::Optional(_) | Self::Unknown) { self } else { Self::Optional(self.into()) }
    }

    pub fn list(self) -> Self {
        if self == Self::Unknown { self } else { Self::List(self.into()) }
    }

    /// Without its `?`.
    pub fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub fn item(&self) -> Option<&Self> {
        if let Self::List(item) = self { Some(item) } else { None }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int | Self::Number)
    }

    pub fn owns_memory(&self) -> bool {
        matches!(self.present(), Self::Text | Self::Record(_) | Self::List(_))
    }

    /// Whether a value of this type can stand where `wanted` is expected.
    pub fn fits(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Unknown | Self::Nothing, _)
            | (_, Self::Unknown)
            | (Self::Int, Self::Number)
            | (&Self::ABILITY, &Self::TAG) => true,
            (Self::List(item), Self::List(wanted)) => item.fits(wanted),
            (given, Self::Optional(wanted)) => given.present().fits(wanted),
            _ => self == wanted,
        }
    }

    /// The type that both fit.
    pub fn common(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => Some(Self::Unknown),
            (Self::Optional(_), _) | (_, Self::Optional(_)) => {
                self.present().common(other.present()).map(Self::optional)
            }
            _ if self.fits(other) => Some(other.clone()),
            _ => other.fits(self).then(|| self.clone()),
        }
    }

    /// As the rules write it.
    pub fn name(&self, types: &Types) -> String {
        match self {
            Self::Unknown | Self::Nothing => "nothing".into(),
            Self::Bool => "bool".into(),
            Self::Int => "int".into(),
            Self::Number => "number".into(),
            Self::Text => "text".into(),
            Self::Actor => "actor".into(),
            Self::Enum(id) => types[*id].named.name.clone(),
            Self::Record(id) => types[*id].named.name.clone(),
            Self::Optional(inner) if **inner == Self::Nothing => "none".into(),
            Self::Optional(inner) => inner.name(types) + "?",
            Self::List(item) => item.name(types) + "...",
        }
    }
}
