//! A running world that, if its rules are traced, remembers what changed each stat.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde_json::Value;
use tagalong_compiler::instrument::Note;
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Error, Outcome, Place, Result, World};

use crate::choices::Choices;
use crate::{Reason, Rules, words};

/// For each place.
const MOST_REMEMBERED: usize = 20;
const MOST_PLACES: usize = 100_000;

#[derive(Default)]
pub(crate) struct History {
    pub forgotten: u64,
    /// Each with the number of its call.
    pub changes: VecDeque<(u64, Reason)>,
}

/// A moment to come back to.
pub struct Moment {
    save: Vec<u8>,
    calls: u64,
}

impl Moment {
    pub fn bytes(&self) -> usize {
        self.save.len()
    }
}

pub struct Session {
    pub world: World,
    pub rules: Arc<Rules>,
    /// By the place as it is written.
    pub(crate) histories: HashMap<String, History>,
    pub(crate) choices: Choices,
    calls: u64,
}

impl Session {
    pub fn new(rules: impl Into<Arc<Rules>>, seed: u64) -> Result<Self> {
        let rules = rules.into();
        Ok(Self {
            world: rules.pack.world(seed)?,
            rules,
            histories: HashMap::new(),
            choices: Choices::default(),
            calls: 0,
        })
    }

    /// Goes on under other rules. If they cannot take the state, the old ones stay.
    pub fn reload(&mut self, rules: Rules) -> Result<()> {
        self.world.reload(&rules.pack)?;
        (self.rules, self.choices) = (rules.into(), Choices::default());
        Ok(())
    }

    /// How many calls `why` has numbered.
    pub fn calls(&self) -> u64 {
        self.calls
    }

    pub fn moment(&mut self) -> Result<Moment> {
        Ok(Moment { save: self.world.save()?, calls: self.calls })
    }

    /// Also forgets the changes made since.
    pub fn rewind(&mut self, to: &Moment) -> Result<()> {
        self.world.load(&to.save)?;
        self.calls = to.calls;
        self.choices.forget_after(to.calls);
        self.histories.values_mut().for_each(|history| history.changes.retain(|(call, _)| *call <= to.calls));
        self.histories.retain(|_, history| history.forgotten > 0 || !history.changes.is_empty());
        Ok(())
    }

    pub fn is_traced(&self) -> bool {
        self.rules.output.as_ref().is_some_and(|output| !output.trace.notes.is_empty())
    }

    pub fn play(&mut self, call: &Call) -> Answer {
        if !self.is_traced() {
            return self.world.play(call);
        }
        self.calls += u64::from(!matches!(
            call,
            Call::Get(_)
                | Call::Query(..)
                | Call::Preview(..)
                | Call::Actors(_)
                | Call::Digest
                | Call::Save
                | Call::Language(_)
        ));
        let outcomes = match call {
            Call::Send(name, _) | Call::Preview(name, _) if name.starts_with('#') => {
                Err(Error::new("unknown-event", format!("there is no event called `{name}`")))
            }
            Call::Run(_) => Err(Error::new("bad-script-line", "packed calls cannot be traced")),
            Call::Advance(ticks) => self.advance(*ticks),
            Call::Set(place, value) => self.set(place, value),
            _ => match self.world.play(call) {
                Answer::Outcomes(outcomes) => Ok(outcomes),
                dropped @ Answer::Value(_) if matches!(call, Call::LoadDroppingMissing(_)) => {
                    (self.histories, self.choices) = Default::default();
                    return dropped;
                }
                other => return other,
            },
        };
        if outcomes.is_ok() && matches!(call, Call::Load(_) | Call::Start(_)) {
            (self.histories, self.choices) = Default::default();
        }
        outcomes.map_or_else(Answer::Error, |outcomes| Answer::Outcomes(self.take_notes(call, outcomes)))
    }

    fn set(&mut self, place: &Place, value: &Value) -> Result<Vec<Outcome>> {
        let before = self.world.get(place)?;
        let outcomes = self.world.set(place, value)?;
        self.remember(
            place,
            Reason::new(format!(
                "call {}: the game set it from {} to {}",
                self.calls,
                words::value(&before),
                words::value(value)
            )),
        );
        Ok(outcomes)
    }

    /// Notes lengthen a result, so a long `advance` is split where the untraced one would have fitted.
    fn advance(&mut self, ticks: u64) -> Result<Vec<Outcome>> {
        let is_too_long = |error: &Error| error.code == "limit" && error.message.contains("result");
        let first_try = self.world.advance(ticks);
        if !first_try.as_ref().is_err_and(is_too_long) {
            return first_try;
        }
        let (save, mut left, mut part, mut outcomes) = (self.world.save()?, ticks, ticks.div_ceil(2), Vec::new());
        while left > 0 {
            match self.world.advance(part.min(left)) {
                Ok(more) if outcomes.len() < tagalong_abi::limits::RESULT_NUMBERS as usize => {
                    outcomes.extend(self.take_notes(&Call::Advance(ticks), more));
                    left -= part.min(left);
                }
                Err(error) if is_too_long(&error) && part > 1 => part = part.div_ceil(2),
                stopped => return self.world.load(&save).and(stopped).and(first_try),
            }
        }
        Ok(outcomes)
    }

    /// Gives the outcomes that are the pack's own.
    fn take_notes(&mut self, call: &Call, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
        let (rules, cause) = (self.rules.clone(), format!("call {}, `{}`", self.calls, words::call(call)));
        outcomes.retain(|outcome| {
            let note = rules.output.as_ref().and_then(|output| output.trace.notes.get(&outcome.name));
            if let Some(Note::Wrote { state, span }) = note.filter(|_| !matches!(call, Call::Preview(..))) {
                let field = |name: &str| outcome.args.get(name);
                let change =
                    match (field("before"), field("after").or(field("appended")).map(words::value).unwrap_or_default())
                    {
                        (None, item) => format!("gained {item}"),
                        (before, _) if before == field("after") => return false,
                        (Some(before), after) => format!("{} → {after}", words::value(before)),
                    };
                let key = (0..).map_while(|index| field(&format!("key{index}")).cloned()).collect();
                let place =
                    Place { name: state.clone(), actor: field("actor").and_then(Value::as_str).map(String::from), key };
                self.remember(&place, Reason::at(format!("{cause}: {change}"), &rules, *span));
            }
            if let Some(note) = note.filter(|_| !matches!(call, Call::Preview(..))) {
                self.choices.take_note(note, &outcome.args, self.calls, &cause);
            }
            note.is_none()
        });
        outcomes
    }

    fn remember(&mut self, place: &Place, change: Reason) {
        if self.histories.len() > MOST_PLACES {
            self.histories.clear();
        }
        let history = self.histories.entry(words::place(place)).or_default();
        history.changes.push_back((self.calls, change));
        if history.changes.len() > MOST_REMEMBERED {
            history.changes.pop_front();
            history.forgotten += 1;
        }
    }
}
