//! `record`, parameters, and types as they are written.

use super::Checker;
use super::parts::PART;
use crate::diagnostic::Code;
use crate::limits;
use crate::model::{Field, RecordId, Type};
use crate::outline::Kind;
use crate::resolve::{Declaration, Global};
use crate::schema::Keyword;
use crate::source::Span;
use crate::syntax::tree::{Entry, Name};

/// What other languages call our types.
const ELSEWHERE: [(&str, &str); 6] = [
    ("string", "text"),
    ("str", "text"),
    ("float", "number"),
    ("double", "number"),
    ("integer", "int"),
    ("boolean", "bool"),
];

#[derive(Clone, Copy)]
enum Measure {
    Finite { depth: usize, size: usize },
    Endless,
}

impl Checker<'_> {
    pub(super) fn record_fields(&mut self) {
        for (index, declaration) in self.declared(&[Keyword::Record]).enumerate() {
            let entries = || declaration.parts().flat_map(|part| part.args.iter().skip(1));
            let mut fields = self.fields(declaration, Kind::Field, Vec::new(), entries());
            if entries().next().is_none() {
                self.report(Code::Missing, declaration.node.span, "a record needs a field")
                    .help("as in `record spot (number)x (number)y`");
            }
            for child in declaration.children() {
                self.reader.line(child, Keyword::Record.form(), "this block, which only says what things were called");
            }
            self.rename_fields(&mut fields, declaration);
            self.pack.types.records[index].fields = fields;
        }
        if let Some(Global::Unlocks(status)) = self.names.globals.called("unlocks") {
            let fields =
                [("id", Type::UNLOCK), ("unlocked", Type::Bool), ("hint", Type::Text), ("progress", Type::Number)];
            self.pack.unlock_status = Type::Record(status);
            self.pack.types[status].fields = fields.map(|(name, ty)| Field::built_in(name, ty)).into();
        }
        let mut measures = vec![None; self.pack.types.records.len()];
        for index in 0..measures.len() {
            self.measure(&Type::Record(RecordId(index)), &mut measures, &mut Vec::new());
        }
    }

    /// Applies the `was NEW OLD` lines of a declaration.
    pub(super) fn rename_fields(&mut self, fields: &mut [Field], declaration: &Declaration) {
        for (new, old) in self.reader.renames(declaration.children()) {
            if let Some(position) = self.field_index(fields, &new) {
                self.reader.rename(&mut fields[position].named, old);
            }
        }
    }

    /// Cuts a record off from a field that makes it endless or too large.
    fn measure(&mut self, ty: &Type, measures: &mut [Option<Measure>], within: &mut Vec<RecordId>) -> Measure {
        let id = match ty {
            Type::Optional(inner) => return self.measure(inner, measures, within),
            Type::List(item) => {
                return match self.measure(item, measures, within) {
                    Measure::Finite { depth, size } => Measure::Finite { depth: depth + 1, size },
                    Measure::Endless => Measure::Endless,
                };
            }
            Type::Record(id) => *id,
            _ => return Measure::Finite { depth: 0, size: 1 },
        };
        if let Some(measure) = measures[id.0] {
            return measure;
        } else if within.contains(&id) {
            return Measure::Endless;
        } else if within.len() > limits::TYPE_DEPTH {
            return Measure::Finite { depth: limits::TYPE_DEPTH, size: 0 };
        }
        within.push(id);
        let (mut whole_depth, mut whole_size) = (1, 0);
        for (index, field) in self.pack.types[id].fields.clone().iter().enumerate() {
            match self.measure(&field.ty, measures, within) {
                Measure::Finite { depth, size }
                    if depth < limits::TYPE_DEPTH && size + whole_size <= limits::VALUE_SIZE =>
                {
                    (whole_depth, whole_size) = (whole_depth.max(depth + 1), whole_size + size);
                    continue;
                }
                Measure::Finite { .. } => {
                    self.report(Code::TooLarge, field.named.span, "this record is too large, or nested too deeply");
                }
                Measure::Endless => {
                    let message = format!("through this field, `{}` contains itself", self.pack.types[id].named.name);
                    self.report(Code::Circle, field.named.span, message)
                        .help("to link things in a chain, make them actors");
                }
            }
            self.pack.types[id].fields[index].ty = Type::Unknown;
        }
        within.pop();
        *measures[id.0].insert(Measure::Finite { depth: whole_depth, size: whole_size })
    }

    pub(super) fn parameters(&mut self, owner: &Declaration, entries: &[Entry], has_self: bool) -> Vec<Field> {
        let writes_self = entries.first().is_some_and(|first| {
            first.string() == Some("self") && first.ty.as_ref().is_some_and(|ty| ty.text == "actor")
        });
        let implied = (has_self && !writes_self).then(|| Field::built_in("self", Type::Actor));
        self.fields(owner, Kind::Parameter, implied.into_iter().collect(), entries)
    }

    /// Reads `(type)name`s, after those that are implied.
    fn fields<'e>(
        &mut self,
        owner: &Declaration,
        kind: Kind,
        mut fields: Vec<Field>,
        entries: impl IntoIterator<Item = &'e Entry>,
    ) -> Vec<Field> {
        for entry in entries {
            if fields.len() == limits::PARAMETERS {
                let message = format!("a declaration has at most {} parameters or fields", limits::PARAMETERS);
                self.report(Code::TooLarge, entry.span, message);
                break;
            }
            let Some(name) = self.reader.new_name(entry) else { continue };
            let guest = Some(name.span.file.pack).filter(|&pack| kind == Kind::Field && pack != owner.owner);
            let named = self.reader.qualified(guest.unwrap_or_default(), self.reader.named(&name));
            let earlier = fields.iter().find(|field| field.named.name == named.name).map(|field| field.named.span);
            self.reader.clash(&name.text, name.span, earlier);
            let field = Field { named, ty: self.annotation(entry) };
            let ty = self.type_name(&field.ty);
            let symbol = self.reader.outline.add_part(kind, &field.named, &ty);
            symbol.owner = owner.named.span;
            if let Some(written) = &entry.ty {
                symbol.head.start = written.span.start - "(".len();
            }
            if earlier.is_none() {
                fields.push(field);
            }
        }
        fields
    }

    /// The type in front of a name.
    pub(super) fn annotation(&mut self, entry: &Entry) -> Type {
        let Some(written) = &entry.ty else {
            let name = entry.string().unwrap_or("name");
            self.report(Code::Missing, entry.span, format!("`{name}` needs a type"))
                .help(format!("write it in front, as in `(int){name}`"));
            return Type::Unknown;
        };
        self.written_type(written)
    }

    pub(super) fn written_type(&mut self, written: &Name) -> Type {
        let (mut base, mut wrappers) = (written.text.as_str(), Vec::<fn(Type) -> Type>::new());
        while wrappers.len() < limits::TYPE_DEPTH {
            if let Some(item) = base.strip_suffix("...") {
                base = item;
                wrappers.push(Type::list);
            } else if let Some(present) = base.strip_suffix('?') {
                base = present;
                wrappers.push(Type::optional);
            } else {
                break;
            }
        }
        let end = written.span.end.saturating_sub(written.text.len() - base.len()).max(written.span.start);
        let name = Name::new(base, Span { end, ..written.span });
        let built_in = (base == PART).then(|| (self.part_record(), Span::default()));
        let Some((ty, declared)) = built_in.or(self.names.types.get(&name)) else {
            let ours = ELSEWHERE.iter().find(|(theirs, _)| base.eq_ignore_ascii_case(theirs));
            if let Some((diagnostic, (_, ours))) =
                self.reader.unknown("type", &name, self.names.types.names(|_| true)).zip(ours)
            {
                diagnostic.help(format!("write `{ours}`")).fix(*ours);
            }
            return Type::Unknown;
        };
        self.reader.outline.refer(name.span, declared);
        wrappers.into_iter().rev().fold(ty, |ty, wrap| wrap(ty))
    }
}
