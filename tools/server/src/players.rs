//! Players: who holds which actor, and the only things that a player can ask of the world.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use tagalong_runtime::script::{Answer, Call};
use tagalong_runtime::{Error, Outcome, Result};
use tagalong_session::words;

use crate::table::Table;
use crate::tools::{self, BUSY, ENVELOPE, IDENTIFY};

const MOST_SEATS: usize = 200;
const CALLS_PER_SECOND: f64 = 20.0;
/// For each connection.
pub const IDENTIFIES_PER_SECOND: f64 = 5.0;
/// A player that keeps no connection holds its actor for this long after its last call.
const HOLD: Duration = Duration::from_secs(300);
/// An action that is still going after so many ticks answers anyway.
pub const LONGEST_ACTION: u64 = 1000;

pub type Arguments = Map<String, Value>;

/// So many calls a second, after a burst of twice that.
#[derive(Clone, Copy)]
pub struct Allowance {
    per_second: f64,
    left: f64,
    counted: Instant,
}

impl Allowance {
    pub fn new(per_second: f64) -> Self {
        Self { per_second, left: per_second * 2.0, counted: Instant::now() }
    }

    pub fn spend(&mut self) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.counted, Instant::now()).elapsed();
        self.left = (self.left + elapsed.as_secs_f64() * self.per_second).min(self.per_second * 2.0);
        if self.left < 1.0 {
            return Err(Error::new(
                "too-fast",
                format!("more than {} calls a second; this one was not made", self.per_second),
            ));
        }
        self.left -= 1.0;
        Ok(())
    }
}

pub struct Seat {
    pub actor: String,
    pub allowance: Allowance,
    /// Held for the length of an action, so that a player's actions come one at a time.
    pub turn: Arc<tokio::sync::Mutex<()>>,
    pub is_connected: bool,
    last_seen: Instant,
    /// How long the timeline was once it had identified.
    steps: usize,
}

/// By each player's secret key.
#[derive(Default)]
pub struct Seats(HashMap<String, Seat>);

impl Seats {
    pub fn get(&mut self, key: &str) -> Result<&mut Seat> {
        let seat = self.0.get_mut(key).ok_or_else(|| Error::new("not-identified", "call `identify` first"))?;
        seat.last_seen = Instant::now();
        Ok(seat)
    }

    pub fn actors(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter(|seat| seat.is_held()).map(|seat| seat.actor.as_str())
    }

    pub fn leave(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// An actor that has been undone may come back as someone else's.
    pub fn unseat_after(&mut self, steps: usize) {
        self.0.retain(|_, seat| seat.steps <= steps);
    }
}

impl Seat {
    fn is_held(&self) -> bool {
        self.is_connected || self.last_seen.elapsed() < HOLD
    }
}

/// How a call began.
pub enum Begun {
    Answered(String),
    /// An action, which may take time.
    Acting,
}

fn outcomes(answer: Answer) -> Result<Vec<Outcome>> {
    match answer {
        Answer::Outcomes(outcomes) => Ok(outcomes),
        Answer::Error(error) => Err(error),
        Answer::Value(_) => Ok(Vec::new()),
    }
}

/// The reason, if the event itself was turned down: that is then its only outcome.
fn refusal<'a>(event: &str, outcomes: &'a [Outcome]) -> Option<&'a Value> {
    match outcomes {
        [only] if only.name == "refused" && only.args["event"] == event => only.args.get("reason"),
        _ => None,
    }
}

impl Table {
    /// Gives the player's key and first envelope. `held` is the key that it has already, which it gives up.
    pub(crate) fn identify(&mut self, held: Option<&str>, args: Arguments) -> Result<(String, String)> {
        // A player's allowance follows it to its new name.
        let allowance = match held.and_then(|held| self.seats.0.get_mut(held)) {
            Some(seat) => seat.allowance.spend().map(|()| seat.allowance)?,
            None => Allowance::new(CALLS_PER_SECOND),
        };
        tools::require_playable(self.session.rules.manifest())?;
        args.values().try_for_each(tools::check_text)?;
        let foreseen = outcomes(self.play(Call::Preview(IDENTIFY.into(), args.clone())))?;
        let actor = foreseen
            .iter()
            .find(|outcome| outcome.name == "identified")
            .and_then(|outcome| outcome.args["who"].as_str());
        let Some(actor) = actor.map(String::from) else {
            return Err(Error::new(
                "refused",
                format!(
                    "refused: {}",
                    refusal(IDENTIFY, &foreseen).map_or("the rules gave no actor".into(), words::value)
                ),
            ));
        };
        let others = || self.seats.0.iter().filter(|(key, seat)| Some(key.as_str()) != held && seat.is_held());
        if others().any(|(_, seat)| seat.actor == actor) {
            return Err(Error::new("taken", "someone else is playing under that name"));
        }
        if others().count() >= MOST_SEATS {
            return Err(Error::new("full", format!("there are {MOST_SEATS} players already")));
        }
        let key = crate::secret().map_err(|error| Error::new("failed", error.to_string()))?;
        outcomes(self.play(Call::Send(IDENTIFY.into(), args)))?;
        self.seats.0.retain(|other, seat| Some(other.as_str()) != held && seat.is_held());
        let seat = Seat {
            actor,
            allowance,
            turn: Arc::default(),
            is_connected: false,
            last_seen: Instant::now(),
            steps: self.steps(),
        };
        self.seats.0.insert(key.clone(), seat);
        self.reply(&key, None).map(|envelope| (key, envelope))
    }

    pub(crate) fn begin(&mut self, key: &str, tool: &str, mut args: Arguments) -> Result<Begun> {
        let (rules, actor) = (self.session.rules.clone(), self.seats.get(key)?.actor.clone());
        args.values().try_for_each(tools::check_text)?;
        if args.insert("self".into(), actor.into()).is_some() {
            return Err(Error::new("unknown-argument", "a player acts only as itself, so no tool takes `self`"));
        }
        match (tools::action(rules.manifest(), tool), tools::view(rules.manifest(), tool)) {
            (Some(_), _) => match refusal(tool, &outcomes(self.play(Call::Send(tool.into(), args)))?) {
                Some(reason) => self.reply(key, Some(reason)).map(Begun::Answered),
                None => Ok(Begun::Acting),
            },
            (_, Some(_)) if tool == ENVELOPE => self.reply(key, None).map(Begun::Answered),
            (_, Some(_)) => self.session.world.query(tool, args).map(|value: Value| {
                Begun::Answered(value.as_str().map_or_else(|| words::to_json(&value), String::from))
            }),
            _ => Err(Error::new("unknown-tool", format!("there is no tool called `{tool}`"))),
        }
    }

    pub(crate) fn is_busy(&mut self, key: &str) -> Result<bool> {
        let args = serde_json::json!({"self": self.seats.get(key)?.actor});
        if tools::view(self.session.rules.manifest(), BUSY).is_some() {
            self.session.world.query(BUSY, args)
        } else {
            Ok(false)
        }
    }

    /// What the player perceives. Nothing is marked as told.
    pub(crate) fn envelope(&mut self, key: &str, refusal: Option<&Value>) -> Result<String> {
        let mut args = serde_json::json!({"self": self.seats.get(key)?.actor});
        let takes_refusal = tools::view(self.session.rules.manifest(), ENVELOPE)
            .is_some_and(|view| view.fields.iter().any(|field| field.name == "refusal"));
        let preface = match refusal {
            Some(reason) if takes_refusal => {
                args["refusal"] = reason.clone();
                String::new()
            }
            Some(reason) => format!("Refused: {}\n", words::value(reason)),
            None => String::new(),
        };
        self.session.world.query(ENVELOPE, args).map(|envelope: String| preface + &envelope)
    }

    pub(crate) fn reply(&mut self, key: &str, refusal: Option<&Value>) -> Result<String> {
        let envelope = self.envelope(key, refusal)?;
        if self.session.rules.manifest().event_id("replied").is_some() {
            let who = Map::from_iter([("who".into(), self.seats.get(key)?.actor.clone().into())]);
            outcomes(self.play(Call::Send("replied".into(), who)))?;
        }
        Ok(envelope)
    }

    /// A whole call, where time moves only as players act.
    pub(crate) fn take_turn(&mut self, key: &str, tool: &str, args: Arguments) -> Result<String> {
        if let Begun::Answered(answer) = self.begin(key, tool, args)? {
            return Ok(answer);
        }
        for _ in 0..LONGEST_ACTION {
            outcomes(self.play(Call::Advance(1)))?;
            if !self.is_busy(key)? {
                break;
            }
        }
        self.reply(key, None)
    }
}
