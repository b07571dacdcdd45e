//! `advance`: many transactions inside one that can still fail whole.

use tagalong_abi::descriptor::Entry;
use tagalong_abi::layout::{Word, low, world};
use tagalong_abi::limits::{self, ADVANCE_STEPS, BYTES_PER_STEP};

use super::transaction::{follow_up, report_failure, undo, was_plain};
use super::{alarms, despawn, games, output, patches, watch};
use crate::memory::{self, peek};
use crate::pack::{self, pack};
use crate::state::journal::{self, Mark};
use crate::state::{timers, wall};
use crate::values::scratch;
use crate::{failure, save};

/// Seeing whether this many `every` rules are due costs a step.
const RULES_PER_STEP: u32 = 16;

/// What one transaction runs.
#[derive(Clone, Copy)]
struct Job {
    /// The rule to blame for a failure. With none, it only checks conditions.
    name: Option<Word>,
    entry: Entry,
    arguments: u32,
    /// The actor behind whose wall it runs.
    behind: Word,
}

const CONDITIONS_ALONE: Job = Job { name: None, entry: 0, arguments: 0, behind: wall::NOBODY };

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
    if ticks == 0 {
        return;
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
                let restored = games::load(&snapshot, false).map(drop);
                failure::record(restored.err().or(error));
            }
            journal::commit();
        }
    }
}

impl Advance {
    fn run(&mut self) -> Result<(), Stop> {
        if patches::run_due() {
            failure::refill_steps();
            despawn::carry_out();
            watch::defer_woken();
            scratch::reset();
            self.keep_within_limits()?;
        }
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
        let mut next = timers::next().map_or(Word::MAX, |timer| timer.due).min(alarms::next().max(now + 1));
        if pack().ticked != 0 || watch::has_deferred() {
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
        self.steps += u64::from(pack().every.length / RULES_PER_STEP);
        let mut checked = false;
        for rule in pack::every() {
            if rule.period.word() == 1 || tick % rule.period.word() == 0 {
                let job = Job { name: Some(rule.name.word()), entry: rule.run, ..CONDITIONS_ALONE };
                checked |= self.transact(job, checked)?;
            }
        }
        while let Some(timer) = timers::next().filter(|timer| timer.due <= tick) {
            let task = &pack::tasks()[timer.task as usize];
            // Removed outside the transaction, so that one that fails is not tried again.
            journal::begin();
            timer.remove();
            let name = Some(task.name.text.word());
            let job = Job { name, entry: task.run, arguments: low(timer.arguments), behind: timer.behind };
            checked |= self.transact(job, checked)?;
        }
        let has_conditions = || pack().ticked != 0 || watch::has_deferred() || alarms::next() <= tick;
        if !checked && has_conditions() && !self.transact(CONDITIONS_ALONE, false)? {
            // What this tick made due is still due, and no write would wake it.
            journal::begin();
            self.steps += watch::find_due();
            scratch::reset();
            self.keep_within_limits()?;
        }
        Ok(())
    }

    /// Gives whether it succeeded, and so whether the conditions have been checked on this tick.
    #[inline(always)]
    fn transact(&mut self, job: Job, checked: bool) -> Result<bool, Stop> {
        let (mark, result_length) = (journal::begin(), output::length());
        failure::refill_steps();
        if !checked && pack().ticked != 0 {
            memory::call(pack().ticked, 0);
        }
        if alarms::next() <= peek(world::NOW) {
            alarms::take_until(peek(world::NOW), watch::wake);
        }
        if job.entry != 0 {
            wall::stand_behind(job.behind);
            memory::call(job.entry, job.arguments);
            wall::stand_behind(wall::NOBODY);
        }
        if !was_plain() {
            return self.conclude(job.name, mark, result_length);
        }
        self.steps += failure::steps_used() + 1;
        self.keep_within_limits()?;
        Ok(true)
    }

    #[inline(never)]
    fn conclude(&mut self, name: Option<Word>, mark: Mark, result_length: u32) -> Result<bool, Stop> {
        follow_up(true);
        self.steps += failure::steps_used() + 1 + u64::from(scratch::spent()) / BYTES_PER_STEP as u64;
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
            report_failure(name.unwrap_or_else(watch::last_to_act));
        }
        scratch::reset();
        self.keep_within_limits()?;
        Ok(succeeded)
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
