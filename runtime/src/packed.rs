//! The packed interface: calls and results as flat numbers, with ids from the manifest. `docs/hosts.md` has the format.

use tagalong_abi::packed::{self, BYTES_PER_NUMBER};

use crate::{Error, Result};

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

impl From<&Batch> for Vec<f64> {
    fn from(batch: &Batch) -> Self {
        batch.0.clone()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply(pub Vec<f64>);

impl Reply {
    /// For each call, its outcomes one after another, or its value, or its error.
    pub fn results(&self) -> impl Iterator<Item = Result<Numbers<'_>>> {
        let mut rest = Numbers(&self.0);
        std::iter::from_fn(move || {
            let header = rest.number().ok()?;
            let result = if header == packed::FAILED { rest.error() } else { rest.take(header as usize).map(Numbers) };
            if result.as_ref().is_err_and(Error::is_fatal) {
                rest.0 = &[];
            }
            Some(result)
        })
    }
}

/// Numbers still to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers<'a>(pub &'a [f64]);

#[cold]
fn malformed() -> Error {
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

    pub fn text(&mut self) -> Result<String> {
        let length = self.number()? as usize;
        let numbers = self.take(length.div_ceil(BYTES_PER_NUMBER))?;
        String::from_utf8(packed::unpack_bytes(numbers, length).collect()).map_err(|_| malformed())
    }

    #[cold]
    fn error<T>(&mut self) -> Result<T> {
        Err(Error { code: self.text()?, message: self.text()? })
    }
}
