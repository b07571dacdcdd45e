//! Breadth-first search over saves: of every state, or only of those that show something new.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use anyhow::Result;
use serde_json::Value;
use tagalong_runtime::script::{Answer, Call};
use tagalong_session::save;

use super::Searcher;
use super::moves::Moves;

/// Below this, each whole number counts as new. Above it, only each doubling does.
const LARGEST_DISTINCT: f64 = 128.0;

#[derive(Default)]
pub struct Explored {
    pub way: Option<Vec<Call>>,
    pub states: usize,
    /// Every sequence of up to this many calls has been tried.
    pub depth: usize,
    pub is_exhausted: bool,
    /// Some argument had more values than were tried.
    pub is_sampled: bool,
}

/// Each value of each place, and each tag of each actor.
fn atoms(save: &[u8]) -> Result<Vec<String>> {
    let (save, mut atoms) = (save::describe(save)?, Vec::new());
    for (place, value) in
        ["stats", "facts", "unlocks", "tags"].iter().filter_map(|section| save[section].as_object()).flatten()
    {
        match value {
            Value::Array(names) if names.iter().all(Value::is_string) => {
                atoms.extend(names.iter().map(|name| format!("{place} {name}")))
            }
            Value::Array(items) => atoms.push(format!("{place} {}", items.len().checked_ilog2().unwrap_or(u32::MAX))),
            Value::Number(number) => {
                let number = number.as_f64().unwrap_or_default();
                atoms.push(if number.abs() < LARGEST_DISTINCT {
                    format!("{place} {number:.0}")
                } else {
                    format!("{place} {} 2^{:.0}", number.signum(), number.abs().log2())
                });
            }
            other => atoms.push(format!("{place} {other}")),
        }
    }
    Ok(atoms)
}

impl Searcher<'_> {
    /// With `only_novel`, a state is kept only if some place has a value there that it has had in no other.
    pub(super) fn breadth_first(&mut self, only_novel: bool) -> Result<Explored> {
        self.world.restart(self.search.seed)?;
        let start: Rc<[u8]> = self.world.save()?.into();
        let (mut seen, mut seen_atoms): (HashSet<_>, HashSet<_>) =
            ([self.world.digest()?].into(), atoms(&start)?.into_iter().collect());
        // For each state but the first: the state before it, and the call between them.
        let (mut trail, mut frontier) = (Vec::<(Option<usize>, Call)>::new(), VecDeque::from([(None, 0, start)]));
        let mut explored = Explored::default();
        while let Some((at, depth, state)) = frontier.pop_front() {
            explored.depth = depth;
            self.world.load(&state)?;
            // Saves of one state can differ in which values play wrote, so states are told apart by their digests.
            let digest = self.world.digest()?;
            let actors =
                if self.search.actors.is_empty() { self.world.actors(None)? } else { self.search.actors.clone() };
            let mut moves = Moves { manifest: self.rules.manifest(), actors: &actors, is_sampled: false };
            let calls =
                moves.all(&self.search.events, self.rules.output.as_ref().is_none_or(|output| output.uses_time));
            explored.is_sampled |= moves.is_sampled;
            for call in calls {
                if matches!(self.world.play(&call), Answer::Error(_)) {
                    continue;
                }
                let next_digest = self.world.digest()?;
                if next_digest == digest {
                    continue;
                }
                if seen.insert(next_digest) {
                    let next: Rc<[u8]> = self.world.save()?.into();
                    explored.states += 1;
                    if self.is_met() {
                        let before = std::iter::successors(at, |&at: &usize| trail[at].0).map(|at| trail[at].1.clone());
                        let way = [call].into_iter().chain(before).collect::<Vec<_>>().into_iter().rev().collect();
                        return Ok(Explored { way: Some(way), ..explored });
                    }
                    if explored.states >= self.search.states {
                        return Ok(explored);
                    }
                    if !only_novel
                        || atoms(&next)?.into_iter().filter(|atom| seen_atoms.insert(atom.clone())).count() > 0
                    {
                        frontier.push_back((Some(trail.len()), depth + 1, next));
                        trail.push((at, call));
                    }
                }
                self.world.load(&state)?;
            }
        }
        Ok(Explored { is_exhausted: true, ..explored })
    }
}
