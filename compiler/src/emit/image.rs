//! The module's constant data.

use std::collections::HashMap;

use bytemuck::Pod;
use tagalong_abi::descriptor::{self, Name, Slice, TypeRef, VARIABLE_WIDTH, kind};
use tagalong_abi::layout::{NONE, Word, pair};
use tagalong_abi::{decimal, message};

use super::layout::Layout;
use crate::ir::{Constant, Named, Program, Type};

pub struct Image<'a> {
    program: &'a Program,
    layout: Layout,
    pub bytes: Vec<u8>,
    /// Equal data is stored once.
    stored: HashMap<(Vec<u8>, usize), u32>,
    types: HashMap<Type, (TypeRef, descriptor::Type)>,
    decimal_tables: Option<(u32, u32)>,
}

/// The bytes of descriptors, which are all 32-bit fields.
pub fn little_endian<T: Pod>(items: &[T]) -> Vec<u8> {
    bytemuck::cast_slice::<T, u32>(items).iter().flat_map(|field| field.to_le_bytes()).collect()
}

impl<'a> Image<'a> {
    pub fn new(program: &'a Program, layout: &Layout) -> Self {
        Self {
            program,
            layout: layout.clone(),
            bytes: Vec::new(),
            stored: HashMap::new(),
            types: HashMap::new(),
            decimal_tables: None,
        }
    }

    pub fn address(&self) -> u32 {
        self.layout.end
    }

    fn store(&mut self, bytes: Vec<u8>, alignment: usize, length: usize) -> Slice {
        if length == 0 {
            return Slice::default();
        }
        let address = *self.stored.entry((bytes, alignment)).or_insert_with_key(|(bytes, _)| {
            self.bytes.resize(self.bytes.len().next_multiple_of(alignment), 0);
            self.bytes.extend(bytes);
            self.layout.end.wrapping_add((self.bytes.len() - bytes.len()) as u32)
        });
        Slice { address, length: length as u32 }
    }

    pub fn text(&mut self, text: &str) -> Slice {
        self.bytes(text.as_bytes())
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Slice {
        self.store(bytes.into(), 1, bytes.len())
    }

    /// A message that has no arguments.
    pub fn with_recipe(&mut self, source: &[u8], key: u64) -> Slice {
        self.bytes(&[source, &message::heading(1, key), &message::trailer(source)].concat())
    }

    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Slice {
        let texts: Vec<Slice> = texts.into_iter().map(|text| self.text(text.as_ref())).collect();
        self.array(&texts)
    }

    pub fn array<T: Pod>(&mut self, items: &[T]) -> Slice {
        self.store(little_endian(items), 4, items.len())
    }

    pub fn words(&mut self, words: &[Word]) -> Slice {
        self.narrow(words, size_of::<Word>())
    }

    /// Keeps so many of each word's low bytes.
    pub fn narrow(&mut self, words: &[Word], bytes: usize) -> Slice {
        self.store(
            words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(bytes)).collect(),
            bytes,
            words.len(),
        )
    }

    /// The addresses of two tables: for each exponent, a byte that is an offset into the second, which holds its scale.
    /// Where no decimal is short the scale is NaN, which is near nothing.
    pub fn decimal_tables(&mut self) -> (u32, u32) {
        if let Some(tables) = self.decimal_tables {
            return tables;
        }
        let offset = |exponent| (decimal::places(exponent).unwrap_or(decimal::SCALES.len()) * size_of::<f64>()) as u8;
        let offsets: Vec<u8> = (0..=decimal::EXPONENT_MASK).map(offset).collect();
        let scales: Vec<Word> =
            decimal::SCALES.iter().chain([&f64::NAN]).map(|scale| scale.to_bits() as Word).collect();
        let tables = (self.store(offsets, 1, 1).address, self.words(&scales).address);
        *self.decimal_tables.insert(tables)
    }

    pub fn name(&mut self, named: &Named) -> Name {
        Name { text: self.text(&named.name), was: self.texts(&named.was) }
    }

    pub fn word(&mut self, constant: &Constant) -> Word {
        match constant {
            Constant::None => NONE,
            Constant::Int(int) => *int,
            Constant::Number(number) => (number + 0.0).to_bits() as Word,
            Constant::Text(text) => self.text(text).word(),
            Constant::Message(text, message) => {
                let entry =
                    self.program.catalogue.as_ref().and_then(|all| Some(&all.entries[all.positions[*message]?]));
                match entry {
                    Some(entry) => self.with_recipe(text.as_bytes(), entry.key).word(),
                    None => self.text(text).word(),
                }
            }
            Constant::Actor(id) => pair(*id as u32, self.layout.rows + *id as u32 * self.layout.row_size),
            Constant::Items(items) => {
                let words: Vec<Word> = items.iter().map(|item| self.word(item)).collect();
                self.words(&words).word()
            }
        }
    }

    pub fn type_ref(&mut self, ty: &Type) -> TypeRef {
        self.described(ty).0
    }

    fn described(&mut self, ty: &Type) -> (TypeRef, descriptor::Type) {
        if let Some(&known) = self.types.get(ty) {
            return known;
        }
        let program = self.program;
        let name = Name { text: self.text(&ty.name(&program.types)), was: Slice::default() };
        let plain = descriptor::Type { name, width: 1, owns_memory: ty.owns_memory().into(), ..Default::default() };
        let description = match ty {
            Type::Bool => descriptor::Type { kind: kind::BOOL, ..plain },
            Type::Int | Type::Nothing | Type::Unknown => descriptor::Type { kind: kind::INT, ..plain },
            Type::Number => descriptor::Type { kind: kind::NUMBER, ..plain },
            Type::Text => descriptor::Type { kind: kind::TEXT, width: VARIABLE_WIDTH, ..plain },
            Type::Actor => descriptor::Type { kind: kind::ACTOR, holds_actors: 1, ..plain },
            Type::Enum(id) => {
                let members: Vec<_> = program[*id]
                    .members
                    .iter()
                    .map(|member| descriptor::Field { name: self.name(member), ty: 0 })
                    .collect();
                descriptor::Type { kind: kind::ENUM, fields: self.array(&members), ..plain }
            }
            Type::Optional(inner) | Type::List(inner) => {
                let (inner, descriptor::Type { holds_actors, .. }) = self.described(inner);
                let kind = if ty.is_optional() { kind::OPTIONAL } else { kind::LIST };
                descriptor::Type {
                    kind,
                    inner,
                    holds_actors,
                    width: if ty.owns_memory() { VARIABLE_WIDTH } else { 1 },
                    ..plain
                }
            }
            Type::Record(id) => {
                let mut record = descriptor::Type { kind: kind::RECORD, width: 0, ..plain };
                let mut fields = Vec::new();
                for field in &program[*id].fields {
                    let (ty, inner) = self.described(&field.ty);
                    record.holds_actors |= inner.holds_actors;
                    record.width = record.width.saturating_add(inner.width);
                    fields.push(descriptor::Field { name: self.name(&field.named), ty });
                }
                descriptor::Type { fields: self.array(&fields), ..record }
            }
        };
        let known = (self.array(&[description]).address, description);
        self.types.insert(ty.clone(), known);
        known
    }
}
