//! One running game.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wasmtime::component::{ComponentNamedList, Lift, Lower};

use crate::exports::{Exports, Fallible, GuestError, GuestValue, Playing};
use crate::fit::Translation;
use crate::pack::Sandbox;
use crate::packed::Reply;
use crate::recording::Entry;
use crate::script::Call;
use crate::{Error, Pack, Result, StandardFloats, values};

/// Something that the rules tell the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub args: Map<String, Value>,
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    let _floats = StandardFloats::begin();
    serde_json::from_value(value).map_err(|error| Error::new("wrong-type", error.to_string()))
}

impl Outcome {
    /// Its fields as a struct, if it is called `name`.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        (self.name == name).then(|| typed(self.args.clone().into())).transpose()
    }

    /// As a variant of an enum marked `#[serde(rename_all = "kebab-case")]`.
    pub fn into_variant<T: DeserializeOwned>(self) -> Result<T> {
        typed(Map::from_iter([(self.name, self.args.into())]).into())
    }
}

/// A stat of one actor, or a fact.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub name: String,
    pub actor: Option<String>,
    pub key: Vec<Value>,
}

impl Place {
    pub fn stat(actor: &str, name: &str) -> Self {
        Self { actor: Some(actor.into()), ..Self::fact(name) }
    }

    pub fn fact(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a key: an actor's or member's name, or an int.
    pub fn key(mut self, key: impl Into<Value>) -> Self {
        self.key.push(key.into());
        self
    }

    fn keys(&self) -> Vec<GuestValue> {
        self.key.iter().map(values::head).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewActor {
    pub name: String,
    /// Another actor, whose stats and tags it starts with.
    pub like: Option<String>,
    pub stats: Map<String, Value>,
    pub tags: Vec<String>,
}

pub struct World {
    pack: Pack,
    sandbox: Sandbox,
    /// The tag that the host last asked for, and the one that these rules have for it.
    language: [String; 2],
    /// The seed, while nothing has happened since the game began.
    pub(crate) untouched: Option<u64>,
    pub(crate) recording: Option<Vec<Entry>>,
    translation: Translation,
}

impl World {
    pub(crate) fn start(pack: Pack, sandbox: Sandbox, seed: u64) -> Result<Self> {
        let (language, translation) = Default::default();
        let mut world = Self { pack, sandbox, language, untouched: None, recording: None, translation };
        world.restart(seed)?;
        Ok(world)
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// Begins a new game in the same instance.
    pub fn restart(&mut self, seed: u64) -> Result<()> {
        let result = self.call(|exports| exports.start, (seed,));
        self.recorded(result, || Ok(Call::Start(seed))).inspect(|()| self.untouched = Some(seed))
    }

    /// Picks the language of all later text, by a tag such as `pl`. With an empty one, text is as it was written.
    /// It is no part of the state, and outlasts a load, a restart and a reload.
    pub fn set_language(&mut self, tag: &str) -> Result<()> {
        self.language = [tag.into(), self.query(tagalong_abi::message::CHOOSING, serde_json::json!({ "tag": tag }))?];
        Ok(())
    }

    /// The pack's tag for the language that is picked, or else empty.
    pub fn language(&self) -> &str {
        &self.language[1]
    }

    /// Picks the language that another world was asked for. If these rules lack it, it is kept for later ones.
    pub fn follow_language(&mut self, other: &Self) {
        let [asked, _] = &other.language;
        if !asked.is_empty() && self.set_language(asked).is_err() {
            self.language[0].clone_from(asked);
        }
    }

    /// `args` is a struct or map of the event's parameters, or `()`. A refusal is the outcome `refused`, not an error.
    pub fn send(&mut self, event: &str, args: impl Serialize) -> Result<Vec<Outcome>> {
        let args = values::to_json(args)?;
        let result = match self.by_shortcut(event, &args, false) {
            Some(result) => result,
            None => self.outcomes(|exports| exports.send, (event.into(), values::arguments(&args)?)),
        };
        self.recorded(result, || Ok(Call::Send(event.into(), typed::<Option<_>>(args)?.unwrap_or_default())))
    }

    /// What [`World::send`] would give, changing nothing.
    pub fn preview(&mut self, event: &str, args: impl Serialize) -> Result<Vec<Outcome>> {
        let args = values::to_json(args)?;
        match self.by_shortcut(event, &args, true) {
            Some(result) => result,
            None => self.outcomes(|exports| exports.preview, (event.into(), values::arguments(args)?)),
        }
    }

    pub fn advance(&mut self, ticks: u64) -> Result<Vec<Outcome>> {
        let result = self.outcomes(|exports| exports.advance, (ticks.try_into().unwrap_or(i64::MAX),));
        self.recorded(result, || Ok(Call::Advance(ticks)))
    }

    /// Evaluates a `def`, a `value` or a built-in query.
    pub fn query<T: DeserializeOwned>(&mut self, name: &str, args: impl Serialize) -> Result<T> {
        typed(values::answer(self.call(|exports| exports.query, (name.into(), values::arguments(args)?))?)?)
    }

    pub fn get<T: DeserializeOwned>(&mut self, place: &Place) -> Result<T> {
        typed(values::answer(
            self.call(|exports| exports.get, (place.name.clone(), place.actor.clone(), place.keys()))?,
        )?)
    }

    pub fn set(&mut self, place: &Place, value: impl Serialize) -> Result<Vec<Outcome>> {
        let mut fields = Vec::new();
        values::flatten(String::new(), values::to_json(&value)?, &mut fields);
        let result =
            self.outcomes(|exports| exports.set, (place.name.clone(), place.actor.clone(), place.keys(), fields));
        self.recorded(result, || Ok(Call::Set(place.clone(), values::to_json(value)?)))
    }

    pub fn spawn(&mut self, actor: &NewActor) -> Result<Vec<Outcome>> {
        let result = self.outcomes(
            |exports| exports.spawn,
            (actor.name.clone(), actor.like.clone(), values::arguments(&actor.stats)?, actor.tags.clone()),
        );
        self.recorded(result, || Ok(Call::Spawn(actor.clone())))
    }

    pub fn despawn(&mut self, actor: &str) -> Result<Vec<Outcome>> {
        let result = self.outcomes(|exports| exports.despawn, (actor.into(),));
        self.recorded(result, || Ok(Call::Despawn(actor.into())))
    }

    pub fn tag(&mut self, actor: &str, tag: &str) -> Result<Vec<Outcome>> {
        let result = self.outcomes(|exports| exports.tag, (tag.into(), actor.into()));
        self.recorded(result, || Ok(Call::Tag { tag: tag.into(), actor: actor.into() }))
    }

    pub fn untag(&mut self, actor: &str, tag: &str) -> Result<Vec<Outcome>> {
        let result = self.outcomes(|exports| exports.untag, (tag.into(), actor.into()));
        self.recorded(result, || Ok(Call::Untag { tag: tag.into(), actor: actor.into() }))
    }

    /// Those with a tag, in the order they joined; with none, every actor, oldest first.
    pub fn actors(&mut self, tag: Option<&str>) -> Result<Vec<String>> {
        self.call(|exports| exports.actors, (tag.map(String::from),))
    }

    /// Makes many calls at once through the packed interface. See [`crate::packed::Batch`].
    pub fn run(&mut self, calls: &[f64]) -> Result<Reply> {
        let mut reply = Reply::default();
        self.run_into(calls, &mut reply).map(|()| reply)
    }

    /// As [`World::run`], but replaces an earlier reply, and so allocates nothing once that is large enough.
    pub fn run_into(&mut self, calls: &[f64], reply: &mut Reply) -> Result<()> {
        let result = self.cross(calls, reply);
        self.recorded(result, || Ok(Call::Run(calls.into())))
    }

    pub(crate) fn run_unrecorded(&mut self, calls: &[f64]) -> Result<Reply> {
        let mut reply = Reply::default();
        self.cross(calls, &mut reply).map(|()| reply)
    }

    fn cross(&mut self, calls: &[f64], reply: &mut Reply) -> Result<()> {
        let short: [f64; 6] = std::array::from_fn(|index| calls.get(index).copied().unwrap_or_default());
        let numbers = if calls.len() <= short.len() {
            self.call(|exports| exports.run_short, (calls.len() as u8, short.into()))?
        } else {
            self.call(|exports| exports.run, (calls,))?
        };
        reply.0.clear();
        reply.0.extend(self.sandbox.read(&numbers).iter().map(|&bits| f64::from_bits(u64::from_le(bits))));
        Ok(())
    }

    /// [`World::run_into`], with the ids of typed bindings that have this [interface](crate::fit).
    #[inline]
    pub fn run_as(&mut self, interface: &[u8], calls: &[f64], reply: &mut Reply) -> Result<()> {
        if self.pack.has_the_ids_of(interface) {
            return self.run_into(calls, reply);
        }
        let fit = self.pack.fit(interface)?;
        let mut translation = std::mem::take(&mut self.translation);
        fit.calls(calls, &mut translation)?;
        self.run_into(&translation.calls, &mut translation.reply)?;
        fit.reply(&translation, reply)?;
        self.translation = translation;
        Ok(())
    }

    pub fn save(&mut self) -> Result<Vec<u8>> {
        self.sandbox.call(|exports| exports.save, ()).map(|(bytes,)| bytes)
    }

    /// A save that is refused leaves the world as it was.
    pub fn load(&mut self, save: &[u8]) -> Result<()> {
        if save.len() > tagalong_abi::limits::SAVE_BYTES {
            return Err(Error::new("limit", "the save is larger than 256 MiB"));
        }
        let result = self.call(|exports| exports.load, (save,));
        self.recorded(result, || Ok(Call::Load(save.into())))
    }

    /// Loads a save that [`World::load`] refuses with `missing-add-on`. Gives what went, such as `actor nyx::nyx`.
    pub fn load_dropping_missing(&mut self, save: &[u8]) -> Result<Vec<String>> {
        let is_within_limit = save.len() <= tagalong_abi::limits::SAVE_BYTES;
        let Some(function) = self.sandbox.exports().load_dropping_missing.filter(|_| is_within_limit) else {
            return self.load(save).map(|()| Vec::new());
        };
        let result = self.call(|_| function, (save,));
        self.recorded(result, || Ok(Call::LoadDroppingMissing(save.into())))
    }

    /// A hash of the whole state, equal on every host that made the same calls.
    pub fn digest(&mut self) -> Result<u64> {
        self.sandbox.call(|exports| exports.digest, ()).map(|(digest,)| digest)
    }

    /// Goes on under other rules, as if saved and loaded. If they cannot take the state, the old rules stay.
    pub fn reload(&mut self, pack: &Pack) -> Result<()> {
        let mut successor = pack.world(0)?;
        successor.load(&self.save()?)?;
        successor.follow_language(self);
        *self = Self { recording: self.recording.take(), ..successor };
        Ok(())
    }

    fn call<P: ComponentNamedList + Lower, T>(
        &mut self,
        function: impl FnOnce(&Exports) -> Fallible<P, T>,
        params: P,
    ) -> Result<T>
    where
        (std::result::Result<T, GuestError>,): ComponentNamedList + Lift,
    {
        self.sandbox.call(function, params)?.0.map_err(|GuestError { code, message }| Error { code, message })
    }

    fn outcomes<P: ComponentNamedList + Lower>(
        &mut self,
        function: impl FnOnce(&Exports) -> Playing<P>,
        params: P,
    ) -> Result<Vec<Outcome>> {
        let outcomes = self.call(function, params)?.into_iter();
        outcomes.map(|outcome| Ok(Outcome { name: outcome.name, args: values::record(outcome.args)? })).collect()
    }
}
