//! Loading the stats, the facts, and what rules keep for themselves.

use alloc::vec::Vec;

use tagalong_abi::descriptor::{Slot, purpose};
use tagalong_abi::layout::{NONE, Word};
use tagalong_abi::limits::{self, KEYS};
use tagalong_abi::save::{HAPPENED, origin};

use super::absent::Thing;
use super::reader::{Fate, Read, Reader, allow_loss, resolve};
use crate::failure::{self, Error};
use crate::pack::{self, WORLD_OWNER};
use crate::state::maps::Key;
use crate::state::origins::{self, Origin};
use crate::state::{cells, slots};
use crate::values;
use crate::values::scratch;

/// A saved actor, or `NONE` if it is gone; and what it is called if it has gone with its add-on.
pub type Owner<'a> = (Word, Option<Thing<'a>>);

/// Gives the slots whose computed bounds differ from those in the save.
pub fn read_all<'a>(reader: &mut Reader<'a>, owners: &[Owner<'a>]) -> Read<Vec<&'static Slot>> {
    let mut rebounded = Vec::new();
    for _ in 0..reader.length()? {
        rebounded.extend(read_slot(reader, owners)?);
        failure::take()?;
        scratch::reset();
    }
    Ok(rebounded)
}

/// Gives the slot if its computed bounds have changed.
fn read_slot<'a>(reader: &mut Reader<'a>, actors: &[Owner<'a>]) -> Read<Option<&'static Slot>> {
    let saved_purpose = reader.count_up_to(purpose::BOOKKEEPING.into())? as u32;
    let per_actor = reader.count_up_to(1)? as u32;
    let name = reader.name()?;
    let key_count = reader.count_up_to(KEYS as u64)? as u32;
    let saved_bounds = if reader.has_origins { Some(reader.word()?) } else { None };

    let is_alike = |slot: &&Slot| {
        slot.purpose == saved_purpose && (slot.per_actor == per_actor || saved_purpose == purpose::THRESHOLD)
    };
    let name_at = |index| pack::slots().get(index).filter(is_alike).map(|slot: &'static Slot| &slot.name);
    let found = resolve(pack::slots().len(), &name_at, name).map(|index| &pack::slots()[index]);
    if let Some(found) = found.filter(|_| saved_purpose != purpose::BOOKKEEPING) {
        reader.claim(&found.name, name)?;
    }
    let slot = found.filter(|slot| slot.keys.length == key_count && slot.per_actor == per_actor);
    let has_new_bounds = slot.zip(saved_bounds).is_some_and(|(slot, saved)| slot.computed_bounds.word() != saved);

    reader.type_changed = false;
    let what = match saved_purpose {
        purpose::STAT => "stat",
        purpose::FACT => "fact",
        purpose::THRESHOLD => "threshold",
        _ => "",
    };
    let is_absent = reader.absent.owns(name);
    // An add-on may be why a table has a row for one of the game's events, or remembers its rows at all.
    let may_go = name.ends_with(HAPPENED) && reader.absent.is_any();
    let own = is_absent.then_some((what, name));
    let counts = saved_purpose != purpose::BOOKKEEPING && !(is_absent && (may_go || what.is_empty()));
    let mut contents = Contents { reader, slot, key_count, has_new_bounds, has_data: false, own, counts };
    contents.read(if per_actor != 0 { actors } else { &[(WORLD_OWNER, None)] })?;
    let has_data = contents.has_data;

    if is_absent || may_go {
        reader.loss = None;
        return Ok(None);
    }
    if what.is_empty() {
        return reader.loss.take().map_or(Ok(None), Err);
    }
    if found.is_none() && has_data {
        return allow_loss(what, name).map(|()| None);
    }
    reader.type_changed |= slot.is_none() && has_data;
    reader.verdict(what, name)?;
    Ok(slot.filter(|_| has_new_bounds))
}

/// One saved slot, being read.
struct Contents<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// `None` if the rules have no place for it.
    slot: Option<&'static Slot>,
    key_count: u32,
    has_new_bounds: bool,
    has_data: bool,
    /// The slot itself, if it has gone with its add-on.
    own: Option<Thing<'a>>,
    /// Whether a value in it shows that play has touched an add-on.
    counts: bool,
}

/// Saved keys, or `None` if one is gone; the refusal that losing a value there would bring; and a missing add-on's key.
type SavedKeys<'a> = (Option<Key>, Option<Error>, Option<Thing<'a>>);

impl<'a> Contents<'_, 'a> {
    fn read(&mut self, owners: &[Owner<'a>]) -> Read<()> {
        let mut listed: Vec<SavedKeys> = Vec::new();
        for _ in 0..self.reader.count_up_to(limits::LIST_ITEMS.into())? {
            listed.push(self.keys(self.slot)?);
        }
        for &owner in owners {
            let slot = self.slot.filter(|_| owner.0 != NONE);
            for keys in &mut listed {
                self.value(slot, owner, keys, self.key_count > 0)?;
                self.has_data = true;
            }
            if listed.is_empty() {
                self.entries(slot, owner)?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, slot: Option<&'static Slot>, owner: Owner<'a>) -> Read<()> {
        // In format 1 a missing entry may be one that play took away.
        if let Some(slot) = slot.filter(|_| !self.reader.has_origins) {
            slots::each(slot, owner.0, &mut |keys, _| slots::write(slot, owner.0, keys, slot.default.word()));
        }
        for _ in 0..self.reader.length()? {
            let mut keys = self.keys(slot)?;
            self.value(slot, owner, &mut keys, false)?;
            self.has_data |= owner.0 != NONE;
        }
        // These hold the old default, so one whose key is gone is no loss.
        let count = if self.reader.has_origins { self.reader.length()? } else { 0 };
        for _ in 0..count {
            let (keys, _, absent_key) = self.keys(slot)?;
            self.value(slot, owner, &mut (keys, None, absent_key), false)?;
        }
        Ok(())
    }

    fn keys(&mut self, slot: Option<&'static Slot>) -> Read<SavedKeys<'a>> {
        let earlier_loss = self.reader.loss.take();
        let mut keys = Some([0; KEYS]);
        for index in 0..self.key_count as usize {
            match (self.reader.value(slot.and_then(|slot| pack::key_types(slot).nth(index)), 0)?, &mut keys) {
                (Fate::Kept(key), Some(keys)) => keys[index] = key,
                _ => keys = None,
            }
        }
        Ok((keys, core::mem::replace(&mut self.reader.loss, earlier_loss), self.reader.absent.met.take()))
    }

    /// Reads a value with its flags, and stores it if play wrote it.
    fn value(
        &mut self,
        slot: Option<&'static Slot>,
        (owner, absent_owner): Owner<'a>,
        (keys, key_loss, absent_key): &mut SavedKeys<'a>,
        has_default_flag: bool,
    ) -> Read<()> {
        let place = slot.zip(*keys);
        let earlier_loss = self.reader.loss.take();
        let fate = self.reader.value(place.map(|(slot, _)| pack::ty(slot.ty)), 0)?;
        let value_loss = core::mem::replace(&mut self.reader.loss, earlier_loss);
        let was_default = has_default_flag && self.reader.count_up_to(1)? == 1;
        let (origin, absent_value) = (self.reader.origin()?, self.reader.absent.met.take());
        let is_played = origin != origin::START;
        if origin == origin::PLAYED && self.counts {
            for thing in [self.own, absent_owner, *absent_key, absent_value] {
                self.reader.absent.lose(thing);
            }
        }

        if is_played && slot.is_some() && self.reader.loss.is_none() {
            // A cell whose key is gone is no loss while it holds its default.
            self.reader.loss = key_loss.take_if(|_| !was_default).or(value_loss);
        }
        if let (Some((slot, keys)), Fate::Kept(word)) = (place, fate) {
            if is_played {
                // Format 1 holds starting texts too, which are translated only as the rules give them.
                let start = slots::load(slot, owner, keys);
                let is_start = !self.reader.has_origins && values::equal(pack::ty(slot.ty), word, start);
                slots::write(slot, owner, keys, if is_start { start } else { word });
            } else if !self.has_new_bounds {
                confirm(slot, owner, keys, word);
            }
        }
        scratch::reset();
        Ok(())
    }
}

/// A value that starts as it did needs no computed bound, which could now give something else.
fn confirm(slot: &Slot, owner: Word, keys: Key, saved: Word) {
    let is_stored = !cells::is_sparse(slot) || saved != slot.default.word();
    if slots::has_computed_bounds(slot)
        && is_stored
        && values::equal(pack::ty(slot.ty), saved, slots::load(slot, owner, keys))
    {
        origins::set(slot, owner, keys, Origin::Confirmed);
    }
}
