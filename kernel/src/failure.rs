//! How a transaction fails without unwinding: the first failure is kept, and the step budget is emptied.

use alloc::string::String;
use core::cell::{Cell, RefCell};

use tagalong_abi::layout::{register, site};
use tagalong_abi::limits;

use crate::memory::{Global, poke, read};
use crate::{digits, pack};

/// The WIT's `error`.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: String,
    pub message: String,
}

struct Failure {
    /// Whether there is an `error`, for the paths that ask at every step.
    has_happened: Cell<bool>,
    error: RefCell<Option<Error>>,
    /// What was left of the budget when the failure emptied it.
    steps_left: Cell<i32>,
}

static FAILURE: Global<Failure> =
    Global(Failure { has_happened: Cell::new(false), error: RefCell::new(None), steps_left: Cell::new(0) });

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
    let place: u32 = read(register::SITE);
    if let Some(file) = pack::texts(pack::pack().files).nth((place >> site::LINE_BITS) as usize).filter(|_| place != 0)
    {
        let line = digits::number(f64::from(place & site::MAX_LINE));
        error = Error::new(code, &[file, ":", &line, ": ", &error.message]);
    }
    record(Some(error));
}

#[cold]
#[inline(never)]
pub fn exceed(limit: u32, what: &str) {
    fail("limit", &["more than ", &digits::number(f64::from(limit)), " ", what]);
}

pub fn record(error: Option<Error>) {
    if !failed() {
        FAILURE.has_happened.set(error.is_some());
        FAILURE.error.replace(error);
        FAILURE.steps_left.set(steps_left().max(0));
    }
    poke(register::STEPS, -1);
}

#[inline(always)]
pub fn failed() -> bool {
    FAILURE.has_happened.get()
}

pub fn take() -> Result<(), Error> {
    if FAILURE.has_happened.take() { FAILURE.error.take().map_or(Ok(()), Err) } else { Ok(()) }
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
    let left = if failed() { FAILURE.steps_left.get() } else { steps_left() };
    (limits::STEPS - left) as u64
}

/// Goes on as if the failure had not happened, with the steps that were left before it.
pub fn forgive() {
    if take().is_err() {
        poke(register::STEPS, FAILURE.steps_left.get());
    }
}

pub fn is_past_a_limit() -> bool {
    FAILURE.error.borrow().as_ref().is_some_and(|error| error.code == "limit")
}

#[inline(always)]
pub fn steps_left() -> i32 {
    read(register::STEPS)
}
