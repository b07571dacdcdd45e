//! Calls as JSON objects, one to a line: what `tagalong run` plays and what a recording holds.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Error, NewActor, Outcome, Place, Result, StandardFloats, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Send(String, Map<String, Value>),
    Preview(String, Map<String, Value>),
    Query(String, Map<String, Value>),
    Advance(u64),
    Get(Place),
    Set(Place, Value),
    Spawn(NewActor),
    Despawn(String),
    Tag {
        tag: String,
        actor: String,
    },
    Untag {
        tag: String,
        actor: String,
    },
    Actors(Option<String>),
    Digest,
    /// A save travels as hexadecimal text.
    Save,
    Load(Vec<u8>),
    /// A `load` with `"drop-missing": true`. Its value is what went.
    LoadDroppingMissing(Vec<u8>),
    /// Begins a new game with this seed.
    Start(u64),
    /// Packed calls. NaN travels as `null`.
    Run(Vec<f64>),
    /// Picks the language of all later text.
    Language(String),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Outcomes(Vec<Outcome>),
    Value(Value),
    Error(Error),
}

impl Answer {
    pub fn of(result: Result<impl Into<Value>>) -> Self {
        result.map_or_else(Self::Error, |value| Self::Value(value.into()))
    }
}

const VERBS: [&str; 17] = [
    "send", "preview", "query", "advance", "get", "set", "spawn", "despawn", "tag", "untag", "actors", "digest",
    "save", "load", "start", "run", "language",
];

fn bad_line(message: impl Into<String>) -> Error {
    Error::new("bad-script-line", message)
}

/// A line's keys, each taken once.
struct Keys(Map<String, Value>);

impl Keys {
    fn optional<T: serde::de::DeserializeOwned + Default>(&mut self, key: &str) -> Result<T> {
        let value = self.0.shift_remove(key).filter(|value| !value.is_null());
        value.map_or_else(
            || Ok(T::default()),
            |value| serde_json::from_value(value).map_err(|error| bad_line(format!("`{key}`: {error}"))),
        )
    }

    fn required(&mut self, key: &str) -> Result<String> {
        self.optional::<Option<String>>(key)?.ok_or_else(|| bad_line(format!("this line needs a name as its `{key}`")))
    }

    fn place(&mut self, verb: &str) -> Result<Place> {
        Ok(Place { name: self.required(verb)?, actor: self.optional("actor")?, key: self.optional("key")? })
    }
}

pub fn json_line(line: &str) -> Result<Value> {
    let _floats = StandardFloats::begin();
    serde_json::from_str(line).map_err(|error| bad_line(format!("this line is not JSON: {error}")))
}

impl Call {
    pub fn parse(line: &str) -> Result<Self> {
        Self::from_json(json_line(line)?)
    }

    pub fn from_json(line: Value) -> Result<Self> {
        let Value::Object(keys) = line else {
            return Err(bad_line("a line is an object, such as {\"send\": \"EVENT\"}"));
        };
        let verb = VERBS.into_iter().find(|verb| keys.contains_key(*verb));
        let mut keys = Keys(keys);
        let call = match verb.unwrap_or_default() {
            "send" => Self::Send(keys.required("send")?, keys.optional("args")?),
            "preview" => Self::Preview(keys.required("preview")?, keys.optional("args")?),
            "query" => Self::Query(keys.required("query")?, keys.optional("args")?),
            "advance" => {
                let ticks =
                    keys.optional::<Value>("advance")?.as_f64().filter(|ticks| *ticks >= 0.0 && ticks.fract() == 0.0);
                Self::Advance(
                    ticks.ok_or_else(|| bad_line("`advance` takes a whole number of ticks, 0 or more"))? as u64
                )
            }
            "get" => Self::Get(keys.place("get")?),
            "set" => Self::Set(
                keys.place("set")?,
                keys.0.shift_remove("value").ok_or_else(|| bad_line("`set` needs a `value`"))?,
            ),
            "spawn" => Self::Spawn(NewActor {
                name: keys.required("spawn")?,
                like: keys.optional("like")?,
                stats: keys.optional("stats")?,
                tags: keys.optional("tags")?,
            }),
            "despawn" => Self::Despawn(keys.required("despawn")?),
            "tag" => Self::Tag { tag: keys.required("tag")?, actor: keys.required("actor")? },
            "untag" => Self::Untag { tag: keys.required("untag")?, actor: keys.required("actor")? },
            "actors" => Self::Actors(keys.optional("actors")?),
            "digest" => keys.optional::<bool>("digest").map(|_| Self::Digest)?,
            "save" => keys.optional::<bool>("save").map(|_| Self::Save)?,
            "load" => {
                let save = hex::decode(keys.required("load")?)
                    .map_err(|_| bad_line("`load` takes a save as hexadecimal text"))?;
                if keys.optional("drop-missing")? { Self::LoadDroppingMissing(save) } else { Self::Load(save) }
            }
            "language" => Self::Language(keys.required("language")?),
            "start" => Self::Start(keys.optional("start")?),
            "run" => Self::Run(
                keys.optional::<Vec<Option<f64>>>("run")?
                    .into_iter()
                    .map(|number| number.unwrap_or(f64::NAN))
                    .collect(),
            ),
            _ => {
                let found = keys.0.keys().next().map_or(String::new(), |key| format!(", not `{key}`"));
                return Err(bad_line(format!("a line needs one of {}{found}", VERBS.join(", "))));
            }
        };
        keys.0
            .keys()
            .next()
            .map_or(Ok(call), |stray| Err(bad_line(format!("`{}` takes no `{stray}`", verb.unwrap_or_default()))))
    }

    pub fn to_json(&self) -> Value {
        let place =
            |verb: &str, place: &Place| serde_json::json!({ verb: place.name, "actor": place.actor, "key": place.key });
        let mut line = match self {
            Self::Send(name, args) => serde_json::json!({ "send": name, "args": args }),
            Self::Preview(name, args) => serde_json::json!({ "preview": name, "args": args }),
            Self::Query(name, args) => serde_json::json!({ "query": name, "args": args }),
            Self::Advance(ticks) => serde_json::json!({ "advance": ticks }),
            Self::Get(at) => place("get", at),
            Self::Set(at, _) => place("set", at),
            Self::Spawn(actor) => {
                serde_json::json!({ "spawn": actor.name, "like": actor.like, "stats": actor.stats, "tags": actor.tags })
            }
            Self::Actors(tag) => return serde_json::json!({ "actors": tag }),
            Self::Digest => serde_json::json!({ "digest": true }),
            Self::Start(seed) => serde_json::json!({ "start": seed }),
            Self::Run(calls) => return serde_json::json!({ "run": calls }),
            Self::Language(tag) => serde_json::json!({ "language": tag }),
            Self::Save => serde_json::json!({ "save": true }),
            Self::Load(save) => serde_json::json!({ "load": hex::encode(save) }),
            Self::LoadDroppingMissing(save) => serde_json::json!({ "load": hex::encode(save), "drop-missing": true }),
            Self::Despawn(actor) => serde_json::json!({ "despawn": actor }),
            Self::Tag { tag, actor } => serde_json::json!({ "tag": tag, "actor": actor }),
            Self::Untag { tag, actor } => serde_json::json!({ "untag": tag, "actor": actor }),
        };
        if let Value::Object(keys) = &mut line {
            keys.retain(|_, value| {
                !(value.is_null()
                    || value.as_array().is_some_and(Vec::is_empty)
                    || value.as_object().is_some_and(Map::is_empty))
            });
            keys.extend(if let Self::Set(_, value) = self { Some(("value".into(), value.clone())) } else { None });
        }
        line
    }
}

impl World {
    pub fn play(&mut self, call: &Call) -> Answer {
        let outcomes = match call {
            Call::Query(name, args) => return Answer::of(self.query::<Value>(name, args)),
            Call::Get(place) => return Answer::of(self.get::<Value>(place)),
            Call::Actors(tag) => return Answer::of(self.actors(tag.as_deref())),
            Call::Digest => return Answer::of(self.digest().map(|digest| format!("{digest:016x}"))),
            Call::Save => return Answer::of(self.save().map(hex::encode)),
            Call::Load(save) => self.load(save).map(|()| Vec::new()),
            Call::LoadDroppingMissing(save) => return Answer::of(self.load_dropping_missing(save)),
            Call::Language(tag) => self.set_language(tag).map(|()| Vec::new()),
            Call::Start(seed) => self.restart(*seed).map(|()| Vec::new()),
            Call::Run(calls) => return Answer::of(self.run(calls).map(|reply| reply.0)),
            Call::Send(event, args) => self.send(event, args),
            Call::Preview(event, args) => self.preview(event, args),
            Call::Advance(ticks) => self.advance(*ticks),
            Call::Set(place, value) => self.set(place, value),
            Call::Spawn(actor) => self.spawn(actor),
            Call::Despawn(actor) => self.despawn(actor),
            Call::Tag { tag, actor } => self.tag(actor, tag),
            Call::Untag { tag, actor } => self.untag(actor, tag),
        };
        outcomes.map_or_else(Answer::Error, Answer::Outcomes)
    }
}
