//! The tables through which the kernel knows a pack. The compiler writes them; the kernel reads them in place.

use bytemuck::{Pod, Zeroable};

use crate::layout::{Word, high, low, pair};
use crate::limits::KEYS;

/// A generated function's index in the module's table, or 0. It takes the address of its arguments and gives a word.
/// It is also told the index, so that one function can stand for all the rows of a table.
pub type Entry = u32;
/// The address of a [`Type`].
pub type TypeRef = u32;

macro_rules! descriptors {
    ($($item:item)*) => { $(#[derive(Clone, Copy, Default, Pod, Zeroable)] #[repr(C)] $item)* };
}

descriptors! {
    /// An array, text, or any word split in two.
    pub struct Slice {
        pub address: u32,
        pub length: u32,
    }

    pub struct Name {
        pub text: Slice,
        /// Texts: what older saves may call it.
        pub was: Slice,
    }

    pub struct Type {
        /// One of [`kind`].
        pub kind: u32,
        pub name: Name,
        /// What a list or optional holds.
        pub inner: TypeRef,
        /// [`Field`]s: a record's fields or an enum's members.
        pub fields: Slice,
        pub owns_memory: u32,
        pub holds_actors: u32,
        /// How many numbers a value packs into, or [`VARIABLE_WIDTH`].
        pub width: u32,
    }

    pub struct Field {
        pub name: Name,
        pub ty: TypeRef,
    }

    /// A stat, a fact, or state that the compiler keeps for a rule.
    pub struct Slot {
        pub name: Name,
        /// One of [`purpose`].
        pub purpose: u32,
        pub per_actor: u32,
        pub ty: TypeRef,
        /// [`TypeRef`]s.
        pub keys: Slice,
        /// From the start of its owner's row.
        pub offset: u32,
        /// Words in the row, or 0 if the row holds the address of a map.
        pub cells: u32,
        pub default: Slice,
        /// Where its owner's row says what play wrote: a byte for each cell, or else the address of a second map.
        /// It is 0 for what is no stat or fact.
        pub origins: u32,
        /// The hash of its oldest name, for rolls.
        pub salt: Slice,
        /// The slot that takes this one's draws behind the knowledge wall, or 0.
        pub behind_wall: u32,
        /// Whether an actor that is spawned like another starts with a copy.
        pub is_inherited: u32,
        /// `(value, owner, keys..)` gives the value within bounds.
        pub clamp: Entry,
        /// A hash of its bounds if one is computed, and otherwise 0.
        pub computed_bounds: Slice,
        /// `(owner)` wakes the conditions that read it.
        pub written: Entry,
    }

    pub struct Tag {
        pub name: Name,
        /// `(actor)` after it joins or leaves.
        pub changed: Entry,
    }

    /// An event, routine, outcome or query.
    pub struct Signature {
        pub name: Name,
        /// A record.
        pub params: TypeRef,
        pub result: TypeRef,
        /// An event's gives 0 if a guard refused it.
        pub run: Entry,
        /// A bit for each parameter by which some `cancel` finds its timers, and [`BY_NO_PARAMETER`].
        pub cancelled_by: u32,
    }

    /// A line that spends steps, and the rule that it is a part of.
    pub struct Spender {
        pub site: u32,
        pub rule_site: u32,
        pub name: Slice,
    }

    /// A threshold or unlock.
    pub struct Watcher {
        pub name: Slice,
        /// The tag that it is checked for, or [`NO_TAG`].
        pub tag: u32,
        /// `(actor)` gives 1 if it fired. With the register `ONLY_ASKING` set, it gives 1 if it would change anything.
        pub check: Entry,
        /// `(actor)` gives 1 if a check would change anything. It is 0 unless a list of watchers may ask this first.
        pub is_due: Entry,
        /// 1 if each check says when the next is needed.
        pub sleeps: u32,
    }

    pub struct Every {
        pub name: Slice,
        pub period: Slice,
        pub run: Entry,
    }

    pub struct Patch {
        pub name: Name,
        pub run: Entry,
    }

    /// A value that an `actor` declaration gives. They are in the actors' order.
    pub struct InitialValue {
        pub slot: u32,
        pub actor: u32,
        pub keys: [Slice; KEYS],
        pub value: Slice,
    }

    pub struct InitialTag {
        pub tag: u32,
        pub actor: u32,
    }

    /// One test in a plural rule, such as `i % 10 = 2..4`.
    pub struct Relation {
        /// That of the rule which it is part of.
        pub category: u32,
        /// Not 0 if it is the last of the tests that must all hold.
        pub is_last: u32,
        /// One of [`crate::message::operand`].
        pub operand: u32,
        /// 0 for none.
        pub modulus: u32,
        pub is_negated: u32,
        /// Pairs of `u32`, both ends included.
        pub ranges: Slice,
    }

    pub struct Language {
        pub tag: Slice,
        /// One for each message, empty where it has no translation. It may end early.
        pub patterns: Slice,
        /// [`Relation`]s.
        pub cardinals: Slice,
        pub ordinals: Slice,
        pub decimal_separator: Slice,
        pub group_separator: Slice,
        pub minus: Slice,
        pub plus: Slice,
        /// How many digits the last group has, and each one before it.
        pub last_group: u32,
        pub other_groups: u32,
        /// The fewest digits that may stand before the only separator.
        pub least_first_group: u32,
    }

    pub struct Catalogue {
        /// The messages' keys as words, ascending.
        pub keys: Slice,
        /// Their patterns as written.
        pub sources: Slice,
        /// The source language comes first.
        pub languages: Slice,
    }

    pub struct Pack {
        pub name: Name,
        pub version: Slice,
        pub manifest: Slice,
        /// Texts.
        pub files: Slice,
        /// Texts such as `stat old-name`.
        pub retired: Slice,
        /// Texts: the name of each add-on, and then its version.
        pub add_ons: Slice,
        pub rows: u32,
        pub row_size: u32,
        /// The offset of the bytes that end an actor's row: one for each tag, and then the slots' origins.
        pub row_flags: u32,
        /// The same in the world's row: one for each patch, and then the slots' origins.
        pub world_flags: u32,
        /// [`Name`]s.
        pub actors: Slice,
        /// The last one holds every actor.
        pub tags: Slice,
        /// Stats and facts come first, in the manifest's order.
        pub slots: Slice,
        /// Events, then routines.
        pub tasks: Slice,
        pub event_count: u32,
        /// The events' positions, in the order of their names.
        pub events_by_name: Slice,
        /// By their sites.
        pub spenders: Slice,
        pub outcomes: Slice,
        pub queries: Slice,
        pub watchers: Slice,
        pub every: Slice,
        pub patches: Slice,
        pub initial_values: Slice,
        pub initial_tags: Slice,
        /// `()` wakes the conditions that read `now`.
        pub ticked: Entry,
        /// `(rule, message)` emits `failed`.
        pub report_failure: Entry,
        /// The address of a [`Catalogue`], or 0 if the pack has no languages.
        pub catalogue: u32,
        /// `()` translates the result. Going through here keeps that code out of a pack with no languages.
        pub translate: Entry,
    }
}

const _: () = assert!(size_of::<Pack>() as u32 <= crate::layout::WORLD - crate::layout::PACK);

/// The bit of [`Signature::cancelled_by`] for a `cancel` that gives no parameter that can be indexed.
pub const BY_NO_PARAMETER: u32 = 31;
pub const VARIABLE_WIDTH: u32 = u32::MAX;
pub const NO_TAG: u32 = u32::MAX;

pub mod kind {
    pub const BOOL: u32 = 0;
    pub const INT: u32 = 1;
    pub const NUMBER: u32 = 2;
    pub const TEXT: u32 = 3;
    pub const ACTOR: u32 = 4;
    pub const ENUM: u32 = 5;
    pub const RECORD: u32 = 6;
    pub const OPTIONAL: u32 = 7;
    pub const LIST: u32 = 8;
}

/// Saves hold these numbers.
pub mod purpose {
    pub const STAT: u32 = 0;
    pub const FACT: u32 = 1;
    pub const THRESHOLD: u32 = 2;
    pub const UNLOCKS: u32 = 3;
    /// Roll counters and lines used: dropped without complaint when their rule is gone.
    pub const BOOKKEEPING: u32 = 4;
}

impl Slice {
    pub const fn of(word: Word) -> Self {
        Self { address: low(word), length: high(word) }
    }

    pub const fn word(self) -> Word {
        pair(self.length, self.address)
    }
}
