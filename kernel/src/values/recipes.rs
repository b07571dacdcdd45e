//! Making texts that can be told again in another language. [`tagalong_abi::message`] gives their layout.

use alloc::vec::Vec;

use tagalong_abi::descriptor::Slice;
use tagalong_abi::layout::{NONE, Word, high, low};
use tagalong_abi::limits::TEXT_BYTES;
use tagalong_abi::message::{self, MOST_DEPTH, key, kind};

use super::{scratch, telling, text};
use crate::memory::{self, array};
use crate::{failure, pack};

const HEADING_BYTES: usize = message::heading(0, 0).len();

struct Recipe(Vec<u8>);

impl Recipe {
    fn new(key: u64) -> Self {
        Self(message::heading(1, key).into())
    }

    fn add(&mut self, name: u32, kind: u8, bytes: &[u8]) {
        self.0.extend_from_slice(&name.to_le_bytes());
        self.0.push(kind);
        self.0.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        self.0.extend_from_slice(bytes);
    }

    fn add_text(&mut self, name: u32, kind: u8, text: &[u8]) {
        match message::split(text) {
            (_, &[depth, ..]) if depth < MOST_DEPTH && !self.is_too_long() => {
                self.0[0] = self.0[0].max(depth + 1);
                self.add(name, kind, text);
            }
            (source, _) => self.add(name, kind, source),
        }
    }

    /// Taking a joined text's parts, and not the whole, keeps a log that grows by joining from nesting ever deeper.
    fn add_parts(&mut self, text: &[u8]) {
        match message::split(text).1.split_first_chunk::<HEADING_BYTES>() {
            Some((heading, parts)) if *heading == message::heading(heading[0], key::JOINED) => {
                self.0[0] = self.0[0].max(heading[0]);
                self.0.extend_from_slice(parts);
            }
            _ if text.is_empty() => {}
            _ => self.add_text(0, kind::TEXT, text),
        }
    }

    fn is_too_long(&self) -> bool {
        self.0.len() > TEXT_BYTES as usize
    }

    fn finish(self, source: &[u8]) -> Word {
        scratch::spend(self.0.len() as u32);
        text::with_recipe(source, &self.0)
    }
}

/// The catalogue's message at `position`. Each argument is two words: its name and kind, and its value.
pub fn message(position: usize, arguments: &[Word]) -> Word {
    if failure::failed() {
        return 0;
    }
    let catalogue = pack::catalogue();
    let mut recipe = Recipe::new(array::<u64>(catalogue.keys)[position]);
    for &[label, value] in arguments.as_chunks().0 {
        match (high(label), low(label) as u8) {
            (name, _) if value == NONE => recipe.add(name, kind::NONE, &[]),
            (name, kind::NUMBER) => recipe.add(name, kind::NUMBER, &value.to_le_bytes()),
            (name, kind) => recipe.add_text(name, kind, memory::bytes(value)),
        }
    }
    let source = telling::source(array(array::<Slice>(catalogue.sources)[position]), &recipe.0[HEADING_BYTES..]);
    recipe.finish(&source)
}

/// A number that is already text, marked so that it takes each language's separators.
pub fn numeral(digits: Word) -> Word {
    text::with_recipe(memory::bytes(digits), &message::heading(1, key::NUMERAL))
}

/// [`text::join`] for a pack whose texts may have recipes.
pub fn join(parts: &[Word], separator: Word) -> Word {
    let source_of = |part: Word| text::lend(memory::text(part));
    let sources: Vec<Word> = parts.iter().copied().map(source_of).collect();
    let source = text::join(&sources, source_of(separator));
    if failure::failed() || parts.iter().chain([&separator]).all(|&part| high(part) == high(source_of(part))) {
        return source;
    }
    let mut recipe = Recipe::new(key::JOINED);
    for (index, &part) in parts.iter().enumerate() {
        if !recipe.is_too_long() {
            recipe.add_parts(memory::bytes(if index == 0 { 0 } else { separator }));
            recipe.add_parts(memory::bytes(part));
        }
    }
    recipe.finish(memory::bytes(source))
}
