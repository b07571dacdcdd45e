//! `advance`: many transactions inside one that can still fail whole.

use tagalong_abi::descriptor::Entry;
use tagalong_abi::layout::{Word, low, world};
use tagalong_abi::limits::{self, ADVANCE_STEPS};

use super::{follow_up, output, undo, was_plain, watch};
use crate::memory::{self, peek};
use crate::pack::{self, pack};
use crate::state::journal::{self, Mark};
use crate::state::{scratch, timers};
use crate::{failure, save, text};

struct Advance {
    end: Word,
    steps: u64,
    /// Memory that the journal is keeping alive for an undo.
    retained: u64,
    /// Whether a save stands in for the journal, so that each transaction can commit.
    has_snapshot: bool,
}

enum Stop {
    Failed,
    NeedsSnapshot,
}

pub fn advance(ticks: Word) {
    let end = peek(world::NOW).saturating_add(ticks);
    if ticks < 0 || end > limits::INT {
        return failure::fail("bad-argument", &["`advance` takes 0 or more ticks, and `now` must stay an int"]);
    }
    let (mark, result_start) = (journal::begin(), output::length());
    let advance = |has_snapshot| Advance { end, steps: 0, retained: 0, has_snapshot }.run();
    match advance(false) {
        Ok(()) => journal::commit(),
        Err(Stop::Failed) => undo(mark),
        // The journal has outgrown the state, so copying the state is now the cheaper way back.
        Err(Stop::NeedsSnapshot) => {
            undo(mark);
            output::truncate(result_start);
            let snapshot = save::write();
            if advance(true).is_err() {
                let error = failure::take().err();
                journal::commit();
                let restored = save::read(&snapshot);
                failure::record(restored.err().or(error));
            }
            journal::commit();
        }
    }
}

impl Advance {
    fn run(&mut self) -> Result<(), Stop> {
        while let Some(tick) = self.next_tick() {
            self.tick(tick)?;
        }
        journal::overwrite(world::NOW, self.end);
        Ok(())
    }

    /// The next tick on which anything can happen.
    #[inline(always)]
    fn next_tick(&self) -> Option<Word> {
        let now = peek(world::NOW);
        let mut next = timers::next().map_or(Word::MAX, |timer| timer.due);
        if pack().ticked != 0 || peek(world::RECHECK) != 0 {
            next = now + 1;
        }
        for rule in pack::every() {
            let period = rule.period.word();
            next = next.min(if period == 1 { now + 1 } else { (now / period + 1) * period });
        }
        (next <= self.end).then_some(next)
    }

    #[inline(always)]
    fn tick(&mut self, tick: Word) -> Result<(), Stop> {
        journal::overwrite(world::NOW, tick);
        let mut checked = false;
        for rule in pack::every() {
            if rule.period.word() == 1 || tick % rule.period.word() == 0 {
                checked |= self.transact(Some(rule.name.word()), rule.run, 0, checked)?;
            }
        }
        while let Some(timer) = timers::next().filter(|timer| timer.due <= tick) {
            let task = &pack::tasks()[timer.task as usize];
            // Removed outside the transaction, so that one that fails is not tried again.
            journal::begin();
            timer.remove();
            checked |= self.transact(Some(task.name.text.word()), task.run, low(timer.arguments), checked)?;
        }
        if !checked && (pack().ticked != 0 || peek(world::RECHECK) != 0) && !self.transact(None, 0, 0, false)? {
            journal::begin();
            journal::write(world::RECHECK, 1);
        }
        Ok(())
    }

    /// Gives whether it succeeded, and so whether the conditions have been checked on this tick.
    #[inline(always)]
    fn transact(&mut self, name: Option<Word>, entry: Entry, arguments: u32, checked: bool) -> Result<bool, Stop> {
        let (mark, result_length) = (journal::begin(), output::length());
        failure::refill_steps();
        if !checked && pack().ticked != 0 {
            memory::call(pack().ticked, 0);
        }
        if entry != 0 {
            memory::call(entry, arguments);
        }
        if !was_plain() {
            return self.conclude(name, mark, result_length);
        }
        self.count_steps();
        self.keep_within_limits()?;
        Ok(true)
    }

    #[inline(always)]
    fn count_steps(&mut self) {
        self.steps += (limits::STEPS - failure::steps_left().max(0)) as u64 + 1;
    }

    #[inline(never)]
    fn conclude(&mut self, name: Option<Word>, mark: Mark, result_length: u32) -> Result<bool, Stop> {
        follow_up(true);
        self.count_steps();
        if output::is_too_long() || output::has_too_many_names() {
            undo(mark);
            return Err(Stop::Failed);
        }
        let succeeded = !failure::failed();
        if succeeded {
            self.retained += u64::from(scratch::spent());
        } else {
            undo(mark);
            output::truncate(result_length);
            self.report_failure(name.unwrap_or_else(watch::last_to_act));
        }
        scratch::reset();
        self.keep_within_limits()?;
        Ok(succeeded)
    }

    #[cold]
    fn report_failure(&mut self, name: Word) {
        // A failure empties the step budget, whatever was used, so only a runaway rule keeps that charge.
        let Err(error) = failure::take() else { return };
        if error.code != "limit" {
            self.steps -= limits::STEPS as u64;
        }
        failure::refill_steps();
        let arguments = [name, text::make(&error.message)];
        memory::call(pack().report_failure, memory::address_of(arguments.as_ptr()));
    }

    #[inline(always)]
    fn keep_within_limits(&self) -> Result<(), Stop> {
        if self.steps > ADVANCE_STEPS {
            failure::blame_nobody();
            failure::exceed(ADVANCE_STEPS as u32, "steps in one `advance`; advance in smaller parts");
        }
        if failure::failed() {
            return Err(Stop::Failed);
        }
        if self.has_snapshot {
            journal::commit();
        } else if self.retained + u64::from(journal::word_bytes()) > u64::from(journal::state_bytes()) * 2 + (1 << 16) {
            return Err(Stop::NeedsSnapshot);
        }
        Ok(())
    }
}
