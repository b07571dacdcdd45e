//! The calls that a search tries from each state.

use serde_json::{Map, Value};
use tagalong_runtime::script::Call;
use tagalong_runtime::{Manifest, Type};

const NUMBERS: [i64; 6] = [1, 0, 10, 100, 1000, 10_000];
const WAITS: [u64; 4] = [1, 10, 600, 36_000];
const MOST_PER_EVENT: usize = 1000;

pub struct Moves<'a> {
    pub manifest: &'a Manifest,
    pub actors: &'a [String],
    /// Set once some argument has more values than were tried.
    pub is_sampled: bool,
}

impl Moves<'_> {
    /// With no `events`, all of them.
    pub fn all(&mut self, events: &[String], uses_time: bool) -> Vec<Call> {
        let mut calls = Vec::new();
        for event in self
            .manifest
            .events
            .iter()
            .filter(|event| !event.name.starts_with('#') && (events.is_empty() || events.contains(&event.name)))
        {
            let fields = self.manifest.resolve_fields(&event.fields).unwrap_or_default();
            calls.extend(self.combinations(&fields).into_iter().map(|args| Call::Send(event.name.clone(), args)));
        }
        if uses_time && (events.is_empty() || events.iter().any(|event| event == "advance")) {
            self.is_sampled = true;
            calls.extend(WAITS.map(Call::Advance));
        }
        calls
    }

    fn combinations(&mut self, fields: &[(String, Type)]) -> Vec<Map<String, Value>> {
        fields.iter().fold(vec![Map::new()], |partial, (name, ty)| {
            let values = self.values(ty);
            self.is_sampled |= partial.len() * values.len() > MOST_PER_EVENT;
            let extended = |args: &Map<String, Value>, value: &Value| {
                args.clone().into_iter().chain([(name.clone(), value.clone())]).collect()
            };
            partial
                .iter()
                .flat_map(|args| values.iter().map(move |value| extended(args, value)))
                .take(MOST_PER_EVENT)
                .collect()
        })
    }

    fn values(&mut self, ty: &Type) -> Vec<Value> {
        self.is_sampled |= matches!(ty, Type::Int | Type::Number | Type::Text | Type::List(_));
        match ty {
            Type::Bool => vec![false.into(), true.into()],
            Type::Int | Type::Number => NUMBERS.map(Value::from).into(),
            Type::Text => vec!["a".into()],
            Type::Actor => self.actors.iter().map(|actor| actor.as_str().into()).collect(),
            Type::Enum(id) => self.manifest.enums[*id].members.iter().map(|member| member.as_str().into()).collect(),
            Type::Optional(inner) => [Value::Null].into_iter().chain(self.values(inner)).collect(),
            Type::List(item) => [Vec::new()]
                .into_iter()
                .chain(self.values(item).into_iter().take(2).map(|item| vec![item]))
                .map(Value::from)
                .collect(),
            Type::Record(fields) => self.combinations(fields).into_iter().map(Value::from).collect(),
        }
    }
}
