//! The game and its add-ons: whose names each can see, and in which order they come.

use std::borrow::Cow;
use std::collections::BTreeSet;

/// What stands between an add-on's name and one of its names or paths.
pub const SEPARATOR: &str = "::";

/// The game, or one of its add-ons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PackId(pub(crate) u16);

impl PackId {
    pub const GAME: Self = Self(0);
    /// A file that a tool makes up, whose path is in brackets. It sees every add-on.
    pub(crate) const TOOL: Self = Self(u16::MAX);
}

#[derive(Clone, Debug, Default)]
pub struct AddOn {
    pub name: String,
    pub version: String,
    /// What it calls the game.
    pub(crate) game: String,
    /// Those whose names it sees, however indirectly.
    pub(crate) needs: BTreeSet<PackId>,
    /// Those that it needs or comes `after`, however indirectly.
    pub(crate) follows: BTreeSet<PackId>,
    /// Its place in the order in which rules run, from 1.
    pub(crate) rank: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Packs {
    /// By name.
    pub(crate) all: Vec<AddOn>,
    /// The one that its author is working on.
    pub subject: PackId,
}

/// `corruption` for `nyx::corruption`.
pub fn bare(name: &str) -> &str {
    name.rsplit_once(SEPARATOR).map_or(name, |(_, bare)| bare)
}

impl Packs {
    pub fn add_ons(&self) -> impl Iterator<Item = (PackId, &AddOn)> {
        (1..).map(PackId).zip(&self.all)
    }

    pub fn add_on(&self, pack: PackId) -> Option<&AddOn> {
        self.all.get(usize::from(pack.0).checked_sub(1)?)
    }

    pub fn called(&self, name: &str) -> Option<PackId> {
        self.all.binary_search_by(|add_on| add_on.name.as_str().cmp(name)).ok().map(|index| PackId(index as u16 + 1))
    }

    /// The pack that a full name or a path belongs to.
    pub fn owner(&self, name: &str) -> PackId {
        name.split_once(SEPARATOR).and_then(|(prefix, _)| self.called(prefix)).unwrap_or(PackId::GAME)
    }

    /// An add-on's author is not told of the game's warnings, and does not run its tests.
    pub fn concerns(&self, pack: PackId) -> bool {
        [PackId::GAME, pack].contains(&self.subject)
    }

    pub(crate) fn rank(&self, pack: PackId) -> usize {
        self.add_on(pack).map_or(0, |add_on| add_on.rank)
    }

    pub(crate) fn sees(&self, user: PackId, other: PackId) -> bool {
        [user, PackId::GAME].contains(&other)
            || user == PackId::TOOL
            || self.add_on(user).is_some_and(|add_on| add_on.needs.contains(&other))
    }

    /// Whether two of these know nothing of each other, so that nobody could have written what lies between them.
    pub(crate) fn has_strangers(&self, packs: &[PackId]) -> bool {
        packs.iter().any(|&a| packs.iter().any(|&b| !self.sees(a, b) && !self.sees(b, a)))
    }

    /// Whether one add-on has said that it comes after another, and so may replace what that one gave.
    pub(crate) fn follows(&self, later: PackId, earlier: PackId) -> bool {
        self.add_on(later).is_some_and(|add_on| add_on.follows.contains(&earlier))
    }

    /// The full name of something that a pack declares.
    pub(crate) fn qualify(&self, pack: PackId, name: &str) -> String {
        match self.add_on(pack) {
            Some(add_on) if !name.is_empty() && self.owner(name) != pack => [&add_on.name, name].join(SEPARATOR),
            _ => name.into(),
        }
    }

    /// Whether this word before a `::` names a pack, where it would otherwise name an enum.
    pub(crate) fn is_a_prefix(&self, user: PackId, word: &str) -> bool {
        self.add_on(user).is_some_and(|add_on| add_on.game == word)
            || self.called(word).is_some_and(|other| self.sees(user, other))
    }

    /// The full names that a name may stand for in a pack's files, the likeliest first.
    pub(crate) fn meanings<'n>(&self, user: PackId, name: &'n str) -> impl Iterator<Item = Cow<'n, str>> + use<'n> {
        let add_on = self.add_on(user);
        let meanings = match name.split_once(SEPARATOR) {
            None => [add_on.map(|_| self.qualify(user, name).into()), Some(name.into())],
            Some((prefix, rest)) if add_on.is_some_and(|add_on| add_on.game == prefix) => {
                [None, (!rest.contains(SEPARATOR)).then_some(rest.into())]
            }
            Some(_) => [None, self.sees(user, self.owner(name)).then_some(name.into())],
        };
        meanings.into_iter().flatten()
    }

    /// How a pack's files write a full name, if they can.
    pub fn spelling<'n>(&self, user: PackId, name: &'n str) -> Option<&'n str> {
        match self.owner(name) {
            owner if owner == user => Some(bare(name)),
            owner => self.sees(user, owner).then_some(name),
        }
    }
}
