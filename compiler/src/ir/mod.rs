//! The typed form of a pack. The designer's words are all lowered to these few statements and expressions,
//! so the analyses and the back end know nothing else.

mod code;
mod constant;
mod types;

pub use code::*;
pub use constant::Constant;
pub use types::Type;

use crate::source::Span;

/// What follows a rule's name in that of the counter which it uses behind the knowledge wall.
pub const BEHIND_THE_WALL: &str = " behind the wall";

macro_rules! ids {
    ($($id:ident: $field:ident of $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub usize);

        impl std::ops::Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }

        impl std::ops::IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0]
            }
        }

        impl Item for $item {
            type Id = $id;

            fn add_to(self, program: &mut Program) -> $id {
                program.$field.push(self);
                $id(program.$field.len() - 1)
            }
        }
    )*};
}

pub trait Item {
    type Id;

    fn add_to(self, program: &mut Program) -> Self::Id;
}

ids! {
    EnumId: enums of Enum;
    RecordId: records of Record;
    SlotId: slots of Slot;
    FunctionId: functions of Function;
    TaskId: tasks of Task;
    OutcomeId: outcomes of Outcome;
    WatcherId: watchers of Watcher;
}

impl EnumId {
    /// Tags, then abilities.
    pub const TAG: Self = Self(0);
    pub const ABILITY: Self = Self(1);
    pub const UNLOCK: Self = Self(2);
    pub const REFUSED_EVENT: Self = Self(3);
    pub const REFUSED_REASON: Self = Self(4);
}

impl OutcomeId {
    pub const REFUSED: Self = Self(0);
    pub const UNLOCKED: Self = Self(1);
    pub const FAILED: Self = Self(2);
}

#[derive(Debug, Default)]
pub struct Program {
    pub pack: Named,
    pub version: String,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub actors: Vec<Named>,
    /// Stats and facts come first.
    pub slots: Vec<Slot>,
    pub functions: Vec<Function>,
    pub tasks: Vec<Task>,
    pub outcomes: Vec<Outcome>,
    pub queries: Vec<Query>,
    /// Thresholds, then unlocks.
    pub watchers: Vec<Watcher>,
    pub every: Vec<Every>,
    pub patches: Vec<Patch>,
    pub initial_values: Vec<InitialValue>,
    /// Tag and actor.
    pub initial_tags: Vec<(usize, usize)>,
    pub retired: Vec<String>,
    /// The names of the actions and views.
    pub for_players: std::collections::HashSet<Span>,
    pub checkpoints: Vec<Named>,
    /// For each tag, and then for the set of all actors: what runs when an actor joins or leaves.
    pub tag_changed: Vec<Option<FunctionId>>,
    pub ticked: Option<FunctionId>,
    pub report_failure: Option<FunctionId>,
    /// How many points an instrumented build has.
    pub points: usize,
}

impl Program {
    pub fn add<T: Item>(&mut self, item: T) -> T::Id {
        item.add_to(self)
    }

    pub fn tags(&self) -> &[Named] {
        &self[EnumId::TAG].members
    }

    /// The index of the set of all actors, which follows the tags.
    pub fn everyone(&self) -> usize {
        self.tags().len()
    }

    /// Everything whose name goes into rolls, each with its kind in front.
    pub fn lucky(&self) -> Vec<Named> {
        let counters = self.slots.iter().filter(|slot| slot.purpose == Purpose::Bookkeeping);
        // The counters that number spawned actors, and those of tools, belong to no declaration.
        let rules = counters.map(|slot| slot.named.clone()).filter(|named| named.span != Span::default());
        let mut all: Vec<Named> = rules.chain(self.actors.iter().map(|actor| actor.within("actor ", ""))).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all.dedup_by(|a, b| a.name == b.name);
        all.retain(|named| !named.name.ends_with(BEHIND_THE_WALL));
        all
    }

    pub fn first_ability(&self) -> usize {
        self.tags().len() - self[EnumId::ABILITY].members.len()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Named {
    pub name: String,
    /// Its former names, oldest first.
    pub was: Vec<String>,
    pub doc: String,
    /// The default span if the compiler declares it.
    pub span: Span,
}

impl Named {
    pub fn built_in(name: impl Into<String>, doc: &str) -> Self {
        Self { name: name.into(), doc: doc.into(), ..Self::default() }
    }

    pub fn oldest(&self) -> &str {
        self.was.first().unwrap_or(&self.name)
    }

    /// The name of something that belongs to this, and is renamed with it.
    pub fn within(&self, before: &str, after: &str) -> Self {
        let wrap = |name: &String| format!("{before}{name}{after}");
        Self { name: wrap(&self.name), was: self.was.iter().map(wrap).collect(), doc: String::new(), span: self.span }
    }

    pub fn add_former_names(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            if !self.was.contains(&name) {
                self.was.push(name);
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Enum {
    pub named: Named,
    pub members: Vec<Named>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub named: Named,
    pub fields: Vec<Field>,
    /// False for the parameters of an event, outcome or query.
    pub is_type: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub named: Named,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Stat,
    Fact,
    Threshold,
    Unlocks,
    Bookkeeping,
}

/// A piece of state, declared or kept for a rule.
#[derive(Clone, Debug)]
pub struct Slot {
    pub named: Named,
    pub purpose: Purpose,
    pub per_actor: bool,
    pub ty: Type,
    pub keys: Vec<Type>,
    pub default: Constant,
    /// The bounds that are constant.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// `(value, owner, keys..)` gives the value within bounds.
    pub clamp: Option<FunctionId>,
    /// A hash of the bounds as written, if one is computed. A load applies them again only when this has changed.
    pub computed_bounds: Option<u64>,
    /// The slot that takes this one's draws behind the knowledge wall.
    pub behind_wall: Option<SlotId>,
    /// `(owner)` runs after each write.
    pub written: Option<FunctionId>,
}

impl Slot {
    pub fn new(named: Named, purpose: Purpose, per_actor: bool, ty: Type, keys: Vec<Type>) -> Self {
        let default = Constant::zero(&ty).unwrap_or(Constant::None);
        Self {
            named,
            purpose,
            per_actor,
            ty,
            keys,
            default,
            min: None,
            max: None,
            clamp: None,
            computed_bounds: None,
            behind_wall: None,
            written: None,
        }
    }

    /// It is a stat or a fact, not state that the compiler keeps for a rule.
    pub fn is_declared(&self) -> bool {
        matches!(self.purpose, Purpose::Stat | Purpose::Fact)
    }

    pub fn is_sparse(&self) -> bool {
        self.keys.iter().any(|key| !matches!(key, Type::Enum(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    Event,
    Action,
    Routine,
}

/// What can be sent, queued or scheduled. Its name is that of its parameters' record.
#[derive(Clone, Debug)]
pub struct Task {
    pub kind: TaskKind,
    pub params: RecordId,
    /// An event's gives whether its guards let it through.
    pub run: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub params: RecordId,
    pub rules: Option<FunctionId>,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub params: RecordId,
    pub run: FunctionId,
}

/// A threshold or unlock.
#[derive(Clone, Debug)]
pub struct Watcher {
    pub named: Named,
    pub tag: Option<usize>,
    /// `(self)` gives whether it fired.
    pub check: FunctionId,
    /// `(self)` gives whether checking now would change anything. What this reads is what wakes it.
    pub is_due: FunctionId,
    /// `(self)` is its `when=`.
    pub condition: FunctionId,
    /// Where it notes that it has fired, for `self` as the first local.
    pub flag: Place,
    pub is_once: bool,
}

#[derive(Clone, Debug)]
pub struct Every {
    pub name: String,
    pub period: i64,
    pub run: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Patch {
    pub named: Named,
    pub run: FunctionId,
}

#[derive(Clone, Debug)]
pub struct InitialValue {
    pub slot: SlotId,
    pub actor: usize,
    pub keys: Vec<Constant>,
    pub value: Constant,
}
