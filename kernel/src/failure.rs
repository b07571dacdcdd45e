//! How a transaction fails without unwinding: the first failure is kept, and the step budget is emptied.

use alloc::string::String;
use core::cell::{Cell, RefCell};

use tagalong_abi::descriptor::Spender;
use tagalong_abi::layout::{register, site};
use tagalong_abi::limits;

use crate::memory::{Global, array, poke, read};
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

/// The step budget is handed out in slices. Where each runs out is a sample of where the steps go.
const SLICES: usize = 50;
const SLICE: i32 = limits::STEPS / SLICES as i32;
const _: () = assert!(SLICE * SLICES as i32 == limits::STEPS);
static SLICES_SPENT: Global<Cell<usize>> = Global(Cell::new(0));
static SAMPLES: Global<[Cell<u32>; SLICES]> = Global([const { Cell::new(0) }; SLICES]);
/// How many rules a failure for want of steps names.
const MOST_NAMED: usize = 3;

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
    if let Some(place) = place(read(register::SITE)) {
        error = Error::new(code, &[&place, ": ", &error.message]);
    }
    record(Some(error));
}

/// `file:line`.
fn place(at: u32) -> Option<String> {
    let file = pack::texts(pack::pack().files).nth((at >> site::LINE_BITS) as usize).filter(|_| at != 0)?;
    Some(Error::new("", &[file, ":", &digits::number(f64::from(at & site::MAX_LINE))]).message)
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
    poke(register::STEPS, SLICE);
    SLICES_SPENT.set(0);
    blame_nobody();
}

#[inline(always)]
pub fn blame_nobody() {
    poke(register::SITE, 0u32);
}

pub fn spend_steps(steps: usize) {
    poke(register::STEPS, steps_left().saturating_sub_unsigned(steps as u32));
    if steps_left() < 0 {
        more_steps(read(register::SITE));
    }
}

/// Takes the next slice, for the line at `at`. Gives whether the rules may go on.
#[cold]
#[inline(never)]
pub fn more_steps(at: u32) -> bool {
    while steps_left() < 0 && !failed() {
        SAMPLES[SLICES_SPENT.get()].set(at);
        if SLICES_SPENT.get() + 1 == SLICES {
            poke(register::SITE, at);
            let advice = "steps in one call: a loop is too long, or rules set each other off without end";
            exceed(limits::STEPS as u32, &name_spenders(advice.into()));
        } else {
            SLICES_SPENT.update(|spent| spent + 1);
            poke(register::STEPS, steps_left() + SLICE);
        }
    }
    if failed() {
        poke(register::STEPS, -1);
    }
    !failed()
}

/// Adds the rules in which the most slices ran out.
fn name_spenders(mut message: String) -> String {
    let all: &[Spender] = array(pack::pack().spenders);
    let mut rules = [None::<&Spender>; SLICES];
    for (rule, sample) in rules.iter_mut().zip(SAMPLES.iter()) {
        *rule = all.iter().find(|spender| spender.site == sample.get());
    }
    for named in 0..MOST_NAMED {
        let share = |of: &Spender| rules.iter().flatten().filter(|rule| rule.rule_site == of.rule_site).count();
        let Some(most) = rules.iter().flatten().copied().max_by_key(|rule| share(rule)) else { break };
        let (percent, place) =
            (digits::number((share(most) * 100 / SLICES) as f64), place(most.rule_site).unwrap_or_default());
        let joint = if named == 0 { "; about " } else { ", " };
        message =
            Error::new("", &[&message, joint, &percent, "% went on ", pack::text(most.name), " at ", &place]).message;
        rules.iter_mut().for_each(|rule| _ = rule.take_if(|rule| rule.rule_site == most.rule_site));
    }
    message
}

/// Since the budget was filled. Work that ended in a failure counts too.
#[inline(always)]
pub fn steps_used() -> u64 {
    let left = if failed() { FAILURE.steps_left.get() } else { steps_left() };
    (SLICES_SPENT.get() as i32 * SLICE + SLICE - left) as u64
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
