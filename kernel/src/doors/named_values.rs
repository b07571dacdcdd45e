//! Between the named interface's values and the engine's.

use alloc::string::String;
use alloc::vec::Vec;

use tagalong_abi::descriptor::{Type, kind};
use tagalong_abi::layout::{NONE, WORD, Word, pair};
use tagalong_abi::{limits, packed};

use super::exports::tagalong::pack::named::{Field, Outcome, Value};
use crate::digits;
use crate::engine::output;
use crate::failure::Error;
use crate::memory::{peek, poke};
use crate::state::actors;
use crate::values::scratch;
use crate::values::text;
use crate::{failure, pack, values};

/// Marks a field that has not been given. It is a NaN, too large an int and an actor with no row: no value of any type.
const MISSING: Word = 0x7fff_ffff_0000_0000;

pub fn unknown(what: &str, name: &str) -> Error {
    Error::new(&(String::from("unknown-") + what), &["there is no ", what, " called `", name, "`"])
}

pub fn actor(name: &str) -> Result<Word, Error> {
    actors::by_name(name).ok_or_else(|| unknown("actor", name))
}

fn mismatch(ty: &Type, naming: &str, value: &Value) -> Error {
    let given = match value {
        Value::Nothing => "none".into(),
        Value::Boolean(flag) => if *flag { "true" } else { "false" }.into(),
        Value::Integer(int) => digits::number(*int as f64),
        Value::Number(number) => digits::number(*number),
        Value::Text(text) => String::from("the text `") + text + "`",
        Value::Items(_) => "a list".into(),
        Value::Fields(_) => "a record".into(),
    };
    Error::new("bad-argument", &["`", naming, "` has the type ", pack::name(&ty.name), ", but was given ", &given])
}

/// Anything but a list or record.
pub fn plain_value(ty: &Type, naming: &str, value: &Value) -> Result<Word, Error> {
    Ok(match (ty.kind, value) {
        (kind::BOOL, &Value::Boolean(flag)) => flag.into(),
        (kind::INT, &Value::Integer(int)) if (-limits::INT..=limits::INT).contains(&int) => int,
        (kind::INT, &Value::Number(number))
            if (number as Word) as f64 == number && number.abs() <= limits::INT as f64 =>
        {
            number as Word
        }
        (kind::NUMBER, &Value::Integer(int)) => values::from_number(int as f64),
        (kind::NUMBER, &Value::Number(number)) if number.is_finite() => values::from_number(number),
        (kind::TEXT, Value::Text(text)) => text::make(text),
        (kind::ACTOR, Value::Text(name)) => actor(name)?,
        (kind::ENUM, Value::Text(name)) => {
            let member = pack::fields(ty).iter().position(|member| pack::name(&member.name) == name);
            member.ok_or_else(|| {
                Error::new("unknown-member", &["`", pack::name(&ty.name), "` has no member `", name, "`"])
            })? as Word
        }
        _ => return Err(mismatch(ty, naming, value)),
    })
}

/// A host's fields, still to be read.
pub struct Fields<'a>(pub &'a [Field]);

impl<'a> Fields<'a> {
    pub fn peek(&self) -> Result<&'a Field, Error> {
        self.0
            .first()
            .ok_or_else(|| Error::new("missing-argument", &["a value is missing, or a list or record is cut short"]))
    }

    pub fn next(&mut self) -> Result<&'a Field, Error> {
        let field = self.peek()?;
        self.0 = &self.0[1..];
        Ok(field)
    }

    pub fn value(&mut self, ty: &Type, naming: &str) -> Result<Word, Error> {
        failure::take()?;
        if ty.kind == kind::OPTIONAL && !matches!(self.peek()?.value, Value::Nothing) {
            return self.value(pack::ty(ty.inner), naming);
        }
        match (ty.kind, &self.next()?.value) {
            (kind::OPTIONAL, _) => Ok(NONE),
            (kind::RECORD, &Value::Fields(count)) => self.record(ty, naming, Some(count)),
            (kind::LIST, &Value::Items(count)) => {
                (0..count).try_fold(0, |list, _| Ok(values::push(list, self.value(pack::ty(ty.inner), naming)?)))
            }
            (_, value) => plain_value(ty, naming, value),
        }
    }

    /// Reads `count` fields in any order, or with no count all that are left.
    pub fn record(&mut self, ty: &Type, naming: &str, count: Option<u32>) -> Result<Word, Error> {
        let declared = pack::fields(ty);
        let record = scratch::allocate(ty.fields.length * WORD);
        let cell = |index: usize| record + index as u32 * WORD;
        (0..declared.len()).for_each(|index| poke(cell(index), MISSING));

        let mut taken = 0;
        while count.map_or(!self.0.is_empty(), |count| taken < count) {
            let name = self.peek()?.name.as_str();
            let Some(index) = declared.iter().position(|field| pack::name(&field.name) == name) else {
                return Err(Error::new("unknown-argument", &["`", naming, "` takes no `", name, "`"]));
            };
            if peek(cell(index)) != MISSING {
                return Err(Error::new("bad-argument", &["`", naming, "` was given `", name, "` twice"]));
            }
            poke(cell(index), self.value(pack::item_type(ty, index), name)?);
            taken += 1;
        }
        for (index, field) in declared.iter().enumerate().filter(|&(index, _)| peek(cell(index)) == MISSING) {
            if pack::ty(field.ty).kind != kind::OPTIONAL {
                return Err(Error::new("missing-argument", &["`", naming, "` needs `", pack::name(&field.name), "`"]));
            }
            poke(cell(index), NONE);
        }
        Ok(pair(ty.fields.length, record))
    }
}

/// The engine's packed result, still to be read.
pub struct Reply(pub &'static [f64]);

impl Reply {
    fn take(&mut self, count: usize) -> &'static [f64] {
        self.0.split_off(..count).unwrap_or_default()
    }

    fn number(&mut self) -> f64 {
        self.take(1).first().copied().unwrap_or_default()
    }

    pub fn outcomes(mut self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        while !self.0.is_empty() {
            let signature = &pack::outcomes()[self.number() as usize];
            let mut args = Vec::new();
            self.fields(pack::ty(signature.params), &mut args);
            outcomes.push(Outcome { name: pack::name(&signature.name).into(), args });
        }
        outcomes
    }

    pub fn answer(mut self, ty: &Type, name: &str) -> Vec<Field> {
        let mut fields = Vec::new();
        self.value(ty, name, &mut fields);
        fields
    }

    fn fields(&mut self, record: &Type, into: &mut Vec<Field>) {
        pack::fields(record).iter().for_each(|field| self.value(pack::ty(field.ty), pack::name(&field.name), into));
    }

    fn value(&mut self, ty: &Type, name: &str, into: &mut Vec<Field>) {
        if ty.kind == kind::OPTIONAL && self.0.first().is_some_and(|number| !number.is_nan()) {
            self.take(usize::from(pack::ty(ty.inner).kind == kind::RECORD));
            return self.value(pack::ty(ty.inner), name, into);
        }
        let number = if ty.kind == kind::RECORD { 0.0 } else { self.number() };
        let value = match ty.kind {
            kind::BOOL => Value::Boolean(number != 0.0),
            kind::INT => Value::Integer(number as i64),
            kind::NUMBER => Value::Number(number),
            kind::ACTOR => Value::Text(output::actor_name(number as u32).unwrap_or_default()),
            kind::ENUM => Value::Text(pack::member_name(ty, number as Word).into()),
            kind::TEXT => {
                let numbers = self.take((number as usize).div_ceil(packed::BYTES_PER_NUMBER));
                Value::Text(
                    String::from_utf8(packed::unpack_bytes(numbers, number as usize).collect()).unwrap_or_default(),
                )
            }
            kind::LIST => Value::Items(number as u32),
            kind::RECORD => Value::Fields(ty.fields.length),
            _ => Value::Nothing,
        };
        into.push(Field { name: name.into(), value });
        match ty.kind {
            kind::LIST => (0..number as u32).for_each(|_| self.value(pack::ty(ty.inner), "", into)),
            kind::RECORD => self.fields(ty, into),
            _ => {}
        }
    }
}
