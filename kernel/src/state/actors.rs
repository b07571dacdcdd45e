//! The actor table: making rows, and finding them by id or name. An id is never used twice.

use alloc::string::String;

use tagalong_abi::descriptor::Slot;
use tagalong_abi::hash;
use tagalong_abi::layout::{NONE, WORD, Word, high, low, pair, row, world};

use super::maps::{self, Index};
use super::origins::Origin;
use super::{journal, owned, slots, tags};
use crate::digits;
use crate::failure;
use crate::memory::{self, peek, poke};
use crate::pack::{self, WORLD_OWNER, pack};

/// `[id]` to spawned actor.
static BY_ID: Index = Index::new();
/// `[name's hash, actor]`.
static BY_NAME: Index = Index::new();

/// Keeps an actor's word positive, and so apart from `none`.
pub const MAX_ID: u32 = i32::MAX as u32;

pub fn name(actor: Word) -> &'static str {
    memory::text(peek(low(actor) + row::NAME))
}

pub fn is_declared(actor: Word) -> bool {
    high(actor) < pack().actors.length
}

pub fn by_id(id: u32) -> Option<Word> {
    if id < pack().actors.length { Some(pack::declared_actor(id)) } else { maps::get(BY_ID.map(), [id.into(), 0, 0]) }
}

pub fn by_name(wanted: &str) -> Option<Word> {
    let hash = hash::bytes(wanted.as_bytes()) as Word;
    let candidates = maps::entries(BY_NAME.map(), [hash, 0, 0]).take_while(|(key, _)| key[0] == hash);
    candidates.map(|(_, actor)| actor).find(|&actor| name(actor) == wanted)
}

fn index(actor: Word, entry: Option<Word>) {
    maps::put(BY_NAME.map(), [hash::bytes(name(actor).as_bytes()) as Word, actor, 0], entry);
    if !is_declared(actor) {
        maps::put(BY_ID.map(), [high(actor).into(), 0, 0], entry);
    }
}

/// Makes an actor of a vacant row, waking nothing.
pub fn install(actor: Word, name: &str, oldest_name: &str) {
    journal::write(low(actor) + row::ACTOR, actor);
    journal::write(low(actor) + row::NAME, owned::keep_text(name.as_bytes()));
    journal::write(low(actor) + row::NAME_HASH, hash::bytes(oldest_name.as_bytes()) as Word);
    slots::fill_row(actor, !is_declared(actor));
    index(actor, Some(actor));
    tags::link(pack::everyone(), actor);
}

/// Makes the `number`th spawned actor, waking nothing.
pub fn create(number: u32, name: &str) -> Word {
    let actor = pair(pack().actors.length + number, journal::allocate(pack().row_size));
    (0..pack().row_size / WORD).for_each(|word| poke::<Word>(low(actor) + word * WORD, 0));
    install(actor, name, name);
    actor
}

/// Vacates a row, waking nothing. Nothing may refer to the actor any more.
pub fn remove(actor: Word) {
    (0..=pack::everyone()).for_each(|tag| tags::unlink(tag, actor));
    slots::clear(actor);
    index(actor, None);
    let name = peek(low(actor) + row::NAME);
    journal::release(low(name), high(name));
    if !is_declared(actor) {
        journal::release(low(actor), pack().row_size);
    }
}

/// Adds an actor to a running game. `adjust` may write its stats before any rule sees them.
pub fn spawn(name: &str, like: Word, adjust: &dyn Fn(Word)) -> Word {
    let number = peek(world::SPAWNED);
    if number + Word::from(pack().actors.length) >= Word::from(MAX_ID) {
        failure::exceed(MAX_ID, "actors in the life of one world");
    }
    journal::write(world::SPAWNED, number + 1);
    let actor = create(number as u32, name);
    if like != NONE {
        slots::copy_stats(like, actor);
        (0..pack::everyone()).filter(|&tag| tags::has(tag, like)).for_each(|tag| tags::link(tag, actor));
    }
    adjust(actor);
    slots::clamp_row(actor, Origin::Played);
    for (tag, descriptor) in pack::tags().iter().enumerate() {
        if tags::has(tag as u32, actor) {
            memory::notify(descriptor.changed, actor);
        }
    }
    actor
}

pub fn numbered(prefix: &str, number: Word) -> String {
    String::from(prefix) + "#" + &digits::number(number as f64)
}

/// The name of the next actor that a rule spawns as `prefix`: `wolf#1`, `wolf#2`.
pub fn next_name(counter: &Slot, prefix: &str) -> String {
    let mut number = slots::load(counter, WORLD_OWNER, [0; 3]);
    loop {
        number += 1;
        let name = numbered(prefix, number);
        if by_name(&name).is_none() {
            slots::store(counter, WORLD_OWNER, [0; 3], number);
            return name;
        }
    }
}
