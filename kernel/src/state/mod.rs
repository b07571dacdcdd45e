//! The world's state. Every change goes through the [`journal`], so any of it can be undone.

pub mod actors;
pub mod despawn;
pub mod journal;
pub mod maps;
pub mod owned;
pub mod scratch;
pub mod slots;
pub mod tags;
pub mod tape;
pub mod timers;

use tagalong_abi::descriptor::{InitialTag, InitialValue, Slice};
use tagalong_abi::layout::{Word, world};

use crate::memory::array;
use crate::pack::{self, WORLD_OWNER, declared_actor, pack};

/// Puts the world as the pack declares it, waking nothing.
pub fn reset(seed: Word) {
    timers::rewrite(&|_, _| None);
    for actor in tags::members(pack::everyone()) {
        actors::remove(actor);
    }
    slots::clear(WORLD_OWNER);
    slots::fill(WORLD_OWNER);
    for (address, word) in [(world::NOW, 0), (world::SEED, seed), (world::SPAWNED, 0), (world::RECHECK, 1)] {
        journal::write(address, word);
    }

    for (id, name) in pack::actor_names().iter().enumerate() {
        actors::install(declared_actor(id as u32), pack::name(name));
    }
    for initial in array::<InitialValue>(pack().initial_values) {
        let slot = &pack::slots()[initial.slot as usize];
        slots::store(slot, declared_actor(initial.actor), initial.keys.map(Slice::word), initial.value.word());
    }
    for initial in array::<InitialTag>(pack().initial_tags) {
        tags::link(initial.tag, declared_actor(initial.actor));
    }
    clamp_all(|slot| slot.bounds_vary != 0);
}

pub fn clamp_all(wanted: fn(&tagalong_abi::descriptor::Slot) -> bool) {
    slots::clamp_row(WORLD_OWNER, wanted);
    for actor in tags::members(pack::everyone()) {
        crate::failure::refill_steps();
        slots::clamp_row(actor, wanted);
    }
}
