//! A client for an OpenAI-compatible chat endpoint, within budgets.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use ureq::http::Uri;

use super::{Choice, Player};
use crate::tools::Tool;

/// Turns that the model is reminded of. Each envelope stands alone, so older ones add little.
const REMEMBERED_TURNS: usize = 6;
const MOST_TOKENS_PER_REPLY: u64 = 2048;
const MOST_REPLY_BYTES: u64 = 1 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// For an endpoint that reports no usage.
const BYTES_PER_TOKEN: u64 = 4;

pub struct Endpoint {
    /// Up to and including `/v1`.
    pub url: String,
    pub model: String,
    pub key: Option<String>,
    pub timeout: Duration,
    pub retries: u32,
    pub tokens: u64,
}

pub struct Model {
    endpoint: Endpoint,
    agent: ureq::Agent,
    prompt: String,
    opening: Option<String>,
    /// Each is the model's message and what answered it.
    turns: VecDeque<Vec<Value>>,
    /// The id of the call that awaits its reply.
    pending: Option<String>,
    spent: u64,
}

enum Failure {
    /// With how long the endpoint asks us to wait.
    Passing(anyhow::Error, Option<Duration>),
    Final(anyhow::Error),
}

impl Model {
    pub fn new(endpoint: Endpoint, prompt: String) -> Result<Self> {
        let uri: Uri = endpoint
            .url
            .parse()
            .ok()
            .filter(|uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")))
            .context("the URL must start with http:// or https://")?;
        let is_loopback = matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        ensure!(
            endpoint.key.is_none() || is_loopback || uri.scheme_str() == Some("https"),
            "a key is sent only over https, or to this machine"
        );
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(endpoint.timeout))
            .http_status_as_error(false)
            .max_redirects(0);
        let agent = if is_loopback { config.proxy(None) } else { config }.build().into();
        Ok(Self { endpoint, agent, prompt, opening: None, turns: VecDeque::new(), pending: None, spent: 0 })
    }

    fn hear(&mut self, reply: &str) {
        let Some(turn) = self.turns.back_mut() else {
            self.opening = Some(reply.into());
            return;
        };
        turn.push(match self.pending.take() {
            Some(id) => json!({"role": "tool", "tool_call_id": id, "content": reply}),
            None => json!({"role": "user", "content": reply}),
        });
        if self.turns.len() > REMEMBERED_TURNS {
            self.turns.pop_front();
            self.opening = Some("Play on. Earlier turns are left out.".into());
        }
    }

    fn ask(&self, request: &Value) -> Result<Value> {
        let mut tries = 0;
        loop {
            match self.post(request) {
                Ok(reply) => return Ok(reply),
                Err(Failure::Passing(_, wait)) if tries < self.endpoint.retries => {
                    std::thread::sleep(wait.unwrap_or(Duration::from_millis(500 << tries.min(6))).min(LONGEST_WAIT))
                }
                Err(Failure::Passing(error, _) | Failure::Final(error)) => {
                    let message = format!("{error:#}");
                    bail!(
                        "the endpoint failed on try {}: {}",
                        tries + 1,
                        self.endpoint
                            .key
                            .iter()
                            .fold(message, |message, key| message.replace(key, "[key]"))
                            .chars()
                            .take(400)
                            .collect::<String>()
                    );
                }
            }
            tries += 1;
        }
    }

    fn post(&self, body: &Value) -> Result<Value, Failure> {
        let passing = |error: ureq::Error| Failure::Passing(error.into(), None);
        let request = self.agent.post(format!("{}/chat/completions", self.endpoint.url.trim_end_matches('/')));
        let request = self
            .endpoint
            .key
            .iter()
            .fold(request, |request, key| request.header("authorization", format!("Bearer {key}")));
        let mut response = request.send_json(body).map_err(passing)?;
        let wait = response
            .headers()
            .get("retry-after")
            .and_then(|seconds| seconds.to_str().ok()?.parse().ok())
            .map(Duration::from_secs);
        let (status, text) = (
            response.status(),
            response
                .body_mut()
                .with_config()
                .limit(MOST_REPLY_BYTES)
                .lossy_utf8(true)
                .read_to_string()
                .map_err(passing)?,
        );
        match status.as_u16() {
            200 => serde_json::from_str(&text)
                .ok()
                .filter(|reply: &Value| reply["choices"][0]["message"].is_object())
                .ok_or_else(|| Failure::Passing(anyhow!("its reply is not a chat completion"), None)),
            408 | 429 | 500.. => Err(Failure::Passing(anyhow!("{status}: {text}"), wait)),
            _ => Err(Failure::Final(anyhow!("{status}: {text}"))),
        }
    }

    /// Only the first call counts. A malformed one is kept as plain text, since endpoints refuse it in a history.
    fn read(&mut self, message: &Value) -> Choice {
        let (said, function) =
            (message["content"].as_str().unwrap_or_default().to_string(), &message["tool_calls"][0]["function"]);
        let args = match &function["arguments"] {
            Value::String(text) if !text.trim().is_empty() => serde_json::from_str(text).ok(),
            Value::String(_) | Value::Null => Some(Default::default()),
            other => other.as_object().cloned(),
        };
        let Some((tool, args)) = function["name"].as_str().zip(args) else {
            self.turns.push_back(vec![
                json!({"role": "assistant", "content": if said.is_empty() { "(no usable tool call)" } else { &said }}),
            ]);
            return Choice::Fumble {
                said,
                advice: if function.is_null() {
                    "Call one of the tools."
                } else {
                    "A tool call needs a name, and arguments that are one JSON object."
                },
            };
        };
        let id = message["tool_calls"][0]["id"].as_str().map_or_else(|| format!("call{}", self.spent), String::from);
        let call =
            json!({"id": id, "type": "function", "function": {"name": tool, "arguments": json!(args).to_string()}});
        self.turns.push_back(vec![json!({"role": "assistant", "content": said, "tool_calls": [call]})]);
        self.pending = Some(id);
        Choice::Call { tool: tool.into(), args, said, recorded: None }
    }
}

impl Player for Model {
    fn choose(&mut self, reply: &str, tools: &[Tool]) -> Result<Choice> {
        self.hear(reply);
        let opening =
            [json!({"role": "system", "content": self.prompt}), json!({"role": "user", "content": self.opening})];
        let messages: Vec<&Value> = opening.iter().chain(self.turns.iter().flatten()).collect();
        let tools: Vec<Value> = tools.iter().map(|tool| json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters}})).collect();
        let mut request = json!({"model": self.endpoint.model, "messages": messages, "tools": tools});
        let asking = request.to_string().len() as u64 / BYTES_PER_TOKEN;
        let Some(left @ 1..) = self.endpoint.tokens.checked_sub(self.spent.saturating_add(asking)) else {
            return Ok(Choice::Stop("the token budget is spent"));
        };
        request["max_tokens"] = left.min(MOST_TOKENS_PER_REPLY).into();
        let reply = self.ask(&request)?;
        self.spent = self.spent.saturating_add(
            reply["usage"]["total_tokens"]
                .as_u64()
                .filter(|&tokens| tokens > 0)
                .unwrap_or(asking + reply.to_string().len() as u64 / BYTES_PER_TOKEN),
        );
        Ok(self.read(&reply["choices"][0]["message"]))
    }

    fn tokens(&self) -> u64 {
        self.spent
    }
}
