//! How a line is written.

use super::{HostCall, Keyword, Line, Statement, Step};

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub word: &'static str,
    /// How it is written, for messages.
    pub usage: &'static str,
    pub doc: &'static str,
    /// Its first argument has a `(type)`.
    pub is_typed: bool,
    pub arguments: &'static [Takes],
    pub more: More,
    pub properties: &'static [Property],
    pub other_properties: OtherProperties,
    pub block: Block,
    pub extension: Extension,
}

/// What goes in an argument or a property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    /// A name that the line itself declares, or one that only saves know.
    NewName,
    /// The name of a declaration of one of these kinds.
    NameOf(&'static [Keyword]),
    Expression,
    Condition,
    /// Text as it stands, with no expression in it.
    Text,
    Flag,
    Type,
    Library,
    Warning,
}

#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub name: &'static str,
    pub takes: Takes,
    pub doc: &'static str,
}

/// What may follow the arguments that a line must have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum More {
    Nothing,
    /// Any number of `(type)name`.
    Parameters,
    Many(Takes),
}

/// The properties whose names the pack declares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OtherProperties {
    None,
    /// The parameters or fields of what its last argument names.
    Arguments,
    Stats,
}

/// What goes between a line's braces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Block {
    None,
    /// Statements, and also these lines.
    Statements(&'static [Line]),
    Lines(&'static [Line]),
    /// Modifiers, and also these lines.
    Modifiers(&'static [Line]),
    /// A header, and then rows.
    Rows,
    Steps,
    HostCalls,
}

/// How an `extend` of a declaration is written.
#[derive(Clone, Copy, Debug)]
pub enum Extension {
    /// With its name and its block, if it has one.
    ByItsBlock,
    AsDeclared,
    Never,
    As(&'static Form),
}

pub const fn property(name: &'static str, takes: Takes, doc: &'static str) -> Property {
    Property { name, takes, doc }
}

impl Form {
    pub const fn new(word: &'static str, usage: &'static str, doc: &'static str) -> Self {
        Self {
            word,
            usage,
            doc,
            is_typed: false,
            arguments: &[],
            more: More::Nothing,
            properties: &[],
            other_properties: OtherProperties::None,
            block: Block::None,
            extension: Extension::ByItsBlock,
        }
    }

    /// Its one argument is the name that it declares.
    pub const fn named(self) -> Self {
        self.arguments(&[Takes::NewName])
    }

    pub const fn typed(self) -> Self {
        Self { is_typed: true, ..self }
    }

    pub const fn arguments(self, arguments: &'static [Takes]) -> Self {
        Self { arguments, ..self }
    }

    pub const fn parameters(self) -> Self {
        Self { more: More::Parameters, ..self }
    }

    pub const fn many(self, takes: Takes) -> Self {
        Self { more: More::Many(takes), ..self }
    }

    pub const fn properties(self, properties: &'static [Property]) -> Self {
        Self { properties, ..self }
    }

    pub const fn others(self, other_properties: OtherProperties) -> Self {
        Self { other_properties, ..self }
    }

    pub const fn block(self, block: Block) -> Self {
        Self { block, ..self }
    }

    pub const fn statements(self) -> Self {
        self.block(Block::Statements(&[]))
    }

    pub const fn extended(self, extension: Extension) -> Self {
        Self { extension, ..self }
    }

    pub fn property(&self, name: &str) -> Option<&'static Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    pub fn may_be_typed(&self, position: usize) -> bool {
        if position == 0 { self.is_typed } else { self.more == More::Parameters }
    }

    /// `None` if there is nothing to add to.
    pub fn extension_form(&self) -> Option<Self> {
        match self.extension {
            Extension::ByItsBlock if self.block == Block::None => None,
            Extension::ByItsBlock => {
                Some(Self::new(self.word, "extend KIND NAME { ... }", self.doc).named().typed().block(self.block))
            }
            Extension::Never => None,
            Extension::AsDeclared => Some(*self),
            Extension::As(form) => Some(*form),
        }
    }
}

impl Block {
    /// The lines that can stand in it. Rows and modifiers start with the pack's own names instead.
    pub fn forms(self) -> Vec<&'static Form> {
        let lines = |lines: &'static [Line]| lines.iter().map(|line| line.form());
        let statements = || Statement::ALL.iter().map(|statement| statement.form());
        match self {
            Self::None | Self::Rows => Vec::new(),
            Self::Statements(also) => statements().chain(lines(also)).collect(),
            Self::Lines(only) | Self::Modifiers(only) => lines(only).collect(),
            Self::Steps => {
                let others = statements().filter(|statement| Step::called(statement.word).is_none());
                Step::ALL.iter().map(|step| step.form()).chain(others).collect()
            }
            Self::HostCalls => {
                let choosing = Statement::CHOOSING.iter().map(|statement| statement.form());
                HostCall::ALL.iter().map(|call| call.form()).chain(choosing).collect()
            }
        }
    }
}
