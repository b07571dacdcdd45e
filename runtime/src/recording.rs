//! A world's calls, each with the digest after it, so that a game can be played again exactly.

use serde_json::Value;

use crate::script::{Call, json_line};
use crate::{Error, Result, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub call: Call,
    pub digest: u64,
}

impl Entry {
    /// A line of script, with the digest as `after`.
    pub fn to_json(&self) -> Value {
        let mut line = self.call.to_json();
        line["after"] = format!("{:016x}", self.digest).into();
        line
    }

    pub fn parse(line: &str) -> Result<Self> {
        let mut line = json_line(line)?;
        let digest =
            line.as_object_mut().and_then(|keys| u64::from_str_radix(keys.shift_remove("after")?.as_str()?, 16).ok());
        let digest =
            digest.ok_or_else(|| Error::new("bad-script-line", "a recording's line needs the digest `after` it"))?;
        Ok(Self { call: Call::from_json(line)?, digest })
    }
}

impl World {
    /// Starts to record every call that can change the world. The first entry is the seed, or else a save.
    /// Each call then also costs a digest, which reads the whole state.
    pub fn record(&mut self) -> Result<()> {
        let call = match self.untouched {
            Some(seed) => Call::Start(seed),
            None => Call::Load(self.save()?),
        };
        self.recording = Some(vec![Entry { call, digest: self.digest()? }]);
        Ok(())
    }

    /// The entries since this was last called. Recording goes on.
    pub fn take_recording(&mut self) -> Vec<Entry> {
        self.recording.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Plays a recording, and gives the position of the first entry whose digest differs, if any does.
    pub fn replay<'a>(&mut self, entries: impl IntoIterator<Item = &'a Entry>) -> Result<Option<usize>> {
        for (position, entry) in entries.into_iter().enumerate() {
            self.play(&entry.call);
            if self.digest()? != entry.digest {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    #[inline]
    pub(crate) fn recorded<T>(&mut self, result: Result<T>, call: impl FnOnce() -> Result<Call>) -> Result<T> {
        self.untouched = None;
        if self.recording.is_some() {
            let entry = Entry { call: call()?, digest: self.digest()? };
            self.recording.get_or_insert_default().push(entry);
        }
        result
    }
}
