//! Applies bounds to a world that has just been loaded, but only where the rules have changed.

use tagalong_abi::descriptor::{Slice, Slot};
use tagalong_abi::layout::{Word, high};

use super::reader::Read;
use crate::failure;
use crate::pack::{self, WORLD_OWNER};
use crate::state::maps::Key;
use crate::state::origins::{self, Origin};
use crate::state::{self, slots};
use crate::values::scratch;

/// `rebounded` are the slots whose computed bounds differ from those in the save.
pub fn apply(rebounded: &[&Slot]) -> Read<()> {
    for owner in state::owners() {
        failure::refill_steps();
        slots::each_bounded(owner, &mut |slot| {
            let is_computed = slots::has_computed_bounds(slot);
            // A fixed bound moves nothing unless it has changed.
            let bounds_played = !is_computed || rebounded.iter().any(|other| core::ptr::eq(*other, slot));
            slots::each(slot, owner, &mut |keys, word| match origins::of(slot, owner, keys) {
                Origin::Confirmed => origins::set(slot, owner, keys, Origin::Start),
                Origin::Played if bounds_played => bound(slot, owner, keys, word),
                Origin::Start if is_computed => bound(slot, owner, keys, as_declared(slot, owner, keys)),
                Origin::Played | Origin::Start => {}
            });
        });
        failure::take()?;
    }
    Ok(())
}

/// A bound that fails must not cost the player the save, so it leaves the value alone.
fn bound(slot: &Slot, owner: Word, keys: Key, wanted: Word) {
    if failure::failed() {
        return;
    }
    let bounded = slots::clamp(slot, owner, keys, wanted);
    let has_failed = failure::failed();
    failure::forgive();
    scratch::reset();
    if !has_failed && bounded != slots::load(slot, owner, keys) {
        slots::write(slot, owner, keys, bounded);
    }
}

/// The starting value, before a new game's bounds moved it.
fn as_declared(slot: &Slot, owner: Word, keys: Key) -> Word {
    let all = if owner == WORLD_OWNER { &[] } else { pack::initial_values() };
    let (_, from_own) = all.split_at(all.partition_point(|initial| initial.actor < high(owner)));
    let mut own = from_own.iter().take_while(|initial| initial.actor == high(owner));
    let given = own.find(|initial| {
        core::ptr::eq(&pack::slots()[initial.slot as usize], slot) && initial.keys.map(Slice::word) == keys
    });
    given.map_or(slot.default, |initial| initial.value).word()
}
