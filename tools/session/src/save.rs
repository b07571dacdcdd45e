//! Reads a save without its pack, for people. `docs/saves.md` gives the format.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use tagalong_runtime::Place;

use crate::words;

const MAGIC: &[u8] = b"TAGALONG";
const MOST_DEPTH: usize = 40;
const SECTIONS: [&str; 5] = ["stats", "facts", "thresholds fired", "unlocks", "rolls and lines"];

pub struct Save {
    /// All but the places.
    pub header: Value,
    pub places: Vec<Entry>,
}

pub struct Entry {
    /// Such as `stats` or `facts`.
    pub section: &'static str,
    pub place: Place,
    pub value: Value,
}

/// The save as one JSON object, with each place under its written name.
pub fn describe(save: &[u8]) -> Result<Value> {
    let Save { mut header, places } = read(save)?;
    places.into_iter().for_each(|entry| header[entry.section][words::place(&entry.place)] = entry.value);
    Ok(header)
}

pub fn read(save: &[u8]) -> Result<Save> {
    ensure!(save.starts_with(MAGIC), "this is not a Tagalong save");
    let checked =
        save.split_last_chunk().filter(|(contents, sum)| tagalong_abi::hash::bytes(contents).to_le_bytes() == **sum);
    let bytes = checked
        .and_then(|(contents, _)| contents.strip_prefix(MAGIC))
        .context("the save is cut short or damaged: its checksum does not match")?;
    let mut reader = Reader { bytes, names: Vec::new(), actors: HashMap::new() };
    match reader.count() {
        Some(1) => reader.whole().context("the save is damaged: its contents do not make sense"),
        newer => bail!("the save has format {}, from a newer Tagalong", newer.unwrap_or_default()),
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    names: Vec<&'a str>,
    actors: HashMap<u64, &'a str>,
}

impl<'a> Reader<'a> {
    fn whole(&mut self) -> Option<Save> {
        let (pack, version, _fingerprint, tick, seed) =
            (self.text()?, self.text()?, self.word()?, self.count()?, self.word()?);
        let (_declared, _spawned) = (self.count()?, self.count()?);
        let actors = self.many(|this| Some((this.count()?, this.text()?)))?;
        self.actors = actors.iter().copied().collect();
        let actors: Vec<&str> = actors.into_iter().map(|(_, name)| name).collect();
        let tags = self.many(|this| Some((this.name()?.into(), this.many(Self::actor)?.into())))?;
        let mut save = json!({"format": 1, "pack": pack, "version": version, "tick": tick, "seed": seed, "actors": actors, "tags": Map::from_iter(tags)});
        let mut places = Vec::new();
        self.many(|this| this.slot(&actors, &mut places))?;
        save["timers"] = self
            .many(|this| Some(json!({"due": this.count()?, "event": this.name()?, "args": this.value(0)?})))?
            .into();
        self.bytes.is_empty().then_some(Save { header: save, places })
    }

    fn slot(&mut self, actors: &[&str], places: &mut Vec<Entry>) -> Option<()> {
        let (section, per_actor, name) = (*SECTIONS.get(self.count()? as usize)?, self.count()? == 1, self.name()?);
        let key_count = self.count()?;
        let keys = |this: &mut Self| (0..key_count).map(|_| this.value(0)).collect::<Option<Vec<_>>>();
        let cells = self.many(keys)?;
        let owners = if per_actor { actors.iter().map(|actor| Some(actor.to_string())).collect() } else { vec![None] };
        for actor in owners {
            let entries = if cells.is_empty() {
                self.many(|this| Some((keys(this)?, this.value(0)?)))?
            } else {
                let cell = |key: &Vec<Value>| {
                    Some((key.clone(), self.value(0)?)).filter(|_| key_count == 0 || self.count().is_some())
                };
                cells.iter().map(cell).collect::<Option<_>>()?
            };
            for (key, value) in entries {
                places.push(Entry { section, place: Place { name: name.into(), actor: actor.clone(), key }, value });
            }
        }
        Some(())
    }

    fn count(&mut self) -> Option<u64> {
        let length = self.bytes.iter().take(9).position(|byte| *byte < 0x80)? + 1;
        Some(self.bytes.split_off(..length)?.iter().rev().fold(0, |count, byte| count << 7 | u64::from(byte & 0x7f)))
    }

    fn many<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count().filter(|&count| count <= self.bytes.len() as u64)?).map(|_| read(self)).collect()
    }

    fn word(&mut self) -> Option<u64> {
        self.bytes.split_off(..8)?.try_into().ok().map(u64::from_le_bytes)
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = usize::try_from(self.count()?).ok()?;
        std::str::from_utf8(self.bytes.split_off(..length)?).ok()
    }

    fn name(&mut self) -> Option<&'a str> {
        match self.count()?.checked_sub(1) {
            Some(earlier) => self.names.get(earlier as usize).copied(),
            None => self.text().inspect(|name| self.names.push(name)),
        }
    }

    fn actor(&mut self) -> Option<&'a str> {
        self.count().and_then(|id| self.actors.get(&id).copied())
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        Some(match self.bytes.split_off_first().filter(|_| depth < MOST_DEPTH)? {
            0 => Value::Null,
            mark @ (1 | 2) => (*mark == 2).into(),
            3 => self.count().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))?.into(),
            4 => f64::from_bits(self.word()?).into(),
            5 => self.text()?.into(),
            6 => self.actor()?.into(),
            7 => self.name()?.into(),
            8 => self.many(|this| this.value(depth + 1))?.into(),
            9 => Map::from_iter(self.many(|this| Some((this.name()?.into(), this.value(depth + 1)?)))?).into(),
            _ => return None,
        })
    }
}
