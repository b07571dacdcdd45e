//! Loading: start as the pack declares, then lay the save over it by name.

use alloc::vec::Vec;

use tagalong_abi::descriptor::{Slot, purpose};
use tagalong_abi::hash;
use tagalong_abi::layout::{NONE, Word, world};
use tagalong_abi::limits::{self, KEYS};

use super::reader::{Fate, Read, Reader, allow_loss, damaged, is_retired, resolve};
use super::{MAGIC, VERSION};
use crate::failure::{self, Error};
use crate::pack::{self, WORLD_OWNER, pack};
use crate::state::maps::{Key, Map};
use crate::state::{self, actors, journal, scratch, slots, tags, timers};
use crate::{engine, text};

pub fn read(save: &[u8]) -> Read<()> {
    let mut reader = open(save)?;
    let (name, _version, fingerprint) = (reader.text()?, reader.text()?, reader.word()?);
    if resolve(1, &|_| Some(&pack().name), name).is_none() {
        return Err(Error::new(
            "wrong-pack",
            &["the save belongs to the pack `", name, "`, not `", pack::name(&pack().name), "`"],
        ));
    }
    let mut loader = Loader { reader, owners: Vec::new(), now: 0, filled: Map::new() };
    engine::replace_state(&mut || {
        loader.state()?;
        if fingerprint != pack().fingerprint.word() {
            state::clamp_all(|_| true);
        }
        Ok(())
    })
}

fn open(save: &[u8]) -> Read<Reader<'_>> {
    if save.len() > limits::SAVE_BYTES {
        return Err(Error::new("limit", &["the save is larger than 256 MiB"]));
    }
    if !save.starts_with(MAGIC) {
        return Err(Error::new("corrupt-save", &["this is not a Tagalong save"]));
    }
    let checked = save.split_last_chunk().filter(|(contents, sum)| hash::bytes(contents).to_le_bytes() == **sum);
    let Some(contents) = checked.and_then(|(contents, _)| contents.strip_prefix(MAGIC)) else {
        return Err(Error::new("corrupt-save", &["the save is cut short or damaged: its checksum does not match"]));
    };
    let mut reader = Reader::new(contents);
    match reader.count_up_to(u32::MAX.into())? {
        VERSION => Ok(reader),
        0 => Err(damaged()),
        newer => Err(Error::new(
            "newer-save",
            &["the save has format ", &text::number(newer as f64), ", from a newer Tagalong"],
        )),
    }
}

struct Loader<'a> {
    reader: Reader<'a>,
    /// The saved actors in order, with `NONE` for a retired one.
    owners: Vec<Word>,
    now: Word,
    /// `[kind, index]` for each actor, tag and slot that the save has filled.
    filled: Map,
}

impl Loader<'_> {
    fn state(&mut self) -> Read<()> {
        self.now = self.reader.count_up_to(limits::INT as u64)? as Word;
        state::reset(self.reader.word()?);
        journal::write(world::NOW, self.now);
        self.actors()?;
        for section in [Self::tag, Self::slot, Self::timer] {
            for _ in 0..self.reader.length()? {
                section(self)?;
                failure::take()?;
                scratch::reset();
            }
        }
        if self.reader.bytes.is_empty() { Ok(()) } else { Err(damaged()) }
    }

    /// `was=` can lead two saved names to one place.
    fn fill(&mut self, place: Key, name: &str) -> Read<()> {
        let advice = "` and another name that `was=` makes the same. Rename to something that old saves never held";
        self.filled
            .insert(place, 0)
            .map_or(Ok(()), |_| Err(Error::new("incompatible-save", &["the save holds both `", name, advice])))
    }

    fn actors(&mut self) -> Read<()> {
        let declared = self.reader.count_up_to(actors::MAX_ID.into())?;
        let spawned = self.reader.count_up_to((actors::MAX_ID - pack().actors.length).into())?;
        journal::write(world::SPAWNED, spawned as Word);
        let mut least_id = 0;
        for _ in 0..self.reader.length()? {
            let (id, name) = (self.reader.count_up_to(u32::MAX.into())?, self.reader.text()?);
            if id < least_id
                || id >= declared + spawned
                || name.is_empty()
                || self.owners.len() as u32 > limits::STATE_BYTES / 128
            {
                return Err(damaged());
            }
            least_id = id + 1;
            let actor = match (actors::by_name(name), id.checked_sub(declared)) {
                (Some(actor), _) if actors::is_declared(actor) => actor,
                (Some(_), _) => return Err(damaged()),
                (None, Some(number)) => actors::create(number as u32, name),
                (None, None) => match resolve(pack::actor_names().len(), &|id| Some(&pack::actor_names()[id]), name) {
                    Some(id) => pack::declared_actor(id as u32),
                    None => allow_loss("actor", name).map(|()| NONE)?,
                },
            };
            if actor != NONE && actors::is_declared(actor) {
                self.fill([0, actor, 0], name)?;
            }
            self.reader.actors.insert([id as Word, 0, 0], actor);
            self.owners.push(actor);
            failure::take()?;
        }
        Ok(())
    }

    fn tag(&mut self) -> Read<()> {
        let (name, count) = (self.reader.name()?, self.reader.length()?);
        let Some(tag) = resolve(pack::named_tags().len(), &|tag| Some(&pack::named_tags()[tag].name), name) else {
            return (0..count)
                .try_for_each(|_| if self.reader.actor()? == NONE { Ok(()) } else { allow_loss("tag", name) });
        };
        self.fill([1, tag as Word, 0], name)?;
        let tag = tag as u32;
        // Only declared actors have tags yet. Those new to the pack keep theirs, behind the saved members.
        let declared: Vec<Word> = tags::members(tag).collect();
        declared.iter().for_each(|&actor| tags::unlink(tag, actor));
        for _ in 0..count {
            let actor = self.reader.actor()?;
            if actor != NONE {
                tags::link(tag, actor);
            }
        }
        declared.iter().filter(|actor| !self.owners.contains(actor)).for_each(|&actor| tags::link(tag, actor));
        Ok(())
    }

    fn slot(&mut self) -> Read<()> {
        let saved_purpose = self.reader.count_up_to(purpose::BOOKKEEPING.into())? as u32;
        let per_actor = self.reader.count_up_to(1)? as u32;
        let name = self.reader.name()?;
        let key_count = self.reader.count_up_to(KEYS as u64)? as u32;
        let is_alike = |slot: &&Slot| {
            slot.purpose == saved_purpose && (slot.per_actor == per_actor || saved_purpose == purpose::THRESHOLD)
        };
        let found = resolve(
            pack::slots().len(),
            &|index| pack::slots().get(index).filter(is_alike).map(|slot| &slot.name),
            name,
        );
        if let Some(index) = found.filter(|_| saved_purpose != purpose::BOOKKEEPING) {
            self.fill([2, index as Word, 0], name)?;
        }
        let slot = found
            .map(|index| &pack::slots()[index])
            .filter(|slot| slot.keys.length == key_count && slot.per_actor == per_actor);

        self.reader.type_changed = false;
        let has_data = self.slot_contents(slot, key_count, per_actor != 0)?;
        let what = match saved_purpose {
            purpose::STAT => "stat",
            purpose::FACT => "fact",
            purpose::THRESHOLD => "threshold",
            _ => return self.reader.loss.take().map_or(Ok(()), Err),
        };
        if found.is_none() && has_data {
            return allow_loss(what, name);
        }
        self.reader.type_changed |= slot.is_none() && has_data;
        self.verdict(what, name)
    }

    fn verdict(&mut self, what: &str, name: &str) -> Read<()> {
        if self.reader.type_changed && !is_retired(what, name) {
            let advice = "` has changed type since the save. To drop what was saved, write `retired ";
            return Err(Error::new("incompatible-save", &["the ", what, " `", name, advice, what, " ", name, "`"]));
        }
        self.reader.loss.take().map_or(Ok(()), Err)
    }

    /// Gives whether the save had anything in it.
    fn slot_contents(&mut self, slot: Option<&'static Slot>, key_count: u32, per_actor: bool) -> Read<bool> {
        let ty = slot.map(|slot| pack::ty(slot.ty));
        let cell_count = self.reader.count_up_to(limits::LIST_ITEMS.into())?;
        let mut cells = Vec::new();
        for _ in 0..cell_count {
            cells.push((self.keys(slot, key_count)?, self.reader.loss.take()));
        }

        let mut has_data = false;
        for index in 0..if per_actor { self.owners.len() } else { 1 } {
            let owner = if per_actor { self.owners[index] } else { WORLD_OWNER };
            let (slot, ty) = (slot.filter(|_| owner != NONE), ty.filter(|_| owner != NONE));
            let store = |keys: Option<Key>, fate| {
                if let (Some(slot), Some(keys), Fate::Kept(word)) = (slot, keys, fate) {
                    slots::store(slot, owner, keys, word);
                }
                scratch::reset();
            };
            for (keys, loss) in &mut cells {
                store(*keys, self.reader.value(ty.filter(|_| keys.is_some()), 0)?);
                // A cell whose key is gone is no loss while it holds its default.
                let was_default = key_count > 0 && self.reader.count_up_to(1)? == 1;
                if loss.is_some() && slot.is_some() && !was_default {
                    self.reader.loss = loss.take();
                }
                has_data = true;
            }
            if cell_count == 0 {
                if let Some(slot) = slot {
                    slots::each(slot, owner, &mut |keys, _| slots::store(slot, owner, keys, slot.default.word()));
                }
                for _ in 0..self.reader.length()? {
                    store(self.keys(slot, key_count)?, self.reader.value(ty, 0)?);
                    has_data |= owner != NONE;
                }
            }
        }
        Ok(has_data)
    }

    fn keys(&mut self, slot: Option<&'static Slot>, count: u32) -> Read<Option<Key>> {
        let mut keys = Some([0; KEYS]);
        for index in 0..count as usize {
            match (self.reader.value(slot.and_then(|slot| pack::key_types(slot).nth(index)), 0)?, &mut keys) {
                (Fate::Kept(key), Some(keys)) => keys[index] = key,
                _ => keys = None,
            }
        }
        Ok(keys)
    }

    fn timer(&mut self) -> Read<()> {
        let (due, name) = (self.reader.count_up_to(limits::INT as u64)? as Word, self.reader.name()?);
        if due <= self.now {
            return Err(damaged());
        }
        let task = resolve(pack::tasks().len(), &|task| Some(&pack::tasks()[task].name), name);
        self.reader.type_changed = false;
        match (task, self.reader.value(task.map(|task| pack::ty(pack::tasks()[task].params)), 0)?) {
            (Some(task), Fate::Kept(arguments)) => timers::add(due, task as Word, arguments),
            (None, _) => return allow_loss("event", name),
            _ => {}
        }
        self.verdict("event", name)
    }
}
