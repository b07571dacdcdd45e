//! Checks a playstyle's `balance` expectations.

use anyhow::Result;
use tagalong_compiler::playstyle::{Balance, Pattern, Playstyle};
use tagalong_runtime::packed::Numbers;
use tagalong_runtime::{Error, Type};
use tagalong_session::Rules;

use crate::driver::{Driver, Watcher};
use crate::report::{percent, rounded};
use crate::{Plan, blocks};

pub struct Verdict {
    pub holds: bool,
    pub expected: String,
    pub found: String,
}

struct Counter<'a> {
    driver: &'a Driver<'a>,
    balance: &'a Balance,
    count: u64,
    per: u64,
    error: Option<Error>,
}

impl Counter<'_> {
    fn matches(&self, pattern: &Pattern, id: usize, fields: &[f64]) -> bool {
        let (Type::Record(types), _) = &self.driver.shapes[id] else { return false };
        let field = |position: usize| {
            types.iter().scan(Numbers(fields), |rest, (_, ty)| rest.value(ty).ok()).nth(position)?.first().copied()
        };
        id == pattern.outcome
            && pattern.fields.iter().all(|&(position, wanted)| {
                field(position).is_some_and(|found| found == wanted || (found.is_nan() && wanted.is_nan()))
            })
    }
}

impl Watcher for Counter<'_> {
    fn call(&mut self, _: u64, _: f64, error: Option<Error>) {
        self.error = self.error.take().or(error);
    }

    fn outcome(&mut self, id: usize, fields: &[f64]) {
        self.count += u64::from(self.matches(&self.balance.count, id, fields));
        self.per += u64::from(self.balance.per.as_ref().is_some_and(|per| self.matches(per, id, fields)));
    }
}

/// Plays the seeds from 0, so the verdict changes only when the rules do.
pub fn weigh(rules: &Rules, style: &Playstyle, balance: &Balance) -> Result<Verdict> {
    let (driver, mut count, mut per, mut problem) = (Driver::new(rules, style)?, 0, 0, None);
    let play = |seeds: &mut dyn Iterator<Item = u64>| {
        let mut world = rules.pack.world(0)?;
        let run = |seed| {
            let mut counter = Counter { driver: &driver, balance, count: 0, per: 0, error: None };
            driver.play(&mut world, seed, style.steps, &mut counter)?;
            let problem = counter.error.map(|error| format!("a call failed in the run with seed {seed}: {error}"));
            Ok(if balance.per.is_some() {
                (counter.count, counter.per, problem)
            } else {
                (counter.count.min(1), 1, problem)
            })
        };
        seeds.map(run).collect::<Result<Vec<_>>>()
    };
    blocks::play(Plan { runs: balance.runs, steps: style.steps, seed: 0, progress: &drop }, play, |runs| {
        runs.into_iter().for_each(|run| (count, per, problem) = (count + run.0, per + run.1, problem.take().or(run.2)));
    })?;

    let ratio = count as f64 / per as f64;
    let written = if balance.above.iter().chain(&balance.below).all(|&bound| bound <= 1.0) { percent } else { rounded };
    let bounds = [("above", balance.above), ("below", balance.below)]
        .map(|(side, bound)| bound.map(|bound| format!("{side} {}", written(bound))));
    let problem = problem.or((per == 0).then(|| "what `per` counts never happened".into()));
    Ok(Verdict {
        holds: problem.is_none()
            && balance.above.is_none_or(|bound| ratio > bound)
            && balance.below.is_none_or(|bound| ratio < bound),
        expected: bounds.into_iter().flatten().collect::<Vec<_>>().join(" and "),
        found: problem.unwrap_or_else(|| {
            format!("{}: {count} of {per}{}", written(ratio), if balance.per.is_some() { "" } else { " runs" })
        }),
    })
}
