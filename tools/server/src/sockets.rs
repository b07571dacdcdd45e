//! The two WebSocket conversations. Each request has an `id`, which its one answer repeats.

use std::collections::VecDeque;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;
use serde_json::{Value, json};
use tagalong_runtime::Error;
use tagalong_runtime::script::{Answer, json_line};
use tagalong_session::words;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};

use crate::live::Live;
use crate::players::{Allowance, Arguments, IDENTIFIES_PER_SECOND};
use crate::tools::{self, IDENTIFY};
use crate::workbench::Shown;

/// A client that takes longer to accept a message is dropped.
const PATIENCE: Duration = Duration::from_secs(10);
const MOST_WAITING: usize = 256;
const UPDATE_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ToolCall {
    tool: String,
    #[serde(default)]
    args: Arguments,
}

enum Happening {
    Request(Value, Result<Value, Error>),
    /// The world has changed.
    Change,
}

/// `None` from any method means that the client is gone.
struct Conversation {
    socket: WebSocket,
    changes: watch::Receiver<u64>,
    next_update: Instant,
    allowance: Allowance,
}

impl Conversation {
    fn new(socket: WebSocket, live: &Live) -> Self {
        let mut changes = live.changes();
        changes.mark_changed();
        Self { socket, changes, next_update: Instant::now(), allowance: Allowance::new(100.0) }
    }

    async fn next(&mut self) -> Option<Happening> {
        loop {
            let update = async {
                sleep_until(self.next_update).await;
                self.changes.changed().await
            };
            let message = tokio::select! {
                biased;
                changed = update => {
                    self.next_update = Instant::now() + UPDATE_INTERVAL;
                    return changed.ok().map(|()| Happening::Change);
                }
                message = self.socket.recv() => message?.ok()?,
            };
            if let Message::Text(_) | Message::Binary(_) = message {
                let mut request = json_line(message.to_text().unwrap_or_default());
                let id = request.as_mut().ok().and_then(|request| request.as_object_mut()?.shift_remove("id"));
                return Some(Happening::Request(id.unwrap_or_default(), self.allowance.spend().and(request)));
            }
        }
    }

    async fn send(&mut self, message: Value) -> Option<()> {
        timeout(PATIENCE, self.socket.send(words::to_json(&message).into())).await.ok()?.ok()
    }

    async fn answer(&mut self, id: Value, answer: Answer) -> Option<()> {
        let mut message = json!(answer);
        message["id"] = id;
        self.send(message).await
    }
}

pub fn parse<T: serde::de::DeserializeOwned>(request: Value) -> Result<T, Error> {
    serde_json::from_value(request).map_err(|error| Error::new("bad-request", error.to_string()))
}

pub async fn player(socket: WebSocket, live: &Live) {
    let mut key = None;
    play(Conversation::new(socket, live), live, &mut key).await;
    live.with(|table| key.map(|key| table.seats.leave(&key))).await;
}

/// Calls are answered in order, and the player goes on perceiving while one takes time.
async fn play(mut conversation: Conversation, live: &Live, key: &mut Option<String>) -> Option<()> {
    let (mut reloads, mut perceived, mut newcomer) = (None, None, Allowance::new(IDENTIFIES_PER_SECOND));
    let (mut waiting, mut running) = (VecDeque::<(Value, Result<Value, Error>)>::new(), JoinSet::new());
    loop {
        while running.is_empty()
            && let Some((id, request)) = waiting.pop_front()
        {
            match request.and_then(parse) {
                Ok(ToolCall { tool, args }) if tool == IDENTIFY => {
                    conversation.answer(id, Answer::of(identify(live, key, args, &mut newcomer).await)).await?
                }
                Ok(ToolCall { tool, args }) => {
                    let (live, key) = (live.clone(), key.clone().unwrap_or_default());
                    running.spawn(async move { (id, live.call(&key, &tool, args).await) });
                }
                Err(error) => conversation.answer(id, Answer::Error(error)).await?,
            }
        }
        let happening = tokio::select! {
            Some(ended) = running.join_next() => {
                let (id, reply) = ended.ok()?;
                conversation.answer(id, Answer::of(reply)).await?;
                continue;
            }
            happening = conversation.next() => happening?,
        };
        match happening {
            Happening::Request(id, _) if waiting.len() >= MOST_WAITING => {
                conversation
                    .answer(
                        id,
                        Answer::Error(Error::new("too-fast", "too many calls are waiting; this one was not made")),
                    )
                    .await?
            }
            Happening::Request(id, request) => waiting.push_back((id, request)),
            Happening::Change => {
                let (rules, version, envelope) = live
                    .with(|table| {
                        (table.session.rules.clone(), table.reloads, key.as_ref().map(|key| table.envelope(key, None)))
                    })
                    .await;
                if reloads.replace(version) != Some(version) {
                    let (manifest, problem) = (rules.manifest(), tools::require_playable(rules.manifest()).err());
                    let tools = if problem.is_none() { tools::list(manifest) } else { Vec::new() };
                    conversation.send(json!({"game": {"name": manifest.name, "doc": manifest.doc, "tools": tools, "problem": problem}})).await?;
                }
                if let Some(envelope) = envelope.filter(|now| perceived.as_ref() != Some(now)) {
                    conversation.send(json!({"perceived": Answer::of(perceived.insert(envelope).clone())})).await?;
                }
            }
        }
    }
}

async fn identify(
    live: &Live,
    key: &mut Option<String>,
    args: Arguments,
    allowance: &mut Allowance,
) -> Result<String, Error> {
    allowance.spend()?;
    let (given, envelope) = live.identify(key.as_deref(), args).await?;
    live.with(|table| table.seats.get(key.insert(given)).map(|seat| seat.is_connected = true)).await?;
    Ok(envelope)
}

pub async fn workbench(socket: WebSocket, live: &Live) -> Option<()> {
    let (mut conversation, mut shown) = (Conversation::new(socket, live), Shown::default());
    loop {
        let answer = match conversation.next().await? {
            Happening::Request(id, request) => Some((
                id,
                live.with(|table| request.and_then(parse).map_or_else(Answer::Error, |order| table.obey(order))).await,
            )),
            Happening::Change => None,
        };
        // The page has the new state by the time it reads the answer.
        for update in live.with(|table| table.updates(&mut shown, live.has_clock())).await {
            conversation.send(update).await?;
        }
        if let Some((id, answer)) = answer {
            conversation.answer(id, answer).await?;
        }
    }
}
