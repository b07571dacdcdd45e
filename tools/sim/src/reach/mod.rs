//! Searches for a short sequence of calls that makes a condition true.

mod breadth;
mod moves;

use anyhow::{Context, Result};
use serde::Serialize;
use tagalong_runtime::World;
use tagalong_runtime::script::Call;
use tagalong_session::Rules;

use crate::driver::Driver;

/// The `def` that holds the condition, which the caller adds to the pack.
pub const GOAL: &str = "tagalong-goal";
/// How many times its usual length a playstyle is played for, in the hope of meeting the condition.
const PATIENCE: u64 = 20;
/// Calls that shortening a way may replay.
const SHORTENING_EFFORT: usize = 300_000;

pub struct Search {
    pub seed: u64,
    /// The most that each stage visits.
    pub states: usize,
    /// Only these are sent or passed, unless there are none.
    pub events: Vec<String>,
    pub actors: Vec<String>,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(skip)]
    pub way: Option<Vec<Call>>,
    /// Every sequence of up to this many calls was tried.
    pub depth: usize,
    pub states: usize,
    /// No shorter way exists among the calls tried.
    pub is_shortest: bool,
    /// Every state that those calls can lead to was visited.
    pub is_exhausted: bool,
    /// Numbers, text, lists or ticks were tried at only a few values.
    pub is_sampled: bool,
}

struct Searcher<'a> {
    rules: &'a Rules,
    world: World,
    search: &'a Search,
}

/// Tries every short sequence, then those that lead somewhere new, then the pack's playstyles.
pub fn find(rules: &Rules, search: &Search) -> Result<Finding> {
    let mut searcher = Searcher { rules, world: rules.pack.world(search.seed)?, search };
    if searcher.is_met() {
        return Ok(Finding {
            way: Some(Vec::new()),
            depth: 0,
            states: 0,
            is_shortest: true,
            is_exhausted: false,
            is_sampled: false,
        });
    }
    let breadth::Explored { mut way, mut states, depth, is_exhausted, is_sampled } = searcher.breadth_first(false)?;
    if way.is_none() && (!is_exhausted || is_sampled) {
        let novel = searcher.breadth_first(true)?;
        states += novel.states;
        let is_narrowed = !(search.events.is_empty() && search.actors.is_empty());
        way = if novel.way.is_some() || is_narrowed { novel.way } else { searcher.by_playstyle()? };
        way = way.map(|way| searcher.shortened(way)).transpose()?;
    }
    if way.is_none() {
        rules
            .pack
            .world(search.seed)?
            .query::<bool>(GOAL, ())
            .context("no way was found, and the condition fails in a new game")?;
    }
    let is_shortest = way.as_ref().is_some_and(|way| way.len() <= depth + 1) && !is_exhausted;
    Ok(Finding { way, depth, states, is_shortest, is_exhausted, is_sampled })
}

fn is_met(world: &mut World) -> bool {
    world.query(GOAL, ()).unwrap_or(false)
}

impl Searcher<'_> {
    fn is_met(&mut self) -> bool {
        is_met(&mut self.world)
    }

    fn by_playstyle(&mut self) -> Result<Option<Vec<Call>>> {
        let mut ways = Vec::new();
        for style in self.rules.output.iter().flat_map(|output| &output.playstyles) {
            let mut way = Vec::new();
            self.world.restart(self.search.seed)?;
            Driver::new(self.rules, style)?.each_call(
                &mut self.world,
                style.steps.saturating_mul(PATIENCE),
                |world, call| {
                    way.push(call);
                    Ok(!is_met(world))
                },
            )?;
            ways.extend(self.is_met().then_some(way));
        }
        Ok(ways.into_iter().min_by_key(Vec::len))
    }

    /// Drops ever smaller stretches, for as long as the rest still works.
    fn shortened(&mut self, mut way: Vec<Call>) -> Result<Vec<Call>> {
        let (mut stretch, mut effort) = (way.len().div_ceil(2), SHORTENING_EFFORT);
        while stretch > 0 {
            let mut start = 0;
            while start < way.len() && effort > 0 {
                effort = effort.saturating_sub(way.len());
                let kept = way[..start].iter().chain(way.iter().skip(start + stretch));
                match self.working_part(kept)? {
                    Some(shorter) => way = shorter,
                    None => start += stretch,
                }
            }
            stretch /= 2;
        }
        let mut merged = way.clone();
        merged.dedup_by(|later, earlier| match (later, earlier) {
            (Call::Advance(more), Call::Advance(ticks)) => {
                *ticks += *more;
                true
            }
            _ => false,
        });
        Ok(self.working_part(merged.iter())?.unwrap_or(way))
    }

    /// The calls that did not fail, up to the one that meets the condition.
    fn working_part<'c>(&mut self, calls: impl Iterator<Item = &'c Call>) -> Result<Option<Vec<Call>>> {
        let mut made = Vec::new();
        self.world.restart(self.search.seed)?;
        for call in calls {
            if !matches!(self.world.play(call), tagalong_runtime::script::Answer::Error(_)) {
                made.push(call);
            }
            if self.is_met() {
                return Ok(Some(made.into_iter().cloned().collect()));
            }
        }
        Ok(None)
    }
}
