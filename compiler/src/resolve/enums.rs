//! The names of types, and the members of enums.

use super::layout::{Columns, Layout, Rows};
use super::{Declaration, Origin, Resolver};
use crate::diagnostic::Code;
use crate::model::{Enum, EnumId, Named, Record, Type};
use crate::packs::{PackId, bare};
use crate::schema::{Keyword, PLAIN_TYPES};
use crate::syntax::sheets::names::Vocabulary;
use crate::syntax::tree::{Name, Node};

/// In the order of their [`EnumId`]s.
const BUILT_IN_ENUMS: [&str; 5] = ["tag", "ability", "unlock", "refused-event", "refused-reason"];

impl Resolver<'_, '_, '_> {
    pub(super) fn types(&mut self) {
        let declarations = self.declarations;
        let plain = [Type::Bool, Type::Int, Type::Number, Type::Text, Type::Actor];
        for (name, ty) in PLAIN_TYPES.into_iter().zip(plain) {
            self.declare_type(&Named::built_in(name, ""), ty);
        }
        for name in BUILT_IN_ENUMS {
            self.add_enum(Named::built_in(name, ""));
        }
        for (keyword, id) in [
            (Keyword::Tag, EnumId::TAG),
            (Keyword::Ability, EnumId::TAG),
            (Keyword::Ability, EnumId::ABILITY),
            (Keyword::Unlock, EnumId::UNLOCK),
        ] {
            for declaration in declarations.of(&[keyword]) {
                self.add_member(id, declaration.named.clone());
            }
        }
        for declaration in declarations.of(&[Keyword::Enum]) {
            self.declared_enum(declaration);
        }
        for declaration in declarations.of(&[Keyword::Record]) {
            let record = Record { named: declaration.named.clone(), fields: Vec::new(), is_type: true };
            let id = self.resolved.types.add_record(record);
            self.declare_type(&declaration.named, Type::Record(id));
        }
    }

    fn declare_type(&mut self, named: &Named, ty: Type) {
        let earlier = self.resolved.names.types.declare(named, ty);
        self.reader.clash(&named.name, named.span, earlier);
    }

    pub(super) fn add_enum(&mut self, named: Named) -> EnumId {
        let id = EnumId(self.resolved.types.enums.len());
        self.declare_type(&named, Type::Enum(id));
        self.resolved.types.enums.push(Enum { named, members: Vec::new() });
        id
    }

    /// Gives its position, adding it only if it is new.
    pub(super) fn add_member(&mut self, id: EnumId, member: Named) -> usize {
        if let Some(index) = self.resolved.names.member_called(id, &member.name) {
            return index;
        }
        let members = &mut self.resolved.types[id].members;
        self.resolved.names.members.entry(member.name.clone()).or_default().push((id, members.len()));
        members.push(member);
        members.len() - 1
    }

    /// Adds a member that is declared by being used, as a guard's reason is. `line` may say what it was called.
    pub(super) fn add_implied_member(&mut self, id: EnumId, name: &Name, line: &Node, pack: PackId) -> usize {
        let known = self.resolved.names.member(id, name);
        let index = known.unwrap_or_else(|| self.add_member(id, self.reader.qualified(pack, self.reader.named(name))));
        let Enum { named: of, members } = &mut self.resolved.types[id];
        let former = self.reader.was(line);
        self.reader.rename(&mut members[index], former);
        if members[index].span == name.span {
            self.reader.outline_member(&members[index], of);
        } else {
            self.reader.outline.refer(name.span, members[index].span);
        }
        index
    }

    fn declared_enum(&mut self, declaration: &Declaration) {
        let id = self.add_enum(declaration.named.clone());
        let layout = Layout {
            key: bare(&declaration.named.name).into(),
            rows: Rows::New(Vocabulary::default()),
            columns: Columns::None,
            can_rename: true,
        };
        for part in declaration.parts() {
            for entry in part.args.iter().skip(1) {
                if let Some(name) = self.reader.new_name(entry) {
                    self.declare_member(id, &name, Vec::new(), declaration.guest(part));
                }
            }
            let sheet = self.sheet_lines(part, &layout);
            self.resolved.lacks_members |= sheet.is_damaged;
            for row in sheet.nodes.iter().skip(1) {
                if self.reader.is_fit_name(&row.name) {
                    let was = self.reader.was(row);
                    self.declare_member(id, &row.name, was, declaration.guest(part));
                }
            }
        }
        // A library may leave an enum for packs to fill.
        if declaration.parts().all(|part| part.args.len() < 2 && part.props.iter().all(|(key, _)| key.text != "from"))
            && declaration.origin != Origin::Library
        {
            self.reader
                .report(Code::Missing, declaration.node.span, format!("`{}` has no members", declaration.named.name))
                .help("list them after the name, on the same line");
            return self.reader.doubt(declaration.node);
        }
        for child in declaration.children() {
            self.reader.line(child, Keyword::Enum.form(), "this block, which only says what things were called");
        }
        let renames = self.reader.renames(declaration.children());
        self.rename_members(id, renames);
    }

    fn declare_member(&mut self, id: EnumId, name: &Name, was: Vec<String>, pack: PackId) {
        let mut member = self.reader.qualified(pack, self.reader.named(name));
        let earlier = self.resolved.names.member_called(id, &member.name);
        self.reader.clash(&name.text, name.span, earlier.map(|index| self.resolved.types[id].members[index].span));
        self.reader.rename(&mut member, was);
        self.reader.outline_member(&member, &self.resolved.types[id].named);
        self.add_member(id, member);
    }

    pub(super) fn rename_members(&mut self, id: EnumId, renames: Vec<(Name, Vec<String>)>) {
        for (new, old) in renames {
            let Enum { named, members } = &mut self.resolved.types[id];
            match self.resolved.names.member(id, &new) {
                Some(index) => {
                    self.reader.outline.refer(new.span, members[index].span);
                    self.reader.rename(&mut members[index], old);
                }
                None => {
                    self.reader.unknown(&named.name, &new, members.iter().map(|member| member.name.clone()).collect());
                }
            }
        }
    }
}
