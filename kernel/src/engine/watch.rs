//! Checks the thresholds and unlocks whose inputs were written, with the result of checking them all.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use tagalong_abi::descriptor::{NO_TAG, Watcher};
use tagalong_abi::layout::{NONE, Word, high, low, register, world};

use super::alarms;
use crate::memory::{self, Global, peek, poke};
use crate::state::maps::{self, Index};
use crate::state::{actors, journal, tags};
use crate::values::scratch;
use crate::{failure, pack};

/// For whom a watcher must be checked.
#[derive(Default)]
struct Woken {
    everyone: bool,
    actors: Vec<Word>,
}

struct Watch {
    /// A bit for each watcher.
    awake: Vec<u64>,
    woken: Vec<Woken>,
    /// Actors still to check for the current watcher, as `(-rank, actor)` so that the earliest comes first.
    waiting: BinaryHeap<(Word, Word)>,
    last_to_act: usize,
}

/// How many bits of `awake` are set.
static AWAKE_COUNT: Global<Cell<u32>> = Global(Cell::new(0));

/// It is never borrowed across a check, which may wake others.
static WATCH: Global<RefCell<Watch>> =
    Global(RefCell::new(Watch { awake: Vec::new(), woken: Vec::new(), waiting: BinaryHeap::new(), last_to_act: 0 }));

/// `[watcher, actor's id]` for each check that is due between calls. This is just what [`find_due`] would find, so a save
/// need not hold it, and a loaded game spends the same steps as one that went on.
static DEFERRED: Index = Index::new();
/// Stands for an actor's id where a watcher is woken for all.
const FOR_ALL: Word = -1;

#[inline(always)]
pub fn is_awake() -> bool {
    AWAKE_COUNT.get() != 0
}

/// Wakes a watcher for one actor, or with `NONE` for all.
pub fn wake(index: usize, actor: Word) {
    let watch = &mut *WATCH.borrow_mut();
    if watch.woken.is_empty() {
        watch.woken.resize_with(pack::watchers().len(), Woken::default);
        watch.awake.resize(pack::watchers().len().div_ceil(64), 0);
    }
    if watch.awake[index / 64] >> (index % 64) & 1 == 0 {
        watch.awake[index / 64] |= 1 << (index % 64);
        AWAKE_COUNT.update(|count| count + 1);
    }
    let woken = &mut watch.woken[index];
    if actor == NONE || woken.actors.len() as Word > tags::count(pack::watchers()[index].tag) {
        woken.everyone = true;
    } else {
        woken.actors.push(actor);
    }
}

#[inline(always)]
pub fn has_deferred() -> bool {
    peek(world::HAS_DEFERRED) != 0
}

fn defer(index: usize, actor: Word) {
    let id = if actor == NONE { FOR_ALL } else { high(actor).into() };
    maps::put(DEFERRED.map(), [index as Word, id, 0], Some(1));
    journal::write(world::HAS_DEFERRED, 1);
}

/// Puts off every woken check until the next time that conditions are checked.
pub fn defer_woken() {
    while let Some(index) = take_awake(0) {
        let woken = core::mem::take(&mut WATCH.borrow_mut().woken[index]);
        if woken.everyone {
            defer(index, NONE);
        } else {
            woken.actors.into_iter().for_each(|actor| defer(index, actor));
        }
    }
}

pub fn wake_deferred() {
    journal::write(world::HAS_DEFERRED, 0);
    for (key @ [index, id, _], _) in maps::entries(DEFERRED.map(), maps::FIRST) {
        maps::put(DEFERRED.map(), key, None);
        let actor = if id == FOR_ALL { Some(NONE) } else { actors::by_id(low(id)) };
        if let Some(actor) = actor {
            wake(index as usize, actor);
        }
    }
}

/// Asks every watcher whether it is due, each on a budget of its own, and defers those that are or that fail.
/// Gives the steps that this took.
pub fn find_due() -> u64 {
    alarms::take_until(Word::MAX, |_, _| ());
    wake_deferred();
    sleep();
    let mut steps = 0;
    for (index, watcher) in pack::watchers().iter().enumerate() {
        let mut ask = |actor| {
            if failure::failed() {
                return;
            }
            scratch::reset();
            failure::refill_steps();
            poke(register::ONLY_ASKING, 1u32);
            let would_act = check(index, watcher, actor);
            poke(register::ONLY_ASKING, 0u32);
            steps += failure::steps_used();
            let has_failed = failure::take().is_err();
            scratch::reset();
            if would_act || has_failed {
                defer(index, actor);
            }
        };
        if watcher.tag == NO_TAG {
            ask(NONE);
        } else {
            tags::members(watcher.tag).for_each(ask);
        }
    }
    steps
}

/// Takes the first awake watcher from `from` on.
#[inline(always)]
fn take_awake(from: usize) -> Option<usize> {
    if !is_awake() {
        return None;
    }
    let watch = &mut *WATCH.borrow_mut();
    let mut mask = u64::MAX << (from % 64);
    for (group, bits) in watch.awake.iter_mut().enumerate().skip(from / 64) {
        if *bits & mask != 0 {
            let bit = (*bits & mask).trailing_zeros();
            *bits &= !(1 << bit);
            AWAKE_COUNT.update(|count| count - 1);
            return Some(group * 64 + bit as usize);
        }
        mask = u64::MAX;
    }
    None
}

fn forget(index: usize) {
    let woken = &mut WATCH.borrow_mut().woken[index];
    woken.everyone = false;
    woken.actors.clear();
}

pub fn sleep() {
    while let Some(index) = take_awake(0) {
        forget(index);
    }
}

pub fn last_to_act() -> Word {
    pack::watchers().get(WATCH.borrow_mut().last_to_act).map_or(0, |watcher| watcher.name.word())
}

/// One pass in source order. Gives whether anything fired.
pub fn check_woken() -> bool {
    let (mut fired, mut from) = (false, 0);
    while !failure::failed() {
        let Some(index) = take_awake(from) else { break };
        let watcher = &pack::watchers()[index];
        let fires = if watcher.tag == NO_TAG { check(index, watcher, NONE) } else { check_members(index, watcher) };
        if fires || failure::failed() {
            WATCH.borrow_mut().last_to_act = index;
        }
        fired |= fires;
        from = index + 1;
    }
    fired
}

#[inline(always)]
fn check(index: usize, watcher: &Watcher, actor: Word) -> bool {
    let call = || memory::call(watcher.check, memory::address_of(&raw const actor)) != 0;
    if watcher.sleeps == 0 { call() } else { alarms::around(index, actor, &call) }
}

/// Checks woken members in tag order. One that a firing wakes is checked in this pass if its turn is still to come.
fn check_members(index: usize, watcher: &Watcher) -> bool {
    let (tag, last_rank) = (watcher.tag, tags::last_rank(watcher.tag));
    let (mut fired, mut reached, mut has_everyone, mut taken) = (false, 0, false, 0);
    let mut take_woken = |is_first: bool| {
        let watch = &mut *WATCH.borrow_mut();
        let woken = &watch.woken[index];
        let mut wait = |actor| watch.waiting.push((-tags::rank(tag, actor), actor));
        if !has_everyone && woken.everyone {
            has_everyone = true;
            tags::members(tag).for_each(wait);
        } else if !has_everyone {
            woken.actors.iter().skip(taken).for_each(|&actor| wait(actor));
            taken = if is_first { 0 } else { woken.actors.len() };
        }
    };
    take_woken(true);
    forget(index);
    let next = || WATCH.borrow_mut().waiting.pop();
    while let Some((negated_rank, actor)) = next() {
        let rank = -negated_rank;
        if reached < rank && rank <= last_rank && tags::rank(tag, actor) == rank && !failure::failed() {
            reached = rank;
            if check(index, watcher, actor) {
                fired = true;
                take_woken(false);
            }
        }
    }
    fired
}
