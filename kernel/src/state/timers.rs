//! Scheduled events and routines.

use tagalong_abi::descriptor::Type;
use tagalong_abi::layout::{Word, world};
use tagalong_abi::limits;

use super::maps::{self, Index, Key};
use super::{journal, owned};
use crate::memory::{items, peek};
use crate::{failure, pack, values};

/// `[due, order, task]` to its arguments.
static BY_TIME: Index = Index::new();
/// `[task, first argument, order]` to when it is due, so that cancelling one actor's timers skips everyone else's.
static BY_TASK: Index = Index::new();

#[derive(Clone, Copy)]
pub struct Timer {
    pub due: Word,
    order: Word,
    pub task: Word,
    pub arguments: Word,
}

impl Timer {
    fn from_entry(([due, order, task], arguments): (Key, Word)) -> Self {
        Self { due, order, task, arguments }
    }

    pub fn params(&self) -> &'static Type {
        params(self.task)
    }

    fn index(&self, present: bool) {
        let first = indexed_argument(self.params(), self.arguments).unwrap_or(0);
        maps::put(BY_TIME.map(), [self.due, self.order, self.task], present.then_some(self.arguments));
        maps::put(BY_TASK.map(), [self.task, first, self.order], present.then_some(self.due));
    }

    fn insert(self) {
        Self { arguments: owned::keep(self.params(), self.arguments), ..self }.index(true);
    }

    pub fn remove(&self) {
        self.index(false);
        owned::release(self.params(), self.arguments);
    }
}

fn params(task: Word) -> &'static Type {
    pack::ty(pack::tasks()[task as usize].params)
}

fn indexed_argument(params: &Type, arguments: Word) -> Option<Word> {
    items(arguments).first().copied().filter(|_| pack::item_type(params, 0).owns_memory == 0)
}

pub fn all() -> impl Iterator<Item = Timer> {
    maps::entries(BY_TIME.map(), maps::FIRST).map(Timer::from_entry)
}

pub fn add(due: Word, task: Word, arguments: Word) {
    let order = peek(world::TIMERS_MADE);
    journal::write(world::TIMERS_MADE, order + 1);
    Timer { due, order, task, arguments }.insert();
}

pub fn schedule(ticks: Word, task: Word, arguments: Word) {
    let due = peek(world::NOW).saturating_add(ticks);
    if ticks < 1 {
        failure::fail("out-of-range", &["`schedule` needs at least 1 tick"]);
    } else if due > limits::INT {
        failure::fail("overflow", &["that tick is too large for an int"]);
    } else {
        add(due, task, arguments);
    }
}

/// Removes the task's timers whose arguments match, where `given` has a bit set.
pub fn cancel(task: Word, given: Word, wanted: Word) {
    let params = params(task);
    let first = indexed_argument(params, wanted).filter(|_| given & 1 != 0);
    for ([found, argument, order], due) in maps::entries(BY_TASK.map(), [task, first.unwrap_or(Word::MIN), 0]) {
        if found != task || first.is_some_and(|first| first != argument) {
            break;
        }
        let arguments = maps::get(BY_TIME.map(), [due, order, task]).unwrap_or(0);
        let mut fields = items(arguments).iter().zip(items(wanted)).enumerate();
        if fields
            .all(|(index, (&a, &b))| given >> index & 1 == 0 || values::equal(pack::item_type(params, index), a, b))
        {
            Timer { due, order, task, arguments }.remove();
        }
    }
}

/// Replaces each timer's arguments, or removes it where `edit` gives `None`.
pub fn rewrite(edit: &dyn Fn(&Type, Word) -> Option<Word>) {
    for timer in all() {
        let edited = edit(timer.params(), timer.arguments);
        if edited != Some(timer.arguments) {
            timer.remove();
            if let Some(arguments) = edited {
                Timer { arguments, ..timer }.insert();
            }
        }
    }
}

/// The timer that is due first.
#[inline(always)]
pub fn next() -> Option<Timer> {
    if peek(BY_TIME.map()) == 0 { None } else { all().next() }
}
