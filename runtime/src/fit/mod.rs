//! Lets typed bindings play a pack that has gained content since they were generated.
//!
//! Bindings carry an *interface*: the hash of their pack's manifest, a space, and that manifest as JSON. They make
//! packed calls with its ids. Where the pack's own differ, calls and results are translated by name.

mod translate;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use indexmap::IndexSet;

pub(crate) use self::translate::Translation;
use crate::manifest::{Field, Item, Signature, State};
use crate::{Error, Manifest, Result, Type};

/// How many things a refusal names.
const MOST_NAMED: usize = 10;

/// Every member's name that some bindings have lacked. Each is kept once, for as long as the process runs.
static UNKNOWN: LazyLock<Mutex<IndexSet<&'static str>>> = LazyLock::new(Mutex::default);

/// A member that some bindings lack. It reaches them as this number plus that of the members that they know.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Member(u32);

impl Member {
    /// By its full name, such as `nyx::shade`.
    pub fn called(name: &str) -> Self {
        let mut names = UNKNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let keep = || &format!("{name}\0").leak()[..name.len()];
        Self(names.get_index_of(name).unwrap_or_else(|| names.insert_full(keep()).0) as u32)
    }

    pub fn numbered(number: usize) -> Option<Self> {
        (number < UNKNOWN.lock().unwrap_or_else(PoisonError::into_inner).len()).then_some(Self(number as u32))
    }

    pub fn number(self) -> usize {
        self.0 as usize
    }

    /// A zero byte follows it in memory, so that C can read it too.
    pub fn name(self) -> &'static str {
        UNKNOWN.lock().unwrap_or_else(PoisonError::into_inner)[self.number()]
    }
}

impl std::fmt::Debug for Member {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.name().fmt(formatter)
    }
}

/// The length of the hash that an interface starts with.
pub(crate) const HASH_BYTES: usize = 16;

/// Something that both sides have: its type on the side that writes it, and on the side that reads it.
pub(crate) struct Pair {
    /// On the side that reads it.
    id: usize,
    from: Type,
    to: Type,
}

struct Asked {
    arguments: Pair,
    /// From the pack to the bindings.
    answer: Pair,
}

/// For each id on one side, the other's.
#[derive(Default)]
struct Ids {
    actors: Vec<Option<usize>>,
    /// By the enum's position on the side that writes.
    members: Vec<Vec<usize>>,
}

pub(crate) struct Fit {
    events: Vec<Pair>,
    queries: Vec<Asked>,
    /// A stat's actor and keys are its arguments.
    state: Vec<Asked>,
    has_an_actor: Vec<bool>,
    /// By the pack's id. One that the bindings lack has its name, and the type to skip.
    outcomes: Vec<std::result::Result<Pair, (String, Type)>>,
    known_outcomes: usize,
    tags: Pair,
    to_pack: Ids,
    to_bindings: Ids,
    /// For each of the pack's enums, the position of each member by its name.
    members: Vec<HashMap<String, usize>>,
}

fn positions<'a>(names: impl IntoIterator<Item = &'a String>) -> HashMap<&'a str, usize> {
    names.into_iter().enumerate().map(|(position, name)| (name.as_str(), position)).collect()
}

fn place(state: &State) -> Signature {
    let keys = (1..).zip(&state.keys).map(|(number, ty)| Field { name: format!("key{number}"), ty: ty.clone() });
    let name = format!("{} `{}`", if state.is_a_stat() { "stat" } else { "fact" }, state.name);
    Signature { name, doc: String::new(), fields: keys.collect(), gives: Some(state.ty.clone()), for_players: false }
}

struct Comparison<'a> {
    known: &'a Manifest,
    pack: &'a Manifest,
    lacking: IndexSet<String>,
}

impl Fit {
    pub fn new(interface: &[u8], pack: &Manifest) -> Result<Self> {
        let known: Manifest = serde_json::from_slice(interface.get(HASH_BYTES..).unwrap_or_default())
            .map_err(|_| Error::new("bad-argument", "this is not the interface of typed bindings"))?;
        let mut comparison = Comparison { known: &known, pack, lacking: IndexSet::new() };
        let fit = comparison.fit();
        let (lacking, more) = (&comparison.lacking, comparison.lacking.len().saturating_sub(MOST_NAMED));
        if lacking.is_empty() {
            return Ok(fit);
        }
        let named: Vec<&str> = lacking.iter().take(MOST_NAMED).map(String::as_str).collect();
        let more = if more > 0 { format!(", and {more} more") } else { String::new() };
        let message = format!(
            "the pack lacks what these bindings use: {}{more}; run `tagalong bindings` again",
            named.join(", ")
        );
        Err(Error::new("wrong-pack", message))
    }
}

impl Comparison<'_> {
    fn fit(&mut self) -> Fit {
        let (known, pack) = (self.known, self.pack);
        let places = |manifest: &Manifest| manifest.state.iter().map(place).collect::<Vec<_>>();
        let names = |actors: &'_ [Item]| actors.iter().map(|actor| actor.name.clone()).collect::<Vec<_>>();
        let (known_actors, actors) = (names(&known.actors), names(&pack.actors));
        let ids = |from: &[String], to: &[String]| {
            let to = positions(to);
            from.iter().map(|name| to.get(name.as_str()).copied()).collect::<Vec<_>>()
        };
        let to_pack = Ids { actors: ids(&known_actors, &actors), members: member_ids(known, pack, |_, _| usize::MAX) };
        let absent = known_actors.iter().zip(&to_pack.actors).filter(|(_, id)| id.is_none());
        self.lacking.extend(absent.map(|(name, _)| format!("the actor `{name}`")));

        let tags = Pair { id: 0, from: Type::Enum(0), to: Type::Enum(0) };
        self.is_same(&tags.from, &tags.to, true);
        let state = self.asked("", &places(known), &places(pack));
        for place in &state {
            // The bindings can write it too.
            self.is_same(&place.answer.to, &place.answer.from, true);
        }
        Fit {
            events: self.asked("event", &known.events, &pack.events).into_iter().map(|event| event.arguments).collect(),
            queries: self.asked("query", &known.queries, &pack.queries),
            state,
            has_an_actor: known.state.iter().map(State::is_a_stat).collect(),
            outcomes: self.outcomes(),
            known_outcomes: known.outcomes.len(),
            tags,
            to_pack,
            to_bindings: Ids {
                actors: ids(&actors, &known_actors),
                members: member_ids(pack, known, |count, name| count + Member::called(name).number()),
            },
            members: pack.enums.iter().map(|of| of.members.iter().cloned().zip(0..).collect()).collect(),
        }
    }

    /// Each of the bindings' signatures that the pack has too, with its id there, and what to call it.
    fn matched<'s>(
        &mut self,
        word: &str,
        known: &'s [Signature],
        all: &'s [Signature],
    ) -> Vec<(String, &'s Signature, usize)> {
        let (ids, mut matched) = (positions(all.iter().map(|signature| &signature.name)), Vec::new());
        for signature in known {
            let what = if word.is_empty() {
                format!("the {}", signature.name)
            } else {
                format!("the {word} `{}`", signature.name)
            };
            match ids.get(signature.name.as_str()) {
                Some(&id) => matched.push((what, signature, id)),
                None => _ = self.lacking.insert(what),
            }
        }
        matched
    }

    fn asked(&mut self, word: &str, known: &[Signature], all: &[Signature]) -> Vec<Asked> {
        let mut asked = Vec::new();
        for (what, signature, id) in self.matched(word, known, all) {
            let arguments = Pair { id, from: fields(self.known, signature), to: fields(self.pack, &all[id]) };
            let answer = Pair { id, from: answer(self.pack, &all[id]), to: answer(self.known, signature) };
            let is_given = |(name, ty): &(String, Type)| {
                matches!(ty, Type::Optional(_)) || signature.fields.iter().any(|field| field.name == *name)
            };
            let has_all = matches!(&arguments.to, Type::Record(wanted) if wanted.iter().all(is_given));
            if !(has_all
                && self.is_same(&arguments.from, &arguments.to, true)
                && self.is_same(&answer.to, &answer.from, false))
            {
                self.lacking.insert(format!("{what} with the same types"));
            }
            asked.push(Asked { arguments, answer });
        }
        asked
    }

    fn outcomes(&mut self) -> Vec<std::result::Result<Pair, (String, Type)>> {
        let (known, pack) = (self.known, self.pack);
        let mut outcomes: Vec<_> = pack.outcomes.iter().map(|new| Err((new.name.clone(), fields(pack, new)))).collect();
        for (known_id, (what, signature, id)) in
            self.matched("outcome", &known.outcomes, &pack.outcomes).into_iter().enumerate()
        {
            let pair = Pair { id: known_id, from: fields(pack, &pack.outcomes[id]), to: fields(known, signature) };
            if !self.is_same(&pair.to, &pair.from, false) {
                self.lacking.insert(format!("{what} with the same types"));
            }
            outcomes[id] = Ok(pair);
        }
        outcomes
    }

    /// A record may have gained fields, and an enum members. It may have lost members only if they are never `sent`.
    fn is_same(&mut self, known: &Type, own: &Type, is_sent: bool) -> bool {
        match (known, own) {
            (Type::Enum(known), Type::Enum(own)) => {
                let Some((known, own)) = self.known.enums.get(*known).zip(self.pack.enums.get(*own)) else {
                    return false;
                };
                if is_sent && known.name == own.name && !own.members.starts_with(&known.members) {
                    let members = positions(&own.members);
                    let absent = known.members.iter().filter(|member| !members.contains_key(member.as_str()));
                    self.lacking.extend(absent.map(|member| format!("the member `{}::{member}`", known.name)));
                }
                known.name == own.name
            }
            (Type::Optional(known), Type::Optional(own)) | (Type::List(known), Type::List(own)) => {
                self.is_same(known, own, is_sent)
            }
            (Type::Record(known), Type::Record(own)) => known.iter().all(|(name, known)| {
                own.iter().find(|(other, _)| other == name).is_some_and(|(_, own)| self.is_same(known, own, is_sent))
            }),
            _ => known == own,
        }
    }
}

/// A manifest that does not define one of its types fits nothing.
const UNDEFINED: Type = Type::Enum(usize::MAX);

fn fields(manifest: &Manifest, signature: &Signature) -> Type {
    manifest.resolve_fields(&signature.fields).map_or(UNDEFINED, Type::Record)
}

fn answer(manifest: &Manifest, signature: &Signature) -> Type {
    signature.gives.as_ref().map_or(Type::Bool, |written| manifest.resolve(written).unwrap_or(UNDEFINED))
}

/// `unknown` gives the number for a member that `to` lacks, from how many members `to` has.
fn member_ids(from: &Manifest, to: &Manifest, unknown: impl Fn(usize, &str) -> usize) -> Vec<Vec<usize>> {
    let enums = positions(to.enums.iter().map(|of| &of.name));
    let of_enum = |of: &crate::manifest::Enum| {
        let Some(&other) = enums.get(of.name.as_str()) else { return Vec::new() };
        let ids = positions(&to.enums[other].members);
        of.members
            .iter()
            .map(|name| ids.get(name.as_str()).copied().unwrap_or_else(|| unknown(ids.len(), name)))
            .collect()
    };
    from.enums.iter().map(of_enum).collect()
}
