//! The packed interface: calls and results as flat numbers, with ids from the manifest. `docs/hosts.md` has the format.

use tagalong_abi::packed::{self, BYTES_PER_NUMBER};

use crate::{Error, Result, Type};

/// Calls to make with [`crate::World::run`].
#[derive(Clone, Debug, Default)]
pub struct Batch(Vec<f64>);

impl Batch {
    #[inline]
    pub fn send(&mut self, event: usize, arguments: &[f64]) -> &mut Self {
        self.0.push(event as f64);
        self.numbers(arguments)
    }

    pub fn preview(&mut self, event: usize, arguments: &[f64]) -> &mut Self {
        self.numbers(&[packed::PREVIEW.into()]).send(event, arguments)
    }

    pub fn advance(&mut self, ticks: u64) -> &mut Self {
        self.numbers(&[packed::ADVANCE.into(), ticks as f64])
    }

    pub fn query(&mut self, query: usize, arguments: &[f64]) -> &mut Self {
        self.numbers(&[packed::QUERY.into()]).send(query, arguments)
    }

    /// Asks for the id of an actor, declared or spawned.
    pub fn actor_id(&mut self, name: &str) -> &mut Self {
        self.numbers(&[packed::ACTOR_ID.into()]).text(name)
    }

    /// Asks for the name of an actor, or of one whom the last reply mentions.
    pub fn actor_name(&mut self, id: f64) -> &mut Self {
        self.numbers(&[packed::ACTOR_NAME.into(), id])
    }

    /// Adds arguments to the last call, or starts any other.
    #[inline]
    pub fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        self.0.extend_from_slice(numbers);
        self
    }

    /// Adds a text argument to the last call.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend(packed::pack_text(text));
        self
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl std::ops::Deref for Batch {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply(pub Vec<f64>);

impl Reply {
    /// For each call, its outcomes one after another, or its value, or its error.
    #[inline]
    pub fn results(&self) -> impl Iterator<Item = Result<Numbers<'_>>> {
        let mut rest = Numbers(&self.0);
        std::iter::from_fn(move || {
            let header = *rest.0.split_off_first()?;
            let result = if header >= 0.0 { rest.0.split_off(..header as u32 as usize) } else { None };
            Some(result.map(Numbers).ok_or_else(|| rest.error(header)))
        })
    }
}

/// Numbers still to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers<'a>(pub &'a [f64]);

#[cold]
pub(crate) fn malformed() -> Error {
    Error::bad_component("the component returned a malformed result")
}

impl<'a> Numbers<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [f64]> {
        self.0.split_off(..count).ok_or_else(malformed)
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64> {
        self.0.split_off_first().copied().ok_or_else(malformed)
    }

    /// Takes the NaN that stands for `none`, if it comes next.
    #[inline]
    pub fn take_none(&mut self) -> bool {
        self.0.first().is_some_and(|number| number.is_nan()) && self.number().is_ok()
    }

    /// Takes one value, unread.
    pub fn value(&mut self, ty: &Type) -> Result<&'a [f64]> {
        let all = self.0;
        match ty {
            Type::Text => {
                _ = self.number().and_then(|length| self.take((length as usize).div_ceil(BYTES_PER_NUMBER)))?
            }
            Type::Optional(_) if self.take_none() => {}
            Type::Optional(inner) => {
                self.take(matches!(**inner, Type::Record(_)).into())?;
                self.value(inner)?;
            }
            Type::List(item) => (0..self.count()?).try_for_each(|_| self.value(item).map(drop))?,
            Type::Record(fields) => fields.iter().try_for_each(|(_, ty)| self.value(ty).map(drop))?,
            _ => _ = self.number()?,
        }
        Ok(&all[..all.len() - self.0.len()])
    }

    /// The length of a list.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.number()? as usize;
        if count <= self.0.len() { Ok(count) } else { Err(malformed()) }
    }

    pub fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        self.text_into(&mut text)?;
        Ok(text)
    }

    /// Replaces `text`, and uses its buffer again.
    pub fn text_into(&mut self, text: &mut String) -> Result<()> {
        let length = self.number()? as usize;
        let numbers = self.take(length.div_ceil(BYTES_PER_NUMBER))?;
        let mut bytes = std::mem::take(text).into_bytes();
        bytes.clear();
        bytes.reserve(length);
        bytes.extend(packed::unpack_bytes(numbers, length));
        *text = String::from_utf8(bytes).map_err(|_| malformed())?;
        Ok(())
    }

    #[cold]
    fn error(&mut self, header: f64) -> Error {
        let texts = (header == packed::FAILED).then(|| self.text().ok().zip(self.text().ok())).flatten();
        let error = texts.map_or_else(malformed, |(code, message)| Error { code, message });
        if error.is_fatal() {
            self.0 = &[];
        }
        error
    }
}
