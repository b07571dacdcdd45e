use std::sync::Arc;

use super::{EnumId, Program, RecordId};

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
    pub fn name(&self, program: &Program) -> String {
        match self {
            Self::Unknown | Self::Nothing => "nothing".into(),
            Self::Bool => "bool".into(),
            Self::Int => "int".into(),
            Self::Number => "number".into(),
            Self::Text => "text".into(),
            Self::Actor => "actor".into(),
            Self::Enum(id) => program[*id].named.name.clone(),
            Self::Record(id) => program[*id].named.name.clone(),
            Self::Optional(inner) if **inner == Self::Nothing => "none".into(),
            Self::Optional(inner) => inner.name(program) + "?",
            Self::List(item) => item.name(program) + "...",
        }
    }
}
