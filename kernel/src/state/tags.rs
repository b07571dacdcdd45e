//! A tag is a list linked through its members' rows: joining, leaving and testing take constant time.

use tagalong_abi::layout::{Word, high, low, pair, row, world};

use super::{journal, origins};
use crate::memory::{self, peek};
use crate::pack;

fn header(tag: u32) -> u32 {
    world::TAGS + tag * world::TAG_SIZE
}

fn membership(tag: u32, row: u32) -> u32 {
    row + row::TAGS + tag * row::TAG_SIZE
}

/// The word that holds a row's neighbours. The header stands in for the row before the first and after the last.
#[inline(always)]
fn links(tag: u32, row: u32) -> u32 {
    if row == 0 { header(tag) + world::TAG_ENDS } else { membership(tag, row) + row::TAG_LINKS }
}

fn connect(tag: u32, previous: u32, next: u32) {
    let (before, after) = (links(tag, previous), links(tag, next));
    journal::write(before, pair(high(peek(before)), next));
    journal::write(after, pair(previous, low(peek(after))));
}

#[inline(always)]
pub fn rank(tag: u32, actor: Word) -> Word {
    peek(membership(tag, low(actor)) + row::TAG_RANK)
}

#[inline(always)]
pub fn has(tag: u32, actor: Word) -> bool {
    rank(tag, actor) != 0
}

#[inline(always)]
pub fn last_rank(tag: u32) -> Word {
    peek(header(tag) + world::TAG_LAST_RANK)
}

#[inline(always)]
pub fn count(tag: u32) -> Word {
    peek(header(tag) + world::TAG_COUNT)
}

/// In the order they joined. The member just given may leave.
pub fn members(tag: u32) -> impl Iterator<Item = Word> {
    let mut next = low(peek(links(tag, 0)));
    core::iter::from_fn(move || {
        let row = core::num::NonZero::new(next)?.get();
        next = low(peek(links(tag, row)));
        Some(peek(row + row::ACTOR))
    })
}

pub fn link(tag: u32, actor: Word) {
    if !has(tag, actor) {
        let last = high(peek(links(tag, 0)));
        connect(tag, last, low(actor));
        connect(tag, low(actor), 0);
        journal::write(header(tag) + world::TAG_LAST_RANK, last_rank(tag) + 1);
        journal::write(header(tag) + world::TAG_COUNT, count(tag) + 1);
        journal::write(membership(tag, low(actor)) + row::TAG_RANK, last_rank(tag));
    }
}

pub fn unlink(tag: u32, actor: Word) {
    if has(tag, actor) {
        let neighbours = peek(links(tag, low(actor)));
        connect(tag, high(neighbours), low(neighbours));
        journal::write(header(tag) + world::TAG_COUNT, count(tag) - 1);
        journal::write(membership(tag, low(actor)) + row::TAG_RANK, 0);
    }
}

/// Gives or takes a tag as a rule would, waking whatever reads it.
pub fn set(tag: u32, actor: Word, wanted: bool) {
    // Only a declared actor has starting tags, which later rules could change.
    if high(actor) < pack::pack().actors.length {
        origins::note_tag_played(tag, actor);
    }
    if has(tag, actor) != wanted {
        if wanted {
            link(tag, actor)
        } else {
            unlink(tag, actor)
        }
        memory::notify(pack::tags()[tag as usize].changed, actor);
    }
}
