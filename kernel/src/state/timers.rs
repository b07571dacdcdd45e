//! Scheduled events and routines.

use tagalong_abi::descriptor::Type;
use tagalong_abi::layout::{Word, world};
use tagalong_abi::limits;

use super::maps::{self, Index, Key};
use super::{journal, owned, tags, wall};
use crate::memory::{items, peek};
use crate::{failure, pack, values};

/// `[due, order, task]` to its arguments.
static BY_TIME: Index = Index::new();
/// `[task, first argument, order]` to when it is due, so that cancelling one actor's timers skips everyone else's.
static BY_TASK: Index = Index::new();
/// `[order]` to the actor behind whose wall it runs, for the few that do.
static WALLED: Index = Index::new();

/// Looking at this many timers costs a step.
const TIMERS_PER_STEP: usize = 4;

#[derive(Clone, Copy)]
pub struct Timer {
    pub due: Word,
    order: Word,
    pub task: Word,
    pub arguments: Word,
    /// The actor behind whose wall it was scheduled, or [`wall::NOBODY`].
    pub behind: Word,
}

impl Timer {
    fn from_entry(([due, order, task], arguments): (Key, Word)) -> Self {
        let behind = maps::get(WALLED.map(), [order, 0, 0]).unwrap_or(wall::NOBODY);
        Self { due, order, task, arguments, behind }
    }

    pub fn params(&self) -> &'static Type {
        params(self.task)
    }

    fn index(&self, present: bool) {
        let first = indexed_argument(self.params(), self.arguments).unwrap_or(0);
        maps::put(BY_TIME.map(), [self.due, self.order, self.task], present.then_some(self.arguments));
        maps::put(BY_TASK.map(), [self.task, first, self.order], present.then_some(self.due));
        if self.behind != wall::NOBODY {
            maps::put(WALLED.map(), [self.order, 0, 0], present.then_some(self.behind));
        }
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

pub fn add(due: Word, task: Word, arguments: Word, behind: Word) {
    let order = peek(world::TIMERS_MADE);
    journal::write(world::TIMERS_MADE, order + 1);
    Timer { due, order, task, arguments, behind }.insert();
}

pub fn schedule(ticks: Word, task: Word, arguments: Word) {
    let due = peek(world::NOW).saturating_add(ticks);
    if ticks < 1 {
        failure::fail("out-of-range", &["`schedule` needs at least 1 tick"]);
    } else if due > limits::INT {
        failure::fail("overflow", &["that tick is too large for an int"]);
    } else {
        // An action's own body is outside the wall.
        let is_routine = task >= pack::pack().event_count.into();
        add(due, task, arguments, if is_routine { wall::actor() } else { wall::NOBODY });
    }
}

/// Removes the task's timers whose arguments match, where `given` has a bit set.
pub fn cancel(task: Word, given: Word, wanted: Word) {
    let params = params(task);
    let first = indexed_argument(params, wanted).filter(|_| given & 1 != 0);
    let mut looked_at = 0;
    for ([found, argument, order], due) in maps::entries(BY_TASK.map(), [task, first.unwrap_or(Word::MIN), 0]) {
        if found != task || first.is_some_and(|first| first != argument) {
            break;
        }
        looked_at += 1;
        let arguments = maps::get(BY_TIME.map(), [due, order, task]).unwrap_or(0);
        let mut fields = items(arguments).iter().zip(items(wanted)).enumerate();
        if fields.all(|(index, (&a, &b))| {
            given >> index & 1 == 0 || values::equal_for_steps(pack::item_type(params, index), a, b)
        }) {
            Timer::from_entry(([due, order, task], arguments)).remove();
        }
    }
    failure::spend_steps(looked_at / TIMERS_PER_STEP);
}

/// Replaces each timer's arguments, or removes it where `edit` gives `None`. The wall of an actor who is gone falls.
pub fn rewrite(edit: &dyn Fn(&Type, Word) -> Option<Word>) {
    for timer in all() {
        let edited = edit(timer.params(), timer.arguments);
        let has_wall = timer.behind != wall::NOBODY && tags::has(pack::everyone(), timer.behind);
        let behind = if has_wall { timer.behind } else { wall::NOBODY };
        if edited != Some(timer.arguments) || behind != timer.behind {
            timer.remove();
            if let Some(arguments) = edited {
                Timer { arguments, behind, ..timer }.insert();
            }
        }
    }
}

/// The timer that is due first.
#[inline(always)]
pub fn next() -> Option<Timer> {
    if peek(BY_TIME.map()) == 0 { None } else { all().next() }
}
