//! Enums, records, and types as they are written.

use super::Checker;
use super::gather::{Declaration, Declarations};
use super::shape::Shape;
use crate::diagnostic::Code;
use crate::ir::{Enum, EnumId, Field, Named, Record, RecordId, Type};
use crate::limits;
use crate::source::Span;
use crate::syntax::tree::{Entry, Name, Node};

impl<'a> Checker<'a> {
    pub(super) fn declare_types(&mut self, declarations: &Declarations<'a>) {
        for (name, ty) in [
            ("bool", Type::Bool),
            ("int", Type::Int),
            ("number", Type::Number),
            ("text", Type::Text),
            ("actor", Type::Actor),
        ] {
            self.types.declare(name, Span::default(), ty);
        }
        for name in ["tag", "ability", "unlock", "refused-event", "refused-reason"] {
            self.add_enum(Named::built_in(name, ""));
        }
        for tag in declarations.of(&["tag"]) {
            self.declaration_shape(tag, Shape::new("tag NAME"));
        }
        for (keyword, id) in
            [("tag", EnumId::TAG), ("ability", EnumId::TAG), ("ability", EnumId::ABILITY), ("unlock", EnumId::UNLOCK)]
        {
            for declaration in declarations.of(&[keyword]) {
                let named = self.named(declaration);
                self.add_member(id, named);
            }
        }
        for declaration in declarations.of(&["enum"]) {
            self.declare_enum(declaration);
        }
        for declaration in declarations.of(&["record"]) {
            let named = self.named(declaration);
            let record = self.program.add(Record { named, fields: Vec::new(), is_type: true });
            self.declare_type(&declaration.name.text, declaration.name.span, Type::Record(record));
        }
    }

    pub(super) fn declare_type(&mut self, name: &str, span: Span, ty: Type) {
        let earlier = self.types.declare(name, span, ty);
        self.clash(name, span, earlier);
    }

    pub(super) fn add_enum(&mut self, named: Named) -> EnumId {
        let id = self.program.add(Enum { named: named.clone(), members: Vec::new() });
        self.declare_type(&named.name, named.span, Type::Enum(id));
        id
    }

    /// Gives its position, adding it only if it is new.
    pub(super) fn add_member(&mut self, id: EnumId, member: Named) -> usize {
        self.member_index(id, &member.name).unwrap_or_else(|| {
            let index = self.program[id].members.len();
            self.members.entry(member.name.clone()).or_default().push((id, index));
            self.program[id].members.push(member);
            index
        })
    }

    /// Adds a member that is declared by being used, as a guard's reason is.
    pub(super) fn add_implied_member(&mut self, id: EnumId, name: &Name, line: &Node) -> usize {
        let index = self.add_member(id, Named { name: name.text.clone(), span: name.span, ..Named::default() });
        let was = self.was_property(line);
        self.program[id].members[index].add_former_names(was);
        match self.program[id].members[index].span {
            first if first == name.span => self.outline.add_part("member", &name.text, first, first),
            first => self.outline.refer(name.span, first),
        }
        index
    }

    fn declare_enum(&mut self, declaration: &Declaration) {
        let shape = Shape::new("enum NAME member member ...").args(1).more_args().block();
        self.extendable_shape(declaration, shape, Some(shape));
        let named = self.named(declaration);
        let id = self.add_enum(named);
        for part in declaration.parts() {
            for entry in part.args.iter().skip(1) {
                let Some(name) = self.new_name(entry) else { continue };
                let earlier = self.member_index(id, &name.text).map(|index| self.program[id].members[index].span);
                self.clash(&name.text, name.span, earlier);
                self.outline.add_part("member", &name.text, name.span, part.span);
                self.add_member(id, Named { name: name.text, span: name.span, ..Named::default() });
            }
        }
        if declaration.parts().all(|part| part.args.len() < 2) && !self.is_library(declaration.name.span) {
            let message = format!("`{}` has no members", declaration.name.text);
            self.diagnostics
                .add(Code::Missing, declaration.node.span, message)
                .help("list them after the name, on the same line");
            self.doubt(declaration.node);
        } else {
            for (new, old) in self.former_names(declaration) {
                if let Some(index) = self.member(id, &new) {
                    self.program[id].members[index].add_former_names(old);
                }
            }
        }
    }

    /// The `was NEW OLD` lines in a block that holds nothing else.
    fn former_names(&mut self, declaration: &Declaration) -> Vec<(Name, Vec<String>)> {
        for stray in declaration.children().filter(|child| !child.is("was")) {
            self.stray_child(stray, "this block, which only says what things were called", &["was"]);
        }
        self.renames(declaration.children())
    }

    pub(super) fn renames<'n>(&mut self, lines: impl Iterator<Item = &'n Node>) -> Vec<(Name, Vec<String>)> {
        let mut renames = Vec::new();
        for line in lines.filter(|line| line.is("was")) {
            if self.shape(line, Shape::new("was NEW-NAME OLD-NAME").args(2)) {
                let old = self.names_in(&line.args[1]).into_iter().map(|old| old.text).collect();
                renames.extend(self.word(&line.args[0]).map(|new| (new, old)));
            }
        }
        renames
    }

    pub(super) fn rename_fields(&mut self, fields: &mut [Field], renames: Vec<(Name, Vec<String>)>) {
        for (new, old) in renames {
            if let Some(position) = self.field_index(fields, &new, "field") {
                fields[position].named.add_former_names(old);
            }
        }
    }

    pub(super) fn define_records(&mut self, declarations: &Declarations<'a>) {
        for (index, declaration) in declarations.of(&["record"]).enumerate() {
            let shape = Shape::new("record NAME (type)field ...").args(1).params().block();
            self.extendable_shape(declaration, shape, Some(shape));
            let mut fields =
                self.fields(Vec::new(), declaration.parts().flat_map(|part| part.args.iter().skip(1)), "field");
            if declaration.parts().all(|part| part.args.len() < 2) {
                self.diagnostics
                    .add(Code::Missing, declaration.node.span, "a record needs a field")
                    .help("as in `record spot (number)x (number)y`");
            }
            let renames = self.former_names(declaration);
            self.rename_fields(&mut fields, renames);
            self.program.records[index].fields = fields;
        }
        let mut measures = vec![None; self.program.records.len()];
        (0..measures.len())
            .for_each(|index| _ = self.measure(&Type::Record(RecordId(index)), &mut measures, &mut Vec::new()));
    }

    /// A type's depth and size. Cuts a record off from a field that makes it endless or too large.
    fn measure(
        &mut self,
        ty: &Type,
        measures: &mut [Option<(usize, usize)>],
        within: &mut Vec<RecordId>,
    ) -> (usize, usize) {
        let id = match ty {
            Type::Optional(inner) | Type::List(inner) => {
                let (depth, size) = self.measure(inner, measures, within);
                return (depth.saturating_add(ty.item().is_some().into()), size);
            }
            Type::Record(id) => *id,
            _ => return (0, 1),
        };
        if let Some(measure) = measures[id.0] {
            return measure;
        } else if within.contains(&id) {
            return (usize::MAX, 0);
        } else if within.len() > limits::TYPE_DEPTH {
            return (limits::TYPE_DEPTH, 0);
        }
        within.push(id);
        let mut whole = (1, 0);
        for (index, field) in self.program[id].fields.clone().iter().enumerate() {
            let (depth, size) = self.measure(&field.ty, measures, within);
            if depth == usize::MAX {
                let message = format!("through this field, `{}` contains itself", self.program[id].named.name);
                self.diagnostics
                    .add(Code::Circle, field.named.span, message)
                    .help("to link things in a chain, make them actors");
            } else if depth >= limits::TYPE_DEPTH || size + whole.1 > limits::VALUE_SIZE {
                self.diagnostics.add(
                    Code::TooLarge,
                    field.named.span,
                    "this record is too large, or nested too deeply",
                );
            } else {
                whole = (whole.0.max(depth + 1), whole.1 + size);
                continue;
            }
            self.program[id].fields[index].ty = Type::Unknown;
        }
        within.pop();
        measures[id.0] = Some(whole);
        whole
    }

    /// Reads `(type)name`s, after any that are implied.
    pub(super) fn fields<'e>(
        &mut self,
        mut fields: Vec<Field>,
        entries: impl IntoIterator<Item = &'e Entry>,
        kind: &str,
    ) -> Vec<Field> {
        for entry in entries {
            if fields.len() == limits::PARAMETERS {
                self.diagnostics.add(
                    Code::TooLarge,
                    entry.span,
                    format!("a declaration has at most {} parameters or fields", limits::PARAMETERS),
                );
                break;
            }
            let Some(name) = self.new_name(entry) else { continue };
            let earlier = fields.iter().find(|field| field.named.name == name.text).map(|field| field.named.span);
            self.clash(&name.text, name.span, earlier);
            let ty = self.annotation(entry);
            self.outline.add_part(
                kind,
                &name.text,
                name.span,
                entry.ty.as_ref().map_or(name.span, |ty| Span { start: ty.span.start - 1, ..name.span }),
            );
            fields.extend(
                earlier
                    .is_none()
                    .then(|| Field { named: Named { name: name.text, span: name.span, ..Named::default() }, ty }),
            );
        }
        fields
    }

    pub(super) fn field_index(&mut self, fields: &[Field], name: &Name, what: &str) -> Option<usize> {
        let index = fields.iter().position(|field| field.named.name == name.text);
        match index {
            Some(index) => self.outline.refer(name.span, fields[index].named.span),
            None => _ = self.unknown(what, name, fields.iter().map(|field| field.named.name.clone()).collect()),
        }
        index
    }

    /// The type in front of a name.
    pub(super) fn annotation(&mut self, entry: &Entry) -> Type {
        let Some(written) = &entry.ty else {
            let name = entry.string().unwrap_or("name");
            self.diagnostics
                .add(Code::Missing, entry.span, format!("`{name}` needs a type"))
                .help(format!("write it in front, as in `(int){name}`"));
            return Type::Unknown;
        };
        self.written_type(written)
    }

    pub(super) fn written_type(&mut self, written: &Name) -> Type {
        let (mut base, mut wrappers) = (written.text.as_str(), Vec::<fn(Type) -> Type>::new());
        while wrappers.len() < limits::TYPE_DEPTH {
            match (base.strip_suffix("..."), base.strip_suffix('?')) {
                (Some(inner), _) => (base, _) = (inner, wrappers.push(Type::list)),
                (_, Some(inner)) => (base, _) = (inner, wrappers.push(Type::optional)),
                _ => break,
            }
        }
        let name = Name {
            text: base.into(),
            span: Span { end: written.span.end.min(written.span.start + base.len()), ..written.span },
        };
        let Some((ty, declared)) = self.types.get(base) else {
            let elsewhere = [
                ("string", "text"),
                ("str", "text"),
                ("float", "number"),
                ("double", "number"),
                ("integer", "int"),
                ("boolean", "bool"),
            ];
            let ours = elsewhere.iter().find(|(theirs, _)| base.eq_ignore_ascii_case(theirs));
            if let Some((diagnostic, (_, ours))) = self.unknown("type", &name, self.types.names(|_| true)).zip(ours) {
                diagnostic.help(format!("write `{ours}`")).fix(*ours);
            }
            return Type::Unknown;
        };
        self.outline.refer(name.span, declared);
        wrappers.into_iter().rev().fold(ty, |ty, wrap| wrap(ty))
    }

    /// The record behind an event's, outcome's or query's parameters.
    pub(super) fn add_params(&mut self, named: Named, fields: Vec<Field>) -> RecordId {
        self.program.add(Record { named, fields, is_type: false })
    }

    pub(super) fn type_name(&self, ty: &Type) -> String {
        ty.name(&self.program)
    }
}

pub fn field(name: &str, ty: Type) -> Field {
    Field { named: Named::built_in(name, ""), ty }
}
