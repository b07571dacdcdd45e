//! Remembers how each set of lines last chose, to say why a line won.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value};
use tagalong_compiler::instrument::{Note, verdict};
use tagalong_compiler::texts::{Line, Set};

use crate::{Explanation, Reason, Rules, words};

/// Of the lines that were passed over.
const MOST_LISTED: usize = 30;

#[derive(Clone, Default)]
struct Choice {
    call: u64,
    cause: String,
    arguments: Map<String, Value>,
    is_resting: bool,
    /// The position of each line that was looked at.
    verdicts: Vec<(usize, i64)>,
    said: Option<usize>,
}

#[derive(Default)]
pub struct Choices {
    /// By the set's position.
    latest: HashMap<usize, Arc<Choice>>,
    /// By the positions of the set and the line.
    won: HashMap<(usize, usize), Arc<Choice>>,
}

impl Choices {
    pub fn take_note(&mut self, note: &Note, fields: &Map<String, Value>, call: u64, cause: &str) {
        let [line, verdict] =
            ["line", "verdict"].map(|field| fields.get(field).and_then(Value::as_i64).unwrap_or_default());
        match *note {
            Note::Choosing(set) => {
                let choice = Choice { call, cause: cause.into(), arguments: fields.clone(), ..Choice::default() };
                self.latest.insert(set, choice.into());
            }
            Note::Resting(set) => self.current(set).is_resting = true,
            Note::Considered(set) => self.current(set).verdicts.push((line as usize, verdict)),
            Note::Said(set) => {
                self.current(set).said = Some(line as usize);
                self.won.insert((set, line as usize), self.latest[&set].clone());
            }
            _ => {}
        }
    }

    fn current(&mut self, set: usize) -> &mut Choice {
        Arc::make_mut(self.latest.entry(set).or_default())
    }

    pub fn forget_after(&mut self, call: u64) {
        self.latest.retain(|_, choice| choice.call <= call);
        self.won.retain(|_, choice| choice.call <= call);
    }

    /// `name` is that of a set, or a line's id.
    pub fn explain(&self, name: &str, rules: &Rules) -> Vec<Explanation> {
        let mut explanations = Vec::new();
        for (position, set) in rules.sets.iter().enumerate() {
            let line = set.lines.iter().position(|line| line.id == name);
            if set.name != name && line.is_none() {
                continue;
            }
            let latest = self.latest.get(&position);
            let won = line.and_then(|line| self.won.get(&(position, line)));
            let earlier_win = won.filter(|won| latest.is_none_or(|latest| !Arc::ptr_eq(won, latest)));
            explanations.extend(earlier_win.map(|choice| choice.explain(set, line, rules)));
            explanations.push(match latest {
                Some(choice) => choice.explain(set, line, rules),
                None if won.is_some() => continue,
                None => Explanation {
                    verdict: format!("`{}` has not been asked for a line yet", set.name),
                    reasons: Vec::new(),
                },
            });
        }
        explanations
    }
}

fn standing(set: &Set, line: &Line) -> String {
    match (set.is_barks, line.rank) {
        (true, 1) => "1 criterion".into(),
        (true, count) => format!("{count} criteria"),
        (false, priority) => format!("priority {priority}"),
    }
}

impl Choice {
    fn explain(&self, set: &Set, asked_about: Option<usize>, rules: &Rules) -> Explanation {
        let (winner, mut reasons) = (self.said.map(|line| &set.lines[line]), Vec::new());
        let outcome = winner.map_or("nothing was said".into(), |line| format!("`{}` was said", line.id));
        let about = |line: &Line, text: String| Reason::at(format!("`{}` {text}", line.id), rules, line.span);
        if self.is_resting {
            reasons.push(Reason::new("the speaker's cooldown was still running".into()));
        }
        if let Some(line) = winner {
            let conditions =
                if line.conditions.is_empty() { String::new() } else { format!(": {}", line.conditions.join(", ")) };
            reasons.push(about(
                line,
                match &line.answers {
                    Some(earlier) => format!("answers `{earlier}`{conditions}"),
                    None => format!("won with {}{conditions}", standing(set, line)),
                },
            ));
        }
        let others = || self.verdicts.iter().filter(|(line, _)| Some(*line) != self.said);
        let listed =
            others().enumerate().filter(|(count, (line, _))| *count < MOST_LISTED || Some(*line) == asked_about);
        reasons.extend(
            listed.map(|(_, &(line, verdict))| about(&set.lines[line], passed_over(&set.lines[line], verdict))),
        );
        if let Some(more) = others().count().checked_sub(MOST_LISTED).filter(|&more| more > 0) {
            reasons.push(Reason::new(format!("and {more} more")));
        }
        let is_unseen = |line: &usize| !self.is_resting && self.verdicts.iter().all(|(seen, _)| seen != line);
        if let Some(line) = asked_about.filter(is_unseen).map(|line| &set.lines[line]) {
            reasons.push(about(
                line,
                match (&line.answers, winner) {
                    (Some(earlier), _) => format!("is said only in answer to `{earlier}`"),
                    (_, Some(winner)) if winner.answers.is_some() => "is no reply, so it was not in the running".into(),
                    (_, Some(winner)) if winner.rank > line.rank => format!("has only {}", standing(set, line)),
                    _ => format!("is for another occasion: {}", line.conditions.join(", ")),
                },
            ));
        }
        if winner.is_none() && reasons.is_empty() {
            reasons.push(Reason::new("no line is for this speaker and these arguments".into()));
        }
        Explanation {
            verdict: format!("{}: for {}{}, {outcome}", self.cause, set.name, words::fields(&self.arguments)),
            reasons,
        }
    }
}

fn passed_over(line: &Line, verdict: i64) -> String {
    match verdict {
        verdict::FITS => "fitted as well, and lost the draw".into(),
        verdict::SPENT => "is said only once, and has been".into(),
        verdict::COOLING => "was cooling down".into(),
        verdict::ORPHANED => "mentions an actor who is gone".into(),
        number => {
            format!("did not fit: `{}` was false", line.conditions.get(number as usize - 1).map_or("", String::as_str))
        }
    }
}
