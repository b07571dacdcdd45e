//! `display`: which names each block or sheet gives a text to.

use super::layout::{Columns, Layout, Rows};
use super::{Declaration, Resolver};
use crate::diagnostic::Code;
use crate::model::{EnumId, Type};
use crate::schema::Keyword;
use crate::syntax::tree::Node;

/// A kind of thing whose names can have display texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Displayed {
    Actors,
    Members(EnumId),
    Effects,
}

pub struct Display {
    pub of: Displayed,
    /// Each is a name and its text.
    pub rows: Vec<Node>,
}

impl Resolver<'_, '_, '_> {
    pub(super) fn displays(&mut self) {
        for declaration in self.declarations.of(&[Keyword::Display]) {
            let display = self.display(declaration);
            self.resolved.displays.extend(display);
        }
    }

    fn display(&mut self, declaration: &Declaration) -> Option<Display> {
        let (kind, names) = (self.reader.word(declaration.node.args.first()?)?, &self.resolved.names);
        let found = names.types.get(&kind);
        let of = match found {
            Some((Type::Actor, _)) => Displayed::Actors,
            Some((Type::Enum(id), _)) => Displayed::Members(id),
            _ if kind.text == Keyword::Effect.word() => Displayed::Effects,
            Some(_) => {
                self.reader.report(Code::WrongType, kind.span, "an enum, `actor` or `effect` goes here");
                return None;
            }
            None => {
                let mut kinds = names.types.names(|ty| matches!(ty, Type::Actor | Type::Enum(_)));
                kinds.push(Keyword::Effect.word().into());
                self.reader.unknown("enum", &kind, kinds);
                return None;
            }
        };
        self.reader.outline.refer(kind.span, found.map(|(_, declared)| declared).unwrap_or_default());
        let known = self
            .values_of(&kind, declaration.node)
            .unwrap_or_else(|| self.vocabulary(names.effects.names(|_| true), declaration.node));
        let columns = Columns::One(Keyword::Display.word().into());
        let layout = Layout { key: kind.text, rows: Rows::Known(known), columns, can_rename: false };
        let in_sheet = self.sheet_lines(declaration.node, &layout).nodes.into_iter().skip(1);
        Some(Display { of, rows: in_sheet.chain(declaration.node.children.iter().cloned()).collect() })
    }
}
