//! Streams of calls, in the forms that Tagalong and a Lua peer each take, with one checksum for any outcome.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};
use tagalong_runtime::manifest::Field;
use tagalong_runtime::packed::{Batch, Reply};
use tagalong_runtime::script::Call;
use tagalong_runtime::{Manifest, World};

use crate::race::{Checksum, Contender, race};
use crate::{BATCH, peers};

/// The code that starts a packed `set`.
const SET: f64 = -5.0;
/// What an outcome's first, second and third fields count for.
const WEIGHTS: [i64; 3] = [7, 101, 1009];

/// One step of SplitMix64.
pub fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Three independent draws for the call at this position.
pub fn draws(position: usize) -> [usize; 3] {
    [0, 20, 40].map(|shift| ((mix(position as u64) >> shift) & 0xf_ffff) as usize)
}

pub fn send(event: &str, args: Value) -> Call {
    Call::Send(event.into(), args.as_object().cloned().unwrap_or_default())
}

fn number(manifest: &Manifest, ty: &str, value: Option<&Value>) -> f64 {
    let position = |name: &str| match manifest.members(ty.trim_end_matches('?')) {
        Some(members) => members.iter().position(|member| member == name),
        None => manifest.actor_id(name),
    };
    match value {
        Some(Value::String(name)) => position(name).map_or(f64::NAN, |id| id as f64),
        other => other.and_then(Value::as_f64).unwrap_or(f64::NAN),
    }
}

/// Takes events whose arguments are numbers, actors and members, `advance`, and `set` of a stat with no keys.
pub fn packed(manifest: &Manifest, calls: &[Call]) -> Result<Batch> {
    let mut batch = Batch::default();
    for call in calls {
        match call {
            Call::Advance(ticks) => batch.advance(*ticks),
            Call::Send(name, args) => {
                let id = manifest.event_id(name).context("no such event")?;
                let argument = |field: &Field| number(manifest, &field.ty, args.get(&field.name));
                batch.send(id, &manifest.events[id].fields.iter().map(argument).collect::<Vec<_>>())
            }
            Call::Set(place, value) => {
                let id = manifest.state.iter().position(|state| state.name == place.name).context("no such stat")?;
                let actor = place.actor.as_deref().and_then(|name| manifest.actor_id(name)).context("no such actor")?;
                batch.numbers(&[SET, id as f64, actor as f64, number(manifest, &manifest.state[id].ty, Some(value))])
            }
            other => bail!("cannot pack {other:?}"),
        };
    }
    Ok(batch)
}

/// For Lua: the name of each call, its first argument and its second.
pub fn columns(manifest: &Manifest, calls: &[Call]) -> Result<Value> {
    let (mut events, mut firsts, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
    for call in calls {
        let (event, first, second) = match call {
            Call::Advance(1) => ("advance".to_string(), Value::Null, Value::Null),
            Call::Send(name, args) => {
                let fields = &manifest.events[manifest.event_id(name).context("no such event")?].fields;
                let argument = |index: usize| json!(fields.get(index).and_then(|field| args.get(&field.name)));
                (name.clone(), argument(0), argument(1))
            }
            Call::Set(place, value) => (format!("set {}", place.name), json!(place.actor), value.clone()),
            other => bail!("no peer takes {other:?}"),
        };
        events.push(event);
        firsts.push(first);
        seconds.push(second);
    }
    Ok(json!({"events": events, "firsts": firsts, "seconds": seconds}))
}

fn positions<'a>(names: impl Iterator<Item = &'a String>) -> Value {
    Value::Object(names.enumerate().map(|(id, name)| (name.clone(), json!(id))).collect())
}

/// For Lua: the numbers that the checksum knows each outcome, actor and member by.
pub fn ids(manifest: &Manifest) -> Value {
    let mut ids: Map<String, Value> =
        manifest.enums.iter().map(|found| (found.name.clone(), positions(found.members.iter()))).collect();
    ids.insert("outcome".into(), positions(manifest.outcomes.iter().map(|outcome| &outcome.name)));
    ids.insert("actor".into(), positions(manifest.actors.iter().map(|actor| &actor.name)));
    Value::Object(ids)
}

/// How a field counts in the checksum.
#[derive(Clone, Copy)]
enum Counted {
    Whole,
    Thousandths,
    Length,
}

/// Reads outcomes as a peer's `report` does.
pub struct Reader(Vec<Vec<Counted>>);

impl Reader {
    pub fn new(manifest: &Manifest) -> Self {
        let counted = |field: &Field| match field.ty.as_str() {
            "number" => Counted::Thousandths,
            "text" => Counted::Length,
            _ => Counted::Whole,
        };
        Self(manifest.outcomes.iter().map(|outcome| outcome.fields.iter().map(counted).collect()).collect())
    }

    pub fn read(&self, reply: &Reply, checksum: &mut Checksum) -> Result<()> {
        for outcomes in reply.results() {
            let mut rest = outcomes?;
            while !rest.0.is_empty() {
                let id = rest.number()? as usize;
                let mut code = id as i64;
                for (counted, weight) in self.0[id].iter().zip(WEIGHTS) {
                    let number = rest.number()?;
                    let amount = match counted {
                        // `none` is NaN, which converts to 0.
                        Counted::Whole => number as i64,
                        Counted::Thousandths => (number * 1000.0 + 0.5) as i64,
                        Counted::Length => {
                            // Text has six bytes to a number.
                            rest.take((number as usize).div_ceil(6))?;
                            number as i64
                        }
                    };
                    code += amount * weight;
                }
                checksum.add(code);
            }
        }
        Ok(())
    }
}

/// Races Tagalong against one script, on LuaJIT and on Luau.
pub fn race_script(
    title: &str,
    script: &str,
    globals: &str,
    count: usize,
    mut ours: impl FnMut(usize) -> Result<f64>,
) -> Result<()> {
    race(
        title,
        [
            Contender { name: "Tagalong", count, play: Box::new(&mut ours) },
            Contender { name: "LuaJIT", count, play: peers::lua(script, globals)? },
        ],
    )?;
    peers::luau(script, globals, count, &mut ours)
}

/// Races one game's calls. `more` is Lua that sets the script's other globals.
pub fn race_calls(title: &str, script: &str, more: &str, mut world: World, calls: &[Call]) -> Result<()> {
    let manifest = world.pack().manifest();
    let batches = calls.chunks(BATCH).map(|calls| packed(manifest, calls)).collect::<Result<Vec<_>>>()?;
    let globals = peers::globals(&[("stream", columns(manifest, calls)?), ("ids", ids(manifest))]) + more;
    let reader = Reader::new(manifest);
    race_script(title, script, &globals, calls.len(), |_| {
        let mut checksum = Checksum::default();
        world.restart(0)?;
        for batch in &batches {
            reader.read(&world.run(batch)?, &mut checksum)?;
        }
        Ok(checksum.value())
    })
}
