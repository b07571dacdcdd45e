//! Removing actors as a call ends, with every reference to them.

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use tagalong_abi::descriptor::{Slot, Type, kind};
use tagalong_abi::layout::{NONE, Word};

use super::{alarms, output};
use crate::memory::{self, Global, items};
use crate::pack::{self, WORLD_OWNER};
use crate::state::maps::Key;
use crate::state::{actors, origins, references, slots, tags, timers};
use crate::values::scratch;
use crate::{failure, values};

/// Looking through this many values for actors costs a step.
const VALUES_PER_STEP: usize = 16;

static DOOMED: Global<RefCell<Vec<Word>>> = Global(RefCell::new(Vec::new()));

pub fn request(actor: Word) {
    if actors::is_declared(actor) {
        return failure::fail(
            "declared-actor",
            &["`", actors::name(actor), "` is declared, so it cannot be despawned"],
        );
    }
    scratch::spend(8);
    DOOMED.borrow_mut().push(actor);
}

#[inline(always)]
pub fn is_pending() -> bool {
    !DOOMED.borrow().is_empty()
}

pub fn request_count() -> usize {
    DOOMED.borrow().len()
}

/// Cancels all requests but the first `kept`.
pub fn cancel(kept: usize) {
    DOOMED.borrow_mut().truncate(kept);
}

fn is_gone(actor: Word) -> bool {
    !tags::has(pack::everyone(), actor)
}

pub fn carry_out() {
    let mut doomed = DOOMED.take();
    doomed.retain(|&actor| {
        let is_first_request = !is_gone(actor);
        (0..=pack::everyone()).for_each(|tag| tags::set(tag, actor, false));
        is_first_request
    });
    let looked_at = Cell::new(0);
    for &actor in &doomed {
        for (slot, owner) in references::holders(actor).filter(|&(_, owner)| owner == WORLD_OWNER || !is_gone(owner)) {
            let types = pack::key_types(slot).chain([pack::ty(slot.ty)]);
            if slot.keys.length > 0 && types.skip(1).all(|ty| ty.holds_actors == 0) {
                slots::erase_under(slot, owner, actor);
                memory::notify(slot.written, owner);
            } else {
                scrub_slot(slot, owner, &looked_at);
            }
        }
        timers::rewrite_those_with(actor, &|params, arguments| scrub(params, arguments, &looked_at));
        alarms::forget(actor);
    }
    failure::spend_steps(looked_at.get() / VALUES_PER_STEP);
    for actor in doomed {
        output::remember_name(actor);
        actors::remove(actor);
    }
}

fn scrub_slot(slot: &Slot, owner: Word, looked_at: &Cell<usize>) {
    looked_at.update(|count| count + 1);
    let is_key_gone = |keys: Key| pack::key_types(slot).zip(keys).any(|(ty, key)| scrub(ty, key, looked_at).is_none());
    slots::each(slot, owner, &mut |keys, word| {
        if is_key_gone(keys) {
            slots::erase(slot, owner, keys);
        } else {
            match scrub(pack::ty(slot.ty), word, looked_at) {
                Some(kept) if kept == word => return,
                kept => slots::write(slot, owner, keys, kept.unwrap_or(slot.default.word())),
            }
        }
        memory::notify(slot.written, owner);
    });
    origins::each_exception(slot, owner, &mut |keys, _| {
        if is_key_gone(keys) {
            slots::erase(slot, owner, keys);
        }
    });
}

/// The value without the actors that are gone, or `None` if it cannot do without them.
fn scrub(ty: &Type, word: Word, looked_at: &Cell<usize>) -> Option<Word> {
    looked_at.update(|count| count + 1);
    if ty.holds_actors == 0 || word == NONE {
        return Some(word);
    }
    match ty.kind {
        kind::ACTOR => (!is_gone(word)).then_some(word),
        kind::OPTIONAL => Some(scrub(pack::ty(ty.inner), word, looked_at).unwrap_or(NONE)),
        _ => {
            let mut rebuilt = None;
            for (index, &item) in items(word).iter().enumerate() {
                let kept = scrub(pack::item_type(ty, index), item, looked_at);
                if kept.is_none() && ty.kind == kind::RECORD {
                    return None;
                }
                if kept != Some(item) && rebuilt.is_none() {
                    rebuilt = Some(items(word).iter().take(index).fold(0, |list, &item| values::push(list, item)));
                }
                rebuilt = rebuilt.map(|list| kept.map_or(list, |item| values::push(list, item)));
            }
            Some(rebuilt.filter(|_| !failure::failed()).unwrap_or(word))
        }
    }
}
