//! The named door: looks names up, calls the engine, and translates its packed reply.

use alloc::string::String;
use alloc::vec::Vec;

use tagalong_abi::descriptor::{Signature, Slot, kind};
use tagalong_abi::layout::{NONE, Word};
use tagalong_abi::limits::KEYS;

use super::Kernel;
use super::exports::tagalong::pack::named::{Field, Guest, Outcome, Value};
use super::named_values::{Fields, Reply, actor, plain_value, unknown};
use crate::digits;
use crate::engine::{self, Write, clock, output};
use crate::failure::Error;
use crate::memory::array;
use crate::pack::{self, WORLD_OWNER};
use crate::state::maps::Key;
use crate::state::{actors, tags};
use crate::values::scratch;
use crate::{failure, values};

type Outcomes = Result<Vec<Outcome>, Error>;

/// Makes one call, and gives its packed result.
#[inline(never)]
fn enter(call: &dyn Fn() -> Result<(), Error>) -> Result<Reply, Error> {
    engine::ensure_started()?;
    output::forget_names();
    output::truncate(0);
    output::begin_result();
    failure::blame_nobody();
    let result = call();
    scratch::reset();
    failure::take().and(result).map(|()| {
        output::end_result();
        Reply(output::numbers().get(1..).unwrap_or_default())
    })
}

#[inline(never)]
fn outcomes(call: &dyn Fn() -> Result<(), Error>) -> Outcomes {
    Ok(enter(call)?.outcomes())
}

fn find(among: &'static [Signature], what: &str, name: &str) -> Result<&'static Signature, Error> {
    among.iter().find(|signature| pack::name(&signature.name) == name).ok_or_else(|| unknown(what, name))
}

fn find_event(name: &str) -> Result<&'static Signature, Error> {
    let (order, event) = (array::<u32>(pack::pack().events_by_name), |id: u32| &pack::events()[id as usize]);
    let found = order.binary_search_by(|&id| pack::name(&event(id).name).cmp(name));
    found.map(|position| event(order[position])).map_err(|_| unknown("event", name))
}

fn arguments(signature: &Signature, args: &[Field]) -> Result<Word, Error> {
    let word = Fields(args).record(pack::ty(signature.params), pack::name(&signature.name), None)?;
    failure::take().map(|()| word)
}

fn find_tag(name: &str) -> Result<u32, Error> {
    let tag = pack::named_tags().iter().position(|tag| pack::name(&tag.name) == name);
    tag.map(|tag| tag as u32).ok_or_else(|| unknown("tag", name))
}

fn find_slot(name: &str, per_actor: bool) -> Result<&'static Slot, Error> {
    let find = |per_actor| {
        pack::public_slots().iter().find(|slot| pack::name(&slot.name) == name && (slot.per_actor != 0) == per_actor)
    };
    find(per_actor).ok_or_else(|| match (find(!per_actor), per_actor) {
        (Some(_), true) => Error::new("bad-argument", &["`", name, "` is a fact, so it belongs to no actor"]),
        (Some(_), false) => Error::new("missing-argument", &["`", name, "` is a stat: say which actor's"]),
        (None, _) => unknown(if per_actor { "stat" } else { "fact" }, name),
    })
}

fn owner(name: Option<&str>) -> Result<Word, Error> {
    name.map_or(Ok(WORLD_OWNER), actor)
}

fn keys(slot: &Slot, given: &[Value]) -> Result<Key, Error> {
    let name = pack::name(&slot.name);
    if given.len() != slot.keys.length as usize {
        let (wanted, given) = (digits::number(slot.keys.length.into()), digits::number(given.len() as f64));
        return Err(Error::new("bad-argument", &["`", name, "` has ", &wanted, " key(s), but was given ", &given]));
    }
    let mut keys = [0; KEYS];
    for ((key, ty), value) in keys.iter_mut().zip(pack::key_types(slot)).zip(given) {
        *key = plain_value(ty, name, value)?;
    }
    Ok(keys)
}

/// Reads one stat of a new actor. A keyed one is a record of its first key, and so on inwards.
fn initial_writes(fields: &mut Fields, mut write: Write, depth: usize, writes: &mut Vec<Write>) -> Result<(), Error> {
    let name = pack::name(&write.slot.name);
    let Some(key_type) = pack::key_types(write.slot).nth(depth) else {
        write.value = fields.value(pack::ty(write.slot.ty), name)?;
        writes.push(write);
        return Ok(());
    };
    let &Value::Fields(count) = &fields.next()?.value else {
        return Err(Error::new("bad-argument", &["`", name, "` is keyed, so it takes a record of its keys"]));
    };
    for _ in 0..count {
        let key = &fields.peek()?.name;
        let as_int = key.parse().ok().filter(|_| key_type.kind == kind::INT);
        write.keys[depth] =
            plain_value(key_type, name, &as_int.map_or_else(|| Value::Text(key.clone()), Value::Integer))?;
        initial_writes(fields, Write { ..write }, depth + 1, writes)?;
    }
    Ok(())
}

fn play(event: &str, args: &[Field], run: fn(&Signature, Word)) -> Outcomes {
    outcomes(&|| {
        let event = find_event(event)?;
        arguments(event, args).map(|arguments| run(event, arguments))
    })
}

fn set_tag(tag: &str, name: &str, wanted: bool) -> Outcomes {
    outcomes(&|| {
        engine::set_tag(find_tag(tag)?, actor(name)?, wanted);
        Ok(())
    })
}

impl Guest for Kernel {
    fn send(event: String, args: Vec<Field>) -> Outcomes {
        play(&event, &args, engine::send)
    }

    fn preview(event: String, args: Vec<Field>) -> Outcomes {
        play(&event, &args, engine::preview)
    }

    fn advance(ticks: i64) -> Outcomes {
        outcomes(&|| {
            clock::advance(ticks);
            Ok(())
        })
    }

    fn query(name: String, args: Vec<Field>) -> Result<Vec<Field>, Error> {
        if pack::pack().catalogue == 0 && name == tagalong_abi::message::CHOOSING {
            return Err(Error::new("unknown-language", &["this pack has no languages"]));
        }
        let query = find(pack::queries(), "query", &name)?;
        let reply = enter(&|| arguments(query, &args).map(|arguments| engine::query(query, arguments)))?;
        Ok(reply.answer(pack::ty(query.result), &name))
    }

    fn get(name: String, actor: Option<String>, key: Vec<Value>) -> Result<Vec<Field>, Error> {
        let slot = find_slot(&name, actor.is_some())?;
        let reply = enter(&|| {
            engine::get(slot, owner(actor.as_deref())?, keys(slot, &key)?);
            Ok(())
        })?;
        Ok(reply.answer(pack::ty(slot.ty), &name))
    }

    fn set(name: String, actor: Option<String>, key: Vec<Value>, value: Vec<Field>) -> Outcomes {
        outcomes(&|| {
            let slot = find_slot(&name, actor.is_some())?;
            let (owner, mut fields) = (owner(actor.as_deref())?, Fields(&value));
            let write = Write { slot, keys: keys(slot, &key)?, value: fields.value(pack::ty(slot.ty), &name)? };
            if !fields.0.is_empty() {
                return Err(Error::new("bad-argument", &["`", &name, "` takes one value"]));
            }
            failure::take().map(|()| engine::set(owner, &write))
        })
    }

    fn spawn(name: String, like: Option<String>, stats: Vec<Field>, tags: Vec<String>) -> Outcomes {
        outcomes(&|| {
            let (mut fields, mut writes, mut tag_list) = (Fields(&stats), Vec::new(), 0);
            while let Some(field) = fields.0.first() {
                let write = Write { slot: find_slot(&field.name, true)?, keys: [0; KEYS], value: 0 };
                initial_writes(&mut fields, write, 0, &mut writes)?;
            }
            for tag in &tags {
                tag_list = values::push(tag_list, find_tag(tag)?.into());
            }
            let like = like.as_deref().map_or(Ok(NONE), actor)?;
            failure::take().map(|()| engine::spawn(&name, like, &writes, tag_list))
        })
    }

    fn despawn(name: String) -> Outcomes {
        outcomes(&|| actor(&name).map(engine::despawn))
    }

    fn tag(tag: String, actor: String) -> Outcomes {
        set_tag(&tag, &actor, true)
    }

    fn untag(tag: String, actor: String) -> Outcomes {
        set_tag(&tag, &actor, false)
    }

    fn actors(tag: Option<String>) -> Result<Vec<String>, Error> {
        engine::ensure_started()?;
        let tag = tag.as_deref().map_or(Ok(pack::everyone()), find_tag)?;
        Ok(tags::members(tag).map(|actor| actors::name(actor).into()).collect())
    }
}
