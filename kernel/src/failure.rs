//! How a transaction fails without unwinding: the first failure is kept, and the step budget is emptied.

use alloc::string::String;

use tagalong_abi::layout::{register, site};
use tagalong_abi::limits;

use crate::memory::{Global, at, poke};
use crate::{pack, text};

pub use crate::doors::Error;

static FAILURE: Global<Option<Error>> = Global::new(None);
/// What was left of the budget when the failure emptied it.
static STEPS_AT_FAILURE: Global<i32> = Global::new(0);

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: &str, message: &[&str]) -> Self {
        let mut joined = String::new();
        message.iter().for_each(|part| joined.push_str(part));
        Self { code: code.into(), message: joined }
    }
}

/// Fails the transaction, blaming the source line that is running.
#[cold]
#[inline(never)]
pub fn fail(code: &str, message: &[&str]) {
    if failed() {
        return record(None);
    }
    let mut error = Error::new(code, message);
    let place: u32 = *at(register::SITE);
    if let Some(file) = pack::texts(pack::pack().files).nth((place >> site::LINE_BITS) as usize).filter(|_| place != 0)
    {
        let line = text::number(f64::from(place & site::MAX_LINE));
        error = Error::new(code, &[file, ":", &line, ": ", &error.message]);
    }
    record(Some(error));
}

#[cold]
#[inline(never)]
pub fn exceed(limit: u32, what: &str) {
    fail("limit", &["more than ", &text::number(f64::from(limit)), " ", what]);
}

pub fn record(error: Option<Error>) {
    if !failed() {
        *FAILURE.get() = error;
        *STEPS_AT_FAILURE.get() = steps_left().max(0);
    }
    poke(register::STEPS, -1);
}

#[inline(always)]
pub fn failed() -> bool {
    FAILURE.get().is_some()
}

pub fn take() -> Result<(), Error> {
    FAILURE.get().take().map_or(Ok(()), Err)
}

#[inline(always)]
pub fn refill_steps() {
    poke(register::STEPS, limits::STEPS);
    blame_nobody();
}

#[inline(always)]
pub fn blame_nobody() {
    poke(register::SITE, 0u32);
}

pub fn spend_steps(steps: usize) {
    match steps_left().saturating_sub_unsigned(steps as u32) {
        ..0 => exceed(limits::STEPS as u32, "steps in one call"),
        left => poke(register::STEPS, left),
    }
}

/// Since the budget was filled. Work that ended in a failure counts too.
#[inline(always)]
pub fn steps_used() -> u64 {
    let left = if failed() { *STEPS_AT_FAILURE.get() } else { steps_left() };
    (limits::STEPS - left) as u64
}

/// Goes on as if the failure had not happened, with the steps that were left before it.
pub fn forgive() {
    if take().is_err() {
        poke(register::STEPS, *STEPS_AT_FAILURE.get());
    }
}

pub fn is_past_a_limit() -> bool {
    FAILURE.get().as_ref().is_some_and(|error| error.code == "limit")
}

#[inline(always)]
pub fn steps_left() -> i32 {
    *at(register::STEPS)
}
